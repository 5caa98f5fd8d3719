"""What is eaten and caught, and what eats."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from components.component import Array, Column, Component, KindName, State, column, setting
from components.scene.kind import Kind
from components.scene.scene import Scene
from components.values import Draws


class Edible(Component):
    """Something that a creature eats on contact. Of several mouths the nearest gets it, and a tie falls by lot."""

    by: list[KindName] = setting(..., "The kinds that can eat it.", min_length=1)
    energy: Column = column(1.0, "What the eater gains; negative for poison.")
    within: float | None = setting(None, "Metres between centres. Default: the sum of the radii.", gt=0, le=1e6)
    swept: bool = setting(True, "Contact anywhere on the frame's path counts, not only at its end.")


class Prey(Component):
    """Something that is caught when a hunter comes close, and leaves other things behind."""

    of: list[KindName] = setting(..., "The kinds that can catch it.", min_length=1)
    within: float | None = setting(None, "Metres between centres. Default: the sum of the radii.", gt=0, le=1e6)
    drops: dict[KindName, Annotated[int, Field(ge=0, le=1000)]] = setting({}, "How many of each kind it turns into.")
    scatter: float = setting(1.5, "They fall within this many metres of the catch.", ge=0, le=1e6)


class Mouth(Component):
    """Limits eating and catching to one thing at a time. Without it, a creature takes all that it touches."""

    every: Column = column(1.0, "Seconds between meals.", low=0)

    ready = State("The first frame in which it can eat again.", dtype=np.int64)


class Metabolism(Component):
    """A store of energy that food fills and time drains. With `drain = 1`, it is the time left to live."""

    spent = ("energy",)

    energy: Column = column(10.0, "What a founder starts with.")
    drain: Column = column(0.0, "Lost each second.", low=0)
    effort: Column = column(0.0, "Lost for each metre moved.", low=0)
    capacity: Column = column(1e9, "The most that it can hold.", low=0)
    gain: Column = column(1.0, "Multiplies the energy of what it eats.", low=0)
    starves_in_episodes: bool = setting(False, "It always dies at zero in real time; with this, in episodes too.")

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        if "metabolism.energy" in kind.genes() and ("division" in kind or "mating" in kind):
            yield "energy", "a child starts with the energy that its parents give up, so this cannot be a gene"


class Crop(Component):
    """A place where things appear in season. Each has its own random phase."""

    kind: KindName = setting(..., "What appears.")
    count: int = setting(10, "How many at a time.", ge=1, le=10_000)
    within: float = setting(5.0, "Metres from its centre.", ge=0, le=1e6)
    every: Column = column(120.0, "Seconds between seasons.", low=1e-4)

    phase = State("The share of its period that passes before its first season.")

    def begin(self, new: dict[str, Array], rng: Draws) -> None:
        new["phase"][:] = rng.random(len(new["phase"]))
