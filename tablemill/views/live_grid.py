"""A table for pages with scripts. Its body is in blocks, of which a browser holds only those in sight."""

from __future__ import annotations

import json
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup

from tablemill.core.columns import take
from tablemill.core.table import (
    ROLE_NAMES,
    Cell,
    Coded,
    Facts,
    LabelPath,
    Paths,
    Table,
    Values,
    column_letters,
)
from tablemill.export.display import printable
from tablemill.views.grid import HEAD_ROLES, Window, meanings, rows_html, safe
from tablemill.views.label_cells import LabelCells

SLOTS_AT_ONCE = 2000  # which a browser lays out in a blink
FEWEST_ROWS_AT_ONCE = 12
MOST_PINNED_ROWS = 4  # a taller head would hide the body


class LiveGrid:
    def __init__(self, table: Table, window: Window) -> None:
        self.table, self.window = table, window
        self._labels = LabelCells(table)

    @cached_property
    def head(self) -> range:
        """The rows that stay in sight: none, if a span ties them to the body."""
        grid = self.table.grid
        in_head = np.isin(self.table.roles, [ROLE_NAMES.index(role) for role in HEAD_ROLES])
        first = int(in_head.argmin())
        bottom = int((grid.rows[:first] + grid.row_spans[:first]).max(initial=0))
        is_apart = bottom <= min(grid.rows[first], MOST_PINNED_ROWS, self.window.rows - 1)
        return range(bottom if is_apart else 0)

    @property
    def blocks(self) -> list[range]:
        step, end = max(SLOTS_AT_ONCE // self.window.columns, FEWEST_ROWS_AT_ONCE), self.window.rows
        return [range(start, min(start + step, end)) for start in range(self.head.stop, end, step)]

    @property
    def letters(self) -> list[str]:
        return [column_letters(column + 1) for column in range(self.window.columns)]

    def html(self, rows: range) -> Markup:
        """The first row holds the label paths of them all, in `data-paths`."""
        grid = self.table.grid
        shown = np.flatnonzero((grid.rows < rows.stop) & (grid.rows + grid.row_spans > rows.start))
        cells = list(_only(self.table, shown).cells())
        indexes = dict(zip(map(id, cells), shown.tolist(), strict=True))
        paths: dict[tuple[LabelPath, LabelPath], int] = {}

        def describe(cell: Cell) -> tuple[str, str]:
            row = paths.setdefault((cell.row_labels, cell.canonical_row_labels), len(paths))
            column = paths.setdefault((cell.column_labels, cell.canonical_column_labels), len(paths))
            data = {"at": f"{cell.column_index} {row} {column}"} | self._data(cell, indexes[id(cell)])
            return cell.text, "".join(f' data-{name}="{safe(text)}"' for name, text in data.items())

        contents = list(rows_html(cells, rows, self.window.columns, describe))
        stored = f' data-paths="{safe(_paths_json(paths))}"'
        return Markup(
            "".join(
                f'<tr data-row="{row}"{stored * (row == rows.start)}>'
                f'<th class="n" data-at="-1">{row + 1}</th>{content}</tr>'
                for row, content in zip(rows, contents, strict=True)
            )
        )

    def boxes(self, rows: range) -> str:
        """For each page of these rows: its number, and the box around them."""
        grid = self.table.grid
        cells = np.flatnonzero((grid.rows >= rows.start) & (grid.rows < rows.stop) & (grid.pages > 0))
        boxes = np.array([grid.cell_boxes[cell] or (np.nan,) * 4 for cell in cells.tolist()]).reshape(-1, 4)
        is_placed, around = ~np.isnan(boxes[:, 0]), []
        for page in np.unique(grid.pages[cells][is_placed]).tolist():
            own = boxes[is_placed & (grid.pages[cells] == page)]
            around.append([page, *own[:, :2].min(axis=0).round(1), *own[:, 2:].max(axis=0).round(1)])
        return json.dumps(around)

    def _data(self, cell: Cell, index: int) -> dict[str, str]:
        data = meanings(cell)
        if cell.role != "data" and (label := self._labels.of(index)):
            data["name"] = label.name
        others = {
            "box": cell.box and json.dumps([cell.page, *(round(side, 1) for side in cell.box)]),
            "address": cell.address,
            "link": cell.link,
            "doubt": (doubt := self.table.grid.cell_doubts[index]) and doubt.detail,
        }
        return data | {name: text for name, text in others.items() if text}


def _paths_json(paths: dict[tuple[LabelPath, LabelPath], int]) -> str:
    """Each path, and each label with its name, is written once, however many cells it governs."""
    labels: dict[tuple[str, str], int] = {}
    numbers = [[labels.setdefault(named, len(labels)) for named in zip(*path, strict=True)] for path in paths]
    shown = [(printable(label), printable(name)) for label, name in labels]
    return json.dumps({"labels": shown, "paths": numbers}, ensure_ascii=False, separators=(",", ":"))


def _only(table: Table, cells: np.ndarray) -> Table:
    """With only these cells, so that a block costs no more in a long table than in a short one."""

    def part(held: Any) -> Any:
        if isinstance(held, Paths | Coded):
            return replace(held, of_cell=held.of_cell[cells])
        if isinstance(held, Values | Facts):
            names = (each.name for each in fields(held) if each.name != "forms")
            return replace(held, **{name: part(getattr(held, name)) for name in names})
        return take(held, cells)

    names = "roles", "row_paths", "column_paths", "values", "facts"
    return replace(table, grid=table.grid.take(cells), **{name: part(getattr(table, name)) for name in names})
