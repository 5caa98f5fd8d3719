"""The ways in from outside: Python, plugins, PettingZoo, workers and sweeps."""

from pathlib import Path

import pytest

from engine import plugins
from engine.cli import main

MEADOW = """
title = "Meadow"
world = { size = [12, 12], batch = 4 }

[kinds.mite]
motor = { speed = 2 }
eyes.front = { columns = 3, fov = 90, range = 6, renderer = "rays" }
metabolism = { energy = 10, drain = 1 }
brain = { type = "perceptron", hidden = [3] }

[kinds.seed]
size = { radius = 0.3 }
look = { color = "#00ff00" }
edible = { by = ["mite"], energy = 1 }

[spawn]
mites = { kind = "mite", count = 2 }
seeds = { kind = "seed", keep = 20 }

[measures]
food = { ate = "seed" }

[evolution.mite.generational]
population = 8
group = { size = 2 }
seconds = 2
fitness = { food = 2 }
select = "truncation"
until = { generations = 3 }

[evaluate]
arenas = 4

[cases]
slow.kinds.mite.motor.speed = 0.5
"""


@pytest.fixture
def meadow(tmp_path, monkeypatch):
    """An empty folder but for `meadow.toml`, whose generations are 2 batches of 2 arenas, for 20 frames."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    Path("meadow.toml").write_text(MEADOW)
    yield "meadow.toml"
    plugins.adopt([])


@pytest.fixture
def command(capfd):
    """Gives a command's exit status, stdout and stderr. As in a process of its own, it starts with no plugins."""

    def call(line, *more):
        plugins.adopt([])
        with pytest.raises(SystemExit) as exit:
            main([*line.split(), *map(str, more)])
        return exit.value.code, *capfd.readouterr()

    return call
