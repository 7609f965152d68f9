"""The evidence for each place where the head, or the stub, might end.

The two questions are one with rows and columns exchanged, so a "line" here is a row or a column.
A line's first slot, its "lead", is the corner or a label, unlike the rest, and is described apart.
Arrays run by table, line, slot and cue. One table costs about as much as ten, so give them together.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tablemill.structure.layout import Layout
from tablemill.structure.samples import (
    CELL_CUES,
    FILLED,
    KINDS,
    STYLES,
    Floats,
    Lines,
    Samples,
    sample_arrays,
)
from tablemill.values.spelling import NUMBER

MOST_HEAD_ROWS = 7
MOST_STUB_COLUMNS = 4
# The corner of a table tells as much as the whole, and keeps the cost the same for any size.
SAMPLE_ROWS = 14
SAMPLE_COLUMNS = 10

_CONTRASTS = {"kind": (*KINDS, "digits"), "style": (*STYLES, "colon", "link"), "length": ("length",)}
_ARRANGEMENT = (
    "merged_along", "merged_with_previous", "distinct", "divided_by_next", "filled_in_by_next", "counts_up",
    "starts_like_next", "labelled", "told_apart",
)  # fmt: skip
_LINE_CUES = (
    *(
        f"{part}{cue}"
        for part in ("", "lead_")
        for cue in (*CELL_CUES, *(f"{c}_contrast" for c in _CONTRASTS))
    ),
    *_ARRANGEMENT,
)
FEATURES = (
    *(f"{line}_{cue}" for line in ("before", "after", "second_after") for cue in _LINE_CUES),
    *(f"rest_{cue}" for cue in CELL_CUES),
    *("cut", "lines_after", "line_length", "value_lines_before"),
)
STUB_FEATURES = (*FEATURES, "head_rows", "head_merged_across", "headings_before", "headings_after")

_IN_CONTRAST = np.array([[cue in group for group in _CONTRASTS.values()] for cue in CELL_CUES], float)


def sample_rows(layout: Layout) -> list[Sequence[int]]:
    """The top left of a table, below its titles."""
    rows = layout.slots[layout.top : min(layout.bottom, layout.top + SAMPLE_ROWS)]
    return [row[:SAMPLE_COLUMNS] for row in rows]


def head_features(layouts: Sequence[Layout]) -> list[Floats]:
    """For each table, a row of FEATURES for a head of 0, 1, 2... rows."""
    return _features(layouts, list(map(sample_rows, layouts)), MOST_HEAD_ROWS)


def stub_features(layouts: Sequence[Layout], heads: Sequence[int]) -> list[Floats]:
    """For each table, a row of STUB_FEATURES for a stub of 0, 1, 2... columns."""
    samples = list(zip(map(sample_rows, layouts), heads, strict=True))
    features = _features(layouts, [_columns(rows[head:]) for rows, head in samples], MOST_STUB_COLUMNS)
    return [
        np.concatenate([own, _headings(rows[:head], len(own))], axis=1)
        for own, (rows, head) in zip(features, samples, strict=True)
    ]


def _columns(body: Lines) -> Lines:
    """Without the section rows, which would only blur them."""
    return list(zip(*([row for row in body if max(row) > row[0]] or body), strict=True))


def _headings(head: Lines, cuts: int) -> list[tuple[int, ...]]:
    """Headings over the stub tend to be missing, or to stand alone for the head's whole height."""
    above = [set(), *({row[column] for row in head} - {-1} for column in range(cuts))]
    return [(len(head), len(a & b), len(a), len(b)) for a, b in pairwise(above)]


def _features(layouts: Sequence[Layout], lines: Sequence[Lines], most: int) -> list[Floats]:
    shown = min(most + 1, max(map(len, lines))) + 1  # the last cut has two lines after it
    found = sample_arrays(layouts, lines, least_lines=shown + 1)
    cues, counts, lengths = found.cues, found.counts, found.lengths
    tables, line_count, slot_count, _ = cues.shape
    from_here_on = np.tri(line_count, shown + 1).T @ cues.reshape(tables, line_count, -1)
    sums = from_here_on.reshape(tables, shown + 1, slot_count, -1)
    described = np.concatenate([cues[:, :shown], _contrasts(cues[:, :shown], sums[:, 1:])], axis=3)
    has_lead = lengths > 1
    inner = (np.arange(slot_count) >= has_lead)[:, None, None].astype(float)  # as weights of the slots

    own = _means((inner @ described)[:, :, 0], lengths - has_lead)
    own = np.concatenate([own, described[:, :, 0], _arrangement(found, shown)], axis=2)
    own[np.arange(shown) >= counts] = -1  # the lines on either side of a cut may not exist
    before = np.concatenate([np.full_like(own[:, :1], -1), own[:, :-2]], axis=1)

    whole = np.empty((tables, shown - 1, 4))
    whole[..., 0] = cuts = np.arange(shown - 1)
    whole[..., 1], whole[..., 2] = counts - cuts, lengths
    whole[..., 3] = (before[..., NUMBER] > 0.5).cumsum(axis=1)
    rest = _means((inner @ sums[:, :-2])[:, :, 0], (lengths - has_lead) * np.maximum(counts - cuts, 1))
    features = np.concatenate([before, own[:, :-1], own[:, 1:], rest, whole], axis=2)
    return [rows[: len(held)] for rows, held in zip(features, lines, strict=True)]


def _contrasts(cues: Floats, later_sums: Floats) -> Floats:
    """A cell's distance from the mean of the cells in its place on all later lines."""
    later = later_sums[..., FILLED, None]
    distances = np.abs(cues - later_sums / np.maximum(later, 1)).reshape(-1, len(CELL_CUES)) @ _IN_CONTRAST
    return distances.reshape(*cues.shape[:3], -1) * (later * cues[..., FILLED, None] > 0)


def _means(sums: Floats, slot_count: NDArray[np.intp]) -> Floats:
    """Each cue's mean over the filled slots, and the share of slots that are filled."""
    means = sums / np.maximum(sums[..., FILLED, None], 1)
    means[..., FILLED] = sums[..., FILLED] / slot_count
    return means


def _arrangement(found: Samples, shown: int) -> Floats:
    """How each line's cells are merged, repeated and numbered, and whether the labels so far suffice."""
    cells, under, texts = found.cells[:, :shown], found.cells[:, 1 : shown + 1], found.texts[:, :shown]
    has_under = under != 0
    paths = (texts * 31 ** (cells != 0).cumsum(axis=1)).cumsum(axis=1)  # hashes the labels so far, in order
    distinct, with_next, distinct_texts, pairs, covering, filled_in, distinct_paths = _distinct_counts(
        cells, cells * (cells == under), texts, (cells << 32 | under) * has_under, cells * has_under,
        under * (cells == 0), paths,
    )  # fmt: skip
    with_previous = np.zeros_like(with_next)
    with_previous[:, 1:] = with_next[:, :-1]
    filled, labelled = np.maximum((cells != 0).sum(axis=2), 1), (paths != 0).sum(axis=2)
    starts_unlike = (found.starts[:, :shown] != found.starts[:, 1 : shown + 1]).sum(axis=2)
    length = found.lengths
    shares = [
        1 - distinct / filled,
        with_previous / filled,
        distinct_texts / filled,
        (pairs - filled_in - covering) / length,
        filled_in / length,
        _steps_of_one(found.integers[:, :shown]) / length,
        (length - starts_unlike) / length,
        1 - (length - labelled) / length,
        (distinct_paths + (labelled < length)) / length,
    ]
    return np.array(shares).transpose(1, 2, 0)


def _distinct_counts(*keys: NDArray[np.int64]) -> NDArray[np.intp]:
    """For each array, how many different keys each line has, not counting 0."""
    ordered = np.array(keys)
    ordered.sort()
    is_new = ordered != 0
    is_new[..., 1:] &= ordered[..., 1:] != ordered[..., :-1]
    return is_new.sum(axis=3)


def _steps_of_one(integers: NDArray[np.int64]) -> NDArray[np.intp]:
    """How often an integer is one more or less than the last before it on its line."""
    places = np.arange(integers.shape[2])
    latest = np.maximum.accumulate((places << 32 | integers) * (integers != 0), axis=2) & 0xFFFFFFFF
    return ((np.abs(latest[..., 1:] - latest[..., :-1]) == 1) & (latest[..., :-1] != 0)).sum(axis=2)
