"""A brain with evolved convolution kernels between its eyes and a NEAT network."""

import math
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, PrivateAttr

from components.brains.brain import Amount, Mutation, Neat
from components.component import setting
from components.scene.kind import Kind
from components.senses.eye import Eye

MOST_FEATURES = 65_536

Cells = Annotated[int, Field(ge=1, le=1024)]


class KernelWindow(NamedTuple):
    """How kernels pass over one eye.

    A pixel's input is `first + row * row_step + column * column_step + layer * layer_step`.
    """

    first: int
    row_step: int
    column_step: int
    layer_step: int
    rows: int
    columns: int
    layers: int
    height: int  # of a kernel
    width: int
    stride: int
    pool_rows: int
    pool_columns: int

    @property
    def taps(self) -> int:
        """The weights in one kernel."""
        return self.height * self.width * self.layers

    @property
    def regions(self) -> int:
        return self.pool_rows * self.pool_columns


class Convolutional(Neat):
    """Evolved kernels slide over each eye, and a NEAT network reads each kernel's strongest answer in each region of
    the picture, beside the other senses. A kernel has no bias, so the empty view gives 0."""

    inherits = "structure"
    shaping = (*Neat.shaping, "filters", "kernel", "stride", "pool")
    free = (*Neat.free, "kernel_mutation")

    type: Literal["convolutional"] = setting("convolutional", "Kernels, then NEAT.")  # type: ignore[assignment]
    filters: int = setting(4, "Kernels for each eye.", ge=1, le=256)
    kernel: int = setting(3, "Pixels along a kernel's side.", ge=1, le=32)
    stride: int = setting(2, "Pixels from one place of a kernel to the next; at most `kernel`.", ge=1, le=32)
    pool: tuple[Cells, Cells] = setting((3, 5), "The rows and columns of regions that a picture is cut into.")
    initial_kernels: Amount = setting(1.0, "The weights of founders' kernels span plus to minus this.")
    kernel_mutation: Mutation = setting(Mutation(chance=0.1, step=0.4), "How children's kernels differ.")

    _windows: dict[str, KernelWindow] = PrivateAttr({})

    def fit(self, kind: Kind) -> None:
        if self.stride > self.kernel:
            raise ValueError("a `stride` above `kernel` would skip pixels; lower it")
        senses = kind.senses()
        self._windows = {
            path: self._window(eye, senses.index(f"{path}.{eye.senses()[0]}")) for path, eye in kind.each(Eye).items()
        }
        if self.features() > MOST_FEATURES:
            raise ValueError(f"`filters` and `pool` give {self.features():,} features; the limit is {MOST_FEATURES:,}")
        super().fit(kind)

    def windows(self) -> dict[str, KernelWindow]:
        """The window of each eye, by the eye's path."""
        return self._windows

    def features(self) -> int:
        return self.filters * sum(window.regions for window in self._windows.values())

    def linked_inputs(self) -> int:
        """What the NEAT network reads: the features, then the senses that are not eyes."""
        pixels = sum(window.rows * window.columns * window.layers for window in self._windows.values())
        return self.features() + self._inputs - pixels

    def linked_neurons(self) -> int:
        """The number of neurons in the NEAT network. In `activity`, the features follow them."""
        return super().neurons()

    def neurons(self) -> int:
        return self.linked_neurons() + self.features()

    def weight_count(self) -> int:
        kernels = self.filters * sum(window.taps for window in self._windows.values())
        return kernels + (self.linked_inputs() + 1 + self.linked_neurons()) * self.linked_neurons()

    def genome_bytes(self) -> int:
        return 4 * self.weight_count() + 13 * (self.linked_inputs() + 1) * self._outputs

    def _window(self, eye: Eye, first: int) -> KernelWindow:
        layers = len(eye.senses()) // (eye.rows * eye.width)
        steps = (3 * eye.width, 3, 1) if eye.channels == "color" else (eye.width, 1, eye.rows * eye.width)
        sides = eye.rows, eye.width
        kernel = [min(self.kernel, side) for side in sides]
        pool = [min(cells, math.ceil(side / self.stride)) for cells, side in zip(self.pool, sides, strict=True)]
        return KernelWindow._make([first, *steps, *sides, layers, *kernel, self.stride, *pool])
