"""Saving a table as an example saves the other corrections of its document too, so that none is lost."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tablemill.core.errors import TablemillError
from tablemill.core.table import Role
from tablemill.server.desk import Desk
from tablemill.server.drafts import Draft
from tablemill.server.examples import Examples


def saved(examples: Examples, desk: Desk, number: int, rename: bool) -> tuple[Desk, Path, int]:
    """The desk afterwards, the file of marks, and how many tables were saved to it."""
    chosen = desk.draft(number)
    if fault := _fault(chosen):
        raise TablemillError(fault)
    drafts = [draft for draft in desk.drafts if draft is chosen or (draft.is_unsaved and not _fault(draft))]
    path = examples.save(desk, drafts, rename)
    after = tuple(replace(draft, is_unsaved=False) if draft in drafts else draft for draft in desk.drafts)
    return replace(desk, drafts=after), path, len(drafts)


def _fault(draft: Draft) -> str:
    if draft.rejected:
        return (
            ""
            if draft.dropped and draft.rulings
            else "only a table of a PDF or a scan can be saved as dropped"
        )
    table = draft.table
    if not table.table_type and (any(draft.names.values()) or not (draft.rulings or draft.retyped)):
        return "give the table a type, so that others of its kind can be recognised"
    return "" if (table.roles == Role.DATA).any() else "the table has no data cells"
