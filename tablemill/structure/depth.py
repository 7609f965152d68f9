"""How deep a row label stands, by its indent and by what its text begins with."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tablemill.core.table import LabelPath

SMALLEST_INDENT = 0.2  # ems; one leading space counts, and the jitter of a PDF's glyphs does not
BULLET_INDENT = 4.0  # ems; a bulleted label is below any that leading dots or a few spaces set in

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
    is_closing: bool = False  # one of the totals at the foot, whose label stands outside the stub


@dataclass(slots=True, eq=False)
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
    totals_from: int | None = None  # of a total that follows its parts: the first row that they cover
    closes_section: bool = False  # such a total is the last row of the section that it stands in
    summed_in: int | None = None  # the row of the total that it is a part of
    parent: Node | None = None  # where sums or examples settle it, whatever the look
    is_outermost: bool = False  # as examples say
    child_indent: float | None = None
    path: LabelPath = ()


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
