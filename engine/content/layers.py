"""Layers: the files, cases and overrides that a scene is made of, and how one lies over another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from components.values import Ramp
from engine.content.positions import lines_of
from engine.content.shapes import Key, Shape, scene_shape

Tables = dict[str, Any]


@dataclass(frozen=True)
class Layer:
    """What one file, case or `--set` says."""

    source: str  # A file's path, or the option as typed.
    tables: Tables
    text: str = ""  # The whole file, if it is one.
    under: Key = ()  # Where in the file the tables stand.
    aim: Key = ()  # The key that a `--set` names.

    @property
    def recorded(self) -> bool:
        """Whether a run wrote it, as its scene.toml. Such a file spells out every default, as no person would."""
        keys = [("world", "scale"), ("world", "batch"), ("world", "log_every"), ("changes",), ("cases",)]
        return "extends" not in self.tables and all(self.reach(key)[0] == len(key) for key in keys)

    def reach(self, key: Key) -> tuple[int, Any]:
        """How many steps of a key it has, and the value that they lead to."""
        value: Any = self.tables
        for depth, step in enumerate(key):
            if step not in (value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
                return depth, value
            value = value[step]
        return len(key), value

    def line(self, key: Key) -> int:
        """The line of a key, or of the nearest table around it; 0 if there is none."""
        lines, whole = lines_of(self.text), self.under + key
        return next((lines[whole[:length]] for length in range(len(whole), 0, -1) if whole[:length] in lines), 0)


def cases_of(layers: Iterable[Layer]) -> dict[str, list[Layer]]:
    """Each case's own layers: a file adds to the case that it inherits, or removes it with `false`."""
    cases: dict[str, list[Layer]] = {}
    for layer in layers:
        written = layer.tables.get("cases", {})
        if not isinstance(written, dict):
            cases.clear()
            continue
        for name, tables in written.items():
            if isinstance(tables, dict):
                cases.setdefault(name, []).append(replace(layer, tables=tables, under=("cases", name)))
            else:
                cases.pop(name, None)
    return cases


def flatten(layers: Sequence[Layer]) -> Tables:
    """What layers say together, later ones winning, less the keys that only arrange them."""
    shape = scene_shape()
    tables: Tables = {}
    for layer in layers:
        own = {key: value for key, value in layer.tables.items() if key not in ("extends", "cases")}
        tables = merge(tables, own, shape)
    return tables


def merge(old: Any, new: Any, shape: Shape) -> Any:
    """`new` over `old`: tables merge, `false` removes, and anything else replaces. Neither is changed."""
    if not isinstance(new, dict):
        return new
    if isinstance(old, str) and shape.variants:
        old = {"type": old}
    merged = dict(old) if isinstance(old, dict) and not replaces(old, new, shape) else {}
    together = merged | new
    for key, value in new.items():
        inner = shape.child(together, key)
        if value is False and inner.removable:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value, inner)
    return merged


def replaces(old: Tables, new: Tables, shape: Shape) -> bool:
    """Whether a table is another thing than the one under it, whose keys would then make no sense."""
    if shape.drawn:
        whole_ramp = shape.model(new) is Ramp and {"from", "to"} < new.keys()
        return whole_ramp or shape.model(new) not in (None, shape.model(old))
    return bool(shape.variants) and "type" in new and shape.model(new) is not shape.model(old)


def difference(old: Tables, new: Tables, said: list[Any], others: list[Any], shape: Shape) -> Tables:
    """The overlay that turns `old` into `new`.

    What a case `said` stays even where it changes nothing, since it must still win over what `others` give.
    """
    if shape.drawn or replaces(old, new, shape):
        return new
    if shape.variants and shape.model(old) is not shape.model(new):
        return {"type": next(iter(shape.variants))} | new
    changes: Tables = {}
    for name, value in new.items():
        mine = _under(said, name)
        if not mine and value == old.get(name):
            continue
        if isinstance(value, dict) and isinstance(old.get(name), dict):
            value = difference(old[name], value, mine, _under(others, name), shape.child(new, name))
        changes[name] = value
    removed = [name for tables in said if isinstance(tables, dict) for name in tables if _under(others, name)]
    return changes | {name: False for name in (*old, *removed) if name not in new}


def _under(layers: list[Any], name: str) -> list[Any]:
    return [tables[name] for tables in layers if isinstance(tables, dict) and name in tables]
