"""Transfer networks, and the XML files that hold them."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.errors import BadInput
from components.genomes.diagram import describe
from components.genomes.heredity import Heredity
from engine.cli import main
from engine.content import load
from engine.evaluation.conditions import Condition
from engine.evaluation.trials import Trials
from engine.formats.brain_files import load_brains
from engine.formats.brain_xml import write_xml
from systems.brains.networks.transfers import Transfers

PUBLISHED = Path(__file__).parents[4] / "shared" / "data" / "agent-brains"
published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the original program's brains are not here")
CONTENT = load("tournament")
SCENE = CONTENT.scene()
KIND = SCENE.kinds["agent"]
PLAIN = [("LINEAR", 1, 0)] * 6


def xml(neurons, links=(), passes=1):
    cells = "".join(
        f"<neuron><thresholdFunction>{name}</thresholdFunction><parameters>"
        + "".join(f"<param>{value}</param>" for value in values)
        + "</parameters></neuron>"
        for name, *values in neurons
    )
    items = "".join(f"<item><from>{i}</from><to>{j}</to><weight>{w}</weight></item>" for i, j, w in links)
    return (
        f"<neuralNetwork><neurons>{cells}</neurons><neuronsLinks><links>{items}</links></neuronsLinks>"
        f"<activationIterations>{passes}</activationIterations></neuralNetwork>"
    )


@pytest.fixture
def read(tmp_path):
    def genome(text, scene=SCENE):
        (tmp_path / "brain.xml").write_text(text)
        return load_brains(tmp_path / "brain.xml", scene)["agent"][0]

    return genome


def outputs(genome, frames, kind=KIND):
    network, activity = Transfers(kind, "cpu"), np.zeros((1, kind["brain"].neurons()), np.float32)
    network.take_up({3: genome})
    return np.array(
        [network.think(np.array([3]), np.float32([each]), activity) or activity[0, :2].copy() for each in frames]
    )


def pushed(neurons, links, passes, frames):
    """Each neuron in turn empties its store of signals, and adds to the stores of its targets."""
    store, fired, results = [0.0] * len(neurons), [0.0] * len(neurons), []
    for inputs in frames:
        store[:6] = np.add(store[:6], inputs)
        for i in list(range(len(neurons))) * passes:
            (name, a, *rest), x, store[i] = neurons[i], store[i], 0.0
            if name == "SIGMA":
                fired[i] = a / (rest[0] + math.exp(-rest[1] * x))
            else:
                fired[i] = a * x + rest[0] if name == "LINEAR" else float(x > a)
            for _, j, weight in (link for link in links if link[0] == i):
                store[j] += weight * fired[i]
        results.append(fired[-2:])
    return np.array(results)


@given(st.integers(0, 10**6), st.integers(8, 30), st.integers(1, 3))
def test_any_size_loops_and_passes_match_a_plain_reference_and_survive_export(read, tmp_path, seed, size, passes):
    rng = np.random.default_rng(seed)
    forms = [("LINEAR", 2), ("SIGN", 1), ("SIGMA", 3)]
    neurons = [(forms[i][0], *rng.uniform(0.2, 1, forms[i][1])) for i in rng.integers(3, size=size)]
    links = [(i, j, rng.uniform(-0.5, 0.5)) for i, j in np.argwhere(rng.random((size, size)) < 0.2)]
    genome, frames = read(xml(neurons, links, passes)), rng.uniform(-2, 2, (3, 6))
    assert outputs(genome, frames) == pytest.approx(pushed(neurons, links, passes, frames), abs=1e-5)
    write_xml(tmp_path / "again.xml", genome, 6)
    again = load_brains(tmp_path / "again.xml", SCENE)["agent"][0]
    assert all(np.array_equal(again[name], genome[name]) for name in genome)


def test_what_is_not_finite_counts_as_zero_and_spoils_only_what_it_feeds(read):
    genome = read(xml([*PLAIN, ("SIGMA", 1, -1, 0), ("LINEAR", 1, 5), ("LINEAR", 1, 7)], [(6, 7, 1)]))
    assert outputs(genome, [[0] * 6]).tolist() == [[0, 7]]


def test_outputs_are_cut_for_any_motor_but_a_throttle(read):
    scene = load(
        "tournament", sets=['kinds.agent.motor={type="velocity"}', "kinds.agent.brain.functions=false"]
    ).scene()
    genome = read(xml([*PLAIN, ("LINEAR", 1, 5), ("LINEAR", 1, -7)]), scene)
    assert outputs(genome, [[0] * 6], scene.kinds["agent"]).tolist() == [[1, -1]]


def test_the_diagram_names_functions_and_follows_the_firing_order(read):
    diagram = describe(KIND, read(xml([*PLAIN, ("SIGN", 0), *PLAIN[:2]], [(2, 6, 3), (6, 8, -4)])))
    links = [(diagram.names[i], diagram.names[j]) for i, j in zip(diagram.source, diagram.target, strict=True)]
    assert links[:2] == [("sign.6", "motor.accelerate"), ("linear.2", "sign.6")]
    assert ("nearest.food.cosine", "linear.2") in links
    assert (diagram.level[diagram.source] < diagram.level[diagram.target]).all()


@pytest.mark.parametrize("crossover", ["uniform", "blend"])
def test_evolution_varies_functions_and_keeps_genomes_well_formed(crossover):
    kind = load("tournament", sets=[f"kinds.agent.brain.crossover={crossover}"]).scene().kinds["agent"]
    heredity, rng = Heredity(kind), np.random.default_rng(0)
    first = genome = heredity.random(rng)
    for _ in range(200):
        genome = heredity.mutate(heredity.cross(genome, heredity.mutate(genome, rng), rng), rng)
        heredity.check(genome)
        assert genome["functions"][-1] == 2 and not np.tril(genome["weights"]).any()
    assert all((genome[name] != first[name]).any() for name in ("functions", "parameters", "weights"))
    assert heredity.distance(first, genome) > heredity.distance(genome, genome) == 0


GOOD = xml([*PLAIN, ("SIGN", 0), ("SIGN", 0)], [(0, 7, 1.5)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no element found"),
        (GOOD[:-30], "damaged"),
        ("<html/>", "<neurons>"),
        (f'<?xml version="1.0" encoding="nonesuch"?>{GOOD}', "damaged"),
        (f'<!DOCTYPE a [<!ENTITY b "c">]>{GOOD}', "DOCTYPE"),
        (GOOD.replace("SIGN", "TANH"), "neuron 6 must be one of LINEAR, SIGN, SIGMA"),
        (GOOD.replace("SIGN", "SIGMA"), "needs 3 of <param>"),
        (GOOD.replace("1.5", "NaN"), "<weight> of link 0 must be a finite number"),
        (GOOD.replace("<to>7", "<to>8"), "from 0 to 7"),
        (GOOD.replace("<from>0</from>", ""), "<from> of link 0"),
        (GOOD.replace("neuronsLinks", "other"), "no <neuronsLinks>"),
        (xml([*PLAIN, *PLAIN], passes=10**9), "activationIterations"),
        (xml(PLAIN), "too few for 6 inputs and 2 outputs"),
        (xml(PLAIN * 7), "34 hidden neurons; raise `brain.most_hidden`"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_by_name(read, text, message):
    with pytest.raises(BadInput, match=f"brain.xml: .*{message}"):
        read(text)


def test_xml_is_refused_for_another_sort_of_brain(read):
    with pytest.raises(BadInput, match='type = "transfer"'):
        read(GOOD, load("fish").scene())


def test_export_writes_the_champion_in_both_formats(tmp_path):
    for name in ("best.xml", "best.safetensors"):
        with pytest.raises(SystemExit, match="0"):
            main(["export", "tournament", "--champion", "--to", str(tmp_path / name)])
    (first,), (second,) = (load_brains(path, SCENE)["agent"] for path in tmp_path.iterdir())
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert "<linksCount>90</linksCount>" in (tmp_path / "best.xml").read_text()
    with pytest.raises(SystemExit, match="2"):
        main(["export", "fish", "--champion", "--to", str(tmp_path / "fish.xml")])


@published
def test_the_published_brains_give_the_original_outputs():
    rows = list(csv.reader((PUBLISHED / "expected.csv").read_text().splitlines()))[1:]
    assert len(rows) == 16
    for name, *numbers in rows:
        values, genome = list(map(float, numbers)), load_brains(PUBLISHED / name, SCENE)["agent"][0]
        assert outputs(genome, [values[:6]])[0] == pytest.approx(values[6:], rel=1e-6, abs=1e-30)


@published
@pytest.mark.parametrize(("number", "food"), [(1, 8.4), (2, 8.6), (4, 12.1), (6, 4.2)])
def test_the_published_brains_eat_what_they_do_in_the_original(number, food):
    trials = Trials(CONTENT, load_brains(PUBLISHED / f"brain_{number}.xml", SCENE), seed=0, arenas=400)
    each_per_minute = trials.play(Condition("evolved", SCENE))["food"].mean()
    assert 10 * each_per_minute * 5.1 / 60 == pytest.approx(food, rel=0.1)
