"""The commands that only look: watch and record."""

import re
import secrets
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from components.errors import BadInput
from engine import interruption
from engine.cli import options
from engine.cli.options import Devices

if TYPE_CHECKING:
    from engine.viewer.session import Session

MOST_GIF_PIXELS = 200_000_000  # Its pictures are all held in memory.


class Cameras(StrEnum):
    orbit = "orbit"
    top = "top"
    follow = "follow"
    first_person = "first-person"


def open_window(speed: float) -> "Session":
    from engine.cli.terminal import plain, progress
    from engine.viewer.session import Session

    return Session(speed, lambda text: progress.print(plain(text)))


def watch(
    target: options.RunOrScene,
    brains: options.BrainFile = None,
    champion: options.Champion = False,
    generation: options.Generation = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    cases: options.Cases = None,
    agents: options.Agents = None,
    speed: options.Speed = 1.0,
    device: options.Device = Devices.cpu,
) -> None:
    """Open a window on a run's latest brains, also while that run goes on elsewhere. It changes no file of the run."""
    from engine.subjects import find

    found = find(
        target,
        sets=sets,
        cases=cases,
        agents=agents,
        brains=brains,
        champion=champion,
        generation=generation,
        realtime=None,
    )
    from engine.viewer.shows import Watching

    show = Watching(found, secrets.randbelow(10**9) if seed is None else seed, device.value)
    with interruption.deferred():
        open_window(speed).play(show)
        if interruption.asked.is_set():
            raise typer.Exit(130)


def record(
    target: options.RunOrScene,
    to: Annotated[Path, Option("--to", metavar="FILE", help="An .mp4, .gif or .png file.")],
    seconds: Annotated[
        float, Option(min=0, max=86_400, metavar="S", help="World time to film. A still is taken at its end.")
    ] = 10.0,
    size: Annotated[str | None, Option(metavar="WxH", help="Pixels. Default: 1280x720, and 640x360 for a GIF.")] = None,
    camera: Annotated[Cameras | None, Option(help="Default: orbit, or follow where creatures are few.")] = None,
    zoom: Annotated[float, Option(min=0.1, max=100, metavar="X", help="How many times closer to be.")] = 1.0,
    speed: Annotated[float, Option(min=0.01, max=1000, metavar="X", help="World seconds in a second of film.")] = 1.0,
    retinas: Annotated[bool, Option("--retinas", help="Inset what some creatures see.")] = False,
    brains: options.BrainFile = None,
    champion: options.Champion = False,
    generation: options.Generation = None,
    seed: Annotated[int, Option(min=0, max=2**62, metavar="N", help="Picks the world.")] = 0,
    sets: options.Sets = None,
    cases: options.Cases = None,
    agents: options.Agents = None,
    device: options.Device = Devices.cpu,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Film a run's brains, or a scene, as MP4, GIF or PNG. It needs no display."""
    from engine.cli.terminal import plain, print_json, results
    from engine.runs.outputs import check_output
    from engine.subjects import find

    suffix = to.suffix.lower()
    check_output("--to", to, ".mp4", ".gif", ".png", force=force)
    if not seconds + zoom + speed > 0:
        raise BadInput("--seconds, --zoom and --speed must be numbers")
    width, height = _size(size or ("640x360" if suffix == ".gif" else "1280x720"), even=suffix == ".mp4")
    found = find(
        target,
        sets=sets,
        cases=cases,
        agents=agents,
        brains=brains,
        champion=champion,
        generation=generation,
        realtime=None,
    )
    from engine.viewer import recording
    from engine.viewer.shows import rehearse

    if suffix == ".gif" and width * height * recording.RATES[suffix] * seconds / speed > MOST_GIF_PIXELS:
        raise BadInput(f"--to {to}: that is too much for a GIF; lower --seconds or --size, or record an .mp4")
    rehearsal = rehearse(found, seed, device.value)
    try:
        photographer = recording.Photographer(rehearsal.world, (width, height), camera, zoom=zoom, retinas=retinas)
        recording.record(rehearsal, photographer, to, seconds, speed)
    finally:
        rehearsal.world.close()
    if as_json:
        print_json({"file": str(to), "size": [width, height], "seconds": seconds})
    else:
        results.print(plain(f"Wrote {to}: {width}x{height}, {to.stat().st_size / 1e6:.2f} MB"))


def _size(text: str, *, even: bool) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,6})[xX](\d{1,6})", text)):
        raise BadInput(f"--size {text}: write a width and a height, such as 1280x720")
    width, height = map(int, match.groups())
    if even and (width % 2 or height % 2):
        raise BadInput(f"--size {text}: an MP4's width and height must be even")
    return width, height
