"""What every kind of storage offers, and the two ways in which it can fail."""

from __future__ import annotations

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from tablemill.core.errors import Reason, TablemillError
from tablemill.text.urls import public, without_secrets


class StorageError(TablemillError):
    cause: str

    def __init__(self, uri: str, detail: str) -> None:
        super().__init__(public(uri), without_secrets(detail))
        self.uri, self.detail = self.args

    def __str__(self) -> str:
        return f"{self.uri}: {self.detail}"

    @property
    def reason(self) -> Reason:
        return Reason(self.cause, self.detail)


class Missing(StorageError):
    """The file is not there. Trying again would not help."""

    cause = "missing"


class Refused(Missing):
    """The file may well be there, but it is not for us. Trying again would not help."""

    cause = "refused"


class Unavailable(StorageError):
    """The storage failed, retries included. That says nothing about the file."""

    cause = "unavailable"


class Entry(NamedTuple):
    uri: str
    size: int | None
    version: str  # changes whenever the content may have
    url: str | None = None  # for a file on the web, where redirects led
    charset: str | None = None  # and what the server declared


class Storage(ABC):
    @abstractmethod
    def stat(self, uri: str) -> Entry:
        """A file's entry. A folder is Missing."""

    @abstractmethod
    def stream(self, uri: str, start: int, end: int | None) -> Iterator[bytes]:
        """The bytes from `start` up to `end` or the end of the file, in chunks."""

    def walk(self, folder: str, prefix: str = "", enter: Callable[[str], bool] = bool) -> Iterator[Entry]:
        """Every file below a folder, in no order.

        To save time it may leave out names without the `prefix`, and subfolders that `enter` rejects.
        """
        return iter(())

    def stage(self, folder: str) -> IO[bytes]:
        """A file for `publish`, which no reader sees meanwhile. It is kept in `folder` if it must be near."""
        raise TablemillError(f"cannot write to {folder}: the output must be a folder or a gs:// address")

    def publish(self, staged: IO[bytes], uri: str) -> None:
        """Make a staged file appear whole and at once, and close it."""
        raise NotImplementedError

    def delete(self, uri: str) -> None:
        """It is no fault if the file has gone already."""
        raise NotImplementedError

    def open(self, uri: str, start: int = 0, length: int | None = None) -> io.BufferedReader:
        return io.BufferedReader(_Range(self, uri, start, None if length is None else start + length))

    def read(self, uri: str) -> bytes:
        return b"".join(self.stream(uri, 0, None))


class _Range(io.RawIOBase):
    """Part of a file as a file. Seeking starts a new stream."""

    def __init__(self, storage: Storage, uri: str, start: int, end: int | None) -> None:
        self._storage, self._uri, self._start, self._end = storage, uri, start, end
        self._position = 0
        self._chunks: Iterator[bytes] | None = None
        self._chunk = memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        assert whence == io.SEEK_SET
        self._position, self._chunks, self._chunk = offset, None, memoryview(b"")
        return offset

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if self._chunks is None:
            self._chunks = self._storage.stream(self._uri, self._start + self._position, self._end)
        self._chunk = self._chunk or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._chunk))
        buffer[:size], self._chunk = self._chunk[:size], self._chunk[size:]
        self._position += size
        return size

    def close(self) -> None:
        self._chunks = None
        super().close()
