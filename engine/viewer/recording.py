"""Pictures and films of a world, with no display."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from PIL import Image

from components.component import Array
from components.errors import BadInput
from components.world import World
from engine.formats.files import replacing
from engine.viewer.camera import MODES
from engine.viewer.painter import Card, Painter
from engine.viewer.rehearsal import Rehearsal
from engine.viewer.retinas import retinas as retinas_card
from engine.viewer.surfaces import SIZE, Size, offscreen
from engine.viewer.view import View

RATES = {
    ".mp4": 30,
    ".gif": 20,
    ".png": 10,
}  # Pictures a second. For a still, the camera moves and only the last is drawn.
SIDES = (16, 4096)  # pixels


class Photographer:
    """Takes pictures of a world's first arena as it plays. `view` holds the camera and the selection."""

    def __init__(
        self, world: World, size: Size = SIZE, camera: str | None = None, *, zoom: float = 1.0, retinas: bool = False
    ) -> None:
        if camera not in (None, *MODES):
            raise BadInput(f"there is no camera `{camera}`; use one of {', '.join(MODES)}")
        if not all(SIDES[0] <= side <= SIDES[1] for side in size):
            raise BadInput(f"a picture's sides must be from {SIDES[0]} to {SIDES[1]} pixels, not {size[0]}x{size[1]}")
        self.view, self.size, self.retinas = View(world, camera, size[0] / size[1]), size, retinas
        self._time = world.time
        self.view.camera.zoom(zoom)

    def picture(self) -> Array:
        """(height, width, 3) uint8: the world as it stands."""
        self.view.look()
        return self.expose()

    def compose(self, share: float) -> None:
        """Moves the camera on to part of the way through the frame that the view last looked at."""
        world = self.view.world
        offscreen().resize(self.size)
        time = world.time - (1 - share) * world.step
        self.view.compose(_painter(), share, max(time - self._time, 0))
        self._time = time

    def expose(self, share: float = 1.0) -> Array:
        self.compose(share)
        painter, scale = _painter(), max(self.size[1] / 720, 0.7)
        card = retinas_card(self.view, scale) if self.retinas else None
        painter.lay([Card(card, self.size[0] - card.width - 8, 8)] if card else [])
        return painter.surface.photograph()


def render(world: World, size: Size = SIZE, camera: str | None = None, *, retinas: bool = False) -> Array:
    """One picture of a world: (height, width, 3) uint8. For several, a `Photographer` also shows what happened."""
    return Photographer(world, size, camera, retinas=retinas).picture()


def moments(rehearsal: Rehearsal, view: View, seconds: float, count: int) -> Iterator[float]:
    """Plays for some world time, and stops at `count` even moments to yield the share of a frame that each is at."""
    played = 0
    for moment in range(1, count + 1):
        frames = moment * seconds / count / rehearsal.world.step
        while played < frames - 1e-9:
            rehearsal.advance()
            played += 1
            if view.world is not rehearsal.world:
                view.enter(rehearsal.world)
            elif played > frames - 2:
                view.look()
        yield min(frames - played + 1, 1)


def record(rehearsal: Rehearsal, photographer: Photographer, path: Path, seconds: float, speed: float = 1.0) -> None:
    """Films some seconds of world time; a still is the picture at their end."""
    suffix = path.suffix.lower()
    count = max(round(seconds / speed * RATES[suffix]), 1)
    shares = moments(rehearsal, photographer.view, seconds, count)
    with replacing(path) as partial:
        if suffix == ".png":
            for share in shares:
                photographer.compose(share)
            Image.fromarray(photographer.expose(share)).save(partial, "PNG")
        else:
            (write_mp4 if suffix == ".mp4" else write_gif)(partial, map(photographer.expose, shares), RATES[suffix])


def write_mp4(path: Path, pictures: Iterable[Array], rate: int) -> None:
    import av

    with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as file:
        stream = file.add_stream("libx264", Fraction(rate), {"crf": "20", "preset": "veryfast"})
        for index, picture in enumerate(pictures):
            if not index:
                stream.height, stream.width, stream.pix_fmt = *picture.shape[:2], "yuv420p"
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode())


def write_gif(path: Path, pictures: Iterable[Array], rate: int) -> None:
    """All pictures share one palette and have no dithering, so that what stands still costs nothing."""
    images = [Image.fromarray(picture) for picture in pictures]
    samples, (width, height) = images[:: len(images) // 8 + 1], images[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(sample, (0, index * height))
    colors = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (image.quantize(palette=colors, dither=Image.Dither.NONE) for image in images)
    first.save(path, "GIF", save_all=True, append_images=rest, duration=round(1000 / rate), loop=0)


@cache
def _painter() -> Painter:
    return Painter(offscreen())
