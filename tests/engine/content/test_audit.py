"""Whatever a user sets takes effect, or is refused."""

import pytest
from hypothesis import HealthCheck, given, seed
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from components.errors import BadInput
from engine.content import load, shipped
from engine.content.scaling import dump
from engine.content.shapes import scene_shape
from engine.content.typos import slip_of
from engine.evaluation.conditions import subject
from engine.sweeps.treatments import treatments
from systems.system import System

FIELD = """\
[kinds.ant]
motor.speed = 2
eyes.front = { renderer = "rays" }
effectors.swell.sets = "size.length"
brain = {}

[kinds.crumb]
edible.by = ["ant"]

[spawn]
crumbs = { kind = "crumb", keep = 9, radius = 0.1 }
ants = { kind = "ant", count = 4 }

[measures]
crumbs = { ate = "crumb" }

[evolution.ant.generational]
population = 8
group.size = 2
fitness.crumbs = 1

[cases]
left.spawn.ants.at = [-1, 0]
right.spawn.ants.at = [1, 0]
crowd.spawn.ants.count = 40
"""
TRIALS = 'evolution.ant.generational.cases=["left", "right"]'


@pytest.fixture(autouse=True)
def field(write):
    write(FIELD, "field.toml")


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["kinds.ants.motor.speed=10"], "did you mean `ant`"),
        (["kinds.beetle.motor.speed=10"], "nothing places this kind"),
        (["spawn.crumbs=false", "kinds.crumb.edible.energy=2"], "nothing places this kind"),
        (["kinds.ant.eyes.frnot.range=3"], "did you mean `front`"),
        (["kinds.ant.eyes.main.range=3"], "choose from front"),
        (["spawn.crumb.keep=3"], "did you mean `crumbs`"),
        (["measures.crumb.scale=3"], "did you mean `crumbs`"),
        (["evolution.ants.generational.seconds=3"], "did you mean `ant`"),
        (["cases.lefft.world.step=1"], "did you mean `left`"),
        (["cases.left.world.step=1"], "add --case left"),
        (["cases.realtime.world.edges=wrap"], "nothing plays this case"),
        ([TRIALS, "cases.left.kinds.ants.motor.speed=1"], "did you mean `ant`"),
        ([TRIALS, "cases.left.kinds.ant.eyes.fron.range=1"], "did you mean `front`"),
        ([TRIALS, "spawn.ants.at=[5, 5]"], "set cases.left.spawn.ants.at instead"),
        (["kinds.crumb.size.radius=2"], "spawn.crumbs gives every crumb another value"),
        (["kinds.ant.size.length=2"], "an effector writes this"),
        (["spawn.ants.count=50"], "group.size says how many"),
        (["spawn.ants.keep=50"], "group.size says how many"),
        (["spawn.crumbs.keep=0"], "would still place one"),
        (["spawn.crumbs.drift_every=5"], "needs `drift`"),
        (["world.substeps=4"], "no kind has a `body`"),
        (["world.sense_across_edges=false"], "wrap"),
        (["world.log_every=1"], "no `realtime` phase"),
        (["measures.crumbs.within=3"], "`distance` or `near`"),
        (["kinds.ant.eyes.front.pitch=-9"], "planar"),
        (["kinds.ant.inheritance.gene_step=0.3"], "no genes"),
        (["evolution.ant.generational.take=worst"], "fewer than two"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(options, says, refused):
    message = refused("field", *options)
    assert says in message and f"--set {options[-1]}" in message


@pytest.mark.parametrize(
    "options",
    [
        ["spawn.crumbs=false"],  # A control with no food.
        ["kinds.crumb.edible=false"],
        ["kinds.beetle.motor.speed=10", "spawn.beetles={ kind = 'beetle', count = 0 }"],
        ["kinds.ant.eyes.main={ range = 3 }", "kinds.ant.eyes.main.fov=20"],
        ["kinds.crumb.size.radius=2", "spawn.more.kind=crumb"],
        ["spawn.ants.count=50", "spawn.scouts.kind=ant"],  # The counts are now shares.
        ["world.substeps=4", "kinds.ant.body={}"],
        [TRIALS, "cases.left.spawn.ants.at=false", "spawn.ants.heading=3"],
        ["spawn.crumbs.keep=0", "spawn.crumbs.count=0"],
    ],
)
def test_options_that_do_something_are_accepted(options):
    assert load("field", sets=options).scene() != load("field").scene()


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("kinds.ants.motor.speed = 9", "did you mean `ant`"),
        ("cases.fast.kinds.Ant.motor.speed = 9", "did you mean `ant`"),
        ("kinds.ant.eyes.fromt.range = 9", "did you mean `front`"),
        ("cases.keen.kinds.ant.eyes.fronts.range = 9", "did you mean `front`"),
        ("kinds.crumb.edible = false", "`crumbs` can never rise for ant"),
        ("measures.m.ate = 'ant'", "kind ant needs `edible"),
        ("measures.m.gained = 'crumb'\nkinds.crumb.edible.energy = 0", "is always 0"),
        ("measures.m.harmed = 'crumb'", "never negative"),
        ("measures.m.caught = 'crumb'", "needs `prey"),
        ("measures.m.mated = true", "no `mating`"),
        ("measures.m.children = true", "neither `division` nor `mating`"),
        ("measures.m.children = true\nkinds.ant = { division = {}, metabolism = {} }", "nobody is born in an episode"),
        *(
            (
                f"evolution.ant.generational.fitness.m = 1\nmeasures.m.{source} = 'nest'\nkinds.nest = {{}}",
                "nothing places kind nest",
            )
            for source in ("inside", "near", "distance")
        ),
    ],
)
def test_a_file_that_says_something_in_vain_is_refused_at_that_line(line, says, write, refused):
    message = refused(write(f"extends = 'field'\n{line}"))
    assert says in message and (message.startswith("scene.toml, line 2: ") or "fitness.crumbs" in message)


@pytest.mark.parametrize(
    "text",
    [
        "measures.m.caught = 'crumb'\ncases.hunt.kinds.crumb.prey.of = ['ant']",
        "measures.m.harmed = 'crumb'\nspawn.crumbs.set.'edible.energy'.normal = [1, 1]",
        "measures.m.children = true\nkinds.ant = { division = {}, metabolism = {} }\nevolution.ant.realtime = {}",
        "kinds.nest = {}\ncases.home.spawn.nests.kind = 'nest'",
        "kinds.nest = {}\nkinds.crumb.crop.kind = 'nest'\nmeasures.m.near = 'nest'",
        "kinds.treat.edible.by = ['ant']",  # A click in the window adds food.
        "kinds.ant.eyes = { front = {}, fronts = {} }",
    ],
)
def test_what_only_a_case_a_phase_or_another_kind_brings_about_is_accepted(text, write):
    assert load(write(f"extends = 'field'\n{text}")).scene() != load("field").scene()


WALL = "extends = 'field'\nkinds.wall.body.fixed = true\nspawn.fence = { kind = 'wall', line = [[0, 0], [5, 0]] }\n"


def test_a_wall_that_would_stop_nothing_is_refused(write, refused):
    assert refused(write(WALL)).startswith("scene.toml, line 2: ")
    assert "would stop nothing" in refused(write(WALL + "kinds.ant.bumper.against = ['crumb']"))
    assert 'bumper = { against = ["crumb"] }' in refused("field", "kinds.crumb.body.fixed=true")
    assert "would stop nothing" in refused(write("extends = 'field'\ncases.hard.kinds.crumb.body.fixed = true"))


@pytest.mark.parametrize(
    ("line", "sets"),
    [
        ("kinds.ant.body = {}", []),
        ("kinds.ant.body = {}", ["kinds.ant.body=false"]),  # A control.
        ("kinds.ant.bumper.against = ['wall']", []),
        ("kinds.ant = { body.fixed = true, touch = {} }", []),
        ("cases.solid.kinds.ant.body = {}", []),
        ("", ["kinds.ant.body={}"]),
    ],
)
def test_a_wall_that_something_can_meet_is_accepted(line, sets, write):
    assert load(write(WALL + line), sets=sets).scene().kinds["wall"]["body"].fixed


def test_a_kind_that_only_a_click_or_a_program_adds_can_be_declared_measured_and_set(write):
    path = write("extends = 'field'\nkinds.treat.edible.by = ['ant']\nmeasures.treats.ate = 'treat'")
    scene = load(path, sets=["kinds.treat.edible.energy=7", "kinds.rock={ size.radius = 2 }"]).scene()
    assert scene.kinds["treat"]["edible"].energy == 7 and "rock" in scene.kinds and "treats" in scene.measures


def test_a_typo_is_found_in_a_file_further_down_but_a_spare_kind_is_none(write, refused):
    write("extends = 'field'\nkinds.crumbs.size.length = 1\nkinds.spare = {}", "middle.toml")
    assert refused(write("extends = 'middle'")).startswith("middle.toml, line 2: ")


def test_a_plugin_may_raise_the_events_that_it_declares_and_place_any_kind(write, refused, monkeypatch):
    netting = type("Netting", (System,), {})
    for module in ("systems.added", "engine.content.idleness"):
        monkeypatch.setattr(f"{module}.ADDED", [netting])
    scene = write("extends = 'field'\nkinds.nest = {}\nmeasures.m.caught = 'crumb'\nmeasures.n.near = 'nest'")
    assert "`m` can never rise" in refused(scene)
    netting.events = ("caught",)
    assert {"m", "n"} <= load(scene).scene().measures.keys()
    assert "did you mean `crumb`" in refused("field", "kinds.crumbs.size.radius=1")


def test_the_scene_of_a_run_loads_with_its_old_mistakes_but_takes_no_new_ones(write, refused):
    old = '[kinds.ants]\n[measures.kills]\ncaught = "crumb"\n'
    write(load("field").toml() + old)
    assert "kills" in load("scene.toml", sets=["kinds.ant.motor.speed=1"]).scene().measures
    assert "nothing places" in refused("scene.toml", "kinds.ants.motor.speed=1")


def test_a_trial_that_is_asked_for_as_a_case_is_played_alone_also_from_the_runs_file(write):
    content = load("field", sets=[TRIALS], cases=["right"])
    for each in (content, load(write(content.toml()))):
        assert [trial.spawn["ants"].at for trial in each.scene().trials(0)] == [(1, 0)]


def test_a_case_that_does_nothing_or_that_the_trials_replace_is_refused(write, refused):
    assert "group.size says how many" in refused("field", cases=["crowd"])
    write("extends = 'field'\ncases.far.spawn.ants.at = [9, 9]")
    assert "every trial replaces this" in refused("scene.toml", TRIALS, cases=["far"])


def test_a_setting_that_a_change_replaces_is_refused_only_from_then_on():
    content = load("field", sets=["changes.left.generation=5", "spawn.ants.at=[7, 7]"])
    content.check_after_changes(4)
    for generation in (5, None):
        with pytest.raises(BadInput, match=r"set cases\.left\.spawn\.ants\.at instead"):
            content.check_after_changes(generation)


def test_kinds_that_share_their_episodes_must_be_set_together(refused):
    shorter = [f"evolution.{kind}.generational.seconds=1" for kind in ("fox", "rabbit")]
    assert "evolution.rabbit.generational.seconds decides" in refused("predator-prey", shorter[0])
    assert load("predator-prey", sets=shorter).scene().evolution["fox"].generational.seconds == 1


def test_a_penalty_is_never_the_metric(refused):
    penalty = "evolution.ant.generational.fitness.crumbs=-1"
    assert subject(load("field").scene()) == ("ant", "crumbs")
    assert subject(load("field", sets=[penalty]).scene()) == ("ant", "fitness")
    assert "`scale` of -1" in refused("field", penalty, "evaluate.metric=crumbs")


def test_agents_and_a_scale_are_not_both_taken(refused):
    assert "give one of them" in refused("field", "world.scale=2", agents=5)


def test_a_count_holds_where_real_time_is_forced():
    assert load("field", sets=["spawn.ants.count=50"], also=["realtime"]).scene().initial("ant") == 50


def test_a_sweep_refuses_a_typo_and_may_set_the_cases_that_it_compares():
    with pytest.raises(BadInput, match="did you mean `ant`"):
        treatments("field", vary=["kinds.ants.motor.speed=1,2"])
    found = treatments("field", compared=["base,new"], sets=["cases.new.world.step=1"])
    assert [each.content.scene().world.step for each in found] == [0.1, 1]


@pytest.mark.parametrize("name", shipped())
def test_every_case_of_a_shipped_scene_can_be_asked_for(name):
    for case in load(name).cases:
        assert case in load(name, cases=[case]).cases


def test_only_a_slip_of_a_finger_counts_as_one():
    slips = ["Front", "frnot", "fron", "fronts", "frant"]
    others = ["front2", "front_b", "back", "frond", "front"]
    assert [name for name in slips + others if slip_of(name, ["front"])] == slips


def numbers(tables):
    return {key: value for key, value, _ in scene_shape().walk(tables) if type(value) in (int, float)}


def played(content):
    """The numbers of each trial, as its spawners, groups and brains leave them. Worked out apart from the audit."""
    found = []
    for trial in content.scene().trials(0):
        tables = dump(trial)
        kinds = {name: tables["kinds"][name] for name in ("ant", "crumb")}
        kinds["ant"]["size"]["length"] = tables["spawn"]["ants"]["count"] = tables["spawn"]["ants"]["keep"] = 0
        kinds["crumb"]["size"]["radius"] = tables["spawn"]["crumbs"]["radius"]
        kinds["ant"]["eyes"] = {"front": kinds["ant"]["eyes"]["front"]}
        found.append(numbers(tables | {"kinds": kinds}))
    return found


@seed(13)
@hypothesis_settings(max_examples=300, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_every_key_that_set_accepts_changes_the_scene_that_is_played(write, data):
    write(
        FIELD.replace("population = 8", 'population = 8\ncases = ["left", "right"]\n')
        .replace("at = [-1, 0]", "heading = 1")
        .replace("at = [1, 0]", "heading = 2")
    )
    plain = load("scene.toml")
    given_numbers = numbers(dump(plain.scene())) | {("spawn", "ants", "heading"): 5.0}
    key = data.draw(st.sampled_from([key for key in given_numbers if all(isinstance(step, str) for step in key)]))
    old, steps = given_numbers[key], list(key)
    new = old + 1 if isinstance(old, int) else old / 2 or 0.5
    if mistyped := data.draw(st.booleans()):
        place = data.draw(st.integers(0, len(key) - 1))
        steps[place] = data.draw(st.sampled_from([key[place] + "s", key[place][1:], key[place].upper(), "other"]))
    try:
        content = load("scene.toml", sets=[f"{'.'.join(steps)}={new}"])
    except BadInput:
        return
    assert not mistyped
    assert played(content) != played(plain)
