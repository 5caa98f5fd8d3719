"""What a command is pointed at: a run folder, or a scene with some saved brains."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from components.errors import BadInput
from components.values import Genome
from engine.content import Content, load, shipped
from engine.runs.folder import RunFolder


@dataclass(frozen=True)
class Subject:
    content: Content
    brain_file: Path | None
    folder: RunFolder | None = None

    def brains(self) -> dict[str, list[Genome]]:
        from engine.formats.brain_files import load_brains

        return load_brains(self.brain_file, self.content.scene()) if self.brain_file else {}


def find(
    name: str | Path,
    *,
    sets: Sequence[str] | None = None,
    cases: Sequence[str] | None = None,
    agents: int | None = None,
    brains: Path | None = None,
    champion: bool = False,
    generation: int | None = None,
) -> Subject:
    """A run stands for its scene and its latest brains. `brains` may be a file, or a run folder too."""
    is_run = Path(name).is_dir() and (RunFolder(Path(name)).scene.exists() or str(name) not in shipped())
    folder = RunFolder.existing(Path(name)) if is_run else None
    content = (folder.content if folder else partial(load, name))(sets=sets or (), cases=cases or (), agents=agents)
    if champion and brains:
        raise BadInput("give --brains or --champion, not both")
    source = RunFolder.existing(brains) if brains and brains.is_dir() else None if brains or champion else folder
    if source:
        return Subject(content, source.brains_at(generation), folder)
    if generation is not None:
        raise BadInput(f"--generation {generation} picks a snapshot of a run, and no run folder was named")
    return Subject(content, champion_of(content) if champion else brains, folder)


def champion_of(content: Content) -> Path:
    """The brains shipped with a scene, or with the nearest scene that it extends."""
    folder = min(shipped().values(), key=lambda path: len(path.parts)).parent / "champions"
    for file in reversed(content.files):
        if (path := folder / f"{file.stem}.safetensors").is_file():
            return path
    having = ", ".join(sorted(path.stem for path in folder.glob("*.safetensors")))
    raise BadInput(f"{content.path}: no champion ships with this scene (there are: {having}); use --brains FILE")
