"""A genome as named neurons and links, for drawing."""

from dataclasses import dataclass

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.kind import Kind
from components.values import Genome


@dataclass(frozen=True)
class Diagram:
    """Nodes are the inputs, the bias, the outputs and the hidden neurons, in that order."""

    names: list[str]
    roles: list[str]  # "input", "bias", "output" or "hidden"
    index: Array  # (nodes,) An input's place in `table.inputs`, a neuron's in `Brain.activity`; -1 for the bias.
    level: Array  # (nodes,) 0 for inputs and the bias; neurons of the same level fire together.
    source: Array  # (links,) nodes
    target: Array  # (links,) nodes
    weight: Array  # (links,)


def describe(kind: Kind, genome: Genome, most_links: int | None = None) -> Diagram:
    """The brain that a genome makes, with all its links or only the strongest."""
    circuit = Heredity(kind).encoding.checked_circuit(genome)
    senses, actions = kind.senses(), kind.actions()
    hidden = list(circuit.names) or [f"hidden.{i}" for i in range(len(circuit.level) - len(actions))]
    shown = np.argsort(-np.abs(circuit.weight), kind="stable")[:most_links]
    return Diagram(
        names=[*senses, "bias", *actions, *hidden],
        roles=["input"] * len(senses) + ["bias"] + ["output"] * len(actions) + ["hidden"] * len(hidden),
        index=np.r_[np.arange(len(senses)), -1, np.arange(len(circuit.level))],
        level=np.r_[np.zeros(len(senses) + 1, np.int64), circuit.level + 1],
        source=circuit.source[shown],
        target=circuit.target[shown] + len(senses) + 1,
        weight=circuit.weight[shown],
    )
