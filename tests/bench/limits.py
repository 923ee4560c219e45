"""Times input that is past a limit, or awkward just within one, under a 2 GB cap on address space.

Usage: limits.py PATH_TO_SCAFFOLD
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

CAP = 2_000_000_000
HEAD = "version: 1\nname: acme\n"


def many(item: str, count: int) -> str:
    """Each has its number in place of `#`."""
    return ", ".join(item.replace("#", str(number)) for number in range(count))


def inventory(stack: str, regions: int = 1, stacks: str = "") -> dict[str, str]:
    login = "cloud: openstack, auth_url: 'https://a.invalid', project: p"
    account = f"accounts: {{a: {{{login}, regions: [{many('R#', regions)}]}}}}\n"
    return {"inventory.yaml": f"{HEAD}{account}stacks: {{{stacks or f's: {{{stack}}}'}}}\n"}


def expression(code: str) -> dict[str, str]:
    return inventory(f"outputs: {{o: {{value: {{hcl: '{code}'}}}}}}")


def only(text: str) -> dict[str, str]:
    return {"inventory.yaml": HEAD + text}


def cases() -> dict[str, dict[str, str]]:
    levels = "".join(f"x-{n}: &a{n} [{many(f'*a{n - 1}', 9)}]\n" for n in range(1, 30))
    volumes = "volumes: {v: {in: all, size: 1, copies: 1000%s}}"
    rules = many("{ports: 1#, from: 0.0.0.0/0}", 500)
    loops = "{% for a in range(end=99999) %}" * 2 + "# a\n" + "{% endfor %}" * 2
    return {
        "a file of 9 MiB": only("#" + " " * (9 << 20)),
        "160,000 nested maps": only("x-a: " + "{a: " * 160_000),
        "160,000 nested lists": only("x-a:\n" + "- " * 160_000),
        "aliases of aliases": only(f"x-0: &a0 a\n{levels}"),
        "4,000 aliases of 4,000 items": only(
            f"x-a: &a [{many('1', 4000)}]\nx-b: [{many('*a', 4000)}]"
        ),
        "4,000 aliases of 100 KB": only(f"x-a: &a {'a' * 100_000}\nx-b: [{many('*a', 4000)}]"),
        "4,000 merges of 4,000 keys": only(
            f"x-a: &a {{{many('k#: 1', 4000)}}}\nx-b: [{many('{<<: *a}', 4000)}]"
        ),
        "2,000,000 values": only(f"x-a: [{many('1', 2_000_000)}]"),
        "400,000 lists on one line": only(f"x-a: [{many('{a: []}', 400_000)}]"),
        "1,000,000,000 copies": inventory("volumes: {v: {size: 1, copies: 1000000000}}"),
        "1,000 copies at 300 sites": inventory(volumes % "", 300),
        "24,000 entries at 7 sites": inventory(
            f"volumes: {{{many('v#: {in: all, size: 1}', 24_000)}}}", 7
        ),
        "1,000 copies that each list 1,000": inventory(
            "resources: {a: {type: terraform_data, copies: 1000}, "
            "b: {type: terraform_data, copies: 1000, args: {input: {ref: resources.a.*.id}}}}"
        ),
        "1,000 stacks of 300 sites": inventory("", 300, many("s#: {}", 1000)),
        "500 rules at 1,000 sites": inventory(
            f"security_groups: {{g: {{in: all, rules: [{rules}]}}}}", 1000
        ),
        "1 MB of text in 1,000 copies": inventory(volumes % f", description: {'a' * 1_000_000}"),
        "a `{file}` of 1 MB in 1,000 copies": inventory(volumes % ", description: {file: f}")
        | {"f": "a" * 1_000_000},
        "100,000 nested brackets of HCL": expression("(" * 100_000 + "1" + ")" * 100_000),
        "100,000 signs of HCL": expression("!" * 100_000 + "true"),
        "100,000 operators of HCL": expression("1" + " + 1" * 100_000),
        "100,000 conditions of HCL": expression("a ? b : " * 100_000 + "c"),
        "100,000 nested directives of HCL": expression('"' + "%{if a}" * 100_000 + '"'),
        "100,000 nested indices in a `{ref}`": inventory(
            f"outputs: {{o: {{value: {{ref: 'a.b.c{'[' * 100_000}'}}}}}}"
        ),
        "a template that loops": inventory("volumes: {v: {size: 1}}")
        | {"templates/kinds/volumes.tf.tera": loops},
    }


def run(scaffold: Path, files: dict[str, str]) -> tuple[str, float, float]:
    """How it ended, its CPU seconds, and its peak memory in MiB."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        process = subprocess.Popen(
            [scaffold, "generate"], cwd=folder, stdout=errors, stderr=errors, preexec_fn=cap
        )
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        refusal = next((line for line in errors if line.startswith("error")), "")
    code = os.waitstatus_to_exitcode(status)
    ending = refusal.strip()[:100] if code == 1 else f"NOT REFUSED: status {code}"
    return ending, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(scaffold: str) -> None:
    for name, files in cases().items():
        ending, seconds, peak = run(Path(scaffold).resolve(), files)
        print(f"{name:38} {seconds:5.2f} s {peak:4.0f} MiB  {ending}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
