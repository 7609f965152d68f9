"""CSV, written so that a spreadsheet opens numbers as numbers and runs nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from tablemill.core.table import Role, Table
from tablemill.export.layout import kept_rows, signed_texts
from tablemill.export.long import KINDS, Columns
from tablemill.export.spreadsheet import DIGITS, inert

_ENGLISH_DIGITS = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?")
_SCIENTIFIC = re.compile(r"[-+−]?[\d.,]+[eE][-+−]?\d+")
_FRACTION = re.compile(r"-?(?:\d+ )?\d+/\d+")
_PART_OF_FIGURE = re.compile(r"\d ?[⁰¹²³⁴-⁹⁻¼-¾⅐-⅞]")


def long_rows(parts: Iterable[Columns]) -> Iterator[Iterable[Any]]:
    for position, columns in enumerate(parts):
        if not position:
            yield list(columns)
        yield from zip(*(_column(name, values) for name, values in columns.items()), strict=True)


def _column(name: str, values: list[Any]) -> list[Any]:
    if KINDS.get(name) == "number":
        return [None if number is None else repr(number).removesuffix(".0") for number in values]
    if name in KINDS:
        return values
    changed = {text: safe for text in set(values) if text and (safe := inert(text)) != text}
    return [changed.get(text, text) for text in values] if changed else values


def laid_out_rows(table: Table, more_notes: list[str]) -> Iterator[list[str]]:
    """A label or value fills every slot that it spans. A title, section or note stands once."""
    grid, slots = table.grid, table.grid.slots()
    once = (table.roles == Role.SECTION) | (table.roles >= Role.TITLE)
    slots[once[slots]] = -1
    slots[grid.rows[once], grid.columns[once]] = once.nonzero()[0]
    texts, numbers = signed_texts(table), table.values.numbers
    for cell in np.flatnonzero(~np.isnan(numbers)).tolist():
        texts[cell] = _in_full(texts[cell], numbers.item(cell))
    texts = [*map(inert, texts), ""]
    yield from ([texts[cell] for cell in row.tolist()] for row in slots[kept_rows(table)])
    yield from ([inert(note), *[""] * (grid.column_count - 1)] for note in grid.notes + more_notes)


@lru_cache(2**12)
def _in_full(text: str, number: float) -> str:
    """The text, with its digits respelt if they are rounded or use other marks than English does."""
    exact = Decimal(f"{abs(number):.15g}")  # a spreadsheet keeps 15 digits
    if _SCIENTIFIC.fullmatch(text):
        is_same = "," not in text and abs(Decimal(text.replace("−", "-"))) == exact
        return text.replace("−", "-") if is_same else repr(number)
    if _FRACTION.fullmatch(text):  # which would open as a date
        return f"{number:.15g}"
    runs = list(DIGITS.finditer(text))
    if len(runs) != 1 or _PART_OF_FIGURE.search(text):  # such as an estimate and its error, or 10⁶
        return text
    digits, before, after = runs[0][0], text[: runs[0].start()], text[runs[0].end() :]
    if not (_ENGLISH_DIGITS.fullmatch(digits) and Decimal(digits.replace(",", "")) == exact):
        digits = format(exact, "f")
    return re.sub("[−–]", "-", before) + digits + after
