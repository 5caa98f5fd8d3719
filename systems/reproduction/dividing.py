"""Birth by division."""

from components.food import Metabolism
from components.life.breeding import Division
from components.space.crowding import admitted
from components.world import World
from systems.reproduction.births import bear
from systems.system import System


class Dividing(System):
    """Splits each creature that has enough energy into two that share it. At the cap, the oldest go first."""

    needs = (Division,)
    reads = (Division,)
    writes = (Metabolism,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Division) if world.realtime else ():
            energy = table[Metabolism].energy
            rows = ((energy >= table[Division].at) & table.alive).nonzero()[0]
            if len(rows) and len(rows := rows[admitted(world, table, table.arena[rows], table.born[rows])]):
                energy[rows] /= 2
                bear(world, table, rows, None, energy[rows])
