"""Found tables to each file format, as laid out or in the long form."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from html import escape
from itertools import groupby, islice
from typing import IO, Any

from tablemill.core.errors import TablemillError
from tablemill.core.grid import Rectangle
from tablemill.core.table import Cell, LabelPath, Role
from tablemill.export.delimited import laid_out_rows, long_rows
from tablemill.export.display import place, printable
from tablemill.export.long import KINDS, Columns, LongForm
from tablemill.export.markup import html, html_page, markdown
from tablemill.export.spreadsheet import inert
from tablemill.extraction import Found

JSON_VERSION = 1
RECORDS_AT_ONCE = 200
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "xml": "application/xml",
    "parquet": "application/vnd.apache.parquet",
    "md": "text/markdown",
    "html": "text/html",
}
FORMATS = tuple(MEDIA_TYPES)
LONG_FORMATS = tuple(format for format in FORMATS if format not in ("md", "html"))

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=date.isoformat).encode


def write(
    file: IO[bytes],
    tables: Sequence[Found],
    format: str,
    long: bool = False,
    *,
    with_sources: bool = False,
    byte_order_mark: bool = False,
) -> None:
    """Several tables always come with their sources. Excel needs the mark to read a CSV file as UTF-8.

    XML has one form, which is long already.
    """
    if format not in FORMATS:
        raise TablemillError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    if long and format not in LONG_FORMATS:
        raise TablemillError(
            f"the long form can be written as {', '.join(LONG_FORMATS)}, but not as {format}"
        )
    sources = [[_source(found)] if with_sources or len(tables) > 1 else [] for found in tables]
    if format == "parquet" or (format == "xlsx" and long):
        _write_arrow(file, _long(tables) if long else map(_every_cell, tables), format, long)
    elif format == "xlsx":
        from tablemill.export.workbook import write_workbook  # its library is slow to import

        write_workbook(file, [found.table for found in tables], sources)
    else:
        with _as_text(file) as text:
            if format == "csv":
                text.write("\ufeff" * byte_order_mark)
                csv.writer(text).writerows(long_rows(_long(tables)) if long else _csv_rows(tables, sources))
            else:
                text.writelines(_text(tables, format, long, sources))


def _text(tables: Sequence[Found], format: str, long: bool, sources: list[list[str]]) -> Iterable[str]:
    if format == "json":
        return _long_json(tables) if long else _json(tables)
    if format == "xml":
        return _xml(tables)
    plain = [found.table for found in tables]
    if format == "md":
        return ["\n".join(map(markdown, plain, sources))]
    return html_page(
        plain[0].title if len(plain) == 1 and plain[0].title else "Tables", map(html, plain, sources)
    )


def _source(found: Found) -> str:
    parts = (found.source, f"table {found.number}", place(found.table))
    return printable(f"Extracted from {', '.join(filter(None, parts))}")


@contextmanager
def _as_text(file: IO[bytes]) -> Iterator[IO[str]]:
    text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
    try:
        yield text
    finally:
        text.detach()  # flushes, and leaves the file open


def _origin(found: Found, rows: int) -> Columns:
    table = found.table
    about = {"source": printable(found.source), "table": found.number, "title": table.title or None}
    return {name: [value] * rows for name, value in (about | {"table_type": table.table_type}).items()}


def _long(tables: Sequence[Found]) -> Iterator[Columns]:
    form = LongForm.of([found.table for found in tables])
    for found in tables:
        columns = form.columns(found.table)
        yield _origin(found, len(columns["text"])) | columns


def _every_cell(found: Found) -> Columns:
    cells = map(list, found.table.cell_columns())
    return _origin(found, len(found.table.grid)) | dict(zip(Cell._fields, cells, strict=True))


def _write_arrow(file: IO[bytes], parts: Iterable[Columns], format: str, long: bool) -> None:
    import pyarrow as pa  # slow to import, and the other formats do without it

    from tablemill.export.files import write_parquet, write_xlsx

    joined: Columns = {}
    for part in parts:
        for name, values in part.items():
            joined.setdefault(name, []).extend(values)
    types = {"integer": pa.int64(), "number": pa.float64(), "date": pa.date32(), "boolean": pa.bool_()}
    types["box"] = pa.string() if long else pa.struct([(side, pa.float64()) for side in Rectangle._fields])
    schema = pa.schema(
        (
            name,
            pa.list_(pa.string())
            if name.endswith("_labels")
            else types.get(KINDS.get(name, name), pa.string()),
        )
        for name in joined
    )
    batches = pa.table(joined, schema).to_batches()
    if format == "xlsx":
        write_xlsx(file, [("Cells", schema, batches)])
    else:
        write_parquet(file, schema, batches)


def _csv_rows(tables: Sequence[Found], sources: list[list[str]]) -> Iterator[Iterable[Any]]:
    """Several tables are set apart by an empty line, and each begins with its title."""
    for position, (found, source) in enumerate(zip(tables, sources, strict=True)):
        table = found.table
        if position:
            yield []
        if source and (table.grid.caption or not (table.roles == Role.TITLE).any()):
            yield [inert(table.title or f"Table {found.number}")]
        yield from laid_out_rows(table, source)


def _json(tables: Sequence[Found]) -> Iterator[str]:
    """One cell a line, so that it is easy to search."""
    yield f'{{"version": {JSON_VERSION}, "tables": ['
    for position, (source, number, table, rejected) in enumerate(tables):
        grid = table.grid
        about = {
            "source": source,
            "table": number,
            "title": table.title or None,
            "notes": table.notes,
            "context": table.context,
            "doubts": table.doubts,
            "table_type": table.table_type,
            "rejected": rejected,
            "confidence": round(float(grid.confidence), 3),
            "by_ocr": grid.by_ocr,
            "source_index": grid.source_index,
            "sheet": grid.sheet,
            "boxes": [box._asdict() for box in grid.boxes],
            "row_count": grid.row_count,
            "column_count": grid.column_count,
        }
        yield f'{"," * bool(position)}\n{_encode(about)[:-1]}, "cells": ['
        columns = dict(zip(Cell._fields, table.cell_columns(), strict=True))
        yield from _json_lines(columns | {"box": (box and box._asdict() for box in columns["box"])})
        yield "]}"
    yield "]}\n"


def _long_json(tables: Sequence[Found]) -> Iterator[str]:
    yield f'{{"version": {JSON_VERSION}, "cells": ['
    for position, columns in enumerate(columns for columns in _long(tables) if columns["text"]):
        yield "," * bool(position)
        yield from _json_lines(columns)
    yield "]}\n"


def _json_lines(columns: Mapping[str, Iterable[Any]]) -> Iterator[str]:
    """A record a line. They are encoded many at a time, as a call costs more than a record."""
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    opening = f'{{"{next(iter(columns))}": '  # no text can hold this, as its quotes would be escaped
    separator = "\n "
    while some := list(islice(records, RECORDS_AT_ONCE)):
        yield separator + _encode(some)[1:-1].replace(f", {opening}", f",\n {opening}")
        separator = ",\n "


def _xml(tables: Sequence[Found]) -> Iterator[str]:
    """The format of Tengli, Yang and Ma. It is made for one document; with more, each table names its own."""
    sources = list(dict.fromkeys(found.source for found in tables))
    several = len(sources) != 1
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f"<catlist{'' if several else _attribute('filename', sources[0])}>\n"
    for source, number, table, _ in tables:
        own = _attribute("filename", source) if several else ""
        yield f' <Table{_attribute("category", table.table_type or table.title)} id="{number}"{own}>\n'
        data = (cell for cell in table.cells() if cell.role == "data")
        for level, (_, cells) in enumerate(groupby(data, lambda cell: cell.row_index)):
            yield f"  <level{level}>\n{''.join(map(_element, cells))}  </level{level}>\n"
        yield " </Table>\n"
    yield "</catlist>\n"


def _element(cell: Cell) -> str:
    labels = _labels("rowlabel", cell.row_labels) + _labels("columnlabel", cell.column_labels)
    return f"   <element{labels}>{escape(printable(cell.text))}</element>\n"


@lru_cache(maxsize=2**12)
def _labels(name: str, path: LabelPath) -> str:
    return "".join(_attribute(f"{name}{level}", label) for level, label in enumerate(path))


def _attribute(name: str, text: str) -> str:
    return f' {name}="{escape(printable(text))}"'
