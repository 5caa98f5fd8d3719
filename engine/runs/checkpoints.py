"""Checkpoint files: a snapshot in safetensors, with a format version and a checksum."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from components.errors import BadInput
from engine.formats.brain_files import pack, unpack
from engine.formats.files import Pieces, write_arrays
from engine.runs.snapshot import Snapshot

FORMAT = 1
KEPT = 3


class Damaged(Exception):
    """A checkpoint that is not what was written."""


@dataclass(frozen=True)
class Checkpoint:
    snapshot: Snapshot
    context: dict[str, Any]  # What is no part of the state: the scene's text, the logs' lengths, versions, times.


def write(folder: Path, frames: int, checkpoint: Checkpoint) -> str:
    """Adds a checkpoint, drops the oldest, and returns the state's hash."""
    snapshot, state_hash = checkpoint.snapshot, checkpoint.snapshot.digest()
    arrays: dict[str, Pieces] = {f"arrays/{name}": values for name, values in snapshot.arrays.items()}
    for name, genomes in snapshot.genomes.items():
        arrays |= {f"genomes/{name}/{key}": pieces for key, pieces in pack(genomes).items()}
    header = json.dumps({"facts": snapshot.facts, "genomes": list(snapshot.genomes), "context": checkpoint.context})
    metadata = {
        "format": str(FORMAT),
        "header": header,
        "checksum": _checksum(header, state_hash + snapshot.aside_digest()),
    }
    folder.mkdir(exist_ok=True)
    _drop(list(folder.glob("*.partial")))  # Left by a process that was killed.
    write_arrays(folder / f"{frames:012}.safetensors", arrays, metadata)
    _drop(listed(folder)[KEPT:])
    return state_hash


def _drop(files: list[Path]) -> None:
    for file in files:
        with suppress(PermissionError):  # On Windows, while a reader has it open. The next save drops it.
            file.unlink()


def listed(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("[0-9]" * 12 + ".safetensors"), reverse=True)


def read(path: Path) -> Checkpoint:
    try:
        with safe_open(path, "numpy") as file:
            metadata, names = file.metadata() or {}, file.keys()
            if int(metadata["format"]) > FORMAT:
                raise BadInput(f"{path}: a later release wrote this checkpoint; upgrade Formicary to resume it")
            stored = Snapshot(arrays={name: file.get_tensor(name) for name in names})
        header = json.loads(metadata["header"])
        genomes = {name: _unpacked(stored, name) for name in header["genomes"]}
        snapshot = Snapshot(header["facts"], stored.under("arrays"), genomes)
        if _checksum(metadata["header"], snapshot.digest() + snapshot.aside_digest()) != metadata["checksum"]:
            raise Damaged("its checksum is wrong")
        return Checkpoint(snapshot, header["context"])
    except (SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise Damaged(str(error)) from None


def newest(folder: Path) -> tuple[Checkpoint, list[Path]]:
    """The latest checkpoint that is whole, and the damaged ones after it."""
    damaged: list[Path] = []
    for path in listed(folder):
        try:
            return read(path), damaged
        except Damaged:
            damaged.append(path)
    state = "every checkpoint is damaged" if damaged else "there is no checkpoint"
    raise BadInput(f"{folder}: {state}; `formicary {folder.parent}` starts a new run from this one's brains")


def _unpacked(stored: Snapshot, name: str) -> list[Any]:
    try:
        return unpack(stored.under(f"genomes/{name}"))
    except BadInput as error:
        raise Damaged(str(error)) from None


def _checksum(header: str, hashes: str) -> str:
    return hashlib.sha256((header + hashes).encode()).hexdigest()
