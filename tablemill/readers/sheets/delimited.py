"""CSV, TSV and their kin, as a workbook of one sheet."""

from __future__ import annotations

from array import array
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.grid import Grid
from tablemill.core.limits import check_slots
from tablemill.core.reading import Source
from tablemill.readers.sheets.cells import plain_grid
from tablemill.readers.sheets.contents import indent_of, stacked
from tablemill.readers.sheets.dialects import MIN_ROW_SHARE, lines_and_dialect, split_records
from tablemill.readers.sheets.workbook import Workbook


def open_delimited(source: Source) -> Workbook:
    lines, dialect = lines_and_dialect(source)
    if dialect is None:
        raise DocumentError("unsupported", "plain text, with no columns set apart by , ; | or tabs")
    book = Workbook("tsv" if dialect["delimiter"] == "\t" else "csv")
    book.sheets.append((None, partial(_read_sheet, lines, dialect, book.losses)))
    return book


def _read_sheet(lines: list[str], dialect: dict[str, Any], losses: list[Reason]) -> Grid:
    code_of: dict[str, int] = defaultdict(count().__next__)  # each distinct field is kept and cleaned once
    codes, widths = array("i"), array("i")
    unclosed: list[int] = []
    for record in split_records(lines, dialect, unclosed):
        if not any(record):
            record = []  # an exported sheet may end in a million rows of separators
        codes.extend(map(code_of.__getitem__, record))
        widths.append(len(record))
        check_slots(len(codes))
    lines.clear()
    if unclosed:
        losses.append(
            Reason(
                "corrupt", f"{len(unclosed)} lines have an unclosed quote, the first being line {unclosed[0]}"
            )
        )
    texts = np.fromiter(map(_folded, code_of), object, len(code_of))
    indents = np.fromiter(map(indent_of, code_of), np.float32, len(code_of))
    styles = np.fromiter(map(stacked, code_of), np.int32, len(code_of))
    code_of.clear()
    all_codes, all_widths = np.array(codes), np.array(widths)
    filled = np.flatnonzero((texts != "")[all_codes])
    rows = np.repeat(np.arange(len(widths), dtype=np.int32), all_widths)[filled]
    columns = (filled - (all_widths.cumsum() - all_widths)[rows]).astype(np.int32)
    if len(spilt := _spilt_rows(all_widths, rows, columns)):
        losses.append(
            Reason(
                "corrupt",
                f"row {spilt[0] + 1} has more fields than those around it, so its values may be in the"
                f" wrong columns; quote any text that holds {dialect['delimiter']!r}",
            )
        )
    kept = all_codes[filled]
    grid = plain_grid(rows, columns, texts[kept].tolist(), indents[kept])
    return replace(grid, styles=styles[kept]) if styles.any() else grid


def _spilt_rows(widths: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Rows with text beyond the usual number of fields, right under a row of that number."""
    counts = np.bincount(widths[widths > 1], minlength=1)
    usual = counts.argmax()
    wider = rows[(columns >= usual) & (rows > 0)]
    return wider[widths[wider - 1] == usual] if counts[usual] > MIN_ROW_SHARE * counts.sum() else wider[:0]


def _folded(field: str) -> str:
    text = " ".join(field.split())
    return field if text == field else text  # a copy of each field would strand the memory of the first
