"""An invoice sets "Subtotal", "Tax" and "Total" beside their amounts, and leaves the stub empty."""

from __future__ import annotations

from tablemill.structure.layout import Layout
from tablemill.text.total_words import says_total
from tablemill.values.spelling import NUMBER, WORDS

MOST_CLOSING_ROWS = 10  # subtotal, discount, delivery, taxes, total, payments and amount due


def closing_totals(layout: Layout, body: int, stub: int) -> dict[int, int]:
    """By row, the label of each such total at the foot. `body` is the first row of items."""
    labels = {}
    for row in reversed(range(body + 1, layout.bottom)[-MOST_CLOSING_ROWS:]):
        cells = layout.cells_in(row)
        kinds = [layout.spellings[cell].kind for cell in cells]
        if kinds[:1] != [WORDS] or kinds[-1] != NUMBER or WORDS in kinds[1:]:
            break
        if max(layout.slots[row][:stub]) < 0:
            labels[row] = cells[0]
    return labels if any(says_total(layout.grid.texts[label]) for label in labels.values()) else {}
