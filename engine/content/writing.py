"""Writing TOML in which tables keep their order, since that of spawners and measures matters."""

import json
import re
from typing import Any

from engine.content.layers import Tables

WIDTH = 100  # A table that is no wider stands on one line.


def document(tables: Tables) -> str:
    """A whole file."""
    return "\n".join(_lines(tables, ())).strip() + "\n"


def key(name: str) -> str:
    """One step of a key, in quotes if it needs them."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else inline(name)


def inline(value: Any) -> str:
    """A value on one line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key(name)} = {inline(v)}" for name, v in value.items()) + " }" if value else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return (
        json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        if isinstance(value, str | bool)
        else str(value)
    )


def _lines(table: Tables, header: tuple[str, ...]) -> list[str]:
    lines: list[str] = []
    sections: list[str] = []
    for name, value in table.items():
        line = f"{key(name)} = {inline(value)}"
        if isinstance(value, dict) and (not header or len(line) > WIDTH or sections):
            sections += _lines(value, (*header, name))
        else:
            lines.append(line)
    title = ["", f"[{'.'.join(map(key, header))}]"] if header and (lines or not sections) else []
    return title + lines + sections
