"""What a person has changed in one table: the roles of rows and columns, its type and its labels' names."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tablemill.core.errors import TablemillError
from tablemill.core.table import Paths, Role, Table
from tablemill.labels import LabelModel
from tablemill.structure import Correction
from tablemill.tables import correct_table

ROW_ROLES = {
    role.name.lower(): role for role in (Role.COLUMN_LABEL, Role.SECTION, Role.DATA, Role.TITLE, Role.NOTE)
}
LONGEST_NAME = 200

_AXES = {Role.ROW_LABEL: "row", Role.SECTION: "row", Role.COLUMN_LABEL: "column", Role.CORNER: "column"}


@dataclass(slots=True)
class Edits:
    extracted: Table
    model: LabelModel
    corrected: Table = field(init=False)  # with the roles, but not yet the names
    correction: Correction = field(init=False)
    table_type: str | None = None
    names: dict[str, dict[str, str]] = field(default_factory=lambda: {"row": {}, "column": {}})

    def __post_init__(self) -> None:
        self.corrected, self.correction = self.extracted, _roles_of(self.extracted)

    def apply(self, change: Any) -> None:
        """One change, as correct.js sends it."""
        rows, columns = self.extracted.grid.row_count, self.extracted.grid.column_count
        match change:
            case {"row": int(row), "role": str(role)} if 0 <= row < rows and role in ROW_ROLES:
                roles = list(self.correction.row_roles)
                roles[row] = ROW_ROLES[role]
                self._correct(replace(self.correction, row_roles=roles))
            case {"stub": int(stub)}:
                self._correct(replace(self.correction, stub=stub))
            case {"row": int(row), "column": int(column), "name": str(name)} if (
                0 <= row < rows and 0 <= column < columns
            ):
                self._name(row, column, _tidy(name))
            case {"table_type": str(table_type)}:
                self.table_type = _tidy(table_type)
            case _:
                raise TablemillError("that is not a change which this table can take")

    def table(self) -> Table:
        table = self.corrected
        return replace(
            table,
            row_paths=_named(table.row_paths, self.names["row"]),
            column_paths=_named(table.column_paths, self.names["column"]),
            table_type=table.table_type if self.table_type is None else self.table_type or None,
            unmatched=[(axis, label) for axis, label in table.unmatched if not self.names[axis].get(label)],
        )

    def _correct(self, correction: Correction) -> None:
        self.corrected, self.correction = correct_table(self.extracted, self.model, correction), correction

    def _name(self, row: int, column: int, name: str) -> None:
        table = self.corrected
        for cell in np.flatnonzero((table.grid.rows == row) & (table.grid.columns == column)).tolist():
            axis, text = _AXES.get(table.roles[cell], ""), table.grid.texts[cell]
            if axis and any(text in path for path in getattr(table, f"{axis}_paths").labels):
                self.names[axis][text] = name
                return
        raise TablemillError("only a cell that labels others can be given a name")


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise TablemillError(f"a name is printable text of at most {LONGEST_NAME} characters")
    return name


def _named(paths: Paths, names: dict[str, str]) -> Paths:
    if not names:
        return paths
    canonical = [
        tuple(map(names.get, path, known)) for path, known in zip(paths.labels, paths.canonical, strict=True)
    ]
    return replace(paths, canonical=canonical)


def _roles_of(table: Table) -> Correction:
    """The correction that would change nothing."""
    grid, roles = table.grid, table.roles
    of_rows = np.where(
        roles == Role.CORNER, Role.COLUMN_LABEL, np.where(roles == Role.ROW_LABEL, Role.DATA, roles)
    )
    rows = np.full(grid.row_count, Role.DATA)
    np.maximum.at(rows, grid.rows, of_rows)
    beyond_the_stub = grid.columns[(roles == Role.DATA) | (roles == Role.COLUMN_LABEL)]
    return Correction(list(map(Role, rows.tolist())), int(beyond_the_stub.min(initial=grid.column_count)))
