import pytest

from engine.content import limits, load
from engine.content.positions import lines_of

WALL = ["kinds.zone.body.fixed=true", "kinds.mite.body={}", "spawn.den.radius=0.5"]


def test_all_errors_come_at_once_each_with_its_file_line_key_and_value(meadow, write, refused):
    write(meadow.replace("drain = 0.5", "drain = -1").replace("[10, -5]", "[10, -50]"), "base.toml")
    write(
        'extends = "base"\n\n[kinds.seed.edible]\nby = [\n  "mite",\n  "mites",\n]\n'
        "[cases.rich]\nmeasures.food.scal = 2"
    )
    assert refused("scene", "kinds.mite.motor.turn=true").splitlines() == [
        "5 errors:",
        "  --set kinds.mite.motor.turn=true: kinds.mite.motor.turn = true: must be a number, from 0 to 100,000",
        '  scene.toml, line 6: kinds.seed.edible.by[1] = "mites": there is no kind "mites"; did you mean `mite`?',
        "  scene.toml, line 9: cases.rich.measures.food.scal = 2: unknown key; did you mean `scale`?",
        "  base.toml, line 10: kinds.mite.metabolism.drain = -1: must be from 0 to 1,000,000,000",
        "  base.toml, line 18: spawn.den.at = [10, -50]: lies outside the world, "
        "which runs from [-20, -10] to [20, 10]",
    ]


def test_an_error_that_a_case_causes_elsewhere_names_the_case(write, refused):
    message = refused(write('extends = "meadow"\ncases.small.world.size = [4, 4]'))
    assert message.startswith("meadow.toml, line 18: spawn.den.at") and message.endswith("(in case small)")


@pytest.mark.parametrize(
    ("sets", "says"),
    [
        ("World.step=1", "upper and lower case differ, so did you mean `world`?"),
        ("world.edges=Wrap", "upper and lower case differ, so did you mean `wrap`?"),
        ("world.step=0,5", "decimals with a point"),
        ("world.size=[40,5,20]", "decimals with a point"),
        ('world.step="3"', "without quotes"),
        ('world.size=["40",20]', "world.size[0]"),
        ("world.step=nan", "finite"),
        ("world.substeps=true", "must be a number"),
        ("world.substeps=1.5", "must be a whole number, from 1 to 100"),
        ("kinds.mite.metabolism.drain=false", "must be a number"),
        ("kinds.mite.motor.speed={uniform=[true,2]}", "must be a number"),
        ("kinds.mite.motor.speed={unifrom=[1,2]}", "uniform"),
        ("kinds.mite.brain.mutation.chance=true", "must be a number"),
        ("kinds.seed.edible.swept=1", "true or false"),
        ("kinds.seed.edible.swept=no", "true or false"),
        ("kinds.seed.edible.by=mite", "must be a list"),
        ("kinds.seed.prey.within=1", "kinds.seed.prey.of: is missing"),
        ("kinds.mite.drain=1", "it belongs inside `hazard` or `metabolism`"),
        ("kinds.mite.brain.most_hidden=3", 'it belongs to type = "neat"'),
        ("kinds.mite.brain.type=neet", "did you mean `neat`?"),
        ("kinds.mite.brian=false", "did you mean `brain`?"),
        ("spawn.seed=false", "nothing of this name to remove; did you mean `seeds`?"),
        ("cases.quiet.kinds.mit.compass=false", "did you mean `mite`?"),
        ("cases.rich=3", "must be a table"),
        ("cases.rich.extends=x", "cannot stand in a case"),
        ("evaluate.cases=['poor']", "no such case"),
        ("kinds.a b.size.radius=1", "only letters, digits"),
        ("world.step", "KEY=VALUE"),
        ("world..step=1", "KEY=VALUE"),
        ("world.size=[1,", "not valid TOML"),
        ("evolution.mite.generational.fitness.fod=1", 'no measure "fod"; did you mean `food`?'),
        ("evolution.mite.generational.until.reached.fitnes=1", "did you mean `fitness`?"),
        ("evolution.mite.generational.select={type='novelty',behaviour=['x']}", 'no measure "x"'),
        ("kinds.mite.motor.speed={from=1,to=2,steps=3,when={x=1}}", 'no measure "x"'),
        ("evaluate.metric=x", 'no measure "x"'),
        ("cases.realtime.kinds.mite.clock={}", "this case cannot alter the senses"),
        ("cases.evaluation.kinds.mite.brain.hidden=[5]", "this case cannot alter the senses"),
        ("kinds.mite={stamina={},motor={type='velocity'}}", 'only a motor of type "drive" tires'),
        ("kinds.mite.steer.shun={}", "without `taste = {}`"),
        ("kinds.mite={division={},metabolism={energy={gene=[1,9]}}}", "cannot be a gene"),
        ("spawn.seeds={drift=1,clump={size=[1,4]}}", "`drift` would scatter a `clump`"),
        ("kinds.mite.regrow={}", "a creature has one life"),
        ("evolution.ghost.realtime={}", 'no kind "ghost"'),
        ("measures.e.column=metabolism.enrgy", "did you mean `metabolism.energy`?"),
        ("measures.e.column=pose.position", "pose.position.0 to pose.position.2"),
        ("measures.e.column=pose.position.3", "pose.position.2"),
        ('spawn.seeds.set."edible.enrgy"=1', "did you mean `edible.energy`?"),
        ("spawn.seeds.set.edible.energy=1", "in quotes"),
        ("spawn.den.radius=0", "must be from 0.001"),
        ("spawn.den.radius={gene=[1,2]}", "whole kind"),
        ("spawn.mites.inside=dem", "no spawner of this name"),
        (["spawn.seeds.within=false", "spawn.seeds.inside=mites"], "in the order written"),
        ("spawn.wall={kind='zone',line=[[0,0],[21,0]]}", "spawn.wall.line[1] = [21, 0]: lies outside"),
        ("spawn.mites=false", "nothing places this kind"),
        ("evolution.mite.generational.group.size=11", "cannot outnumber the population of 10"),
        ("kinds.mite.compass=false", "something to sense with"),
        ("kinds.mite.motor=false", "something to act with"),
        ("kinds.mite.brain.silence=['compas']", 'kinds.mite.brain = { silence = ["compas"] }: no channel matches'),
        ("kinds.mite.mating={}", "needs `signal`"),
        ("kinds.seed.voice={}", "add `wave = {}`"),
        ("spawn.seeds.keep=6_000_000", str(limits.ENTITIES)),
        ("evolution.mite.generational.population=1_000_001", str(limits.POPULATION)),
        ("evolution.mite.generational={population=2000,trials=1000,group={of='clones'}}", str(limits.ARENAS)),
        ("spawn.seeds.keep=" + "9" * 400, "too large"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(sets, says, refused):
    message = refused("meadow", *([sets] if isinstance(sets, str) else sets))
    assert says in message
    assert "\n" not in message, "one mistake is one error"


@pytest.mark.parametrize(
    "sets",
    [
        [*WALL, "kinds.mite.motor.speed=25"],
        ["world.edges=open", "spawn.den.at=[500,0]"],
        ["measures.e.column=pose.position.2", "measures.f.column=metabolism.energy"],
        ["evolution.mite.generational.group={size=11,of='clones'}"],
    ],
)
def test_what_is_just_within_the_rules_is_accepted(sets, write):
    assert load("meadow", sets=sets).scene() != load("meadow").scene()


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("world.step = 0,5", "decimals with a point"),
        ("world = { step = 0,5 }", "decimals with a point"),
        ("kinds.mite.motor.speed.choice = [0,5, 1,5]", "decimals with a point"),
        ("world.step = .5", "both sides"),
        ("title = \u201cA\u201d", "straight quotes"),
        ("title\u00a0= 'A'", "no-break"),
        ("[kinds.élan]", "accents in quotes"),
        ("world.sense_across_edges = True", "lower case"),
        ("world.edges = wrap", "text in quotes"),
        ("extends = 'meadow'", "already written"),
        ("title = 'caf\xe9'".encode("cp1252"), "not UTF-8"),
    ],
)
def test_text_that_cannot_be_read_gets_its_line_and_cause(line, says, write, refused):
    message = refused(write(b'extends = "meadow"\n' + (line if isinstance(line, bytes) else line.encode()) + b"\n"))
    assert message.startswith("scene.toml, line 2: ") and says in message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "scene.toml: kinds: is missing"),
        ("title = 'A'".encode("utf-16"), "not UTF-8"),
        ("extends = 3", "file's name"),
        ("extends = 'nowhere'", "neither beside this file nor shipped"),
        ("extends = 'scene.toml'", "in a circle"),
        ("#" * (limits.FILE_SIZE.most + 1), str(limits.FILE_SIZE)),
        ("a = " + "[" * 5000 + "]" * 5000, str(limits.NESTING)),
        ("a = " + "[" * 30 + "]" * 30, str(limits.NESTING)),
        ("a." * 100_000 + "a = 1", str(limits.NESTING)),
        ("a = [" + "1," * limits.VALUES.most + "]", str(limits.VALUES)),
        ('a = "' + '\\"' * 200_000, "not valid TOML"),
        ("a = " + "9" * 5000, "too long"),
        ("\n".join(f"kinds.k{n} = {{}}" for n in range(300)), str(limits.NAMES)),
        ("extends = 'meadow'\n" + "\n".join(f"cases.c{n} = {{}}" for n in range(101)), str(limits.CASES)),
        ("extends = 'meadow'\n" + "\n".join(f"k{n} = 1" for n in range(5000)), "More than 50 errors"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_files_past_a_limit_or_of_no_use_are_refused(text, says, write, refused):
    assert says in refused(write(text))


def test_long_and_circular_chains_of_files_are_refused(write, refused):
    for depth in range(1, 18):
        write(f'extends = "{depth - 1 or "meadow"}"', f"{depth}.toml")
    assert len(load("16").files) == 17
    assert str(limits.EXTENDS_DEPTH) in refused("17")
    write('extends = "3"', "1.toml")
    assert "3.toml -> 2.toml -> 1.toml -> 3.toml" in refused("3")


def test_unknown_scenes_cases_and_numbers_of_agents_are_refused(refused):
    assert "no such file" in refused("nothing.toml") and "no such file" in refused(".") + refused("x" * 5000)
    assert "did you mean `rich`?" in refused(cases=["ritch"])
    assert "at least 1" in refused(agents=0)
    assert refused(agents=999_999).count("--agents 999999") and "limit" in refused(agents=999_999)
    assert "no creatures" in refused("meadow", "evolution=false", "kinds.mite.brain=false", agents=5)


def test_toml_1_1_is_read_and_its_mistakes_get_their_own_lines(write, refused):
    text = """extends = "meadow"
        title = "caf\\xe9"
        kinds.seed = {  # a comment with a }
            "\\x73ize" = {
                radius = RADIUS,
            },

            look.color = "COLOR",
        }
        world.step = STEP
    """

    def filled(radius="2", color="red", step="0.5"):
        return write(text.replace("RADIUS", radius).replace("COLOR", color).replace("STEP", step))

    scene = load(filled()).scene()
    assert (scene.title, scene.kinds["seed"]["size"].radius, scene.world.step) == ("caf\xe9", 2, 0.5)
    assert refused(filled(radius="-1")).startswith("scene.toml, line 5: kinds.seed.size.radius")
    assert refused(filled(radius="0,5")).startswith("scene.toml, line 5: ")
    assert refused(filled(color="rde")).startswith("scene.toml, line 8: kinds.seed.look.color")
    assert refused(filled(step="0")).startswith("scene.toml, line 10: world.step")
    assert refused(filled(step="0.5\nworld.size = { a = 1\n b = 2 }")).startswith("scene.toml, line 12: ")


def test_a_files_text_cannot_steer_the_terminal(write, refused):
    assert refused(write('extends = "meadow"\n"\\u001b[2J" = "\\u009b"')).isprintable()


def test_lines_are_found_through_strings_comments_lists_and_inline_tables():
    text = '''a = """
b = 1 [ {"""  # c = [
[d . "e.f"]
g = [ # ]
  [1.5, -2], { h = 'x]', i.j = {} },
  3,
]
k = 1
[[l]]
'''
    lines = lines_of(text)
    under = {key[2:]: line for key, line in lines.items() if key[:2] == ("d", "e.f")}
    assert (lines["a",], lines["l",], ("b",) in lines, ("c",) in lines) == (1, 9, False, False)
    assert [under[key] for key in [(), ("g",), ("g", 0, 1), ("g", 1, "i", "j"), ("g", 2), ("k",)]] == [3, 4, 5, 5, 6, 8]
