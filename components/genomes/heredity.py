"""A kind's whole genome: its brain's arrays, and `genes`, with each inherited setting as a share of its range."""

import numpy as np

from components.brains.brain import Inheritance, Neat, Perceptron, Recurrent, Wired
from components.brains.convolution import Convolutional
from components.brains.spiking import Spiking
from components.classic.transfer import Transfer
from components.component import Array
from components.errors import BadInput
from components.genomes.convolution import ConvolutionalEncoding
from components.genomes.encoding import Encoding, expect
from components.genomes.neat import NeatEncoding
from components.genomes.perceptron import PerceptronEncoding
from components.genomes.recurrent import RecurrentEncoding
from components.genomes.spiking import SpikingEncoding
from components.genomes.transfer import TransferEncoding
from components.genomes.wired import WiredEncoding
from components.scene.kind import Kind
from components.values import Genome

ENCODINGS: dict[type, type[Encoding]] = {
    Convolutional: ConvolutionalEncoding,
    Neat: NeatEncoding,
    Perceptron: PerceptronEncoding,
    Recurrent: RecurrentEncoding,
    Spiking: SpikingEncoding,
    Transfer: TransferEncoding,
    Wired: WiredEncoding,
}


class Heredity:
    """Makes and varies the genomes of one kind. It never changes a genome that it is given."""

    def __init__(self, kind: Kind) -> None:
        self.encoding = (ENCODINGS[type(kind["brain"])] if "brain" in kind else Encoding)(kind)
        self.inheritance = kind.find(Inheritance) or Inheritance.model_validate({})
        self.genes = len(kind.genes())

    def random(self, rng: np.random.Generator) -> Genome:
        """A founder."""
        genome = self.encoding.random(rng)
        return genome | {"genes": rng.random(self.genes)} if self.genes else genome

    def mutate(self, genome: Genome, rng: np.random.Generator) -> Genome:
        rate = self.inheritance.mutation
        if not rate:
            return genome
        child = self.encoding.mutate(genome, rate, rng)
        if self.genes:
            hit = rng.random(self.genes) < self.inheritance.gene_chance * rate
            child["genes"] = (genome["genes"] + hit * rng.normal(0, self.inheritance.gene_step, self.genes)).clip(0, 1)
        return child

    def cross(self, fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
        """A child of two, not yet mutated. Each gene comes from either parent."""
        child = self.encoding.cross(fitter, other, rng)
        if self.genes:
            child["genes"] = np.where(rng.random(self.genes) < 0.5, fitter["genes"], other["genes"])
        return child

    def distance(self, a: Genome, b: Genome) -> float:
        """How unlike two are: the distance of their brains, plus the mean difference of their genes."""
        brains = self.encoding.distance(a, b)
        return brains + float(np.abs(a["genes"] - b["genes"]).mean()) if self.genes else brains

    def vector(self, genome: Genome) -> Array:
        """The numbers of a genome of fixed shape, end to end. Genes run from -1 to 1, so weight decay centres them."""
        parts = [genome[name] * 2 - 1 if name == "genes" else genome[name] for name in _continuous(genome)]
        return np.concatenate([np.zeros(0), *parts], axis=None)

    def from_vector(self, vector: Array, like: Genome) -> Genome:
        """The inverse of `vector`. A gene that passes an end of its range turns back, so every step still counts."""
        genome, start = dict(like), 0
        for name in _continuous(like):
            values, most = vector[start : (start := start + like[name].size)], float(np.finfo(like[name].dtype).max)
            values = np.abs((values - 1) % 4 - 2) / 2 if name == "genes" else values.clip(-most, most)
            genome[name] = values.astype(like[name].dtype).reshape(like[name].shape)
        return genome

    def check(self, genome: Genome) -> None:
        """Raises BadInput unless it is a well-formed genome of this kind."""
        genes: dict[str, Array] = {name: values for name, values in genome.items() if name == "genes"}
        self.encoding.check({name: values for name, values in genome.items() if name != "genes"})
        expect(genes, {"genes": ((self.genes,), np.float64)} if self.genes else {})
        if self.genes and not 0 <= genome["genes"].min() <= genome["genes"].max() <= 1:
            raise BadInput("`genes` must be shares from 0 to 1")


def _continuous(genome: Genome) -> list[str]:
    return sorted(name for name, values in genome.items() if values.dtype.kind == "f")
