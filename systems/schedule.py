"""The frame, from top to bottom."""

import esper

from components.world import World
from systems.system import System
from systems.upkeep.settling import Settling

STAGES: dict[str, list[type[System]]] = {
    "physics": [],
    "senses": [],
    "brains": [],
    "metabolism": [],
    "reproduction": [],
    "evolution": [],
    "upkeep": [Settling],
}


def install(world: World) -> dict[System, str]:
    """Gives esper the systems that the world's scene needs, and returns them with their stages."""
    world.enter()
    systems = {system(): stage for stage, members in STAGES.items() for system in members if system.applies(world)}
    for system in systems:
        esper.add_processor(system)
    return systems
