"""XLSX as laid out: a sheet for each table, with real numbers and dates and merged headings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import IO, Any

import xlsxwriter

from tablemill.core.errors import TablemillError
from tablemill.core.grid import POWER, POWER_SHIFT
from tablemill.core.table import Cell, Role, Table
from tablemill.export.display import depth, in_frame, printable
from tablemill.export.layout import kept_rows, placed_cells
from tablemill.export.spreadsheet import (
    DIGITS,
    FIRST_EXCEL_YEAR,
    XLSX_COLUMNS,
    XLSX_ROWS,
    sheet_name,
    write_cell,
)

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
_SIGNS = re.compile(r'[-−–()"]')

Styles = Callable[[str, str, int], Any]


def write_workbook(file: IO[bytes], tables: Sequence[Table], more_notes: Sequence[list[str]]) -> None:
    with xlsxwriter.Workbook(file, {"in_memory": True, "use_zip64": True}) as book:

        @cache
        def style(role: str, number_format: str, indent: int) -> Any:
            look = {"valign": "top", "num_format": number_format, "indent": indent}
            return book.add_format(look | _LOOKS.get(role, {}))

        taken: set[str] = set()
        for position, (table, more) in enumerate(zip(tables, more_notes, strict=True), 1):
            name = sheet_name(printable(f"{position} {table.title}"), taken)
            _write_table(book.add_worksheet(name), table, table.grid.notes + more, style)


def _write_table(sheet: Any, table: Table, notes: list[str], style: Styles) -> None:
    grid, kept = table.grid, kept_rows(table)
    placed = placed_cells(table, kept)
    cells = placed.values()
    if grid.row_count + len(notes) + 2 > XLSX_ROWS or grid.column_count > XLSX_COLUMNS:
        raise TablemillError(
            f"a sheet holds {XLSX_ROWS:,} rows of {XLSX_COLUMNS:,} columns: write CSV or Parquet instead"
        )
    top = int(bool(table.title) and (bool(grid.caption) or not (table.roles == Role.TITLE).any()))
    if top:
        write_cell(sheet, 0, 0, table.title, style("title", "General", 0))
    widths = [NARROWEST_COLUMN] * grid.column_count
    powers = ((grid.styles & POWER) >> POWER_SHIFT).tolist()
    percent_columns = {cell.column_index for cell in cells if cell.unit == "%"}
    for position, cell in placed.items():
        if cell.value_unit == "%" and cell.column_index in percent_columns:  # perhaps printed only once
            cell = cell._replace(unit="%")
        _write(sheet, top + cell.row_index, cell, powers[position], style)
        if cell.column_span == 1 and not in_frame(cell):
            widths[cell.column_index] = max(widths[cell.column_index], len(cell.text) + 2 * depth(cell))
    for row, note in enumerate(notes, top + int(kept.sum()) + 1):
        write_cell(sheet, row, 0, note, style("note", "General", 0))
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, WIDEST_COLUMN) + 3)
    body = next((cell.row_index for cell in cells if cell.role in ("data", "row_label", "section")), 0)
    if body and top + body <= MOST_FROZEN_ROWS:
        sheet.freeze_panes(top + body, 0)


def _write(sheet: Any, row: int, cell: Cell, power: int, style: Styles) -> None:
    value, number_format = _value(cell, power)
    look, column = style(cell.role, number_format, min(depth(cell), DEEPEST_INDENT)), cell.column_index
    if cell.row_span * cell.column_span > 1 and not in_frame(cell):  # merged, a long title would be cut off
        sheet.merge_range(row, column, row + cell.row_span - 1, column + cell.column_span - 1, "", look)
    write_cell(sheet, row, column, value, look)
    if cell.marks:
        sheet.write_comment(row, column, printable(f"Footnote {cell.marks}"))


def _value(cell: Cell, power: int) -> tuple[Any, str]:
    """What to store, and the number format that shows it much as it was printed."""
    if cell.role not in ("data", "row_label"):
        return cell.text, "General"
    if cell.date and cell.date.year >= FIRST_EXCEL_YEAR and ":" not in cell.text:  # or its time would be lost
        return cell.date, "yyyy-mm-dd"
    if cell.number is None or not (digits := DIGITS.search(cell.text)):
        return cell.text, "General"
    pattern = _digit_pattern(digits[0], cell.number)
    if cell.unit == "%":
        return _times_ten_to(-2, cell.number), f"{pattern or '0.00'}%"
    if power:
        around = (_SIGNS.sub("", text) for text in (cell.text[: digits.start()], cell.text[digits.end() :]))
        before, after = (text and f'"{text}"' for text in around)
        scaled = _scaled_pattern(pattern, power)
        return _times_ten_to(power, cell.number), before + scaled + after if scaled else "General"
    unit = (cell.unit or "").replace('"', "")
    sign = unit.split(" ")[0] if unit and unit.split(" ")[0] in cell.text[: digits.start()] else ""
    after = unit.removeprefix(sign).strip()
    return cell.number, (sign and f'"{sign}"') + (pattern or "General") + (after and f'" {after}"')


def _times_ten_to(power: int, number: float) -> float:
    return float(Decimal(f"{number:.15g}").scaleb(power))


def _scaled_pattern(pattern: str, power: int) -> str:
    """Each comma at the end divides by 1,000. A point that is only drawn can make up the rest."""
    if power % 3 == 0:
        return pattern and pattern + "," * (power // 3)
    thousands, rest = divmod(power - len(decimals := pattern.partition(".")[2]), 3)
    return f"0\\.{decimals}{',' * thousands}" if thousands >= 0 and not rest else ""


def _digit_pattern(digits: str, number: float) -> str:
    """Grouping and decimals as printed, whichever marks were used. Empty where the digits do not tell."""
    groups = re.split(r"\D", digits)
    figures = float("".join(groups))
    for decimals in (0, len(groups[-1])):
        if decimals <= MOST_DECIMALS and abs(abs(number) * 10**decimals - figures) <= 0.501:
            is_grouped = len(groups) - bool(decimals) > 1
            return ("#,##0" if is_grouped else "0") + "." * bool(decimals) + "0" * decimals
    return ""
