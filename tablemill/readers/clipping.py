"""Cut texts that are too long for one row of the output."""

from __future__ import annotations

from collections.abc import Sequence
from operator import eq

import numpy as np

from tablemill.core.columns import PackedTexts, changed
from tablemill.core.errors import Reason
from tablemill.core.grid import Grid
from tablemill.core.limits import MAX_CELL_CHARACTERS, clipped, clipped_lines

_CUT = Reason("too_large", f"a text is cut at {MAX_CELL_CHARACTERS:,} characters")


def clip_texts(grid: Grid) -> int:
    """Changes the grid, and gives the number of texts that it cut."""
    count = _clip_surroundings(grid)
    for name in ("texts", "marks", "links"):
        column = getattr(grid, name)
        if cells := _too_long(column):
            # Half a link is a wrong one.
            setattr(
                grid,
                name,
                changed(column, {c: None if name == "links" else clipped(column[c]) for c in cells}),
            )
            for cell in cells:
                grid.cell_doubts[cell] = _CUT
            count += len(cells)
    return count


def _clip_surroundings(grid: Grid) -> int:
    count = 0
    for name in ("caption", "heading", "sheet"):
        if len(text := getattr(grid, name) or "") > MAX_CELL_CHARACTERS:
            setattr(grid, name, clipped(text))
            count += 1
    for lines in filter(None, (grid.notes, grid.context)):
        kept = clipped_lines(lines)
        count += len(lines) - sum(map(eq, lines, kept))
        lines[:] = kept
    return count


def _too_long(texts: Sequence[str | None]) -> list[int]:
    if isinstance(texts, PackedTexts):
        suspects = np.flatnonzero(np.diff(texts.offsets) > MAX_CELL_CHARACTERS).tolist()
    else:
        is_long = max(map(len, filter(None, texts)), default=0) > MAX_CELL_CHARACTERS
        suspects = list(range(len(texts) * is_long))
    return [cell for cell in suspects if len(texts[cell] or "") > MAX_CELL_CHARACTERS]
