"""An example plugin: creatures that feed on the sun while they stand still.

formicary ants --plugin content/examples/sunlight.py --set kinds.ant.leaf.gain=0.5
"""

import numpy as np

from components.component import Column, Component, State, column, setting
from components.food import Metabolism
from components.pose import Pose
from components.world import World
from systems.system import System


class Leaf(Component):
    """Turns sunlight into energy, but only at rest. The sun is highest at the start of each day."""

    requires = ("metabolism",)

    gain: Column = column(1.0, "Energy a second, at noon.", low=0)
    day: float = setting(60.0, "Seconds from noon to noon.", gt=0)
    still: float = setting(0.5, "The metres a second below which it counts as resting.", ge=0)

    harvest = State("All the energy that it has made.")

    def senses(self) -> list[str]:
        return ["sun"]


def sun(world: World, leaf: Leaf) -> float:
    """From 1 at noon to 0 all night."""
    return max(np.cos(2 * np.pi * world.time / leaf.day), 0.0)


class Shining(System):
    """Tells each leaf how bright the sun is."""

    stage = "senses"
    needs = writes = (Leaf,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Leaf):
            table[Leaf].inputs[:] = sun(world, table[Leaf])


class Basking(System):
    """Feeds those that rest, as far as they have room."""

    stage = "metabolism"
    needs = writes = (Leaf, Metabolism)
    reads = (Pose,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Leaf, Metabolism):
            leaf, metabolism = table[Leaf], table[Metabolism]
            resting = np.hypot(*table[Pose].moved.T) <= leaf.still * world.step
            room = np.maximum(metabolism.capacity - metabolism.energy, 0)
            made = np.minimum(resting * leaf.gain * sun(world, leaf) * world.step, room)
            metabolism.energy += made
            leaf.harvest += made
