"""Pid files. Each holds a pid and its start time, so a recycled pid is never signalled."""

import contextlib
import os
import signal
import time
from pathlib import Path

from .lab import Lab


def identity(pid: int) -> str | None:
    """What tells this process from any other with its pid; None if it has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    state, started = fields[0], fields[19]
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return None if state in "ZX" else f"{started}@{boot}"


def record(lab: Lab, name: str, pid: int) -> None:
    draft = lab.pids / f"{name}.new"
    draft.write_text(f"{pid} {identity(pid)}\n")
    draft.rename(lab.pids / f"{name}.pid")


def running(lab: Lab) -> dict[str, int]:
    """{name: pid} of the lab's live processes."""
    found = {}
    for path in sorted(lab.pids.glob("*.pid")):
        pid, _, recorded = path.read_text().strip().partition(" ")
        if pid.isdigit() and identity(int(pid)) == recorded:
            found[path.stem] = int(pid)
    return found


def stop(lab: Lab, grace: float = 10) -> int:
    """End the lab's processes and return how many there were."""
    stopped = set()
    deadline = time.monotonic() + grace
    # Read again each round: a launcher may have forked since the last one.
    while alive := running(lab):
        for pid in alive.values():
            stopped.add(pid)
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM if time.monotonic() < deadline else signal.SIGKILL)
        time.sleep(0.2)
    return len(stopped)


def memory_mib(pid: int) -> int:
    """Proportional set size: pages shared between regions are counted once overall."""
    for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
        if line.startswith("Pss:"):
            return int(line.split()[1]) // 1024
    return 0


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
