"""Food that takes time to eat."""

from collections.abc import Iterator

from components.component import Column, Component, KindName, State, column, setting
from components.scene.kind import Kind
from components.scene.scene import Scene


class Pasture(Component):
    """Something that grazers eat bit by bit, until none is left. If it cannot feed them all, they share the rest."""

    spent = ("amount",)

    by: list[KindName] = setting(..., "The kinds that can eat it. Each needs a `grazer`.", min_length=1)
    amount: Column = column(1.0, "How much there is.", low=0)
    energy: Column = column(1.0, "What an eater gains from an amount of 1; negative for poison.")
    flavour: Column = column(0.0, "Added to `energy`, times the eater's `palate`: good for some, and bad for others.")
    within: float = setting(0.5, "Metres between centres.", gt=0, le=1e6)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        for name in self.by:
            if "grazer" not in scene.kinds[name]:
                yield "by", f"kind {name} cannot graze; give it `grazer = {{}}`"


class Grazer(Component):
    """Eats from the nearest pasture in reach while it stands. It senses that it is `eating`, and the `gain` of that."""

    rate: Column = column(1.0, "The amount that it eats in a second.", low=0)
    standing: Column = column(0.0, "It eats only at this speed or less, in metres a second.", low=0)
    palate: Column = column(0.0, "Multiplies the `flavour` of what it eats.", low=-1000, high=1000)

    meal = State("In the last frame: 1 if it ate, and the energy of an amount of 1 of that.", (2,))

    def senses(self) -> list[str]:
        return ["eating", "gain"]
