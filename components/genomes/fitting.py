"""Genomes in another body than the one that they evolved in."""

import json
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.scene.kind import SHAPING, Kind
from components.scene.scene import Scene
from components.values import Brains, Gene, Genome

Tell = Callable[[str], None]  # Takes what the user should know.


class BodyPlan(BaseModel):
    """What a kind's genomes were evolved for. Files of the first release have no `ranges` and no `settings`."""

    senses: list[str]
    actions: list[str]
    genes: list[str]
    brain: dict[str, Any]
    ranges: dict[str, Gene] | None = None
    settings: dict[str, dict[str, Any]] | None = None  # of each component that senses, by path

    @classmethod
    def of(cls, kind: Kind) -> Self:
        brain = kind["brain"].model_dump(mode="json", exclude_none=True) if "brain" in kind else {}
        settings = {path: part.model_dump(mode="json", by_alias=True) for path, part in kind.items() if part.senses()}
        channels: dict[str, Any] = dict(senses=kind.senses(), actions=kind.actions())
        return cls(**channels, genes=list(kind.genes()), brain=brain, ranges=kind.genes(), settings=settings)


def unheard(notice: str) -> None:
    """The `Tell` of a caller that has nobody to tell."""


def fitted(genomes: list[Genome], then: BodyPlan, kind: Kind, tell: Tell = unheard) -> list[Genome]:
    """Genomes that were made for `then`, as genomes of `kind`. Raises BadInput if they are damaged or cannot fit."""
    now, heredity = BodyPlan.of(kind), Heredity(kind)
    _compare(then, now)
    for genome in genomes:
        heredity.check(genome)
    if then.settings is None and (now.senses or now.genes):
        genes = "; each gene keeps its place in its range, and so its value only if the range is the same"
        tell(f"how their senses and genes were set is not recorded, so it cannot be compared{genes * bool(now.genes)}")
    if "brain" in kind and (changes := _changed_senses(then, now)):
        tell(f"their senses differ from those that they evolved with: {listed(changes, 12)}")
    return _with_genes(genomes, then, kind, tell)


def carried(brains: Brains, before: Scene, after: Scene, tell: Tell = unheard) -> Brains:
    """The genomes of one variant of a scene, for another. Kinds that cannot use theirs there are left as they are."""
    moved = dict(brains)
    for name in (name for name in brains if name in before.kinds and name in after.kinds):
        then, kind = before.kinds[name], after.kinds[name]
        if then != kind and then.structure() == kind.structure():
            moved[name] = fitted(brains[name], BodyPlan.of(then), kind, prefixed(f"kinds.{name}", tell))
    return moved


def prefixed(subject: str, tell: Tell) -> Tell:
    return lambda notice: tell(f"{subject}: {notice}")


def listed(names: list[str], most: int = 4) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _changed_senses(then: BodyPlan, now: BodyPlan) -> list[str]:
    return [
        f"{path}.{key} was {json.dumps(old[key])} and is {json.dumps(value)}"
        for path, settings in (now.settings or {}).items()
        for old in [(then.settings or {}).get(path, {})]
        for key, value in settings.items()
        if key in old and old[key] != value and not (f"{path}.{key}" in then.genes and f"{path}.{key}" in now.genes)
    ]


def _with_genes(genomes: list[Genome], then: BodyPlan, kind: Kind, tell: Tell) -> list[Genome]:
    """A gene is stored as a share of its range, so in another range it needs another share to keep its value."""
    ranges = then.ranges or {}
    if not genomes or all(ranges.get(name, gene) == gene for name, gene in kind.genes().items()):
        return genomes
    shares = np.array([genome["genes"] for genome in genomes])
    for index, (name, gene) in enumerate(kind.genes().items()):
        if (old := ranges.get(name, gene)) != gene:
            values, (low, high) = old.express(shares[:, index]), gene.gene
            shares[:, index] = gene.share(values)
            if cut := int(((values < low) | (values > high)).sum()):
                tell(f"{name} lies outside [{low:g}, {high:g}] in {cut} of {len(genomes)}, and moves to the nearer end")
    return [genome | {"genes": row.copy()} for genome, row in zip(genomes, shares, strict=True)]


def _compare(saved: BodyPlan, body: BodyPlan) -> None:
    for part in ("senses", "actions", "genes"):
        then, now = getattr(saved, part), getattr(body, part)
        if then != now:
            sides = {"only the file has": set(then) - set(now), "only the scene has": set(now) - set(then)}
            found = "; ".join(f"{side} {listed(sorted(map(repr, names)))}" for side, names in sides.items() if names)
            raise BadInput(f"their {part} differ ({found or 'in order'}). Use the scene that they evolved in")
    for key in SHAPING:
        then, now = saved.brain.get(key), body.brain.get(key)
        if then != now:
            raise BadInput(f"`brain.{key}` is {then!r} in the file and {now!r} in the scene; make them the same")
