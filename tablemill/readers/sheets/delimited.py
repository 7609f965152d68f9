"""CSV, TSV and their kin, as a workbook of one sheet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tablemill.core.columns import TEXTS_AT_ONCE, PackedTexts, constant
from tablemill.core.errors import DocumentError, Reason, named
from tablemill.core.grid import Grid, Ints
from tablemill.core.limits import MAX_CELLS, check_count
from tablemill.core.reading import Source
from tablemill.readers.sheets.cells import SHEET_EDGE
from tablemill.readers.sheets.contents import indent_of, stacked
from tablemill.readers.sheets.dialects import MIN_ROW_SHARE, blocks_and_dialect
from tablemill.readers.sheets.lines import figure_cells
from tablemill.readers.sheets.records import Dialect, lines_of, split_records, with_whole_comments
from tablemill.readers.sheets.workbook import Workbook

# Exports write ="007" so that a spreadsheet keeps the zeros. It shows what is between the quotes.
_TEXT_FORMULA = re.compile(r'\0="((?:[^"\0]|"")*+)"(?=\0)')
_MOVED = Reason("extra_fields", "the line has more fields than those around it, so values may have moved")


class _Cells(NamedTuple):
    """The non-empty fields of some records."""

    texts: bytes  # as in PackedTexts
    rows: Ints
    columns: Ints
    indents: np.ndarray
    styles: Ints
    widths: Ints  # the number of fields in each record


def open_delimited(source: Source) -> Workbook:
    blocks, dialect = blocks_and_dialect(source)
    if dialect is None:
        raise DocumentError("unsupported", "plain text, with no columns set apart by , ; | or tabs")
    book = Workbook("tsv" if dialect.separator == "\t" else "csv")
    # Spreadsheets write semicolons where the comma is taken as the decimal mark.
    book.decimal_mark = "," if dialect.separator == ";" else ""
    book.sheets.append((None, partial(_read_sheet, blocks, dialect, book.losses)))
    return book


def _read_sheet(blocks: list[str], dialect: Dialect, losses: list[Reason]) -> Grid:
    unclosed: list[int] = []
    blocks.reverse()
    lines = lines_of(blocks.pop() for _ in range(len(blocks)))  # each is freed once it is read
    records = with_whole_comments(split_records(lines, dialect, unclosed), dialect)
    cells = _joined(list(_in_parts(records, max(TEXTS_AT_ONCE // dialect.width, 1))))
    grid = Grid.from_packed(
        PackedTexts(cells.texts),
        rows=cells.rows,
        columns=cells.columns,
        sheet_rows=cells.rows + 1,
        sheet_columns=cells.columns + 1,
        indents=cells.indents,
        styles=cells.styles,
    )
    if unclosed:
        losses.append(Reason("corrupt", f"a quote is never closed on {named('line', unclosed)}"))
    if len(spilt := _spilt_rows(grid, cells.widths)):
        for cell in np.flatnonzero(np.isin(grid.rows, spilt) & (grid.columns > 0)).tolist():
            grid.cell_doubts[cell] = _MOVED
        detail = (
            f"{named('row', (spilt + 1).tolist())} {'has' if len(spilt) == 1 else 'have'} more fields"
            " than the others, so values may be in the wrong columns;"
            f" quote any text that holds {dialect.separator!r}"
        )
        losses.append(Reason("corrupt", detail))
    return grid


def _in_parts(records: Iterator[list[str]], size: int) -> Iterator[_Cells]:
    row = count = 0
    while some := list(islice(records, size)):
        part = _cells(some, row)
        row, count = row + len(some), count + len(part.rows)
        check_count(count, MAX_CELLS, "cells")
        check_count(row, SHEET_EDGE, "lines")
        yield part


def _cells(records: list[list[str]], first_row: int) -> _Cells:
    """The fields are cleaned as one text, in which NUL parts them."""
    widths = np.fromiter(map(len, records), np.int32, len(records))
    raw = "\0".join(chain([""], chain.from_iterable(records), [""]))
    if '="' in raw:
        raw = _TEXT_FORMULA.sub(lambda match: "\0" + match[1].replace('""', '"'), raw)
    folded = " ".join(raw.split())
    is_indented = "\0 " in folded
    texts = PackedTexts(folded.replace("\0 ", "\0").replace(" \0", "\0").replace("\0", "\n")[1:].encode())
    filled = np.flatnonzero(np.diff(texts.offsets) > 1)
    rows = np.repeat(np.arange(len(records), dtype=np.int32), widths)[filled]
    indents, styles = constant(len(filled), 0, np.float32), constant(len(filled), 0, np.int32)
    if is_indented:
        indents = np.fromiter(map(indent_of, raw.split("\0")[1:]), np.float32)[filled]
    if "\n" in raw:
        styles = np.fromiter(map(stacked, raw.split("\0")[1:]), np.int32)[filled]
    return _Cells(
        texts.data if len(filled) == len(texts) else re.sub(rb"\n\n+", b"\n", texts.data).lstrip(b"\n"),
        rows + first_row,
        (filled - (widths.cumsum() - widths)[rows]).astype(np.int32),
        indents,
        styles,
        widths,
    )


def _joined(parts: list[_Cells]) -> _Cells:
    texts, *columns = zip(*parts, strict=True)
    return _Cells(b"".join(texts), *map(_concatenated, columns))


def _concatenated(arrays: tuple[np.ndarray, ...]) -> np.ndarray:
    if any(array.any() for array in arrays):
        return np.concatenate(arrays)
    return constant(sum(map(len, arrays)), 0, arrays[0].dtype)


def _spilt_rows(grid: Grid, widths: Ints) -> Ints:
    """Runs of rows with text beyond the usual number of fields, right under a row of that number.

    A run that opens with a header is another table.
    """
    counts = np.bincount(widths[widths > 1], minlength=1)
    usual = counts.argmax()
    wider = np.unique(grid.rows[grid.columns >= usual])
    if not len(wider) or counts[usual] <= MIN_ROW_SHARE * counts.sum():
        return wider[:0]
    opens_run = np.diff(wider, prepend=-2) > 1
    firsts = wider[opens_run]
    has_figures = np.isin(firsts, grid.rows[figure_cells(grid.texts)])
    is_header = ~has_figures & (np.append(widths, 0)[firsts + 1] == widths[firsts])
    is_spilt = (firsts > 0) & (widths[firsts - 1] == usual) & ~is_header
    return wider[is_spilt[opens_run.cumsum() - 1]]
