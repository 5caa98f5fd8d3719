import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.scene.scene import Scene
from engine.formats import brain_files
from engine.formats.brain_files import load_brains, pack, read_header, save_brains, unpack

KIND = {"memory": {}, "size": {"radius": {"gene": [1, 2]}}, "brain": {"connected": 0.5}}


def scene_of(**changes):
    return Scene.model_validate(
        {"kinds": {"a": {key: value for key, value in (KIND | changes).items() if value is not None}}}
    )


def saved(folder, scene):
    heredity, rng = Heredity(scene.kinds["a"]), np.random.default_rng(0)
    genomes = [heredity.random(rng) for _ in range(3)]
    save_brains(folder / "b.safetensors", {"a": genomes}, scene, {"seed": "7"})
    return folder / "b.safetensors", genomes


@pytest.mark.parametrize("brain", [{"connected": 0.5}, {"type": "perceptron", "hidden": [5000]}, {"type": "wired"}])
def test_brains_come_back_to_the_bit(tmp_path, brain):
    path, genomes = saved(tmp_path, scene_of(brain=brain))
    np.testing.assert_equal(load_brains(path, scene_of(brain=brain | {"silence": ["memory"]})), {"a": genomes})
    assert read_header(path).notes == {"seed": "7"}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("genomes", [[], [{}, {}]])
def test_empty_genomes_keep_their_number(genomes):
    assert unpack(pack(genomes)) == genomes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"memory": None, "compass": {}, "motor": {}}, "none of their senses.*memory.here.0"),
        ({"brain": {"type": "recurrent"}}, "brain.type"),
        ({"brain": {"recurrent": False}}, "brain.recurrent"),
    ],
)
def test_a_body_that_does_not_fit_is_refused_by_name(tmp_path, changes, message):
    path, _ = saved(tmp_path, scene_of())
    with pytest.raises(BadInput, match=message):
        load_brains(path, scene_of(**changes))


def test_other_files_are_refused(tmp_path, monkeypatch):
    path, _ = saved(tmp_path, scene_of())
    safetensors.numpy.save_file({"x": np.zeros(1)}, tmp_path / "foreign")
    for wrong, message in [("missing", "cannot read"), (".", "cannot read"), ("foreign", "not a brain file")]:
        with pytest.raises(BadInput, match=message):
            load_brains(tmp_path / wrong, scene_of())
    with pytest.raises(BadInput, match="creatures are"):
        load_brains(path, Scene.model_validate({"kinds": {"b": KIND}}))
    monkeypatch.setattr(brain_files, "FORMAT", 0)
    with pytest.raises(BadInput, match="format 1"):
        load_brains(path, scene_of())


@given(place=st.floats(0, 0.999), flip=st.integers(1, 255), cut=st.booleans())
def test_damage_is_refused_or_leaves_the_genomes_whole(tmp_path, place, flip, cut):
    path, genomes = saved(tmp_path, scene_of())
    data = bytearray(path.read_bytes())
    data[at := int(place * len(data))] ^= flip
    path.write_bytes(data[:at] if cut else data)
    try:
        loaded = load_brains(path, scene_of())
    except BadInput as error:
        assert str(path) in str(error)
    else:
        np.testing.assert_equal(loaded, {"a": genomes})
