"""References to a sheet's cells, and the formulas that sum them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tablemill.core.errors import DocumentError

_CORNER = r"\$?([A-Za-z]{1,4})\$?([0-9]{1,9})"
_AREA = re.compile(f"{_CORNER}(?::{_CORNER})?")
_SUM = re.compile(r"=?\+?(?:ROUND\()?(?:SUM\(|SUBTOTAL\((?:9|109)[,;])([^()]+)\)(?:[,;]\d\))?", re.I)
_TOTAL_ROW = re.compile(r"SUBTOTAL\(109,\w*\[[^@#]+]\)")  # as Excel writes it under a table of its own


class Area(NamedTuple):
    """A block of cells, counted from 0. The ends are exclusive."""

    top: int
    left: int
    bottom: int
    right: int


@lru_cache(2**14)
def column_of(letters: str) -> int:
    number = 0
    if not re.fullmatch("[A-Za-z]{1,4}", letters := letters.strip("$")):
        raise DocumentError("corrupt", f"the markup has {letters!r:.40} where a column's letters belong")
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def area_of(reference: str) -> Area | None:
    """Of a reference such as B2 or B2:D7."""
    if not (match := _AREA.fullmatch(reference)):
        return None
    top, bottom = sorted((int(match[2]), int(match[4] or match[2])))
    left, right = sorted((column_of(match[1]), column_of(match[3] or match[1])))
    return Area(top - 1, left, bottom, right + 1)


def is_total(formula: str, row: int, column: int) -> bool:
    """Whether a cell's formula sums several cells of its own column, or of its own row."""
    if not (match := _SUM.fullmatch(formula)):
        return False
    if _TOTAL_ROW.fullmatch(formula):
        return True
    terms = [area_of(term.strip()) for term in re.split("[,;+]", match[1])]
    areas = [area for area in terms if area]
    if len(areas) < len(terms) or sum((a.bottom - a.top) * (a.right - a.left) for a in areas) < 2:
        return False
    in_column = all((area.left, area.right) == (column, column + 1) for area in areas)
    return in_column or all((area.top, area.bottom) == (row, row + 1) for area in areas)
