"""What every sort of network is."""

from components.component import Array
from components.genomes.heredity import Heredity
from components.heritage import Genome
from components.kind import Kind


class Network:
    """The brains of one kind, each in the slot of its genome. No result may depend on which slot that is."""

    def __init__(self, kind: Kind, device: str) -> None:
        self.encoding = Heredity(kind).encoding
        self.device = device

    def take_up(self, genomes: dict[int, Genome]) -> None:
        """Builds the brains of new genomes, by slot."""
        raise NotImplementedError

    def think(self, slots: Array, inputs: Array, activity: Array) -> None:
        """Moves `activity` (creatures, neurons) on by one frame. It stays finite, whatever the inputs and weights."""
        raise NotImplementedError
