"""Arrow batches to CSV, XLSX or Parquet, one batch at a time. Text never becomes a formula."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from tablemill.core.errors import TablemillError
from tablemill.core.table import PATH_SEPARATOR
from tablemill.export import replacing
from tablemill.export.spreadsheet import (
    FORMULA_START,
    SIGNED_NUMBER,
    XLSX_COLUMNS,
    XLSX_ROWS,
    sheet_name,
    write_cell,
)

Batches = Iterable[pa.RecordBatch]

SUFFIXES = (".csv", ".xlsx", ".parquet")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TablemillError(f"cannot tell the format of {path}: end its name in {', '.join(SUFFIXES)}")


def write_file(path: Path, schema: pa.Schema, batches: Batches) -> None:
    """The suffix names the format. The file appears only once it is whole."""
    check_suffix(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            write_xlsx(file, [(path.stem, schema, batches)])
        else:
            (write_csv if path.suffix.lower() == ".csv" else write_parquet)(file, schema, batches)


def write_parquet(file: IO[bytes], schema: pa.Schema, batches: Batches) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)


def write_csv(file: IO[bytes], schema: pa.Schema, batches: Batches) -> None:
    """UTF-8. Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    from pyarrow import csv

    names = _inert(pa.array(schema.names, pa.string())).to_pylist()

    def flat(batch: pa.RecordBatch) -> pa.RecordBatch:
        return pa.record_batch([_inert(_flat(column)) for column in batch.columns], names=names)

    with csv.CSVWriter(file, flat(pa.RecordBatch.from_pylist([], schema)).schema) as writer:
        for batch in batches:
            writer.write_batch(flat(batch))


def write_xlsx(file: IO[bytes], sheets: Iterable[tuple[str, pa.Schema, Batches]]) -> None:
    """A sheet for each name, schema and batches. Rows past a sheet's last go on to another."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        bold, day = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})
        taken: set[str] = set()

        def add_sheet(name: str, schema: pa.Schema) -> Any:
            sheet = book.add_worksheet(sheet_name(name, taken))
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(schema.names):
                sheet.set_column(column, column, min(max(len(heading) + 2, 14), 40))
                write_cell(sheet, 0, column, heading, bold)
            return sheet

        for name, schema, batches in sheets:
            if len(schema) > XLSX_COLUMNS:
                raise TablemillError(f"a sheet holds {XLSX_COLUMNS:,} columns: write CSV or Parquet instead")
            sheet, row = add_sheet(name, schema), 0
            for batch in batches:
                for values in zip(*(_flat(column).to_pylist() for column in batch.columns), strict=True):
                    if (row := row + 1) == XLSX_ROWS:
                        sheet, row = add_sheet(name, schema), 1
                    for column, value in enumerate(values):
                        if value is not None:
                            write_cell(sheet, row, column, value, day if hasattr(value, "year") else None)


def _flat(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return column.dictionary_decode()
    if pa.types.is_list(column.type):
        return pc.binary_join(column.cast(pa.list_(pa.string())), PATH_SEPARATOR)
    return column.cast(pa.string()) if pa.types.is_timestamp(column.type) else column


def _inert(column: pa.Array) -> pa.Array:
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    runs = pc.match_substring_regex(column, FORMULA_START)
    if not pc.any(runs).as_py():
        return column
    runs = pc.and_not(runs, pc.match_substring_regex(column, SIGNED_NUMBER))
    return pc.if_else(runs, pc.utf8_replace_slice(column, 0, 0, "'"), column)
