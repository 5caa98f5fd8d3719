import numpy as np
import pytest
from scipy import stats

from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.scene.evolution import Generational, Group
from engine.content import load
from engine.evaluation.conditions import Condition, walkers
from engine.evaluation.trials import Trials, evaluate
from engine.evaluation.verdicts import judged
from engine.playing.episodes import Episode, Lineup, play, seating

SCENE = """
world.size = [30, 30]
[kinds.mite]
motor = { speed = 3 }
compass = {}
eyes.front = { columns = 2, fov = 120, range = 10, renderer = "rays", channels = "kinds", sees = ["crumb"] }
brain = { type = "perceptron", hidden = [] }
[kinds.crumb]
size.radius = 0.2
look = {}
edible.by = ["mite"]
[spawn]
crumbs = { kind = "crumb", keep = 12, box = [20, 20] }
mites = { kind = "mite", count = 2 }
[measures]
food.ate = "crumb"
east = { column = "pose.position.0", take = "last" }
[evaluate]
arenas = 24
seconds = 30
cases = ["solo"]
[cases]
solo.evaluate.group = 1
scripted.kinds.mite = { brain = false, steer.seek = ["crumb"] }
"""


@pytest.fixture
def content(tmp_path):
    (tmp_path / "mites.toml").write_text(SCENE)
    return load(tmp_path / "mites.toml")


def forager():
    """Circles until it sees a crumb, then turns to it. Inputs: compass east and north, then left and right pixels."""
    weights = np.array([[0, 0], [0, 0], [0, 2], [0, -2]], np.float32)
    return {"weights.0": weights, "biases.0": np.array([2, 0.15], np.float32)}


def test_a_brain_that_steers_by_sight_is_said_to_use_its_eyes_and_not_its_compass(content):
    found = evaluate(content, {"mite": [forager()]})
    verdicts, conditions = {each.condition: each for each in found.verdicts}, found.json()["conditions"]
    assert list(conditions) == ["evolved", "founders", "no-compass", "blind", "walker", "scripted", "solo"]
    assert found.metric == "food per creature per minute" and set(conditions["blind"]["measures"]) == {"food", "east"}
    assert verdicts["founders"].text.startswith("it evolved") and verdicts["blind"].text.startswith("uses its eyes")
    # The same worlds: cutting off an input that has no weight changes nothing at all.
    assert conditions["no-compass"] == conditions["evolved"] and not verdicts["no-compass"].clear


def test_without_brains_the_script_is_held_against_the_senseless(content):
    found = evaluate(content, {})
    assert list(found.measures) == ["founders", "walker", "scripted"]
    assert [each.text.split(":")[0] for each in found.verdicts] == ["the challenge can be won", "walking is not enough"]


@pytest.mark.parametrize(
    "change",
    [
        "measures.view.column=eyes.front.fov",
        "measures.urge.column=brain.activity.0",
        'spawn.mites.set={ "eyes.front.fov" = 30 }',
        'kinds.mite.effectors.zoom={ sets = "eyes.front.fov", between = [10, 90] }',
        'kinds.mite.steer={ seek = ["crumb"], encircle.quarry = "crumb" }',
    ],
)
def test_the_walker_walks_the_same_whatever_else_its_body_has(content, change):
    plain, other = (
        content.changed(sets=["cases.scripted=false", "evaluate.seconds=2", *more]) for more in ((), [change])
    )
    ends = [Trials(each, {}, 0, 3).play(walkers(each)[1])["east"].tolist() for each in (plain, other)]
    assert ends[0] == ends[1]


def test_a_bystander_that_a_trial_rebuilds_plays_without_its_saved_brains(content):
    sets = ["kinds.gnat={ motor = {}, clock = {}, brain.type = 'perceptron' }", "spawn.gnats.kind=gnat"]
    sets += ["cases.wary.kinds.gnat.compass={}", "evaluate.seconds=1"]
    content = content.changed(sets=[*sets, "evolution.mite.generational={ fitness.food = 1, cases = ['wary'] }"])
    scene, mites = content.scene("evaluation"), {"mite": [forager()]}
    gnats = {"gnat": [Heredity(scene.kinds["gnat"]).random(np.random.default_rng(0))]}
    ends = [
        Trials(content, brains, 0, 2).play(Condition("evolved", scene))["east"] for brains in (mites, mites | gnats)
    ]
    assert ends[0].tolist() == ends[1].tolist()


def test_an_unknown_condition_is_refused(content):
    with pytest.raises(BadInput, match="no condition `deaf`"):
        evaluate(content, {"mite": [forager()]}, only=["deaf"])


def test_a_rate_is_per_minute_and_other_seeds_are_other_worlds(content):
    scene, brains = content.scene("evaluation"), {"mite": [forager()]}
    one, two = (Trials(content, brains, seed, 6).play(Condition("evolved", scene))["food"] for seed in (0, 1))
    assert (one % 1 == 0).all() and one.sum() > 0  # Two mites for half a minute: the mean rate is the arena's count.
    assert one.tolist() != two.tolist()


def test_intervals_and_tests_agree_with_scipy(content):
    scene, rng = content.scene("evaluation"), np.random.default_rng(0)
    worlds = rng.normal(0, 3, 12)
    results = {name: {"food": worlds + rng.normal(mean, 1, 12)} for name, mean in [("evolved", 9), ("founders", 0)]}
    results["blind"] = {"food": worlds + rng.normal(6, 1, 12)}
    found = judged(scene, [Condition(name, scene) for name in results], results, luck=0)
    ours, blind = results["evolved"]["food"], results["blind"]["food"]
    assert found.measures["evolved"]["food"].ci95 == pytest.approx(stats.ttest_1samp(ours, 0).confidence_interval())
    assert found.verdicts[1].p == pytest.approx(stats.ttest_rel(ours, blind).pvalue)
    assert found.verdicts[0].ratio is None  # The founders are not clearly above zero.
    assert found.verdicts[1].ratio == pytest.approx(ours.mean() / blind.mean())


def test_pure_noise_gets_a_verdict_at_most_one_time_in_twenty(content):
    scene, rng = content.scene("evaluation"), np.random.default_rng(1)
    conditions = [Condition(name, scene) for name in ("evolved", "founders", "blind", "deaf", "walker")]
    trials = ({each.name: {"food": rng.normal(5, 1, 10)} for each in conditions} for _ in range(600))
    claims = [any(each.clear for each in judged(scene, conditions, results, 0).verdicts) for results in trials]
    assert 0.005 < np.mean(claims) < 0.05


def test_1024_arenas_play_in_one_world_without_meeting(content):
    scene = content.scene(overlay={"spawn": {"mites": {"at": [0, 0], "heading": 0}, "crumbs": {"keep": 0, "count": 0}}})
    genomes = [Heredity(scene.kinds["mite"]).random(np.random.default_rng(seed)) for seed in range(4)]
    episode = Episode(scene, {"mite": Lineup(genomes, np.arange(1024)[:, None] % 4)}, 20, (0,))
    east = play(episode).measures["mite"]["east"].reshape(256, 4)
    assert len(episode.batches()) == 1
    assert (east == east[0]).all() and len(set(east[0])) == 4


@pytest.mark.parametrize(("group", "shape"), [(Group(size=4), (6, 4)), (Group(size=3, of="clones"), (20, 3))])
def test_seating_gives_every_genome_its_trials(group, shape):
    rules = Generational(population=10, group=group, trials=2, fitness={"food": 1})
    seats = seating(10, group, rules.arenas, np.random.default_rng(0))
    assert seats.shape == shape and np.bincount(seats.ravel()).min() >= 2
    assert (seats == seats[:, :1]).all() == (group.of == "clones")
