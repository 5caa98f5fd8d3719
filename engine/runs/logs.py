"""A run's tables on disk: `metrics.csv`, `lineage.csv` and `commands.csv`."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from components.component import Array
from components.measure import LOGGED
from components.scene import Scene
from engine.files import replacing
from engine.ramps import ramps

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    """A log's whole rows, also while a run is writing it."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        yield from csv.DictReader(line.replace("\0", "") for line in file if line.endswith("\n"))


class Log:
    """A CSV file that only grows."""

    def __init__(self, path: Path, columns: list[str], earlier: Iterable[Mapping[str, Any]] = ()) -> None:
        """Starts the file anew with some earlier rows, which may come from the file itself."""
        self.rows, self._columns = 0, columns
        with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as self._file:
            csv.writer(self._file, lineterminator="\n").writerow(columns)
            self.add(earlier)
        self._file = path.open("a", encoding="utf-8", newline="")

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        writer = csv.writer(self._file, lineterminator="\n")
        for row in rows:
            writer.writerow([_cell(row.get(column, "")) for column in self._columns])
            self.rows += 1

    def flush(self, *, to_disk: bool = False) -> None:
        self._file.flush()
        if to_disk:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


def _cell(value: Any) -> Any:
    return f"{value:.10g}" if isinstance(value, float) else value


class Logs:
    """The logs of one run folder."""

    def __init__(self, folder: Path, scene: Scene, source: Path | None = None, kept: Mapping[str, int] = {}) -> None:
        """Logs that go on from those in `source` keep as many of their rows as `kept` says, or else all."""

        def log(name: str, columns: Iterable[str]) -> Log:
            old = source and source / f"{name}.csv"
            earlier = islice(read_rows(old), kept.get(name)) if old and old.exists() else ()
            return Log(folder / f"{name}.csv", list(columns), earlier)

        genes = dict.fromkeys(gene for kind in scene.creatures for gene in scene.kinds[kind].genes())
        self.metrics = log("metrics", [*LOGGED["metrics"], *scene.measures, *genes, *ramps(scene)])
        self.lineage = log("lineage", [*LOGGED["lineage"], *scene.measures, *genes])
        self.commands = log("commands", ["frame", "kind", "x", "y"])

    def __iter__(self) -> Iterator[Log]:
        return iter((self.metrics, self.lineage, self.commands))

    def lengths(self) -> dict[str, int]:
        """What a resumed run cuts back to. Commands stay whole, since it plays the later ones again."""
        return {"metrics": self.metrics.rows, "lineage": self.lineage.rows}


def lineage_rows(ids: Array, parents: Array, /, **columns: Any) -> Iterator[Row]:
    """Rows in the ALife phylogeny standard, from columns that are arrays or one value for all."""
    lists = {name: np.broadcast_to(values, len(ids)).tolist() for name, values in columns.items()}
    for row, (own, ancestors) in enumerate(zip(ids.tolist(), parents.tolist(), strict=True)):
        listed = ",".join(str(parent) for parent in dict.fromkeys(ancestors) if parent >= 0) or "none"
        yield {"id": own, "ancestor_list": f"[{listed}]"} | {name: values[row] for name, values in lists.items()}
