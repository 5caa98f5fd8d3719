"""A run's tables on disk: `metrics.csv`, `lineage.csv` and `commands.csv`."""

import csv
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np

from components.component import Array
from components.scene.measure import LOGGED
from engine.content import Content
from engine.formats.files import replacing
from engine.playing.ramps import ramps

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    """A log's whole rows, also while a run is writing it. Damage to one line reaches no other."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = (line.replace("\0", "")[: csv.field_size_limit()].rstrip() for line in file if line.endswith("\n"))
        rows = (next(csv.reader([line])) for line in lines if line)
        columns = next(rows, [])
        for cells in rows:
            yield dict(zip(columns, chain(cells, repeat("")), strict=False))


def number(row: Mapping[str, Any], column: str) -> float | None:
    """A cell's value, or None if it is empty or is no finite number."""
    try:
        return value if math.isfinite(value := float(row[column])) else None
    except (KeyError, ValueError):
        return None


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

    def __init__(self, folder: Path, content: Content, source: Path | None, kept: Mapping[str, int]) -> None:
        """Logs that go on from those in `source` keep as many of their rows as `kept` says, or else all."""

        def log(name: str, columns: Iterable[str]) -> Log:
            old = source and source / f"{name}.csv"
            earlier = islice(read_rows(old), kept.get(name)) if old and old.exists() else ()
            return Log(folder / f"{name}.csv", list(dict.fromkeys(columns)), earlier)

        scenes = content.scene(), content.scene("realtime")  # Both phases share the files, so they share the columns.
        traits = [name for scene in scenes for name in scene.measures]
        traits += [gene for scene in scenes for kind in scene.creatures for gene in scene.kinds[kind].genes()]
        self.metrics = log("metrics", [*LOGGED["metrics"], *traits, *chain(*map(ramps, scenes))])
        self.lineage = log("lineage", [*LOGGED["lineage"], *traits])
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
