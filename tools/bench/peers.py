"""Other programs on the same work, each set up as its documentation advises. They come with the `bench` extra."""

import os
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from tools.bench.plain import neat_python_network
from tools.bench.timing import per_second

NEAT_CONFIG = """
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = 150
reset_on_extinction = False
[DefaultGenome]
num_inputs = {inputs}
num_outputs = {outputs}
num_hidden = 0
feed_forward = False
initial_connection = full_direct
activation_default = tanh
activation_options = tanh
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.2
conn_delete_prob = 0
node_add_prob = 0.03
node_delete_prob = 0
enabled_default = True
enabled_mutate_rate = 0.0001
{numbers}
[DefaultSpeciesSet]
compatibility_threshold = 3
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 15
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
"""
NUMBER = dict(
    init_mean=0, init_stdev=0.5, max_value=30, min_value=-30, mutate_power=0.7, mutate_rate=0.05, replace_rate=0
)


def miniworld_views() -> float:
    """30x30 views a second in one room with a few objects, with no physics."""
    import pyglet

    pyglet.options["headless"] = True
    import gymnasium
    import miniworld  # noqa: F401 (it registers its environments)

    with redirect_stdout(sys.stderr):
        environment = gymnasium.make("MiniWorld-OneRoom-v0", obs_width=30, obs_height=30)
    environment.reset(seed=0)
    return per_second(environment.unwrapped.render_obs)  # type: ignore[attr-defined]


def mujoco_views() -> float:
    """30x30 views a second of 25 spheres on a plane, about what one of our ants has in view."""
    os.environ["MUJOCO_GL"] = "egl"
    import mujoco

    places = np.random.default_rng(0).uniform((-10, 2), (10, 20), (25, 2))
    spheres = "".join(f'<geom size="0.3" pos="{x} {y} 0.3" rgba="0 1 0 1"/>' for x, y in places)
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><visual><global offwidth="30" offheight="30"/>'
        '<quality shadowsize="0" offsamples="0" numslices="8" numstacks="6" numquads="1"/></visual><worldbody>'
        f'<geom type="plane" size="50 50 1"/><camera pos="0 0 0.8" euler="70 0 0" fovy="90"/>{spheres}'
        "</worldbody></mujoco>"
    )
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    with mujoco.Renderer(model, 30, 30) as renderer:
        return per_second(lambda: (renderer.update_scene(data, 0), renderer.render()))


def vmas_agent_steps(arenas: int, agents: int) -> float:
    """Its navigation scenario: colliding agents with twelve rays, at its default density, on every core."""
    import torch
    import vmas

    torch.set_num_threads(os.cpu_count() or 1)
    half = (agents / 4) ** 0.5
    environment = vmas.make_env(
        "navigation", arenas, seed=0, n_agents=agents, world_spawning_x=half, world_spawning_y=half
    )
    actions = environment.get_random_actions()
    return arenas * agents * per_second(lambda: environment.step(actions))


def neat_python_thoughts(inputs: int, outputs: int) -> float:
    """Activations a second of fully connected founders."""
    rng = np.random.default_rng(0)
    networks, sensed = [neat_python_network(inputs, outputs, rng) for _ in range(150)], rng.random(inputs).tolist()
    return 150 * per_second(lambda: [network.activate(sensed) for network in networks])


def neat_python_generations(inputs: int, outputs: int) -> float:
    """Generations of 150 such genomes bred and speciated a second."""
    import neat

    numbers = "\n".join(
        f"{gene}_{key} = {value}" for gene in ("bias", "response", "weight") for key, value in NUMBER.items()
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "config")).write_text(NEAT_CONFIG.format(inputs=inputs, outputs=outputs, numbers=numbers))
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        population, rng = neat.Population(neat.Config(*parts, str(path))), np.random.default_rng(0)

    def score(genomes: list[tuple[int, Any]], _: object) -> None:
        for _, genome in genomes:
            genome.fitness = rng.random()

    begun = time.perf_counter()
    population.run(score, 8)
    return 8 / (time.perf_counter() - begun)
