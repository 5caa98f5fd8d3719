"""How a kind evolves: by generations, in real time, or one after the other."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from components.component import Settings, setting
from components.selection import Select
from components.values import MeasureName, ScoreName

Seconds = Annotated[float, Field(gt=0, le=1e9)]


class Group(Settings):
    """Who shares an arena."""

    size: int | None = setting(None, "Creatures of this kind in an arena. Default: the whole population.", ge=1)
    of: Literal["strangers", "clones"] = setting("strangers", "Different genomes, or copies of one.")
    score: Literal["own", "shared"] = setting("own", "Each keeps its own fitness, or all get the group's mean.")


class Until(Settings):
    """When the generational phase ends: at the first of these."""

    generations: int = setting(100, "After this many generations.", ge=1)
    reached: dict[ScoreName, float] = setting({}, "When the population's mean measures (or `fitness`) reach these.")
    plateau: int | None = setting(None, "When mean fitness has set no record for this many generations.", ge=1)


class Generational(Settings):
    """Genomes play episodes in fresh worlds, and a selection scheme breeds the next generation from their scores."""

    population: int = setting(150, "Genomes in a generation.", ge=2)
    seconds: Seconds = setting(60.0, "The length of an episode.")
    trials: int = setting(1, "Episodes that each genome plays; its scores are averaged.", ge=1, le=1000)
    group: Group = setting(Group(), "Who shares an arena.")
    fitness: dict[MeasureName, float] = setting(..., "A weight for each measure that counts.", min_length=1)
    floor: float | None = setting(None, "The lowest fitness that an episode can give.")
    select: Select = setting("neat", "The selection scheme: its name, or a table with `type`.", validate_default=True)
    until: Until = setting(Until(), "When to hand over to the real-time phase, or end.")


class Realtime(Settings):
    """One world goes on, and creatures breed by their `division` or `mating`. A case named `realtime` applies."""

    cap: int = setting(500, "No births take the population past this.", ge=1)
    seconds: Seconds = setting(3600.0, "World time after which a headless run ends.")


class Evolution(Settings):
    """The phases of one kind. With both, the last generation founds the real-time population."""

    generational: Generational | None = setting(None, "The first phase.")
    realtime: Realtime | None = setting(None, "The second phase.")

    @model_validator(mode="after")
    def _has_a_phase(self) -> Self:
        if not (self.generational or self.realtime):
            raise ValueError("give `generational`, `realtime` or both")
        return self
