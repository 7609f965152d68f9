"""What languages call months and days, and how they write figures. scripts/locales.py writes the file."""

from __future__ import annotations

import json
from pathlib import Path

LONGEST_TAG = 35  # characters; the buffer that BCP 47 advises

_FACTS = json.loads(Path(__file__).with_name("locales.json").read_bytes())
MONTHS: dict[str, int] = _FACTS["months"]
WEEKDAYS = frozenset(_FACTS["weekdays"])


def language_defaults(language: str) -> tuple[str | None, str | None]:
    """The decimal mark and the order of day and month, each None if the language leaves it open."""
    tag = language[:LONGEST_TAG].replace("_", "-").lower()
    while tag and tag not in _FACTS["conventions"]:
        tag = tag.rpartition("-")[0]
    mark, order = _FACTS["conventions"].get(tag, (".", None))
    return mark, order
