"""A scheme from a plugin, which is the one that the manual shows."""

import json
import re
from pathlib import Path

import pytest

import formicary
from components.scene.selection import schemes
from engine import plugins
from engine.cli import main

PAGE = Path(__file__).parents[3] / "docs/selection.md"
DUELS = re.search(r"# duels.py\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1]
SCENE = """
world.batch = 10
kinds.mite.size.radius = { gene = [1, 2] }
spawn.mites.kind = "mite"
measures.radius.column = "size.radius"
[evolution.mite.generational]
population = 20
seconds = 0.1
group.size = 1
fitness.radius = 1
select = "duels"
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duels.py").write_text(DUELS)
    Path("mites.toml").write_text(SCENE)
    yield
    plugins.adopt([])


def evolve(**options):
    return formicary.evolve("mites.toml", plugins=["duels.py"], seed=1, **options)


def test_it_evolves_is_recorded_and_resumes_exactly_with_workers():
    whole = evolve(out="whole", generations=12)
    assert whole.metrics()["radius"][0] < 1.7 and whole.metrics()["radius"][-1] > 1.9
    assert list(whole.summary["plugins"]) == ["duels.py"]
    evolve(out="broken", generations=5)
    plugins.adopt([])
    with pytest.raises(formicary.BadInput, match=r"add --plugin duels\.py"):
        formicary.resume("broken")
    resumed = formicary.resume("broken", plugins=["duels.py"], generations=12, workers=2)
    assert resumed.summary["state_hash"] == whole.summary["state_hash"]


def test_it_is_checked_documented_reloaded_and_forgotten(capsys):
    with pytest.raises(formicary.BadInput, match="did you mean `rivals`"):
        evolve(sets={"evolution.mite.generational.select": {"type": "duels", "rival": 2}})
    with pytest.raises(SystemExit):
        main(["schema", "--plugin", "duels.py"])
    assert "Genomes in each draw." in json.dumps(json.loads(capsys.readouterr().out))
    Path("duels.py").write_text(DUELS.replace("setting(3", "setting(4"))
    plugins.load(["duels.py"])
    assert schemes()["duels"]().rivals == 4
    plugins.adopt([])
    with pytest.raises(formicary.BadInput, match='must be "neat" or'):
        formicary.load("mites.toml")


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"duels"', '"rank"', "there is a scheme `rank` already"),
        (' = "duels"', "", "name Duels"),
        ('    type: Literal["duels"] = "duels"', "", "Scheme with a `type`"),
        ("def ask", "def asked", "give Duels a method `ask"),
        ("Population.of(children, parents)", "children", "must return a Population of 20"),
        ("of(children, parents)", "of(children, parents + 20)", "its place in"),
        ("np.maximum(record, fitness.max())", "search.genomes", "`record` is not one"),
    ],
)
def test_its_mistakes_are_named(right, wrong, said):
    Path("duels.py").write_text(DUELS.replace(right, wrong))
    with pytest.raises((formicary.BadInput, formicary.Failure), match=said):
        evolve(out="run", generations=1)


def test_one_that_keeps_something_on_itself_is_told_where_to(capsys):
    Path("duels.py").write_text(DUELS.replace('search.state["stuck"] =', "self.stuck ="))
    with pytest.raises(SystemExit):
        main(["mites.toml", "--plugin", "duels.py", "--headless", "--generations", "1", "--workers", "1"])
    assert "for a scheme in `search.state`" in capsys.readouterr().err
