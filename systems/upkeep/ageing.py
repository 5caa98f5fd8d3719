"""Lifespans, and coming back."""

from components.lifespan import Lifespan, Regrow
from components.world import World
from systems.system import System


class Ageing(System):
    """Removes whatever has reached the end of its lifespan."""

    needs = (Lifespan,)
    reads = (Lifespan,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Lifespan):
            age = (world.frame + 1.5 - table.born) * world.step  # To the nearest frame.
            world.queue.remove(table, age > table[Lifespan].seconds, cause="expired")


class Regrowing(System):
    """Sets a copy of each removed entity waiting to come back, while it has times left."""

    needs = (Regrow,)
    reads = (Regrow,)

    def process(self, world: World) -> None:
        for table, rows, _ in world.queue.removals:
            if Regrow in table:
                again = table.columns.rows(rows[table[Regrow].times[rows] >= 1])
                again["regrow.times"] -= 1
                again["alive"][:] = True
                again["born"] = world.frame + 1 + world.frames(again["regrow.after"])
                table.waiting.append(again)
