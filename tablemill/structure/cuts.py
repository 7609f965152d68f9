"""Where the head and the stub end. Boosted trees score each such cut, and learned labels raise its score."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tablemill.core.trees import Trees
from tablemill.labels import LabelModel
from tablemill.structure.closing_totals import closing_totals
from tablemill.structure.features import FEATURES, STUB_FEATURES, head_features, sample_rows, stub_features
from tablemill.structure.layout import Layout
from tablemill.structure.learned_heads import learned_head
from tablemill.structure.obvious_cuts import (
    body_sample,
    completed_head,
    first_column_suffices,
    marked_head,
    with_grouped_columns,
)
from tablemill.structure.samples import Floats

HEAD_TREES = Path(__file__).with_name("head.json")
STUB_TREES = Path(__file__).with_name("stub.json")


class Cutters(NamedTuple):
    head: Trees
    stub: Trees


class Cuts(NamedTuple):
    body: int  # the first row below the head
    stub: int  # how many columns hold row labels


@cache
def shipped_cutters() -> Cutters:
    return Cutters(Trees.load(HEAD_TREES, FEATURES), Trees.load(STUB_TREES, STUB_FEATURES))


def find_cuts(layouts: Sequence[Layout], model: LabelModel, cutters: Cutters) -> list[Cuts]:
    """The trees see all the tables at once. A layout's `top` moves down to a head that the model knows."""
    known = [learned_head(layout, model) for layout in layouts]
    for layout, rows in zip(layouts, known, strict=True):
        layout.top = rows.start
    heads = [
        completed_head(layout, max(head, len(rows)))
        for layout, head, rows in zip(layouts, _heads(layouts, model, cutters.head), known, strict=True)
    ]
    stubs = _stubs(list(map(_without_totals, layouts, heads)), heads, model, cutters.stub)
    return [Cuts(layout.top + head, stub) for layout, head, stub in zip(layouts, heads, stubs, strict=True)]


def _heads(layouts: Sequence[Layout], model: LabelModel, trees: Trees) -> list[int]:
    marked = list(map(marked_head, layouts))
    unmarked = [layout for layout, head in zip(layouts, marked, strict=True) if head is None]
    scores = _scores(trees, head_features(unmarked) if unmarked else [])
    return [
        _weighed_head(layout, next(scores), model) if head is None else head
        for layout, head in zip(layouts, marked, strict=True)
    ]


def _without_totals(layout: Layout, head: int) -> Layout:
    """The labels of an invoice's totals stand under its figures, which they must not draw into the stub."""
    totals = closing_totals(layout, layout.top + head, 1) if layout.slots[layout.bottom - 1][0] < 0 else {}
    return replace(layout, bottom=min(totals)) if totals else layout


def _stubs(layouts: Sequence[Layout], heads: list[int], model: LabelModel, trees: Trees) -> list[int]:
    stubs = [1] * len(layouts)
    if unclear := [i for i, layout in enumerate(layouts) if not _has_plain_stub(layout, heads[i], model)]:
        features = stub_features([layouts[i] for i in unclear], [heads[i] for i in unclear])
        for i, scores in zip(unclear, _scores(trees, features), strict=True):
            stubs[i] = _weighed_stub(layouts[i], heads[i], scores, model)
    return list(map(with_grouped_columns, layouts, heads, stubs))


def _scores(trees: Trees, features: list[Floats]) -> Iterator[list[float]]:
    """For each table, the log-odds of each cut."""
    scores = iter(trees.log_odds(np.concatenate(features)).tolist() if features else [])
    return (list(islice(scores, len(cuts))) for cuts in features)


def _weighed_head(layout: Layout, scores: list[float], model: LabelModel) -> int:
    head = _best_cut(
        scores,
        model.weight,
        lambda row: model.index.holds_labels("column", _texts(layout, sample_rows(layout)[row])),
    )
    last = layout.top + head - 1
    while last >= layout.top and layout.width > 1 and layout.only_cell(last) == layout.slots[last][0]:
        last -= 1  # a lone cell at the left names the rows below, however it is marked
    return last + 1 - layout.top


def _weighed_stub(layout: Layout, head: int, scores: list[float], model: LabelModel) -> int:
    return _best_cut(
        scores,
        model.weight,
        lambda column: model.index.holds_labels(
            "row", _texts(layout, [row[column] for row in sample_rows(layout)[head:]])
        ),
    )


def _has_plain_stub(layout: Layout, head: int, model: LabelModel) -> bool:
    """A kind of table that the model was taught may have a wider stub than it needs."""
    rows = body_sample(layout, layout.top + head)
    if not first_column_suffices(layout, rows):
        return False
    if layout.width == 2 or not model.index.table_types:
        return True
    return not model.index.holds_labels("row", _texts(layout, [row[1] for row in rows]))


def _texts(layout: Layout, cells: Sequence[int]) -> list[str]:
    return [layout.grid.texts[cell] for cell in cells if cell >= 0]


def _best_cut(scores: list[float], weight: float, holds_labels: Callable[[int], bool]) -> int:
    """A line of known labels adds `weight` to the cut after it. Only lines that could win are looked up."""
    best = scores.index(max(scores))
    rivals = [cut for cut in range(best + 1, len(scores)) if scores[cut] + weight > scores[best]]
    if not rivals or (best and holds_labels(best - 1)):
        return best
    return max((cut for cut in rivals if holds_labels(cut - 1)), key=scores.__getitem__, default=best)
