"""The same table as other authors and formats would give it, to widen the training set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random

import numpy as np

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN, HEADS_ROW, SHADED, Grid, GridCell
from tablemill.structure.layout import lay_out
from tablemill.values.spelling import NUMBER, WORDS
from training.structure_examples import MARKUP, Example, names_first


def variations(example: Example, random: Random) -> Iterator[Example]:
    """The example, and the same table as other authors and formats would give it."""
    yield example
    changes = (
        _unmarked,
        _marked,
        _emphasised,
        _headless,
        _unmerged,
        _shortened,
        _stubless,
        _narrowed,
        _numbered,
        _grouped,
    )
    for change in changes:
        varied = change(example, random)
        for restyle in changes[:3]:
            if varied and random.random() < 0.3:
                varied = restyle(varied, random) or varied
        if varied and len(varied.grid) > 3:
            yield varied._replace(weight=example.weight / 2)


def _unmarked(example: Example, _: Random) -> Example | None:
    grid = example.grid
    plain = replace(grid, styles=np.zeros_like(grid.styles), links=[None] * len(grid))
    return example._replace(grid=plain) if grid.styles.any() else None


def _marked(example: Example, random: Random) -> Example | None:
    grid = example.grid
    if (grid.styles & MARKUP).any():
        return None
    in_head = random.choice(
        [HEADING, HEADING, HEADING | HEADS_COLUMN, HEADS_COLUMN, BOLD, BOLD, SHADED, BOLD | SHADED]
    )
    in_stub = random.choice([0, 0, in_head & ~HEADS_COLUMN, HEADING | HEADS_ROW if in_head & HEADING else 0])
    added = np.where(
        grid.rows < example.head, in_head, np.where(grid.columns < (example.stub or 0), in_stub, 0)
    )
    return example._replace(grid=replace(grid, styles=grid.styles | added.astype(np.int32)))


def _emphasised(example: Example, random: Random) -> Example | None:
    """Bold or shading that is no heading's: on a total, on every other row, or throughout."""
    grid = example.grid
    body = grid.rows - example.head
    if not example.head:
        return None  # a bold first row is all but always a head
    chosen = random.choice(
        [body == 0, body == 0, body % 4 == 0, body % 2 == 1, grid.rows == grid.row_count - 1, body > -99]
    )
    return example._replace(
        grid=replace(grid, styles=grid.styles | chosen * np.int32(random.choice([BOLD, BOLD, SHADED])))
    )


def _numbered(example: Example, random: Random) -> Example | None:
    """Ranks or codes before the names of a table of figures: the stub reaches to the names."""
    grid, layout = example.grid, lay_out(example.grid)
    body = layout.slots[example.head :]
    if (
        example.stub != 1
        or layout.width < 2
        or random.random() < 0.5
        or not names_first(layout, example.head)
    ):
        return None
    if any(row[1] < 0 or layout.spellings[row[1]].kind != NUMBER for row in body):
        return None
    added = random.choice([1, 1, 1, 2])
    cells = []
    for column in range(added):
        lowest, step = random.choice([(1, 1), (1, 1), (10, 9), (1000, 300)])
        figures = accumulate((random.randint(1, step) for _ in body[1:]), initial=lowest)
        cells += [GridCell(example.head + row, column, str(figure)) for row, figure in enumerate(figures)]
        if example.head and random.random() < 0.8:
            heading = random.choice(["#", "No.", "Rank", "Position", "Code", "Product code"])
            cells.append(GridCell(0, column, heading, example.head, style=int(grid.styles[0])))
    return _with_leading_columns(example, cells, added)


def _grouped(example: Example, random: Random) -> Example | None:
    """A column before the names that groups them: merged, written once, or written in every row."""
    grid, layout = example.grid, lay_out(example.grid)
    count = len(layout.slots)
    if (
        example.stub != 1
        or count - example.head < 4
        or layout.width < 2
        or not names_first(layout, example.head)
    ):
        return None
    if random.random() < 0.6 or any(
        row[1] < 0 or layout.spellings[row[1]].kind == WORDS for row in layout.slots[example.head :]
    ):
        return None
    manner, size = (
        random.choice(["merged", "once", "once", "repeated"]),
        random.randint(2, (count - example.head) // 2),
    )
    cells = (
        [GridCell(0, 0, "Group", example.head, style=int(grid.styles[0]))]
        if example.head and layout.slots[0][0] >= 0
        else []
    )
    for start in range(example.head, count, size):
        rows = range(start, min(start + size, count))
        text = grid.texts[layout.slots[random.choice(rows)][0]][::-1][: random.randint(5, 20)]
        height = len(rows) if manner == "merged" else 1
        cells += [GridCell(row, 0, text, height) for row in (rows if manner == "repeated" else rows[:1])]
    return _with_leading_columns(example, cells, 1)


def _with_leading_columns(example: Example, cells: list[GridCell], count: int) -> Example:
    grid = example.grid
    fields = (grid.rows, grid.columns + count, grid.texts, grid.row_spans, grid.column_spans, grid.styles)
    moved = [GridCell(*cell) for cell in zip(*fields, strict=True)]
    return example._replace(grid=Grid.from_cells(sorted(cells + moved)), stub=1 + count)


def _headless(example: Example, random: Random) -> Example | None:
    """Only where the first row holds a figure, or for web pages' pairs: otherwise nobody could tell."""
    layout = lay_out(example.grid)
    if not example.head or example.head + 2 > len(layout.slots) or random.random() < 0.5:
        return None
    cells = layout.cells_in(example.head, 1)
    if (example.stub and layout.slots[example.head][0] < 0) or (example.grid.styles[cells] & BOLD).any():
        return None
    has_figure = any(layout.spellings[cell].kind != WORDS for cell in cells)
    headless = _part(example._replace(head=0), example.grid.rows >= example.head)
    return headless if has_figure or (layout.width == 2 and example.weight > 1) else None


def _unmerged(example: Example, _: Random) -> Example | None:
    grid = example.grid
    ones = np.ones_like(grid.rows)
    unmerged = replace(grid, row_spans=ones, column_spans=ones)
    whole = (
        len(set(grid.rows.tolist())) == grid.row_count
        and len(set(grid.columns.tolist())) == grid.column_count
    )
    return (
        example._replace(grid=unmerged) if whole and (grid.row_spans * grid.column_spans > 1).any() else None
    )


def _shortened(example: Example, random: Random) -> Example | None:
    grid = example.grid
    rows = example.head + random.randint(2, 4)
    return _part(example, grid.rows + grid.row_spans <= rows) if grid.row_count > rows + 2 else None


def _narrowed(example: Example, random: Random) -> Example | None:
    """The stub and one column, and half the time no head: a table of keys and values."""
    grid = example.grid
    if example.stub != 1 or grid.column_count < 3 or random.random() < 0.5:
        return None
    column = random.randrange(1, grid.column_count)
    narrow = _part(
        example,
        (grid.columns == 0) & (grid.column_spans == 1) | (grid.columns == column) & (grid.column_spans == 1),
    )
    if example.head != 1 or not ((narrow.grid.rows == 0) & (narrow.grid.columns == column)).any():
        return None
    return _headless(narrow, random) or narrow


def _stubless(example: Example, random: Random) -> Example | None:
    """Only where the new first column is measurements, which could not be taken for ranks or years."""
    grid, layout = example.grid, lay_out(example.grid)
    if not example.stub or grid.column_count < example.stub + 2 or random.random() < 0.7:
        return None
    first = [row[example.stub] for row in layout.slots[example.head :] if row[example.stub] >= 0]
    if not first or not all(
        layout.spellings[cell].kind == NUMBER and not grid.texts[cell].isdecimal() for cell in first
    ):
        return None
    block = _part(example._replace(stub=0), grid.columns >= example.stub)
    return _headless(block, random) or block


def _part(example: Example, chosen: np.ndarray) -> Example:
    return example._replace(grid=example.grid.take(np.flatnonzero(chosen)))
