"""Tables whose head and stub are known, for training/structure.py."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tablemill.core.grid import HEADING, HEADS_COLUMN, HEADS_ROW, Grid
from tablemill.core.reading import ReadOptions, Source
from tablemill.readers import read
from tablemill.structure.layout import Layout, lay_out
from tablemill.values.spelling import WORDS

MARKUP = HEADING | HEADS_COLUMN | HEADS_ROW


class Example(NamedTuple):
    document: str
    grid: Grid  # tidy, and without titles and notes
    head: int
    stub: int | None  # None where it is not known
    weight: float = 1.0


def documents(folder: Path) -> Iterator[tuple[str, dict[str, Any], list[Grid]]]:
    """Each document's name, gold and grids, whatever detection thinks of them."""
    for path in sorted(folder.glob("gold/*.json")):
        reading = read(Source((folder / "input" / path.stem).read_bytes()), ReadOptions(keep_rejected=True))
        yield (
            path.stem,
            json.loads(path.read_bytes()),
            [grid for grid in reading.grids + reading.rejected if len(grid) > 3],
        )


def _core(grid: Grid) -> Layout:
    layout = lay_out(grid)
    rows = layout.grid.rows
    return lay_out(layout.grid.take(np.flatnonzero((rows >= layout.top) & (rows < layout.bottom))))


def from_data_cells(folder: Path) -> Iterator[Example]:
    """The head and stub are what lies above and left of the gold's data cells."""
    for name, gold, grids in documents(folder):
        if len(grids) != 1:
            continue
        layout = _core(grids[0])
        grid = layout.grid
        wanted = ["".join(cell["text"].split()) for cell in gold["tables"][0]["data_cells"]]
        data = []
        for cell in reversed(range(len(grid))):  # from the end, where no heading can be mistaken for a value
            if wanted and wanted[-1] in (
                "".join(text.split()) for text in (grid.texts[cell], grid.texts[cell] + grid.marks[cell])
            ):
                wanted.pop()
                data.append(cell)
        if wanted or not data:
            continue
        head, stub = int(grid.rows[data].min()), int(np.percentile(grid.columns[data], 2))
        while head and set(layout.cells_in(head - 1)) <= set(layout.slots[head - 1][:stub]):
            head -= 1  # a section row
        if gold.get("site") != "wikipedia.org":
            yield Example(name, grid, head, stub)
        else:  # these draw the stub's edge in no steady way, except where merged cells group its columns
            is_grouped = (
                stub > 1 and ((grid.rows >= head) & (grid.columns == stub - 2) & (grid.row_spans > 1)).any()
            )
            yield Example(name, grid, head, stub if is_grouped else None, 0.3)


def from_markup(folder: Path) -> Iterator[Example]:
    """Genuine web tables whose authors marked their headings in a regular way."""
    for name, _, grids in documents(folder):
        for grid in (grid for grid in grids if grid.confidence > 0.5):
            layout = _core(grid)
            marked = [
                [bool(layout.grid.styles[cell] & MARKUP) for cell in layout.cells_in(row)]
                for row in range(len(layout.slots))
            ]
            head = next(
                (
                    row
                    for row, cells in enumerate(marked)
                    if not all(cells) or layout.only_cell(row) == layout.slots[row][0]
                ),
                None,
            )
            body = [cells for cells in marked[head:] if len(cells) > 1]
            keyed = all(cells[0] and not cells[1] for cells in body)
            if head is not None and body and (head or keyed):
                yield Example(name, layout.grid, head, 1 if keyed or names_first(layout, head) else None, 2.0)


def names_first(layout: Layout, head: int) -> bool:
    """A first column of distinct names is a whole stub."""
    cells = [row[0] for row in layout.slots[head:]]
    return all(cell >= 0 and layout.spellings[cell].kind == WORDS for cell in cells) and len(
        {layout.grid.texts[cell] for cell in cells}
    ) == len(cells)


def from_labels(folder: Path) -> Iterator[Example]:
    """Genuine web tables, marked up or not, by the labels kept beside this file."""
    lines = Path(__file__).with_name("structure_labels.csv").read_text().splitlines()[1:]
    labels = {(row["document"], int(row["source_index"])): row for row in csv.DictReader(lines)}
    for name, _, grids in documents(folder):
        for grid in grids:
            if row := labels.get((name, grid.source_index or 0)):
                yield Example(
                    name, _core(grid).grid, int(row["head"]), int(row["stub"]) if row["stub"] else None, 3.0
                )


def from_headings(folder: Path) -> Iterator[Example]:
    """Files of records, whose gold lists the headings of their one header row."""
    for name, gold, grids in documents(folder):
        headings = {" ".join(column["header"].split()) for column in gold["columns"]}
        for layout in map(_core, grids[:1]):
            if all(layout.grid.texts[cell] in headings for cell in layout.cells_in(0)):
                yield Example(name, layout.grid, 1, 1)
