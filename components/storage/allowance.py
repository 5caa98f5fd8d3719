"""The cores and memory that this process may use: the least of the machine's, its container's and its job's.

Libraries read only the top control group, which is a container's. A job's or a service's lies further down.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """How many processes or threads can work at full speed. A core with two hardware threads counts once."""
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    for group in _groups("cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:  # With no quota, only the period is a positive number.
                limits.append(math.ceil(quota / period))
    return min(limits + (_slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE")))


def usable_memory() -> int:
    """Bytes."""
    limits = [psutil.virtual_memory().total]
    for group in _groups("memory"):
        limits += _numbers(group, "memory.max", "memory.limit_in_bytes")
    by_core = [each * cores for each in _slurm("MEM_PER_CPU") for cores in _slurm("CPUS_ON_NODE")]
    return min(limits + [megabytes << 20 for megabytes in _slurm("MEM_PER_NODE") or by_core])


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control groups and of all above them, in versions 1 and 2."""
    for line in _text(MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top, own = GROUPS / controller if controllers else GROUPS, Path(path.lstrip("/"))
            yield from (top / each for each in (own, *own.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    return _positive(" ".join(_text(group / file) for file in files))


def _slurm(name: str) -> list[int]:
    """Not every site holds a job to its share with control groups."""
    return _positive(os.environ.get(f"SLURM_{name}", ""))


def _positive(text: str) -> list[int]:
    return [int(word) for word in text.split() if word.isdecimal() and int(word)]


def _text(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""
