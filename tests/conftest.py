import tomllib

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import components.storage.cores
from components.scene.scene import Scene
from components.world import World
from systems.schedule import install

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_unasked_workers():
    """The tests have the cores already, and a worker would not see what a test has patched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.workers.machine.PATIENCE", 1e6)
        yield


class Stage(World):
    """A world in which a test places entities by hand."""

    def put(self, kind, *places, heading=0.0, arena=0, genomes=None, **columns):
        """Adds one entity at each (x, y). Headings are degrees; `edible__energy=2` sets a column."""
        table = self.tables[kind]
        new = table.draft(len(places), self.rng("test"))
        new["pose.position"][:, :2] = places
        new["pose.heading"][:] = np.radians(heading)
        new["arena"][:] = arena
        for name, value in columns.items():
            new[name.replace("__", ".")][:] = value
        if table.creature and not genomes:
            genomes = [self.heredity(kind).random(np.random.default_rng(0)) if "brain" in table.kind else {}] * len(
                places
            )
        self.queue.spawn(table, new, genomes)
        self.settle()
        return table

    def after(self, seconds=0.0, frames=0):
        self.advance(frames or round(seconds / self.step))
        return self

    def count(self, kind):
        return len(self.tables[kind])


@pytest.fixture
def play():
    """Builds an empty world, with its systems installed, from a scene's TOML."""
    worlds = []

    def build(text, seed=0, **options):
        worlds.append(Stage(Scene.model_validate(tomllib.loads(text)), [seed], **options))
        install(worlds[-1])
        return worlds[-1]

    yield build
    for world in worlds:
        world.close()


@pytest.fixture
def cores(monkeypatch):
    """Call it with a number of threads, and even the smallest job is shared among them. With one, none is cut."""

    def use(threads):
        monkeypatch.setattr(components.storage.cores, "threads", lambda: threads)
        monkeypatch.setattr(components.storage.cores, "GRAIN", 1e-9 if threads > 1 else 1e99)

    return use
