"""The flags that commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option


class Devices(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


def _finite(value: float | None) -> float | None:
    if value is not None and not value < float("inf"):
        raise BadParameter("must be a finite number")
    return value


def _speed(value: float) -> float:
    if not value >= 0.01:
        raise BadParameter("must be at least 0.01")
    return value


def _when(text: str) -> int | str:
    if text != "best" and not (text.isdecimal() and len(text) < 20):
        raise BadParameter("must be the number of a generation, or `best`")
    return text if text == "best" else int(text)


def _present(device: Devices) -> Devices:
    if device == Devices.cuda:
        import torch

        if not torch.cuda.is_available():
            raise BadParameter(f"torch {torch.__version__} finds no GPU; install its CUDA build, or use --device cpu")
    return device


SceneName = Annotated[str, Argument(metavar="SCENE", help="A TOML file, or the name of a shipped scene.")]
RunPath = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
RunOrScene = Annotated[str, Argument(metavar="RUN_OR_SCENE", help="A run folder, a TOML file or a shipped scene.")]

Headless = Annotated[bool, Option("--headless", help="No window.")]
Seed = Annotated[int | None, Option("--seed", min=0, max=2**63 - 1, metavar="N", help="Default: a fresh one.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The run folder. Default: runs/<scene>-<time>.")]
Frames = Annotated[int | None, Option("--frames", min=0, metavar="N", help="Stop at this frame of the run.")]
Generations = Annotated[
    int | None, Option("--generations", min=0, metavar="N", help="Stop at this generation, with no hand-over before.")
]
Minutes = Annotated[
    float | None, Option("--minutes", min=0, metavar="M", callback=_finite, help="Stop after this much clock time.")
]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting. Repeatable.")]
Cases = Annotated[list[str] | None, Option("--case", metavar="NAME", help="Apply one of the scene's cases.")]
Agents = Annotated[int | None, Option("--agents", metavar="N", help="Scale the world to N creatures.")]
BrainFile = Annotated[
    list[str] | None,
    Option("--brains", metavar="[KIND=]FILE", help="Start from saved brains, or a run's. Repeat it for other kinds."),
]
Champion = Annotated[bool, Option("--champion", help="Start from the brains shipped with the scene.")]
Generation = Annotated[
    Any,
    Option("--generation", parser=_when, metavar="N|best", help="Use a run's snapshot, or its best of all time."),
]
CheckpointSeconds = Annotated[
    float,
    Option(
        "--checkpoint-seconds",
        min=0,
        metavar="S",
        callback=_finite,
        help="Time between checkpoints; 0 takes every chance.",
    ),
]
Device = Annotated[Devices, Option("--device", callback=_present, help="Where brains run.")]
Speed = Annotated[
    float, Option("--speed", metavar="X", callback=_speed, help="The window's first speed; `inf` is flat out.")
]
Workers = Annotated[int | None, Option("--workers", min=1, metavar="N", help="Cores to use. Default: all.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="A Dask cluster to play on.")]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Run a Python file that adds components and systems.")
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists, unless it is a run's own.")]
Json = Annotated[bool, Option("--json", help="One JSON object on stdout, and nothing else.")]
