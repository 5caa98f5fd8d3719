"""Metrics over a run: one run's own values, or the means of groups of runs with their intervals."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from components.component import Array
from components.scene.scene import Scene
from components.values import Gene
from engine.evaluation.verdicts import Estimate
from engine.playing.ramps import ramps
from engine.report.plots import COLORS, DASHES, SMALL, WIDE, Plot, legend, plot, spread
from engine.report.rates import Basis, levelled
from engine.report.records import Record, Series, X

MOST_POINTS = 1000
AXES = {"generational": "generation", "realtime": "seconds of real time"}


class Topic(NamedTuple):
    """Columns of metrics that share a plot."""

    title: str
    unit: str
    lines: dict[str, str]  # labels by column
    outcome: bool = True  # Whether groups are compared on its first column.


def topics(scene: Scene, kind: str, phase: str) -> Iterator[Topic]:
    if phase == "generational":
        yield Topic("Fitness", "fitness", {"fitness_mean": "mean", "fitness_best": "best", "fitness_worst": "worst"})
    else:
        lives = {"lifetime_mean": "mean lifetime", "age_max": "oldest living", "life_longest": "longest ever"}
        yield Topic("Lifetimes", "seconds", lives)
        yield Topic("Population", "creatures", {"population": "population"})
        turnover = {name: name for name in ("births", "deaths", "immigrants")}
        yield Topic("Births and deaths", f"in {scene.world.log_every:g} s", turnover, outcome=False)
    for name, measure in scene.measures.items():
        rate = f"per creature in {scene.world.log_every:g} s" if measure.accumulates else "mean of the living"
        unit = "mean per episode" if phase == "generational" else rate
        unit += f", at ages of {measure.age[0]:g} to {measure.age[1]:g} s" if measure.age else ""
        yield Topic(f"Measure: {name}", unit, {name: name})
    for name in ramps(scene) if kind == scene.creatures[0] else ():
        yield Topic(f"Ramp: {name}", "value", {name: name}, outcome=False)


def curves(record: Record, kind: str, phase: str) -> Iterator[Plot]:
    series = record.series[kind, phase]
    shown = spread(len(series[X]), MOST_POINTS)
    caption = f"{MOST_POINTS:,} of {len(series[X]):,} rows, evenly spaced." * (len(series[X]) > MOST_POINTS)
    for order, topic in enumerate(topics(record.scene(phase), kind, phase)):
        lines = {label: series[name][shown] for name, label in topic.lines.items() if logged(series, name)}
        if lines:
            figure, axes = _frame(phase, topic.unit, (WIDE, 3.6) if order == 0 else (SMALL[0], 2.6))
            x = series[X][shown]
            drawn = {
                label: _line(axes, x, values, COLORS[index], DASHES[index])
                for index, (label, values) in enumerate(lines.items())
            }
            if len(topic.lines) > 1:
                legend(figure, drawn)
            yield plot(figure, topic.title, caption, [AXES[phase], *lines], zip(x, *lines.values(), strict=True))
    genes = {name: gene for name, gene in record.scene(phase).kinds[kind].genes().items() if logged(series, name)}
    if genes:
        yield _genes(genes, {name: series[name][shown] for name in (X, *genes)}, phase)


def _genes(genes: dict[str, Gene], series: Series, phase: str) -> Plot:
    columns = min(len(genes), 4)
    rows = math.ceil(len(genes) / columns)
    figure = Figure((WIDE, 0.8 + 1.4 * rows) if columns > 1 else (SMALL[0], 2.6))
    for place, (name, gene) in enumerate(genes.items(), 1):
        axes = figure.add_subplot(rows, columns, place, title=name)
        _line(axes, series[X], series[name], COLORS[0], "-")
        axes.update_datalim(np.c_[series[X][[0, 0]], gene.express(np.array([0.0, 1.0]))])
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    figure.supxlabel(AXES[phase], size="medium")
    caption = "Population means, each on an axis that spans the gene's whole range."
    return plot(figure, "Genes", caption, [AXES[phase], *genes], zip(*series.values(), strict=True))


class Quantity(NamedTuple):
    """A column of metrics over several runs, as a rate if their totals cover different times."""

    title: str
    unit: str
    column: str
    outcome: bool  # Whether groups are compared on it.
    alike: bool  # Whether it means the same in all of them.
    runs: dict[str, list[Series]]  # by group


def group_curves(groups: Mapping[str, Sequence[Record]], kind: str, phase: str) -> Iterator[Plot]:
    for order, quantity in enumerate(quantities(groups, kind, phase)):
        figure, axes = _frame(phase, quantity.unit, (WIDE, 3.8) if order == 0 else SMALL)
        drawn, rows = {}, []
        for index, label in enumerate(groups):
            if len(points := pooled(quantity.runs.get(label, []), quantity.column)):
                x, mean, low, high, _ = points.T
                color = COLORS[index % len(COLORS)]
                axes.fill_between(x, low, high, color=color, alpha=0.16, linewidth=0)
                drawn[label] = _line(axes, x, mean, color, DASHES[index % len(DASHES)])
                rows += [(label, *point) for point in points]
        if drawn:
            legend(figure, drawn)
            caption = "It does not mean the same in every group." * (not quantity.alike)
            yield plot(figure, quantity.title, caption, ["group", AXES[phase], "mean", "low", "high", "runs"], rows)


def quantities(groups: Mapping[str, Sequence[Record]], kind: str, phase: str) -> Iterator[Quantity]:
    """Each line that some run has."""
    members = [(label, each) for label, records in groups.items() for each in records if (kind, phase) in each.series]
    found: dict[str, tuple[str, str, bool]] = {}
    for _, record in members:
        scene = record.scene(phase)
        genes = [Topic(f"Gene: {name}", "population mean", {name: name}) for name in scene.kinds[kind].genes()]
        for topic in (*topics(scene, kind, phase), *genes):
            for place, (column, label) in enumerate(topic.lines.items()):
                if logged(record.series[kind, phase], column):
                    title = f"{topic.title}: {label}" if len(topic.lines) > 1 else topic.title
                    found.setdefault(column, (title, topic.unit, topic.outcome and place == 0))
    for column, (title, unit, outcome) in found.items():
        having = [(label, record) for label, record in members if logged(record.series[kind, phase], column)]
        level = levelled([Basis.of(record.scene(phase), kind, phase, column) for _, record in having])
        rate, factors = level or ("", [1.0] * len(having))
        runs: dict[str, list[Series]] = {}
        for (label, record), factor in zip(having, factors, strict=True):
            series = record.series[kind, phase]
            runs.setdefault(label, []).append({X: series[X], column: series[column] * factor})
        yield Quantity(title + rate, rate.strip() or unit, column, outcome, bool(level), runs)


def pooled(runs: Sequence[Series], column: str) -> Array:
    """(points, 5): x, the mean, its 95% interval and the number of runs, wherever two runs have a value.

    A single run gives its own values, with no interval.
    """
    having = [series for series in runs if logged(series, column)]
    values: dict[float, list[float]] = defaultdict(list)
    for series in having:
        known = ~np.isnan(series[column])
        for x, value in dict(zip(series[X][known].tolist(), series[column][known].tolist(), strict=True)).items():
            values[x].append(value)
    shared = sorted(x for x, found in values.items() if len(found) >= min(len(having), 2))
    shown = [shared[index] for index in spread(len(shared), MOST_POINTS)]
    return np.array([(x, *estimate(values[x]), len(values[x])) for x in shown])


def estimate(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean and the ends of its 95% interval, which one value does not have."""
    if len(values) == 1:
        return values[0], np.nan, np.nan
    found = Estimate.of(np.array(values))
    return found.mean, *found.ci95


def logged(series: Series, column: str) -> bool:
    return column in series and not np.isnan(series[column]).all()


def _frame(phase: str, unit: str, size: tuple[float, float]) -> tuple[Figure, Any]:
    figure = Figure(size)
    axes = figure.add_subplot(xlabel=AXES[phase], ylabel=unit)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    return figure, axes


def _line(axes: Any, x: Array, y: Array, color: str, dashes: str) -> Any:
    known = ~np.isnan(y)
    return axes.plot(x[known], y[known], dashes, color=color, marker="o" if known.sum() < 25 else "", markersize=3)[0]
