"""A file's bytes with any gzip layer removed, and where in the file they came from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol, cast

from zlib_ng import zlib_ng

GZIP_MAGIC = b"\x1f\x8b\x08"
READ_BYTES = 2**16
PIECE_BYTES = 2**20  # the most that is inflated at a time, whatever the ratio

InflateError = cast(type[Exception], zlib_ng.error)  # its stub has the wrong type


class Seekable(Protocol):
    def read(self, size: int, /) -> bytes: ...
    def seek(self, offset: int, /) -> int: ...


class Damage(Exception):
    """A gzip member is corrupt. The stream has moved on to the next one."""


class Unpacked:
    """Reads piece by piece. A piece never spans two gzip members, so each record's offset is known."""

    def __init__(self, file: Seekable, gzipped: bool = False) -> None:
        """`gzipped` is for a file whose start is too damaged to say so."""
        self._file = file
        self._input = file.read(READ_BYTES)
        self._input_end = len(self._input)
        self._gzipped = gzipped or self._input.startswith(GZIP_MAGIC)
        self._inflater: zlib_ng._Decompress | None = None
        self._member_offset = 0
        self._piece = b""
        self._at = 0
        self.cut_short = False  # the file ended inside a gzip member

    @property
    def offset(self) -> int:
        """Where a reader would have to start for the next byte: its own place, or that of its gzip member."""
        return self._member_offset if self._gzipped else self._input_end - len(self._piece) + self._at

    def peek(self, size: int) -> bytes:
        """Up to `size` bytes of one piece; none only at the end."""
        while self._at == len(self._piece) and self._fill():
            pass
        return self._piece[self._at : self._at + size]

    def readline(self, limit: int) -> bytes:
        line = b""
        while len(line) < limit and (self._at < len(self._piece) or self.peek(1)):
            piece, start = self._piece, self._at
            stop = start + limit - len(line)
            end = piece.find(b"\n", start, stop) + 1
            self._at = end or min(stop, len(piece))
            line += piece[start : self._at]
            if end:
                break
        return line

    def pieces(self, size: int, stop_at: bytes | None = None) -> Iterator[memoryview]:
        """The next `size` bytes, or fewer if the file ends or a gzip member begins with `stop_at`."""
        while size > 0:
            member = self._member_offset
            start = self.peek(16)
            if not start or (stop_at and member != self._member_offset and start.startswith(stop_at)):
                return
            piece = memoryview(self._piece)[self._at : self._at + size]
            self._at += len(piece)
            size -= len(piece)
            yield piece

    def verify(self) -> None:
        """If only line ends are left of this gzip member, read to its end, where its checksum is tested."""
        while self._inflater and len(self._piece) - self._at <= 4 and self._piece[self._at :].strip() == b"":
            self._fill()

    def _fill(self) -> bool:
        """Replace the piece, perhaps by an empty one. False at the end of the file."""
        self._piece, self._at = b"", 0
        self._input = self._input or self._read()
        if not self._gzipped:
            self._piece, self._input = self._input, b""
            return bool(self._piece)
        if self._inflater is None:
            self._input = self._input.lstrip(b"\0")  # padding, as tape archives have it
            if not self._input:
                self._input = self._read()
                return bool(self._input)
            self._member_offset = self._input_end - len(self._input)
            self._inflater = zlib_ng.decompressobj(wbits=31)
        self._inflate(self._inflater)
        return True

    def _inflate(self, inflater: zlib_ng._Decompress) -> None:
        try:
            self._piece = inflater.decompress(self._input, PIECE_BYTES)
        except InflateError as error:
            self._find_next_member()
            raise Damage from error
        if inflater.eof:
            self._inflater, self._input = None, inflater.unused_data
        elif self._input or self._piece:
            self._input = inflater.unconsumed_tail
        else:
            self._inflater, self.cut_short = None, True
            self._find_next_member()  # damage can make a member swallow those after it

    def _find_next_member(self) -> None:
        self._inflater, self._input = None, b""
        self._input_end = self._file.seek(self._member_offset + 1)
        window = b""
        while more := self._read():
            window = window[-len(GZIP_MAGIC) :] + more
            if (start := window.find(GZIP_MAGIC)) >= 0:
                self._input = window[start:]
                return

    def _read(self) -> bytes:
        data = self._file.read(READ_BYTES)
        self._input_end += len(data)
        return data
