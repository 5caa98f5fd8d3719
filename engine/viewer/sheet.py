"""A card of the overlay, drawn with Pillow. Text is only ever text: nothing in it is read as markup."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from components.component import Array
from engine.viewer.palette import CARD, FAINT, INK, WELL, Color

PAD = 12
FINE = 2  # Shapes are drawn this many times as large and then reduced, which smooths them.
Point = tuple[float, float]


class Sheet:
    """Its units are the pixels of a 1280x720 window; `scale` turns them into those of the real one."""

    def __init__(self, width: float, height: float, scale: float, heading: str = "", *, smooth: bool = False) -> None:
        self.width, self.height, self.scale, self._fine = width, height, scale, FINE if smooth else 1
        self._size = round(width * scale), round(height * scale)
        self._image = Image.new("RGB", (self._size[0] * self._fine, self._size[1] * self._fine), CARD)
        self._pen, self._k = ImageDraw.Draw(self._image), scale * self._fine
        self._last: list[tuple[Image.Image | Color, tuple[int, int], Image.Image | None]] = []  # Pasted unreduced.
        if heading:
            self.text(PAD, 7, heading, FAINT, bold=True, size=11)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        color: Color = INK,
        *,
        size: float = 12,
        bold: bool = False,
        align: float = 0,
        room: float = 0,
    ) -> float:
        """Writes a line from its top, and returns its width. `align` is 0 for the left, 1 for the right."""
        mask = _written(text, round(size * self.scale), bold, round((room or self.width - 2 * PAD) * self.scale))
        self._last.append((color, (round(x * self.scale - align * mask.width), round(y * self.scale)), mask))
        return mask.width / self.scale

    def line(self, points: Sequence[Point], color: Color, width: float = 1) -> None:
        self._pen.line([(x * self._k, y * self._k) for x, y in points], color, max(round(width * self._k), 1))

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        self._pen.polygon([(x * self._k, y * self._k) for x, y in points], color)

    def box(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        k = self._k
        self._pen.rectangle((x * k, y * k, x * k + max(width * k - 1, 0), y * k + max(height * k - 1, 0)), color)

    def bar(self, x: float, y: float, width: float, value: float, color: Color, *, signed: bool = False) -> None:
        """A gauge from 0 to 1, or from -1 to 1."""
        self.box(x, y, width, 8, WELL)
        zero, span = (x + width / 2, width / 2) if signed else (x, width)
        if abs(reach := span * min(1.0, max(-1.0 * signed, value))) > 0.3:
            self.box(min(zero, zero + reach), y, abs(reach), 8, color)

    def dot(self, centre: Sequence[float], radius: float, color: Color, rim: Color | None = None) -> None:
        self._pen.circle([each * self._k for each in centre], radius * self._k, color, rim, self._fine)

    def pixels(self, x: float, y: float, width: float, height: float, picture: Array) -> None:
        """Enlarges (rows, columns, 3) uint8 with no smoothing."""
        size = max(round(width * self.scale), 1), max(round(height * self.scale), 1)
        image = Image.fromarray(picture).resize(size, Image.Resampling.NEAREST)
        self._last.append((image, (round(x * self.scale), round(y * self.scale)), None))

    def finish(self) -> Image.Image:
        image = self._image.reduce(self._fine) if self._fine > 1 else self._image
        for paint, place, mask in self._last:
            image.paste(paint, place, mask)
        image.putalpha(_outline(self._size, round(7 * self.scale)))
        return image


def wrapped(text: str, width: float, size: float = 12) -> list[str]:
    """Lines that fit a width. A word that is too long is broken."""
    lines, font = [], _font(round(size), False)
    for rest in text.splitlines():
        while (fit := _fitting(rest, font, 0.96 * width)) < len(rest):
            cut = rest.rfind(" ", 1, fit + 1) + 1 or max(fit, 1)
            lines.append(rest[:cut])
            rest = rest[cut:]
        lines.append(rest)
    return lines


def measure(text: str, size: float = 12, *, bold: bool = False) -> float:
    return 1.04 * _written(text, round(size), bold, 10_000).width


def _fitting(text: str, font: ImageFont.FreeTypeFont, room: float) -> int:
    """How many of the first characters fit."""
    for count, character in enumerate(text):
        if (room := room - _advance(character, font)) < 0:
            return count
    return len(text)


@lru_cache(maxsize=4096)
def _advance(character: str, font: ImageFont.FreeTypeFont) -> float:
    return font.getlength(character)


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    spec = find_spec("matplotlib")  # Its DejaVu has most alphabets, and it is too slow to import for a path.
    assert spec and spec.origin
    path = Path(spec.origin).parent / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=2048)
def _written(text: str, size: int, bold: bool, room: int) -> Image.Image:
    font, text = _font(size, bold), "".join(each if each.isprintable() else " " for each in text)
    if _fitting(text, font, room) < len(text):
        text = text[: _fitting(text, font, room - size)] + "…"
    mask = Image.new("L", (int(sum(_advance(each, font) for each in text)) + 2, round(1.35 * size)))
    x = 0.0
    for character in text:  # From cached glyphs: FreeType would take a millisecond for each changed line.
        mask.paste(255, (round(x) - size, 0), _glyph(character, font))
        x += _advance(character, font)
    return mask


@lru_cache(maxsize=4096)
def _glyph(character: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    glyph = Image.new("L", (3 * int(font.size), 2 * int(font.size)))
    ImageDraw.Draw(glyph).text((font.size, 0), character, 255, font)
    return glyph


@lru_cache(maxsize=64)
def _outline(size: tuple[int, int], radius: int) -> Image.Image:
    mask = Image.new("L", (size[0] * FINE, size[1] * FINE))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * FINE, 255)
    return mask.reduce(FINE)
