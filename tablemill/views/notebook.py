"""A table as a notebook shows it."""

from __future__ import annotations

from tablemill.core.table import Table
from tablemill.export.display import facts
from tablemill.views.grid import Window, preview_html
from tablemill.views.templates import render

MOST_ROWS, MOST_COLUMNS = 30, 20  # the output is stored in the notebook's file


def notebook_html(table: Table) -> str:
    window = Window(table.grid.row_count, table.grid.column_count, MOST_ROWS, MOST_COLUMNS)
    grid = preview_html(table.cells(), window)
    return render("notebook.html", table=table, facts=facts(table), grid=grid, left_out=window.left_out())
