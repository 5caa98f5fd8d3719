import os
from types import SimpleNamespace

import psutil
import pytest

from components.storage import allowance

GB = 2**30
V1 = "4:memory:/jobs/7\n2:cpu,cpuacct:/jobs/7\n1:name=systemd:/\n"


@pytest.mark.parametrize(
    ("membership", "files", "slurm", "cores", "gigabytes"),
    [
        (None, {}, {}, 24, 64),
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, {}, 24, 64),
        ("0::/\n", {"cpu.max": "250000 100000", "memory.max": 2 * GB}, {}, 3, 2),
        ("0::/a/b\n", {"a/cpu.max": "50000 100000", "a/memory.max": 3 * GB, "a/b/memory.max": 5 * GB}, {}, 1, 3),
        (
            V1,
            {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 9, "memory/memory.limit_in_bytes": 2**63},
            {},
            24,
            64,
        ),
        (V1, {"cpu/jobs/7/cpu.cfs_quota_us": 400, "cpu/jobs/7/cpu.cfs_period_us": 100}, {}, 4, 64),
        (V1, {"memory/jobs/7/memory.limit_in_bytes": 6 * GB, "memory/jobs/8/memory.limit_in_bytes": GB}, {}, 24, 6),
        (None, {}, {"CPUS_PER_TASK": "2", "CPUS_ON_NODE": "8", "MEM_PER_CPU": "1024"}, 2, 8),
        (None, {}, {"CPUS_ON_NODE": "8", "MEM_PER_NODE": "4096"}, 8, 4),
        (None, {}, {"CPUS_ON_NODE": "96", "MEM_PER_NODE": "0"}, 24, 64),
    ],
)
def test_the_tightest_limit_holds(tmp_path, monkeypatch, membership, files, slurm, cores, gigabytes):
    """The machine has 32 cores and 64 GB, and the process is bound to 24 of the cores."""
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 32)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 * GB))
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(24), raising=False)
    monkeypatch.setattr(os, "environ", {f"SLURM_{name}": value for name, value in slurm.items()})
    monkeypatch.setattr(allowance, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(allowance, "GROUPS", tmp_path)
    for name, text in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}")
    assert (allowance.usable_cores(), allowance.usable_memory()) == (cores, gigabytes * GB)
