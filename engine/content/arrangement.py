"""Mistakes that merging would hide: in size, in cases, in names, and in what `false` is meant to remove."""

import re
from collections.abc import Iterator, Sequence

from components.component import NAME
from engine.content import limits
from engine.content.layers import Layer, cases_of
from engine.content.problems import NAME_RULE, Complaint, Problem, suggestion, trace
from engine.content.shapes import Key, scene_shape
from engine.content.typos import mistyped


def oversized(layers: Sequence[Layer]) -> Iterator[Complaint]:
    """Whether there is so much that merely checking it would take long."""
    cases = len(cases_of(layers))
    plain = sum(_size(value) for layer in layers for key, value in layer.tables.items() if key != "cases")
    if cases > limits.CASES.most:
        yield trace((("cases",), str(limits.CASES)), layers)
    elif plain * (cases + 1) + sum(_size(layer.tables.get("cases")) for layer in layers) > limits.VALUES.most:
        yield trace(((), f"it has {plain:,} values and {cases} cases, and {limits.VALUES}"), layers)


def _size(value: object) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(_size, inner))


def misarranged(layers: Sequence[Layer]) -> Iterator[Complaint]:
    """What is wrong with files and overrides, before any is laid over another."""
    for layer in layers:
        yield from (trace(problem, [layer]) for problem in _cases(layer))
    cases = cases_of(layers)
    yield from _idle_removals([*layers, *(layer for case in cases.values() for layer in case)])
    yield from mistyped(layers, cases.values())


def _cases(layer: Layer) -> Iterator[Problem]:
    cases = layer.tables.get("cases", False)
    if cases is not False and not isinstance(cases, dict):
        yield ("cases",), "must be a table of named cases"
    for name, case in list(cases.items())[: limits.CASES.most] if isinstance(cases, dict) else ():
        if not re.fullmatch(NAME, name) or len(name) > 64:
            yield ("cases", name), NAME_RULE
        if isinstance(case, dict):
            yield from ((("cases", name, key), "cannot stand in a case") for key in ("cases", "extends") if key in case)
        elif case is not False:
            yield ("cases", name), "must be a table of the settings that the case changes, or false to remove it"


def _idle_removals(layers: Sequence[Layer]) -> Iterator[Complaint]:
    """A `false` for a name that nothing defines is a typo, which would silently turn a control into the treatment."""
    defined: dict[Key, dict[str, None]] = {}
    removals: list[tuple[Layer, Key]] = []
    for layer in layers:
        for key, value, shape in scene_shape().walk(layer.tables):
            if shape.entry and (key[0] != "cases" or len(key) == 2):
                if _only_removes(value) and (value is False or key[0] != "cases"):
                    removals.append((layer, key))
                else:
                    defined.setdefault(key[:-1], {})[str(key[-1])] = None
    idle = [(layer, key) for layer, key in removals if key[-1] not in defined.get(key[:-1], {})]
    for layer, key in idle[: limits.ERRORS.most + 1]:
        advice = suggestion(str(key[-1]), defined.get(key[:-1], {}))
        yield trace((key, f"there is nothing of this name to remove; {advice}"), [layer])


def _only_removes(value: object) -> bool:
    return value is False or (isinstance(value, dict) and bool(value) and all(map(_only_removes, value.values())))
