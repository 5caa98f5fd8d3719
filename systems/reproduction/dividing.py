"""Birth by division."""

from components.food import Metabolism
from components.life.breeding import Division
from components.space.births import reproduce
from components.world import World
from systems.system import System


class Dividing(System):
    """Splits each creature that has enough energy into two that share it. At the cap, the oldest go first."""

    needs = (Division,)
    reads = (Division,)
    writes = (Metabolism,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Division) if world.realtime else ():
            energy = table[Metabolism].energy
            if (ready := energy >= table[Division].at).any():
                parents, children = reproduce(world, table, ready)
                energy[parents] /= 2
                children["metabolism.energy"][:] = energy[parents]
