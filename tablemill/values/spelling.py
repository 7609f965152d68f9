"""What each cell's text looks like, before its neighbours are asked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tablemill.core.columns import encoded
from tablemill.values.dates import DateSpelling, date_spelling
from tablemill.values.numbers import NumberSpelling, estimate_spelling, number_spelling

# Kinds of text.
WORDS = 0
NUMBER = 1
DATE = 2
FIGURES = 3  # mostly digits but not one number: a range, a score, "12 (3.4)", "<0.01"
CODE = 4  # figures that stay text even where a workbook stores a number: "00417", "555-0142", "12:30"
FILLER = 5  # stands where a value would: a dash, "n/a", a tick

LONGEST_VALUE = 48  # characters; "Wednesday, 22 September 2021 at 10:15 pm CEST" fits
PATTERNS_REMEMBERED = 2**16

_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"0\d+|\d{16,}|\(?\d+\)?(?:[- :/]+\d+)+")
_FILLER = re.compile(
    r"[\W_]+|[\[(]?(?:[xXfF]|n\.?/?[ad]\.?|N\.?/?[AD]\.?|n\.?s\.?|nil|NaN)[\])]?|\([A-Za-z]{1,2}\)"
)
# The pattern of digits is all that a spelling depends on, and few patterns serve a great many cells.
_PATTERN = bytes.maketrans(b"12345678", b"99999999")


@dataclass(frozen=True, slots=True, eq=False)
class Spelling:
    kind: int
    number: NumberSpelling | None = None
    date: DateSpelling | None = None
    has_digits: bool = True
    estimate: NumberSpelling | None = None  # of the first figure of `20.3 ± 6.0`
    bare_digits: int = 0  # their count, where it has nothing else but spaces


_PLAIN = {kind: Spelling(kind, has_digits=False) for kind in (WORDS, FILLER)}
_WITH_DIGITS = {kind: Spelling(kind) for kind in (WORDS, FIGURES)}


class _Spellings(dict[bytes, Spelling]):
    """By pattern. A dictionary that fills itself is read at half the cost of a cached function."""

    def __missing__(self, pattern: bytes) -> Spelling:
        text = pattern.decode()
        if len(text) > LONGEST_VALUE:
            return _PLAIN[WORDS]
        if len(self) > PATTERNS_REMEMBERED:
            self.clear()
        self[pattern] = spelling = _spelling(text)
        return spelling


_SPELLINGS = _Spellings()


def spellings(texts: Sequence[str]) -> list[Spelling]:
    found: list[Spelling] = []
    for lines in encoded(texts):
        found += map(_SPELLINGS.__getitem__, lines[:-1].translate(_PATTERN).split(b"\n"))
    return found


def is_year(text: str) -> bool:
    year = text.rstrip("*†‡ ")
    return len(year) == 4 and "1800" <= year <= "2100" and year.isdecimal()


def _spelling(text: str) -> Spelling:
    if not _DIGIT.search(text):
        return _PLAIN[FILLER if _FILLER.fullmatch(text) else WORDS]
    digits = len(_DIGIT.findall(text))
    bare_digits = digits if text.replace(" ", "").isdecimal() else 0
    if number := number_spelling(text):
        return Spelling(NUMBER, number=number, bare_digits=bare_digits)
    if estimate := estimate_spelling(text):
        return Spelling(FIGURES, estimate=estimate)
    if digits > 2 and (date := date_spelling(text)):
        return Spelling(DATE, date=date)
    if _CODE.fullmatch(text):
        return Spelling(CODE, bare_digits=bare_digits)
    return _WITH_DIGITS[FIGURES if digits >= sum(map(str.isalpha, text)) else WORDS]
