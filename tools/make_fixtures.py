"""Makes the saved run and the brain file in tests/fixtures, which every later release must open.

    python -m tools.make_fixtures

Once a release has shipped them, keep them: making them again would hide a break in the formats.
"""

import shutil
from pathlib import Path

from engine.content import load
from engine.runs.opening import resume, start
from engine.runs.run import Limits

FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"


def main() -> None:
    folder = FIXTURES / "run"
    shutil.rmtree(folder, ignore_errors=True)
    with start(load(FIXTURES / "pond.toml"), seed=1, out=folder) as run:
        run.play(Limits(generations=1))
    with resume(folder) as run:  # Each stop leaves a checkpoint, so there is one of each phase.
        while run.frames < 245:
            run.advance()
        run.add("crumb", 1, 2)
        run.play(Limits(frames=250))
    (folder / "lock").unlink(missing_ok=True)
    shutil.copyfile(run.folder.brains, FIXTURES / "brains.safetensors")


if __name__ == "__main__":
    main()
