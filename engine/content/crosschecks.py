"""What only the scene as a whole shows to be wrong."""

from collections.abc import Iterator

from components.scene import Scene
from engine.content.problems import Problem


def crosscheck(scene: Scene) -> Iterator[Problem]:
    """The problems of a scene whose tables are each in order, and whose names of kinds and measures exist."""
    for name, kind in scene.kinds.items():
        for path, component in kind.items():
            here = ("kinds", name, *path.split("."))
            for needed in component.requires:
                if not any(other.partition(".")[0] == needed for other in kind):
                    yield here, f"needs a `{needed}` in the same kind"
            for key, message in component.problems(kind, scene):
                yield (*here, *filter(None, key.split("."))), message
