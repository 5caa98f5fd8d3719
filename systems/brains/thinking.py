"""From senses to actions."""

import numpy as np

from components.brains.brain import Brain, Neat, Perceptron, Recurrent, Wired, matching
from components.brains.convolution import Convolutional
from components.brains.spiking import Spiking
from components.classic.transfer import Transfer
from components.life.heritage import Heritage
from components.world import World
from systems.brains.networks.circuits import Circuits
from systems.brains.networks.convolutions import Convolutions
from systems.brains.networks.layers import Layers
from systems.brains.networks.network import Network
from systems.brains.networks.spikes import Spikes
from systems.brains.networks.transfers import Transfers
from systems.brains.networks.unthreaded import torch_unthreaded
from systems.system import System

NETWORKS: dict[type, type[Network]] = {
    Convolutional: Convolutions,
    Neat: Circuits,
    Perceptron: Layers,
    Recurrent: Circuits,
    Wired: Circuits,
    Spiking: Spikes,
    Transfer: Transfers,
}


class Minds:
    """The resource that holds a kind's network, and the runs of its channels that are silenced."""

    def __init__(self, world: World, kind: str) -> None:
        table = world.tables[kind]
        brain = table[Brain]
        self.network = NETWORKS[type(table.kind["brain"])](table.kind, world.device)
        if world.realtime and (phases := world.scene.evolution.get(kind)) and phases.realtime:
            self.network.expected = phases.realtime.cap
        silent = np.zeros(len(table.senses) + len(table.actions), bool)
        for pattern in brain.silence:
            silent[matching(pattern, table.senses + table.actions)] = True
        self.unfelt, self.undone = (
            np.flatnonzero(np.diff(part, prepend=False, append=False)).reshape(-1, 2).tolist()
            for part in np.split(silent, [len(table.senses)])
        )
        table.genomes.fresh = np.unique(table[Heritage].genome).tolist()


class Thinking(System):
    """Runs all the brains of each kind in one batch. Silenced inputs read 0, and silenced outputs are held at -1."""

    needs = (Brain,)
    reads = (Heritage,)
    writes = (Brain,)

    @torch_unthreaded()
    def process(self, world: World) -> None:
        for table in world.tables_with(Brain):
            if table.external:
                continue
            minds, genomes = world.resource(Minds, table.name), table.genomes
            if genomes.fresh:
                minds.network.take_up({slot: genomes[slot] for slot in genomes.fresh})
                genomes.fresh = []
            inputs, activity, outputs = table.inputs, table[Brain].activity, table.outputs
            for start, stop in minds.unfelt:
                inputs[:, start:stop] = 0
            minds.network.advance(table, world.step)
            outputs[:] = activity[:, : outputs.shape[1]]
            for start, stop in minds.undone:
                outputs[:, start:stop] = -1
            world.counts["agent_steps"] += len(inputs)
