"""What a user sets must take effect. This finds what would not, in content that is otherwise in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from components.scene.scene import Scene
from engine.content.grids import aim_of, idle_axes
from engine.content.idleness import dead_measures, idle_walls, instant_stops, unplaced, vital
from engine.content.inertness import inert, outvoted
from engine.content.layers import Layer, Tables, flatten
from engine.content.problems import Complaint, dotted, suggestion, trace
from engine.content.prospects import lives_in_real_time, placed
from engine.content.shapes import Key, scene_shape
from engine.content.variants import PHASES, named


@dataclass(frozen=True)
class Audit:
    """Content as layers and as scenes."""

    files: Sequence[Layer]
    changes: Sequence[Layer]  # The user's cases and overrides, in order.
    cases: dict[str, list[Layer]]
    scenes: dict[str, Scene]  # With the user's changes: the plain one under "", then each case that can be played.
    combinations: list[Scene]  # The trials of its grid, if it has one.
    wanted: Sequence[str]  # The cases that the user has asked for.
    unchanged: Callable[[], list[Scene]]  # The same scenes without the user's changes.

    def complaints(self) -> Iterator[Complaint]:
        """A run's own scene.toml is history, and a library is incomplete, so neither is held to account."""
        scenes, top = [*self.scenes.values(), *self.combinations], self.files[-1]
        files = [file for file in self.files if not file.recorded] if scenes[0].spawn else []
        options = [layer for layer in self.changes if layer.aim]
        own = [top] if top in files else []
        inherited = [file for file in files if file is not top and "extends" in file.tables]
        yield from self._unplaced([*own, *inherited], options) if scenes[0].spawn else ()
        own += options
        yield from self._dead(own) if scenes[0].spawn else ()
        yield from self._walls(self._with_cases(own))
        yield from self._unplayed(options)
        yield from self._inert()
        yield from self._backwards(own)
        yield from self._topped_up([*own, *(layer for layer in self.changes if layer.under and files)])
        yield from self._gridded()
        yield from (trace(problem, own) for problem in instant_stops(scenes[0]) if _says(own, problem[0]))
        trials = scenes[0].trial_cases
        yield from self.overridden([[name] for name in trials], "every trial") if trials else ()

    def overridden(self, variants: list[list[str]], noun: str) -> Iterator[Complaint]:
        """The user's settings that cases replace in all of some variants, each a list of cases."""
        under = [*self.files, *self.changes]
        plain = Layer("", flatten(under))
        over = [[layer for name in names for layer in self.cases[name]] for names in variants]
        played = [Layer("", flatten([*under, *layers])) for layers in over]
        for layer in self.changes:
            for key, _ in self._standing(layer):
                lost = [_value(each, key) != _value(plain, key) for each in played]
                if any(lost) and all(gone or _says(layers, key) for gone, layers in zip(lost, over, strict=True)):
                    names = variants[lost.index(True)]
                    name = next((name for name in names[::-1] if _touches(self.cases[name], key)), names[-1])
                    remedy = f"set {dotted(('cases', name, *key))} instead"
                    yield trace((key, f"{noun} replaces this, so it would have no effect; {remedy}"), [layer])

    def _with_cases(self, layers: list[Layer]) -> list[Layer]:
        sources = {layer.source for layer in layers}
        return [*layers, *(layer for case in self.cases.values() for layer in case if layer.source in sources)]

    def _standing(self, layer: Layer) -> Iterator[tuple[Key, Any]]:
        """A change's settings, less those that the user's own later changes replace."""
        place = next(index for index, each in enumerate(self.changes) if each is layer)
        for key, value in _settings(layer.tables):
            if key[0] != "cases" and not _touches(self.changes[place + 1 :], key):
                yield key, value

    def _unplaced(self, files: list[Layer], options: list[Layer]) -> Iterator[Complaint]:
        scenes, files, options = list(self.scenes.values()), self._with_cases(files), self._with_cases(options)
        if any(unplaced(scenes, [*files, *options])):  # It may be the user who took a spawner away.
            before = self.unchanged()
            yield from unplaced([*scenes, *before], files)
            spare = set(self.files[-1].tables.get("kinds", ())).difference(*map(placed, before))
            yield from unplaced(scenes, options, spare)

    def _dead(self, own: list[Layer]) -> Iterator[Complaint]:
        """A change by the user that leaves a measure nothing to count is a control, and no mistake."""
        base = self.scenes[""]
        dead = dead_measures([*self.scenes.values(), *self.combinations])
        before = dead_measures(scenes) if dead and self.changes and (scenes := self.unchanged()) else dead
        found: dict[str, Complaint] = {}  # One for each measure.
        for key, reason in dead.items():
            authors = [layer for layer in own if _says([layer], key) and (layer.aim or key in before)]
            if authors or (key in before and not self.files[-1].recorded and vital(base, key, dead)):
                name = str(base.evaluate.metric if key[0] == "evaluate" else key[-1])
                found.setdefault(name, trace((key, reason), authors or self.files))
        yield from found.values()

    def _walls(self, own: list[Layer]) -> Iterator[Complaint]:
        """A wall that the user's change leaves nothing to stop is a control, and no mistake."""
        scenes = [*self.scenes.values(), *self.combinations]
        if idle_walls(scenes):
            for name in sorted(idle_walls([*scenes, *self.unchanged()])):
                key = ("kinds", name, "body", "fixed")
                if authors := [layer for layer in own if _says([layer], key)]:
                    remedy = f'give what it is to stop `body = {{}}` or `bumper = {{ against = ["{name}"] }}`'
                    yield trace((key, f"this would stop nothing; {remedy}, or take its `body` away"), authors)

    def _backwards(self, own: list[Layer]) -> Iterator[Complaint]:
        base, key = self.scenes[""], ("evaluate", "metric")
        kind, metric = base.evaluate.kind or next(iter(base.creatures), ""), base.evaluate.metric or ""
        if base.penalised(kind, metric) and _says(own, key):
            remedy = "give the measure a `scale` of -1 and a positive weight, or judge by `fitness`"
            yield trace((key, f"verdicts take more to be better, and the fitness of {kind} less; {remedy}"), own)

    def _unplayed(self, options: list[Layer]) -> Iterator[Complaint]:
        played = {"evaluation", "scripted", *self.wanted, *(["realtime"] * lives_in_real_time(self.scenes[""]))}
        for scene in self.scenes.values():
            played |= {*scene.evaluate.cases, *(name for _, name in named(scene))}
        for layer in options:
            cases = layer.tables.get("cases")
            for name in (name for name in cases or () if name not in played and name in self.cases):
                others = [each for each in self.cases if each != name]
                new = not _says(self.files, ("cases", name)) and others
                advice = f"{suggestion(name, others)} (or add --case {name})" if new else f"add --case {name}"
                yield trace((("cases", name), f"nothing plays this case; {advice}"), [layer])

    def _inert(self) -> Iterator[Complaint]:
        """An option must take effect in full, and a case in some part."""
        base = self.scenes[""]
        names = ["", *PHASES, *(name for _, name in named(base))]
        scenes = [self.scenes[name] for name in names if name in self.scenes]
        found = [
            inert(scene, realtime="realtime" in self.wanted) for scene in (*scenes, *self.combinations) if self.changes
        ]
        for layer in self.changes:
            idle, settings = {}, dict(self._standing(layer))
            for key in (key for key, value in settings.items() if value is not False or not _removable(key)):
                reasons = [next((why for at, why in each.items() if key[: len(at)] == at), None) for each in found]
                if all(reasons):
                    idle[key] = reasons[0]
            for key, winner in outvoted(base):
                if key in settings and not _says(self.changes, winner):
                    idle[key] = f"kinds share their episodes, and {dotted(winner)} decides; set both"
            if layer.aim or len(idle) == len(settings):
                yield from (trace((key, f"this has no effect: {why}"), [layer]) for key, why in idle.items())

    def _gridded(self) -> Iterator[Complaint]:
        base = self.scenes[""]
        yield from (trace(problem, [*self.files, *self.changes]) for problem in idle_axes(base, self.combinations))
        for aim in map(aim_of, base.grid):
            for layer in self.changes:
                if any(key[: len(aim)] == aim for key, _ in self._standing(layer)):
                    yield trace((aim, "the `grid` replaces this, so it would have no effect; set its list"), [layer])

    def _topped_up(self, layers: list[Layer]) -> Iterator[Complaint]:
        for name, spawn in self.scenes[""].spawn.items():
            key = ("spawn", name, "keep")
            if spawn.count is None and not spawn.keep and _says(layers, key):
                yield trace((key, "with no `count` it would still place one; set `count` too, to 0 for none"), layers)


def _settings(tables: Tables) -> Iterator[tuple[Key, Any]]:
    """The innermost keys, with their values. A list counts as one."""
    for key, value, _ in scene_shape().walk(tables):
        if key and all(isinstance(step, str) for step in key) and not (isinstance(value, dict) and value):
            yield key, value


def _removable(key: Key) -> bool:
    shape = scene_shape()
    for step in key:
        shape = shape.child({}, str(step))
    return shape.removable


def _value(layer: Layer, key: Key) -> Any:
    """What a layer has at a key: None for nothing, and {} for any table."""
    depth, value = layer.reach(key)
    return None if depth < len(key) else {} if isinstance(value, dict) else value


def _says(layers: Sequence[Layer], key: Key) -> bool:
    return any(layer.reach(key)[0] == len(key) for layer in layers)


def _touches(layers: Sequence[Layer], key: Key) -> bool:
    """Whether a layer gives a key, or removes or replaces a table around it."""
    reached = [layer.reach(key) for layer in layers]
    return any(depth == len(key) or not isinstance(value, dict) or "type" in value for depth, value in reached)
