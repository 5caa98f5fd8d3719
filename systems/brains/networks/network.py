"""What every sort of network is."""

from components.brains.brain import Brain
from components.component import Array
from components.genomes.heredity import Heredity
from components.life.heritage import Heritage
from components.scene.kind import Kind
from components.storage.cores import Shares
from components.storage.table import Table
from components.values import Genome
from systems.brains.networks.unthreaded import torch_unthreaded


class Network:
    """The brains of one kind, each in the slot of its genome. No result may depend on which slot that is."""

    def __init__(self, kind: Kind, device: str) -> None:
        self.encoding = Heredity(kind).encoding
        self.device = device
        self.expected = 0  # The most slots that it is likely to need.

    def take_up(self, genomes: dict[int, Genome]) -> None:
        """Builds the brains of new genomes, by slot."""
        raise NotImplementedError

    def advance(self, table: Table, step: float) -> None:
        """Plays one frame of so many seconds. A network whose only state is its activity just thinks."""
        slots, inputs, activity = table[Heritage].genome, table.inputs, table[Brain].activity
        think = torch_unthreaded()(self.think)  # In whichever thread takes the share.
        with Shares(inputs.size / 600 + activity.size / 100, len(slots)) as shares:
            shares.each(lambda rows: think(slots[rows], inputs[rows], activity[rows]), shares.cut(len(slots)))

    def think(self, slots: Array, inputs: Array, activity: Array) -> None:
        """Moves `activity` (creatures, neurons) on by one frame. It stays finite, whatever the inputs and weights.

        Several threads may call it at once, each for creatures of its own.
        """
        raise NotImplementedError
