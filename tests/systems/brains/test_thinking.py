"""Batched brains against plain references that take one creature at a time."""

from math import tanh

import numpy as np
import pytest

from components.brains.brain import Brain
from components.genomes.diagram import describe
from components.genomes.heredity import Heredity
from components.genomes.neat import BITS, FIRST_HIDDEN, LAST
from systems.brains.thinking import Thinking

RESTLESS = "mutation = { add_link = 1, add_neuron = 0.4, toggle_link = 0.3 }"
BRAINS = [
    f"{{ {RESTLESS} }}",
    f"{{ {RESTLESS}, recurrent = false }}",
    '{ type = "perceptron", hidden = [600, 7] }',
    '{ type = "perceptron", hidden = [], biases = false }',
    '{ type = "perceptron", hidden = [90, 11], fan_in = 5 }',
    '{ type = "recurrent" }',
]


@pytest.fixture
def think(play):
    """A world whose creatures have a memory's channels, which the tests write themselves."""
    return lambda brain, label=20: play(f"kinds.a = {{ memory.label = {label}, brain = {brain} }}")


def evolved(world, count):
    """Genomes that are ever more mutated, and so ever larger."""
    heredity, rng = Heredity(world.tables["a"].kind), np.random.default_rng(0)
    genomes = [heredity.random(rng)]
    for _ in range(8 * (count - 1)):
        genomes.append(heredity.mutate(genomes[-1], rng))
    return genomes[::8]


def add(world, genomes):
    return world.put("a", *[(0, 0)] * len(genomes), genomes=genomes)


def answer(world, inputs):
    world.tables["a"].inputs[:] = inputs
    Thinking().process(world)
    return world.tables["a"].outputs.copy()


def sparse_inputs(*shape):
    rng = np.random.default_rng(1)
    inputs = rng.normal(size=shape) * (rng.random(shape) < 0.4)
    inputs[..., ::2, :16] = 0  # a whole block, which is skipped
    return inputs.astype(np.float32)


def plain_neat(genome, recurrent, inputs, last):
    links = [(k >> BITS, k & LAST, w) for k, w, on in zip(*(v.tolist() for v in genome.values()), strict=True) if on]
    now = dict(enumerate([*inputs, 1.0]))

    def value(node):
        if node not in now:
            early = len(inputs) + 1
            now[node] = tanh(
                sum(w * (last.get(s, 0) if recurrent and s >= early else value(s)) for s, t, w in links if t == node)
            )
        return now[node]

    for _, target, _ in links:
        value(target)
    last.update(now)
    return [value(node) for node in range(41, 65)]


def plain(brain, genome, inputs, last):
    if brain.type == "neat":
        return plain_neat(genome, brain.recurrent, inputs.tolist(), last)
    if brain.type == "recurrent":
        last["all"] = np.tanh(np.r_[inputs, 1, last.get("all", np.zeros(32))] @ genome["weights"])
        return last["all"][:24]
    for depth in range(len(brain.hidden) + 1):
        weights = genome[f"weights.{depth}"].astype(float)
        inputs = np.tanh(inputs @ weights + genome.get(f"biases.{depth}", 0))
    return inputs


@pytest.mark.parametrize("brain", [brain for brain in BRAINS if "fan_in" not in brain])
def test_a_batch_equals_one_at_a_time(think, brain):
    world = think(brain)
    genomes = evolved(world, 5)
    table, lasts = add(world, genomes), [{} for _ in genomes]
    for inputs in sparse_inputs(3, 5, 40):
        wanted = [plain(table.kind["brain"], *each) for each in zip(genomes, inputs, lasts, strict=True)]
        assert answer(world, inputs) == pytest.approx(np.array(wanted), abs=0.03 if "600" in brain else 1e-5)
    assert world.counts["agent_steps"] == 15


@pytest.mark.parametrize("brain", BRAINS)
def test_every_neuron_fires_as_its_diagram_says(think, brain):
    world = think(brain)
    genome = evolved(world, 3)[-1]
    table, (inputs,) = add(world, [genome]), sparse_inputs(1, 40)
    answer(world, inputs)
    diagram = describe(table.kind, genome)
    values = np.r_[inputs, 1, np.zeros(len(diagram.names) - 41)]
    for level in range(1, diagram.level.max() + 1):
        sums = np.bincount(diagram.target, values[diagram.source] * diagram.weight, len(values))
        values = np.where(diagram.level == level, np.tanh(sums), values)
    assert table[Brain].activity[0, diagram.index[41:]] == pytest.approx(values[41:], abs=0.02)


@pytest.mark.parametrize("brain", BRAINS)
def test_no_bit_depends_on_slots_or_on_who_else_thinks(think, brain):
    alone, crowd = think(brain), think(brain)
    first, *others = evolved(alone, 9)
    add(alone, [first])
    table = add(crowd, others[:2])
    answer(crowd, 1)
    crowd.queue.remove(table, np.array([1]), "test")
    crowd.settle()
    add(crowd, [first])  # into a used slot
    for inputs, newcomer in zip(sparse_inputs(6, 1, 40), others[2:], strict=True):
        assert answer(alone, inputs)[0].tobytes() == answer(crowd, inputs)[1].tobytes()
        add(crowd, [newcomer])  # The pool grows longer and wider.


@pytest.mark.parametrize("brain", BRAINS)
@pytest.mark.parametrize("poison", [np.nan, np.inf])
def test_a_poisoned_creature_stays_finite_and_harms_no_other(think, brain, poison):
    clean, world = think(brain), think(brain)
    genomes = evolved(world, 3)
    broken = {name: np.full_like(v, poison) if "weights" in name else v for name, v in genomes[0].items()}
    add(clean, genomes)
    table = add(world, [broken, *genomes[1:]])
    for inputs in sparse_inputs(2, 3, 40):
        wanted = answer(clean, inputs)
        inputs[1] = poison
        assert answer(world, inputs)[2].tobytes() == wanted[2].tobytes()
        assert (np.abs(table[Brain].activity) <= 1).all()


@pytest.mark.parametrize("recurrent", ["true", "false"])
def test_a_neuron_with_no_inputs_keeps_its_bias(think, recurrent):
    world = think(f"{{ recurrent = {recurrent} }}", label=1)
    links = np.array([2 << BITS | FIRST_HIDDEN, FIRST_HIDDEN << BITS | 3])
    add(world, [{"links": links, "weights": np.float32([0.5, 2]), "enabled": np.ones(2, bool)}])
    assert answer(world, 0)[0, 0] == pytest.approx(0 if recurrent == "true" else tanh(2 * tanh(0.5)))
    assert answer(world, 0)[0, 0] == pytest.approx(tanh(2 * tanh(0.5)))


def test_wired_neurons_fire_in_the_order_written(think):
    hidden = 'hidden = { early = { "memory.*.0" = 0.5, late = 1 }, late = { early = 2 } }'
    world = think(f'{{ type = "wired", {hidden}, weights."memory.add" = {{ late = 1, bias = -0.1 }} }}', label=1)
    add(world, [{}])
    late = 0
    for _ in range(2):
        late = tanh(2 * tanh(0.5 * (0.1 + 0.3) + late))
        assert answer(world, [0.1, 0.3])[0] == pytest.approx([0, tanh(late - 0.1), 0, 0, 0], abs=1e-6)


def test_silenced_inputs_read_zero_and_silenced_outputs_rest(think):
    silence = 'silence = ["memory.here", "*.w*"]'
    world = think(f'{{ type = "wired", {silence}, weights.memory = {{ "*.here.0" = 1, "*.next.0" = 1 }} }}', label=1)
    add(world, [{}])
    assert answer(world, [0.9, 0.2])[0] == pytest.approx([-1, tanh(0.2), tanh(0.2), -1, tanh(0.2)])


def test_outputs_from_outside_are_left_alone(think):
    world = think("{}")
    table = add(world, evolved(world, 1))
    table.external, table.outputs[:] = True, 0.5
    assert (answer(world, 1) == 0.5).all()
    assert world.counts["agent_steps"] == 0
