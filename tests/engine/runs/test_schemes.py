"""Whole runs by `es`, `cma` and `map-elites`."""

import subprocess
import sys

import numpy as np
import pytest

import formicary
from components.errors import BadInput
from engine.report.archive import archive
from engine.report.records import Record
from engine.report.writing import write_report
from engine.runs.run import Limits
from engine.subjects import find

RULES = "evolution.mite.generational"
ELITES = "{ type = 'map-elites', behaviour = { radius = [1, 2], x = [-50, 50] }, cells = 4 }"
MITES = """
world = { batch = 8, edges = "wrap" }
spawn.mites.kind = "mite"
measures = { radius.column = "size.radius", x.column = "pose.position.0" }
[kinds.mite]
size.radius = { gene = [1, 2] }
motor = {}
memory = {}
brain = { type = "recurrent" }
[evolution.mite]
realtime = {}
[evolution.mite.generational]
population = 16
seconds = 0.1
group.size = 1
fitness.radius = 1
until.generations = 6
select = "es"
"""


@pytest.mark.parametrize(("scheme", "workers"), [("'es'", 2), ("'cma'", 1), (ELITES, 1), ("'map-elites'", 1)])
def test_a_run_resumes_exactly_and_with_workers(runs, scheme, workers):
    sets = [f"{RULES}.select={scheme}", f"{RULES}.admit.fitness=1.2"]
    runs.play("whole", MITES, sets, frames=10)
    runs.play("broken", MITES, sets, generations=0)
    runs.resume("broken", generations=3)
    formicary.resume(runs / "broken", frames=10, workers=workers)
    assert runs.record("broken") == runs.record("whole")
    np.testing.assert_equal(*(find(runs / name, generation="best").brains() for name in ("whole", "broken")))


@pytest.mark.parametrize("scheme", ["es", "cma"])
def test_a_run_stands_for_its_mean_and_hands_its_probes_to_real_time(runs, scheme):
    with runs.open(text=MITES, sets=[f"{RULES}.select={scheme}"]) as run:
        run.play(Limits(generations=6))
        (mean,), probes = find(runs / "run").brains()["mite"], run.phase.coming["mite"].population.genomes
        np.testing.assert_allclose(mean["weights"].ravel(), run.phase.memories["mite"].state["mean"][1:], atol=1e-6)
        assert not any(np.array_equal(mean["weights"], probe["weights"]) for probe in probes)
        run.advance()
        assert len({genome["weights"].tobytes() for genome in run.phase.brains()["mite"]}) == 16
    assert runs.column("radius")[-1] > runs.column("radius")[0]


def test_es_starts_from_the_first_saved_brain(runs):
    runs.play("first", MITES, [f"{RULES}.select=rank"], generations=2)
    with runs.open(text=MITES, brains=runs / "first/brains.safetensors") as run:
        np.testing.assert_equal(run.phase.brains()["mite"], find(runs / "first").brains()["mite"][:1])


def test_a_fork_with_another_range_keeps_the_value_of_the_means_gene(runs):
    runs.play(text=MITES, generations=2)
    runs.resume(out="fork", sets=["kinds.mite.size.radius.gene=[1, 11]", f"{RULES}.select.rate=1e-9"], generations=3)
    before, after = (find(runs / name).brains()["mite"][0]["genes"] for name in ("run", "fork"))
    assert after == pytest.approx(before / 10)


@pytest.mark.parametrize(
    ("scheme", "worlds", "alike"),
    [("es", "paired", 2), ("es", "separate", 1), ("cma", "paired", 16), ("rank", "paired", 1), ("rank", "same", 16)],
)
def test_who_starts_in_the_same_places(runs, scheme, worlds, alike):
    sets = [f"{RULES}.select={scheme}", f"{RULES}.worlds={worlds}", f"{RULES}.trials=2", "kinds.mite.motor.speed=0"]
    runs.play(text=MITES, sets=sets, generations=2)
    places = np.reshape(runs.column("x", log="lineage"), (-1, alike))
    assert np.ptp(places, axis=1).max() < 1e-6 and len(set(places[:, 0])) == 32 // alike


@pytest.mark.parametrize(
    ("sets", "said"),
    [
        (["kinds.mite.brain.type=neat"], "evolves its structure"),
        (["kinds.mite.inheritance.frozen=['brain']", "kinds.mite.size.radius=1"], "nothing to evolve"),
        ([f"{RULES}.select=threshold"], 'write { type = "threshold", fitness = ... }'),
        ([f"{RULES}.select={{ type = 'map-elites', behaviour = ['y'] }}"], 'no measure "y"'),
        ([f"{RULES}.population=7"], "an even `population`, such as 8"),
        ([f"{RULES}.select={ELITES}", f"{RULES}.select.cells=1000"], "at most 100,000 cells"),
        ([f"{RULES}.select={ELITES}", f"{RULES}.select.behaviour.x=[1, 1]"], "lower end first"),
        ([f"{RULES}.select={ELITES}", f"{RULES}.select.behaviour.y=[0, 1]"], 'no measure "y"'),
    ],
)
def test_what_does_not_suit_a_scheme_is_refused(runs, sets, said):
    with pytest.raises(BadInput, match=said):
        runs.content(MITES, sets).scene()


def test_checking_a_scheme_imports_no_kernels(runs):
    runs.content(MITES)
    code = "import sys, engine.content as c; c.load(sys.argv[1]).scene(); print({'numba', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, runs / "written.toml"], text=True) == "set()\n"


def test_the_report_draws_the_archive_after_the_hand_over_too(runs):
    runs.play(text=MITES, sets=[f"{RULES}.select={ELITES}", f"{RULES}.select.retest=0"], frames=10)
    best = {}
    for row in (row for row in runs.rows(log="lineage") if row["fitness"]):
        cell = 1.125 + 0.25 * min(int((float(row["radius"]) - 1) * 4), 3), -37.5 + 25 * int(float(row["x"]) / 25 + 2)
        best[cell] = max(best.get(cell, 0), float(row["fitness"]))
    (drawn,) = archive(Record.read(runs / "run"), "mite")
    shown = np.loadtxt(drawn.csv.splitlines()[1:], delimiter=",")
    np.testing.assert_allclose(shown, [(*cell, fitness) for cell, fitness in sorted(best.items())], atol=1e-6)
    write_report([runs / "run"], runs / "page.html", evaluate="none")
    assert "Archive: radius and x" in (runs / "page.html").read_text("utf-8")
