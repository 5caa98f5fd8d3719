"""A brain as a picture: inputs on the left, outputs on the right, and what is active lit."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL.Image import Image

from components.component import Array
from components.genomes.diagram import describe
from components.scene.kind import Kind
from components.values import Genome
from engine.viewer.palette import CARD, FAINT, WELL, signed
from engine.viewer.retinas import WIDTH
from engine.viewer.sheet import PAD, Sheet, measure

KEPT_LINKS, DRAWN_LINKS = 4000, 100  # The strongest, and of those the busiest; shared evenly among the levels.
MOST_NODES = 80  # In a column. Of more, only those at an end of a drawn link are drawn.
HEIGHT, TOP, LEFT, RIGHT = 236, 30, 96, WIDTH - 104


class NetworkLayout:
    """One genome, laid out once."""

    def __init__(self, kind: Kind, genome: Genome) -> None:
        self.genome, diagram = genome, describe(kind, genome)
        roles, senses = np.array(diagram.roles), diagram.level == 0
        links = _first_of_each(diagram.level[diagram.target], KEPT_LINKS)
        kept = (roles == "output") | (senses & (senses.sum() <= MOST_NODES))
        kept[diagram.source[links]] = kept[diagram.target[links]] = True
        nodes = np.flatnonzero(kept)
        self._roles, self._index, self._levels = roles[nodes], diagram.index[nodes], diagram.level[nodes]
        self._source, self._target = (nodes.searchsorted(ends[links]) for ends in (diagram.source, diagram.target))
        self._weight = diagram.weight[links] / abs(diagram.weight[links]).max(initial=1e-9)
        self._places, self._radii, self._crowded = self._lay_out()
        self._labels = list(self._label([diagram.names[node] for node in nodes.tolist()]))
        hidden = np.count_nonzero(np.bincount(diagram.target, minlength=len(roles))[roles == "hidden"])
        self._summary = f"{hidden:,} hidden, {len(diagram.weight):,} links"

    def card(self, inputs: Array, activity: Array, scale: float) -> Image:
        """A link is as bright as the signal that it carries: orange if positive, blue if negative."""
        sheet, roles, places = Sheet(WIDTH, HEIGHT, scale, "THINKS", smooth=True), self._roles, self._places
        sheet.text(WIDTH - PAD, 7, self._summary, FAINT, size=11, align=1)
        values, sensed, fired = np.ones(len(roles)), roles == "input", (roles == "hidden") | (roles == "output")
        values[sensed], values[fired] = inputs[self._index[sensed]], activity[self._index[fired]]
        values = np.nan_to_num(values).clip(-1, 1)
        signals = self._weight * values[self._source]
        signals, values = (np.copysign(abs(each) ** 0.6, each) for each in (signals, values))  # Faint ones show too.
        busiest = np.argsort(-abs(signals) * np.where(roles[self._source] == "bias", 0.2, 1), kind="stable")
        links = busiest[_first_of_each(self._levels[self._target[busiest]], DRAWN_LINKS)][::-1]
        sources, targets = self._source[links], self._target[links]
        for source, target, signal in zip(sources.tolist(), targets.tolist(), signals[links].tolist(), strict=True):
            (x, y), (u, v) = places[source], places[target]
            bend = [(x - 6 - abs(y - v) / 6, (y + v) / 2)] if x == u else []
            sheet.line([(x, y), *bend, (u, v)], signed(1.1 * signal, WELL), 0.6 + abs(signal))
        drawn = ~self._crowded
        drawn[sources] = drawn[targets] = True
        for node in np.flatnonzero(drawn).tolist():
            sheet.dot(places[node], self._radii[node], signed(values[node]), CARD if self._radii[node] > 2.5 else None)
        for x, y, name, align in self._labels:
            sheet.text(x, y - 7, name, FAINT, size=10, align=align, room=LEFT - 12 if align else WIDTH - x - 2)
        return sheet.finish()

    def _lay_out(self) -> tuple[list[list[float]], list[float], Array]:
        columns = np.where(self._roles == "output", self._levels.max() + 1, self._levels)
        columns = np.unique(np.r_[0, columns], return_inverse=True)[1][1:]
        counts, room, y = np.bincount(columns), HEIGHT - TOP - 8, np.zeros(len(columns))
        for column, count in enumerate(counts.tolist()):
            lone = count == 1 and 0 < column < len(counts) - 1  # A chain of these would lie on one line.
            y[columns == column] = (
                0.1 + 0.8 * (0.618 * column % 1) if lone else (np.arange(count) + 0.5) / max(count, 1)
            )
        places = np.stack([LEFT + (RIGHT - LEFT) * columns / max(columns.max(), 1), TOP + room * y], 1)
        return places.tolist(), (0.5 * room / counts[columns]).clip(1.4, 5.5).tolist(), counts[columns] > MOST_NODES

    def _label(self, names: list[str]) -> Iterator[tuple[float, float, str, int]]:
        """Each output, and each input or else each sense, where there is room."""
        named = list(zip(names, self._roles, (y for _, y in self._places), strict=True))
        inputs = [(name, y) for name, role, y in named if role in ("input", "bias")]
        if len(inputs) > 15:
            senses = groupby(inputs, lambda each: ".".join(p for p in each[0].split(".")[:2] if not p.isdecimal()))
            inputs = [(sense, float(np.mean([y for _, y in group]))) for sense, group in senses]
        outputs = [(name, y) for name, role, y in named if role == "output"]
        for labels, x, align in ((inputs, LEFT - 8, 1), (outputs, RIGHT + 9, 0)):
            free = 0.0
            for name, y in labels:
                if y >= free:
                    long = align and name.count(".") > 1 and measure(name, 10) > LEFT - 12
                    yield x, y, name.partition(".")[2] if long else name, align
                    free = y + 10


def _first_of_each(levels: Array, most: int) -> Array:
    """In order, the indices of the first few of each level: at most `most` in all."""
    present = np.unique(levels)
    firsts = [np.flatnonzero(levels == level)[: max(most // len(present), 1)] for level in present]
    return np.sort(np.concatenate([*firsts, np.zeros(0, int)]))[:most]
