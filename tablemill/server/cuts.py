"""Changes to the cuts of one Ruling. Points come and go as the page shows them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from tablemill.core.errors import TablemillError
from tablemill.core.layouts import Ruling
from tablemill.readers.pages.corrected.cutting import cell_ranges, slots_of_words, view_of
from tablemill.readers.pages.corrected.lines import words_by_line
from tablemill.readers.pages.corrected.page_text import PageText
from tablemill.readers.pages.page import centres

AXES = {"column": "xs", "row": "ys"}
NARROWEST = 1.0  # points between two cuts


def cuts_of(ruling: Ruling, axis: str) -> tuple[float, ...]:
    return ruling.xs if axis == "column" else ruling.ys


def with_cuts(ruling: Ruling, axis: str, cuts: list[float]) -> Ruling:
    changes: dict[str, Any] = {AXES[axis]: tuple(sorted({round(float(cut), 2) for cut in cuts}))}
    return replace(ruling, **changes)


def measured(text: PageText, ruling: Ruling, x: float, y: float) -> dict[str, float]:
    """A point of the page, along each of the ruling's axes."""
    point = view_of(ruling).of(np.tile(text.straightened(np.array([[x, y]], float)), 2))[0]
    return dict(zip(AXES, point[:2].tolist(), strict=True))


def shown_lines(text: PageText, ruling: Ruling) -> dict[str, list[list[float]]]:
    """The two ends of each cut, by axis."""
    left, top, right, bottom = ruling.box
    lines = {
        "column": [(x, top, x, bottom) for x in ruling.xs],
        "row": [(left, y, right, y) for y in ruling.ys],
    }
    return {
        axis: text.shown(view_of(ruling).back(np.array(own)).reshape(-1, 2)).reshape(-1, 4).round(1).tolist()
        for axis, own in lines.items()
    }


def moved(text: PageText, ruling: Ruling, axis: str, index: int, to: float) -> Ruling:
    """A cut stays between its neighbours. An edge removes those it passes, and cuts what it takes in."""
    cuts = list(cuts_of(ruling, axis))
    if 0 < index < len(cuts) - 1:
        cuts[index] = min(max(to, cuts[index - 1] + NARROWEST), cuts[index + 1] - NARROWEST)
        return with_cuts(ruling, axis, cuts)
    old = cuts.pop(index)
    kept = [cut for cut in cuts if (cut < to - NARROWEST if index else cut > to + NARROWEST)]
    if not kept:
        raise TablemillError("one edge of a table cannot pass the other")
    new = with_cuts(ruling, axis, [*kept, to])
    gained = np.setdiff1d(slots_of_words(text, new)[0], slots_of_words(text, ruling)[0])
    if not len(gained):
        return new
    between = row_cuts(text, ruling, *sorted((old, to))) if axis == "row" else []
    return with_cuts(ruling, axis, [*kept, old, *between, to])


def row_cuts(text: PageText, ruling: Ruling, top: float, bottom: float) -> list[float]:
    """Between the lines of text that lie within the ruling's sides, from `top` to `bottom`."""
    middles = centres(view_of(ruling).of(text.boxes))[:, 1]
    lines = words_by_line(text, view_of(ruling), ruling.xs[0], ruling.xs[-1])
    ys = [y for words in lines if top < (y := float(np.median(middles[words]))) < bottom]
    return [(above + below) / 2 for above, below in pairwise(ys)]


def added(ruling: Ruling, axis: str, at: float) -> Ruling:
    cuts = cuts_of(ruling, axis)
    if not cuts[0] < at < cuts[-1] or min(abs(at - cut) for cut in cuts) < NARROWEST:
        raise TablemillError("a new cut must be inside the table, and apart from the others")
    return with_cuts(ruling, axis, [*cuts, at])


def removed(ruling: Ruling, axis: str, index: int) -> Ruling:
    """Without an edge, the next cut is the edge."""
    cuts = cuts_of(ruling, axis)
    if len(cuts) == 2:
        raise TablemillError(f"that is the table's last {axis}: drop the table instead")
    return with_cuts(ruling, axis, [*cuts[:index], *cuts[index + 1 :]])


def spanned(ruling: Ruling, at: dict[str, float], way: str) -> Ruling:
    """The cell at a point with one more slot to its "right" or "down", or with "none" but its first."""
    xs, ys = ruling.xs, ruling.ys
    row, column = (int(np.searchsorted(cuts[1:-1], at[axis])) for axis, cuts in (("row", ys), ("column", xs)))
    top, left, bottom, right = cell_ranges(ruling)[row, column].tolist()
    bottom, right = bottom + 1 + (way == "down"), right + 1 + (way == "right")
    if bottom >= len(ys) or right >= len(xs):
        raise TablemillError("the cell is at the table's edge")
    box = xs[left], ys[top], xs[right], ys[bottom]
    others = tuple(
        span
        for span in ruling.spans
        if min(span[2], box[2]) - max(span[0], box[0]) < NARROWEST
        or min(span[3], box[3]) - max(span[1], box[1]) < NARROWEST
    )
    return replace(ruling, spans=others if way == "none" else (*others, box))


def in_columns_of(model: Ruling, part: Ruling) -> Ruling:
    """Unless it has as many, or stands to one side, as the second half of a table in two columns does."""
    if len(part.xs) == len(model.xs) or not (part.xs[0] < model.xs[-1] and model.xs[0] < part.xs[-1]):
        return part
    return replace(part, xs=(min(model.xs[0], part.xs[0]), *model.xs[1:-1], max(model.xs[-1], part.xs[-1])))


def merged(text: PageText, upper: Ruling, lower: Ruling) -> Ruling | None:
    """One table with the text between them, if they are on one page and the upper's columns suit both."""
    xs = (min(upper.xs[0], lower.xs[0]), *upper.xs[1:-1], max(upper.xs[-1], lower.xs[-1]))
    if upper.page != lower.page or upper.turn != lower.turn or upper.ys[-2] > lower.ys[0]:
        return None
    own, taken = (slots_of_words(text, each)[2].tolist() for each in (lower, replace(lower, xs=xs)))
    if own != taken:
        return None
    whole = replace(upper, xs=xs, spans=upper.spans + lower.spans)
    between = row_cuts(text, whole, upper.ys[-2], lower.ys[1])
    inner = [cut for cut in between if upper.ys[-1] < cut < lower.ys[0]]
    return with_cuts(whole, "row", [*upper.ys[:-1], *(inner or upper.ys[-1:]), *lower.ys[1:]])
