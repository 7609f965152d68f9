"""Grids to Tables: structure, values and canonical names."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from tablemill.core.errors import TablemillError
from tablemill.core.limits import clipped, clipped_lines
from tablemill.core.reading import Reading
from tablemill.core.table import Facts, Paths, Role, Table, Values
from tablemill.facts import add_facts
from tablemill.labels import LabelModel
from tablemill.labels.naming import name_table
from tablemill.structure import Correction, Layout, Structure, corrected_structure, find_structures, lay_out
from tablemill.structure.cuts import Cutters, shipped_cutters
from tablemill.structure.layout import slot_rows
from tablemill.values.columns import Texts
from tablemill.values.conventions import Customs
from tablemill.values.reader import read_values
from tablemill.values.spelling import spellings

_DATA, _TITLE, _NOTE = map(int, (Role.DATA, Role.TITLE, Role.NOTE))  # numpy is slow to take an enum
MOST_KEYS = 2000  # a longer table with no head is a list of records, and not of keys and their values


def build_tables(reading: Reading, model: LabelModel, cutters: Cutters | None = None) -> list[Table]:
    """One Table for each of the document's grids. Training passes the `cutters` that it is scoring."""
    return build_all([reading], model, cutters)[0]


def build_all(
    readings: Sequence[Reading], model: LabelModel, cutters: Cutters | None = None
) -> list[list[Table]]:
    """The same for several documents, which is cheaper than one by one."""
    layouts = [[lay_out(grid) for grid in reading.grids if len(grid)] for reading in readings]
    found = iter([*find_structures(list(chain.from_iterable(layouts)), model, cutters or shipped_cutters())])
    structures = [list(islice(found, len(own))) for own in layouts]
    return [_tables(*parts, model) for parts in zip(readings, layouts, structures, strict=True)]


def correct_table(
    table: Table, model: LabelModel, correction: Correction, reading: Reading | None = None
) -> Table:
    """The table again, with the roles that a person gave its rows and columns.

    `reading` has the document's other tables, which help to settle its numbers, dates and scale.
    """
    grid, reading = table.grid, reading or Reading("")
    if len(correction.row_roles) != grid.row_count or not 0 <= correction.stub <= grid.column_count:
        raise TablemillError(
            f"the correction does not fit a table of {grid.row_count} by {grid.column_count}"
        )
    layout = Layout(grid, spellings(grid.texts), slot_rows(grid), set(), 0, grid.row_count)
    others = [lay_out(other) for other in reading.grids if len(other)]
    structures = [corrected_structure(layout, correction), *find_structures(others, model, shipped_cutters())]
    return _tables(reading, [layout, *others], structures, model)[0]


def _tables(
    reading: Reading, layouts: list[Layout], structures: list[Structure], model: LabelModel
) -> list[Table]:
    customs = Customs.of(reading)
    values = read_values(list(map(_texts, layouts, structures)), customs)
    tables = [_table(*parts) for parts in zip(layouts, structures, values, strict=True)]
    layouts.clear()  # a large table's takes much memory, which its facts need next
    for table in tables:
        name_table(table, model.index)
        _keep_declared_text(table, model)
    add_facts(tables, customs)
    return tables


def _keep_declared_text(table: Table, model: LabelModel) -> None:
    """A column whose value_type is text has no numbers or dates: 4100.10 may be an account."""
    if not table.table_type:
        return
    names = {
        label.canonical
        for label in model.labels
        if label.value_type == "text" and label.axis == "column" and label.table_type == table.table_type
    }
    is_text = np.array([bool(path) and path[-1] in names for path in table.column_paths.canonical])
    table.values.forget(is_text[table.column_paths.of_cell])


def _texts(layout: Layout, structure: Structure) -> Texts:
    is_data = structure.roles == _DATA
    headings = structure.column_paths, structure.column_of_cell
    if not any(structure.column_paths) and len(structure.row_paths) <= MOST_KEYS:
        headings = structure.row_paths, structure.row_of_cell
    return Texts(layout.grid, layout.spellings, is_data, *headings, _title(layout, structure))


def _title(layout: Layout, structure: Structure) -> str:
    grid = layout.grid
    titles = [grid.texts[cell] for cell in (structure.roles == _TITLE).nonzero()[0].tolist()]
    return grid.caption or clipped(" ".join(titles)) or grid.heading


def _table(layout: Layout, structure: Structure, values: Values) -> Table:
    """Its facts and names are still to be added."""
    grid = layout.grid
    notes = [
        f"{grid.marks[cell]} {grid.texts[cell]}".lstrip()
        for cell in (structure.roles == _NOTE).nonzero()[0].tolist()
    ]
    return Table(
        grid=grid,
        roles=structure.roles,
        row_paths=Paths(structure.row_paths, [], structure.row_of_cell),
        column_paths=Paths(structure.column_paths, [], structure.column_of_cell),
        values=values,
        facts=Facts.none(len(grid)),
        title=_title(layout, structure),
        notes=clipped_lines(notes) + grid.notes,
        table_type=None,
        unmatched=[],
        disputes=[],
    )
