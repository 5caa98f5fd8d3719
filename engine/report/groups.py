"""Runs with the same settings form a group."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from engine.content.scaling import dump
from engine.report.records import Record

Settings = dict[str, str]  # values as text, by dotted key
MOST_NAMED = 3  # With more differences than this, a label names only those that tell the groups apart.


def grouped(records: Sequence[Record], labels: Sequence[str] | None = None) -> dict[str, list[Record]]:
    """The runs by their label, in the order given. The default label is made of the settings that differ."""
    groups: dict[str, list[Record]] = {}
    for label, record in zip(labels or labelled([settings(record) for record in records]), records, strict=True):
        groups.setdefault(label, []).append(record)
    return groups


def settings(record: Record) -> Settings:
    """The scene's settings, and those that real time or evaluation changes."""
    base = dict(_flat(dump(record.content.unscaled())))
    found = dict(base)
    for phase in ("realtime", "evaluation"):
        own = dict(_flat(dump(record.content.unscaled(phase))))
        found |= {f"cases.{phase}.{key}": own.get(key, "none") for key in base | own if own.get(key) != base.get(key)}
    return {key: value for key, value in found.items() if key != "about"}


def differing(all_: Sequence[Settings]) -> list[str]:
    """The keys whose values are not the same throughout; first those that all have, then the shortest."""
    keys = dict.fromkeys(key for each in all_ for key in each)
    found = [key for key in keys if len({each.get(key) for each in all_}) > 1]
    return sorted(found, key=lambda key: (any(key not in each for each in all_), key.count(".")))


def labelled(all_: Sequence[Settings]) -> list[str]:
    keys = differing(all_)
    if len(keys) > MOST_NAMED:
        keys, candidates = [], keys
        for key in candidates:
            if _distinct(all_, [*keys, key]) > _distinct(all_, keys):
                keys.append(key)
    if keys in ([], ["title"]):
        return [each["title"] for each in all_]
    tails = {key: ".".join(key.split(".")[-2:]) for key in keys}
    uses = Counter(tails.values())
    names = {key: tail if uses[tail] == 1 else key for key, tail in tails.items()}
    return [", ".join(f"{names[key]} = {each.get(key, 'none')}" for key in keys) for each in all_]


def _distinct(all_: Sequence[Settings], keys: Sequence[str]) -> int:
    return len({tuple(each.get(key) for key in keys) for each in all_})


def _flat(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in tables.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
