from pathlib import Path

import esper
import numpy as np
import pytest

from components.pose import Pose
from engine.content import load
from engine.runs import opening
from engine.runs.logs import read_rows
from engine.runs.run import Limits

FIXTURES = Path(__file__).parents[2] / "fixtures"


class Runs:
    """Whole runs in a folder of their own. The pond has 2 generations of 20 frames, then 450 frames of real time."""

    pond = FIXTURES / "pond.toml"

    def __init__(self, root):
        self.root = root

    def __truediv__(self, name):
        return self.root / name

    def content(self, text=None, sets=()):
        if text:
            (self.root / "written.toml").write_text(text)
        return load(self.root / "written.toml" if text else self.pond, sets=sets)

    def open(self, name="run", text=None, sets=(), content=None, seed=1, **options):
        return opening.start(content or self.content(text, sets), seed=seed, out=self.root / name, **options)

    def play(self, name="run", text=None, sets=(), content=None, seed=1, **limits):
        with self.open(name, text, sets, content, seed) as run:
            return run.play(Limits(**limits))

    def resume(self, name="run", out=None, sets=(), **limits):
        with opening.resume(self.root / name, out=out and self.root / out, sets=sets) as run:
            return run.play(Limits(**limits))

    def rows(self, name="run", log="metrics"):
        return list(read_rows(self.root / name / f"{log}.csv"))

    def column(self, column, name="run", log="metrics"):
        return [float(row[column]) for row in self.rows(name, log) if row[column]]

    def record(self, name="run"):
        """What an unbroken and a resumed run must have in common."""
        summary = opening.RunFolder(self.root / name).read_summary()
        return {
            "summary": {key: summary[key] for key in ("frames", "births", "agent_steps", "stop_reason", "state_hash")},
            "metrics": [row | {"wall_seconds": ""} for row in self.rows(name)],
            "lineage": (self.root / name / "lineage.csv").read_text().splitlines(),
        }

    def bytes(self, name="run"):
        folder = self.root / name
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """The pond, `whole` to its end, and `stopped` at frame 300 with checkpoints at 0, 40 and 240. Only to be read."""
    runs = Runs(tmp_path_factory.mktemp("saved"))
    runs.play("whole")
    runs.play("stopped", frames=40)
    runs.resume("stopped", frames=41)
    runs.resume("stopped", frames=300)
    return runs


@pytest.fixture(scope="session")
def invariants():
    """Asserts what holds in any world between two frames."""

    def check(world):
        world.enter()
        space, ids = world.scene.world, np.concatenate([table.id for table in world.tables.values()])
        assert len(set(ids.tolist())) == len(ids) and ids.max(initial=-1) < world.next_id
        assert sorted(live.id for _, live in esper.get_component(Pose)) == sorted(ids.tolist())
        for name, table in world.tables.items():
            assert (np.diff(table.id) > 0).all() and table.alive.all()
            assert np.isfinite(table[Pose].position).all()
            if space.edges != "open":
                assert (np.abs(table[Pose].position[:, :2]) <= np.divide(space.size, 2) + 1e-6).all(), name

    return check
