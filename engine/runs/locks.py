"""The lock that keeps a second writer out of a folder, and that finds the folder again after a rename."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from components.errors import Failure


class FolderLock:
    """Held from when it is made until `release`. Making it raises filelock's `Timeout` if another has the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._identity = folder, folder.stat()
        self._lock = FileLock(folder / "lock", thread_local=False)
        self._lock.acquire(timeout=0)
        self._anchor = os.open(folder / "lock", os.O_RDONLY)  # The system knows an open file's present name.

    def release(self) -> None:
        os.close(self._anchor)
        self._lock.release()

    def whereabouts(self) -> Path:
        """The folder's path now. Its old name may be another folder's by then."""
        if not self._is_ours(self._folder):
            places = (Path(file.path).parent for file in psutil.Process().open_files() if file.fd == self._anchor)
            if not (place := next(filter(self._is_ours, places), None)):
                raise Failure(f"{self._folder} was deleted or moved to another disk while in use, so nothing is saved")
            self._folder = place
        return self._folder

    def _is_ours(self, path: Path) -> bool:
        with suppress(OSError):
            return os.path.samestat(path.stat(), self._identity)
        return False
