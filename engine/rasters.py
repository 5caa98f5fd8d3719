"""One spiking creature's episode, spike by spike, for plotting."""

from dataclasses import dataclass

import numpy as np

from components.component import Array
from components.heritage import Genome
from components.pose import Pose
from components.scene import Scene
from engine.episodes import Episode, Lineup, measured
from systems.brains.networks.spikes import Spikes
from systems.brains.thinking import Minds


@dataclass(frozen=True)
class Raster:
    neurons: list[str]
    spike_time: Array  # (spikes,) seconds, rising
    spike_neuron: Array  # (spikes,) places in `neurons`
    time: Array  # (frames,) seconds, at the end of each frame that it lived through
    position: Array  # (frames, 2)
    measures: dict[str, Array]  # (frames,) what each had come to


def raster(scene: Scene, kind: str, genome: Genome, seconds: float, seed: int = 0) -> Raster:
    """Plays a genome of a kind with a spiking brain alone in a fresh arena, from birth."""
    frames = max(round(seconds / scene.world.step), 1)
    with Episode(scene, {kind: Lineup([genome], np.zeros((1, 1), np.int64))}, frames, (seed,)).open() as world:
        table, network = world.tables[kind], world.resource(Minds, kind).network
        assert isinstance(network, Spikes)
        own, spikes, places, totals = table.id[0], [], [], []
        for frame in range(frames):
            world.advance()
            spikes.append(network.spikes[network.spikes[:, 0] == 0, 1:] + (0, frame * world.step))
            if table.row_of(own) is None:
                break
            places.append(table[Pose].position[0, :2].copy())
            totals.append(measured(scene, {name: table.columns[name][:1] for name in ("measures", "born")}, frame + 1))
    neuron, when = np.concatenate(spikes).T
    measures = dict(zip(scene.measures, np.reshape(totals, (len(totals), len(scene.measures))).T, strict=True))
    time = (1 + np.arange(len(places))) * scene.world.step
    return Raster(network.wiring.names, when, neuron.astype(np.int64), time, np.reshape(places, (-1, 2)), measures)
