"""From `--cases` and `--vary` to the variants of a scene that a sweep compares."""

import hashlib
import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from components.errors import BadInput
from engine import plugins
from engine.content import Content, load
from engine.content.positions import STRING

BASE = "base"  # Stands for the scene with no case, unless it has one of this name.
MOST_TREATMENTS = 1000


@dataclass(frozen=True)
class Treatment:
    factors: dict[str, str]  # `case` and each varied key, with its level as the user wrote it
    content: Content

    @property
    def label(self) -> str:
        return ", ".join(level if key == "case" else f"{key}={level}" for key, level in self.factors.items()) or BASE

    @property
    def folder(self) -> str:
        """A name that is safe on every system. A label that had to be changed for that adds a digest."""
        if re.fullmatch(r"[a-z0-9][a-z0-9_-]{3,63}", self.label) and not re.fullmatch(r"(com|lpt)\d", self.label):
            return self.label
        words = "-".join(re.findall(r"[A-Za-z0-9_]+", self.label))[-48:].lstrip("-")
        return f"{words}-{hashlib.sha256(self.label.encode()).hexdigest()[:8]}".lstrip("-")


def fingerprint(content: Content) -> str:
    """A digest of all that a scene says, with its defaults and plugins. Comments and layout do not count."""
    return hashlib.sha256(f"{content.toml()}{plugins.used(content)}".encode()).hexdigest()


def treatments(
    scene: str | Path,
    *,
    compared: Sequence[str] = (),
    vary: Sequence[str] = (),
    sets: Sequence[str] = (),
    cases: Sequence[str] = (),
    agents: int | None = None,
) -> list[Treatment]:
    """Every combination of the factors' levels, each loaded as the same `--case` and `--set` would be."""
    factors = {"case": levels("--cases", ",".join(compared))} if compared else {}
    for option in vary:
        key, equals, text = (part.strip() for part in option.partition("="))
        if not equals or key in (*factors, "case"):
            raise BadInput(f"--vary {option}: write each setting once, as in world.step=0.1,0.2; for cases, --cases")
        factors[key] = levels(f"--vary {key}", text)
    if (count := math.prod(map(len, factors.values()))) > MOST_TREATMENTS:
        raise BadInput(f"that is {count:,} treatments, and a sweep can have {MOST_TREATMENTS:,}; vary less")
    also = factors.get("case", [])
    unchanged = (None,) if BASE in load(scene, sets=sets, cases=cases, also=also).cases else (None, BASE)
    found = []
    for combination in itertools.product(*factors.values()):
        chosen = dict(zip(factors, combination, strict=True))
        case = [] if chosen.get("case") in unchanged else [chosen["case"]]
        varied = [f"{key}={level}" for key, level in chosen.items() if key != "case"]
        content = load(scene, sets=[*sets, *varied], cases=[*cases, *case], agents=agents, also=also)
        found.append(Treatment(chosen, content))
    return found


def levels(option: str, text: str) -> list[str]:
    """Splits at the commas that are outside quotes and brackets."""
    found, depth = [""], 0
    for piece in (match[0] for match in re.finditer(rf"(?s){STRING}|.", text)):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and not depth:
            found.append("")
        else:
            found[-1] += piece
    found = [level.strip() for level in found]
    if not all(found) or len(set(found)) < len(found):
        raise BadInput(f"{option}: list different values between commas, as in A,B")
    return found
