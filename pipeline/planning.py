"""Inputs to work units.

Inputs are grouped by the leading bits of a hash of their URI, and a group that is too heavy is halved by
the next bit. So a file that is added, changed or removed alters its own unit and no other.
The largest archives are cut into ranges, unless there are enough of them to go round.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tablemill.archives.ranges import SEARCHED_BYTES, first_record
from tablemill.storage import StorageError, storage
from tablemill.text.urls import public
from transforms.unit import Input, Unit, weight

HASH_BITS = 60
PLENTY_OF_UNITS = 100  # with this many large files, cutting them would only slow the planning

# A file that is read whole needs none of its ranges read again.
_DROP_REPEATS_AND_INDEX = """
    DELETE FROM listed WHERE length IS NOT NULL AND name IN (SELECT name FROM listed WHERE length IS NULL);
    DELETE FROM listed WHERE rowid NOT IN (SELECT min(rowid) FROM listed GROUP BY name, start);
    CREATE INDEX by_hash ON listed (hash, weight);
"""


def plan_units(inputs: Iterable[Input], unit_bytes: int) -> Iterator[Unit]:
    """An input that is named twice is read once. The listing is sorted on disk, so memory stays flat."""
    with contextlib.closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE listed (hash, weight, name, uri, start, length, size, version)")
        database.executemany("INSERT INTO listed VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(_row, inputs))
        database.executescript(_DROP_REPEATS_AND_INDEX)
        large = unit_bytes // 2  # such an input is a unit by itself, and so does not scatter its neighbours
        (count,) = database.execute("SELECT count(*) FROM listed WHERE weight >= ?", (large,)).fetchone()
        for item in _select(database, "weight >= ?", large):
            parts = _ranges(item, unit_bytes) if count < PLENTY_OF_UNITS else [item]
            yield from (Unit.of([part]) for part in parts)
        yield from _group(database, 0, 2**HASH_BITS, unit_bytes, large)


def _ranges(item: Input, unit_bytes: int) -> list[Input]:
    """A file on the web has no version yet, and stays whole: its server may not offer ranges."""
    if item.length or not (item.size and item.version and item.uri.lower().endswith(".warc.gz")):
        return [item]
    cuts = {0, item.size}
    with contextlib.suppress(StorageError):  # which its reader will report
        for near in range(unit_bytes, item.size - unit_bytes // 2, unit_bytes):
            window = b"".join(storage(item.uri).stream(item.uri, near, near + SEARCHED_BYTES))
            if (offset := first_record(window)) is not None:
                cuts.add(near + offset)
    if len(cuts) == 2:
        return [item]
    return [item._replace(offset=start, length=end - start) for start, end in pairwise(sorted(cuts))]


def _group(database: sqlite3.Connection, low: int, high: int, unit_bytes: int, large: int) -> Iterator[Unit]:
    condition, values = "hash >= ? AND hash < ? AND weight < ?", (low, high, large)
    (total,) = database.execute(f"SELECT total(weight) FROM listed WHERE {condition}", values).fetchone()
    if total > unit_bytes and high - low > 1:
        middle = (low + high) // 2
        yield from _group(database, low, middle, unit_bytes, large)
        yield from _group(database, middle, high, unit_bytes, large)
    elif total:
        yield Unit.of(list(_select(database, condition, *values)))


def _row(item: Input) -> tuple[object, ...]:
    # A file's name need not be valid text, and an address is the same file under any signature.
    name, uri = os.fsencode(public(item.uri)), os.fsencode(item.uri)
    digest = hashlib.blake2b(b"%s\0%d" % (name, item.offset), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - HASH_BITS), weight(item), name, uri, *item[1:5]


def _select(database: sqlite3.Connection, condition: str, *values: int) -> Iterator[Input]:
    query = f"SELECT uri, start, length, size, version FROM listed WHERE {condition}"
    return (Input(os.fsdecode(uri), *rest) for uri, *rest in database.execute(query, values))
