"""Binary workbooks (XLSB), through calamine. It gives values and merges, but no formats."""

from __future__ import annotations

import io
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tablemill.core.errors import DocumentError
from tablemill.core.grid import Grid
from tablemill.core.limits import check_slots
from tablemill.readers.package import damage_reported
from tablemill.readers.sheets.addresses import Area
from tablemill.readers.sheets.cells import SheetCells
from tablemill.readers.sheets.contents import Content, Look, text_content
from tablemill.readers.sheets.number_formats import number_content
from tablemill.readers.sheets.workbook import Workbook

_PLAIN = Look()


def open_xlsb(data: bytes) -> Workbook:
    with damage_reported("the file"):
        source = CalamineWorkbook.from_filelike(io.BytesIO(data))
    book = Workbook("xlsb")
    for index, sheet in enumerate(source.sheets_metadata):
        if sheet.visible != SheetVisibleEnum.Visible:
            book.hidden["sheet"] += 1
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            book.sheets.append((sheet.name, partial(_read_sheet, source, book, index)))
    return book


def _read_sheet(source: CalamineWorkbook, book: Workbook, index: int) -> Grid:
    with damage_reported("the sheet"):
        try:
            sheet = source.get_sheet_by_index(index, load_merged_cells=True)
        except CalamineError as error:
            if "limit exceeded" in str(error):
                raise DocumentError("too_large", f"a sheet's cells lie too far apart ({error})") from error
            raise
        check_slots(sheet.height * sheet.width)
        rows: list[Any] = sheet.to_python(preserve_errors=True)
    cells, (top, left) = SheetCells(book), sheet.start or (0, 0)
    for row, values in enumerate(rows, top):
        for column, value in enumerate(values, left):
            if value != "":
                cells.add(row, column, _content(value))
    book.count_cells(len(cells.contents))
    cells.merges = [Area(*first, last[0] + 1, last[1] + 1) for first, last in sheet.merged_cell_ranges]
    return cells.to_grid()


def _content(value: Any) -> Content:
    if isinstance(value, bool):
        return text_content(str(value).upper(), _PLAIN)
    if isinstance(value, int | float):
        return number_content(float(value), "General", _PLAIN)
    if isinstance(value, timedelta):
        return number_content(value / timedelta(days=1), "[h]:mm:ss", _PLAIN)
    if isinstance(value, datetime):
        return text_content(value.isoformat(" ", "seconds"), _PLAIN)._replace(stored=value.date())
    if isinstance(value, date):
        return text_content(value.isoformat(), _PLAIN)._replace(stored=value)
    if isinstance(value, time):
        return text_content(value.isoformat("seconds"), _PLAIN)
    return text_content(value.value if isinstance(value, CellError) else value, _PLAIN)
