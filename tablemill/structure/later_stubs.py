"""Lists that stand side by side under one head, as the earnings and deductions of a payslip do."""

from __future__ import annotations

from collections.abc import Sequence

from tablemill.core.table import LabelPath
from tablemill.structure.layout import Layout
from tablemill.structure.obvious_cuts import body_sample
from tablemill.structure.rows import Rows
from tablemill.values.spelling import FILLER, NUMBER, WORDS


def later_stubs(layout: Layout, rows: Rows, headings: Sequence[LabelPath]) -> list[int]:
    """The columns that label the figures after them. `headings` has each column's path."""
    names = [path[-1] if path else "" for path in headings]
    if rows.stub != 1 or not rows.lines or not names[-1] or names[-1] not in names[1:-2]:
        return []
    sample = body_sample(layout, rows.lines[0].row)
    columns = [[row[at] for row in sample if row[at] >= 0] for at in range(layout.width)]
    kinds = [{layout.spellings[cell].kind for cell in cells} - {FILLER} for cells in columns]
    stubs = [
        at for at in range(1, layout.width) if kinds[at] - {NUMBER} or (names[at] and names[at] == names[0])
    ]
    lists = list(zip([0, *stubs], [*stubs, layout.width], strict=True))
    for start, end in lists:
        texts = [layout.grid.texts[cell] for cell in columns[start]]
        is_stub = names[start] == names[0] or (kinds[start] == {WORDS} and len(set(texts)) == len(texts))
        is_headed = end - start > 1 and headings[start][:-1] in ((), headings[start + 1][:-1])
        if not (is_stub and is_headed and names[end - 1] == names[-1]):
            return []
    return stubs
