"""A run's folder: its files, and the lock that keeps a second writer out."""

import itertools
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from components.errors import BadInput
from engine import plugins
from engine.content import Content, load


class RunFolder:
    """Where each file of a run is. Reading needs no lock, since files are replaced whole or only grow."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.scene, self.summary = path / "scene.toml", path / "summary.json"
        self.metrics, self.lineage, self.commands = (path / f"{log}.csv" for log in ("metrics", "lineage", "commands"))
        self.brains = path / "brains.safetensors"
        self.checkpoints, self.snapshots = path / "checkpoints", path / "snapshots"
        self.starting = path / "starting"  # Exists until the first checkpoint does: the other files hold nothing yet.
        self._lock = FileLock(path / "lock", thread_local=False)

    @classmethod
    def existing(cls, path: Path) -> "RunFolder":
        folder = cls(path)
        if folder.unstarted:
            raise BadInput(f"{path}: this run has no checkpoint yet; if it was stopped, give its first command again")
        if not (folder.scene.is_file() or folder.checkpoints.is_dir()):
            raise BadInput(f"{path}: this is not a run folder (it has no scene.toml)")
        return folder

    @classmethod
    def claim(cls, path: Path | None, name: str) -> "RunFolder":
        """A new, locked folder. With no path, `runs/<name>-<time>`."""
        if path is None:
            stem = f"runs/{name}-{time.strftime('%Y%m%d-%H%M%S')}"
            candidates = (Path(f"{stem}-{n}" if n > 1 else stem) for n in itertools.count(1))
            path = next(each for each in candidates if _made(each, exist_ok=False))
        _made(path, exist_ok=True)
        folder = cls(path)
        if not folder.taken:  # A folder that is refused is left as it was, without a lock file.
            folder.lock()
        if folder.taken:
            folder.unlock()
            raise BadInput(f"{path}: this folder already holds a run's files; `resume` it, or give another --out")
        folder.starting.touch()
        return folder

    @property
    def unstarted(self) -> bool:
        """Whether a run began here and never reached its first checkpoint."""
        return self.starting.exists() and not any(self.checkpoints.glob("*.safetensors"))

    @property
    def taken(self) -> bool:
        """Whether a new run would overwrite something."""
        ours = (self.scene, self.summary, self.metrics, self.lineage, self.commands, self.brains)
        return not self.unstarted and any(file.exists() for file in (*ours, self.checkpoints, self.snapshots))

    def lock(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise BadInput(f"{self.path}: another process is running here; stop it, or fork with --out") from None

    def unlock(self) -> None:
        self._lock.release()

    def read_summary(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.summary.read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise BadInput(f"{self.summary}: cannot be read ({error}); `resume` writes it anew") from None

    def content(self, **changes: Any) -> Content:
        """Its scene, with the user's changes. It needs the plugins that it was played with."""
        recorded = None
        with suppress(BadInput):
            recorded = self.read_summary().get("plugins")
        plugins.require(self.path, recorded)
        return load(self.scene, **changes)

    def snapshot(self, generation: int) -> Path:
        return self.snapshots / f"generation-{generation:06}.safetensors"

    def generations(self) -> list[int]:
        """Those that have a snapshot."""
        numbers = (path.stem.partition("-")[2] for path in self.snapshots.glob("generation-*.safetensors"))
        return sorted(int(number) for number in numbers if number.isdecimal())

    def brains_at(self, generation: int | None) -> Path:
        """The latest brains, or a snapshot."""
        if generation is not None and generation not in (kept := self.generations()):
            listed = ", ".join(map(str, kept)) or "none yet"
            raise BadInput(f"{self.path}: there is no snapshot of generation {generation}; it has {listed}")
        return self.brains if generation is None else self.snapshot(generation)


def _made(path: Path, *, exist_ok: bool) -> bool:
    try:
        path.mkdir(parents=True, exist_ok=exist_ok)
    except OSError as error:
        if isinstance(error, FileExistsError) and not exist_ok and path.exists():
            return False
        raise BadInput(f"{path}: cannot make this folder ({error.strerror}); give another --out") from None
    return True
