"""The labels of one axis of a table, with what each row or column holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath
from tablemill.values.spelling import DATE, FILLER, NUMBER, WORDS, spellings

CELLS_THAT_TELL_A_COLUMN = 200
SHARE_THAT_TELLS_A_COLUMN = 0.7


class Axis(NamedTuple):
    paths: list[LabelPath]  # the first is empty
    contents: Callable[[int], str]  # by path index; asked only of a table that may have a type


def row_axis(paths: list[LabelPath], of_cell: Ints, is_data: NDArray[np.bool_]) -> Axis:
    """A row holds "values" or "nothing"."""
    filled = cache(lambda: set(of_cell[is_data].tolist()))
    return Axis(paths, lambda path: "values" if path in filled() else "nothing")


def column_axis(paths: list[LabelPath], of_cell: Ints, texts: Sequence[str]) -> Axis:
    def contents(path: int) -> str:
        cells = np.flatnonzero(of_cell == path)[:CELLS_THAT_TELL_A_COLUMN]
        return held_by([texts[cell] for cell in cells.tolist()])

    return Axis(paths, contents)


def held_by(texts: list[str]) -> str:
    """What most of a column's cells are: "text", "date", "integer", "decimal", "mixed" or "nothing"."""
    held: Counter[str] = Counter()
    for text, spelling in zip(texts, spellings(texts), strict=True):
        if spelling.kind == NUMBER:
            held["integer" if text.isdecimal() else "decimal"] += 1
        elif spelling.kind != FILLER:
            has_no_digits = spelling.kind == WORDS and not any(map(str.isdecimal, text))
            held["date" if spelling.kind == DATE else "text" if has_no_digits else "mixed"] += 1
    if not held:
        return "nothing"
    if held["decimal"]:
        held["decimal"] += held.pop("integer", 0)
    kind, count = held.most_common(1)[0]
    return kind if count >= SHARE_THAT_TELLS_A_COLUMN * held.total() else "mixed"
