"""A head whose labels the label model has learned. It overrides the trees."""

from __future__ import annotations

from collections import Counter

from tablemill.labels import LabelModel
from tablemill.structure.features import MOST_HEAD_ROWS
from tablemill.structure.layout import Layout

SHARE_KNOWN = 2 / 3  # of a row's texts
MOST_CELLS_READ = 30  # of a row


def learned_head(layout: Layout, model: LabelModel) -> range:
    """The rows that are surely in the head, from its first; none if the model does not know this table."""
    if not model.index.table_types or not model.weight:
        return range(layout.top, layout.top)
    rows = range(layout.top, min(layout.bottom - 1, layout.top + MOST_HEAD_ROWS))
    first = next((row for row in rows if _is_known(layout, row, model)), None)
    if first is None:
        return range(layout.top, layout.top)
    stop = next((row for row in range(first, rows.stop) if not _is_known(layout, row, model)), rows.stop)
    if all(_is_preamble(layout, row, first, model) for row in range(layout.top, first)):
        return range(first, stop)
    # Below the first rows, known words are a second head, or values such as "Very important".
    return range(layout.top, stop if first == layout.top + 1 else layout.top)


def _texts(layout: Layout, row: int) -> list[str]:
    return [layout.grid.texts[cell] for cell in layout.cells_in(row, 0, MOST_CELLS_READ)]


def _is_known(layout: Layout, row: int, model: LabelModel) -> bool:
    texts = set(_texts(layout, row))
    if len(texts) < 2:
        return False
    types = Counter(
        table_type
        for text in texts
        for table_type in {label.table_type for label in model.index.exact("column", text)}
        if table_type
    )
    return max(types.values(), default=0) >= max(2, SHARE_KNOWN * len(texts))


def _is_preamble(layout: Layout, row: int, head: int, model: LabelModel) -> bool:
    """Words from the margin on, such as "Period | March", which group no columns and wrap no headings."""
    cells, headings = layout.cells_in(row), _texts(layout, head)
    is_unmerged = layout.slots[row][0] >= 0 and len(cells) == layout.width - layout.slots[row].count(-1)
    return (
        is_unmerged
        and -1 not in layout.slots[head]
        and len(set(headings)) == len(headings)
        and set(cells).isdisjoint(layout.slots[head])
        and sum(layout.spellings[cell].number is not None for cell in cells) < 2
        and not any(model.index.exact("column", text) for text in _texts(layout, row)[1:])
        and not model.index.holds_labels("column", _texts(layout, row))
    )
