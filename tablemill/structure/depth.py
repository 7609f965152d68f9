"""How deep a row label stands, by its indent and by what its text begins with."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tablemill.core.table import LabelPath

SMALLEST_INDENT = 0.2  # ems; one leading space counts, and the jitter of a PDF's glyphs does not
BULLET_INDENT = 4.0  # ems; a bulleted label is below any that leading dots or a few spaces set in

_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub-? ?)?tota(?:ls?|le|al|lt|ux)\b|(?:ins)?gesamt|summ[ae]\b|i alt\b|yhteensä|razem\b"
    r"|ogółem|celkem|toplam|итого|всего|合计|合計|总计|總計|합계)",
    re.I,
)
_LEADING_DOTS = re.compile(r"[.…]+(?=\s*[^\d\s]|\s*\d+\D)")
_BULLET = re.compile(
    r"[-–•·▪◦] ?[^\W\d]|[-–•·▪◦] \d+ ?[^\W\d]|\W*(?:of which|davon|darunter|dont|di cui|waarvan)\b", re.I
)
_TELLING_STARTS = frozenset(".…-–•·▪◦,oOdDwW")


@dataclass(slots=True)
class Line:
    """A row of the body, as its labels see it."""

    row: int
    labels: list[int]  # the cells that label it, left to right
    has_values: bool
    is_banner: bool = False  # a lone cell that lies over the data columns
    is_section: bool = False


@dataclass(slots=True)
class Node:
    """A row label, which may be the parent of those after it."""

    cell: int
    text: str
    column: int
    indent: float
    bold: bool
    line: Line
    rank: int = 0  # among labels of one indent, the higher is the parent
    childless: bool = False
    child_indent: float | None = None
    path: LabelPath = ()


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(text)) or text.lower().endswith((" total", " totals", " subtotal"))


def is_bare_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.rstrip(" .:")))


def deeper(node: Node, other: Node) -> bool:
    if node.column != other.column:
        return node.column > other.column
    return node.indent > other.indent + SMALLEST_INDENT


def written_indent(text: str) -> float:
    """Leading dots, bullets and "of which" stand for an indent."""
    if text[0] not in _TELLING_STARTS:
        return 0.0
    if dots := _LEADING_DOTS.match(text):
        return len(dots[0].replace("…", "...")) / 2
    return BULLET_INDENT if _BULLET.match(text) else 0.0
