"""Senses of a creature's own state: what it ate, which way it faces, where it has gone, and when it is."""

from components.component import Component, State, setting


class Taste(Component):
    """The energy of the last meal, held until the next."""

    hold: float | None = setting(None, "Makes it fade, with this time constant in seconds.", gt=0, le=1e9)
    last = State("The last meal's energy.")
    frame = State("The frame of that meal.", start=-1)

    def senses(self) -> list[str]:
        return ["last"]


class Compass(Component):
    """The direction that it faces."""

    def senses(self) -> list[str]:
        return ["east", "north"]


class Odometer(Component):
    """Where it is, reckoned from where it was born."""

    unit: float = setting(100.0, "The metres that read as 1.", gt=0, le=1e9)

    way = State("Metres from its birthplace.", (2,))

    def senses(self) -> list[str]:
        return ["east", "north"]


class Clock(Component):
    """World time, as the two ends of a turning hand."""

    period: float = setting(120.0, "Seconds in one turn.", gt=0, le=1e9)

    def senses(self) -> list[str]:
        return ["sin", "cos"]
