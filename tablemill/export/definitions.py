"""Discovered families as a definitions file, with a checksum that shows whether a person has edited it."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import pyarrow as pa

from tablemill.core.errors import TablemillError
from tablemill.discovery import Family
from tablemill.export import replacing
from tablemill.export.files import write_csv
from tablemill.labels.definitions import COLUMNS, OPTIONAL_COLUMN

LONGEST_SAMPLE = 60
_BLANK = "checksum " + "0" * 16  # the heading of a last, empty column
_CHECKSUM = re.compile(rb"checksum [0-9a-f]{16}")
_COUNTS = ("variant_tables", "name_tables", "family_tables", "family_sites")
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in (*COLUMNS, OPTIONAL_COLUMN)),
        *((name, pa.int64()) for name in _COUNTS),
        *((name, pa.string()) for name in ("sample", _BLANK)),
    ]
)


def check_replaceable(path: Path) -> None:
    if path.is_file() and (data := path.read_bytes()) and _signed(data) != data:
        raise TablemillError(
            f"{path} has been edited, or `discover` did not write it, so it is kept: choose another --output"
        )


def write_definitions(path: Path, families: list[Family]) -> None:
    rows = [dict(zip(_SCHEMA.names, row, strict=False)) for family in families for row in _rows(family)]
    data = io.BytesIO()
    write_csv(data, _SCHEMA, [pa.RecordBatch.from_pylist(rows, _SCHEMA)])
    check_replaceable(path)  # again, as the search may have taken minutes
    with replacing(path) as file:
        file.write(_signed(data.getvalue()) or b"")


def _signed(data: bytes) -> bytes | None:
    blank, count = _CHECKSUM.subn(_BLANK.encode(), data, 1)
    return _CHECKSUM.sub(b"checksum " + sha256(blank).hexdigest()[:16].encode(), blank, 1) if count else None


def _rows(family: Family) -> Iterator[tuple[str | int | None, ...]]:
    for axis, groups in family.names.items():
        for group in groups:
            value_type = group.value_type if axis == "column" else None
            for seen in group.members:
                counts = seen.tables, group.tables, family.tables, family.sites
                sample = seen.samples[0][:LONGEST_SAMPLE]
                yield family.name, axis, group.name, seen.spelling, value_type, *counts, sample
