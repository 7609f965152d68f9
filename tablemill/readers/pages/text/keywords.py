"""The words that open a caption or a note, which are the only ones that the networks know."""

from __future__ import annotations

import re

TABLE_CAPTION = re.compile(
    r"(?:(?:supplementa\w+|appendix|annex|web)\s)?"
    r"(?:t ?a ?b ?l ?e|tab\.|tableau|tabell[ae]?|tabel[ae]?|tabla|[cq]uadro|exhibit|schedule|"
    r"таблица|表|표|جدول)"
    r":?\s?(?:[a-z]{0,3}[-.]?\s?\d|[ivx]+\b|[a-z]\b|$)",
    re.I,
)
FIGURE_CAPTION = re.compile(
    r"(?:fig(?:ur[ea]|\.)?|chart|graph|gr[aá]fico|abb\w*\.?|рис\w*\.?|图|図)\s?\w?[-.]?\d", re.I
)
NOTE = re.compile(
    r"(?:notes?|sources?|fuente|fonte|quelle|nota|abbreviations?|注|资料来源)\s?[:.：]|[*†‡\x01]", re.I
)
MENTION = re.compile(r"\S+ \S*[^\s.:] [a-z]")  # of a table in prose, as in "Table 2 shows"

_ANY = re.compile(rf"(?!\d)(?:({TABLE_CAPTION.pattern})|({FIGURE_CAPTION.pattern})|({NOTE.pattern}))", re.I)
_LABEL = re.compile(rf"{TABLE_CAPTION.pattern}[\w.-]*", re.I)


def openings_of(texts: list[str]) -> list[int]:
    """For each text, 1 if it opens a table's caption, 2 a figure's, 3 a note, and else 0."""
    return [(match and match.lastindex) or 0 for match in map(_ANY.match, texts)]


def label_of(caption: str) -> str:
    """What names the table in a caption, such as `table 2.1`, or ""."""
    label = _LABEL.match(caption)
    return label[0].casefold().rstrip(".") if label else ""
