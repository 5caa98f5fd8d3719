"""A brain as a drawing: all of a small one, and the strongest parts of a large one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path

from components.component import Array
from components.genomes.diagram import Diagram
from components.scene.kind import Kind
from components.senses.eye import Eye
from engine.report.plots import COLORS, GREY, INK, WIDE, Plot, legend, plot, wrapped

MOST_INPUTS, MOST_HIDDEN, MOST_LINKS, FIELDS = 64, 40, 200, 8
SIGNS: dict[str, Any] = {
    "excites": (COLORS[0], "-"),
    "inhibits": (COLORS[1], "--"),
    "many inputs, root mean square": (GREY, "-"),
}
BESIDE = {"output": ((8, 0), "left"), "hidden": ((0, 10), "center")}  # Where labels go, in points.


def network(kind: Kind, whole: Diagram) -> Iterator[Plot]:
    yield _wiring(whole, *summarised(kind, whole))
    senses = kind.senses()
    for path, eye in kind.each(Eye).items():
        first = senses.index(f"{path}.{eye.senses()[0]}")
        if eye.rows > 1 and ((whole.source >= first) & (whole.source < first + len(eye.senses()))).any():
            yield _fields(whole, path, eye, first)


def summarised(kind: Kind, whole: Diagram) -> tuple[dict[int, str], list[tuple[int, int, float, bool]]]:
    """The nodes to draw with their labels, and links as (source, target, weight, pooled), the strongest first.

    While there are too many inputs, the largest sense becomes one node, whose links are root mean squares.
    """
    labels, node = dict(enumerate(whole.names)), np.arange(len(whole.names))
    sizes = {path: len(component.senses()) for path, component in kind.items()}
    firsts = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    inputs, pools = sum(sizes.values()), []
    for path in sorted(sizes, key=lambda path: -sizes[path]):
        if inputs > MOST_INPUTS and sizes[path] > 1:
            first, inputs = firsts[path], inputs - sizes[path] + 1
            node[first : first + sizes[path]], labels[first] = first, f"{path} ({sizes[path]:,} inputs)"
            pools.append(first)
    hidden = np.flatnonzero(np.array(whole.roles) == "hidden")
    node[np.setdiff1d(hidden, np.r_[whole.source, whole.target])] = -1
    strength = np.bincount(whole.source, np.abs(whole.weight), len(node))[hidden]
    ranked = np.lexsort((-strength, whole.level[hidden]))
    levels = whole.level[hidden][ranked]
    node[hidden[ranked[np.arange(len(ranked)) - levels.searchsorted(levels) >= MOST_HIDDEN]]] = -1
    shown = (node[whole.source] >= 0) & (node[whole.target] >= 0)
    pairs, link = np.unique(node[whole.source[shown]] * len(node) + whole.target[shown], return_inverse=True)
    (source, target), weights = np.divmod(pairs, len(node)), whole.weight[shown].astype(float)
    pooled = np.isin(source, pools)
    weight = np.where(pooled, np.sqrt(np.bincount(link, weights**2) / np.bincount(link)), np.bincount(link, weights))
    order = np.lexsort((-np.abs(weight), ~pooled))
    order = order[weight[order] != 0][:MOST_LINKS]
    links = list(zip(*(column[order].tolist() for column in (source, target, weight, pooled)), strict=True))
    return {index: labels[index] for index in np.unique(node[node >= 0]).tolist()}, links


def _wiring(whole: Diagram, labels: dict[int, str], links: list[tuple[int, int, float, bool]]) -> Plot:
    columns: dict[float, list[int]] = {}
    for node in labels:
        columns.setdefault(np.inf if whole.roles[node] == "output" else whole.level[node], []).append(node)
    places = {
        node: np.array([x / (len(columns) - 1), (y + 0.5) / len(columns[level])])
        for x, level in enumerate(sorted(columns))
        for y, node in enumerate(columns[level])
    }
    figure = Figure((WIDE, float(np.clip(0.8 + 0.135 * max(map(len, columns.values())), 3, 12))))
    axes = figure.add_subplot(xlim=(-0.02, 1.06), ylim=(1.02, -0.02))
    axes.set_axis_off()
    strongest, used = max((abs(link[2]) for link in links), default=1), {}
    for index, (meaning, (color, dashes)) in enumerate(SIGNS.items()):
        if own := [link for link in links if (2 if link[3] else int(link[2] < 0)) == index]:
            shares = np.abs([link[2] for link in own]) / strongest
            curves = [_curve(places[source], places[target]) for source, target, *_ in own]
            strokes: dict[str, Any] = dict(linewidths=0.4 + 2 * shares, alpha=0.2 + 0.65 * shares, linestyles=dashes)
            axes.add_collection(PathCollection(curves, facecolors="none", edgecolors=color, **strokes))
            used[meaning] = Line2D([], [], color=color, linestyle=dashes)
    fills = ["white" if whole.roles[node] == "hidden" else INK for node in places]
    across, down = np.transpose(list(places.values()))
    axes.scatter(across, down, 26, fills, edgecolors=INK, zorder=3)
    for node, place in places.items():
        if whole.roles[node] != "hidden" or (len(columns[whole.level[node]]) <= 8 and "hidden." not in labels[node]):
            offset, side = BESIDE.get(whole.roles[node], ((-8, 0), "right"))
            style: dict[str, Any] = dict(ha=side, va="center", size=7.5, bbox=dict(color="white", pad=0.5, alpha=0.8))
            axes.annotate(labels[node], tuple(place), offset, textcoords="offset points", **style)
    if used:
        legend(figure, used)
    counts = ", ".join(f"{role} {whole.roles.count(role):,}" for role in ("input", "hidden", "output"))
    caption = f"Neurons: {counts}. Links: {len(whole.weight):,}; the thicker, the stronger."
    if len(links) < np.count_nonzero(whole.weight):
        caption += f" The {len(links)} strongest lines are drawn."
    rows = [(labels[source], labels[target], weight) for source, target, weight, _ in links]
    return plot(figure, "Network", caption, ["from", "to", "weight"], rows)


def _curve(start: Array, end: Array) -> Path:
    """A link leaves to the right. One that goes forward arrives from the left; the others bow round."""
    pull = np.array([(end[0] - start[0]) / 2, 0])
    if pull[0] > 0:
        middle = [start + pull, end - pull]
    else:
        middle = [start + np.array([0.05, -0.05]), end + np.array([0.05 if pull[0] == 0 else -0.05, 0.05])]
    return Path([start, *middle, end], [Path.MOVETO, *[Path.CURVE4] * 3])


def _fields(whole: Diagram, path: str, eye: Eye, first: int) -> Plot:
    """The weights from a camera into the neurons that take most from it, laid out as its pixels."""
    count = len(eye.senses())
    own = (whole.source >= first) & (whole.source < first + count)
    source, target, weight = whole.source[own] - first, whole.target[own], whole.weight[own].astype(float)
    strength = np.bincount(target, weight**2)
    neurons = np.argsort(-strength, kind="stable")[: min(FIELDS, len(np.unique(target)))]
    fields = np.array([np.bincount(source[target == each], weight[target == each], count) for each in neurons])
    if eye.channels == "color":
        images = fields.reshape(len(neurons), eye.rows, eye.width, 3)
    else:
        images = fields.reshape(len(neurons), -1, eye.rows, eye.width).sum(1)[..., None].repeat(3, -1)
    figure = Figure((WIDE, 1.8))
    for place, (neuron, image) in enumerate(zip(neurons, images, strict=True), 1):
        axes = figure.add_subplot(1, FIELDS, place, title=wrapped(whole.names[neuron], 18))
        axes.imshow(0.5 + 0.5 * image / (np.abs(image).max() or 1), interpolation="none")
        axes.set_axis_off()
    caption = "The weights into the neurons that take most from this eye. Mid-grey is zero, and brighter is positive."
    rows = zip(eye.senses(), *fields.round(4), strict=True)
    return plot(figure, f"Receptive fields in {path}", caption, ["input", *(whole.names[n] for n in neurons)], rows)
