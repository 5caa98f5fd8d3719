"""Long-term memory."""

import numpy as np

from components.component import Component, Settings, State, setting

COMMANDS = ("write", "add", "link", "walk")


class Places(Settings):
    """Each node also keeps where and when it was made, and is always sensed: as `place.N`, the way there (`ahead`,
    `left`), its age as the two ends of a clock's hand (`sin`, `cos`), how `fresh` it is, from 1 down, and its label."""

    within: float = setting(0.0, "No node is added less than this many metres from another.", ge=0)
    unit: float = setting(60.0, "The metres that read as 1.", gt=0, le=1e9)
    period: float = setting(120.0, "Seconds in one turn of the hand, and in which freshness falls by e.", gt=0, le=1e9)


class Memory(Component):
    """A private graph that a creature's brain builds, labels and walks. It starts empty and is not inherited.

    The creature stands on one node. The `label` outputs name a label, and a command acts while its output is above 0:
    `write` relabels that node; `add` (once each time it is switched on) makes a node linked to it, and steps there;
    `link` joins it to the unlinked node whose label is nearest; `walk` steps to the linked node whose label is nearest.
    The inputs are the labels of the node it is on (`here`) and of the one that `walk` would reach (`next`).
    """

    control = "amnesic"

    nodes: int = setting(16, "The most nodes. A full graph forgets the one visited longest ago.", ge=2, le=256)
    label: int = setting(2, "Numbers in a label.", ge=1, le=32)
    places: Places | None = setting(None, "Makes nodes remembered places.")

    labels = State("Each node's label.", lambda memory: (memory.nodes, memory.label), np.float32)
    links = State("Which nodes are joined.", lambda memory: (memory.nodes, memory.nodes), np.bool_)
    visited = State("Rises with each arrival at a node; 0 for one not yet made.", lambda m: (m.nodes,), np.int64)
    at = State("The node that it stands on, or -1 while there is none.", dtype=np.int64, start=-1)
    adding = State("Whether `add` was on in the last frame.", dtype=np.bool_)
    stamps = State(
        "With `places`, the x, y and time at which each node was made.", lambda m: (m.nodes * bool(m.places), 3)
    )

    def place_channels(self) -> list[str]:
        return ["ahead", "left", "sin", "cos", "fresh", *(f"label.{i}" for i in range(self.label))]

    def senses(self) -> list[str]:
        places = [
            f"place.{node}.{name}" for node in range(self.nodes * bool(self.places)) for name in self.place_channels()
        ]
        return [f"{node}.{i}" for node in ("here", "next") for i in range(self.label)] + places

    def actions(self) -> list[str]:
        return [*COMMANDS, *(f"label.{i}" for i in range(self.label))]
