import numpy as np
import pytest

import formicary
from components.errors import BadInput
from engine.runs.best import Leaders
from engine.runs.run import Limits
from engine.subjects import find


def played(*generations):
    """Each generation is its genomes' fitnesses. The first genome of each is the first of the one before, unchanged."""
    leaders, genomes, size = Leaders(), [{}], len(generations[0])
    for number, fitness in enumerate(np.array(generations, float)):
        genomes, ids = [genomes[0], *({} for _ in range(size - 1))], np.arange(size) + number * size
        leaders = leaders.after_generation(genomes, ids, np.c_[ids - size, ids * 0 - 1], fitness)
        leaders = leaders.expecting(genomes, fitness, [genomes[0], *({} for _ in range(size - 1))])
    return leaders


def test_without_noise_the_fittest_ever_leads_and_a_survivor_is_listed_once():
    leaders = played([1, 0, 0], [1, 9, -7], [1, 4, 4], [1, np.nan, 0])
    assert leaders.ids[:3].tolist() == [4, 8, 7] and leaders.merit[:3].tolist() == [9, 4, 4]
    assert set(leaders.ids.tolist()) & {0, 3, 6, 9, 10} == {9}


def test_with_noise_a_good_generation_beats_a_lucky_genome():
    assert played([9, 0, 0], [-9, 10, 2], [5, 6, 4]).ids[:3].tolist() == [7, 6, 8]


def test_scores_from_an_easier_task_are_dropped():
    leaders = Leaders().facing([0.5]).joined([{}], np.array([3]), np.array([9.0]), np.array([]))
    assert leaders.facing([0.5]).ids.tolist() == [3] and not leaders.facing([0.6]).genomes


def test_a_resumed_run_has_the_same_best_and_real_time_keeps_those_of_generations(runs):
    runs.play("whole", frames=300)
    runs.play("early", frames=40)
    runs.play("broken", frames=20)
    runs.resume("broken", frames=270)
    runs.resume("broken", frames=300)
    whole, early, broken = (find(runs / name, generation="best").brains() for name in ("whole", "early", "broken"))
    np.testing.assert_equal(whole, broken)
    np.testing.assert_equal(whole["newt"], early["newt"])
    assert len(whole["newt"]) == 8  # The pond's ramp moved after the first generation.


def test_in_real_time_alone_the_longest_lived_are_best(runs):
    with runs.open(sets=["evolution.newt.generational=false"], brains=runs.pond.with_name("brains.safetensors")) as run:
        run.play(Limits(frames=240))
        best = run.phase.best["newt"]
    lives = [
        (int(row["destruction_time"] or 240) - int(row["origin_time"]), int(row["id"]))
        for row in runs.rows(log="lineage")
        if row["kind"] == "newt"
    ]
    assert list(zip(best.merit, best.ids, strict=True)) == sorted(lives, reverse=True)[:20]
    np.testing.assert_equal(find(runs / "run", generation="best").brains()["newt"], best.genomes)


def test_only_a_fork_of_the_same_task_keeps_its_best(runs):
    runs.play(generations=2)
    runs.resume(out="longer", sets=["evolution.newt.generational.until.generations=5"], generations=2)
    runs.resume(out="other", sets=["evolution.newt.generational.floor=-5"], generations=2)
    run, longer, other = (find(runs / name, generation="best").brains() for name in ("run", "longer", "other"))
    np.testing.assert_equal(run, longer)
    np.testing.assert_equal(other, find(runs / "other").brains())


def test_commands_and_python_can_ask_for_the_best(runs, command):
    runs.play(generations=2)
    assert command(f"export {runs / 'run'} --generation best --to {runs / 'out.safetensors'}")[0] == 0
    exported, kept = find(runs.pond, brains=runs / "out.safetensors"), find(runs / "run", generation="best")
    np.testing.assert_equal(exported.brains()["newt"][0], kept.brains()["newt"][0])
    assert command(f"evaluate {runs / 'run'} --generation finest")[0] == 2
    (runs / "run/best.safetensors").unlink()
    with pytest.raises(BadInput, match="`resume` the run"):
        formicary.evaluate(runs / "run", generation="best")
