"""How well the reader finds and cuts generated tables: F1 of the links from each cell to the next ones."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from tablemill.core.grid import Grid
from tablemill.readers.pages.tables.layout import lay_out
from training.pdf.canvas import Canvas, Owner
from training.pdf.examples import generated_page

Links = Counter[tuple[int, str, str]]


def mean_f1(seeds: Iterable[int]) -> float:
    """Over the pages. One with no table scores 1 if none is found."""
    scores = []
    for seed in seeds:
        canvas, page = generated_page(seed)
        grids = [part.grid for part in lay_out(page, 1).parts if part.genuine]
        wanted, found = (sum(map(_links, each), Counter()) for each in (true_grids(canvas), grids))
        total = wanted.total() + found.total()
        scores.append(2 * (wanted & found).total() / total if total else 1)
    return sum(scores) / len(scores)


def true_grids(canvas: Canvas) -> list[Grid]:
    tables: dict[int, dict[Owner, str]] = defaultdict(lambda: defaultdict(str))
    for text in (text for text in canvas.texts if text.owner.table > 0):
        tables[text.owner.table][text.owner] += text.text
    return [
        Grid.from_cells(
            [(o.top, o.left, own[o], o.bottom - o.top + 1, o.right - o.left + 1) for o in sorted(own)]
        )
        for own in tables.values()
    ]


def _links(grid: Grid) -> Links:
    """Cells are known by their letters and digits, in any order."""
    printed = (
        unicodedata.normalize("NFKC", "".join(pair)) for pair in zip(grid.texts, grid.marks, strict=True)
    )
    names, slots = ["".join(sorted(filter(str.isalnum, text))) for text in printed], grid.slots()
    links = {
        (axis, cell, following)
        for axis, lines in enumerate((slots, slots.T))
        for line in lines.tolist()
        for cell, following in pairwise(cell for cell in line if cell >= 0 and names[cell])
        if cell != following
    }
    return Counter((axis, names[cell], names[following]) for axis, cell, following in links)
