"""What a command is pointed at: a run folder, or a scene with some saved brains."""

import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from components.component import NAME
from components.errors import BadInput
from components.scene.scene import Scene
from components.values import Brains
from engine.content import Content, load, shipped
from engine.runs.folder import RunFolder, When
from engine.runs.lending import Loan, borrow, champions

Place = str | os.PathLike[str]


log = logging.getLogger("formicary")  # Unless a program says otherwise, its warnings go to stderr.


@dataclass(frozen=True)
class Subject:
    content: Content
    loans: tuple[Loan, ...] = ()
    folder: RunFolder | None = None

    @property
    def brain_file(self) -> Path | None:
        """The first of the files that its brains come from."""
        return self.loans[0].file if self.loans else None

    @property
    def realtime(self) -> bool:
        """Whether it is a run with its own latest brains, and in real time."""
        return self.folder is not None and self.brain_file == self.folder.brains and _in_real_time(self.folder)

    def arena_seed(self, asked: int | None) -> int:
        """Picks an evaluation's worlds. A run has its own, as in its reports, so that replicates share none."""
        return asked if asked is not None else self.folder.seed() if self.folder else 0

    def brains(self, scene: Scene | None = None) -> Brains:
        """Fitted to the variant of the scene that will play them. What differs from their own body is logged."""
        return borrow(self.loans, scene or self.content.scene(), warn)


def warn(notice: str) -> None:
    log.warning("note: %s", "".join(letter if letter.isprintable() else "?" for letter in notice))


def find(
    name: str | Path,
    *,
    sets: Sequence[str] | None = None,
    cases: Sequence[str] | None = None,
    agents: int | None = None,
    brains: Place | Sequence[Place] | None = None,
    champion: bool = False,
    generation: When = None,
    realtime: bool | None = False,
    also: Sequence[str] = (),
) -> Subject:
    """A run stands for its scene and its latest brains. Each of `brains` is a file or a run, for every kind that it
    holds or, written KIND=PATH, for one. A run keeps its own brains for the kinds that get no others.

    `realtime` says that it is to be shown in real time, whatever its phases; None, if it is a run that has got there.
    `also` is as for `load`.
    """
    is_run = Path(name).is_dir() and (RunFolder(Path(name)).scene.exists() or str(name) not in shipped())
    folder = RunFolder.existing(Path(name)) if is_run else None
    if folder and _in_real_time(folder) if realtime is None else realtime:
        also = [*also, "realtime"]
    read = folder.content if folder else partial(load, name)
    content = read(sets=sets or (), cases=cases or (), agents=agents, also=also)
    if champion and brains:
        raise BadInput("give --brains or --champion, not both")
    loans = [_loan(os.fspath(each)) for each in ([brains] if isinstance(brains, str | os.PathLike) else brains or ())]
    if champion:
        loans = [Loan(champion_of(content))]
    elif folder and (not loans or folder.brains.exists()):
        loans.append(Loan(folder.path, spare=True))
    # A run that only fills in for the kinds that other files lack does so with its latest brains.
    runs = [loan for loan in loans if loan.file.is_dir() and (len(loans) == 1 or not loan.spare)]
    if generation is not None and not runs:
        raise BadInput(
            f"--generation {generation} picks a snapshot of a run, and no run folder was named; name one, or drop it"
        )
    for place, loan in enumerate(loans):
        if loan.file.is_dir():
            file = RunFolder.existing(loan.file).brains_at(generation if loan in runs else None)
            loans[place] = loan._replace(file=file)
    return Subject(content, tuple(loans), folder)


def _in_real_time(folder: RunFolder) -> bool:
    with suppress(BadInput):
        return folder.read_summary().get("phase") == "realtime"
    return False


def _loan(text: str) -> Loan:
    """FILE, KIND=FILE or KIND.CHROMOSOME=FILE. A path that exists is taken whole, since a sweep's have a `=`."""
    kind, equals, file = text.partition("=")
    return (
        Loan(Path(file), kind)
        if equals and re.match(NAME, kind.partition(".")[0]) and not Path(text).exists()
        else Loan(Path(text))
    )


def champion_of(content: Content) -> Path:
    """The brains shipped with a scene, or with the nearest scene that it extends."""
    folder = champions()
    for file in reversed(content.files):
        if (path := folder / f"{file.stem}.safetensors").is_file():
            return path
    having = ", ".join(sorted(path.stem for path in folder.glob("*.safetensors")))
    raise BadInput(f"{content.path}: no champion ships with this scene (there are: {having}); use --brains FILE")
