"""XLSX as laid out: a sheet for each table, with real numbers and dates and merged headings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import IO, Any

import xlsxwriter

from tablemill.core.errors import TablemillError
from tablemill.core.table import Cell, Role, Table
from tablemill.export.display import depth, in_frame, printable
from tablemill.export.spreadsheet import FIRST_EXCEL_YEAR, XLSX_COLUMNS, XLSX_ROWS, sheet_name, write_cell
from tablemill.extraction import Found

NARROWEST_COLUMN, WIDEST_COLUMN = 8, 50  # characters
MOST_DECIMALS = 10  # that a number format shows
MOST_FROZEN_ROWS = 6  # more would leave no room to scroll
DEEPEST_INDENT = 15  # Excel's limit

_HEAD = {"bold": True, "bg_color": "#E3ECFA", "text_wrap": True, "border": 1, "border_color": "#C3D1E8"}
_LOOKS: dict[str, dict[str, Any]] = {
    "column_label": _HEAD | {"align": "center", "valign": "vcenter"},
    "corner": _HEAD | {"valign": "vcenter"},
    "section": {"bold": True},
    "title": {"bold": True, "font_size": 13},
    "note": {"italic": True, "font_color": "#666666"},
}
_DIGITS = re.compile(r"\d(?:[\d.,'’ ]*\d)?")

Styles = Callable[[str, str, int], Any]


class _Book(xlsxwriter.Workbook):
    def _check_sheetname(self, sheetname: str, is_chartsheet: bool = False) -> str:
        """`sheet_name` has seen to it. XlsxWriter would compare it with every earlier sheet's."""
        return sheetname


def write_workbook(file: IO[bytes], tables: Sequence[Found]) -> None:
    with _Book(file, {"in_memory": True, "use_zip64": True}) as book:

        @cache
        def style(role: str, number_format: str, indent: int) -> Any:
            look = {"valign": "top", "num_format": number_format, "indent": indent}
            return book.add_format(look | _LOOKS.get(role, {}))

        taken: set[str] = set()
        for position, found in enumerate(tables, 1):
            name = sheet_name(printable(f"{position} {found.table.title}"), taken)
            _write_table(book.add_worksheet(name), found.table, style)


def _write_table(sheet: Any, table: Table, style: Styles) -> None:
    grid, cells = table.grid, list(table.cells())
    if grid.row_count + len(grid.notes) + 2 > XLSX_ROWS or grid.column_count > XLSX_COLUMNS:
        raise TablemillError(
            f"a sheet holds {XLSX_ROWS:,} rows of {XLSX_COLUMNS:,} columns: write CSV or Parquet instead"
        )
    top = int(bool(table.title) and (bool(grid.caption) or not (table.roles == Role.TITLE).any()))
    if top:
        write_cell(sheet, 0, 0, table.title, style("title", "General", 0))
    widths = [NARROWEST_COLUMN] * grid.column_count
    for cell in cells:
        _write(sheet, top + cell.row_index, cell, style)
        if cell.column_span == 1 and not in_frame(cell):
            widths[cell.column_index] = max(widths[cell.column_index], len(cell.text) + 2 * depth(cell))
    for row, note in enumerate(grid.notes, top + grid.row_count + 1):
        write_cell(sheet, row, 0, note, style("note", "General", 0))
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, WIDEST_COLUMN) + 3)
    body = next((cell.row_index for cell in cells if cell.role in ("data", "row_label", "section")), 0)
    if body and top + body <= MOST_FROZEN_ROWS:
        sheet.freeze_panes(top + body, 0)


def _write(sheet: Any, row: int, cell: Cell, style: Styles) -> None:
    value, number_format = _value(cell)
    look, column = style(cell.role, number_format, min(depth(cell), DEEPEST_INDENT)), cell.column_index
    if cell.row_span * cell.column_span > 1 and not in_frame(cell):  # merged, a long title would be cut off
        sheet.merge_range(row, column, row + cell.row_span - 1, column + cell.column_span - 1, "", look)
    write_cell(sheet, row, column, value, look)
    if cell.marks:
        sheet.write_comment(row, column, printable(f"Footnote {cell.marks}"))


def _value(cell: Cell) -> tuple[Any, str]:
    """What to store, and the number format that shows it much as it was printed."""
    if cell.role not in ("data", "row_label"):
        return cell.text, "General"
    if cell.date and cell.date.year >= FIRST_EXCEL_YEAR and ":" not in cell.text:  # or its time would be lost
        return cell.date, "yyyy-mm-dd"
    if cell.number is None or cell.role != "data" or not (digits := _DIGITS.search(cell.text)):
        return cell.text, "General"
    pattern = _digit_pattern(digits[0], cell.number)
    if cell.unit == "%":
        return float(Decimal(repr(cell.number)).scaleb(-2)), f"{pattern or '0.00'}%"
    unit = (cell.unit or "").replace('"', "")
    sign = unit.split(" ")[0] if unit and unit.split(" ")[0] in cell.text[: digits.start()] else ""
    after = unit.removeprefix(sign).strip()
    return cell.number, (sign and f'"{sign}"') + (pattern or "General") + (after and f'" {after}"')


def _digit_pattern(digits: str, number: float) -> str:
    """Grouping and decimals as printed, whichever marks were used. Empty where the digits do not tell."""
    groups = re.split(r"\D", digits)
    figures = float("".join(groups))
    for decimals in (0, len(groups[-1])):
        if decimals <= MOST_DECIMALS and abs(abs(number) * 10**decimals - figures) <= 0.501:
            is_grouped = len(groups) - bool(decimals) > 1
            return ("#,##0" if is_grouped else "0") + "." * bool(decimals) + "0" * decimals
    return ""
