"""Compact forms of a large Grid's columns. Each reads as the list or array that it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGE_CELLS = 50_000  # below this, plain lists take little memory and are quicker to index
FEW_CELLS = 100  # are taken sooner one by one
TEXTS_AT_ONCE = 2**16  # bounds the memory of a pass over packed texts


class PackedTexts(Sequence[str]):
    """Texts as UTF-8, each ended by a line break, in a fifth of the memory of a list."""

    def __init__(self, data: bytes, offsets: NDArray[np.int32] | None = None) -> None:
        self.data = data
        self.offsets = _line_offsets(data) if offsets is None else offsets  # of each text, then of the end
        self._offset_at = self.offsets.data

    @classmethod
    def of(cls, texts: Sequence[str]) -> PackedTexts:
        if isinstance(texts, PackedTexts):
            return texts
        return cls(b"".join(encoded(texts)))

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedTexts, (self.data,)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            start, stop, step = index.indices(len(self))
            if step != 1:
                return [self[each] for each in range(start, stop, step)]
            return self.lines(start, stop).decode().split("\n")[:-1]
        if index < 0:
            index = range(len(self))[index]
        return self.data[self._offset_at[index] : self._offset_at[index + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        starts = range(0, len(self), TEXTS_AT_ONCE)
        return chain.from_iterable(self[start : start + TEXTS_AT_ONCE] for start in starts)

    def lines(self, start: int, stop: int) -> bytes:
        return self.data[self._offset_at[start] : self._offset_at[min(stop, len(self))]]

    def bare(self, part: slice) -> tuple[NDArray[np.int32], bytes]:
        """Some texts without their line breaks, as Arrow holds them: offsets, and bytes."""
        offsets = self.offsets[part.start : part.stop + 1]
        bare_offsets = offsets - offsets[0] - np.arange(len(offsets), dtype=np.int32)
        return bare_offsets, self.lines(part.start, part.stop).replace(b"\n", b"")

    def take(self, indexes: NDArray[np.integer]) -> PackedTexts:
        import pyarrow as pa  # only a large table pays for the import

        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        # Given numpy's own array, Arrow would import pandas to ask whether it is one of its types.
        places = pa.Array.from_buffers(
            pa.int64(), len(indexes), [None, pa.py_buffer(indexes.astype(np.int64))]
        )
        _, offsets, data = pa.Array.from_buffers(pa.binary(), len(self), buffers).take(places).buffers()
        return PackedTexts(data.to_pybytes(), np.frombuffer(offsets, np.int32, len(indexes) + 1))


def _line_offsets(data: bytes) -> NDArray[np.int32]:
    codes, step = np.frombuffer(data, np.uint8), 16 * TEXTS_AT_ONCE
    ends = [
        (codes[start : start + step] == ord("\n")).nonzero()[0].astype(np.int32) + (start + 1)
        for start in range(0, len(data), step)
    ]
    return np.concatenate([np.zeros(1, np.int32), *ends])


class Sparse(Sequence[Any]):
    """A list in which most items are the same."""

    def __init__(self, length: int, usual: Any, others: Iterable[tuple[int, Any]] = ()) -> None:
        self._places, self.usual, self.others = range(length), usual, dict(others)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            places = self._places[index]
            return (
                list(map(self.others.get, places, repeat(self.usual)))
                if self.others
                else [self.usual] * len(places)
            )
        return self.others.get(self._places[index], self.usual)

    def __setitem__(self, index: int, value: Any) -> None:
        self.others[self._places[index]] = value

    def __iter__(self) -> Iterator[Any]:
        if not self.others:
            return repeat(self.usual, len(self))
        return map(self.others.get, self._places, repeat(self.usual))

    def count(self, value: Any) -> int:
        return list(self.others.values()).count(value) + (value == self.usual) * (
            len(self) - len(self.others)
        )

    def take(self, indexes: NDArray[np.integer]) -> Sparse:
        places = np.flatnonzero(np.isin(indexes, list(self.others))).tolist()
        return Sparse(len(indexes), self.usual, ((place, self[indexes[place]]) for place in places))


def constant(length: int, value: Any, kind: Any) -> np.ndarray:
    """An array that takes no memory, and cannot be written to."""
    return np.broadcast_to(np.array(value, kind), length)


def is_constant(array: np.ndarray) -> bool:
    return array.strides == (0,) and len(array) > 1


def take(column: Any, indexes: NDArray[np.integer]) -> Any:
    """Some items of a column of any form."""
    if isinstance(column, np.ndarray):
        return constant(len(indexes), column[0], column.dtype) if is_constant(column) else column[indexes]
    if isinstance(column, list) or len(indexes) < FEW_CELLS:
        return [column[index] for index in indexes.tolist()]
    return column.take(indexes)


def repeated(length: int, value: Any) -> Any:
    return [value] * length if length < LARGE_CELLS else Sparse(length, value)


def changed(column: Any, changes: dict[int, Any]) -> Any:
    """A copy with some items replaced, in the same form."""
    if isinstance(column, Sparse):
        return Sparse(len(column), column.usual, (column.others | changes).items())
    if isinstance(column, PackedTexts):
        data, start = bytearray(), 0
        for index, text in sorted(changes.items()):
            data += column.lines(start, index) + text.encode(errors="replace") + b"\n"
            start = index + 1
        return PackedTexts(bytes(data + column.lines(start, len(column))))
    copy = list(column)
    for index, item in changes.items():
        copy[index] = item
    return copy


def encoded(texts: Sequence[str]) -> Iterator[bytes]:
    """The texts as lines of UTF-8, TEXTS_AT_ONCE at a time, for work on many in one call."""
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        if isinstance(texts, PackedTexts):
            yield texts.lines(start, start + TEXTS_AT_ONCE)
        else:
            yield _lines(texts[start : start + TEXTS_AT_ONCE])


def _lines(texts: Sequence[str]) -> bytes:
    joined = "\n".join(texts)
    if joined.count("\n") >= len(texts):  # no reader gives a line break, but a caller's own text may
        joined = "\n".join([text.replace("\n", " ") for text in texts])
    return (joined + "\n").encode(errors="replace")


def ending_in(texts: Sequence[str], ending: re.Pattern[bytes]) -> Iterator[int]:
    """The indexes of the texts that a pattern finds, which ends in a line break and has no other."""
    for part, lines in enumerate(encoded(texts)):
        index, position = part * TEXTS_AT_ONCE - 1, 0
        for match in ending.finditer(lines):
            index, position = index + lines.count(b"\n", position, match.end()), match.end()
            yield index


def compact(column: Any, default: Any) -> Any:
    """A column that holds nothing but its default, in no memory. Any other stays as it is."""
    if isinstance(column, np.ndarray):
        is_unused = is_constant(column) or not (column != default).any()
        return constant(len(column), column[0], column.dtype) if is_unused else column
    return Sparse(len(column), default) if column.count(default) == len(column) else column
