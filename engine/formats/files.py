"""Writing a file so that a reader, or a crash, finds the old one or the new one and never a part."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from components.values import Array

Pieces = Array | list[Array]  # A list stands for one flat array: its members, end to end.
WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)  # Seconds between tries at replacing a file that is in use.


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, and then flushes that file to disk and moves it into place."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        _move(partial, path)
        if os.name == "posix":  # There, the new name lasts only once its folder is flushed too.
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    finally:
        partial.unlink(missing_ok=True)


def _move(partial: Path, path: Path) -> None:
    """Windows refuses to replace a file that another program has open. Most readers are done in a moment."""
    for seconds in WAITS:
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(seconds)
    try:
        partial.replace(path)
    except PermissionError as error:
        raise PermissionError(f"{path} cannot be replaced; close any program that has it open") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


def chunks(pieces: Pieces) -> Iterator[memoryview]:
    """The bytes of an array, without copying them."""
    for piece in pieces if isinstance(pieces, list) else [pieces]:
        yield np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data


def write_arrays(path: Path, arrays: Mapping[str, Pieces], metadata: dict[str, str]) -> None:
    """Writes a safetensors file piece by piece. The library's writer needs a second copy of a population's weights."""
    forms = {
        name: (each[0].dtype, (sum(piece.size for piece in each),))
        if isinstance(each, list)
        else (each.dtype, each.shape)
        for name, each in arrays.items()
    }
    order = sorted(arrays, key=lambda name: (-forms[name][0].itemsize, name))  # The widest first, so all are aligned.
    header: dict[str, Any] = {"__metadata__": metadata}
    stop = 0
    for name in order:
        dtype, shape = forms[name]
        start, stop = stop, stop + dtype.itemsize * int(np.prod(shape))
        code = "BOOL" if dtype.kind == "b" else f"{dtype.kind.upper()}{8 * dtype.itemsize}"
        header[name] = {"dtype": code, "shape": shape, "data_offsets": [start, stop]}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for name in order:
            file.writelines(chunks(arrays[name]))
