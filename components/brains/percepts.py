"""Percepts: the things that a creature's eyes, ears and memory tell it of, each with a bearing and a distance.

They are read off those senses' own channels, so they hold nothing more than the senses give, and a control that cuts
off or scrambles a channel does the same to its percepts.
"""

from components.brains.memory import Memory
from components.scene.kind import Kind
from components.senses.eye import Eye
from components.senses.sound import Ear

STRAIGHT_ON = "ahead"  # The one percept that is always there.
PLACE = "place"
COMMON = ("is", "far", "near", "ahead")  # The features that all other percepts begin with.


def seen(eye: Eye) -> list[str]:
    """The sorts of percept that an eye gives, one for each layer of its picture."""
    return [f"seen.{name}" for name in eye.sees or [eye.channels]]


def sorts(kind: Kind) -> dict[str, tuple[str, ...]]:
    """The sorts of percept that a kind can have, each with the names of its features."""
    found: dict[str, tuple[str, ...]] = {STRAIGHT_ON: ("is",)}
    for eye in kind.each(Eye).values():
        found |= dict.fromkeys(seen(eye), (*COMMON, "width", *"rgb" * (eye.channels == "color")))
    for ear in kind.each(Ear).values():
        found |= {f"heard.{channel}": COMMON for channel in range(ear.channels)}
    if (memory := kind.find(Memory)) and memory.places:
        found[PLACE] = (*COMMON, *memory.place_channels()[2:])
    return found


def sort_of_channels(kind: Kind) -> list[str | None]:
    """For each of a kind's inputs, the sort of percept that is read off it; None for an ordinary channel."""
    found: list[str | None] = []
    for part in kind.values():
        channels = part.senses()
        if isinstance(part, Eye):
            found += [name for name in seen(part) for _ in range(len(channels) // len(seen(part)))]
        elif isinstance(part, Ear):
            found += [f"heard.{channel}" for channel in channels]
        else:
            found += [PLACE if isinstance(part, Memory) and name.startswith(PLACE) else None for name in channels]
    return found
