"""Saved genomes in other scenes and other variants of their own."""

import shutil

import numpy as np
import pytest

from components.body.motor import Motor
from components.errors import BadInput
from components.genomes.heredity import Heredity
from engine import api
from engine.formats.brain_files import save_brains
from engine.runs import opening
from engine.runs.run import Limits
from engine.subjects import find

FIELD = """
world.size = [40, 40]
spawn = { foxes = { kind = "fox", count = 2 }, hares = { kind = "hare", count = 2 } }
measures.top = { column = "motor.speed", take = "last" }
evaluate = { arenas = 2, cases = ["wide"] }
cases.wide.kinds.fox.motor.speed = { gene = [1, 40], log = true }
cases.realtime.kinds.fox.motor.speed = { gene = [1, 20] }
cases.evaluation.kinds.fox = { motor.speed = { gene = [0, 30] }, nearest.hare.range = 5 }

[kinds]
fox = { motor.speed = { gene = [1, 6] }, nearest.hare.of = "hare", brain = {}, inheritance.mutation = 0 }
hare = { motor.speed = { gene = [1, 6] }, compass = {}, brain = {} }

[evolution.fox]
generational = { population = 2, seconds = 0.2, fitness.top = 1, until.generations = 1 }
realtime = { seconds = 1 }
"""


@pytest.fixture
def brain_file(runs):
    """Writes a file in which each kind has the speed that is given."""
    scene = runs.content(FIELD).scene()

    def write(name, **speeds):
        rng = np.random.default_rng(0)
        brains = {
            kind: [Heredity(scene.kinds[kind]).random(rng) | {"genes": np.array([(speed - 1) / 5])}]
            for kind, speed in speeds.items()
        }
        save_brains(runs / name, brains, scene)
        return runs / name

    return write


def speeds(scene, brains):
    return {kind: scene.kinds[kind].expressed(each)["motor.speed"][0].round(9) for kind, each in brains.items()}


def lent(target, **choices):
    found = find(target, **choices)
    return speeds(found.content.scene(), found.brains())


def test_each_kind_takes_its_own_brains(runs, brain_file, command):
    scene, fox, hare = runs / "written.toml", brain_file("a", fox=2), brain_file("b=1", hare=3)
    both = brain_file("c", fox=4, hare=5)
    assert lent(scene, brains=[fox, hare]) == {"fox": 2, "hare": 3}
    assert lent(scene, brains=[both, f"fox={fox}"]) == {"fox": 2, "hare": 5}
    assert command(f"{scene} --headless --frames 0 --out {runs / 'run'} --brains {fox} --brains {hare}")[0] == 0
    assert lent(runs / "run") == {"fox": 2, "hare": 3}
    assert lent(runs / "run", brains=f"hare={both}") == {"fox": 2, "hare": 5}
    api.evolve(scene, out=runs / "other", frames=0, brains={"fox": both, "hare": runs / "run"})
    assert lent(runs / "other") == {"fox": 4, "hare": 3}
    for brains, message in [
        ([fox, both], "both hold brains for fox"),
        ([f"hare={fox}"], "holds brains for .'fox'. only"),
        ([fox, f"fox={both}"], "drop it"),
    ]:
        with pytest.raises(BadInput, match=message):
            lent(scene, brains=brains)


@pytest.mark.parametrize(("gene", "value"), [("[1, 20]", 5.4), ("[0.1, 90], log = true", 5.4), ("[1, 3]", 3)])
def test_a_gene_keeps_its_value_under_another_range(runs, brain_file, caplog, gene, value):
    file, sets = brain_file("a", fox=5.4), [f"kinds.fox.motor.speed={{ gene = {gene} }}"]
    assert lent(runs / "written.toml", brains=file, sets=sets) == {"fox": value}
    assert ("motor.speed lies outside [1, 3] in 1 of 1" in caplog.text) == (value == 3)
    with runs.open(text=FIELD, brains=file) as run:
        run.play(Limits(generations=1))
    assert lent(runs / "run", sets=sets) == {"fox": value}
    with opening.resume(runs / "run", out=runs / "fork", sets=sets) as run:
        assert speeds(run.phase.scene, run.phase.brains()) == {"fox": value}


def test_a_gene_keeps_its_value_in_every_case(runs, brain_file, caplog):
    with runs.open(text=FIELD, brains=brain_file("a", fox=5.4)) as run:
        run.play(Limits())
        assert run.phase.world.tables["fox"][Motor].speed == pytest.approx([5.4, 5.4])
    with opening.resume(runs / "run", out=runs / "fork", sets=["kinds.fox.motor.speed={ gene = [2, 9] }"]) as run:
        assert run.phase.world.tables["fox"][Motor].speed == pytest.approx([5.4, 5.4])
    measures = api.evaluate(runs / "run", only=["wide"]).measures
    assert [measures[name]["top"].mean for name in ("evolved", "wide")] == pytest.approx([5.4, 5.4])
    assert "nearest.hare.range was 20.0 and is 5.0" in caplog.text


def test_an_old_file_says_what_cannot_be_known_only_when_it_stands_alone(runs, caplog):
    run = runs.pond.with_name("format-1") / "neat-realtime"
    assert find(run).brains() and find(run, generation=3).brains() and find("fish", champion=True).brains()
    assert not caplog.text
    find(run, brains=shutil.copy(run / "brains.safetensors", runs.root)).brains()
    assert "is not recorded" in caplog.text


def test_each_chromosome_can_come_from_its_own_file(runs, brain_file):
    scene, slow, fast = runs / "written.toml", brain_file("a", fox=2), brain_file("b", hare=1, fox=5)
    (first,), (second,) = (find(scene, brains=file).brains()["fox"] for file in (slow, fast))
    (mixed,) = find(scene, brains=[slow, f"fox.genes={fast}"]).brains()["fox"]
    assert (first["weights"] != second["weights"]).all()
    np.testing.assert_equal(mixed, first | {"genes": second["genes"]})

    found = find(scene, brains=f"fox.genes={fast}", sets=["kinds.fox.brain.type=ctrnn"])
    one, other = found.brains()["fox"]
    assert speeds(found.content.scene(), {"fox": [other]}) == {"fox": 5} and (one["times"] != other["times"]).all()
    with pytest.raises(BadInput, match=r"chromosomes of fox are \['brain', 'genes'\]"):
        lent(scene, brains=f"fox.body={fast}")
    with pytest.raises(BadInput, match='no chromosome "body"'):
        lent(scene, sets=['kinds.fox.inheritance.frozen=["body"]'])


def test_a_champion_plays_with_a_new_sense_and_the_run_says_so(runs):
    sets = {"kinds.hunter.compass": {}, "kinds.hunter.ears.left.channels": 1}
    summary = api.evolve("wolf", champion=True, sets=sets, out=runs / "run", frames=2).summary
    assert summary["agent_steps"] == 300
    assert [notice.partition("kinds.hunter: ")[2] for notice in summary["notices"]] == [
        "their senses differ from those that they evolved with: ears.left.channels was 2 and is 1",
        "added, with no weight yet: compass.east, compass.north",
        "dropped, with their links: ears.left.1",
    ]


def test_an_evolution_strategy_moves_only_what_is_not_frozen(runs, brain_file):
    file, frozen = brain_file("a", fox=2), "kinds.fox.inheritance={{ mutation = 1, frozen = {} }}"
    sets = ["evolution.fox.generational={ select = 'es', population = 10 }", frozen.format(["brain"])]
    with runs.open(text=FIELD, sets=sets, brains=file) as run:
        run.play(Limits(generations=5))
    (first,), best = (find(runs / "run", brains=each).brains()["fox"] for each in (file, None))
    assert all((each["weights"] == first["weights"]).all() for each in best) and lent(runs / "run")["fox"] > 2
    with pytest.raises(BadInput, match="nothing to evolve"):
        runs.content(FIELD, [*sets, frozen.format(["brain", "genes"])])
    sets = [sets[0], "kinds.fox.brain.type=ctrnn"]
    runs.play("other", FIELD, sets, generations=1)
    with pytest.raises(BadInput, match="which chromosomes of fox are frozen"):
        runs.resume("other", "fork", [frozen.format(["brain"])])
