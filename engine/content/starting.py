"""The commented file that `new` writes."""

import re
import textwrap
from collections.abc import Iterator

from engine.content.layers import Tables
from engine.content.loading import Content
from engine.content.scaling import dump
from engine.content.shapes import Shape, scene_shape
from engine.content.writing import inline, key

HEAD = """\
# A scene to make your own, written out from {name}. Units are metres, seconds and degrees.
# A setting behind a # shows its default. `formicary check FILE` finds mistakes, and `formicary FILE` plays it.
# Most numbers of a kind can also be drawn, {{ uniform = [1, 2] }}, eased, {{ from = 1, to = 2, generations = 30 }},
# or inherited, {{ gene = [1, 2] }}. For completion in an editor, see `formicary schema`.
"""


def starter(content: Content) -> str:
    """A file that plays as the content does and needs no other, with what each setting means beside it."""
    written, cases = content.as_written()
    full = dump(content.unscaled())
    lines = [HEAD.format(name=inline(content.name)), *_commented(written, full, scene_shape(), ())]
    for name, overlay in cases.items():
        lines += ["", _noted(f"[cases.{key(name)}]", f"Changes that `--case {name}` lays over the rest.")]
        lines += _dotted(overlay, "")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def _commented(written: Tables, full: Tables, shape: Shape, header: tuple[str, ...]) -> list[str]:
    model = shape.model(full)
    lines, sections = [], []
    for name in dict.fromkeys([*written, *full]):
        inner, value = shape.child(full, name), written.get(name, full.get(name))
        section = isinstance(value, dict) and not inner.drawn
        if section and name in written and (inner.models or (inner.entries and inner.entries.models)):
            sections += _commented(written[name], full.get(name, {}), inner, (*header, name))
        elif name in written:
            lines.append(_noted(f"{key(name)} = {inline(value)}", inner.about))
        elif name != "type" and header[:1] not in [("spawn",), ("measures",)] and len(inline(value)) < 70:
            lines.append(_noted(f"# {key(name)} = {inline(value)}", inner.about))
    if not header or (sections and not lines):
        return lines + sections
    about = (model.__doc__ or "").partition("\n")[0] if model and header[0] == "kinds" else shape.about
    return ["", _noted(f"[{'.'.join(map(key, header))}]", about), *lines, *sections]


def _noted(line: str, about: str) -> str:
    if len(line.ljust(34)) + len(about) < 116:
        return f"{line:34}  # {about}" if about else line
    return "\n".join([*(f"# {part}" for part in textwrap.wrap(about, 118)), line])


def _dotted(tables: Tables, prefix: str) -> Iterator[str]:
    for name, value in tables.items():
        if isinstance(value, dict) and value and (len(value) == 1 or len(inline(value)) > 70):
            yield from _dotted(value, f"{prefix}{key(name)}.")
        else:
            yield f"{prefix}{key(name)} = {inline(value)}"
