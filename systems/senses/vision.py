"""Seeing."""

from components.component import Array
from components.errors import BadInput
from components.eye import Eye
from components.look import Look
from components.pose import Pose, Size
from components.space.shapes import Shapes
from components.world import World
from systems.senses.sight.atlas import shared_atlas
from systems.senses.sight.canvas import NoOpenGL
from systems.senses.sight.optics import View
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
        textured: list[tuple[View, Array, slice]] = []
        for table in world.tables_with(Eye):
            outlook, inputs = world.resource(Outlook, table.name), table.inputs
            for span in outlook.shut:
                inputs[:, span] = 0
            if outlook.sockets:
                scenery = scenery or world.resource(Shapes).gather()
                for socket, view in zip(outlook.sockets, outlook.views(scenery), strict=True):
                    if socket.texture:
                        textured.append((view, inputs, socket.span))
                    else:
                        develop(view.optics, view.lenses, *cast(view), inputs, socket.span.start, socket.span.stop)
        if textured:
            try:
                atlas = shared_atlas()
            except NoOpenGL as cause:
                raise BadInput(_without_opengl(world, cause)) from None
            for index, viewers, tiles in atlas.draw([view for view, _, _ in textured]):
                view, inputs, span = textured[index]
                develop(view.optics, view.lenses[viewers], *tiles, inputs[viewers], span.start, span.stop)


def _without_opengl(world: World, cause: NoOpenGL) -> str:
    switches = [
        f"--set kinds.{name}.{path}.renderer=rays"
        for name, kind in world.scene.kinds.items()
        for path, eye in kind.each(Eye).items()
        if eye.renderer == "texture"
    ]
    return (
        f"Texture eyes need OpenGL 3.3, but {cause}. Install your graphics driver, or Mesa (on Debian and Ubuntu: "
        f"apt install libegl1 libgl1 libgl1-mesa-dri), or see without OpenGL: {' '.join(switches)}"
    )
