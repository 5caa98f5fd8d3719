"""A MAP-Elites archive: the best fitness in each cell, for each two of its measures."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

import numpy as np
from matplotlib.figure import Figure

from components.errors import BadInput
from components.selection.elites import MapElites
from components.values import Array
from engine.report.plots import COLORS, SMALL, Plot, plot, wrapped
from engine.report.records import Record
from engine.runs import checkpoints
from engine.runs.realtime import ARCHIVES

MOST_PLOTS = 10


def archive(record: Record, kind: str) -> Iterator[Plot]:
    """Nothing, unless the kind evolves by MAP-Elites and a checkpoint has its archive."""
    phases = record.content.scene().evolution.get(kind)
    scheme = phases and phases.generational and phases.generational.select
    if not isinstance(scheme, MapElites):
        return
    with suppress(BadInput, OSError):
        snapshot = checkpoints.newest(record.folder.checkpoints)[0].snapshot
        rows = snapshot.under(f"coming/{kind}/memory") or snapshot.under(f"{ARCHIVES}/{kind}")
        found = sorted(key.removeprefix("range.") for key in rows if key.startswith("range."))
        names = [name for name in scheme.behaviour if name in found] or found
        views = combinations(names, min(len(names), 2)) if names else ()
        yield from (_view(scheme, rows, list(shown), len(names)) for shown in islice(views, MOST_PLOTS))


def _view(scheme: MapElites, rows: dict[str, Array], names: list[str], measures: int) -> Plot:
    spans = [(low, high if high > low else low + 1) for low, high in (rows[f"range.{name}"] for name in names)]
    edges = [np.linspace(low, high, scheme.cells + 1) for low, high in spans]
    middles = [(each[1:] + each[:-1]) / 2 for each in edges]
    best = np.full((scheme.cells,) * len(names), np.nan)
    np.fmax.at(best, tuple(scheme.places(rows, names).T), rows["fitness"])

    figure = Figure((SMALL[0], 3.8))
    axes = figure.subplots()
    if len(names) == 1:
        axes.stairs(best, edges[0], baseline=None, color=COLORS[0], linewidth=2)
        axes.set(xlabel=wrapped(names[0]), ylabel="fitness", xlim=spans[0])
    else:
        extent = (*spans[0], *spans[1])
        image = axes.imshow(best.T, origin="lower", extent=extent, aspect="auto", interpolation="none")
        figure.colorbar(image, label="fitness").outline.set_visible(False)
        axes.set(xlabel=wrapped(names[0]), ylabel=wrapped(names[1]))
        axes.grid(False)
    filled = np.nonzero(np.isfinite(best))
    caption = f"{len(rows['fitness']):,} of {scheme.cells**measures:,} cells hold a genome. Gaps are empty."
    caption += " Each square shows the best over the other measures." * (measures > 2)
    columns = [*(each[cells] for each, cells in zip(middles, filled, strict=True)), best[filled]]
    return plot(figure, f"Archive: {' and '.join(names)}", caption, [*names, "fitness"], zip(*columns, strict=True))
