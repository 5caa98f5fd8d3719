"""Voices make waves, and ears hear them."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from components.component import Array, Column, Component, KindName, State, column, setting
from components.scene.kind import Kind
from components.scene.scene import Scene
from components.values import Draws


class Wave(Component):
    """A ring of sound. It grows at a steady speed, and its loudness falls by e with each fade length."""

    speed: float = setting(100.0, "Metres a second.", gt=0, le=1e6)
    fade: float = setting(10.0, "The fade length, in metres.", gt=0, le=1e6)
    fades: float = setting(3.0, "It is dropped after this many fade lengths.", gt=0, le=100)

    radius = State("How far it has spread, in metres.")
    loudness = State("At its source.")
    channel = State("Its frequency channel.", dtype=np.int64)


class Voice(Component):
    """A source of sound."""

    control = "mute"

    wave: KindName = setting("wave", "The kind of its waves, which must have a `wave` component.")
    loudness: Column = column(1.0, "At the source; for a call, the loudest.", low=0)
    every: Column = column(1.0, "Seconds between pulses; for a call, the least.", low=0)
    channel: Column = column(0.0, "Its frequency channel, counted from 0.", low=0, high=63)

    ready = State("The first frame in which it can sound again.", dtype=np.int64)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        if self.wave not in scene.kinds or not scene.kinds[self.wave].find(Wave):
            yield "wave", f"a voice needs a kind for its waves; add `wave = {{}}` under [kinds.{self.wave}]"


class Pulse(Voice):
    """Sounds at a steady beat, from a random point of its first period."""

    type: Literal["pulse"] = "pulse"

    phase = State("The share of a period that passes before its first pulse.")

    def begin(self, new: dict[str, Array], rng: Draws) -> None:
        new["phase"][:] = rng.random(len(new["phase"]))


class Call(Voice):
    """Sounds while the brain's `call` is above zero, the louder the higher."""

    type: Literal["call"] = "call"
    quietest: Column = column(0.0, "The loudness of a call just above zero.", low=0)
    channels: int = setting(1, "With more than one, `pitch` picks among this many, from `channel` up.", ge=1, le=64)

    calling = State("1 while `call` is above zero.")

    def actions(self) -> list[str]:
        return ["call", "pitch"] if self.channels > 1 else ["call"]


class Ear(Component):
    """An ear on the body's rim. It hears each wave once, as the wave crosses it, at the loudness for that distance."""

    key = "ears"
    named = True
    control = "deaf"

    side: float = setting(90.0, "Where it sits, in degrees anticlockwise from ahead.", ge=-360, le=360)
    channels: int = setting(1, "How many frequency channels it tells apart. Higher ones go unheard.", ge=1, le=64)
    shade: bool = setting(True, "The head shades it: the gain is (1 + cos θ) / 2, from its outward direction.")
    hold: float = setting(1.0, "What it heard decays with this time constant, in seconds; 0 for none.", ge=0, le=1e6)
    gain: Column = column(1.0, "Multiplies what it hears.", low=0)

    level = State("What it holds on each channel.", lambda ear: (ear.channels,))
    mount = State("Where it was in the last frame, from the body's centre.", (2,))

    def senses(self) -> list[str]:
        return [str(channel) for channel in range(self.channels)]
