"""Columns of names from the files that people keep them in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.formats import OLE_MAGIC, ZIP_MAGIC
from tablemill.core.limits import check_slots
from tablemill.core.reading import Source
from tablemill.readers.package import damage_reported
from tablemill.readers.sheets import open_workbook
from tablemill.readers.sheets.dialects import records_of

TITLE_ROWS = 10  # the header is looked for among this many rows


def read_names(path: Path, heading: str | None = None) -> list[str]:
    """The distinct texts under a heading, or in the first column, in the order of the file."""
    header, rows = _header_and_rows(path, heading)
    headings = [text.strip().casefold() for text in header]
    wanted = heading.strip().casefold() if heading else next(filter(None, headings))
    if wanted not in headings:
        raise TablemillError(f"{path} has no column {heading!r}; it has {', '.join(filter(None, header))}")
    column = headings.index(wanted)
    return list(dict.fromkeys(row[column] for row in rows if len(row) > column and row[column].strip()))


def read_aliases(path: Path) -> dict[str, str]:
    header, rows = _header_and_rows(path, None)
    if len(header) < 2:
        raise TablemillError(f"{path} needs two columns: an alias, and its name in the register")
    aliases: dict[str, str] = {}
    for alias, entry, *_ in ([*row, ""] for row in rows if row and row[0].strip()):
        if aliases.setdefault(alias, entry) != entry:
            raise TablemillError(f"{path} gives the alias {alias!r} to both {aliases[alias]!r} and {entry!r}")
    return aliases


def _header_and_rows(path: Path, heading: str | None) -> tuple[Sequence[str], Iterator[Sequence[str]]]:
    rows = _filled_rows(path, heading)
    first = list(islice(rows, TITLE_ROWS))
    if not first:
        raise TablemillError(f"{path} is empty")
    wanted = (heading or "").strip().casefold()
    has_heading = [any(text.strip().casefold() == wanted for text in row) for row in first]
    start = has_heading.index(True) if wanted and any(has_heading) else _title_length(first)
    return first[start], chain(first[start + 1 :], rows)


def _title_length(rows: list[Sequence[str]]) -> int:
    """Lone lines at the top are a title, when every row after them has several cells."""
    is_wide = [sum(map(bool, row)) > 1 for row in rows]
    lone = is_wide.index(True) if any(is_wide) else 0
    return lone if all(is_wide[lone:]) and len(rows) - lone > 1 else 0


def _filled_rows(path: Path, heading: str | None) -> Iterator[Sequence[str]]:
    try:
        rows = _parquet_rows(path, heading) if path.suffix.lower() == ".parquet" else _sheet_rows(path)
        yield from (row for row in rows if any(map(str.strip, row)))
    except DocumentError as error:
        raise TablemillError(f"{path}: {error.detail}") from error


def _parquet_rows(path: Path, heading: str | None) -> Iterator[Sequence[str]]:
    import pyarrow as pa
    from pyarrow import parquet

    with path.open("rb") as stream:
        with damage_reported("the file"):
            file = parquet.ParquetFile(stream)
        names = file.schema_arrow.names
        names = [name for name in names if heading and name.casefold() == heading.casefold()] or names
        with damage_reported("the file"):
            columns = file.read(names[:2]).columns
    try:
        texts = [column.cast("string").fill_null("").to_pylist() for column in columns]
    except pa.ArrowException as error:
        raise TablemillError(f"{path} has a column that cannot be read as text ({error})") from error
    yield names
    yield from zip(*texts, strict=True)


def _sheet_rows(path: Path) -> Iterator[Sequence[str]]:
    source = Source(path.read_bytes())
    if not source.data.startswith((ZIP_MAGIC, OLE_MAGIC)):
        yield from records_of(source)
        return
    book = open_workbook(source)
    book.keeps_hidden_lines = True  # a filter that was left on must not shorten a register
    for sheet in islice(filter(len, (load() for _, load in book.sheets)), 1):
        check_slots(sheet.row_count * sheet.column_count)
        yield from (
            [sheet.texts[cell] if cell >= 0 else "" for cell in row.tolist()] for row in sheet.slots()
        )
