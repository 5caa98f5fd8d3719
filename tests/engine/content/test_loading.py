import pickle
import subprocess
import sys
import unicodedata
from pathlib import Path
from typing import Literal

import pytest

from components.component import Component, KindName, setting
from components.errors import BadInput
from components.values import Ramp, Uniform
from engine.content import check_memory, load, shipped, starter
from engine.content.memory import memory_needed

pytestmark = pytest.mark.usefixtures("write")


def mite(*sets, **options):
    return load("meadow", sets=sets, **options).scene().kinds["mite"]


def test_later_files_win_and_a_shared_parent_is_read_once(write):
    write('extends = "../meadow.toml"\nworld.step = 0.2\ntitle = "A"', "lib/a.toml")
    write('extends = "../meadow"\ntitle = "B"', "lib/b.toml")
    content = load(write('extends = ["lib/a.toml", "lib/b.toml"]\nworld.edges = "wrap"'))
    scene = content.scene()
    assert (scene.title, scene.world.step, scene.world.edges, scene.world.size) == ("B", 0.2, "wrap", (40, 20))
    assert [path.name for path in content.files] == ["meadow.toml", "a.toml", "b.toml", "scene.toml"]
    assert (content.name, content.cases) == ("scene", ["realtime", "scripted", "rich"])


def test_shipped_scenes_are_found_by_name_anywhere_and_a_namesake_can_extend_one(write):
    name, path = next(iter(shipped().items()))
    assert load(name).path == load(f"content/{name}.toml").path == path.resolve()
    write(f'extends = "{name}"\ntitle = "Mine"', f"{name}.toml")
    assert (load(name).scene().title, load(name).scene().kinds) == ("Mine", load(path).scene().kinds)


def test_false_removes_tables_entries_and_optional_settings_but_stays_for_a_switch():
    sets = ["kinds.mite.metabolism=false", "spawn.seeds.rate=false", "kinds.seed.edible.swept=false"]
    scene = load("meadow", sets=[*sets, "spawn.mites.inside=false", "spawn.den=false"]).scene()
    assert "metabolism" not in scene.kinds["mite"]
    assert (list(scene.spawn), scene.spawn["seeds"].rate) == (["seeds", "mites"], None)
    assert scene.kinds["seed"]["edible"].swept is False


def test_another_type_or_form_replaces_while_the_same_one_merges():
    assert mite("kinds.mite.brain.type=recurrent")["brain"].hidden == 8
    assert mite("kinds.mite.brain.type=perceptron")["brain"].hidden == [4]
    assert mite("kinds.mite.motor.type=drive")["motor"].speed.to == 2  # The default type, spelt out.
    assert mite("kinds.mite.motor.speed={uniform=[1,3]}")["motor"].speed == Uniform(uniform=(1, 3))
    assert mite("kinds.mite.motor.speed.to=7")["motor"].speed == Ramp(**{"from": 1, "to": 7, "generations": 5})
    assert mite("kinds.mite.motor.speed={from=0,to=1,seconds=9}")["motor"].speed.generations is None
    rules = load("meadow", sets=["evolution.mite.generational.select.pressure=2"]).scene().evolution["mite"]
    assert (rules.generational.select.type, rules.generational.select.pressure) == ("rank", 2)


def test_a_file_adds_to_an_inherited_case_or_removes_it(write):
    content = load(write('extends = "meadow"\n[cases]\nrich = false\nscripted.world.step = 0.5'))
    assert content.cases == ["realtime", "scripted"]
    assert (content.scene("scripted").world.step, "brain" in content.scene("scripted").kinds["mite"]) == (0.5, False)


def test_the_user_wins_over_a_phase_and_a_control_over_the_user_also_after_a_round_trip(write):
    write('extends = "meadow"\ncases.slow.spawn.seeds.rate = 0.25')
    first = load("scene", cases=["slow"], sets=["spawn.seeds.delay=3", "kinds.mite.brain.hidden=[9]"])
    for content in (first, load(write(first.toml(), "saved.toml")), pickle.loads(pickle.dumps(first))):
        seeds = content.scene("realtime").spawn["seeds"]
        assert (seeds.delay, seeds.rate) == (3, 0.25)
        assert "brain" not in content.scene("scripted").kinds["mite"]
    assert load("meadow").scene("realtime").spawn["seeds"].delay == 20


def test_saved_cases_still_combine(write):
    write(
        """extends = "meadow"
        [cases]
        evaluation = { world.step = 0.5, spawn.extra.kind = "seed" }
        plain = { world.step = 0.1, spawn.extra = false }"""
    )
    for content in (load("scene"), load(write(load("scene").toml(), "saved.toml"))):
        assert content.scene("evaluation", "plain") == content.scene() != content.scene("evaluation")


def test_a_case_that_the_users_changes_rule_out_does_not_stop_the_run(write):
    content = load("meadow", sets=["spawn.seeds=false"])
    assert content.cases == ["realtime", "scripted"]
    assert load(write(content.toml())).cases == content.cases
    with pytest.raises(BadInput, match=r"spawn\.seeds\.kind: is missing"):
        content.scene("rich")


def test_changes_and_overlays_leave_the_original_alone():
    content = load("meadow")
    assert content.changed(cases=["rich"], sets=["title=Two words"]).scene().spawn["seeds"].keep == 90
    assert content.scene(overlay={"world": {"step": 1}}).world.step == 1
    assert content.scene() == content.scene("evaluation") == load("meadow").scene()


def test_agents_scale_numbers_by_the_factor_and_lengths_by_its_root():
    scene = load("meadow", agents=40).scene()
    den, seeds, mites = scene.spawn.values()
    assert (scene.world.size, scene.world.scale) == ((80, 40), 1)
    assert (den.initial, den.at, den.radius) == (1, (20, -10), 8)
    assert (seeds.keep, seeds.rate, seeds.within, mites.count) == (120, 8, 16, 40)
    assert (scene.evolution["mite"].generational.population, scene.evolution["mite"].realtime.cap) == (40, 200)
    assert load("meadow", agents=7).changed(agents=40).scene() == scene


def test_groups_of_a_stated_size_get_more_arenas_and_only_real_time_a_larger_world():
    content = load("meadow", sets=["evolution.mite.generational.group.size=5"], agents=40)
    scene, rules = content.scene(), content.scene().evolution["mite"].generational
    assert (rules.population, rules.group.size, scene.world.size, scene.spawn["seeds"].keep) == (40, 5, (40, 20), 30)
    assert content.scene("realtime").world.size == (80, 40)


def test_agents_count_spawners_where_there_are_no_generations():
    assert load("meadow", sets=["evolution.mite.generational=false"], agents=3).scene().spawn["mites"].count == 3


@pytest.mark.parametrize("name", ["meadow", *shipped()])
def test_resolved_and_starting_files_play_the_same_by_themselves(name, write):
    sets = ['about="Say \\"é\\" \\\\e\\n\\u007f"', "world.scale=1.5"]
    content = load(name, sets=sets + ["kinds.bush=false"] * (name == "wolf-pack"))
    for text in (content.toml(), starter(content)):
        again = load(write(text, "again.toml"))
        assert (again.cases, len(again.files)) == (content.cases, 1)
        for cases in [(), *((case,) for case in content.cases)]:
            mine, theirs = again.scene(*cases), content.scene(*cases)
            assert mine == theirs
            for section in ("kinds", "spawn", "measures", "evolution"):
                assert list(getattr(mine, section)) == list(getattr(theirs, section))


def test_only_the_starting_file_leaves_out_an_inherited_kind_that_nothing_uses(write):
    content = load("wolf-pack")
    assert load(write(content.toml())).scene() == content.scene()
    assert load(write(starter(content))).scene() == content.changed(sets=["kinds.bush=false"]).scene()


def test_the_resolved_file_spells_out_defaults_and_the_starting_file_explains_them():
    assert "turn = 180.0" in load("meadow").toml()
    assert "# turn = 180.0" in starter(load("meadow"))
    assert "# Lost each second." in starter(load("meadow"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" = ", "\t=\t").rstrip(),
        lambda text: text.replace("energy = 3", "energy = 3.0").replace("keep = 30", "keep = 30.0"),
        lambda text: "# Größe: 0,5 [1,2, 3] 日本語\n" + text,
    ],
)
@pytest.mark.parametrize("name", ["Ma scène (1).v2.TOML", "-x [a]*.txt"])
def test_files_as_people_save_them_play_as_clean_ones(saved, name, meadow, write):
    assert load(write(saved(meadow), name)).scene() == load("meadow").scene()


def test_accents_in_names_match_however_they_are_composed(meadow, write):
    text = meadow.replace("kinds.seed", unicodedata.normalize("NFD", 'kinds."blé"')).replace('"seed"', '"blé"')
    content = load(write(text), sets=["kinds.blé.edible.energy=4"])
    assert content.scene().kinds["blé"]["edible"].energy == 4
    assert load(write(content.toml())).scene() == content.scene()


def test_a_component_declared_later_is_loaded_and_cross_checked(refused):
    load("meadow")

    class Burrow(Component):
        requires = ("motor",)
        under: KindName = setting(..., "What it digs under.")
        style: Literal["deep", "flat"] = setting("flat", "How.")

        def problems(self, kind, scene):
            if self.style == "deep":
                yield "style", "the ground is too hard"

    try:
        assert mite("kinds.mite.burrow.under=zone")["burrow"] == Burrow(under="zone")
        assert "did you mean `zone`" in refused("meadow", "kinds.mite.burrow.under=zon")
        assert "needs `motor`" in refused("meadow", "kinds.seed.burrow.under=zone")
        assert "too hard" in refused("meadow", 'kinds.mite.burrow={under="zone",style="deep"}')
    finally:
        del Component.registry["burrow"]
    assert "unknown key" in refused("meadow", "kinds.mite.burrow.under=zone")


def test_a_scene_too_large_for_memory_names_what_to_lower():
    check_memory(load("meadow").scene())
    sets = ["kinds.mite.brain.hidden=[10000,10000]", "evolution.mite.realtime.cap=900000"]
    with pytest.raises(BadInput, match=r"brains of 900,000 .*evolution\.mite\.realtime\.cap.*kinds\.mite\.brain"):
        check_memory(load("meadow", sets=sets).scene())


def test_loading_imports_nothing_slow():
    code = "import sys, engine.content as c; [c.load(name) for name in c.shipped()]; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], capture_output=True, check=True)
    assert not {b"torch", b"numba", b"scipy", b"panda3d", b"matplotlib"} & set(done.stdout.split())


def test_the_real_time_cap_is_not_counted_once_for_each_arena_of_a_generation():
    content = load("elephant", agents=5000, cases=["neat"])  # A cap of 10,000, and batches of 409 arenas of five.
    for needs in memory_needed(content.scene()), memory_needed(content.scene("realtime"), realtime=True):
        assert any(what.startswith("10,000 of kind hunter") for what in needs)
