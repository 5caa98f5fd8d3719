"""What collides."""

from components.component import Column, Component, column, setting


class Body(Component):
    """Makes an entity solid: a sphere or capsule of its `size`, which slides on the ground."""

    mass: Column = column(1.0, "Kilograms.", low=0.01, high=1e4)
    fixed: bool = setting(False, "Nothing moves it: an obstacle or a wall.")
