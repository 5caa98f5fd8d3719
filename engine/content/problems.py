"""What is wrong with content, and where the user wrote it."""

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from components.errors import BadInput
from engine.content import limits
from engine.content.layers import Layer
from engine.content.shapes import Key
from engine.content.writing import inline

Problem = tuple[Key, str]  # A key, and what is wrong with it.
NAME_RULE = "a name may hold only letters, digits, _ and -, at most 64 of them, and cannot start with -"


class Complaint(NamedTuple):
    """A problem, traced to the layer that caused it."""

    source: str
    line: int
    text: str
    case: str = ""  # The case in which it arises, where its own key does not say so.

    def __str__(self) -> str:
        place = f"{self.source}, line {self.line}" if self.line else self.source
        text = f"{place}: {self.text}" + (f" (in case {self.case})" if self.case else "")
        return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def trace(problem: Problem, layers: Sequence[Layer], case: str = "") -> Complaint:
    """Blames the last of the layers that say the most of a problem's key, leaving out what was removed since."""
    key, message = problem
    reached = [layer.reach(key) for layer in layers]
    removals = [index for index, (_, value) in enumerate(reached) if value is False]
    layer = max(reversed(layers[max(removals, default=0) :]), key=lambda layer: layer.reach(key)[0])
    depth, value = layer.reach(key)
    if depth == 0:
        layer = next((layer for layer in reversed(layers) if layer.text and not layer.under), layers[0])
    found = f" = {shown(value)}" if key and depth == len(key) else ""
    text = f"{dotted(layer.under + key)}{found}: {message}".removeprefix(": ")
    return Complaint(layer.source, layer.line(key), text, "" if layer.under else case)


def refusal(complaints: Iterable[Complaint]) -> BadInput:
    """One error that lists them all, each once, in the order of their lines."""
    distinct: dict[tuple[str, int, str], Complaint] = {}
    for complaint in complaints:
        distinct.setdefault(complaint[:3], complaint)
    sources = list(dict.fromkeys(source for source, _, _ in distinct))
    lines = [str(each) for each in sorted(distinct.values(), key=lambda c: (sources.index(c.source), c.line))]
    if len(lines) == 1:
        return BadInput(lines[0])
    most = limits.ERRORS.most
    heading = f"More than {most} errors; the first of them:" if len(lines) > most else f"{len(lines)} errors:"
    return BadInput("\n  ".join([heading, *lines[:most]]))


def dotted(key: Key) -> str:
    """A key as it would be typed, with a list's items as `[0]`."""
    steps = [f"[{step}]" if isinstance(step, int) else f".{_name(step)}" for step in key]
    return "".join(steps).removeprefix(".")


def shown(value: Any) -> str:
    """A value as TOML, cut short."""
    text = inline(value)
    return text if len(text) <= 70 else text[:67] + "..."


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant."""
    folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word[:100].casefold(), folded, 1, 0.7)
    return folded[close[0]] if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the one that was meant, or else all that there are."""
    names = list(known)
    meant = nearest(word, names)
    if meant is None:
        return "choose from " + ", ".join(names[:60]) if names else "there are none"
    cause = "upper and lower case differ, so " if meant.casefold() == word.casefold() else ""
    return f"{cause}did you mean `{meant}`?"


def _name(name: str) -> str:
    return name if re.fullmatch(r"[\w-]{1,70}", name) else shown(name)
