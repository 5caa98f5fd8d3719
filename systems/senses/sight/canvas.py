"""An offscreen OpenGL buffer that draws point sprites and reads them back."""

import atexit
import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

import numpy as np
import panda3d.core as p3d

from components.component import Array
from components.errors import BadInput
from components.space.panda import UNCACHED, configured
from components.storage.cores import threads

WIDTH = 1024  # Pixels; no eye is wider.
SPRITE = ("vertex", "start", "axis", "lens")  # Four floats each; patch.vert.glsl says what they hold.
_PIPES: list[p3d.GraphicsPipe] = []  # Dropping one would end the EGL display, and every context of the process with it.
QUIET = "notify-level-egldisplay fatal"
SETTINGS = [UNCACHED, "textures-power-2 none", QUIET]
if sys.platform == "darwin":
    SETTINGS.append("gl-version 3 2")


class NoOpenGL(Exception):
    """OpenGL is missing, or draws wrongly."""


class Driver:
    """Who opened OpenGL. A forked process has its parent's driver, but not the threads that the driver waits for."""

    process: int | None = None
    threadless = False  # Only Mesa's software renderer can be.

    @classmethod
    def check(cls) -> None:
        if cls.process not in (None, os.getpid()) and not cls.threadless:
            raise BadInput(
                "texture eyes and pictures cannot be drawn in a process that was forked after its parent drew. "
                'Start it with multiprocessing.get_context("spawn"), or fork before the first `step` or `reset`'
            )


class Canvas:
    """An offscreen buffer with a graphics engine of its own, so that drawing it never redraws a viewer's window."""

    def __init__(self) -> None:
        self._engine = p3d.GraphicsEngine()
        with _rasteriser_threads():
            threadless = Driver.process is None and os.environ.get("LP_NUM_THREADS") == "0"
            pipe = opengl_pipe()
        with thread_to_itself():
            host = self._open(pipe, 0)
            self._buffer = self._open(pipe, p3d.GraphicsPipe.BF_resizeable, host.get_gsg(), host)
        host.set_active(False)
        self.tallest = min(host.get_gsg().get_max_texture_dimension(), 16384)
        self.driver = host.get_gsg().get_driver_renderer()
        Driver.threadless |= threadless and "llvmpipe" in self.driver

        self._picture = p3d.Texture("atlas")
        self._buffer.add_render_texture(self._picture, p3d.GraphicsOutput.RTM_copy_ram)
        self._buffer.set_clear_color((0, 0, 0, 0))
        self._points = _points()
        self._root = p3d.NodePath(self._points)
        sources = [(files(__package__) / f"patch.{stage}.glsl").read_text() for stage in ("vert", "frag")]
        shader = p3d.ShaderAttrib.make(p3d.Shader.make(p3d.Shader.SL_GLSL, *sources))
        self._root.set_attrib(shader.set_flag(p3d.ShaderAttrib.F_shader_point_size, True))
        self._size = p3d.PTA_LVecBase2f([(WIDTH, 1)])
        self._root.set_shader_input("atlas_size", self._size)
        self._buffer.make_display_region().set_camera(self._root.attach_new_node(p3d.Camera("eyes")))

    def draw(self, sprites: Array, height: int) -> Array:
        """(height, WIDTH) uint32, from (sprites, 16) float32."""
        if not height <= self._buffer.get_y_size() <= height + height // 4 + 32:
            self._size[0] = WIDTH, height + height // 16
            self._buffer.set_size(WIDTH, height + height // 16)
        self._fill(sprites)
        with thread_to_itself():
            self._engine.render_frame()
        return np.frombuffer(self._picture.get_ram_image(), np.uint32).reshape(-1, WIDTH)[:height].copy()

    def _fill(self, sprites: Array) -> None:
        """Writes the vertices, and releases them before the draw. Else they stay locked, and another thread hangs."""
        geom = self._points.modify_geom(0)
        vertices = geom.modify_vertex_data()
        if not len(sprites) < vertices.get_num_rows() <= len(sprites) + len(sprites) // 2 + 1024:
            vertices.unclean_set_num_rows(len(sprites) + len(sprites) // 8 + 256)  # Seldom: fresh memory is slow.
        np.frombuffer(memoryview(vertices.modify_array(0)), np.float32)[: sprites.size] = sprites.ravel()
        geom.modify_primitive(0).set_nonindexed_vertices(0, len(sprites))

    def _open(self, pipe: p3d.GraphicsPipe, flags: int, *host: object) -> p3d.GraphicsOutput:
        bits = p3d.FrameBufferProperties()
        bits.set_rgba_bits(8, 8, 8, 8)
        bits.set_depth_bits(24)
        size, flags = p3d.WindowProperties.size(WIDTH, 1), flags | p3d.GraphicsPipe.BF_refuse_window
        buffer = self._engine.make_output(pipe, "atlas", 0, bits, size, flags, *host)
        if not buffer:
            raise NoOpenGL("the OpenGL driver gave no offscreen buffer")
        return buffer


def opengl_pipe(*, windows: bool = False) -> p3d.GraphicsPipe:
    """A way to OpenGL. On Linux, one that opens no windows needs no display."""
    Driver.check()
    _keep_freed_memory()
    module = "p3headlessgl" if sys.platform == "linux" and not windows else "pandagl"
    with configured(*SETTINGS):
        pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    if not (pipe and pipe.is_valid()):
        raise NoOpenGL("no display answered" if windows else "no OpenGL driver was found")
    Driver.process = os.getpid()
    if not windows:
        _PIPES.append(pipe)
        atexit.register(p3d.load_prc_file_data, "sight", QUIET)  # EGL ends before Panda3D has freed its buffers.
    return pipe


@contextmanager
def thread_to_itself() -> Iterator[None]:
    """On Linux a window draws through GLX and the atlas through EGL, and neither can take the thread from the other.

    Panda3D makes a context current whenever it needs one, but never lets go of it.
    """
    Driver.check()
    if sys.platform != "linux":
        with configured(*SETTINGS):
            yield
        return
    glx, egl = _window_systems()
    if display := glx.glXGetCurrentDisplay():
        glx.glXMakeCurrent(ctypes.c_void_p(display), None, None)
    try:
        with configured(*SETTINGS):
            yield
    finally:
        egl.eglReleaseThread()


@contextmanager
def _rasteriser_threads() -> Iterator[None]:
    """With no core to spare beside our own threads, software OpenGL does best without any. It asks at its start."""
    if ours := threads() <= 2 and "LP_NUM_THREADS" not in os.environ:
        os.environ["LP_NUM_THREADS"] = "0"
    try:
        yield
    finally:
        if ours:
            del os.environ["LP_NUM_THREADS"]


@cache
def _window_systems() -> tuple[ctypes.CDLL, ctypes.CDLL]:
    glx = ctypes.CDLL("libGL.so.1")
    glx.glXGetCurrentDisplay.restype = ctypes.c_void_p
    return glx, ctypes.CDLL("libEGL.so.1")


def _keep_freed_memory() -> None:
    """Mesa frees megabytes after each draw. If glibc hands them back, faulting them in again doubles the next one.

    It keeps twice the largest block, of up to 32 MB, that it has seen freed. Our commands ask for more.
    """
    np.empty(31 << 20, np.uint8)


def _points() -> p3d.GeomNode:
    layout = p3d.GeomVertexArrayFormat()
    for name in SPRITE:
        layout.add_column(name, 4, p3d.Geom.NT_float32, p3d.Geom.C_other)
    geom = p3d.Geom(p3d.GeomVertexData("sprites", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_stream))
    geom.add_primitive(p3d.GeomPoints(p3d.Geom.UH_stream))
    geom.set_bounds(p3d.OmniBoundingVolume())
    node = p3d.GeomNode("sprites")
    node.add_geom(geom)
    node.set_bounds(p3d.OmniBoundingVolume())
    node.set_final(True)
    return node
