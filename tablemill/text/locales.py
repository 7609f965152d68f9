"""What languages call months, scales and currencies, and how they write figures.

scripts/locales.py writes the file. Words are in lower case, as `str.casefold` gives it.
"""

from __future__ import annotations

import json
from pathlib import Path

from tablemill.core.errors import TablemillError

LONGEST_TAG = 35  # characters; the buffer that BCP 47 advises
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"

_FACTS = json.loads(Path(__file__).with_name("locales.json").read_bytes())
MONTHS: dict[str, int] = _FACTS["months"]
WEEKDAYS = frozenset(_FACTS["weekdays"])
SCALES: dict[str, int] = _FACTS["scales"]  # to the power of ten
# Less those that are also words or names in capitals, as in "TOP 10".
CURRENCY_CODES = frozenset(_FACTS["currencies"]["codes"]) - frozenset(
    "ALL AMD ANG BAM BOB BSD CUP CVE GEL MAD MOP PEN RON SOS SSP TOP USN USS XXX".split()
)
CODES_WITH_THREE_DECIMALS = frozenset(_FACTS["currencies"]["with_three_decimals"])
CURRENCY_SIGNS: dict[str, str] = _FACTS["currencies"]["signs"]  # to the code that each has in English
CURRENCY_NAMES: dict[str, str] = _FACTS["currencies"]["names"]


def language_defaults(language: str) -> tuple[str | None, str | None] | None:
    """The decimal mark and the order of a date, each None if the language leaves it open."""
    tag = language[:LONGEST_TAG].replace("_", "-").lower()
    while tag and tag not in _FACTS["conventions"]:
        tag = tag.rpartition("-")[0]
    return tuple(_FACTS["conventions"][tag]) if tag else None


def check_locale(locale: str) -> str:
    if locale and not language_defaults(locale):
        raise TablemillError(f"unknown locale {locale!r}: give a language tag, such as en-GB, en-US or de")
    return locale
