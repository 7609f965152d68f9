"""The depth of row headings, as authors state it in `headers` attributes."""

from __future__ import annotations

from tablemill.core.grid import HEADS_COLUMN, Grid
from tablemill.readers.html.styles import Attributes


def indent_by_headers(grid: Grid, attributes: dict[int, Attributes]) -> None:
    """`attributes` are those of the cells, by index, that have an `id` or `headers`.

    A heading in the first column is a child of those above it that it, or a cell of its row, names.
    """
    rows, columns, styles = grid.rows.tolist(), grid.columns.tolist(), grid.styles.tolist()
    depth_of_id: dict[str, int] = {}
    depths: dict[int, int] = {}
    for cell, own in attributes.items():
        if columns[cell] or not rows[cell] or styles[cell] & HEADS_COLUMN:
            continue
        beside = attributes.get(cell + 1, {}) if rows[cell + 1 : cell + 2] == [rows[cell]] else {}
        named = f"{own.get('headers') or ''} {beside.get('headers') or ''}".split()
        depths[cell] = 1 + max((depth_of_id.get(name, -1) for name in named), default=-1)
        depth_of_id[own.get("id") or ""] = depths[cell]
    if any(depths.values()):
        grid.indents[list(depths)] = list(depths.values())
