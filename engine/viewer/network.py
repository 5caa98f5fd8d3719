"""A brain as a picture: inputs on the left, outputs on the right, and what is active lit."""

from itertools import groupby

import numpy as np
from PIL.Image import Image

from components.component import Array
from components.genomes.diagram import describe
from components.heritage import Genome
from components.kind import Kind
from engine.viewer.palette import CARD, FAINT, WELL, signed
from engine.viewer.retinas import WIDTH
from engine.viewer.sheet import PAD, Sheet

MOST_LINKS = 110  # The strongest, shared evenly among the levels.
MOST_INPUTS = 80  # With more, only those that a drawn link starts from.
HEIGHT, TOP, LEFT, RIGHT = 236, 30, 84, WIDTH - 104


class Network:
    """One genome, laid out once."""

    def __init__(self, kind: Kind, genome: Genome) -> None:
        self.genome, diagram = genome, describe(kind, genome)
        roles, levels = np.array(diagram.roles), diagram.level[diagram.target]
        each = MOST_LINKS // max(len(np.unique(levels)), 1) + 1
        strongest = [np.flatnonzero(levels == level)[:each] for level in np.unique(levels)]
        links = np.concatenate([*strongest, np.zeros(0, int)])[:MOST_LINKS]
        senses = diagram.level == 0
        shown = (roles == "output") | (senses & (senses.sum() <= MOST_INPUTS))
        shown[diagram.source[links]] = shown[diagram.target[links]] = True
        nodes = np.flatnonzero(shown)
        self._roles, self._index = roles[nodes], diagram.index[nodes]
        self._names = [diagram.names[node] for node in nodes.tolist()]
        self._source, self._target = (
            nodes.searchsorted(diagram.source[links]),
            nodes.searchsorted(diagram.target[links]),
        )
        self._weight = diagram.weight[links] / abs(diagram.weight[links]).max(initial=1e-9)
        self._places, self._radii = self._lay_out(diagram.level[nodes])
        hidden = np.count_nonzero(np.bincount(diagram.target, minlength=len(roles))[roles == "hidden"])
        self._summary = f"{hidden:,} hidden; {len(links)} of {len(diagram.weight):,} links"

    def card(self, inputs: Array, activity: Array, scale: float) -> Image:
        """A link is as bright as the signal that it carries: orange if positive, blue if negative."""
        sheet, roles, places = Sheet(WIDTH, HEIGHT, scale, "THINKS", smooth=True), self._roles, self._places
        sheet.text(WIDTH - PAD, 7, self._summary, FAINT, size=11, align=1)
        values, sensed, fired = np.ones(len(roles)), roles == "input", (roles == "hidden") | (roles == "output")
        values[sensed], values[fired] = inputs[self._index[sensed]], activity[self._index[fired]]
        values = np.nan_to_num(values).clip(-1, 1)
        signals = self._weight * values[self._source]
        signals, values = (np.copysign(abs(each) ** 0.6, each) for each in (signals, values))  # Faint ones show too.
        for link in np.argsort(abs(signals)).tolist():
            (x, y), (u, v), signal = places[self._source[link]], places[self._target[link]], signals[link]
            bend = [(x - 6 - abs(y - v) / 6, (y + v) / 2)] if x == u else []
            sheet.line([(x, y), *bend, (u, v)], signed(1.1 * signal, WELL), 0.6 + 1.1 * abs(signal))
        for (x, y), radius, value in zip(places, self._radii, values.tolist(), strict=True):
            sheet.dot(x, y, radius, signed(value), CARD if radius > 2.5 else None)
        self._label(sheet)
        return sheet.finish()

    def _lay_out(self, levels: Array) -> tuple[list[tuple[float, float]], list[float]]:
        columns = np.where(self._roles == "output", levels.max() + 1, levels)
        columns = np.unique(np.r_[0, columns], return_inverse=True)[1][1:]
        y, radii = np.zeros(len(columns)), np.zeros(len(columns))
        for column in np.unique(columns):
            count, room = (columns == column).sum(), HEIGHT - TOP - 8
            y[columns == column] = TOP + room * (np.arange(count) + 0.5) / count
            radii[columns == column] = np.clip(0.5 * room / count, 1.4, 5.5)
        x = LEFT + (RIGHT - LEFT) * columns / max(columns.max(), 1)
        return list(zip(x.tolist(), y.tolist(), strict=True)), radii.tolist()

    def _label(self, sheet: Sheet) -> None:
        """Each output, and each input or else each sense, where there is room."""
        named = list(zip(self._names, self._roles, (y for _, y in self._places), strict=True))
        inputs = [(name, y) for name, role, y in named if role in ("input", "bias")]
        if len(inputs) > 15:
            senses = groupby(inputs, lambda each: ".".join(part for part in each[0].split(".")[:2] if part.isalpha()))
            inputs = [(sense, float(np.mean([y for _, y in group]))) for sense, group in senses]
        outputs = [(name, y) for name, role, y in named if role == "output"]
        for labels, x, align, room in ((inputs, LEFT - 8, 1, LEFT - 12), (outputs, RIGHT + 9, 0, WIDTH - RIGHT - 10)):
            free = 0.0
            for name, y in labels:
                if y >= free:
                    sheet.text(x, y - 7, name, FAINT, size=10, align=align, room=room)
                    free = y + 10
