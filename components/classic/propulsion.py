"""The motors of ported scenes: by throttle, by a switch, and adrift."""

from typing import Literal

import numpy as np

from components.body.motor import Motor
from components.component import Array, Column, State, column, setting
from components.pose import Pose


class Throttle(Motor):
    """Keeps its speed, forward or backward, until `accelerate` changes it. `turn` runs from right to left."""

    type: Literal["throttle"] = setting("throttle", "The outputs are a turn and a change of speed.")
    turn: Column = column(180.0, "The fastest turn, in degrees a second.", low=0, high=1e5)
    acceleration: Column = column(1.0, "What an output of 1 adds, in metres a second each second.", low=0, high=1e6)
    overflow: Literal["clamp", "wrap"] = setting(
        "clamp", "A turn or a speed past its limit stops there, or is replaced by its signed remainder."
    )

    pace = State("The speed along its heading, in metres a second.")

    def actions(self) -> list[str]:
        return ["turn", "accelerate"]

    @staticmethod
    def command(motor: Motor, pose: Pose, swerve: Array, effort: Array, step: float) -> None:
        throttle: Throttle = motor  # type: ignore[assignment]
        wanted = effort * throttle.speed * (1 - 1e-6)  # Short of the limit, which rounding would wrap past.
        throttle.outputs[:, 0] = (swerve / (throttle.turn * np.radians(step) + 1e-12)).clip(-1, 1)
        throttle.outputs[:, 1] = ((wanted - throttle.pace) / (throttle.acceleration * step + 1e-12)).clip(-1, 1)


class Switch(Motor):
    """Moves straight on at `speed` while `go` is above 0, and stands otherwise. It cannot turn."""

    type: Literal["switch"] = setting("switch", "On or off.")

    def actions(self) -> list[str]:
        return ["go"]

    @staticmethod
    def command(motor: Motor, pose: Pose, swerve: Array, effort: Array, step: float) -> None:
        motor.outputs[:, 0] = 2 * effort - 1


class Adrift(Motor):
    """Moves along its heading at `speed`, for ever. It takes no outputs; steering rules can turn it."""

    type: Literal["drift"] = setting("drift", "Always on.")

    @staticmethod
    def command(motor: Motor, pose: Pose, swerve: Array, effort: Array, step: float) -> None:
        pose.heading = (pose.heading + swerve + np.pi) % (2 * np.pi) - np.pi
