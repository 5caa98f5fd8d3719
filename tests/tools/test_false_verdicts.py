import subprocess
import sys
from pathlib import Path


def test_evolved_beetles_get_a_verdict_on_their_eyes_and_none_on_a_constant_or_noise():
    """In a process of its own, since its plugin would stay loaded."""
    command = [sys.executable, "-m", "tools.false_verdicts", "--useless-sense", "--runs", "2"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("Of 2 runs, 2 got a verdict on their eyes, 0 on a constant and 0 on noise\n")
