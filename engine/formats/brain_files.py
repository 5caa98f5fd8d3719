"""Brain files: genomes in safetensors, with the names of the channels and genes that they were evolved for."""

import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open

from components.component import Array
from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.scene.kind import SHAPING, Kind
from components.scene.scene import Scene
from components.values import Genome
from engine.formats.brain_xml import read_xml
from engine.formats.files import Pieces, chunks, write_arrays

FORMAT = 1
MOST_GENOMES = 10_000_000


class Body(BaseModel):
    """What a kind's genomes were evolved for."""

    senses: list[str]
    actions: list[str]
    genes: list[str]
    brain: dict[str, Any]

    @classmethod
    def of(cls, kind: Kind) -> "Body":
        brain = kind["brain"].model_dump(mode="json", exclude_none=True) if "brain" in kind else {}
        return cls(senses=kind.senses(), actions=kind.actions(), genes=list(kind.genes()), brain=brain)


class Header(BaseModel):
    """The JSON that a file holds under the metadata key `formicary`."""

    format: int
    checksum: int = 0  # of the arrays
    kinds: dict[str, Body] = {}
    notes: dict[str, str] = {}


def pack(genomes: list[Genome]) -> dict[str, Pieces]:
    """The genomes of one kind as a few arrays: `count`, and for each of theirs `values/NAME` and `shapes/NAME`."""
    arrays: dict[str, Pieces] = {"count": np.array([len(genomes)], np.int64)}
    for name in genomes[0] if genomes else ():
        arrays[f"values/{name}"] = [genome[name] for genome in genomes]
        arrays[f"shapes/{name}"] = np.array([genome[name].shape for genome in genomes], np.int64)
    return arrays


def unpack(arrays: dict[str, Array]) -> list[Genome]:
    """The inverse of `pack`, for arrays read from a file. Raises BadInput if the arrays do not fit together."""
    try:
        (count,) = arrays["count"].tolist()
        if not 0 <= count <= MOST_GENOMES:
            raise ValueError(f"{count} genomes")
        genomes: list[Genome] = [{} for _ in range(count)]
        for name in sorted(key.removeprefix("values/") for key in arrays if key.startswith("values/")):
            values, start = arrays[f"values/{name}"], 0
            for genome, shape in zip(genomes, arrays[f"shapes/{name}"].tolist(), strict=True):
                stop = start + math.prod(shape)
                genome[name] = values[start:stop].reshape(shape).copy()  # A view would keep all the others alive.
                start = stop
            if start != len(values):
                raise ValueError(f"`{name}` is not as long as its shapes say")
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise BadInput(f"the saved genomes are damaged ({error})") from None
    return genomes


def save_brains(path: Path, brains: dict[str, list[Genome]], scene: Scene, notes: dict[str, str] | None = None) -> None:
    """Writes each kind's genomes, the best first. A reader finds the old file or the new one, never a part."""
    arrays = {f"{name}/{key}": values for name, genomes in brains.items() for key, values in pack(genomes).items()}
    bodies = {name: Body.of(scene.kinds[name]) for name in brains}
    header = Header(format=FORMAT, checksum=_checksum(arrays), kinds=bodies, notes=notes or {})
    write_arrays(Path(path), arrays, {"formicary": header.model_dump_json()})


def read_header(path: Path) -> Header:
    """A brain file's bodies and notes, without its genomes."""
    try:
        with safe_open(path, "numpy") as file:
            header = Header.model_validate_json((file.metadata() or {}).get("formicary", ""))
    except OSError as error:
        raise BadInput(f"{path}: cannot read this brain file ({error})") from None
    except (SafetensorError, ValidationError):
        raise BadInput(f"{path}: this is not a brain file, or it is damaged; use a run's brains.safetensors") from None
    if header.format != FORMAT:
        raise BadInput(f"{path}: this brain file has format {header.format}, and this release reads format {FORMAT}")
    return header


def load_brains(path: Path, scene: Scene) -> dict[str, list[Genome]]:
    """The genomes of each kind that both the file and the scene's creatures have, the best first."""
    if Path(path).suffix.lower() == ".xml":
        return read_xml(Path(path), scene)
    header = read_header(path)
    bodies = header.kinds
    names = [name for name in bodies if name in scene.creatures]
    if not names:
        raise BadInput(f"{path}: it holds brains for {list(bodies)}, but this scene's creatures are {scene.creatures}")
    try:
        arrays = safetensors.numpy.load_file(path)
    except (SafetensorError, TypeError, AttributeError) as error:  # The last two: a dtype that numpy lacks.
        raise BadInput(f"{path}: this brain file is damaged ({error})") from None
    if _checksum(arrays) != header.checksum:
        raise BadInput(f"{path}: this brain file is damaged (its checksum is wrong); use another copy")
    brains = {}
    for name in names:
        try:
            _compare(bodies[name], Body.of(scene.kinds[name]))
            brains[name] = unpack({k.partition("/")[2]: v for k, v in arrays.items() if k.startswith(f"{name}/")})
            heredity = Heredity(scene.kinds[name])
            for genome in brains[name]:
                heredity.check(genome)
        except BadInput as error:
            raise BadInput(f"{path}: these brains do not fit kinds.{name}: {error}") from None
    return brains


def _checksum(arrays: Mapping[str, Pieces]) -> int:
    total = 0
    for name in sorted(arrays):
        total = zlib.crc32(name.encode(), total)
        for chunk in chunks(arrays[name]):
            total = zlib.crc32(chunk, total)
    return total


def _compare(saved: Body, body: Body) -> None:
    for part in ("senses", "actions", "genes"):
        then, now = getattr(saved, part), getattr(body, part)
        if then != now:
            sides = {"only the file has": set(then) - set(now), "only the scene has": set(now) - set(then)}
            found = "; ".join(f"{side} {_some(sorted(names))}" for side, names in sides.items() if names)
            raise BadInput(f"their {part} differ ({found or 'in order'}). Use the scene that they evolved in")
    for key in SHAPING:
        then, now = saved.brain.get(key), body.brain.get(key)
        if then != now:
            raise BadInput(f"`brain.{key}` is {then!r} in the file and {now!r} in the scene; make them the same")


def _some(names: list[str]) -> str:
    return ", ".join(map(repr, names[:4])) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
