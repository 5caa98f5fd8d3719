"""Selection schemes, as content describes them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator

from components.component import Settings, setting
from components.scene.kind import one_of
from components.values import MeasureName


class Scheme(Settings):
    """How the next generation is bred from the scores of the last."""

    crossover: float = setting(0.5, "The chance that a child has two parents.", ge=0, le=1)
    mutation: float = setting(1.0, "The chance that a child is mutated.", ge=0, le=1)


class Speciated(Scheme):
    """What the schemes with species share."""

    crossover: float = setting(1.0, "The chance that a child has two parents.", ge=0, le=1)
    species: int = setting(3, "Split the population into this many species, if it is varied enough.", ge=1, le=1000)
    distance: float = setting(0.0, "Only a genome further than this from every species can found another.", ge=0)
    keep: float = setting(0.2, "The best share of each species, which breeds.", gt=0, le=1)
    elite: float = setting(0.1, "The share of a species' places that its best members keep, unchanged.", ge=0, lt=1)
    stagnation: int = setting(15, "Generations without a record after which a species ends. The best two stay.", ge=1)


class NeatScheme(Speciated):
    """NEAT's: genomes compete within species, which have children in proportion to their mean fitness."""

    type: Literal["neat"] = setting("neat", "Speciation with fitness sharing.")


class Novelty(Speciated):
    """NEAT's scheme, scoring how far a behaviour is from those seen so far (Lehman and Stanley, 2011)."""

    type: Literal["novelty"] = setting("novelty", "Selection for new behaviour; fitness is ignored.")
    behaviour: list[MeasureName] = setting(..., "The measures that describe a behaviour, on like scales.", min_length=1)
    nearest: int = setting(15, "Novelty is the mean distance to this many nearest behaviours.", ge=1, le=1000)
    archive: int = setting(2000, "The most past behaviours kept; beyond it, random ones go.", ge=0, le=1_000_000)
    archived: int = setting(5, "The most novel behaviours of each generation that join the archive.", ge=0)


class Ranked(Scheme):
    """What the schemes that go by rank alone share."""

    diverse: float = setting(0.0, "The share of places kept for the genomes furthest from the leaders.", ge=0, le=0.5)


class Truncation(Ranked):
    """A plain genetic algorithm: the best share breeds, each as likely as another."""

    type: Literal["truncation"] = setting("truncation", "The best breed.")
    keep: float = setting(0.2, "The best share, which breeds.", gt=0, le=1)
    elite: float | None = setting(None, "The best share, which lives on unchanged. Default: `keep`.", ge=0, le=1)


class Rank(Ranked):
    """Any genome can breed, with a chance that falls with its rank."""

    type: Literal["rank"] = setting("rank", "Rank-weighted parents.")
    pressure: float = setting(3.0, "A parent's weight is its rank from the bottom, to this power.", ge=0, le=100)
    elite: float = setting(0.05, "The best share, which lives on unchanged.", ge=0, le=1)


class Threshold(Scheme):
    """Only those whose fitness reaches a value breed, each as likely as another. If none does, founders start anew."""

    type: Literal["threshold"] = setting("threshold", "Survivors breed.")
    fitness: float = setting(..., "The least fitness with which a genome breeds.")


class Drift(Scheme):
    """The control: parents are drawn at random, whatever their fitness."""

    type: Literal["random"] = setting("random", "No selection.")


def _as_table(value: Any) -> Any:
    return {"type": value} if isinstance(value, str) else value


if TYPE_CHECKING:
    Select = NeatScheme | Truncation | Rank | Threshold | Novelty | Drift
else:
    _Table = one_of([NeatScheme, Truncation, Rank, Threshold, Novelty, Drift])
    _Bare = Literal["neat", "truncation", "rank", "random"]
    Select = Annotated[_Table, BeforeValidator(_as_table, json_schema_input_type=_Bare | _Table)]
