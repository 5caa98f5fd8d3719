import pytest

from components.errors import BadInput
from engine.content import load

MEADOW = """\
title = "Meadow"

[world]
size = [40, 20]

[kinds.mite]
motor = { speed = { from = 1, to = 2, generations = 5 } }
compass = {}
brain = { type = "perceptron", hidden = [4] }
metabolism = { energy = 3, drain = 0.5 }

[kinds.seed]
edible = { by = ["mite"], swept = true }

[kinds.zone]

[spawn]
den = { kind = "zone", at = [10, -5], radius = 4 }
seeds = { kind = "seed", keep = 30, rate = 2, within = 8 }
mites = { kind = "mite", count = 10, inside = "den" }

[measures]
food = { ate = "seed" }

[evolution.mite]
generational = { population = 10, fitness = { food = 1 }, select = "rank" }
realtime = { cap = 50 }

[cases]
realtime.spawn.seeds = { delay = 20, rate = 1 }
scripted.kinds.mite = { brain = false, steer = { seek = ["seed"] } }
rich.spawn.seeds.keep = 90
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into the working folder, which already holds meadow.toml."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="scene.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    write(MEADOW, "meadow.toml")
    return write


@pytest.fixture
def meadow(write):
    return MEADOW


@pytest.fixture
def refused(write):
    """The message with which a scene is refused."""

    def refused(scene="meadow", *sets, **options):
        with pytest.raises(BadInput) as caught:
            load(scene, sets=sets, **options)
        return str(caught.value)

    return refused
