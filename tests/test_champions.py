"""Every shipped champion still beats its founders, so that no change of the rules spoils one unseen."""

import pytest

import formicary
from engine.content import load
from engine.content.sources import SHIPPED, shipped
from engine.evaluation.conditions import duration, group_of, subject

CHAMPIONS = sorted(path.stem for path in (SHIPPED / "champions").glob("*.safetensors"))
SCENES = {path.stem: path for path in shipped().values()}


def verdict(name, **sets):
    """The champion against its founders, in at least 10 arenas, for 40 seconds or 400 frames if that is longer."""
    scene = load(SCENES[name]).scene("evaluation")
    sets["evaluate.seconds"] = min(duration(scene), max(40, 400 * scene.world.step))
    group = group_of(scene, subject(scene)[0]).size
    if scene.evaluate.group:  # Otherwise the group is the one that they evolved in, which they may need.
        sets["evaluate.group"] = group = min(group, 4)
    arenas = max(10, min(100 // group, scene.evaluate.arenas))
    return formicary.evaluate(SCENES[name], champion=True, only=[], arenas=arenas, sets=sets).verdicts[0]


@pytest.mark.parametrize("name", CHAMPIONS)
def test_a_champion_clearly_beats_its_founders(name):
    found = verdict(name)
    assert found.clear and found.p < 0.01, found.text


def test_a_champion_whose_eyes_have_stopped_working_does_not():
    assert "ants" in CHAMPIONS and not verdict("ants", **{"kinds.ant.brain.silence": ["eyes"]}).clear
