"""Admission, replays and fine-tuning; and what the small scenes' champions and scripts can do."""

import json

import numpy as np
import pytest

from components.scene.evolution import Admission
from engine.cli import main
from engine.content import load
from engine.evaluation.conditions import Condition, cases
from engine.evaluation.trials import Trials
from engine.evaluation.tuning import climb
from engine.formats.brain_files import load_brains, save_brains
from engine.playing.admission import admit
from engine.playing.episodes import Episode, Lineup, play
from engine.report.playback import play_back
from engine.runs.generations import Generations
from engine.subjects import champion_of

WALKER = """
world = { size = [100, 100], step = 1 }
kinds.a = { motor = { type = "switch", speed = { gene = [0, 1] } }, brain = { type = "wired", weights.motor.bias = 9 } }
spawn.a = { kind = "a", at = [0, 0], heading = 0 }
measures.way = { column = "pose.position.1", take = "last" }
evaluate.arenas = 2
evolution.a.generational = { population = 10, seconds = 2, group.size = 1, fitness.way = 1, select = "truncation" }
"""


@pytest.fixture
def walker(tmp_path):
    """Its fitness is its one gene."""
    (tmp_path / "walker.toml").write_text(WALKER)
    return tmp_path / "walker.toml"


@pytest.mark.parametrize(("rounds", "wanted"), [(9, [5, 6, 9]), (2, [5, 6, 4])])
def test_admission_keeps_the_first_to_pass_or_else_the_best(rounds, wanted):
    draws = iter([6, 4, 1, 9, 8, 7])
    assert (
        admit(Admission(fitness=5, rounds=rounds), [0, 5, 2], draws.__next__, lambda tried, _: np.array(tried))
        == wanted
    )


def test_generation_zero_is_made_of_admitted_founders(walker):
    worst = []
    for sets in ([], ["evolution.a.generational.admit.fitness=0.8"]):
        (phase := Generations(load(walker, sets=sets).scene(), seed=1)).found({}, {})
        worst.append(phase.advance(map)[0][0]["fitness_worst"])
    assert worst[0] < 0.5 and worst[1] >= 0.8


@pytest.mark.parametrize(("most", "plays", "way"), [(1, 1 + 1, 0), (2, 2 + 2, 2), (9, 2 + 3, 2)])
def test_an_episode_repeats_with_the_brains_state_while_it_gains(walker, most, plays, way):
    """A chain of neurons, each fed by the last frame of the one before, starts the motor in the fourth frame."""
    chain = "{ go = { c = 30, bias = -9 }, c.b = 30, b.a = 30, a.bias = 30 }"
    sets = ["kinds.a.brain.weights.motor={ bias = 0, go = 9 }", f"kinds.a.brain.hidden={chain}"]
    sets += [f"evolution.a.generational.repeat.most={most}"]
    scene = load(walker, sets=sets).scene()
    lineup = Lineup([{"genes": np.array([speed])} for speed in (0.0, 1.0)], np.array([[0], [1]]))
    # With 3 frames a play, the walker goes 0 m, then 2 m and 2 m again; the one with no speed gains nothing.
    outcome = play(Episode(scene, {"a": lineup}, 3, (0,)))
    assert outcome.measures["a"]["way"].ravel().tolist() == [0, way]
    assert outcome.agent_steps == 3 * plays


def test_climbing_finds_the_top_of_a_hill_within_the_range():
    top = np.array([0.2, 0.9, 1.4])
    genes = climb(np.full(3, 0.5), lambda rows, _: -((rows - top) ** 2).sum(1), 25, 0.05, lambda *_: None)
    assert genes == pytest.approx([0.2, 0.9, 1], abs=0.01)


def test_tune_writes_a_better_brain_and_refuses_what_it_cannot_tune(walker, tmp_path, capsys):
    scene, start, tuned = load(walker).scene(), tmp_path / "start.safetensors", tmp_path / "tuned.safetensors"
    save_brains(start, {"a": [{"genes": np.array([0.3])}]}, scene)
    with pytest.raises(SystemExit, match="0"):
        main(["tune", str(walker), "--brains", str(start), "--to", str(tuned), "--rounds", "2", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["before"], result["after"]) == pytest.approx((0.3, 0.7))
    assert load_brains(tuned, scene)["a"][0]["genes"] == pytest.approx([0.7])
    for arguments in (["fish", "--champion"], [str(walker)], [str(walker), "--brains", str(tuned)]):
        with pytest.raises(SystemExit, match="2"):
            main(["tune", *arguments, "--to", str(tuned)])


def champion(name):
    content = load(name)
    return content, load_brains(champion_of(content), content.scene())


def test_the_raster_shows_a_motor_spike_before_each_step_and_none_in_a_meal():
    content, brains = champion("oneleg")
    life = play_back(content.scene(), brains, seed=0).tracks["leg"]
    neuron, seconds = np.concatenate(life.spikes).T
    ages = np.arange(len(life.speeds))[:, None] * 0.01 - seconds[neuron == 0]
    assert ((ages > 0) & (ages <= 0.05)).any(1).tolist() == [speed > 0 for speed in life.speeds]
    assert life.measures[-1][0] > 3


def test_onelegs_script_scores_what_is_worked_out_by_hand():
    content = load("oneleg")  # Six times 2 s of walking and 2 s of eating, then 1 m more.
    assert Trials(content, {}, 0, 2).play(cases(content)[0])["fitness"] == pytest.approx(6.13, abs=0.005)


def test_the_learning_champion_needs_its_plasticity():
    content, brains = champion("oneleg-learning")
    trials = Trials(content, brains, 0, 20)
    plastic, frozen = (trials.play(Condition("", content.scene(*case)))["fitness"].mean() for case in ((), ("frozen",)))
    assert plastic > 1.5 * frozen > 0
