"""What a plugin's components and systems are made of. `docs/plugins.md` has an example of each."""

from components.component import Array, Column, Component, KindName, State, column, setting
from components.food import Metabolism
from components.pose import Pose, Size
from components.space.births import reproduce
from components.space.crowding import drop
from components.space.grid import Pairs, neighbours
from components.storage.amounts import transfer
from components.storage.table import Table
from components.world import World
from systems.system import System

__all__ = [
    "Array",
    "Column",
    "Component",
    "KindName",
    "Metabolism",
    "Pairs",
    "Pose",
    "Size",
    "State",
    "System",
    "Table",
    "World",
    "column",
    "drop",
    "neighbours",
    "reproduce",
    "setting",
    "transfer",
]
