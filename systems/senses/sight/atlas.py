"""The OpenGL renderer: every eye is a tile of an atlas, each page of which is one draw call and one read-back."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from components.component import Array
from components.eye import Eye
from systems.senses.sight.canvas import WIDTH, Canvas, NoOpenGL
from systems.senses.sight.optics import PATCH, Optics, Tiles, View
from systems.senses.sight.rays import sift

LARGEST_SPRITE = 32  # Pixels. Drivers allow at least twice this.


class Shelf(NamedTuple):
    """Some viewers of one view, side by side in rows of tiles."""

    view: View
    viewers: slice
    top: int  # Its first row of pixels.
    corners: Array  # As in `Tiles`.


class Page(NamedTuple):
    sprites: Array
    height: int
    shelves: list[Shelf]


def lay_out(views: list[View], tallest: int) -> list[Page]:
    """Needs no OpenGL, so any thread can do it."""
    pages = []
    for view in views:
        sift(view.optics.columns, view.optics.rows, view.lenses, view.patches)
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
    """The one that all worlds of a process draw on, once it has drawn a known picture: a shader that fails draws
    nothing and raises nothing."""
    canvas = Canvas()
    patches = np.zeros(2, PATCH)  # Two spheres dead ahead of a 3 by 3 eye. The nearer one is drawn first.
    patches["start"][:, 1], patches["paint"] = (0.5, 0.75), (0x4080C0, 0xFFFFFF)
    patches["radius"], patches["solid"], patches["box"] = 0.1, 1, (0, 3, 0, 3)
    optics, lenses = Optics.of(Eye.model_validate({"columns": 3, "rows": 3})), np.full((1, 3), 0.5, np.float32)
    (page,) = lay_out([View(optics, lenses, patches, np.zeros(0), slice(0), texture=True)], canvas.tallest)
    draw(page, canvas)  # The first frame can be blank.
    if draw(page, canvas)[0].canvas[:3, :3].tolist() != [[0, 0, 0], [0, 0xFF306090, 0], [0, 0, 0]]:
        raise NoOpenGL(f"the OpenGL driver ({canvas.driver}) drew a test picture wrongly")
    return canvas


def _pages(views: list[View], tallest: int) -> Iterator[tuple[list[Shelf], int]]:
    """Shelves and the height they fill. There is one page, unless it would be taller than the driver allows."""
    shelves: list[Shelf] = []
    top, tallest = 0, tallest - tallest // 16  # The canvas keeps some room to grow.
    for view in views:
        optics, lenses, across, done = view.optics, view.lenses, WIDTH // view.optics.columns, 0
        while done < len(lenses):
            if top + optics.rows > tallest:
                yield shelves, top
                shelves, top = [], 0
            taken = min(len(lenses) - done, (tallest - top) // optics.rows * across)
            shelves.append(Shelf(view, slice(done, done + taken), top, np.empty((taken, 2), np.int32)))
            top, done = top + -(-taken // across) * optics.rows, done + taken
    if shelves:
        yield shelves, top


@njit(cache=True, nogil=True, error_model="numpy")
def _sprites(
    columns: int, rows: int, lenses: Array, patches: Array, first: int, top: int, corners: Array, out: Array, count: int
) -> int:
    """Places a shelf's tiles, and covers each patch's box with squares that stay inside its tile."""
    across = WIDTH // columns
    for tile in range(len(corners)):
        corners[tile, 0], corners[tile, 1] = top + tile // across * rows, tile % across * columns
    for p in range(len(patches)):
        patch = patches[p]
        tile, (left, right, upper, lower) = patch.viewer - first, patch.box
        if not 0 <= tile < len(corners):
            continue
        thin, long = min(right - left, lower - upper), max(right - left, lower - upper)
        side = min(long, max(2 * thin, 4), columns, rows, LARGEST_SPRITE)
        step, drop, elevation = lenses[patch.viewer, 0], lenses[patch.viewer, 1], lenses[patch.viewer, 2]
        y = upper
        while y < lower:
            x, row = left, min(y, rows - side)
            while x < right:
                if count < len(out):
                    column = min(x, columns - side)
                    out[count, 0], out[count, 1] = (
                        corners[tile, 1] + column + side / 2,
                        corners[tile, 0] + row + side / 2,
                    )
                    out[count, 2], out[count, 3] = side, patch.paint
                    for k in range(3):
                        out[count, 4 + k], out[count, 8 + k] = patch.start[k], patch.axis[k] * patch.length
                    out[count, 7], out[count, 11] = patch.radius, patch.solid
                    out[count, 12], out[count, 13] = (column - (columns - 1) / 2) * step, elevation - row * drop
                    out[count, 14], out[count, 15] = step, -drop
                count, x = count + 1, x + side
            y += side
    return count
