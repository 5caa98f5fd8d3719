"""A sweep's folder, and playing what it still lacks."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from filelock import Timeout
from pydantic import BaseModel, ValidationError

from components.errors import BadInput, Failure
from engine import interruption
from engine.content import Content
from engine.formats.files import write_text
from engine.runs.folder import RunFolder
from engine.runs.locks import FolderLock
from engine.runs.run import Limits
from engine.sweeps import replicates
from engine.sweeps.replicates import Replicate
from engine.sweeps.treatments import Treatment, fingerprint
from engine.workers import Crew

MOST_RUNS = 100_000


class Manifest(BaseModel):
    """`sweep.json`: what must stay the same for old and new runs to be comparable."""

    scene: str  # A fingerprint, before any treatment.
    brains: str | None  # The SHA-256 of the files that runs start from.
    limits: dict[str, float]
    treatments: dict[str, str]  # Fingerprints, by label.


class Sweep:
    """Holds its folder's lock until closed by `with`. `options` are those of a `Replicate`."""

    def __init__(
        self,
        path: Path,
        base: Content,
        treatments: list[Treatment],
        seeds: Sequence[int],
        limits: Limits,
        **options: Any,
    ) -> None:
        if len(treatments) * len(seeds) > MOST_RUNS:
            raise BadInput(f"that is {len(treatments) * len(seeds):,} runs, and a sweep can have {MOST_RUNS:,}")
        self.path, self.results, self.metrics = path, path / "results.csv", path / "metrics.csv"
        self.report, self._manifest = path / "report.html", path / "sweep.json"
        self.runs = [
            (each, Replicate(each.content, seed, path / each.folder / f"seed-{seed}", limits, **options))
            for each in treatments
            for seed in seeds
        ]
        self.errors: dict[Path, str] = {}  # Of this sitting, by run.
        lent = b"".join(loan.to.encode() + loan.file.read_bytes() for loan in options.get("brains", ()))
        now = Manifest(
            scene=fingerprint(base),
            brains=hashlib.sha256(lent).hexdigest() if lent else None,
            limits={n: end for n in ("frames", "generations", "minutes") if (end := getattr(limits, n)) is not None},
            treatments={each.label: fingerprint(each.content) for each in treatments},
        )
        self._claim()
        try:
            manifest = self._continued(now)
            for _, run in self.runs:
                run.check()
            write_text(self._manifest, manifest.model_dump_json(indent=2) + "\n")
        except BaseException:
            self._lock.release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._lock.release()

    def missing(self) -> list[Replicate]:
        """Seed by seed, so that a sweep that is cut short has compared every treatment."""
        return sorted((run for _, run in self.runs if not run.done), key=lambda run: run.seed)

    def play(self, crew: Crew) -> Iterator[Replicate]:
        """Yields each run as it ends, well or badly, until all have or the user asks to stop."""
        missing = self.missing()
        calls: Iterator[tuple[int, Any]]
        if crew.scheduler:
            calls = crew.finished(replicates.play_away, map(replicates.packed, missing))
        else:
            calls = crew.finished(replicates.play, missing)
        with suppress(interruption.Interrupted):
            for index, call in calls:
                run = missing[index]
                self._check_place()
                if isinstance(failure := call.exception(), interruption.Interrupted):
                    continue
                outcome = replicates.described(failure) if failure else call.result()
                if isinstance(outcome, tuple):
                    outcome, files = outcome
                    replicates.bring_home(run.path, files)
                if outcome:
                    self.errors[run.path] = outcome
                yield run

    def _check_place(self) -> None:
        """Runs that are under way follow a renamed folder. Those to come would start under the old name."""
        if (place := self._lock.whereabouts()) != self.path:
            raise Failure(f"{self.path} is now {place}. Its runs are saved; give the command again with that --out")

    def _claim(self) -> None:
        as_run = RunFolder(self.path)
        occupied = as_run.taken or self.results.exists() or self.report.exists()
        if as_run.is_run or (occupied and not self._manifest.exists()):
            raise BadInput(f"{self.path}: this folder holds files that a sweep would overwrite; give another --out")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock = FolderLock(self.path)
        except Timeout:
            raise BadInput(f"{self.path}: another sweep is running here; wait for it, or stop it") from None
        except OSError as error:
            raise BadInput(f"{self.path}: cannot make this folder ({error.strerror}); give another --out") from None

    def _continued(self, now: Manifest) -> Manifest:
        if not self._manifest.exists():
            return now
        try:
            then = Manifest.model_validate_json(self._manifest.read_bytes())
        except ValidationError:
            raise BadInput(f"{self._manifest}: it is damaged; give another --out") from None
        edited = any(then.treatments.get(label, digest) != digest for label, digest in now.treatments.items())
        if edited or (then.scene, then.brains) != (now.scene, now.brains):
            raise BadInput(
                f"{self.path}: the scene, its --set, its plugins or its brains have changed since this sweep began, so "
                "new runs would not compare with the old. Give another --out; each run's scene.toml has what it played"
            )
        if then.limits.keys() != now.limits.keys() or any(now.limits[name] < end for name, end in then.limits.items()):
            flags = " ".join(f"--{name} {end:.15g}" for name, end in then.limits.items()) or "the scene's own end"
            raise BadInput(f"{self.path}: its runs stop at {flags}; keep or raise that, or give another --out")
        return now.model_copy(update={"treatments": then.treatments | now.treatments})
