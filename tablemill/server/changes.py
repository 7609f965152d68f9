"""Each change that the page's scripts send, as a new Desk."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from tablemill.core.errors import TablemillError
from tablemill.core.layouts import Place, Ruling
from tablemill.readers.pages.corrected.tracing import drawn
from tablemill.server import cuts
from tablemill.server.desk import Desk
from tablemill.server.drafts import Draft
from tablemill.server.places import row_place, slot_places

DROPPED = "you dropped it"


def changed(desk: Desk, number: int, change: Any) -> Desk:
    draft = desk.draft(number)
    grid = draft.table.grid
    match change:
        case {"drop": bool(drop)}:
            return _dropped(desk, draft, drop)
        case {"join": True}:
            return _joined(desk, draft, number)
        case {"part_at": int(row)} if 0 < row < grid.row_count:
            return _parted(desk, draft, row_place(grid, row))
        case {"cut": str(action), "axis": "row" | "column" as axis}:
            rulings = _with_cut(desk, desk.rulings(draft), action, axis, change)
            return desk.placing([desk.recut(draft, rulings)], [draft])
        case {"row": int(row), "column": int(column), "span": "right" | "down" | "none" as way} if (
            0 <= row < grid.row_count and 0 <= column < grid.column_count
        ):
            return _spanned(desk, draft, *slot_places(grid, row, column), way)
    return desk.replacing(draft, draft.changed(change))


def with_drawn(desk: Desk, request: Any) -> Desk:
    match request:
        case {"page": int(page), "area": [*area]} if len(area) == 4:
            left, top, right, bottom = map(_number, area)
            if ruling := drawn(desk.texts([page])[page], (left, top, right, bottom)):
                return desk.placing([desk.recut(None, [ruling])])
            raise TablemillError("there is no text in that area")
    raise TablemillError("a table is drawn with a page and an area")


def _dropped(desk: Desk, draft: Draft, drop: bool) -> Desk:
    grid = replace(draft.grid, rejection=DROPPED * drop)
    new = draft.reshaped(grid=grid, rejected=drop, dropped=drop)
    if not grid.boxes:
        return desk.replacing(draft, new)
    new = replace(new, rulings=desk.rulings(draft))
    return desk.replacing(draft, new) if drop else desk.placing([new], [draft])


def _joined(desk: Desk, draft: Draft, number: int) -> Desk:
    if not (following := desk.following(number)):
        raise TablemillError("no table follows this one")
    parts = [desk.rulings(each) for each in (draft, following)]
    widest = max(
        (*parts[0], *parts[1]), key=lambda part: len(part.xs)
    )  # a head, or one page, may lack a column
    (*before, upper), (lower, *after) = ([cuts.in_columns_of(widest, part) for part in own] for own in parts)
    whole = cuts.merged(desk.texts([lower.page])[lower.page], upper, lower)
    rulings = [*before, *([whole] if whole else [upper, lower]), *after]
    both = replace(draft, retyped=draft.retyped + following.retyped, runs_on=following.runs_on)
    return desk.placing([desk.recut(both, rulings)], [draft, following])


def _parted(desk: Desk, draft: Draft, place: Place) -> Desk:
    rulings = desk.rulings(draft)
    index, at = _part_at(desk, rulings, *place)
    part = rulings[index]
    row = int(np.searchsorted(part.ys[1:-1], at["row"]))
    above = [*rulings[:index], *([replace(part, ys=part.ys[: row + 1])] if row else [])]
    below = [replace(part, ys=part.ys[row:]), *rulings[index + 1 :]]
    upper = replace(desk.recut(draft, above), runs_on=None if row else False)
    lower = replace(desk.recut(None, below), retyped=draft.retyped, roles=draft.roles)
    return desk.placing([upper, lower], [draft])


def _spanned(desk: Desk, draft: Draft, in_row: Place, in_column: Place, way: str) -> Desk:
    rulings = list(desk.rulings(draft))
    (index, at), (_, across) = _part_at(desk, rulings, *in_row), _part_at(desk, rulings, *in_column)
    rulings[index] = cuts.spanned(rulings[index], at | {"column": across["column"]}, way)
    return desk.placing([desk.recut(draft, rulings)], [draft])


def _with_cut(desk: Desk, rulings: tuple[Ruling, ...], action: str, axis: str, change: Any) -> list[Ruling]:
    """A column is changed on every page of the table, and a row on its own."""
    part, at, index = _target(desk, rulings, action, axis, change)
    own = cuts.cuts_of(part, axis)
    nearest = int(np.argmin(np.abs(np.subtract(own, at)))) if action == "add" else index

    def edited(ruling: Ruling) -> Ruling:
        if ruling is not part and (axis == "row" or len(ruling.xs) != len(part.xs)):
            return ruling
        to = at + cuts.cuts_of(ruling, axis)[nearest] - own[nearest]
        if action == "move":
            return cuts.moved(desk.texts([ruling.page])[ruling.page], ruling, axis, index, to)
        return cuts.added(ruling, axis, to) if action == "add" else cuts.removed(ruling, axis, index)

    return list(map(edited, rulings))


def _target(
    desk: Desk, rulings: tuple[Ruling, ...], action: str, axis: str, change: Any
) -> tuple[Ruling, float, int]:
    """The part that a change of cuts names, its point along the axis, and its cut."""
    match action, change:
        case "add", {"page": int(page), "at": [x, y]}:
            index, at = _part_at(desk, rulings, page, _number(x), _number(y))
            return rulings[index], at[axis], 0
        case "move" | "remove", {"part": int(number), "index": int(index), "at": [x, y]} if 0 <= number < len(
            rulings
        ) and 0 <= index < len(cuts.cuts_of(rulings[number], axis)):
            part = rulings[number]
            return (
                part,
                cuts.measured(desk.texts([part.page])[part.page], part, _number(x), _number(y))[axis],
                index,
            )
    raise TablemillError("the table has no such cut")


def _part_at(
    desk: Desk, rulings: tuple[Ruling, ...] | list[Ruling], page: int, x: float, y: float
) -> tuple[int, dict[str, float]]:
    """The nearest part on the page, and the point in its measures."""
    nearest = []
    for index, part in enumerate(rulings):
        if part.page == page:
            at, (left, top, right, bottom) = cuts.measured(desk.texts([page])[page], part, x, y), part.box
            distance = max(left - at["column"], at["column"] - right, top - at["row"], at["row"] - bottom)
            nearest.append((distance, index, at))
    if not nearest:
        raise TablemillError("the table has no part on that page")
    return min(nearest)[1:]


def _number(value: Any) -> float:
    if isinstance(value, int | float) and math.isfinite(value):
        return float(value)
    raise TablemillError("a point on a page is two numbers")
