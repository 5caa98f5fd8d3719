"""The plugins in the manual do what it says."""

from pathlib import Path

import numpy as np
import pytest

import formicary
from engine import plugins

MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))
RELEASED_IMPORTS = """from components.component import Column, Component, State, column
from components.world import World
from systems.system import System
"""
SUCKING = "meadow.toml --set kinds.mite.sucker.host=mite --set measures.stolen.event="


@pytest.fixture(autouse=True)
def example(meadow):
    """Saves one of the manual's plugins, and loads it."""

    def load(name, text=lambda text: text):
        Path(name).write_text(text(MANUAL.partition(f"# {name}\n")[2].partition("```")[0]))
        plugins.load([name])

    return load


@pytest.mark.parametrize("text", [str, lambda text: RELEASED_IMPORTS + text.partition("\n")[2]])
def test_thirst_is_felt_and_kills_also_with_the_imports_of_the_first_release(example, text):
    example("thirst.py", text)
    sim = formicary.load("meadow.toml", sets={"kinds.mite.thirst.rate": 2.5})
    assert sim.step(3)["mite"].inputs[:, -1].tolist() == [0.75, 0.75] and len(sim.step()["mite"]) == 0


def test_company_is_sensed_within_reach_and_within_the_arena(example, play):
    example("company.py")
    world = play("kinds.mite.company = { of = 'mite', within = 4 }", arenas=2)
    world.put("mite", (0, 0), (1, 0), (0, 3), (9, 9))
    mites = world.put("mite", (0, 0), arena=1)
    world.advance()
    assert mites.inputs.tolist() == [[2, 0.75], [2, 0.75], [2, 0.25], [0, 0], [0, 0]]


def test_suckers_share_what_a_host_has_and_get_nothing_from_the_dead(example, play):
    example("sucking.py")
    world = play("""
        kinds.tick = { sucker.host = "cow", metabolism.energy = 1 }
        kinds.cow.metabolism = {}
        evolution.tick.realtime = {}
        measures.stolen.event = "sucked"
    """)
    ticks = world.put("tick", (0.5, 0), (0, 0.5), (5, 0), sucker__rate=[10, 30, 10])
    cows = world.put("cow", (0, 0), (5, 0), metabolism__energy=[2, 7])
    world.queue.remove(cows, np.array([1]), cause="shot")
    world.advance()
    assert ticks.columns["metabolism.energy"] == pytest.approx([1.5, 2.5, 1])
    assert ticks.columns["measures"][:, 0] == pytest.approx([0.5, 1.5, 0])
    assert cows.columns["metabolism.energy"].tolist() == [0]


def test_check_knows_which_events_can_happen(example, command):
    example("sucking.py")
    assert command(f"check {SUCKING}sucked --plugin sucking.py")[0] == 0
    status, _, err = command(f"check {SUCKING}suckd --plugin sucking.py")
    assert status == 2 and "can never rise" in err and "did you mean `sucked`" in err
    assert "can never rise" in command("check meadow.toml --set measures.stolen.event=sucked --plugin sucking.py")[2]
    assert "`--plugin`" in command("check meadow.toml --set measures.stolen.event=sucked")[2]
    assert "write `ate = " in command("check meadow.toml --set measures.stolen.event=ate")[2]


def test_an_event_that_no_system_declares_is_a_fault(example, command):
    example("sucking.py", lambda text: text.replace('table, "sucked"', 'table, "sipped"'))
    status, _, err = command(f"{SUCKING}sucked --plugin sucking.py")
    assert status == 1 and 'events = ("sipped",)' in err


def test_buds_inherit_and_only_those_under_the_cap_are_paid_for(example):
    example("budding.py")
    sets = {
        "kinds.mite.bud.husk": "husk",
        "kinds.husk": {},
        "kinds.mite.metabolism": {"energy": 30, "drain": 0},
        "kinds.mite.metabolism.gain": 0,
        "evolution.mite.realtime.cap": 3,
        "measures.young.children": True,
    }
    sim = formicary.load("meadow.toml", sets=sets, realtime=True).step(2)
    mites = sim["mite"]
    parent = mites["metabolism.energy"].tolist().index(25)
    assert sorted(mites["metabolism.energy"]) == [5, 25, 30] and len(sim["husk"]) == 1
    assert mites["heritage.parents"][2, 0] == mites["id"][parent] and mites.measures()["young"][parent] == 1
    episode = formicary.load("meadow.toml", sets=sets).step(2)
    assert episode["mite"]["metabolism.energy"].tolist() == [30, 30] and len(episode["husk"]) == 0


def test_lightning_strikes_at_its_rate_whatever_the_other_arenas_hold(example, play):
    example("lightning.py")
    survivors = []
    for others in (1, 50):
        world = play("kinds.tree.exposed.risk = 0.25", arenas=2)
        world.put("tree", *[(0, 0)] * others)
        trees = world.put("tree", *[(x / 100, 0) for x in range(1000)], arena=1)
        world.advance()
        survivors.append(trees.columns["pose.position"][trees.arena == 1, 0].tolist())
    assert survivors[0] == survivors[1] and len(survivors[0]) == pytest.approx(750, abs=45)


def test_the_manuals_sense_brain_and_scheme_evolve_something_together(example):
    example("company.py"), example("tiring.py"), example("duels.py")
    sets = {
        "kinds.mite": {"company": {"of": "seed"}, "compass": {}, "brain": {"type": "tiring"}},
        "measures.east": {"column": "pose.position.0", "take": "last"},
        "evolution.mite.generational": {"fitness": {"east": 1, "food": 0}, "population": 40, "seconds": 10},
        "evolution.mite.generational.select": "duels",
    }
    result = formicary.evolve("meadow.toml", sets=sets, seed=1, generations=10)
    assert len(result.summary["plugins"]) == 3 and result.metrics()["east"][-1] > result.metrics()["east"][0] + 2
