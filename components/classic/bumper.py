"""Obstacles without physics."""

from components.component import Component, KindName, setting


class Bumper(Component):
    """Stops it dead: a frame's move that would run into one of these is not made, though it still turns.

    Unlike a `body`, it neither slides nor pushes, and needs none on either side. It counts as a disc of its radius.
    """

    requires = ("motor",)

    against: list[KindName] = setting(..., "The kinds that stop it.", min_length=1)
