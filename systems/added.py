"""The systems that plugins have added. They stand apart so that a check of content need not import any system."""

from typing import Any

from components.scene.kind import Kind
from components.scene.scene import Scene

ADDED: list[Any] = []  # Subclasses of `System`.


def added_to(scene: Scene) -> list[Any]:
    """Those that can have a part in a scene."""
    return [system for system in ADDED if any(_may_apply(system, kind) for kind in scene.kinds.values())]


def _may_apply(system: Any, kind: Kind) -> bool:
    own_rule = sum("applies" in vars(base) for base in system.__mro__) > 1  # `System` itself has one.
    return own_rule or all(component.internal or kind.find(component) for component in system.needs)
