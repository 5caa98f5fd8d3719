"""How groups of runs ended, and how far each lies from the first. The unit of replication is the run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from scipy.special import stdtrit

from components.component import Array
from engine.report.curves import estimate, quantities
from engine.report.plots import COLORS, SMALL, WIDE, Plot, Tabulation, plot, wrapped
from engine.report.records import Record, Series, X

END = 0.1  # The share of a phase's rows, at its end, whose mean is a run's end value.
Samples = dict[str, list[float]]  # a value for each run, by group
Interval = tuple[float, float, float]  # an estimate, and the ends of its 95% interval


@dataclass(frozen=True)
class Contrast:
    """A group's end values, against those of the first. None stands for what too few runs cannot tell."""

    quantity: str
    group: str
    runs: int
    mean: float
    ci95: tuple[float, float] | None
    against: str | None = None
    difference: float | None = None
    difference_ci95: tuple[float, float] | None = None
    hedges_g: float | None = None
    hedges_g_ci95: tuple[float, float] | None = None


def end_values(groups: Mapping[str, Sequence[Record]], kind: str, phase: str) -> Iterator[tuple[str, Samples | None]]:
    """By title. None stands for a quantity that does not mean the same in all the runs."""
    for each in quantities(groups, kind, phase):
        if each.outcome:
            samples = {label: [_end(series, each.column) for series in runs] for label, runs in each.runs.items()}
            yield each.title, samples if each.alike else None


def _end(series: Series, column: str) -> float:
    return float(series[column][~np.isnan(series[column])][-math.ceil(END * len(series[X])) :].mean())


def contrasts(quantity: str, samples: Samples) -> Iterator[Contrast]:
    first = next(iter(samples))
    for label, values in samples.items():
        mean, low, high = estimate(values)
        own = quantity, label, len(values), mean, (low, high) if len(values) > 1 else None
        ours, theirs = np.array(values), np.array(samples[first])
        if label == first:
            yield Contrast(*own)
        elif min(len(ours), len(theirs)) < 2 or not (np.ptp(ours) or np.ptp(theirs)):
            yield Contrast(*own, first, mean - float(theirs.mean()))
        else:
            gap, size = welch(ours, theirs), hedges(ours, theirs)
            yield Contrast(*own, first, gap[0], gap[1:], size[0], size[1:])


def welch(ours: Array, theirs: Array) -> Interval:
    """The difference of the means, with no assumption of equal variances."""
    a, b = ours.var(ddof=1) / len(ours), theirs.var(ddof=1) / len(theirs)
    freedom = 1 / ((a / (a + b)) ** 2 / (len(ours) - 1) + (b / (a + b)) ** 2 / (len(theirs) - 1))
    return _around(ours.mean() - theirs.mean(), a + b, freedom)


def hedges(ours: Array, theirs: Array) -> Interval:
    """Hedges' g: the difference in pooled standard deviations, less its bias in small samples."""
    n, m = len(ours), len(theirs)
    freedom = n + m - 2
    deviation = math.sqrt((n * ours.var() + m * theirs.var()) / freedom)
    g = (1 - 3 / (4 * freedom - 1)) * (ours.mean() - theirs.mean()) / deviation
    return _around(g, 1 / n + 1 / m + g**2 / (2 * (n + m)), freedom)


def _around(value: float, variance: float, freedom: float) -> Interval:
    half = stdtrit(freedom, 0.975) * math.sqrt(variance)
    return float(value), float(value - half), float(value + half)


def contrast_table(caption: str, found: Sequence[Contrast]) -> Tabulation:
    rows = [
        (
            each.quantity * (each.against is None),
            each.group,
            each.runs,
            with_interval(each.mean, each.ci95),
            with_interval(each.difference, each.difference_ci95),
            with_interval(each.hedges_g, each.hedges_g_ci95),
        )
        for each in found
    ]
    return Tabulation(caption, ["", "group", "runs", "mean", "difference", "Hedges' g"], rows)


def with_interval(value: float | None, ends: tuple[float, float] | None) -> str:
    return "" if value is None else _figure(value) + (f" ({_figure(ends[0])} to {_figure(ends[1])})" if ends else "")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def dots(title: str, samples: Samples, groups: Sequence[str], caption: str = "") -> Plot:
    """Each run as a dot, beside its group's mean and interval. `groups` fixes the colours."""
    labels = [wrapped(label, 28) for label in samples]
    height = 0.7 + len(labels) * (0.25 + 0.15 * max(label.count("\n") + 1 for label in labels))
    figure = Figure((SMALL[0] if len(labels) < 9 else WIDE, height))
    axes, rows = figure.add_subplot(), []
    for place, (label, values) in enumerate(samples.items()):
        color, (mean, low, high) = COLORS[groups.index(label) % len(COLORS)], estimate(values)
        axes.plot(values, [place + 0.22] * len(values), "o", color=color, alpha=0.45, markersize=4, markeredgewidth=0)
        axes.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="D", color=color, capsize=3, markersize=5)
        rows += [(label, value, mean, low, high) for value in values]
    axes.set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels) - 0.4, -0.5))
    return plot(figure, title, caption, ["group", "run's value", "mean", "low", "high"], rows)
