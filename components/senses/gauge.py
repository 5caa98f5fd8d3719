"""Any measure as a sense."""

from typing import Literal

from components.component import Component, State, setting
from components.values import MeasureName


class Gauge(Component):
    """A measure as a sense, with one channel, `value`. The control for `gauges.NAME` is called `no-NAME`."""

    key = "gauges"
    named = True
    apart = True

    measure: MeasureName = setting(..., "What it reads.")
    reads: Literal["now", "so_far"] = setting(
        "now", "This frame's sample or the events since the last reading, times `scale`; or the result so far."
    )
    unit: float = setting(1.0, "The amount that reads as 1.", ge=1e-9, le=1e9)

    counted = State("The events that it has already read.")

    def senses(self) -> list[str]:
        return ["value"]
