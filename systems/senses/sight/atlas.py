"""The OpenGL renderer: every eye is a tile of an atlas, each page of which is one draw call and one read-back."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from components.component import Array
from components.senses.eye import Eye
from systems.senses.sight.canvas import WIDTH, Canvas, NoOpenGL
from systems.senses.sight.optics import PATCH, Optics, Sight, Tiles
from systems.senses.sight.rays import trim

LARGEST_SPRITE = 32  # Pixels. Drivers allow at least twice this.
WIDEST_SPRITE = 0.6  # Radians from its first ray to its last, within which the fragment shader's sines hold.
ACROSS, DOWN = 4, 2  # Pixels that a software rasteriser shades at once. Tiles line up with such runs.


class Shelf(NamedTuple):
    """Some viewers of one view, side by side in rows of tiles."""

    view: Sight
    viewers: slice
    top: int  # Its first row of pixels.
    corners: Array  # As in `Tiles`.


class Page(NamedTuple):
    sprites: Array
    height: int
    shelves: list[Shelf]


def lay_out(views: list[Sight], tallest: int) -> list[Page]:
    """Arranges the views' tiles on pages for drawing. It needs no OpenGL, so any thread can do it."""
    pages = []
    for view in views:
        trim(view.optics.columns, view.optics.rows, view.lenses, view.patches)
    for shelves, height in _pages(views, tallest):
        sprites, count = np.empty((2 * sum(len(shelf.view.patches) for shelf in shelves), 16), np.float32), 0
        for view, viewers, top, corners in shelves:
            tiles = view.optics.columns, view.optics.rows, view.lenses, view.patches, viewers.start, top, corners
            while (total := _sprites(*tiles, sprites, count)) > len(sprites):
                sprites = np.resize(sprites, (total + total // 2, 16))
            count = total
        pages.append(Page(sprites[:count], height, shelves))
    return pages


def draw(page: Page, canvas: Canvas) -> list[Tiles]:
    pixels = canvas.draw(page.sprites, page.height)
    return [Tiles(shelf.view, shelf.viewers, pixels, shelf.corners) for shelf in page.shelves]


@cache
def shared_canvas() -> Canvas:
    """The canvas that all worlds of a process draw on.

    It is first tested with a known picture, since a shader that fails draws nothing and raises nothing.
    """
    canvas = Canvas()
    patches = np.zeros(2, PATCH)  # Two spheres dead ahead of a 3 by 3 eye. The nearer one is drawn first.
    patches["start"][:, 1], patches["paint"] = (0.5, 0.75), (0x4080C0, 0xFFFFFF)
    patches["radius"], patches["solid"], patches["box"] = 0.1, 1, (0, 3, 0, 3)
    optics, lenses = Optics.of(Eye.model_validate({"columns": 3, "rows": 3})), np.full((1, 3), 0.5, np.float32)
    (page,) = lay_out([Sight(optics, lenses, patches, np.zeros(0), slice(0), texture=True)], canvas.tallest)
    draw(page, canvas)  # The first frame can be blank.
    if draw(page, canvas)[0].canvas[:3, :3].tolist() != [[0, 0, 0], [0, 0xFF306090, 0], [0, 0, 0]]:
        raise NoOpenGL(f"the OpenGL driver ({canvas.driver}) drew a test picture wrongly")
    return canvas


def _pages(views: list[Sight], tallest: int) -> Iterator[tuple[list[Shelf], int]]:
    """Shelves and the height they fill. There is one page, unless it would be taller than the driver allows."""
    shelves: list[Shelf] = []
    top, tallest = 0, tallest - tallest // 16  # The canvas keeps some room to grow.
    for view in views:
        wide, high = _padded(view.optics.columns, view.optics.rows)
        across, done = WIDTH // wide, 0
        while done < len(view.lenses):
            if top + high > tallest:
                yield shelves, top
                shelves, top = [], 0
            taken = min(len(view.lenses) - done, (tallest - top) // high * across)
            shelves.append(Shelf(view, slice(done, done + taken), top, np.empty((taken, 2), np.int32)))
            top, done = top + -(-taken // across) * high, done + taken
    if shelves:
        yield shelves, top


@njit(cache=True)
def _padded(columns: int, rows: int) -> tuple[int, int]:
    return columns + -columns % ACROSS, rows + -rows % DOWN


@njit(cache=True, inline="always")
def _start(low: int, high: int, side: int, run: int) -> int:
    """Where squares begin that cover low:high. That is at the start of a run, unless it takes one square more."""
    early = low & -run
    if high - low <= side:
        return early if high - early <= side else low
    return early if side == ACROSS or (high - early - 1) // side == (high - low - 1) // side else low


@njit(cache=True, nogil=True, error_model="numpy")
def _sprites(
    columns: int, rows: int, lenses: Array, patches: Array, first: int, top: int, corners: Array, out: Array, count: int
) -> int:
    """Places a shelf's tiles, and covers each patch's box with squares that stay inside its tile."""
    wide, high = _padded(columns, rows)
    across = WIDTH // wide
    for tile in range(len(corners)):
        corners[tile, 0], corners[tile, 1] = top + tile // across * high, tile % across * wide
    for p in range(len(patches)):
        patch = patches[p]
        tile, (left, right, upper, lower) = patch.viewer - first, patch.box
        if left == right or not 0 <= tile < len(corners):
            continue
        step, drop, elevation = lenses[patch.viewer, 0], lenses[patch.viewer, 1], lenses[patch.viewer, 2]
        thin, long = min(right - left, lower - upper), max(right - left, lower - upper)
        side = -(-long // (long // thin)) if thin >= ACROSS else min(long, ACROSS)
        side = min(side, wide, high, LARGEST_SPRITE, int(1 + WIDEST_SPRITE / max(step, drop)))
        y = _start(upper, lower, side, DOWN)
        while y < lower:  # A range with a step would cost a division.
            x = _start(left, right, side, ACROSS)
            while x < right:
                if count < len(out):
                    row, column = min(y, high - side), min(x, wide - side)
                    out[count, 0] = corners[tile, 1] + column + side / 2
                    out[count, 1] = corners[tile, 0] + row + side / 2
                    out[count, 2], out[count, 3] = side, patch.paint
                    for k in range(3):
                        out[count, 4 + k], out[count, 8 + k] = patch.start[k], patch.axis[k] * patch.length
                    out[count, 7], out[count, 11] = patch.radius, patch.solid
                    out[count, 12] = (column + (side - columns) / 2) * step
                    out[count, 13] = elevation - (row + (side - 1) / 2) * drop
                    out[count, 14], out[count, 15] = step, -drop
                count, x = count + 1, x + side
            y += side
    return count
