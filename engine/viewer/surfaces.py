"""What the viewer draws on: a window, or a buffer that needs no display."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import panda3d.core as p3d

from components.component import Array
from components.errors import BadInput
from systems.senses.sight.canvas import NoOpenGL, opengl_pipe, thread_to_itself

Size = tuple[int, int]
SIZE: Size = (1280, 720)
MESA = "install a graphics driver with OpenGL 3.3, or Mesa (Debian: apt install libegl1 libgl1 libgl1-mesa-dri)"


class Surface:
    """It draws whatever hangs from `root`, with a graphics engine of its own, so eyes never redraw it."""

    def __init__(self, size: Size, *, windowed: bool) -> None:
        self._engine, pipe, bits = p3d.GraphicsEngine(), opengl_pipe(windows=windowed), p3d.FrameBufferProperties()
        bits.set_rgba_bits(8, 8, 8, 0)
        bits.set_depth_bits(24)
        bits.set_back_buffers(int(windowed))
        shape, flags = p3d.WindowProperties.get_default(), p3d.GraphicsPipe
        shape.set_size(*size)
        with thread_to_itself():
            wanted = flags.BF_require_window if windowed else flags.BF_refuse_window
            self._output = self._engine.make_output(pipe, "viewer", 0, bits, shape, wanted)
            if self._output and not windowed:
                host = self._output
                host.set_active(False)
                wanted |= flags.BF_resizeable
                self._output = self._engine.make_output(pipe, "picture", 0, bits, shape, wanted, host.get_gsg(), host)
            self._engine.open_windows()
        if not (self._output and self._output.is_valid()):
            raise NoOpenGL("the OpenGL driver gave nothing to draw on")
        self._output.set_clear_color_active(False)  # The ground covers every pixel.
        self._output.set_clear_stencil_active(True)
        self._picture = p3d.Texture("picture")
        self._output.add_render_texture(self._picture, p3d.GraphicsOutput.RTM_triggered_copy_ram)
        self.root = p3d.NodePath("root")
        self._output.make_display_region().set_camera(self.root.attach_new_node(p3d.Camera("viewer")))

    @property
    def size(self) -> Size:
        return max(self._output.get_x_size(), 1), max(self._output.get_y_size(), 1)

    def draw(self) -> None:
        with thread_to_itself():
            self._engine.render_frame()
            self._engine.flip_frame()
        p3d.RenderState.garbage_collect()  # Without a ShowBase, nothing else would.

    def photograph(self) -> Array:
        """Draws, and returns (height, width, 3) uint8."""
        self._output.trigger_copy()
        self.draw()
        width, height = self._picture.get_x_size(), self._picture.get_y_size()
        pixels = np.frombuffer(self._picture.get_ram_image(), np.uint8).reshape(height, width, -1)
        return np.ascontiguousarray(pixels[::-1, :, 2::-1])


class Offscreen(Surface):
    def resize(self, size: Size) -> None:
        if size != self.size:
            self._output.set_size(*size)


@cache
def offscreen() -> Offscreen:
    """The one of this process. It is never closed, since that would take EGL away from the eyes too."""
    try:
        return Offscreen(SIZE, windowed=False)
    except NoOpenGL as cause:
        raise BadInput(f"cannot draw, because {cause}; {MESA}") from None


class Window(Surface):
    def __init__(self) -> None:
        p3d.load_prc_file_data("viewer", "sync-video 0\nnotify-level-x11display fatal\nwindow-title Formicary")
        try:
            super().__init__(SIZE, windowed=True)
        except NoOpenGL as cause:
            raise BadInput(
                f"cannot open a window, because {cause}. Check DISPLAY, or {MESA}. "
                "Without a window, play a scene with --headless, and see it with `record`"
            ) from None
        self._output.set_close_request_event("close")  # So that it stays open until the run has heard of it.
        self._input = self._output.get_input_device(0)

    def name(self, title: str) -> None:
        properties = p3d.WindowProperties()
        properties.set_title(title)
        self._output.request_properties(properties)

    @property
    def pointer(self) -> tuple[float, float]:
        """Pixels from the top left."""
        pointer = self._output.get_pointer(0)
        return pointer.x, pointer.y

    def events(self) -> Iterator[tuple[str, bool]]:
        """Since the last call: each typed character, button's name or `close`, and whether it went down."""
        for event in self._input.get_button_events().events if self._input.has_button_event() else ():
            if event.type == event.T_keystroke:
                if chr(event.keycode).isprintable():
                    yield chr(event.keycode), True
            elif event.type in (event.T_down, event.T_up) and len(event.button.name) > 1:
                yield event.button.name, event.type == event.T_down
        queue = p3d.EventQueue.get_global_event_queue()
        while not queue.is_queue_empty():
            if queue.dequeue_event().name == "close":
                yield "close", True
        if self._output.is_closed():
            yield "close", True

    def close(self) -> None:
        with thread_to_itself():
            self._engine.remove_all_windows()
