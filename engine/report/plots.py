"""What every plot is: a drawing as SVG, and its numbers as CSV."""

import csv
import html
import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from components.component import Array

# Okabe and Ito's colours, and Tol's muted ones for where there are many. Both suit colour-blind readers.
COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"]
MANY = ["#332288", "#88ccee", "#44aa99", "#117733", "#999933", "#ddcc77", "#cc6677", "#882255", "#aa4499"]
DASHES = ["-", "--", ":", "-."]
GREY, INK = "#9aa3ad", "#2b333b"
SMALL, WIDE = (5.2, 3.0), 10.8  # inches
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in XML or UTF-8
STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.formatter.useoffset": False,
    "grid.color": "#eceff2",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "figure.constrained_layout.use": True,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), GREY),
}


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    svg: str
    csv: str
    wide: bool


@dataclass(frozen=True)
class Tabulation:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass
class Section:
    title: str
    plots: list[Plot] = field(default_factory=list)
    tables: list[Tabulation] = field(default_factory=list)
    claims: list[tuple[str, bool]] = field(default_factory=list)  # Each verdict, and whether it is clear.
    note: str = ""


@contextmanager
def house_style() -> Iterator[None]:
    """Plots are made within this. It keeps a `$` from starting a formula, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, with its own fonts.
        yield


def plot(figure: Figure, title: str, caption: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Plot:
    drawing = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": ascii(title)}):
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = drawing.getvalue()
    svg = re.sub(r'<g id="[\w.]+"', "<g", svg[svg.index("<svg") :])  # Those ids would repeat from plot to plot.
    svg = svg.replace("<svg", f'<svg role="img" aria-label="{html.escape(title)}"', 1)
    return Plot(title, caption, svg, as_csv(columns, rows), figure.get_figwidth() > SMALL[0])


def legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Under the plot, in as many columns as fit."""
    labels = [wrapped(label, int(12 * figure.get_figwidth())) for label in entries]
    columns = max(int(12 * figure.get_figwidth()) // (max(map(len, labels)) + 7), 1)
    figure.set_figheight(figure.get_figheight() + 0.19 * (math.ceil(len(labels) / columns) - 1))
    figure.legend(list(entries.values()), labels, loc="outside lower center", ncols=columns)


def wrapped(label: str, width: int = 44) -> str:
    return textwrap.fill(writable(label), width, break_on_hyphens=False)


def writable(text: str) -> str:
    return UNWRITABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def spread(count: int, most: int) -> Array:
    """At most so many indices, evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (columns, *rows))
    return text.getvalue()


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets a quote in front."""
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + writable(value)
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else f"{value:.{10 if isinstance(value, float) else 6}g}"
    return value
