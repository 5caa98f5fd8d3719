"""What an episode gave, and how several plays add up."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from components.component import Array


@dataclass(frozen=True)
class Outcome:
    """What an episode gave."""

    measures: dict[str, dict[str, Array]]  # by kind, then by measure: (arenas, group size)
    frames: dict[str, Array]  # by kind: (arenas, group size) the length of the play that those measures are from
    agent_steps: int
    ends: Array  # (arenas,) the sum of the coordinates at which everything ended
    capped: frozenset[str]  # The kinds that met their cap.

    @classmethod
    def of(
        cls, parts: list["Outcome"], measures: dict[str, dict[str, Array]], frames: dict[str, Array], ends: Array
    ) -> "Outcome":
        """What some plays come to together."""
        capped = frozenset(kind for part in parts for kind in part.capped)
        return cls(measures, frames, sum(part.agent_steps for part in parts), ends, capped)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.ends.tobytes()).hexdigest()

    def replayed(self, latest: "Outcome", arenas: Array) -> "Outcome":
        """What it comes to once the arenas in a mask have been played again."""
        measures = {
            kind: {name: np.where(arenas[:, None], latest.measures[kind][name], old) for name, old in found.items()}
            for kind, found in self.measures.items()
        }
        frames = {kind: np.where(arenas[:, None], latest.frames[kind], old) for kind, old in self.frames.items()}
        return Outcome.of([self, latest], measures, frames, self.ends + latest.ends)

    def every(self, step: int, first: int) -> "Outcome":
        """That of every so-manyth arena. The steps and caps are those of the whole."""
        measures = {
            kind: {name: values[first::step] for name, values in found.items()} for kind, found in self.measures.items()
        }
        frames = {kind: values[first::step] for kind, values in self.frames.items()}
        return replace(self, measures=measures, frames=frames, ends=self.ends[first::step])
