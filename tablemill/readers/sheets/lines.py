"""A sheet's rows as the search for table bounds sees them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.columns import TEXTS_AT_ONCE, PackedTexts
from tablemill.core.grid import BOLD, SHADED, Grid

Indexes = NDArray[np.integer]

SAMPLE_LINES = 30
HEAD_LINES = 6  # a table's values begin within this many lines of its first heading
MAX_TITLE_LINES = 3
MAX_PREAMBLE_LINES = 20

_VALUE = re.compile(
    r"[-+−–(<>~]?\s?[^\w\s]?\s?[-−(]?\.?\d[\d.,'/:\s-]*(?:[%)€*a-z]{0,2}|[CD][Rr])"
    r"|\d{1,2}[ -][^\W\d]{3,9}[ -]\d{2,4}"
)
_DATE = re.compile(r"\d{1,4}([-/. ])(?:\d\d?|[^\W\d]{3,9})\1\d{2,4}")
_YEAR = re.compile(r"(?:18|19|20)\d\d(?:[-/–]\d{2,4})?[*a-z]?")
_PLACEHOLDER = re.compile(r"\W*(?:[a-z]|n\W?a|nil|none|null|redacted|withheld|n\W?d)?\W*|#.*", re.I)
_MARK = re.compile(r"\W?(?:\d{1,2}|[a-zA-Z])\W?|\W{1,3}")
_NOTE_LEAD = re.compile(r"(?:(?:foot)?notes?|sources?|key|n\.?b)\b|[*†‡]|[(\[]?\w[)\]/.]\s|\d\s", re.I)
_MIN_NOTE_WORDS = 4
_IS_DIGIT = np.array([bytes([code]).isdigit() for code in range(256)])
_IS_LETTER = np.array([bytes([code]).isalpha() for code in range(256)])
_CENTURIES = int.from_bytes(b"19"), int.from_bytes(b"20")


class Line(NamedTuple):
    """The cells of one row."""

    columns: list[int]
    texts: list[str]
    is_stressed: bool  # bold or shaded throughout

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    def value_columns(self) -> set[int]:
        return {column for column, text in zip(self.columns, self.texts, strict=True) if is_value(text)}

    def has_values(self) -> bool:
        """Years do not count, since they head columns as often as they fill them."""
        return any(is_value(text) and not is_year(text) for text in self.texts)

    def is_prose(self) -> bool:
        """A title or a note: a lone cell of text, perhaps after its footnote mark or a word like Source."""
        first, last = self.texts[0], self.texts[-1]
        if len(self.texts) == 1:
            return not is_value(first) or is_year(first)
        is_lead = (
            _MARK.fullmatch(first) or first.endswith(":") or (_NOTE_LEAD.match(first) and " " not in first)
        )
        return len(self.texts) == 2 and bool(is_lead) and last.count(" ") >= _MIN_NOTE_WORDS - 1

    def begins_note(self) -> bool:
        return bool(_NOTE_LEAD.match(self.text))


def is_value(text: str) -> bool:
    return _VALUE.fullmatch(text) is not None


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(text) is not None


def is_word(text: str) -> bool:
    return not is_value(text) and not _PLACEHOLDER.fullmatch(text)


def figure_cells(texts: Sequence[str]) -> NDArray[np.bool_]:
    """A quick guess at which texts are values and not years, from their first and last bytes."""
    packed = PackedTexts.of(texts)
    data, found = np.frombuffer(packed.data, np.uint8), [np.zeros(0, bool)]
    for start in range(0, len(packed), TEXTS_AT_ONCE):
        offsets = packed.offsets[start : start + TEXTS_AT_ONCE + 1]
        first, second, last = data[offsets[:-1]], data[offsets[:-1] + 1], data[offsets[1:] - 2]
        has_digit = _IS_DIGIT[first] | (~_IS_LETTER[first] & (_IS_DIGIT[second] | _IS_DIGIT[last]))
        century = first.astype(np.uint16) << 8 | second
        is_year = (np.diff(offsets) == 5) & ((century == _CENTURIES[0]) | (century == _CENTURIES[1]))
        found.append(has_digit & ~is_year)
    return np.concatenate(found)


class Block:
    """Some of a sheet's cells, by non-empty row. Rows are built on demand: most are never looked at."""

    def __init__(self, sheet: Grid, cells: Indexes) -> None:
        self.sheet, self.cells = sheet, cells
        rows = sheet.rows[cells]
        self.starts = np.concatenate([[0], (rows[1:] != rows[:-1]).nonzero()[0] + 1, [len(cells)]])
        self.rows = rows[self.starts[:-1]]
        self.widths = np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, line: int) -> Line:
        cells = self.cells[self.starts[line] : self.starts[line + 1]]
        texts = [self.sheet.texts[cell] for cell in cells.tolist()]
        is_stressed = bool((self.sheet.styles[cells] & (BOLD | SHADED)).all())
        return Line(self.sheet.columns[cells].tolist(), texts, is_stressed)

    def lines(self, start: int = 0, end: int | None = None) -> list[Line]:
        return [self[line] for line in range(len(self))[start:end]]

    def part(self, start: int, end: int) -> Block:
        if (start, end) == (0, len(self)):
            return self
        return Block(self.sheet, self.cells[self.starts[start] : self.starts[end]])

    def after_gaps(self) -> list[int]:
        """The lines that have an empty row above them, which no merge crosses."""
        heights = np.maximum.reduceat(self.sheet.row_spans[self.cells], self.starts[:-1])
        reach = np.maximum.accumulate(self.rows + heights)[:-1]
        return list((np.flatnonzero(self.rows[1:] > reach) + 1).tolist())
