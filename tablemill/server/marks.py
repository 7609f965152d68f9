"""Drafts to the marked tables of an example, and back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from tablemill.core.errors import TablemillError
from tablemill.core.layouts import Corrections, Place, Template
from tablemill.core.table import ROLE_NAMES, LabelPath, Paths, Role, Table, addresses
from tablemill.labels.examples import MarkedTable, locate, mark
from tablemill.labels.label import PATH_SIGN
from tablemill.readers.pages.corrected.learning import template_of_dropped, templates_of
from tablemill.server.changes import DROPPED
from tablemill.server.desk import Desk
from tablemill.server.drafts import ROW_ROLES, Draft, roles_of
from tablemill.server.places import cell_at, place_of

SAME_TABLE = 0.5  # of an example's values, which a table must hold to be the one that it marks


def marked(desk: Desk, draft: Draft, real_names: Collection[str] | None) -> MarkedTable:
    """A model calls an unnamed label by its own text, so only `real_names` are kept, if they are given."""
    table = draft.table
    roles = tuple((place, ROLE_NAMES[role]) for place, role in draft.roles.items())
    templates = _templates(desk, draft)
    corrections = Corrections(draft.rulings, draft.retyped, templates, draft.dropped, roles, draft.stub)
    if draft.dropped:
        return MarkedTable(
            [], locator=locate(table), place=place_of(table.grid, 0)[1:], corrections=corrections
        )
    new = replace(mark(table), corrections=corrections)
    for axis, names in new.canonical_names.items():
        new.canonical_names[axis] = {
            label: name
            for label, name in names.items()
            if real_names is None or name in real_names or name in draft.names.values()
        }
    if not (old := draft.example):
        return new
    # Its file may have been edited by hand, with labels that no roles would give.
    for axis, names in old.canonical_names.items():
        shown = {key for own, path in draft.names if own == axis for key in (path[-1], PATH_SIGN.join(path))}
        new.canonical_names[axis] |= {label: name for label, name in names.items() if label not in shown}
    return replace(
        new, data_cells=old.data_cells, section_labels=old.section_labels, stub_headings=old.stub_headings
    )


def _templates(desk: Desk, draft: Draft) -> tuple[Template, ...]:
    texts = desk.texts(ruling.page for ruling in draft.rulings)
    if draft.dropped:
        return tuple(template_of_dropped(texts[ruling.page], ruling) for ruling in draft.rulings)
    if not draft.rulings:
        return ()
    roles = roles_of(draft.table).row_roles
    head_rows = next((row for row, role in enumerate(roles) if role in (Role.DATA, Role.SECTION)), 0)
    return templates_of(texts, draft.rulings, head_rows, draft.runs_on)


def owners(marks: Sequence[MarkedTable], drafts: Sequence[Draft]) -> list[Draft | None]:
    """The draft that each marks: by its place, or else by its values. Like tables are taken in turn."""
    found: list[Draft | None] = []
    for one in marks:
        values = Counter(cell.text for cell in one.data_cells)
        ranks = []
        for position, draft in enumerate(drafts):
            table = draft.table
            if _is_located(one, table):
                is_here, shared = _holds(table, one), (values & Counter(table.grid.texts)).total()
                labels = len(set(one.data_cells) & set(mark(table).data_cells)) if shared else 0
                if is_here or shared >= max(SAME_TABLE * values.total(), 1):
                    ranks.append((is_here, shared, labels, draft not in found, -position))
        found.append(drafts[-max(ranks)[-1]] if ranks else None)
    return found


def _is_located(one: MarkedTable, table: Table) -> bool:
    own = locate(table)
    return all(
        place in table.grid.pages if key == "page" else own.get(key) == place
        for key, place in one.locator.items()
    )


def _holds(table: Table, one: MarkedTable) -> bool:
    if isinstance(one.place, tuple):
        return cell_at(table.grid, Place(int(one.locator.get("page", 0)), *one.place)) is not None
    return one.place is not None and one.place in addresses(table.grid)


def reopened(desk: Desk, marks: Sequence[MarkedTable]) -> Desk:
    """The document with all that its example says."""
    pages = desk.as_read.options.pages
    for one in sorted(
        marks, key=lambda one: not one.corrections.dropped
    ):  # others may take a dropped one's text
        rulings = one.corrections.rulings
        if rulings and (not pages or any(rulings[0].page in each for each in pages)):
            desk = _with_layout(desk, one)
    for position, owner in enumerate(owners(marks, desk.drafts)):
        if owner and not owner.dropped:
            desk = _with_marks(desk, owners(marks[: position + 1], desk.drafts)[-1] or owner, marks[position])
    return replace(desk, drafts=tuple(replace(draft, is_unsaved=False) for draft in desk.drafts))


def _with_layout(desk: Desk, one: MarkedTable) -> Desk:
    (owner,), dropped = owners([one], desk.drafts), one.corrections.dropped
    try:
        draft = desk.recut(owner and Draft(owner.grid, None), one.corrections.rulings)
    except TablemillError:  # its pages cannot be read now, as with OCR turned off; the example stays as it is
        return desk
    runs_on = False if any(each.runs_on is False for each in one.corrections.templates) else None
    grid = replace(draft.grid, rejection=DROPPED * dropped)
    return desk.placing([replace(draft, grid=grid, rejected=dropped, dropped=dropped, runs_on=runs_on)])


def _with_marks(desk: Desk, draft: Draft, one: MarkedTable) -> Desk:
    def rebuilt(new: Draft) -> Draft:
        return next(
            each for each in desk.replacing(draft, replace(new, example=one)).drafts if each.example is one
        )

    new, stored = replace(draft, rejected=False), one.corrections
    if stored.retyped or stored.roles or stored.stub is not None:
        given = {place: ROW_ROLES[role] for place, role in stored.roles if role in ROW_ROLES}
        new = rebuilt(new.reshaped(retyped=stored.retyped, roles=given, stub=stored.stub))
    # An example of version 1, or one that was written by hand, has only its data cells to tell the roles by.
    if mark(new.table).data_cells != one.data_cells and (roles := _roles_marked(new.table, one)):
        new = rebuilt(new.with_roles(*roles))
    table = new.table
    names = {
        (axis, path): own.get(PATH_SIGN.join(path), own.get(path[-1], ""))
        for axis, paths in (("row", table.row_paths), ("column", table.column_paths))
        for own in [one.canonical_names.get(axis, {})]
        for path in _prefixes(paths)
    }
    return desk.replacing(draft, replace(new, names=names, table_type=one.table_type, example=one))


def _prefixes(paths: Paths) -> list[LabelPath]:
    return [path[:end] for path in paths.labels for end in range(1, len(path) + 1)]


def _roles_marked(table: Table, one: MarkedTable) -> tuple[dict[int, Role], int] | None:
    """The roles of the rows, and the stub, under which the table has just the example's data cells."""
    grid, found = table.grid, roles_of(table)
    wanted = [cell.text for cell in one.data_cells]
    cells = zip(grid.rows.tolist(), grid.columns.tolist(), grid.texts, strict=True)
    rows = {row: [cell[1:] for cell in own] for row, own in groupby(cells, lambda cell: cell[0])}
    for stub in dict.fromkeys([found.stub, *range(grid.column_count)]):
        done, with_data = 0, set()
        for row, own in rows.items():
            texts = [text for column, text in own if column >= stub]
            if texts and wanted[done : done + len(texts)] == texts:
                done += len(texts)
                with_data.add(row)
        if with_data and done == len(wanted):
            heads = {label for cell in one.data_cells for label in cell.column_labels}.union(
                one.stub_headings
            )
            roles = dict.fromkeys(with_data, Role.DATA)
            for row in rows.keys() - with_data:
                roles[row] = _role(rows[row], stub, one, heads, found.row_roles[row], row < min(with_data))
            return {row: role for row, role in roles.items() if role != found.row_roles[row]}, stub
    return None


def _role(
    cells: list[tuple[int, str]], stub: int, one: MarkedTable, heads: set[str], found: Role, is_above: bool
) -> Role:
    """Of a row with no data cell."""
    texts = {text for _, text in cells}
    if not texts.isdisjoint(one.section_labels):
        return Role.SECTION
    if not texts.isdisjoint(heads):
        return Role.COLUMN_LABEL
    if found in (Role.TITLE, Role.NOTE):
        return found
    return Role.TITLE if is_above else Role.DATA if cells[-1][0] < stub else Role.NOTE
