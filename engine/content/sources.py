"""Finding and reading content: shipped scenes, files, their `extends`, and `--set`."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli

from components.errors import BadInput
from engine.content import limits
from engine.content.layers import Layer, Tables
from engine.content.positions import COMMENT, STRING
from engine.content.problems import Complaint, refusal, shown, suggestion, trace

SHIPPED = Path(__file__).resolve().parents[2] / "content"  # Not by import, which a user's `content` would answer.
DECIMAL_COMMA = "write decimals with a point and no commas: 0.5, not 0,5, and 1000, not 1,000"
_CAUSES = {  # What a line that is not TOML may hold, outside its strings and comments.
    "^```": "remove the Markdown fence around the text",
    r"=\s*[-+]?\d+,\d": DECIMAL_COMMA,
    "[\u2018\u2019\u201c\u201d\u201e]": 'use straight quotes ("), not curly ones',
    "[\u00a0\u2000-\u200b\u202f\ufeff]": "replace the no-break or invisible space with a plain one",
    "[\u2013\u2212]": "use a plain hyphen (-) as the minus sign",
    r"[^\W\x00-\x7f]": 'put a name with accents in quotes, as in [kinds."élan"]',
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"[=\[,]\s*[-+]?\.\d|\d\.(?!\w)": "write a digit on both sides of a decimal point, as in 0.5",
    r"=\s*(?!true|false|inf|nan)[A-Za-z]": "put text in quotes",
}


def shipped() -> dict[str, Path]:
    """The scenes that come with the engine, by name; the examples come last."""
    return {path.stem: path for folder in (SHIPPED, SHIPPED / "examples") for path in sorted(folder.glob("*.toml"))}


def locate(scene: str | Path, beside: Path = Path(), but: Path | None = None) -> Path | None:
    """The file that a path or a name stands for: the user's own first, else a shipped one."""
    inner = Path(scene).as_posix().removeprefix("content/")
    places = [beside / scene, beside / f"{scene}.toml", SHIPPED / inner, shipped().get(inner.removesuffix(".toml"))]
    found = (place.resolve() for place in places if place and os.path.isfile(place))  # noqa: PTH113 (never raises)
    return next((place for place in found if place != but), None)


def read_scene(scene: str | Path) -> dict[Path, Layer]:
    """A scene's files, each once, every one after those that it extends."""
    path = locate(scene)
    if path is None:
        advice = suggestion(Path(scene).stem, shipped())
        raise refusal([Complaint(str(scene), 0, f"no such file, and no shipped scene of that name; {advice}")])
    layers: dict[Path, Layer] = {}
    complaints = list(_follow([path], layers))
    if complaints:
        raise refusal(complaints)
    return layers


def _follow(chain: list[Path], layers: dict[Path, Layer]) -> Iterator[Complaint]:
    path = chain[-1]
    layer = _read(path)
    parents = layer.tables.get("extends", [])
    for parent in parents[: limits.FILES.most + 1] if isinstance(parents, list) else [parents]:
        found = locate(parent, path.parent, but=path) if isinstance(parent, str) else None
        message = None
        if not isinstance(parent, str):
            message = "must be a file's name in quotes, or a list of them"
        elif found in chain or (found is None and locate(parent, path.parent)):
            message = "files extend each other in a circle: " + " -> ".join(p.name for p in [*chain, found or path])
        elif found is None:
            known = [*shipped(), *(f"lib/{library.name}" for library in sorted(SHIPPED.glob("lib/*.toml")))]
            message = f"{shown(parent)} is neither beside this file nor shipped; {suggestion(parent, known)}"
        elif len(chain) > limits.EXTENDS_DEPTH.most:
            message = str(limits.EXTENDS_DEPTH)
        elif found not in layers and len(layers) + len(chain) >= limits.FILES.most:
            message = str(limits.FILES)
        elif found not in layers:
            yield from _follow([*chain, found], layers)
        if message:
            yield trace((("extends",), message), [layer])
    if isinstance(parents, list) and len(parents) > limits.FILES.most:
        yield trace((("extends",), str(limits.FILES)), [layer])
    layers[path] = layer


def _read(path: Path) -> Layer:
    source = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    try:
        if (size := path.stat().st_size) > limits.FILE_SIZE.most:
            raise refusal([Complaint(source, 0, f"it has {size:,} bytes, and {limits.FILE_SIZE}")])
        text = unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
    except OSError as error:
        raise refusal([Complaint(source, 0, f"cannot be read: {error.strerror}")]) from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise refusal(
            [Complaint(source, line, "this is not UTF-8 text; save the file with the encoding UTF-8")]
        ) from None
    return Layer(source, _parse(text, source), text)


def read_set(option: str) -> Layer:
    """One `--set KEY=VALUE`. The value is TOML, or else a bare word."""
    source = f"--set {option if len(option) < 100 else option[:97] + '...'}"
    key, equals, text = (part.strip() for part in unicodedata.normalize("NFC", option).partition("="))
    step = r'"[^"]*"|[^."]+'
    steps = [name.strip().strip('"') for name in re.findall(step, key)]
    if not equals or not re.fullmatch(rf"(?:{step})(?:\.(?:{step}))*", key) or not option.isprintable():
        raise refusal([Complaint(source, 0, "write KEY=VALUE on one line, as in world.size=[50,50]")])
    if steps[0] == "extends" or len(steps) > limits.NESTING.most:
        raise refusal(
            [Complaint(source, 0, "only a file can extend" if steps[0] == "extends" else str(limits.NESTING))]
        )
    try:
        value = _parse(f"value = {text}", source, numbered=False)["value"]
    except BadInput:
        if text.startswith(("[", "{", '"', "'")):
            raise
        value = text
    for name in reversed(steps):
        value = {name: value}
    return Layer(source, value, aim=tuple(steps))


def _parse(text: str, source: str, *, numbered: bool = True) -> Tables:
    code = re.sub(rf"(?s){STRING}|{COMMENT}", lambda match: '""' + "\n" * match[0].count("\n"), text).split("\n")

    def refuse(line: int, message: str) -> BadInput:
        written = text.split("\n")[line - 1].strip()
        quoted = f"`{written if len(written) < 100 else written[:97] + '...'}`: " if numbered and written else ""
        return refusal([Complaint(source, line * numbered, quoted + message)])

    for number, line in enumerate(code, 1):
        if re.search(rf"(?:\.[^.,=]*){{{limits.NESTING.most}}}", line):  # tomli is quadratic in a key's length.
            raise refuse(number, str(limits.NESTING))
        for numbers in re.findall(r"\[[-+\d\s,]*\]", line):
            if re.search(r"\d,\d", numbers) and re.search(r",\s+[-+\d]", numbers):
                raise refuse(number, f"this list can be read in two ways; space all its items, and {DECIMAL_COMMA}")
    try:
        tables = tomli.loads(text)
    except RecursionError:
        raise refusal([Complaint(source, 0, f"nested too deeply; {limits.NESTING}")]) from None
    except ValueError as error:
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", str(error))
        number = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        reason = str(error)[: place.start()] if place else "a number is too long"
        causes = [cause for pattern, cause in _CAUSES.items() if re.search(pattern, code[number - 1][:2000])]
        if reason.startswith(("Cannot ", "Duplicate")):
            causes = ["this key or table is already written above, and TOML allows each once"]
        raise refuse(number, f"not valid TOML ({reason[:200]})" + "".join(f"; {c}" for c in causes[:1])) from None
    if _too_deep(tables, limits.NESTING.most):
        raise refusal([Complaint(source, 0, f"nested too deeply; {limits.NESTING}")])
    return tables


def _too_deep(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_too_deep(each, levels - 1) for each in inner)
