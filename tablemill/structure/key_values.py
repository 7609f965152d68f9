"""Key-value tables with several pairs in a row. Those with one are tables with a stub and no head."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, zip_longest

import numpy as np

from tablemill.core.grid import BOLD, HEADING, HEADS_ROW, SHADED
from tablemill.core.table import LabelPath, Role
from tablemill.structure.layout import Layout
from tablemill.structure.roles import Structure, frame_roles
from tablemill.values.spelling import WORDS

_ENDS_IN_COLON = 1 << 16  # beside the bits of a style


def holds_pairs(layout: Layout) -> bool:
    """Whether every other cell of each row is marked as a key, all in one way that no value shares."""
    if layout.width < 4:
        return False
    shared, most = -1, 0
    for row in range(layout.top, layout.bottom):
        if layout.only_cell(row) is None:
            for count, (key, value) in enumerate(_pairs_in(layout, row), 1):
                is_key = key >= 0 and layout.spellings[key].kind == WORDS
                shared &= is_key * _markings(layout, key) & ~_markings(layout, value)
                if not shared:
                    return False
                most = max(most, count * (value >= 0))
    return most > 1


def _markings(layout: Layout, cell: int) -> int:
    if cell < 0:
        return 0
    colon = _ENDS_IN_COLON * (layout.grid.texts[cell][-1] in ":：")
    return int(layout.grid.styles[cell]) & (HEADING | HEADS_ROW | BOLD | SHADED) | colon


def _pairs_in(layout: Layout, row: int) -> Iterator[tuple[int, int]]:
    cells = [cell for cell, _ in groupby(layout.slots[row])]
    return (pair for pair in zip_longest(cells[::2], cells[1::2], fillvalue=-1) if max(pair) >= 0)


def pair_up(layout: Layout) -> Structure:
    grid = layout.grid
    roles = frame_roles(layout)[grid.rows]
    row_of_cell = np.zeros(len(grid), np.int32)
    paths: list[LabelPath] = [()]
    section: LabelPath = ()
    for row in range(layout.top, layout.bottom):
        first, *_, last = layout.slots[row]
        if first == last >= 0:
            section, roles[first] = (grid.texts[first],), Role.SECTION
            continue
        for key, value in _pairs_in(layout, row):
            if key >= 0:
                roles[key] = Role.ROW_LABEL
                row_of_cell[[key, max(key, value)]] = len(paths)
                paths.append((*section, grid.texts[key]))
    return Structure(roles, paths, row_of_cell, [()], np.zeros(len(grid), np.int32))
