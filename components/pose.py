"""Where an entity is, and how big."""

import numpy as np

from components.component import Array, Column, Component, State, column


class Pose(Component):
    """Every entity's place. The world is centred on the origin, with z up; a heading of 0 faces +y."""

    internal = True

    position = State("Metres: x, y, and the height of its base above the ground.", (3,))
    heading = State("Radians, anticlockwise from above.")
    velocity = State("Metres a second.", (3,))
    moved = State("The last frame's displacement on the ground, without jumps over a wrapped edge.", (2,))


class Size(Component):
    """The room that an entity takes, for touching, eating and being seen. Every kind has one."""

    radius: Column = column(0.5, "Metres.", low=0.001, high=1e6)
    length: Column = column(0.0, "Metres between the centres of its two round ends, along its heading.", 0, 1e6)


def forward(heading: Array) -> Array:
    """(entities, 2) unit vectors along each heading."""
    ahead = np.empty((len(heading), 2))
    np.negative(np.sin(heading), out=ahead[:, 0])
    np.cos(heading, out=ahead[:, 1])
    return ahead
