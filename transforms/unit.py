"""A work unit: inputs that are read, written and committed together."""

from __future__ import annotations

import pickle
import zlib
from typing import NamedTuple

from tablemill.archives.documents import ARCHIVE_NAME
from tablemill.core.errors import Reason
from tablemill.text.urls import public

UNIT_BYTES = 256 * 2**20
MIN_WEIGHT = 2**15  # opening a file costs about as much as reading this much of one
UNKNOWN_WEIGHT = 2**18  # a typical page or small PDF
UNKNOWN_ARCHIVE_WEIGHT = 2**30  # the usual size of a WARC file


class Input(NamedTuple):
    """A file, or a range of one."""

    uri: str
    offset: int = 0
    length: int | None = None
    size: int | None = None
    version: str = ""  # empty until it has been looked up
    fault: Reason | None = None  # why the look-up found nothing to read
    charset: str | None = None
    url: str | None = None

    def identity(self) -> tuple[object, ...]:
        """What a fingerprint covers. Not `url`, as a redirect may lead to a new signed address each time."""
        return public(self.uri), *self[1:-1]


def weight(item: Input) -> int:
    """The work that it stands for, in bytes. Only grouping and the progress bar depend on this."""
    size = item.length or item.size
    if size is None:
        return UNKNOWN_ARCHIVE_WEIGHT if ARCHIVE_NAME.search(item.uri) else UNKNOWN_WEIGHT
    return max(size, MIN_WEIGHT)


class Unit(NamedTuple):
    """Its inputs are packed, since a local runner holds every unit in memory at once."""

    weight: int
    packed: bytes

    @classmethod
    def of(cls, inputs: list[Input]) -> Unit:
        rows = [tuple(item) for item in sorted(inputs, key=lambda item: (public(item.uri), item.offset))]
        return cls(sum(map(weight, inputs)), zlib.compress(pickle.dumps(rows), 1))

    def inputs(self) -> list[Input]:
        return [Input(*row) for row in pickle.loads(zlib.decompress(self.packed))]
