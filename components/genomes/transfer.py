"""A transfer network's genome, with its neurons in firing order.

`functions` (neurons,), `parameters` (neurons, 3), `weights` (source, target) and `passes` (1,), the times that all fire
in a frame. A file may bring links that run backward, and more passes than one; evolution makes neither.
"""

from functools import cache
from typing import Self

import numpy as np

from components.brains.brain import matching
from components.classic.transfer import FUNCTIONS, MOST_PASSES, Transfer
from components.component import Array
from components.errors import BadInput
from components.genomes.encoding import Circuit, Encoding, expect, matched, relaid
from components.genomes.weights import mutated
from components.scene.kind import Kind
from components.values import Genome

PLAIN = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, 1.0]])  # parameters, by function
COUNTS = np.array(list(FUNCTIONS.values()))
USED = np.arange(3) < COUNTS[:, None]


@cache
def forward_links(neurons: int, inputs: int) -> Array:
    """(source, target) mask of the links that evolve: to any later neuron that is not an input's."""
    return np.triu(np.ones((neurons, neurons), bool), 1) & (np.arange(neurons) >= inputs)


class TransferEncoding(Encoding, of=Transfer):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self._allowed = {
            output: [list(FUNCTIONS).index(name) for name in names]
            for pattern, names in self.brain.functions.items()
            for output in matching(pattern, kind.actions())
        }

    def random(self, rng: np.random.Generator) -> Genome:
        brain, size = self.brain, self.inputs + self.brain.hidden + self.outputs
        functions = self._functions(size, rng)
        linked = forward_links(size, self.inputs) & (rng.random((size, size)) < brain.connected)
        weights = np.where(linked, rng.uniform(-brain.initial_weights, brain.initial_weights, (size, size)), 0.0)
        parameters = PLAIN[functions]
        self._jolt(functions, parameters, np.arange(size), rng)
        return {"functions": functions, "parameters": parameters, "weights": weights, "passes": np.ones(1, np.int64)}

    def mutate(self, genome: Genome, rate: float, rng: np.random.Generator) -> Genome:
        functions, parameters, weights = (genome[name].copy() for name in ("functions", "parameters", "weights"))
        mutation, size = self.brain.mutation, len(functions)
        if rng.random() < mutation.renew * min(rate, 1):
            changed = jolted = rng.integers(size - self.outputs, size, 1)
            weights[:, changed] = weights[:, changed] if rng.random() < 0.5 else 0
        else:
            used, linked = USED[functions], forward_links(size, self.inputs)
            step = np.divide(mutation.step, mutation.finer ** rng.random()).tolist()
            finer = mutation.model_copy(update={"step": tuple(step) if isinstance(step, list) else step})
            weights[linked], parameters[used] = mutated([weights[linked], parameters[used]], finer, rate, rng)
            changed, jolted = (np.flatnonzero(rng.random(size) < p * rate) for p in (mutation.function, mutation.jolt))
        if len(changed):
            functions[changed] = self._functions(size, rng)[changed]
            parameters[changed] = PLAIN[functions[changed]]
        self._jolt(functions, parameters, jolted, rng)
        return {"functions": functions, "parameters": parameters, "weights": weights, "passes": genome["passes"]}

    def cross(self, fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
        """A neuron is inherited whole: its function, its parameters and the weights into it."""
        if len(fitter["functions"]) != len(other["functions"]):
            other = fitter
        if self.brain.crossover == "uniform":
            share = (rng.random(len(fitter["functions"])) < 0.5).astype(np.float64)
        else:
            share = rng.random() * (fitter["functions"] == other["functions"])
        return {
            "functions": np.where(share == 1, other["functions"], fitter["functions"]),
            "parameters": (1 - share[:, None]) * fitter["parameters"] + share[:, None] * other["parameters"],
            "weights": (1 - share) * fitter["weights"] + share * other["weights"],
            "passes": fitter["passes"],
        }

    def distance(self, a: Genome, b: Genome) -> float:
        """The share of neurons whose functions differ, plus the mean differences of parameters and of weights."""
        size, most = sorted((len(a["functions"]), len(b["functions"])))
        unlike = np.count_nonzero(a["functions"][:size] != b["functions"][:size]) + most - size
        parameters = np.abs(a["parameters"][:size] - b["parameters"][:size]).mean()
        return float(
            unlike / most + parameters + np.abs(a["weights"][:size, :size] - b["weights"][:size, :size]).mean()
        )

    def check(self, genome: Genome) -> None:
        size, least = np.size(genome.get("functions", ())), self.inputs + self.outputs
        forms = {"functions": ((size,), np.int8), "parameters": ((size, 3), np.float64)}
        expect(genome, forms | {"weights": ((size, size), np.float64), "passes": ((1,), np.int64)})
        if size < least:
            raise BadInput(f"it has {size} neurons, too few for {self.inputs} inputs and {self.outputs} outputs")
        if size > self.brain.neurons():
            raise BadInput(f"it has {size - least} hidden neurons; raise `brain.most_hidden` to that")
        if not 0 <= genome["functions"].min() <= genome["functions"].max() < len(FUNCTIONS):
            raise BadInput("`functions` holds a function that does not exist")
        if not 1 <= genome["passes"][0] <= MOST_PASSES:
            raise BadInput(f"its neurons must fire from 1 to {MOST_PASSES} times a frame")

    def circuit(self, genome: Genome) -> Circuit:
        size, own = len(genome["functions"]), np.arange(self.inputs)
        place = (np.arange(size) + self.outputs) % size  # The outputs fire last, and come first in the activity.
        source, target = genome["weights"].nonzero()
        names = [f"{list(FUNCTIONS)[function]}.{i}" for i, function in enumerate(genome["functions"][: -self.outputs])]
        return Circuit(
            np.r_[own, self.inputs + 1 + place[source]],
            np.r_[place[own], place[target]],
            np.r_[np.ones(self.inputs), genome["weights"][source, target].clip(-1e30, 1e30)].astype(np.float32),
            np.maximum(place.argsort() - self.inputs + 1, 0),
            names,
        )

    def size(self, genome: Genome) -> tuple[int, int]:
        return len(genome["functions"]) - self.inputs, int(np.count_nonzero(genome["weights"]))

    def refit(self, genomes: list[Genome], former: Self) -> list[Genome]:
        """A new channel's neuron has no links. It is linear, unless `functions` rules that out."""
        refitted = []
        for genome in genomes:
            hidden = list(map(str, range(len(genome["functions"]) - former.inputs - former.outputs)))
            places = matched(*([*each.senses, *hidden, *each.actions] for each in (self, former)))
            functions, parameters = relaid(genome["functions"], places), relaid(genome["parameters"], places)
            for output, allowed in self._allowed.items():
                if places[output - self.outputs] < 0:
                    functions[output - self.outputs] = min(allowed)
            parameters[places < 0] = PLAIN[functions[places < 0]]
            weights = relaid(genome["weights"], places, places)
            refitted.append(genome | {"functions": functions, "parameters": parameters, "weights": weights})
        return refitted

    def _functions(self, size: int, rng: np.random.Generator) -> Array:
        functions = rng.integers(len(FUNCTIONS), size=size, dtype=np.int8)
        for output, allowed in self._allowed.items():
            functions[output - self.outputs] = allowed[rng.integers(len(allowed))]
        return functions

    def _jolt(self, functions: Array, parameters: Array, neurons: Array, rng: np.random.Generator) -> None:
        """Draws one parameter of each of some neurons anew."""
        for neuron, function in zip(neurons.tolist(), functions[neurons].tolist(), strict=True):
            which, span = int(rng.random() * COUNTS[function]), self.brain.initial_parameters
            parameters[neuron, which] = PLAIN[function, which] + rng.uniform(-span, span)
