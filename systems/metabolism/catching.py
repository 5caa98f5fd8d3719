"""Catching."""

from components.food import Prey
from components.pose import Pose, Size
from components.space.contacts import claims
from components.space.crowding import room_for_fruit
from components.space.placement import beside
from components.world import World
from systems.system import System


class Catching(System):
    """Removes prey that a hunter has come close to, and scatters what it drops."""

    needs = (Prey,)
    reads = (Prey, Pose, Size)

    def process(self, world: World) -> None:
        for table in world.tables_with(Prey):
            prey = table[Prey]
            for hunters, rows, caught in claims(world, table, prey.of, prey.within):
                world.record(hunters, "caught", table.name, rows)
                world.queue.remove(table, caught, cause="caught")
                for kind, count in prey.drops.items():
                    dropped = world.tables[kind]
                    sources = caught.repeat(count)[: room_for_fruit(world, dropped, count * len(caught))]
                    new = beside(world, table, sources, dropped, prey.scatter, world.rng("catching"))
                    world.queue.spawn(dropped, new)
