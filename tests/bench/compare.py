"""Times scaffold beside Terragrunt, and prints the table of docs/performance.md.

Usage: compare.py PATH_TO_SCAFFOLD [RUNS]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import fleet

SIZES = [(2, 3), (100, 10), (1000, 10)]
RESOURCES_A_SITE = 9


@dataclass
class Tool:
    name: str
    root: Path
    command: list[str]
    outputs: list[str]

    def clean(self) -> None:
        for path in [path for pattern in self.outputs for path in self.root.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def run(self) -> tuple[float, float]:
        """CPU seconds of the process and its children, and its peak memory in MiB."""
        environment = {
            **os.environ,
            "XDG_CACHE_HOME": str(self.root / ".xdg"),
            "CHECKPOINT_DISABLE": "1",
            "TG_TELEMETRY_TRACE_EXPORTER": "none",
            "TG_TELEMETRY_METRIC_EXPORTER": "none",
        }
        process = subprocess.Popen(
            self.command, cwd=self.root, env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{self.name} failed")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def resources(self) -> int:
        return sum(path.read_text().count('resource "') for path in self.root.rglob("main.tf"))


def tools(folder: Path, scaffold: str, account_count: int, region_count: int) -> list[Tool]:
    accounts = [f"acct{number:03}" for number in range(account_count)]
    regions = [f"r{number:02}" for number in range(region_count)]
    ours, theirs = folder / "scaffold", folder / "terragrunt"
    fleet.for_scaffold(ours, accounts, regions)
    fleet.for_terragrunt(theirs, accounts, regions)
    flags = "--log-level error --non-interactive run --all --no-auto-init --tf-path"
    terragrunt = ["terragrunt", *flags.split(), str(theirs / "noop-tofu"), "--", "plan"]
    both = [
        Tool("scaffold", ours, [scaffold, "generate"], ["terraform", "scaffold.lock"]),
        Tool("Terragrunt", theirs, terragrunt, ["live/*/.terragrunt-cache"]),
    ]
    # The largest size only shows how scaffold itself grows.
    return both[:1] if account_count > 100 else both


def main(scaffold: str, runs: str = "5") -> None:
    print("| Accounts x regions | Tool | Cold, CPU s | Unchanged, CPU s | Peak MiB |")
    print("| --- | --- | --- | --- | --- |")
    for accounts, regions in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            compared = tools(Path(folder), str(Path(scaffold).resolve()), accounts, regions)
            samples: dict[str, list[tuple[float, ...]]] = {tool.name: [] for tool in compared}
            # Turn by turn, so that both meet the same noise.
            for tool in compared * int(runs):
                tool.clean()
                samples[tool.name].append(tool.run() + tool.run())
            for tool in compared:
                if tool.resources() != accounts * regions * RESOURCES_A_SITE:
                    sys.exit(f"{tool.name} did not write the whole fleet")
                columns = zip(*samples[tool.name], strict=True)
                cold, cold_peak, unchanged, peak = map(statistics.median, columns)
                figures = f"{cold:.3f} | {unchanged:.3f} | {max(cold_peak, peak):.0f}"
                print(f"| {accounts} x {regions} | {tool.name} | {figures} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
