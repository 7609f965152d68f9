"""One cell's text and look, in the terms that every spreadsheet format shares."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tablemill.core.grid import SHADED, STACKED
from tablemill.text.marks import as_text, is_mark

SPACE_EMS = 0.3
INDENT_LEVEL_EMS = 3 * SPACE_EMS  # ECMA-376 defines a level as three spaces
SHADE_LUMINANCE = 0.97  # a lighter fill looks like none

_STACKED_DIGITS = re.compile(r"\d[^\S\n]*+\n\s*+\d")
_COLOUR = re.compile(r"[0-9A-Fa-f]{6}$")
_CONTEXT = 20  # characters before a raised run that can tell what it is


class Look(NamedTuple):
    """What a cell's format says about its appearance."""

    style: int = 0
    indent: float = 0.0


class Content(NamedTuple):
    """A cell apart from its place, so that equal cells can share one."""

    text: str
    style: int
    indent: float
    marks: str
    stored: float | date | None

    def styled(self, bits: int) -> Content:
        return self._replace(style=self.style | bits)


new_content = partial(tuple.__new__, Content)  # from a tuple of its fields, in half the time of Content(...)


def indent_of(text: str) -> float:
    return (len(text) - len(text.lstrip())) * SPACE_EMS


def stacked(text: str) -> int:
    return STACKED if "\n" in text and _STACKED_DIGITS.search(text) else 0


def text_content(text: str, look: Look, marks: str = "") -> Content:
    style, indent = look
    if (folded := " ".join(text.split())) != text:
        style, indent = style | stacked(text), indent + indent_of(text)
    return new_content((folded, style, indent, marks, None))


def lift_marks(runs: Iterable[tuple[str, bool]]) -> tuple[str, str]:
    """The text and the footnote marks of rich text, given each run and whether it is raised."""
    text, marks = "", []
    for (run, is_raised), (after, _) in pairwise([*runs, ("", False)]):
        before = text[-_CONTEXT:]
        if not is_raised:
            text += run
        elif is_mark(run.strip(), before, after, is_link=False):
            marks.append(run.strip())
            text += " " if text and run != run.strip() else ""
        else:
            text += as_text(run, before)
    return (text, ",".join(marks)) if text.strip() else (" ".join(marks), "")


def shading(colour: str) -> int:
    """The style of a fill whose colour ends in RRGGBB."""
    match = _COLOUR.search(colour)
    return SHADED if match and is_shade(*bytes.fromhex(match[0])) else 0


def is_shade(red: int, green: int, blue: int) -> bool:
    return 0.3 * red + 0.59 * green + 0.11 * blue < 255 * SHADE_LUMINANCE
