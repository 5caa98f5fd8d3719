"""Convolutional brains, against torch's own dense convolution."""

import numpy as np
import pytest
import torch
from pydantic import ValidationError

from components.errors import BadInput
from components.genomes.diagram import describe
from components.genomes.heredity import Heredity
from systems.brains.networks.convolutions import Convolutions

SCENE = """
[kinds.owl]
motor = {{}}
compass = {{}}
taste = {{}}
eyes.a = {{ columns = 12, rows = 6, renderer = "rays" }}
eyes.b = {{ columns = 6, channels = "kinds", sees = ["owl", "bat"], renderer = "rays" }}
brain = {{ type = "convolutional", filters = 3, pool = [2, 2], recurrent = false, {} }}
[kinds.bat]
"""


def dense(picture, kernels, size, stride):
    """(layers, rows, columns) to (regions, filters), with zeros beyond the right and bottom edges."""
    layers, rows, columns = picture.shape
    height, width = min(size, rows), min(size, columns)
    weights = torch.tensor(kernels).reshape(height, width, layers, -1).permute(3, 2, 0, 1)
    padded = torch.nn.functional.pad(torch.tensor(picture), (0, width - 1, 0, height - 1))
    maps = torch.conv2d(padded, weights, stride=stride).tanh().relu()
    regions = [part for band in maps.chunk(2, 1) for part in band.chunk(2, 2)]
    return np.array([region.amax((1, 2)).numpy() for region in regions])


@pytest.mark.parametrize(("size", "stride"), [(3, 2), (3, 3), (1, 1), (5, 1)])
def test_features_are_those_of_a_dense_convolution_and_the_diagram_gives_the_outputs(play, size, stride):
    kind, rng = play(SCENE.format(f"kernel = {size}, stride = {stride}")).scene.kinds["owl"], np.random.default_rng(0)
    heredity, network, brain = Heredity(kind), Convolutions(kind, "cpu"), kind["brain"]
    genomes = {slot: heredity.random(rng) for slot in (5, 0, 2)}
    for _ in range(100):
        genomes[5] = heredity.mutate(genomes[5], rng)
    network.take_up(genomes)
    inputs = (rng.normal(size=(3, 231)) * (rng.random((3, 231)) < [[0.2], [1], [0]])).astype(np.float32)
    activity = np.zeros((3, brain.neurons()), np.float32)
    network.think(np.array(list(genomes)), inputs, activity)
    for genome, sensed, fired in zip(genomes.values(), inputs, activity, strict=True):
        colour = dense(sensed[2:218].reshape(6, 12, 3).transpose(2, 0, 1), genome["kernels.eyes.a"], size, stride)
        planar = dense(sensed[218:230].reshape(2, 1, 6), genome["kernels.eyes.b"], size, stride)
        assert fired[brain.linked_neurons() :] == pytest.approx(np.r_[colour.ravel(), planar.ravel()], abs=1e-5)
        diagram = describe(kind, genome)
        sums = np.bincount(diagram.target, np.r_[sensed, 1, fired][diagram.source] * diagram.weight)
        assert fired[:2] == pytest.approx(np.tanh(sums[232:234]), abs=1e-5)
        pixels = diagram.source[diagram.target == diagram.names.index("kernels.eyes.b.2.0.1")]
        assert {diagram.names[pixel].rpartition(".")[0] for pixel in pixels} == {"eyes.b.owl", "eyes.b.bat"}


def test_kernels_are_inherited_whole_and_mutate_and_are_checked(play):
    heredity, rng = Heredity(play(SCENE.format("kernel = 3")).scene.kinds["owl"]), np.random.default_rng(1)
    a, b = heredity.random(rng), heredity.random(rng)
    child, name = heredity.cross(a, b, rng), "kernels.eyes.a"
    assert ((child[name] == a[name]).all(0) ^ (child[name] == b[name]).all(0)).all()
    mutant = heredity.mutate(a, rng)
    heredity.check(mutant)
    assert 0 < (mutant[name] != a[name]).mean() < 0.3
    assert heredity.distance(a, a) == 0 < heredity.distance(a, a | {name: b[name]})
    with pytest.raises(BadInput, match=name):
        heredity.check(a | {name: a[name][1:]})


def test_a_stride_that_skips_pixels_is_refused(play):
    with pytest.raises(ValidationError, match="would skip pixels"):
        play(SCENE.format("stride = 4"))
