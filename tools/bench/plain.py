"""The two headline scenes written the plain way: an object for each creature, and a Python loop over them.

Both leave out eating, births and measures, and the ants are bare spheres without shadows, so they err on the fast side.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import panda3d.core as p3d
from panda3d.bullet import BulletRigidBodyNode, BulletSphereShape, BulletWorld
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from tools.bench.timing import per_second

STEP = 1 / 30


class Field:
    """A square of ground with spheres on it."""

    def __init__(self, side: float) -> None:
        self.side, self.rng = side, np.random.default_rng(0)
        self.root, self.physics = p3d.NodePath("field"), BulletWorld()

    def anywhere(self, height: float) -> tuple[float, float, float]:
        return self.rng.uniform(0, self.side), self.rng.uniform(0, self.side), height

    def body(self, radius: float) -> p3d.NodePath:
        path = self.root.attach_new_node(node := BulletRigidBodyNode("body"))
        node.add_shape(BulletSphereShape(radius))
        node.mass, node.deactivation_enabled = 2 * radius, False
        node.linear_factor, node.angular_factor = (1, 1, 0), (0, 0, 1)
        path.set_pos_hpr(self.anywhere(0.5), (self.rng.uniform(0, 360), 0, 0))
        self.physics.attach(node)
        return path


def act(body: p3d.NodePath, outputs: list[float]) -> None:
    body.node().linear_velocity = body.get_quat().get_forward() * outputs[0]
    body.node().angular_velocity = (0, 0, outputs[1])


def ball() -> p3d.NodePath:
    """A unit sphere of about a hundred triangles."""
    heights, turns = np.linspace(-0.98, 0.98, 50), np.arange(50) * math.pi * (3 - math.sqrt(5))
    points = np.stack([np.cos(turns), np.sin(turns), heights], 1)
    points[:, :2] *= np.sqrt(1 - heights**2)[:, None]
    vertices = p3d.GeomVertexData("ball", p3d.GeomVertexFormat.get_v3(), p3d.Geom.UH_static)
    vertices.modify_array_handle(0).copy_data_from(points.astype(np.float32).ravel())
    geom, triangles = p3d.Geom(vertices), p3d.GeomTriangles(p3d.Geom.UH_static)
    for corners in ConvexHull(points).simplices:
        triangles.add_vertices(*(corners if np.linalg.det(points[corners]) > 0 else corners[::-1]).tolist())
    geom.add_primitive(triangles)
    (node := p3d.GeomNode("ball")).add_geom(geom)
    return p3d.NodePath(node)


def ants(count: int) -> Callable[[], None]:
    """Each ant has a buffer, a camera and a torch module."""
    import torch
    from torch.nn import Linear, Sequential, Tanh

    field, model, graphics = Field(6 * math.sqrt(count)), ball(), p3d.GraphicsEngine.get_global_ptr()
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")
    (bits := p3d.FrameBufferProperties()).set_rgba_bits(8, 8, 8, 8)
    bits.depth_bits = 24

    def buffer(*host: Any) -> p3d.GraphicsOutput:
        size = p3d.WindowProperties.size(30, 30)
        return graphics.make_output(pipe, "eye", -len(host), bits, size, p3d.GraphicsPipe.BF_refuse_window, *host)

    host = buffer()
    graphics.open_windows()
    (ground := p3d.CardMaker("ground")).set_frame(0, field.side, 0, field.side)
    field.root.attach_new_node(ground.generate()).set_p(-90)
    for _ in range(2 * count):
        (food := model.copy_to(field.root)).set_pos(field.anywhere(0.3))
        food.set_scale(0.3)
        food.set_color(0, 1, 0)
    colony = []
    for _ in range(count):
        model.copy_to(body := field.body(0.5)).set_scale(0.5)
        (lens := p3d.PerspectiveLens(90, 90)).set_near_far(0.6, 20)
        (eye := buffer(host.get_gsg(), host)).add_render_texture(retina := p3d.Texture(), eye.RTM_copy_ram)
        eye.make_display_region().camera = body.attach_new_node(p3d.Camera("eye", lens))
        colony.append((body, retina, Sequential(Linear(2700, 50), Tanh(), Linear(50, 2), Tanh())))

    @torch.inference_mode()
    def frame() -> None:
        field.physics.do_physics(STEP, 0)
        graphics.render_frame()
        for body, retina, brain in colony:
            seen = np.frombuffer(retina.get_ram_image_as("RGB"), np.uint8).astype(np.float32) / 255
            act(body, brain(torch.from_numpy(seen)).tolist())

    return frame


def neat_python_network(inputs: int, outputs: int, rng: np.random.Generator) -> Any:
    from neat.activations import tanh_activation
    from neat.nn import RecurrentNetwork

    sources = list(range(-inputs, 0))
    links = [list(zip(sources, rng.normal(size=inputs).tolist(), strict=True)) for _ in range(outputs)]
    neurons = [(neuron, tanh_activation, sum, 0.0, 1.0, own) for neuron, own in enumerate(links)]
    return RecurrentNetwork(sources, list(range(outputs)), neurons)


def wolf(count: int) -> Callable[[], None]:
    """Each hunter casts ten rays in Bullet and has a neat-python network; boids and hearing compare all with all."""
    field = Field(8 * math.sqrt(count))
    hunters = [(field.body(0.5), neat_python_network(24, 4, field.rng)) for _ in range(count)]
    boids = [field.body(0.25) for _ in range(count)]
    tips = [p3d.Point3(20 * math.sin(angle), 20 * math.cos(angle), 0) for angle in np.linspace(-1, 1, 10)]
    sources, radii = field.rng.uniform(0, field.side, (2 * count, 2)), field.rng.uniform(0, 30, 2 * count)

    def frame() -> None:
        field.physics.do_physics(STEP, 0)
        pack, flock = (np.array([tuple(body.get_pos())[:2] for body in each]) for each in (dict(hunters), boids))
        urge = np.zeros_like(flock)
        for others, weight in ((pack, -1.0), (flock, 0.1)):
            towards = others - flock[:, None]
            urge += weight * (towards * (np.linalg.norm(towards, axis=2) < 5)[..., None]).sum(1)
        for boid, velocity in zip(boids, urge.tolist(), strict=True):
            boid.node().linear_velocity = (*velocity, 0)
        np.mod(radii + 1, 30, out=radii)
        away = cdist(pack.repeat(2, 0), sources)
        ears = (np.exp(-away / 10) * (abs(away - radii) < 0.5)).sum(1).reshape(-1, 2).tolist()
        for (body, brain), heard in zip(hunters, ears, strict=True):
            inputs = [*heard, 0.0, 1.0]
            for tip in tips:
                hit = field.physics.ray_test_closest(body.get_pos(), field.root.get_relative_point(body, tip))
                inputs += [hit.hit_fraction, hit.node.mass if hit.has_hit() else 0.0]
            act(body, brain.activate(inputs))
        p3d.TransformState.garbage_collect()

    return frame


def agent_steps_per_second(scene: str, count: int) -> float:
    p3d.load_prc_file_data("", "sync-video 0\nnotify-level error\nnotify-level-egldisplay fatal")
    return count * per_second({"ants": ants, "wolf": wolf}[scene](count), seconds=3)
