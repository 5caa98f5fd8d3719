import subprocess
import sys
from pathlib import Path


def test_runs_survive_kills_a_full_disk_and_a_truncated_checkpoint():
    command = [sys.executable, "-m", "tools.crash_test", "--kills", "4"]  # Not forked from here: this may hold OpenGL.
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(words in done.stdout for words in ("4 kills", "full from", "truncated", "every run ended on"))
