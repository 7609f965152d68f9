"""Excel 5 to 2003 workbooks (XLS), through xlrd."""

from __future__ import annotations

import io
import struct
from functools import partial
from itertools import pairwise

import xlrd

from tablemill.core.errors import DocumentError
from tablemill.core.formats import why_unsupported
from tablemill.core.grid import BOLD, CENTRED, RIGHT, SHADED, Grid
from tablemill.readers.package import damage_reported
from tablemill.readers.sheets.addresses import Area
from tablemill.readers.sheets.cells import SheetCells
from tablemill.readers.sheets.contents import INDENT_LEVEL_EMS, Look, is_shade, lift_marks, text_content
from tablemill.readers.sheets.number_formats import BUILT_IN_FORMATS, number_content, text_shown
from tablemill.readers.sheets.workbook import Workbook

_ALIGNMENTS = {2: CENTRED, 3: RIGHT, 6: CENTRED}
_SOLID_FILL = 1
_SUPERSCRIPT = 1
_LOCALE_DATE_FORMATS = (14, 22)
_EXCEL_5 = 50
# The record of a formula, as in [MS-XLS] 2.4.127: its row, column, result and flags. Its tokens follow.
_FORMULA = struct.Struct("<HH2x8sH6x")
_NO_NUMBER, _EMPTY_RESULT, _CALCULATE_ON_LOAD, _EMPTY_TEXT_TOKEN = b"\xff\xff", 3, 2, b"\x17\0"


def open_xls(data: bytes) -> Workbook:
    with damage_reported("the file"):
        source = _opened(data)
    book = Workbook("xls")
    formats = [(_look(source, entry), _format_code(source, entry.format_key)) for entry in source.xf_list]
    for index, name in enumerate(source.sheet_names()):
        book.sheets.append((name, partial(_read_sheet, source, book, formats, index)))
    return book


def _opened(data: bytes) -> xlrd.Book:
    try:
        return xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,  # PHPExcel lists some sectors twice, and Excel does not mind
        )
    except xlrd.XLRDError as error:
        # An encrypted XLSX is wrapped in the same container as an XLS.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise DocumentError("locked", "the file is encrypted") from error
        if "Can't find workbook" in str(error):
            raise DocumentError("unsupported", why_unsupported(data)) from error
        raise


def _read_sheet(source: xlrd.Book, book: Workbook, formats: list[tuple[Look, str]], index: int) -> Grid:
    with damage_reported("the sheet"):
        (sheet, formulas), cells = _loaded(source, index), SheetCells(book)
    source.unload_sheet(index)
    if sheet.visibility:
        book.hidden["sheet"] += 1
        return cells.to_grid()
    uncomputed = _uncomputed(formulas)
    book.uncomputed += len(uncomputed)
    for row in range(sheet.nrows):
        for column, (kind, value) in enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True)):
            if value == "" or (uncomputed and (row, column) in uncomputed):
                continue
            position = sheet.cell_xf_index(row, column)
            look, code = formats[position] if position < len(formats) else (Look(), "General")
            if kind == xlrd.XL_CELL_TEXT:
                runs = sheet.rich_text_runlist_map.get((row, column))
                text, marks = _rich_text(source, value, runs) if runs else (value, "")
                content = text_content(text_shown(text, code), look, marks)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                content = text_content("TRUE" if value else "FALSE", look)
            elif kind == xlrd.XL_CELL_ERROR:
                content = text_content(xlrd.error_text_from_code.get(value, "#N/A"), look)
            else:
                content = number_content(value, code, look, bool(source.datemode))
            cells.add(row, column, content)
    book.count_cells(len(cells.contents))
    cells.merges = [Area(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells]
    cells.links = {
        place: link.url_or_path for place, link in sheet.hyperlink_map.items() if link.type == "url"
    }
    cells.hidden_rows = [(row, row + 1) for row, about in sheet.rowinfo_map.items() if about.hidden]
    cells.hidden_columns = [
        (column, column + 1) for column, about in sheet.colinfo_map.items() if about.hidden
    ]
    return cells.to_grid()


def _loaded(source: xlrd.Book, index: int) -> tuple[xlrd.sheet.Sheet, list[bytes]]:
    """A sheet and the records of its formulas, of which xlrd keeps only the results."""
    formulas = []

    def next_record() -> tuple[int, int, bytes]:
        kind, _, data = record = xlrd.Book.get_record_parts(source)
        if kind == xlrd.biffh.XL_FORMULA and source.biff_version >= _EXCEL_5 and len(data) >= _FORMULA.size:
            formulas.append(data)
        return record

    source.get_record_parts = next_record
    try:
        return source.sheet_by_index(index), formulas
    finally:
        del source.get_record_parts


def _uncomputed(formulas: list[bytes]) -> set[tuple[int, int]]:
    """A program that does not calculate gives every formula an empty result, or 0 and a call to calculate."""
    places = set()
    for record in formulas:
        row, column, result, flags = _FORMULA.unpack_from(record)
        if result[0] == _EMPTY_RESULT and result.endswith(_NO_NUMBER):
            if _EMPTY_TEXT_TOKEN not in record[_FORMULA.size :]:  # as in IF(A1, "", 1), which may be right
                places.add((row, column))
        elif not any(result) and flags & _CALCULATE_ON_LOAD:
            places.add((row, column))
        else:
            return set()
    return places


def _rich_text(source: xlrd.Book, text: str, runs: list[tuple[int, int]]) -> tuple[str, str]:
    fonts = source.font_list
    starts = [(0, False)]
    starts += [(at, font < len(fonts) and fonts[font].escapement == _SUPERSCRIPT) for at, font in runs]
    pieces = pairwise([*starts, (len(text), False)])
    return lift_marks((text[start:end], is_raised) for (start, is_raised), (end, _) in pieces)


def _format_code(source: xlrd.Book, key: int) -> str:
    stated = source.format_map.get(key)
    if stated and stated.format_str and key not in _LOCALE_DATE_FORMATS:
        return str(stated.format_str)
    return BUILT_IN_FORMATS.get(key, "General")


def _look(source: xlrd.Book, entry: xlrd.formatting.XF) -> Look:
    style = _ALIGNMENTS.get(entry.alignment.hor_align, 0)
    if entry.font_index < len(source.font_list):
        font = source.font_list[entry.font_index]
        style |= BOLD * (font.weight >= 600)
    colour = source.colour_map.get(entry.background.pattern_colour_index)
    if entry.background.fill_pattern == _SOLID_FILL and colour and is_shade(*colour):
        style |= SHADED
    return Look(style, 0 if style & RIGHT else entry.alignment.indent_level * INDENT_LEVEL_EMS)
