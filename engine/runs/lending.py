"""Saved brains for a scene: which file each kind takes its own from, and what they evolved in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from components.errors import BadInput
from components.genomes.fitting import Tell, unheard
from components.scene.scene import Scene
from components.values import Brains
from engine.content import load, shipped
from engine.formats.brain_files import kinds_in, load_brains, read_header
from engine.runs.folder import RunFolder
from engine.runs.logs import read_rows


class Loan(NamedTuple):
    """A brain file, and whom it is for."""

    file: Path
    kind: str = ""  # With none, every kind that the file holds and that no other loan names.
    spare: bool = False  # Only for the kinds that the other loans leave without brains.


def borrow(loans: Path | Sequence[Loan], scene: Scene, tell: Tell = unheard) -> Brains:
    """Each kind's genomes, fitted to the scene."""
    loans = [Loan(loans)] if isinstance(loans, Path) else loans
    named = {loan.kind for loan in loans}
    files: dict[str, Path] = {}
    for file, asked, spare in sorted(loans, key=lambda loan: loan.spare):
        if spare and files.keys() >= set(scene.creatures):
            break
        held = kinds_in(file, scene)
        if asked and asked not in held:
            raise BadInput(f"--brains {asked}={file}: of this scene's creatures, it holds brains for {held} only")
        kinds = [asked] if asked else [kind for kind in held if kind not in named and not (spare and kind in files)]
        if not (kinds or spare):
            raise BadInput(f"--brains {file}: every kind that it holds takes its brains from another file; drop it")
        for kind in kinds:
            if kind in files:
                raise BadInput(
                    f"{files[kind]} and {file} both hold brains for {kind}; "
                    f"say whose each is for, as in --brains {kind}={file}"
                )
            files[kind] = file
    brains: Brains = {}
    for file in dict.fromkeys(files.values()):
        kinds = [kind for kind in files if files[kind] == file]
        brains |= load_brains(file, scene, kinds, _origins(file), tell)
    return brains


def champions() -> Path:
    """The folder of the brains that ship with scenes."""
    return min(shipped().values(), key=lambda path: len(path.parts)).parent / "champions"


def _origins(file: Path) -> Iterator[Scene]:
    """The scene that a file's brains evolved in, if that can be found. It is looked for only when asked."""
    with suppress(BadInput, OSError, KeyError, ValueError):
        file = file.resolve()
        if file.parent == champions().resolve():
            yield load(file.stem).scene()
            return
        folder = RunFolder(file.parents[1] if file.parent.name == "snapshots" else file.parent)
        generation = int(read_header(file).notes["generation"])
        if file in (folder.brains, folder.best):
            realtime = folder.read_summary()["phase"] == "realtime"
        elif file == folder.snapshot(generation):
            played = (row["generation"] for row in read_rows(folder.metrics) if row["phase"] == "generational")
            realtime = str(generation) not in played
        else:
            return
        yield folder.content().scene(*["realtime"] * realtime)
