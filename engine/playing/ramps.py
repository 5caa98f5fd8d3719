"""Easing: how far each ramp of a scene has come."""

from collections.abc import Mapping

from components.scene.scene import Scene
from components.values import Ramp
from components.world import World

Progress = dict[str, float]  # 0 to 1, by `kind.component.setting`


def ramps(scene: Scene) -> dict[str, Ramp]:
    return {
        f"{name}.{column}": value
        for name, kind in scene.kinds.items()
        for column, value in kind.columns().items()
        if isinstance(value, Ramp)
    }


def carried(scene: Scene, progress: Progress) -> Progress:
    """Another scene's progress in this one: a later phase's, or a fork's. A new ramp starts at its beginning."""
    return {name: progress.get(name, 0.0) for name in ramps(scene)}


def advanced(scene: Scene, progress: Progress, generation: int, seconds: float, means: Mapping[str, float]) -> Progress:
    """The progress after a row of metrics, with its mean measures. A ramp never goes back."""
    later = {}
    for name, ramp in ramps(scene).items():
        share = progress.get(name, 1.0)
        if ramp.generations:
            share = max(share, generation / ramp.generations)
        elif ramp.seconds:
            share = max(share, seconds / ramp.seconds)
        elif ramp.steps and all(means.get(measure, -float("inf")) > bar for measure, bar in ramp.when.items()):
            share = (round(share * ramp.steps) + 1) / ramp.steps
        later[name] = min(share, 1.0)
    return later


def values(scene: Scene, progress: Progress) -> dict[str, float]:
    """Each ramp's present value."""
    return {name: ramp.at(progress.get(name, 1.0)) for name, ramp in ramps(scene).items()}


def ease(world: World, progress: Progress) -> None:
    """Sets a world's ramped columns."""
    for name in ramps(world.scene):
        kind, _, column = name.partition(".")
        table = world.tables[kind]
        table.ease(table.progress | {column: progress.get(name, 1.0)})
