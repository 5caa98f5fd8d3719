"""Scrambled channels are like their own, and tell nothing."""

from dataclasses import replace

import numpy as np
import pytest

import formicary
from components.errors import BadInput
from components.genomes.heredity import Heredity
from engine.content import load
from engine.evaluation.conditions import cases, controls
from engine.evaluation.trials import Trials, evaluate
from engine.playing import scrambling
from engine.playing.episodes import Episode, Lineup, play
from engine.runs.opening import first_phase

SCENE = """
world = { size = [400, 400], step = 0.1 }
spawn.moths = { kind = "moth", count = 3, box = [10, 10] }
measures.east = { column = "pose.position.0", take = "last" }
measures.girth = { column = "size.radius", take = "last" }
measures.lit = { column = "look.glow", take = "mean" }
evaluate = { arenas = 16, seconds = 4, metric = "lit" }
[kinds.moth]
size.radius = 0.5
look = {}
motor.speed = 1
clock.period = 100
gauges.girth.measure = "girth"
effectors.lamp.sets = "look.glow"
brain = { type = "perceptron", hidden = [] }
"""
SIN, COS, GIRTH = range(3)  # inputs
LAMP, SPEED = range(2)  # outputs


@pytest.fixture
def moths(tmp_path):
    (tmp_path / "moths.toml").write_text(SCENE)
    return lambda *sets: load(tmp_path / "moths.toml", sets=sets)


def episode_of(content, arenas=4, frames=40):
    scene = content.scene()
    genomes = [Heredity(scene.kinds["moth"]).random(np.random.default_rng(seed)) for seed in range(3)]
    return Episode(scene, {"moth": Lineup(genomes, np.tile(np.arange(3), (arenas, 1)))}, frames, (0,))


def channels(episode):
    """(frames, creatures, senses + actions)"""
    with episode.open() as world:
        table, found = world.tables["moth"], []
        for _ in range(episode.frames):
            world.advance()
            found.append(np.c_[table.last_inputs(), table.outputs])
    return np.array(found)


def ticks(found):
    """The frame that the clock shows."""
    return np.rint(np.arctan2(found[..., SIN], found[..., COS]) / (2 * np.pi) * 1000).astype(int)


def test_a_scrambled_clock_keeps_its_course_from_a_moment_of_each_creatures_own(moths):
    real = channels(episode_of(moths()))
    fake = channels(episode_of(moths('kinds.moth.brain.scramble=["clock"]')))
    assert (np.sort(ticks(fake), 0) == ticks(real)).all()
    assert (np.diff(ticks(fake), axis=0) % 40 == 1).all()
    assert len(set(ticks(fake)[0])) > 6
    assert (fake[..., GIRTH] == real[..., GIRTH]).all()


def test_only_the_named_channel_of_a_component_is_scrambled(moths):
    real = channels(episode_of(moths()))
    fake = channels(episode_of(moths('kinds.moth.brain.scramble=["clock.sin"]')))
    assert (fake[..., COS] == real[..., COS]).all() and (fake[..., SIN] != real[..., SIN]).any()


def test_an_action_is_that_of_the_same_genome_at_other_moments(moths):
    real = channels(episode_of(moths()))[..., 3 + LAMP]
    fake = channels(episode_of(moths('kinds.moth.brain.scramble=["effectors.lamp"]')))[..., 3 + LAMP]
    assert (np.sort(fake, 0) == np.sort(real, 0)).all() and (fake != real).any()


def test_a_sense_comes_from_another_world(moths):
    varied = ["kinds.moth.size.radius={ uniform = [0.2, 2] }", "kinds.moth.brain.scramble=['gauges']"]
    real, fake = (channels(episode_of(moths(*sets), arenas=30))[..., GIRTH].max(0) for sets in (varied[:1], varied))
    assert fake.min() >= 0.2 and not np.isin(fake, real).any() and abs(np.corrcoef(real, fake)[0, 1]) < 0.35


def test_a_recording_that_is_cut_short_is_a_loop_from_anywhere_in_the_episode(moths, monkeypatch):
    monkeypatch.setattr(scrambling, "TRACK_BYTES", 4 * 2 * 10)
    shown = np.sort(ticks(channels(episode_of(moths('kinds.moth.brain.scramble=["clock"]'), arenas=20))), 0)[::4]
    assert (np.diff(shown, axis=0) == 1).all() and shown.min() < 5 and shown.max() > 35


@pytest.mark.parametrize(
    "change",
    [
        ["kinds.moth.lifespan.seconds={ uniform = [0.5, 6] }"],
        ["changes.more.seconds=1", "cases.more.spawn.moths.count=8"],
    ],
)
def test_those_who_come_late_or_outlive_their_recording_still_get_real_values(moths, change):
    found = []
    with episode_of(moths('kinds.moth.brain.scramble=["clock"]', *change)).open() as world:
        for _ in range(40):
            world.advance()
            table = world.tables["moth"]
            found.append(table.last_inputs()[table.born < world.frame])
    assert len(found[0]) != len(found[-1])
    assert np.hypot(*np.concatenate(found)[:, :2].T) == pytest.approx(1)


def test_a_change_can_start_the_scrambling(moths):
    shown = ticks(channels(episode_of(moths("changes.fog.seconds=2", 'cases.fog.kinds.moth.brain.scramble=["clock"]'))))
    assert (np.ptp(shown[:20], axis=1) == 0).all() and (np.ptp(shown[20:], axis=1) > 0).all()


@pytest.mark.parametrize("more", [[], ["evolution.moth.generational={ fitness.lit = 1, repeat = { most = 3 } }"]])
def test_an_arenas_result_does_not_depend_on_its_batch(moths, monkeypatch, more):
    episode = episode_of(moths('kinds.moth.brain.scramble=["clock", "motor.turn"]', *more), arenas=6)
    together = play(episode).measures["moth"]["east"]
    monkeypatch.setattr(scrambling, "BATCH_BYTES", 1)
    assert len(episode.batches()) == 6 and (play(episode).measures["moth"]["east"] == together).all()
    assert (play(replace(episode, scene=moths(*more).scene())).measures["moth"]["east"] != together).all()


def test_controls_that_share_a_recording_get_what_each_would_alone(moths):
    content = moths()
    brains = {"moth": episode_of(content).lineups["moth"].genomes}
    shared = Trials(content, brains, 0, 3)
    for control in controls(content):
        np.testing.assert_equal(shared.play(control), Trials(content, brains, 0, 3).play(control))


def lamplighter(sense, weight, bias=0.0):
    """Brains whose lamp follows one sense."""
    weights, biases = np.zeros((3, 3), np.float32), np.array([bias, 0, 0], np.float32)
    weights[sense, LAMP] = weight
    return {"moth": [{"weights.0": weights, "biases.0": biases} for _ in range(48)]}


def test_leaning_on_a_constant_gets_no_verdict_even_from_a_case_that_silences_it(moths):
    content = moths("cases.numb.kinds.moth.brain.silence=['gauges']", "evaluate.cases=['numb']")
    found = evaluate(content, lamplighter(GIRTH, 20, -5), only=["no-girth", "no-lamp", "numb"])
    assert [each.condition for each in found.verdicts if each.clear] == ["founders"]
    assert found.measures["numb"]["lit"].mean > 0.95
    lesion = evaluate(content.changed(cases=["numb"]), lamplighter(GIRTH, 20, -5), only=[])
    assert lesion.measures["evolved"]["lit"].mean < 0.01


def test_a_case_keeps_the_lesions_of_its_scene(moths):
    sets = ["kinds.moth.brain.silence=['clock']", "cases.numb.kinds.moth.brain.silence=['clock', 'gauges']"]
    brain = cases(moths(*sets, "evaluate.cases=['numb']"))[0].scene.kinds["moth"]["brain"]
    assert (brain.silence, brain.scramble) == (["clock"], ["gauges"])


@pytest.mark.parametrize("period", [0.4, 1, 4, 16, 1000])
def test_a_running_clock_gets_its_verdict_whatever_its_period(moths, period):
    """A moth's mean place is further north if it flies early: in each turn of a fast clock, or once by a slow one."""
    sets = [f"kinds.moth.clock.period={period}", "spawn.moths.heading=0", "spawn.moths.box=[0.001, 0.001]"]
    content = moths(*sets, "measures.north={ column = 'pose.position.1', take = 'mean' }", "evaluate.metric=north")
    weights, biases = np.zeros((3, 3), np.float32), np.zeros(3, np.float32)
    weights[SIN, SPEED], biases[SPEED] = (
        (50, 1) if period <= 4 else (-5 * period, 5 * period * np.sin(4 * np.pi / period))
    )
    found = evaluate(
        content, {"moth": [{"weights.0": weights, "biases.0": biases}] * 120}, arenas=120, only=["no-clock"]
    )
    assert found.verdicts[1].text.startswith("uses its clock")


def test_real_time_refuses_it(moths):
    with pytest.raises(BadInput, match=r"kinds\.moth\.brain\.scramble works in generations"):
        first_phase(moths('kinds.moth.brain.scramble=["clock"]'), 0, {})


def test_random_brains_are_made_batch_by_batch(moths, monkeypatch):
    made, random, seen = [], Heredity.random, []
    monkeypatch.setattr(Heredity, "random", lambda *given: made.append(1) or random(*given))

    def mapper(function, batches):
        for batch in batches:
            seen.append(len(made))
            yield function(batch)

    evaluate(moths("world.batch=12", "evaluate.seconds=0.1"), {}, only=[], mapper=mapper)
    assert seen == [0, 12, 24, 36]


def test_a_control_holds_in_each_trial_with_that_trials_own_values(moths):
    sets = ["cases.slim.kinds.moth.size.radius=0.25", "cases.stout.kinds.moth.size.radius=1"]
    content = moths(*sets, "evolution.moth.generational={ fitness.lit = 1, cases = ['slim', 'stout'] }")
    for trial, radius in enumerate([0.25, 1]):
        episode = replace(episode_of(content.changed(sets=['kinds.moth.brain.scramble=["gauges"]'])), trial=trial)
        assert np.median(channels(episode)[..., GIRTH]) == radius


def test_the_agents_of_an_environment_refuse_it(moths):
    with pytest.raises(BadInput, match="not for the agents of an environment"):
        formicary.parallel_env(moths().path, sets={"kinds.moth.brain.scramble": ["clock"]})
