"""An eye: from a fan of five rays to a colour camera."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from components.body.skeleton import check_mount
from components.component import Column, Component, KindName, Name, column, setting
from components.scene.kind import Kind

SKY, GROUND, SHADOW = 0x99B2E5, 0x808080, 0x4D4D4D  # 0xRRGGBB
MOST_PIXELS = 256 * 256

Metres = Annotated[float, Field(ge=-1000, le=1000)]


class Eye(Component):
    """A grid of rays, evenly spaced in bearing and elevation. Row 0 is the top and column 0 the left.

    An eye of one row is planar: it sees things as if from above, whatever their height.
    """

    key = "eyes"
    named = True
    control = "blind"

    width: int = setting(9, "Pixels across.", ge=1, le=1024, alias="columns")
    rows: int = setting(1, f"Pixels down; at most {MOST_PIXELS:,} in all. One row makes it planar.", ge=1, le=1024)
    fov: Column = column(90.0, "Degrees from its left edge to its right.", 0.1, 360)
    vertical_fov: float | None = setting(None, "Degrees from top to bottom. Default: square pixels.", ge=0.1, le=180)
    height: float = setting(0.5, "Metres above the entity's base.", ge=0.01, le=1000)
    pitch: float = setting(0.0, "Degrees above the horizon; negative looks down.", ge=-90, le=90)
    yaw: float = setting(0.0, "Degrees to the left of the heading.", ge=-360, le=360)
    offset: tuple[Metres, Metres] = setting((0.0, 0.0), "Metres to the right of the entity's centre, and ahead of it.")
    on: Name | None = setting(None, "The part of the `skeleton` that carries and turns it. It stays level.")
    range: float = setting(25.0, "Metres beyond which it sees nothing.", ge=0.001, le=1e5)
    channels: Literal["color", "nearness", "kinds"] = setting(
        "color",
        "What a pixel gives: red, green and blue, less those of the empty view; nearness, from 0 at `range` to 1 at "
        "the eye; or a nearness for each kind in `sees`.",
    )
    sees: list[KindName] = setting([], "The kinds that `kinds` tells apart. Others only block the view.", max_length=64)
    wide: bool | None = setting(None, "Fatten far things, so that none slips between rays. Default: if planar.")
    shadows: bool = setting(True, "Whether a colour eye of several rows sees shadows.")
    renderer: Literal["texture", "rays"] = setting("texture", "Draw it with OpenGL, or cast its rays without.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.width * self.rows > MOST_PIXELS:
            raise ValueError(f"`columns` times `rows` must be at most {MOST_PIXELS:,}")
        if self.channels == "kinds" and not self.sees:
            raise ValueError('with `channels = "kinds"`, list them in `sees`')
        if self.channels != "kinds" and self.sees:
            raise ValueError('`sees` needs `channels = "kinds"`')
        if len(set(self.sees)) < len(self.sees):
            raise ValueError("`sees` names a kind twice")
        return self

    def fit(self, kind: Kind) -> None:
        check_mount(kind, self.on)

    def senses(self) -> list[str]:
        return _channels(self.channels, self.rows, self.width, tuple(self.sees)).copy()


@lru_cache(maxsize=64)
def _channels(channels: str, rows: int, columns: int, sees: tuple[str, ...]) -> list[str]:
    if channels == "kinds":
        return [f"{kind}.{pixel}" for kind in sees for pixel in range(rows * columns)]
    parts = (".r", ".g", ".b") if channels == "color" else ("",)
    return [f"{row}.{across}{part}" for row in range(rows) for across in range(columns) for part in parts]
