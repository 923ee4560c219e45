"""Measures each command at a size and at ten times that size, and fails if one grows faster.

Usage: growth.py PATH_TO_SCAFFOLD [SCALE] [FILTER]

SCALE multiplies the sizes. FILTER is a regular expression for "SHAPE COMMAND", as in
"entries region add".
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import estates

FACTOR = 10
MOST_GROWTH = 12
# A busy machine only ever adds time, so a command that seems too slow is tried again.
TRIES = 3
KEY = estates.word(0)


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def least(self, other: "Cost") -> "Cost":
        return Cost(min(self.seconds, other.seconds), min(self.mebibytes, other.mebibytes))


class Project:
    """A generated project, committed so that each command can start from the same files."""

    def __init__(self, scaffold: Path, root: Path, shape: "Shape", size: int) -> None:
        self.scaffold, self.root, self.size = scaffold, root, size
        shape.write(root, size)
        self.run("generate")
        self.git("init --quiet")
        self.git("add --all")
        self.git("commit --quiet --message start")

    def git(self, arguments: str) -> None:
        settings = ["user.name=bench", "user.email=bench@example.invalid", "gc.auto=0"]
        flags = [flag for setting in settings for flag in ("-c", setting)]
        alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", *flags, *arguments.split()], cwd=self.root, env=alone, check=True)

    def run(self, arguments: str) -> str:
        command = [str(self.scaffold), *arguments.split()]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"`scaffold {arguments}` failed:\n{done.stderr[:4000]}")
        return done.stdout

    def reset(self) -> None:
        self.git("reset --quiet --hard")
        self.git("clean --quiet --force -dx")

    def give(self, value: estates.Json) -> None:
        (self.root / "given.json").write_text(json.dumps(value))

    def addresses(self) -> list[str]:
        items = json.loads(self.run("show s0: --format json"))["items"]
        return [address for item in items for address in item["addresses"]]

    def marker(self) -> str:
        code = "".join(path.read_text() for path in self.root.glob("terraform/s0/*.tf"))
        found = re.search(r'"(growth/s0:\w+)"', code)
        return found[1] if found else ""


Preparation = Callable[[Project], None]


def as_it_is(_: Project) -> None:
    pass


def never_generated(project: Project) -> None:
    project.git("rm --quiet -r terraform scaffold.lock")


def with_twin(project: Project) -> None:
    project.run("region add eu R2 --like R1")


def with_history(project: Project) -> None:
    project.run("rename eu europe")


def with_state(project: Project) -> None:
    resources = [estates.resource(address, {}) for address in project.addresses()]
    project.give(estates.state(resources, project.marker()))


def with_applied_history(project: Project) -> None:
    with_history(project)
    with_state(project)


def with_plan(project: Project) -> None:
    project.give(estates.plan(project.addresses()))


def hand_written(cell: estates.Cell, count: int | None = None) -> Preparation:
    """Gives a state of such cells: `count`, or as many as the project's size."""

    def prepare(project: Project) -> None:
        cells = map(cell, range(count or project.size))
        project.give(estates.state([found for cell in cells for found in cell]))

    return prepare


def edited(pattern: str, replacement: str) -> Preparation:
    def prepare(project: Project) -> None:
        path = project.root / "inventory.yaml"
        text, count = re.subn(pattern, replacement, path.read_text())
        if not count:
            sys.exit(f"nothing in the inventory matches `{pattern}`")
        path.write_text(text)

    return prepare


@dataclass(frozen=True)
class Case:
    name: str
    arguments: str
    prepare: Preparation = as_it_is
    status: int = 0


@dataclass(frozen=True)
class Shape:
    name: str
    # What the size counts.
    units: str
    write: Callable[[Path, int], None]
    size: int
    cases: list[Case]


NEW_ACCOUNT = "--cloud openstack --auth-url https://auth.example.invalid/v3 --project p --region R1"

ADOPT = "adopt --stack spare --state given.json"

COMPARISONS = [
    Case("generate, cold", "generate", never_generated),
    Case("generate, unchanged", "generate"),
    Case("rename ACCOUNT", "rename eu europe"),
    Case("diff", "diff HEAD", with_history),
]

# `explain`, `region list`, `schema`, `completions` and `new` read no inventory.
COMMANDS = [
    *COMPARISONS,
    Case("check", "check"),
    Case("show", "show"),
    Case("show ENTRY", f"show instances.{KEY}"),
    Case("stacks", "stacks"),
    Case("stacks --since", "stacks --since HEAD"),
    Case("templates", "templates --all"),
    Case("rename ENTRY", f"rename networks.{KEY} lan"),
    Case("rename STACK", "rename base: ground --migrated all"),
    Case("region add", "region add eu R2"),
    Case("region add --like", "region add eu R2 --like R1"),
    Case("region remove", "region remove eu R1 --successor R2 --destroy all", with_twin),
    Case("account add", f"account add us {NEW_ACCOUNT}"),
    Case("add", "add volumes.more --stack s0 --set in=eu --set size=10"),
    Case("remove", "remove volumes.loose --destroy all"),
    Case("move", "move s0:volumes.loose spare --state given.json", with_state),
    Case("import", f"import s0:volumes.loose {estates.identifier('loose')}"),
    Case("prune", "prune --state given.json", with_applied_history),
    Case("review", "review given.json --stack s0", with_plan),
]

SHAPES = [
    Shape(
        "stacks",
        "stacks",
        estates.many_stacks,
        40,
        [*COMMANDS, Case("adopt", ADOPT, hand_written(estates.hand_written_cell, 1))],
    ),
    Shape(
        "entries",
        "cells in one stack",
        estates.many_entries,
        60,
        [*COMMANDS, Case("adopt", ADOPT, hand_written(estates.hand_written_cell))],
    ),
    Shape(
        "servers",
        "servers",
        estates.many_servers,
        200,
        [
            Case("each edit ignored", "generate", edited("Debian 12", "Debian 13")),
            Case("each key refused", "generate", edited(r"(?m)^      vm-", "      new-"), status=1),
            Case(
                "each group refused", "generate", edited("egress: true", "egress: false"), status=1
            ),
        ],
    ),
    Shape(
        "reads",
        "entries that another stack uses",
        estates.many_reads,
        200,
        [
            *COMPARISONS,
            Case("each replaced", "generate --replace all", edited("cidr: 10", "cidr: 11")),
        ],
    ),
    Shape(
        "accounts",
        "accounts in one stack",
        estates.many_accounts,
        200,
        [
            *COMPARISONS,
            Case(
                "each renamed",
                "generate",
                edited(r"own(\d+): \{", r"new\1: {renamed_from: own\1, "),
            ),
            Case("each forgotten", "generate --forget all", edited(r"  own\d+: .*\n", "")),
        ],
    ),
    Shape(
        "router",
        "networks on one router",
        estates.many_networks_on_a_router,
        200,
        [*COMPARISONS, Case("rename ENTRY", "rename routers.hub core")],
    ),
    Shape(
        "vlans",
        "private networks",
        estates.many_private_networks,
        200,
        [
            *COMPARISONS,
            Case("region remove", "region remove eu SBG5 --destroy all"),
            Case("adopt", ADOPT, hand_written(estates.hand_written_private_network)),
        ],
    ),
    Shape(
        "buckets",
        "buckets",
        estates.many_buckets,
        200,
        [*COMPARISONS, Case("adopt", ADOPT, hand_written(estates.hand_written_bucket))],
    ),
    Shape("subnets", "subnets of one VPC", estates.many_subnets, 200, COMPARISONS),
]


def cost_of(command: list[str], root: Path, expected: int) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) != expected:
            errors.seek(0)
            sys.exit(f"`{' '.join(command)}` did not exit {expected}:\n{errors.read(4000)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(launcher: Executor, case: Case, project: Project) -> Cost:
    project.reset()
    case.prepare(project)
    command = [str(project.scaffold), *case.arguments.split()]
    return launcher.submit(cost_of, command, project.root, case.status).result()


def is_linear(small: Cost, large: Cost) -> bool:
    return max(large.seconds / small.seconds, large.mebibytes / small.mebibytes) <= MOST_GROWTH


def compare(launcher: Executor, case: Case, projects: list[Project]) -> tuple[Cost, Cost]:
    small, large = (measure(launcher, case, project) for project in projects)
    for _ in range(TRIES - 1):
        if is_linear(small, large):
            break
        small = small.least(measure(launcher, case, projects[0]))
        large = large.least(measure(launcher, case, projects[1]))
    return small, large


def cells(small: float, large: float, digits: int) -> str:
    return f"{small:.{digits}f} | {large:.{digits}f} | {large / small:.1f}"


def main(scaffold: str, scale: str = "1", only: str = "") -> None:
    print("| Shape | Command | CPU s | At 10 x | Ratio | Peak MiB | At 10 x | Ratio |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |", flush=True)
    too_steep = []
    # A child's peak memory starts at its parent's, so one that stays small starts the commands.
    with ProcessPoolExecutor(1) as launcher, tempfile.TemporaryDirectory() as folder:
        launcher.submit(os.getpid).result()
        for shape in SHAPES:
            cases = [case for case in shape.cases if re.search(only, f"{shape.name} {case.name}")]
            if not cases:
                continue
            size = max(1, round(shape.size * float(scale)))
            projects = [
                Project(Path(scaffold).resolve(), Path(folder, f"{shape.name}{n}"), shape, n)
                for n in (size, size * FACTOR)
            ]
            label = f"{size} {shape.units}"
            for case in cases:
                small, large = compare(launcher, case, projects)
                time = cells(small.seconds, large.seconds, 3)
                memory = cells(small.mebibytes, large.mebibytes, 0)
                print(f"| {label} | {case.name} | {time} | {memory} |", flush=True)
                if not is_linear(small, large):
                    too_steep.append(f"{case.name} ({shape.name})")
    if too_steep:
        sys.exit(f"These grow more than {MOST_GROWTH} times: {'; '.join(too_steep)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
