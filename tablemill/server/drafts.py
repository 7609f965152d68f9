"""One table with all that a person has changed. A change gives a new Draft, so that it can be undone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from tablemill.core.errors import TablemillError
from tablemill.core.grid import Grid
from tablemill.core.layouts import Place, Retyped, Ruling
from tablemill.core.limits import MAX_CELL_CHARACTERS
from tablemill.core.reading import Reading
from tablemill.core.table import LabelPath, Paths, Role, Table
from tablemill.labels import LabelModel
from tablemill.labels.examples import MarkedTable
from tablemill.server.places import cell_at, row_place, slot_places, with_texts
from tablemill.structure import Correction, lay_out
from tablemill.tables import build_tables, correct_table
from tablemill.views.label_cells import LabelCells

ROW_ROLES = {
    role.name.lower(): role for role in (Role.COLUMN_LABEL, Role.SECTION, Role.DATA, Role.TITLE, Role.NOTE)
}
LONGEST_NAME = 200


@dataclass(frozen=True, eq=False)
class Draft:
    grid: Grid  # as it was read, or as `rulings` cut it
    built: Table | None  # with its texts and roles, but not its names; None until `build` has seen a change
    rejected: bool = False
    dropped: bool = False  # rejected by the person
    rulings: tuple[Ruling, ...] = ()
    runs_on: bool | None = None  # False once it is parted at a page break
    retyped: tuple[Retyped, ...] = ()
    roles: Mapping[Place, Role] = field(default_factory=dict)  # of the row that holds each place
    stub: int | None = None
    names: Mapping[tuple[str, LabelPath], str] = field(default_factory=dict)  # by axis and path
    table_type: str | None = None
    example: MarkedTable | None = None  # that it was opened from, until its cells or roles are changed
    is_unsaved: bool = False
    version: int = field(init=False, default_factory=count().__next__)  # tells a page that its rows are stale

    @cached_property
    def table(self) -> Table:
        table = self.built
        assert table
        named = {(axis, path[-1]) for (axis, path), name in self.names.items() if name}
        return replace(
            table,
            row_paths=_named(table.row_paths, self._names_of("row")),
            column_paths=_named(table.column_paths, self._names_of("column")),
            table_type=table.table_type if self.table_type is None else self.table_type or None,
            unmatched=[label for label in table.unmatched if label not in named],
        )

    def _names_of(self, axis: str) -> dict[LabelPath, str]:
        return {path: name for (own, path), name in self.names.items() if own == axis}

    def reshaped(self, **changes: Any) -> Draft:
        return replace(self, built=None, example=None, is_unsaved=True, **changes)

    def changed(self, change: Any) -> Draft:
        """After one change of a role, a name or a text, as the page's scripts send it."""
        grid = self.table.grid
        match change:
            case {"row": row} if row not in range(grid.row_count):
                pass
            case {"column": column} if column not in range(grid.column_count):
                pass
            case {"row": int(row), "role": str(role)} if role in ROW_ROLES:
                return self.with_roles({row: ROW_ROLES[role]}, None)
            case {"stub": int(stub)} if 0 <= stub <= grid.column_count:
                return self.with_roles({}, stub)
            case {"row": int(row), "column": int(column), "name": str(name)}:
                return self._with_name(row, column, _tidy(name, LONGEST_NAME))
            case {"row": int(row), "column": int(column), "text": str(text)} if grid.boxes:
                was = grid.texts[cell] if (cell := grid.slots()[row, column]) >= 0 else ""
                edit = Retyped(*slot_places(grid, row, column), was, _tidy(text, MAX_CELL_CHARACTERS))
                return self.reshaped(retyped=(*self.retyped, edit))
            case {"table_type": str(table_type)}:
                return replace(self, table_type=_tidy(table_type, LONGEST_NAME), is_unsaved=True)
        raise TablemillError("that is not a change which this table can take")

    def with_roles(self, roles: Mapping[int, Role], stub: int | None) -> Draft:
        placed = {row_place(self.table.grid, row): role for row, role in roles.items()}
        return self.reshaped(roles={**self.roles, **placed}, stub=self.stub if stub is None else stub)

    def _with_name(self, row: int, column: int, name: str) -> Draft:
        table = self.table
        cells = np.flatnonzero((table.grid.rows == row) & (table.grid.columns == column)).tolist()
        if not cells or not (label := LabelCells(table).of(cells[0])):
            raise TablemillError("only a cell that labels others can be given a name")
        return replace(self, names={**self.names, (label.axis, label.path): name}, is_unsaved=True)

    def build(self, others: Reading, model: LabelModel) -> Draft:
        """`others` has the document's other tables."""
        grid = (
            with_texts(lay_out(self.grid).grid, self.retyped)
            if self.retyped and len(self.grid)
            else self.grid
        )
        if not len(grid):
            raise TablemillError("that would leave the table with no text: drop it instead")
        table = build_tables(replace(others, grids=[grid, *others.grids]), model)[0]
        if self.roles or self.stub is not None:
            found = roles_of(table)
            for place, role in self.roles.items():
                if (cell := cell_at(table.grid, place)) is not None:
                    found.row_roles[table.grid.rows[cell]] = role
            stub = found.stub if self.stub is None else min(self.stub, table.grid.column_count)
            unchecked = replace(
                table, grid=lay_out(grid).grid
            )  # without the doubts of sums under the old roles
            table = correct_table(unchecked, model, replace(found, stub=stub), others)
        return replace(self, built=table)


def _tidy(text: str, longest: int) -> str:
    text = " ".join(text.split())
    if len(text) > longest or not text.isprintable():
        raise TablemillError(f"it must be printable text of at most {longest:,} characters")
    return text


def _named(paths: Paths, names: dict[LabelPath, str]) -> Paths:
    """A name goes to the same label under other parents too, if they had one name and that has no other."""
    if not names:
        return paths
    known = {
        path[: level + 1]: name
        for path, own in zip(paths.labels, paths.canonical, strict=True)
        for level, name in enumerate(own)
    }
    shared = {(path[-1], known.get(path)): name for path, name in reversed(names.items())}
    for path, name in known.items():
        known[path] = names.get(path, shared.get((path[-1], name), shared.get((path[-1], None), name)))
    canonical = [tuple(known[path[: level + 1]] for level in range(len(path))) for path in paths.labels]
    return replace(paths, canonical=canonical)


def roles_of(table: Table) -> Correction:
    """The correction that would change nothing."""
    grid, roles = table.grid, table.roles
    of_rows = np.where(
        roles == Role.CORNER, Role.COLUMN_LABEL, np.where(roles == Role.ROW_LABEL, Role.DATA, roles)
    )
    rows = np.full(grid.row_count, Role.DATA)
    np.maximum.at(rows, grid.rows, of_rows)
    beyond_the_stub = grid.columns[(roles == Role.DATA) | (roles == Role.COLUMN_LABEL)]
    return Correction(list(map(Role, rows.tolist())), int(beyond_the_stub.min(initial=grid.column_count)))
