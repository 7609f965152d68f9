"""Raised text: a footnote mark, or part of what the cell says."""

from __future__ import annotations

import re

MAX_MARK_LENGTH = 60
MAX_LINKED_LENGTH = 4  # a raised link this short is a mark, whatever it says

_MARK = r"(?>\[[^\]]{1,40}\]|\(\w{1,3}\)|\d{1,3}\b\)?|[^\W\d_]{1,3}\b\)?|[*†‡§¶#‖^]+|:\s?\d+)"
_MARKS = re.compile(rf"(?:{_MARK}[,;/ ]*+)++")
# Ordinals, abbreviations and trade marks.
_WORD_ENDINGS = frozenset(
    ("st", "nd", "rd", "th", "er", "re", "ère", "ème", "eme", "es", "me", "lle", "de", "TM", "SM")
)
_TAKES_ORDINAL = re.compile(r"(?:^|\s)(?:\d{1,2}|[IVX]+|[Nn])$")
_TAKES_SQUARE = re.compile(r"(?:^|[\s\d(/·])(?:[kcdmµμn]m|ft|in|yd|mi|км|chi|[^\W\d_])$", re.I)
_TAKES_POWER = re.compile(r"(?:^|[\s×x*·(<>~≈])10$")
_TAKES_TWO_DIGITS = re.compile(r"(?:[$€£]\s?[\d,]+|(?:^|\s)2)$")  # the cents of a price, or a power of two
_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def is_mark(raised: str, before: str, after: str, is_link: bool) -> bool:
    """`before` and `after` are the text on either side."""
    if is_link and len(raised) <= MAX_LINKED_LENGTH:
        return True
    if len(raised) > MAX_MARK_LENGTH or not _MARKS.fullmatch(raised) or raised in _WORD_ENDINGS:
        return False
    if not raised.isdigit():
        return not (raised in ("e", "o", "º", "ª") and _TAKES_ORDINAL.search(before))
    return not (
        (raised in ("2", "3") and _TAKES_SQUARE.search(before))
        or (len(raised) == 2 and _TAKES_TWO_DIGITS.search(before))
        or _TAKES_POWER.search(before)
        or after.startswith(("/", "⁄"))
    )


def as_text(raised: str, before: str) -> str:
    """Digits stay raised after a digit, where 10⁶ must not become 106."""
    return raised.translate(_SUPERSCRIPTS) if before[-1:].isdigit() else raised
