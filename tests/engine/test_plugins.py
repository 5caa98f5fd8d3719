import json
import re
from pathlib import Path

import pytest

import formicary
from components.scene.kind import declared
from engine import plugins
from engine.content.sources import SHIPPED
from systems.schedule import frame

pytestmark = pytest.mark.usefixtures("meadow")

LEAFY = "meadow.toml --plugin sunlight.py --set kinds.mite.leaf.still=9 --set evolution.mite.realtime.seconds=45"
HEAD = "from components.component import *\nfrom systems.system import System\n"


@pytest.fixture(autouse=True)
def sunlight(meadow):
    Path("sunlight.py").write_text((SHIPPED / "examples/sunlight.py").read_text())


def test_the_shipped_example_feeds_those_that_rest(meadow):
    sets = {"kinds.mite.leaf": {"gain": 3, "day": 1e9}, "spawn.seeds": False}
    sim = formicary.load(meadow, plugins=["content/examples/sunlight.py"], sets=sets)
    mites = sim["mite"]
    mites["motor.speed"], mites["pose.position"] = [0, 20], 0
    sim.step(2)
    assert mites["leaf.harvest"][0] == pytest.approx(0.6) and mites["leaf.harvest"][1] < 0.4
    assert mites["metabolism.energy"][0] == pytest.approx(10.4) and mites.inputs[0, mites.senses.index("leaf.sun")] == 1


def test_its_component_is_validated_documented_and_profiled(command):
    assert "unknown key" in command("check meadow.toml --set kinds.mite.leaf.gain=1")[2]
    status, _, err = command("check meadow.toml --plugin sunlight.py --set kinds.mite.leaf.gain=-1")
    assert status == 2 and "must be from 0" in err
    assert "did you mean `gain`" in command("check meadow.toml --plugin sunlight.py --set kinds.mite.leaf.gian=1")[2]
    assert "metabolism" in command("check meadow.toml --plugin sunlight.py --set kinds.seed.leaf.gain=1")[2]
    assert "Energy a second, at noon." in command("schema --plugin sunlight.py")[1]
    assert "| `harvest` | All the energy" in command("reference leaf --plugin sunlight.py")[1]
    stages = json.loads(command(f"profile {LEAFY} --frames 3 --json")[1])["systems"]
    assert list(stages["metabolism"]["parts"])[-1] == "basking" and "shining" in stages["senses"]["parts"]
    assert "leaf" not in command("reference")[1].partition("## Scene")[0]


def test_a_run_records_its_plugins_asks_for_them_again_and_resumes_to_the_bit(command):
    scene = f"{LEAFY} --set kinds.mite.metabolism.energy=100 --seed 1 --json"
    whole = json.loads(command(f"{scene} --out whole --frames 300")[1])
    assert whole["plugins"] == {"sunlight.py": plugins.loaded()[0].sha256}
    command(f"{scene} --out run --frames 280")
    for line in ("resume run", "evaluate run", "watch run", "report run", "tracks run --to t.csv", "run"):
        status, _, err = command(line)
        assert status == 2 and "add --plugin sunlight.py" in err and not plugins.loaded()
    resumed = json.loads(command("resume run --plugin sunlight.py --frames 300 --json")[1])
    assert resumed["state_hash"] == whole["state_hash"] and resumed["phase"] == "realtime"


def test_an_edited_plugin_makes_a_fork(command, caplog):
    command(f"{LEAFY} --out run --generations 1")
    Path("sunlight.py").write_text(Path("sunlight.py").read_text().replace("made\n", "made / 2\n"))
    status, _, err = command("resume run --plugin sunlight.py")
    assert status == 2 and "add --out" in err and "has changed since" in caplog.text
    assert command("resume run --plugin sunlight.py --out fork --generations 2")[0] == 0
    stamps = [json.loads(Path(run, "summary.json").read_text())["plugins"] for run in ("run", "fork")]
    assert stamps[0] != stamps[1] == {"sunlight.py": plugins.loaded()[0].sha256}


def test_a_plugin_with_no_part_in_a_scene_is_not_recorded_and_an_edit_replaces_it(meadow):
    assert formicary.evolve(meadow, plugins="sunlight.py", generations=0).summary["plugins"] == {}
    Path("sunlight.py").write_text(Path("sunlight.py").read_text().replace("column(1.0", "column(4.0"))
    sim = formicary.load(meadow, plugins="sunlight.py", sets={"kinds.mite.leaf": {}})
    assert sim["mite"]["leaf.gain"].tolist() == [4, 4] and [s.name() for s in frame()].count("basking") == 1


def test_a_plugin_can_add_variants_and_systems_in_an_order_that_the_flags_do_not_change():
    variants = "".join(f"class {n}(Horn):\n type: Literal['{n}'] = '{n}'\n" for n in ("Loud", "Soft"))
    system = "class {}(System):\n stage = 'upkeep'\n def process(self, world): pass\n"
    Path("a.py").write_text(
        f"from typing import Literal\n{HEAD}class Horn(Component): pass\n{variants}{system}".format("A")
    )
    Path("b.py").write_text(HEAD + system.format("B"))
    plugins.load(["b.py", "a.py"])
    names = [system.name() for system in frame()]
    assert names[names.index("spawning") - 2 :][:2] == ["a", "b"] and len(declared()["horn"]) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def broken(:", "bad.py:3: SyntaxError"),
        ("class Horn(Component): pass\n1 / 0", "bad.py:4: `1 / 0`: ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "declares no subclass"),
        ("class Motor(Component): pass", "`motor` already"),
        ("class Pose(Component): pass", "keeps `pose` itself"),
        ("from components.food import Mouth\nclass Beak(Mouth):\n type: str = 'beak'", "`mouth` already"),
        ("class Horn(Component):\n tone: Exception = setting(None, 'No type of content.')", "bad.py"),
        ("class Blowing(System):\n stage = 'wind'", "one of physics, senses"),
        ("class Blowing(System):\n stage = 'senses'", "a method `process"),
        ("class Blowing(System):\n stage, needs, process = 'senses', Component, print", "must be a tuple"),
        ("class Blowing(System):\n stage, events, process = 'senses', 'blew', print", "must be a tuple of names"),
    ],
)
def test_a_faulty_plugin_is_refused_and_leaves_nothing_behind(command, text, words):
    before = str(declared()), frame()
    Path("bad.py").write_text(HEAD + text)
    status, _, err = command("check meadow.toml --plugin bad.py")
    assert status == 2 and words in err and "Traceback" not in err
    assert (str(declared()), frame()) == before and command("check meadow.toml")[0] == 0


def test_a_failure_while_playing_names_the_line(command):
    Path("bad.py").write_text(
        HEAD + "class Blowing(System):\n stage = 'senses'\n def process(self, w):\n  w.tables['x']"
    )
    status, _, err = command("meadow.toml --plugin bad.py")
    assert status == 1 and "bad.py:6: `w.tables['x']`: KeyError: 'x'" in err
    assert "cannot be read" in command("meadow.toml --plugin missing.py")[2]
    Path("bad.py").write_text(HEAD + "class Hunger(System):\n stage = 'senses'\n def process(self, w): pass")
    assert "a system Hunger already" in command("meadow.toml --plugin bad.py")[2]


TIRING = re.search(r"(?s)# tiring.py\n(.*?)```", (SHIPPED.parent / "docs/brains.md").read_text("utf-8"))[1]


def test_the_manuals_type_of_brain_evolves_resumes_moves_to_another_body_and_is_forgotten(command):
    Path("tiring.py").write_text(TIRING)
    assert TIRING.count("\n") < 60
    brain = "meadow.toml --plugin tiring.py --set kinds.mite.brain.type=tiring --seed 1 --json"
    scene = f"{brain} --set evolution.mite.realtime.seconds=45 --set kinds.mite.metabolism.energy=100"
    whole = json.loads(command(f"{scene} --out whole --frames 300")[1])
    command(f"{scene} --out run --frames 280")
    resumed = json.loads(command("resume run --plugin tiring.py --frames 300 --json")[1])
    assert resumed["state_hash"] == whole["state_hash"]
    moved = json.loads(command(f"{brain} --brains run --set kinds.mite.compass={{}} --frames 1")[1])
    assert moved["notices"][0].endswith("added, with no weight yet: compass.east, compass.north")
    assert '"tiring": must be "neat"' in command("check meadow.toml --set kinds.mite.brain.type=tiring")[2]

    sets = {"kinds.mite.brain": {"type": "tiring"}, "measures.east": {"column": "pose.position.0", "take": "last"}}
    sets |= {"evolution.mite.generational": {"fitness": {"east": 1, "food": 0}, "population": 40, "seconds": 10}}
    result = formicary.evolve(
        "meadow.toml", plugins="tiring.py", sets=sets | {"kinds.mite.compass": {}}, seed=1, generations=12
    )
    assert result.metrics()["east"][0] < 2 < 4 < result.metrics()["east"][-1]


def test_an_edited_type_of_brain_replaces_its_old_self(meadow):
    for value in (0.25, -0.5):
        Path("tiring.py").write_text(TIRING.replace("np.tanh(np.nan_to_num(sums) - brain.tired)", str(value)))
        sim = formicary.load(meadow, plugins="tiring.py", sets={"kinds.mite.brain": {"type": "tiring"}})
        sim.step(1)
        assert sim["mite"].outputs.tolist() == [[value, value]] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(FixedEncoding, of=Tiring)", "(FixedEncoding)", "declare what Tiring inherits"),
        ("def circuit", "def diagram", "give TiringEncoding a method `circuit"),
        ("(Network, of=Tiring)", "(Network, of=Brain)", "Brain has its own network"),
        ("(Network, of=Tiring)", "(Network)", "as in `class TiringNetwork(Network, of=Tiring)`"),
    ],
)
def test_a_faulty_type_of_brain_is_refused(command, old, new, message):
    Path("tiring.py").write_text(TIRING.replace(old, new))
    status, _, err = command("check meadow.toml --plugin tiring.py")
    assert status == 2 and message in err


@pytest.mark.parametrize("weights", ['genome["weights"][:, :1]', "np.zeros((99, 2))"])
def test_a_circuit_that_does_not_fit_is_named_before_it_runs(command, weights):
    text = TIRING.partition("class TiringNetwork")[0]
    Path("tiring.py").write_text(text.replace('dense(genome["weights"])', f"dense({weights})"))
    status, _, err = command("meadow.toml --plugin tiring.py --set kinds.mite.brain.type=tiring --frames 1")
    assert status == 1 and "TiringEncoding.circuit does not fit" in err


def test_the_commands_suggested_after_a_run_name_the_plugins_that_it_needs(command):
    Path("tiring.py").write_text(TIRING)
    out = command(f"{LEAFY} --plugin tiring.py --out run --frames 1")[1]
    assert f"evaluate run --plugin {Path('sunlight.py').resolve()}  #" in out and "tiring" not in out


@pytest.mark.parametrize(
    ("setting", "hinted"),
    [
        ("kinds.mite.leaf={}", True),
        ("kinds.mite.brain.type=tiring", True),
        ("evolution.mite.generational.select=duels", True),
        ("kinds.mite.compas={}", False),
        ("kinds.mite.brain.type=naet", False),
        ("world.edges=zzz", False),
    ],
)
def test_a_name_that_a_plugin_might_declare_points_to_the_flag(command, setting, hinted):
    status, _, err = command(f"check meadow.toml --set {setting}")
    assert status == 2 and ("add --plugin FILE" in err) == hinted
