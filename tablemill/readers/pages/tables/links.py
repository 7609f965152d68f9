"""The links that a page lays over a table's cells."""

from __future__ import annotations

import numpy as np

from tablemill.core.grid import Grid
from tablemill.readers.pages.page import Link, centres, within


def add_links(grid: Grid, links: list[Link]) -> None:
    """Give each cell the first link that lies on its text, or that its text lies on."""
    links = [link for link in links if not link.address.lstrip().lower().startswith("javascript:")]
    if not links or not len(grid):
        return
    cells, areas = np.array(grid.cell_boxes), np.array([link.box for link in links])
    meets = within(centres(cells), areas) | within(centres(areas), cells).T
    for cell in np.flatnonzero(meets.any(axis=1)).tolist():
        grid.links[cell] = links[meets[cell].argmax()].address.strip()
