"""What a spreadsheet program can hold, and how to keep it from running a document's text."""

from __future__ import annotations

import re
from datetime import date
from typing import Any

from tablemill.core.errors import TablemillError

XLSX_ROWS, XLSX_COLUMNS, XLSX_TEXT_LENGTH, XLSX_NAME_LENGTH = 1_048_576, 16_384, 32_767, 31
FIRST_EXCEL_YEAR = 1900

# Written so that Python and Arrow read them alike.
FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
# Or a dash for none: a spreadsheet runs neither.
SIGNED_NUMBER = r"^(?:[+\-][£$€¥]?[\d.,' ]*(?:%|[£$€¥])?|[+\-][\d.]+[eE][+\-]?\d+|-+)$"
_FORMULA_START, _SIGNED_NUMBER = re.compile(FORMULA_START), re.compile(SIGNED_NUMBER)

DIGITS = re.compile(r"(?:(?<![\w.])[.,])?\d(?:[\d.,'’٫٬ ]*\d)?")  # a figure, with the marks within it


def inert(text: str) -> str:
    """For CSV: text that a spreadsheet would run as a formula gains a leading apostrophe."""
    return f"'{text}" if _FORMULA_START.match(text) and not _SIGNED_NUMBER.match(text) else text


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if isinstance(value, str):
        if len(value) > XLSX_TEXT_LENGTH:
            raise TablemillError(f"an XLSX cell holds {XLSX_TEXT_LENGTH:,} characters: write CSV or Parquet")
        # XlsxWriter takes text between these tags for markup of its own, and would write it unescaped.
        is_markup = value.startswith("<r>") and value.endswith("</r>")
        sheet.write_string(row, column, value + " " * is_markup, style)
    elif isinstance(value, date) and value.year < FIRST_EXCEL_YEAR:
        sheet.write_string(row, column, value.isoformat())
    else:
        sheet.write(row, column, value, style)


def sheet_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted).strip() or "Sheet"
    name, copy = _cut(stem, XLSX_NAME_LENGTH), 1
    while name.lower() in taken:
        copy += 1
        name = f"{_cut(stem, XLSX_NAME_LENGTH - len(str(copy)) - 1)} {copy}"
    taken.add(name.lower())
    return name


def _cut(text: str, length: int) -> str:
    """Excel counts in UTF-16, where an emoji is two."""
    return text.encode("utf-16-le", "replace")[: 2 * length].decode("utf-16-le", "ignore")
