"""Seeing."""

from components.eye import Eye
from components.look import Look
from components.pose import Pose, Size
from components.space.shapes import Shapes
from components.world import World
from systems.senses.sight.outlook import Outlook
from systems.senses.sight.rays import cast
from systems.senses.sight.retina import develop
from systems.system import System


class Vision(System):
    """Gives each pixel of each eye the nearest shape along its ray. No creature sees its own, but for its shadow."""

    needs = (Eye,)
    reads = (Pose, Size, Look)
    writes = (Eye,)

    def process(self, world: World) -> None:
        scenery = None
        for table in world.tables_with(Eye):
            outlook, inputs = world.resource(Outlook, table.name), table.inputs
            for span in outlook.shut:
                inputs[:, span] = 0
            if outlook.sockets:
                scenery = scenery or world.resource(Shapes).gather()
                for socket, view in zip(outlook.sockets, outlook.views(scenery), strict=True):
                    develop(view.optics, view.lenses, *cast(view), inputs, socket.span.start, socket.span.stop)
