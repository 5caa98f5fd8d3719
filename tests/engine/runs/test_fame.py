"""Two kinds that evolve against each other."""

import numpy as np
import pytest

import formicary
from components.errors import BadInput
from engine.content import load
from engine.evaluation.ancestry import course, master_tournament
from engine.report.records import Record
from engine.report.rivalry import rivalry
from engine.runs.fame import HallOfFame
from engine.runs.generations import Generations

pytestmark = pytest.mark.usefixtures("meadow")

SMALL = ("population=8", "seconds=1", "trials=1", "hall_of_fame=2")
SETS = [f"evolution.{kind}.generational.{each}" for kind in ("fox", "rabbit") for each in SMALL]
OWN, OTHER = np.mgrid[:8, :8]


def test_a_hall_is_bounded_and_spans_the_run():
    hall, seen = HallOfFame(), []
    for generation in range(100):
        hall = hall.joined({"born": generation}, generation, 4)
        seen.append(hall.generations)
    assert (seen[3], seen[4], seen[99]) == ([0, 1, 2, 3], [0, 2, 4], [0, 32, 64, 96]) and max(map(len, seen)) == 4
    assert [each["born"] for each in hall.genomes] == hall.generations


def test_genomes_also_meet_the_other_kinds_champions():
    phase, played = Generations(load("predator-prey", sets=SETS).scene(), 1), []
    phase.found({}, {})
    phase.advance(map)
    champions = {kind: genomes[0] for kind, genomes in phase.brains().items()}
    phase.advance(lambda function, batches: map(function, played.extend(batches) or batches))
    sizes = [{kind: len(lineup.genomes) for kind, lineup in each.lineups.items()} for each in played]
    assert sizes == [{"fox": 8, "rabbit": 8}, {"fox": 8, "rabbit": 1}, {"fox": 1, "rabbit": 8}]
    assert played[1].lineups["rabbit"].genomes[0] is champions["rabbit"]
    assert played[2].lineups["fox"].genomes[0] is champions["fox"]


def test_it_resumes_exactly_is_drawn_and_has_no_best_of_all_time():
    whole = formicary.evolve("predator-prey", sets=SETS, seed=1, generations=5)
    broken = formicary.evolve("predator-prey", sets=SETS, seed=1, generations=3)
    assert formicary.resume(broken, generations=5).summary["state_hash"] == whole.summary["state_hash"]
    section = rivalry(Record.read(whole.folder))
    assert [each.csv.count("\n") for each in section.plots] == [26, 26] and len(section.claims) == 2
    with pytest.raises(BadInput, match="opponents"):
        formicary.evaluate(whole, generation="best")


def test_each_kind_has_its_own_eras_as_rows():
    """Only the fox's second era and the rabbit's first have any speed, and fitness is speed."""
    sets = [f"kinds.{kind}.motor.speed.gene=[0, 1]" for kind in ("fox", "rabbit")]
    sets += ["measures.top={ column = 'motor.speed', take = 'max' }"]
    sets += [f"evolution.{kind}.generational.fitness.top=1000" for kind in ("fox", "rabbit")]
    phase = Generations(load("predator-prey", sets=[*SETS, *sets]).scene(), 1)
    phase.found({}, {})
    eras = [
        {
            kind: [each[0] | {"genes": np.full_like(each[0]["genes"], kind == fast)}]
            for kind, each in phase.brains().items()
        }
        for fast in ("rabbit", "fox")
    ]
    scores = master_tournament(phase.scene, eras, 2, 1)
    assert (scores["fox"].mean(2) > 500).tolist() == [[False, False], [True, True]]
    assert (scores["rabbit"].mean(2) > 500).tolist() == [[True, True], [False, False]]


@pytest.mark.parametrize(
    ("means", "reading"),
    [
        (OWN - OTHER, "progress"),
        (np.minimum(OWN, 2) - OTHER, "progress"),  # It gains early, and keeps that.
        ((OWN - OTHER + 1) % 3 - 1, "cycling"),  # rock, paper, scissors
        (OTHER - OWN, "decline"),
        (-OTHER, "unclear"),  # Only the opponents improve.
        (0 * OWN, "unclear"),
    ],
)
def test_the_reading_of_a_tournament(means, reading):
    for seed in range(10):
        assert course(means[..., None] + np.random.default_rng(seed).normal(0, 0.5, (8, 8, 16)))[0] == reading
