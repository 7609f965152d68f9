"""Reading one document of an upload again, with a password, other pages or a hint."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from tablemill.core.errors import TablemillError
from tablemill.extraction import Extraction
from tablemill.server.desk import Desk
from tablemill.server.drafts import Draft
from tablemill.server.state import State

HINTS = ("area", "first_row", "last_row")


def read_again(state: State, desk: Desk, typed: Mapping[str, str]) -> Desk:
    """The tables that a hint describes join the others. With a hint, the pages say only where to look."""

    def read(asked: Mapping[str, str]) -> Extraction:
        (extraction,) = state.read([(desk.as_read.name, desk.as_read.source.data)], asked, True)
        if extraction.failure:
            raise TablemillError(extraction.failure.detail)
        return extraction

    if not any(map(typed.get, HINTS)):
        return replace(state.desk(read(typed)), typed=typed)
    hinted = read(typed)
    if not hinted.genuine:
        remarks = [reason.detail for reason in hinted.reading.remarks + hinted.reading.losses]
        raise TablemillError(remarks[0] if remarks else "no table was found there")
    if desk.as_read.failure:
        desk = state.desk(read({name: text for name, text in typed.items() if name not in (*HINTS, "pages")}))
    drafts = [Draft(grid, None, rulings=desk.trace(grid), is_unsaved=True) for grid in hinted.reading.grids]
    return replace(desk.placing(drafts), typed=typed)
