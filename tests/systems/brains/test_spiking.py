"""The event-driven brain against a clock-driven one, and against values worked out by hand."""

from math import exp, log

import numpy as np
import pytest
from pydantic import ValidationError

from components.brains.spiking import Spiking
from components.genomes.diagram import describe
from systems.brains.thinking import Minds, Thinking

SCENE = """
world.step = {step}
[kinds.a]
motor.type = "switch"
compass = {{}}
taste = {{}}
tracts.feed = {{ source = "compass", target = "pool", weight = 0.45, spread = 0.3 }}
tracts.loop = {{ source = "pool", target = "pool", weight = -0.2, plastic = false }}
tracts.out = {{ source = "pool", target = "motor", weight = {weight}, spread = 0.2 }}
[kinds.a.brain]
type = "spiking"
pools.pool = 2
reward = "taste"
gain = 130
tone = 23
leak = {leak}
threshold = 0.8
reset = -0.1
mobility = 2
eligibility = 0.3
{more}
"""


@pytest.fixture
def spiking(play):
    def build(step=0.01, leak=15, weight=0.3, more="", count=1, genomes=None):
        world = play(SCENE.format(step=step, leak=leak, weight=weight, more=more))
        return world, world.put("a", *[(0, 0)] * count, genomes=genomes)

    return build


def events(world, table, inputs, row=0):
    """(time, neuron) of each spike, given each frame's inputs."""
    spikes = []
    for frame, values in enumerate(inputs):
        table.inputs[:] = values
        Thinking().process(world)
        record = world.resource(Minds, "a").network.spikes
        spikes += [(frame * world.step + time, int(neuron)) for who, neuron, time in record if who == row]
    return spikes


def clocked(brain, synapses, inputs, step, tick=4e-6):
    """Euler's method, with decaying traces for STDP. Neurons: the motor, two for the compass, two in the pool."""
    v, last, spikes, arrivals, dopamine = [0.0] * 5, [-1.0] * 5, [], {}, 0.0
    weight, eligible, pre, post = [w for _, _, w, _ in synapses], np.zeros(len(synapses)), np.zeros(5), np.zeros(5)
    ticks, noted = round(step / tick), 0.0
    for frame, (east, north, reward) in enumerate(inputs):
        current = [brain.tone, brain.gain * east, brain.gain * north, 0, 0]
        for k in range(frame * ticks + 1, (frame + 1) * ticks + 1):
            now, arriving = k * tick, arrivals.pop(k, ())
            awake = [now - last[n] > brain.refractory + tick / 2 for n in range(5)]
            v = [max(x + awake[n] * tick * (current[n] - brain.leak * x), brain.reset) for n, x in enumerate(v)]
            if not (arriving or max(v) >= brain.threshold or k % ticks == 0):
                continue
            eligible *= exp(-(now - noted) / brain.eligibility)
            pre *= 0.5 ** ((now - noted) / brain.potentiation)
            post *= 0.5 ** ((now - noted) / brain.depression)
            noted = now
            for s, (i, j, _, plastic) in enumerate(synapses):
                if i in arriving:
                    v[j], pre[i] = max(v[j] + awake[j] * weight[s], brain.reset), 1
                    eligible[s] -= plastic * post[j]
            for n in (n for n in range(5) if v[n] >= brain.threshold):
                v[n], last[n], post[n] = brain.reset, now, 1
                spikes.append((now, n))
                arrivals.setdefault(k + round(brain.delay / tick), []).append(n)
                eligible += [plastic * pre[i] * (j == n) for i, j, _, plastic in synapses]
        dopamine = (dopamine + brain.boost * reward * step) * exp(-step / brain.clearance)
        weight = (weight + brain.mobility * eligible * dopamine * step).clip(-brain.limit, brain.limit)
    return spikes, weight


@pytest.mark.parametrize(("step", "leak", "frames"), [(0.01, 15, 24), (0.06, 0, 4)])
def test_spike_times_and_weight_changes_match_a_clock_driven_reference(spiking, step, leak, frames):
    world, table = spiking(step, leak)
    brain, rng = table.kind["brain"], np.random.default_rng(1)
    inputs = rng.uniform([0.3, -0.3, -0.5], [1, 1, 1.5], (frames, 3)).astype(np.float32).tolist()
    wiring = brain.wiring(table.kind)
    assert wiring.names == ["motor.go", "compass.east", "compass.north", "pool.0", "pool.1"]
    born = np.array([0.45, -0.2, 0.3])[wiring.tract] * wiring.scale
    synapses = list(zip(wiring.source.tolist(), wiring.target.tolist(), born.tolist(), wiring.plastic, strict=True))
    assert [each[:2] for each in synapses] == [(1, 3), (1, 4), (2, 3), (2, 4), (3, 0), (3, 4), (4, 0), (4, 3)]

    found, (wanted, weights) = events(world, table, inputs), clocked(brain, synapses, inputs, step)
    for neuron in range(5):
        times = [[time for time, who in spikes if who == neuron] for spikes in (found, wanted)]
        assert len(times[1]) >= 3
        assert times[0] == pytest.approx(times[1], abs=1e-4)
    assert abs(weights - born)[wiring.plastic].min() > 0.01
    assert table[Spiking].learned[0] == pytest.approx(weights - born, rel=0.01)


def test_a_steady_current_fires_at_the_times_of_the_closed_form(spiking):
    world, table = spiking()
    first, climb = log(23 / (23 - 12)) / 15, log((23 + 1.5) / (23 - 12)) / 15
    assert events(world, table, np.zeros((12, 3))) == [
        (pytest.approx(first), 0),
        (pytest.approx(first + 0.01 + climb), 0),
    ]


def test_an_output_is_on_for_the_hold_after_a_spike(spiking):
    world, table = spiking(more="hold = 0.02")
    outputs = [(events(world, table, np.zeros((1, 3))), table.outputs[0, 0])[1] for _ in range(8)]
    assert outputs == [-1, -1, -1, -1, 1, 1, -1, -1]  # It fires at 0.049 s.


@pytest.mark.parametrize(("more", "reward", "sign"), [("", 1, 1), ("", -1, -1), ("", 0, 0), ("plastic = false", 1, 0)])
def test_a_causal_synapse_moves_with_the_reward_unless_frozen(spiking, more, reward, sign):
    world, table = spiking(more=more)
    events(world, table, [(1, 0, reward)] * 10)
    assert np.sign(table[Spiking].learned[0, :2]).tolist() == [sign, sign]


def test_learning_stops_at_the_limit(spiking):
    world, table = spiking(more="limit = 0.5\nboost = 1000")
    events(world, table, [(1, 0, 1)] * 20)
    assert 0.45 + table[Spiking].learned[0, 0] == pytest.approx(0.5)


def test_each_creature_has_its_own_genes_and_the_diagram_shows_them(spiking):
    genomes = [{"genes": np.array([share])} for share in (0.0, 0.65)]
    world, table = spiking(weight="{ gene = [-1, 1] }", count=2, genomes=genomes)
    inputs = [(1, 1, 1)] * 20
    together, alone = events(world, table, inputs, row=1), events(*spiking(weight=0.3), inputs)
    assert np.array(together) == pytest.approx(np.array(alone))
    diagram = describe(table.kind, genomes[0])
    links = {
        (diagram.names[i], diagram.names[j]): w
        for i, j, w in zip(diagram.source, diagram.target, diagram.weight, strict=True)
    }
    assert links["compass.east", "neuron.compass.east"] == 1
    assert links["neuron.pool.0", "motor.go"] == pytest.approx(-1, abs=0.2)
    assert diagram.index.max() == table[Spiking].activity.shape[1] - 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("delay = 0.02", "longer than `refractory`"),
        ("pools.motor = 1", "already names a table"),
        ("pools.big = 4096", "4,096 neurons"),
        ('[kinds.a.tracts.bad]\nsource = "pol"\ntarget = "motor"', 'did you mean "pool"'),
        ('[kinds.a.tracts.bad]\nsource = "pool"\ntarget = "compass"', "no channel matches"),
    ],
)
def test_bad_wiring_is_refused(spiking, more, message):
    with pytest.raises(ValidationError, match=message):
        spiking(more=more)
