"""The lists of English words in english.json."""

from __future__ import annotations

import json
from pathlib import Path

_LISTS = json.loads(Path(__file__).with_name("english.json").read_bytes())

SHORT_FORMS: dict[str, str] = _LISTS["short forms"]
FILLERS = frozenset("a an and at by for in of on or per the".split())
NEGATIONS = frozenset("no non not never without excluding except".split())
# Words that make another label of any label that they are added to.
QUALIFIERS = frozenset(word for line in _LISTS["qualifiers"] for word in line.split())
SYNONYMS: list[list[str]] = [group.split() for group in _LISTS["synonyms"]]
OPPOSITES: list[list[list[str]]] = [
    [side.split(",") for side in pair.split()] for pair in _LISTS["opposites"]
]
