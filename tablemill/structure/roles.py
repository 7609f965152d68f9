"""Give every cell its role and its two label paths, once the rows are sorted."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath, Role
from tablemill.labels import LabelModel
from tablemill.structure.closing_totals import MOST_CLOSING_ROWS
from tablemill.structure.column_paths import column_paths
from tablemill.structure.features import MOST_HEAD_ROWS
from tablemill.structure.later_heads import wording
from tablemill.structure.later_stubs import later_stubs
from tablemill.structure.layout import Layout
from tablemill.structure.row_paths import row_paths
from tablemill.structure.rows import Rows

_DATA, _ROW_LABEL, _COLUMN_LABEL, _SECTION, _, _TITLE, _NOTE = map(int, Role)  # numpy is slow to take an enum
# By the role of a row: that of its cells outside the stub, and inside.
_CELL_ROLES = np.array(
    [(role, {Role.DATA: Role.ROW_LABEL, Role.COLUMN_LABEL: Role.CORNER}.get(role, role)) for role in Role],
    np.int8,
)


@dataclass(slots=True)
class Structure:
    """Cell i has `row_paths[row_of_cell[i]]`, and likewise for columns. Path 0 is the empty one."""

    roles: NDArray[np.int8]
    row_paths: list[LabelPath]
    row_of_cell: Ints
    column_paths: list[LabelPath]
    column_of_cell: Ints


def frame_roles(layout: Layout) -> NDArray[np.int8]:
    """A role for each row, which tells only titles and notes from the rest."""
    roles = np.zeros(len(layout.slots), np.int8)
    roles[: layout.top], roles[layout.bottom :] = _TITLE, _NOTE
    return roles


def assign_roles(
    layout: Layout, rows: Rows, row_roles: NDArray[np.int8], model: LabelModel | None
) -> Structure:
    """`row_roles` gives the titles and notes. With no model, the lines say which are sections."""
    grid = layout.grid
    paths = row_paths(layout, rows.lines, model)
    path_of_row = np.zeros(len(layout.slots), np.int32)
    role_of, path_of = row_roles.data, path_of_row.data  # memory views, which are quick to set one by one
    for path, line in enumerate(rows.lines, 1):
        role_of[line.row], path_of[line.row] = _DATA, path
    for row in (*rows.head, *rows.later_heads):
        role_of[row] = _COLUMN_LABEL
    for row in rows.page_numbers:
        role_of[row] = _NOTE
    roles = _CELL_ROLES.take(2 * row_roles.take(grid.rows) + (grid.columns < rows.stub))
    if sections := [line.labels[-1] for line in rows.lines if line.is_section]:
        roles[sections] = _SECTION
    if closing := [line.labels[0] for line in rows.lines[-MOST_CLOSING_ROWS:] if line.is_closing]:
        roles[closing] = _ROW_LABEL

    in_body = roles <= _ROW_LABEL
    columns, first_path_of_row = _columns(layout, rows)
    column_of_cell = (first_path_of_row.take(grid.rows) + grid.columns) * in_body
    row_of_cell = path_of_row.take(grid.rows) * (in_body | (roles == _SECTION) if sections else in_body)
    structure = Structure(roles, [(), *paths], row_of_cell, columns, column_of_cell)
    for column in later_stubs(layout, rows, columns[1 : layout.width + 1]):
        _label_from(column, layout, structure)
    return structure


def _label_from(column: int, layout: Layout, structure: Structure) -> None:
    """The cells from this column on take their row's label from it, in place of that of the first list."""
    grid, roles = layout.grid, structure.roles
    cells = ((grid.columns == column) & (roles <= _ROW_LABEL)).nonzero()[0]
    path_of_row = np.zeros(len(layout.slots), np.int32)
    sections = {grid.texts[cell] for cell in (roles == _SECTION).nonzero()[0].tolist()}
    for cell in cells.tolist():
        path_of_row[grid.rows[cell] :][: grid.row_spans[cell]] = len(structure.row_paths)
        above = takewhile(sections.__contains__, structure.row_paths[structure.row_of_cell[cell]])
        structure.row_paths.append((*above, grid.texts[cell]))
    is_later = (grid.columns >= column) & (roles <= _ROW_LABEL)
    structure.row_of_cell[is_later] = path_of_row[grid.rows[is_later]]
    roles[cells] = _ROW_LABEL


def _columns(layout: Layout, rows: Rows) -> tuple[list[LabelPath], Ints]:
    """A later head takes the place of as many rows at the foot of the first, for the rows below it."""
    paths: list[LabelPath] = [(), *column_paths(layout, rows.head, rows.stub)]
    first_path_of_row = np.ones(len(layout.slots), np.int32)
    if not rows.later_heads:
        return paths, first_path_of_row
    known = {wording(layout, row, rows.stub) for row in rows.head}
    starts: dict[tuple[LabelPath, ...], int] = {}
    run: list[int] = []
    changes = np.zeros(len(layout.slots), np.int32)
    current = 1
    for row in sorted(rows.later_heads):
        run.append(row)
        if row + 1 not in rows.later_heads:
            start = 1
            if any(wording(layout, later, rows.stub) not in known for later in run):
                new = tuple(column_paths(layout, (rows.head[: -len(run)] + run)[-MOST_HEAD_ROWS:], rows.stub))
                if (start := starts.setdefault(new, len(paths))) == len(paths):
                    paths += new
            changes[row], current, run = start - current, start, []
    return paths, first_path_of_row + changes.cumsum(dtype=np.int32)
