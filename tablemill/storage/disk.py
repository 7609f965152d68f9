"""The local file system, and whatever is mounted on it."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from tablemill.core.errors import TablemillError
from tablemill.storage.base import Entry, Missing, Refused, Storage, Unavailable

CHUNK_BYTES = 2**18
RETRY_PAUSES = (0.1, 1.0, 5.0)  # seconds; a network mount can fail for a moment
_LASTING = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EACCES, errno.ELOOP, errno.ENAMETOOLONG}


class Disk(Storage):
    def stat(self, uri: str) -> Entry:
        try:
            status = os.stat(uri)
        except OSError as error:
            raise _fault(uri, error) from error
        if not stat.S_ISREG(status.st_mode):
            raise Missing(uri, "not a regular file")
        if not os.access(uri, os.R_OK):
            raise Refused(uri, f"{os.strerror(errno.EACCES)}")
        return Entry(uri, status.st_size, str(status.st_mtime_ns))

    def stream(self, uri: str, start: int, end: int | None) -> Iterator[bytes]:
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                with open(uri, "rb", buffering=0) as file:
                    file.seek(start)
                    while chunk := file.read(max(0, min(CHUNK_BYTES, (end or sys.maxsize) - start))):
                        start += len(chunk)
                        yield chunk
                return
            except OSError as error:
                if error.errno in _LASTING or not pauses:
                    raise _fault(uri, error) from error
                time.sleep(pauses.pop(0))

    def walk(self, folder: str, prefix: str = "", enter: Callable[[str], bool] = bool) -> Iterator[Entry]:
        """Links are followed, but not round in a circle. A file that cannot be read has no version."""
        pending: list[tuple[str, frozenset[str]]] = [(folder, frozenset())] if os.path.isdir(folder) else []
        while pending:
            path, above = pending.pop()
            if (real := os.path.realpath(path)) in above:
                continue
            with os.scandir(path) as children:
                for child in (f"{path.rstrip('/')}/{each.name}" for each in children):
                    if not os.path.isdir(child):
                        yield self._listed(child)
                    elif enter(child):
                        pending.append((child, above | {real}))

    def _listed(self, path: str) -> Entry:
        try:
            return self.stat(path)
        except (Missing, Unavailable):
            return Entry(path, 0, "")

    def stage(self, folder: str) -> IO[bytes]:
        try:
            os.makedirs(folder, exist_ok=True)
            return open(f"{folder}/{uuid.uuid4().hex}.tmp", "w+b")
        except OSError as error:
            raise TablemillError(f"cannot write to {error.filename}: {error.strerror}") from error

    def publish(self, staged: IO[bytes], uri: str) -> None:
        with staged:
            staged.flush()
            os.fsync(staged)  # or a power cut could leave the name without the content
        os.makedirs(os.path.dirname(uri), exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(uri, staged.name)  # a private file stays private
        os.replace(staged.name, uri)

    def delete(self, uri: str) -> None:
        Path(uri).unlink(missing_ok=True)


def _fault(uri: str, error: OSError) -> TablemillError:
    kind = Refused if error.errno == errno.EACCES else Missing if error.errno in _LASTING else Unavailable
    return kind(uri, f"{error.strerror}")


def narrow_mode(path: str, model: str) -> None:
    """Take from a file the permissions that the group and others lack on `model`, if both are there."""
    with contextlib.suppress(OSError):
        os.chmod(path, os.stat(path).st_mode & (os.stat(model).st_mode | stat.S_IRWXU))
