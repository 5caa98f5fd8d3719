"""One run of a sweep, played wherever it is sent."""

import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from components.errors import BadInput, Failure
from components.values import Brains
from engine import interruption, plugins
from engine.content import Content
from engine.evaluation.conditions import subject
from engine.evaluation.keeping import Depth, verdicts_of
from engine.evaluation.verdicts import Evaluation
from engine.formats.brain_files import save_brains
from engine.runs import opening
from engine.runs.folder import RunFolder
from engine.runs.lending import Loan, borrow
from engine.runs.run import Limits

Files = dict[str, bytes]  # by their paths within a folder


@dataclass(frozen=True)
class Replicate:
    content: Content
    seed: int
    path: Path
    limits: Limits  # Its `minutes` count over all sittings.
    depth: Depth | None = None
    brains: tuple[Loan, ...] = ()
    checkpoint_seconds: float = 60.0
    device: str = "cpu"

    def summary(self) -> dict[str, Any]:
        """Empty before its first checkpoint."""
        with suppress(BadInput):
            return RunFolder(self.path).read_summary()
        return {}

    @property
    def done(self) -> bool:
        summary, limits = self.summary(), self.limits
        ends = {"frames": limits.frames, "generation": limits.generations}
        ends_met = any(end is not None and summary.get(key, 0) >= end for key, end in ends.items())
        time_up = limits.minutes is not None and summary.get("seconds", 0) >= 60 * limits.minutes
        reason = summary.get("stop_reason")
        return reason in ("end", "extinct") or (
            reason in ("frames", "generations", "minutes") and (ends_met or time_up)
        )

    def verdicts(self) -> Evaluation | None:
        """Those that the report shows. The folder keeps them, so they are played once."""
        folder = RunFolder(self.path)
        content = folder.content()
        scene = content.scene("evaluation")
        if not (self.depth and scene.creatures and scene.measures):
            return None
        brains = {kind: each for kind, each in borrow(folder.brains, scene).items() if each}
        return verdicts_of(folder, content, brains, self.seed, self.depth) if subject(scene)[0] in brains else None


def play(replicate: Replicate) -> str | None:
    """Starts or continues it, and returns what went wrong, if anything."""
    path, limits = replicate.path, replicate.limits
    options: dict[str, Any] = dict(checkpoint_seconds=replicate.checkpoint_seconds, device=replicate.device)
    try:
        with interruption.deferred(), plugins.blaming():
            if RunFolder(path).taken:
                run = opening.resume(path, **options)
            else:
                run = opening.start(
                    replicate.content, seed=replicate.seed, out=path, brains=replicate.brains, **options
                )
            with run:
                if limits.minutes is not None:
                    limits = replace(limits, minutes=max(limits.minutes - run.keeper.context["seconds"] / 60, 0))
                run.play(limits)
            if replicate.done:
                replicate.verdicts()
    except interruption.Interrupted:
        return None
    except Exception as error:
        return described(error)
    return None


def described(error: BaseException) -> str:
    return str(error) if isinstance(error, BadInput | Failure) else f"{type(error).__name__}: {error}"


def packed(replicate: Replicate) -> tuple[Replicate, Files, Brains]:
    """With what it has played so far and the brains that it starts from, for a worker that cannot see this disk."""
    return replicate, _read(replicate.path), borrow(replicate.brains, opening.first_scene(replicate.content))


def play_away(parcel: tuple[Replicate, Files, Brains]) -> tuple[str | None, Files]:
    """Plays in a temporary folder, and returns its files too."""
    replicate, files, saved = parcel
    with tempfile.TemporaryDirectory(prefix="formicary-") as scratch:
        path, brains = Path(scratch, "run"), Path(scratch, "brains.safetensors")
        _write(path, files)
        save_brains(brains, saved, opening.first_scene(replicate.content))
        return play(replace(replicate, path=path, brains=(Loan(brains),) if saved else ())), _read(path)


def bring_home(path: Path, files: Files) -> None:
    """Replaces a run folder. If this is cut short, the folder is the old one or missing, and never a mixture."""
    coming, going = path.with_name(f"{path.name}.partial"), path.with_name(f"{path.name}.old")
    for stale in (coming, going):
        shutil.rmtree(stale, ignore_errors=True)
    _write(coming, files)
    if path.exists():
        path.rename(going)
    coming.rename(path)
    shutil.rmtree(going, ignore_errors=True)


def _read(folder: Path) -> Files:
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def _write(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
