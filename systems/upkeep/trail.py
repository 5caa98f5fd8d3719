"""The life of a trail's marks."""

from components.pose import Pose
from components.senses.odour import FADES, Puff, Trail
from components.world import World
from systems.system import System


class TrailSystem(System):
    """Removes the puffs that have faded, and leaves a mark under each creature that lays a trail."""

    reads = (Puff, Pose)
    writes = (Trail,)

    @classmethod
    def applies(cls, world: World) -> bool:
        return any(Puff in table or Trail in table for table in world.tables.values())

    def process(self, world: World) -> None:
        for table in world.tables_with(Puff):
            world.queue.remove(table, world.frame + 1 - table.born >= world.frames(FADES * table[Puff].fade), "faded")
        for table in world.tables_with(Trail):
            trail = table[Trail]
            due = (trail.ready <= world.frame) & table.alive
            rows = (due if trail.always else due & (trail.outputs[:, 0] > 0)).nonzero()[0]
            if len(rows):
                trail.ready[rows] = world.frame + world.frames(trail.every[rows])
                marks, pose = world.tables[trail.kind], table[Pose]
                new = marks.draft(len(rows), world.dice(f"trail.{table.name}", table.arena[rows]))
                new["arena"], new["pose.position"] = table.arena[rows], pose.position[rows]
                new["pose.heading"] = pose.heading[rows]
                world.queue.spawn(marks, new)
