"""A finished table: every cell with its role, value and label paths."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.errors import Reason, named
from tablemill.core.grid import Grid, Ints, Rectangle

if TYPE_CHECKING:
    import pandas

LabelPath = tuple[str, ...]

PATH_SEPARATOR = " > "  # between the items of a list, in formats that have none
BOX_DECIMALS = 2


@cache
def column_letters(column: int) -> str:
    """A sheet's name for a column, counted from 1: A, B, ... Z, AA."""
    return column_letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def addresses(grid: Grid) -> Iterator[str | None]:
    """Each cell's address in its sheet, such as B7."""
    for row, column in zip(grid.sheet_rows.tolist(), grid.sheet_columns.tolist(), strict=True):
        yield f"{column_letters(column)}{row}" if row else None


class Role(IntEnum):
    """The output spells a role as its name in lower case."""

    DATA = 0
    ROW_LABEL = 1
    COLUMN_LABEL = 2
    SECTION = 3
    CORNER = 4
    TITLE = 5
    NOTE = 6


ROLE_NAMES = tuple(role.name.lower() for role in Role)


@dataclass(slots=True)
class Paths:
    """The label paths of one axis. Cell i has `labels[of_cell[i]]`; `labels[0]` is the empty path."""

    labels: list[LabelPath]
    canonical: list[LabelPath]  # parallel to `labels`, with "" where the model has no name
    of_cell: Ints


class Form(NamedTuple):
    """What is printed with a figure."""

    unit: str | None = None  # all of it, as printed
    power: int = 0  # of ten: 6 for £1.2m
    currency: str | None = None  # its code, or a sign that several countries use
    measure: str | None = None  # any other unit
    decimals: int = 0


@dataclass(slots=True)
class Values:
    """What each cell's text means."""

    numbers: NDArray[np.float64]  # NaN for none
    units: list[str | None]
    dates: NDArray[np.datetime64]  # days; NaT for none
    figures: NDArray[np.float64]  # the numbers, and also the 20.3 of `20.3 ± 6.0`
    forms: list[Form]  # the first is the empty one
    form_of_cell: Ints

    def forget(self, chosen: NDArray[np.bool_]) -> None:
        """Leaves these cells as text alone."""
        for cell in (chosen & (self.form_of_cell > 0)).nonzero()[0].tolist():
            self.units[cell] = None
        self.numbers[chosen] = self.figures[chosen] = np.nan
        self.dates[chosen], self.form_of_cell[chosen] = np.datetime64("NaT"), 0


@dataclass(slots=True)
class Coded:
    """A text for each cell, of which few are distinct. Cell i has `texts[of_cell[i]]`; `texts[0]` is None."""

    texts: list[str | None]
    of_cell: Ints

    def __getitem__(self, cell: int) -> str | None:
        return self.texts[self.of_cell[cell]]

    def take(self, cells: NDArray[np.integer] | slice = slice(None)) -> list[str | None]:
        return list(map(self.texts.__getitem__, self.of_cell[cells].tolist()))


@dataclass(slots=True)
class Facts:
    """What each data cell says once its labels, title and context are read too."""

    values: NDArray[np.float64]  # the number times its scale; NaN for none
    units: Coded
    periods: Coded
    is_total: NDArray[np.bool_]

    @classmethod
    def none(cls, cell_count: int) -> Facts:
        nothing = Coded([None], np.zeros(cell_count, np.int32))
        return cls(np.full(cell_count, np.nan), nothing, nothing, np.zeros(cell_count, bool))


class Dispute(NamedTuple):
    """Columns with an equal claim to one canonical name."""

    canonical: str
    labels: tuple[str, ...]


class Cell(NamedTuple):
    """One non-empty cell. The fields are the columns of the same names in the `cells` output."""

    page: int | None
    row_index: int
    column_index: int
    row_span: int
    column_span: int
    role: str
    text: str
    marks: str | None
    number: float | None
    unit: str | None
    date: datetime.date | None
    link: str | None
    row_labels: LabelPath
    column_labels: LabelPath
    canonical_row_labels: LabelPath
    canonical_column_labels: LabelPath
    box: Rectangle | None = None
    address: str | None = None
    value: float | None = None
    value_unit: str | None = None
    period: str | None = None
    is_total: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Table:
    """The per-cell fields run parallel to the cells of `grid`, which has no empty row or column."""

    grid: Grid
    roles: NDArray[np.int8]
    row_paths: Paths
    column_paths: Paths
    values: Values
    facts: Facts
    title: str
    notes: list[str]
    table_type: str | None
    unmatched: list[tuple[str, str]]  # the axis and text of labels that the table's type has no name for
    disputes: list[Dispute]

    @property
    def context(self) -> list[str]:
        """The headings above it, outermost first, and the sentence or unit line that leads into it."""
        return self.grid.context

    @property
    def doubts(self) -> list[str]:
        """Reasons to check it, each `cause: detail`. Rows are counted from 1."""
        grid = self.grid
        rows: dict[Reason, dict[int, None]] = {}
        if any(grid.cell_doubts):
            for row, doubt in zip(grid.rows.tolist(), grid.cell_doubts, strict=True):
                if doubt:
                    rows.setdefault(doubt, {})[row + 1] = None
        return [*map(str, grid.doubts), *(f"{doubt} ({named('row', own)})" for doubt, own in rows.items())]

    def cells(self) -> Iterator[Cell]:
        """Every non-empty cell, by row and then by column."""
        return map(Cell._make, zip(*self.cell_columns(), strict=True))

    def cell_columns(self) -> tuple[Iterable[Any], ...]:
        """The same as parallel columns, one for each field of Cell."""
        grid, rows, columns = self.grid, self.row_paths, self.column_paths
        row_paths, column_paths = rows.of_cell.tolist(), columns.of_cell.tolist()
        return (
            (page or None for page in grid.pages.tolist()),
            grid.rows.tolist(),
            grid.columns.tolist(),
            grid.row_spans.tolist(),
            grid.column_spans.tolist(),
            (ROLE_NAMES[role] for role in self.roles.tolist()),
            grid.texts,
            (marks or None for marks in grid.marks),
            (number if number == number else None for number in self.values.numbers.tolist()),
            self.values.units,
            self.values.dates.tolist(),
            grid.links,
            (rows.labels[path] for path in row_paths),
            (columns.labels[path] for path in column_paths),
            (rows.canonical[path] for path in row_paths),
            (columns.canonical[path] for path in column_paths),
            (box and Rectangle(*(round(side, BOX_DECIMALS) for side in box)) for box in grid.cell_boxes),
            addresses(grid),
            (value if value == value else None for value in self.facts.values.tolist()),
            self.facts.units.take(),
            self.facts.periods.take(),
            self.facts.is_total.tolist(),
        )

    # These import on use: their modules import this one, and need libraries that a crawl does not.

    def to_pandas(
        self, *, long: bool = False, typed: bool = True, canonical: bool = False
    ) -> pandas.DataFrame:
        """The data cells, indexed on both axes by their label paths; or, if `long`, one row for each.

        Without `typed`, values stay as printed. With `canonical`, the model's names replace the labels that
        have one. The long form has both texts and values, and both labels and names.
        """
        from tablemill.export.frames import long_frame, wide_frame

        return long_frame(self) if long else wide_frame(self, typed, canonical)

    def to_markdown(self) -> str:
        """A pipe table between its title and notes, with each label written as its path."""
        from tablemill.export.markup import markdown

        return markdown(self)

    def to_html(self) -> str:
        """A `table` element with its spans, headings and indents, and a paragraph for each note."""
        from tablemill.export.markup import html

        return html(self)

    def __repr__(self) -> str:
        from tablemill.export.display import facts

        return f"<Table{f' {self.title!r}' if self.title else ''}: {', '.join(facts(self))}>"

    def __str__(self) -> str:
        from tablemill.export.terminal import table_text

        return table_text(self)

    def _repr_html_(self) -> str:
        from tablemill.views.notebook import notebook_html

        return notebook_html(self)
