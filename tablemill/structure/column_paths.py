"""The label path of each column, from the rows of the head."""

from __future__ import annotations

from itertools import pairwise

from tablemill.core.table import LabelPath
from tablemill.structure.layout import Layout
from tablemill.structure.obvious_cuts import numbers_columns


def column_paths(layout: Layout, rows: list[int], stub: int) -> list[LabelPath]:
    """One path for each column. A stub column's path is its own heading, in the corner."""
    if not rows:
        return [()] * layout.width
    texts = layout.grid.texts
    naming = [
        row for row in rows if row == rows[0] or layout.slots[row][0] < 0 or not numbers_columns(layout, row)
    ]
    head = [list(layout.slots[row]) for row in naming]
    for level in range(len(head) - 1):
        if -1 in head[level][stub:]:
            _spread(head, level, stub, texts)
    corner = {line[0] for line in head} if stub else set()  # it may span the data columns too
    return [
        tuple(
            [
                texts[cell]
                for cell in dict.fromkeys(cells)
                if cell >= 0 and (column < stub or cell not in corner)
            ]
        )
        for column, cells in enumerate(zip(*head, strict=True))
    ]


def _spread(head: list[list[int]], level: int, stub: int, texts: list[str]) -> None:
    """Give a heading the blank slots that it would have covered, had its cell been merged."""
    line, width = head[level], len(head[level])
    filled = [cell for cell in line[stub:] if cell >= 0]
    if len(set(filled)) < len(filled):
        return  # the author merges cells, so a blank means what it says
    below = [
        tuple(texts[lower[column]] for lower in head[level + 1 :] if lower[column] not in (-1, line[column]))
        for column in range(width)
    ]
    edges = [c for c in range(stub + 1, width) if any(upper[c] != upper[c - 1] for upper in head[:level])]
    for start, stop in pairwise([stub, *edges, width]):
        starts = [column for column in range(start, stop) if line[column] >= 0 and below[column]]
        groups = _repeating_groups(starts, below, start, stop)
        if (
            not groups or groups[0].start == starts[0]
        ):  # headings at the left of groups that may differ in size
            groups = _groups_to_the_right(starts, line, below, stop) or groups
        for column, reach in zip(starts, groups, strict=False):
            line[reach.start : reach.stop] = [line[column] if line[c] < 0 else line[c] for c in reach]


def _repeating_groups(starts: list[int], below: list[LabelPath], start: int, stop: int) -> list[range]:
    """Where the same lower headings recur under each, a heading may stand anywhere above its group."""
    if len(starts) < 2:
        return []
    size = starts[1] - starts[0]
    lowest = [path[-1:] for path in below]
    for first in range(max(start, starts[0] - size + 1), starts[0] + 1):
        groups = [range(first + size * i, first + size * (i + 1)) for i in range(len(starts))]
        if groups[-1].stop <= stop and all(
            column in group and lowest[group.start : group.stop] == lowest[first : first + size]
            for column, group in zip(starts, groups, strict=True)
        ):
            return groups
    return []


def _groups_to_the_right(
    starts: list[int], line: list[int], below: list[LabelPath], stop: int
) -> list[range]:
    groups = []
    for column in starts:
        end = column + 1
        while end < stop and line[end] < 0 and below[end]:
            end += 1
        groups.append(range(column, end))
    # Headings that mostly stand over one column each are first lines of wrapped headings, not groups.
    has_repeats = any(len({below[c][-1] for c in group}) < len(group) for group in groups)
    return groups if has_repeats or 2 * sum(len(group) > 1 for group in groups) > len(groups) else []
