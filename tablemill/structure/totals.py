"""What totals say of the hierarchy of rows: by their sums where those hold, and otherwise by their words."""

from __future__ import annotations

import re
from itertools import groupby, pairwise
from math import nan

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import FOOTER
from tablemill.structure.depth import Line, Node, deeper
from tablemill.structure.layout import Layout
from tablemill.structure.sections import UNDER_BANNERS
from tablemill.text.total_words import hints_at_total, says_only_total, says_total
from tablemill.values.sums import Sum, find_sums, last_digit

MOST_ROWS_ADDED = 500  # a longer table is a list of records
MOST_COLUMNS_ADDED = 6  # more digits than these would prove nothing more
ROUNDING = 2.01  # last digits, by which its parts may miss a total at a first look
SMALLEST_PARENT = 100  # last digits; smaller figures add up by chance
SHARE_OF_COLUMNS = 0.6  # in which a sum must hold, where only the look of its row suggests it

_STEM = re.compile(r"\b[^\W\d]{4}")


def mark_totals(leads: list[Node], layout: Layout, is_flat: bool) -> None:
    """`leads` has the first label of each row. `is_flat` says that no indent or bold sets any apart."""
    valued = [node for node in leads if node.line.has_values]
    sums = _sums(valued, layout)
    heading = [found for found in sums if found.is_above]
    openers = {after for node, after in pairwise(leads) if node.line.is_section}
    for found in sums:  # a closing total comes after those within it
        if not found.is_above and valued[found.total] not in openers and _is_credible(found, valued):
            total, first = valued[found.total], valued[found.parts[0]]
            total.totals_from = first.line.row if first.totals_from is None else first.totals_from
            parts = [valued[part] for part in found.parts.tolist()]
            if hints_at_total(total.text) or not any(deeper(b, a) for a, b in pairwise(parts)):
                for part in parts:
                    part.summed_in = total.line.row
    _mark_by_words(leads, {valued[found.total] for found in heading})
    _mark_section_ends(leads)
    if _bold_closes(valued, heading):
        for node in valued:
            node.rank = 0
    if is_flat and heading:
        _adopt_parts(valued, heading, openers)
    _detach_opening_total(leads, layout)
    _detach_closing_total(leads, layout)


def _detach_opening_total(leads: list[Node], layout: Layout) -> None:
    """A total of the whole table would only put the same word before every path."""
    first = leads[0]
    if first.line.has_values and says_total(first.text):
        peers = (node for node in leads[1:] if node.line.has_values and node.bold == first.bold)
        set_apart = first.line.row + 1 in layout.gaps or says_only_total(first.text)
        first.childless = set_apart and all(deeper(node, first) for node in peers)


def _detach_closing_total(leads: list[Node], layout: Layout) -> None:
    """A total of the whole table is no child of the last section. A section's own total is."""
    last = leads[-1]
    if not last.line.has_values:
        return
    if not layout.grid.styles[last.cell] & FOOTER:
        ends = [node for node, after in pairwise(leads) if after.line.is_section and node.line.has_values]
        if not says_total(last.text) or not (ends or says_only_total(last.text)):
            return
        is_habit = any(says_total(node.text) for node in ends) and not says_total(leads[-2].text)
        if is_habit or any(node.text == last.text for node in ends):
            return
    last.rank, last.indent = UNDER_BANNERS, min(node.indent for node in leads)


def _is_credible(found: Sum, valued: list[Node]) -> bool:
    """A sum may overrule the look of its rows, so it needs words or most of its columns on its side."""
    total, after = valued[found.total], valued[min(found.total + 1, len(valued) - 1)]
    first, last = valued[found.parts[0]], valued[found.parts[-1]]
    is_under_first = deeper(last, first) or first.bold > last.bold
    if found.is_difference and is_under_first and total.bold == last.bold and _are_level(total, last):
        return False  # the last child, such as "All other", is its parent less the rest
    if says_total(total.text):
        return True
    if len(found.parts) == 1:
        return False
    if hints_at_total(total.text):
        return True
    return found.holds.mean() >= SHARE_OF_COLUMNS and not deeper(after, total)


def _are_level(one: Node, other: Node) -> bool:
    return not deeper(one, other) and not deeper(other, one)


def _adopt_parts(valued: list[Node], heading: list[Sum], openers: set[Node]) -> None:
    """A row is the parent of those below that add up to it, unless that only repeats the table or section."""
    starts = {0, len(valued), *(position for position, node in enumerate(valued) if node in openers)}
    ends: dict[int, int] = {}
    for found in reversed(heading):
        last = int(found.parts[-1])
        ends[found.total] = ends.get(last, last + 1)
    if all(total in starts and end in starts for total, end in ends.items()):
        return
    for found in heading:
        if found.total or ends[0] < len(valued) or not says_only_total(valued[0].text):
            for part in found.parts.tolist():
                valued[part].parent = valued[found.total]


def _sums(valued: list[Node], layout: Layout) -> list[Sum]:
    if not 2 < len(valued) <= MOST_ROWS_ADDED:
        return []
    is_mixed = len({node.bold for node in valued}) > 1
    labelled = [
        hints_at_total(node.text) or (is_mixed and node.bold) or _stands_out(before, node, after)
        for before, node, after in zip(valued[:1] + valued, valued, valued[1:] + valued[:1], strict=False)
    ]
    lines, start = [node.line for node in valued], max(node.column for node in valued) + 1
    if not any(labelled) and not may_head_rows(layout, lines):
        return []
    numbers = _numbers(layout, lines, start, start + MOST_COLUMNS_ADDED)
    has_numbers = (numbers == numbers).any(axis=0)
    numbers = numbers[:, has_numbers]
    sums = find_sums(numbers, np.array(labelled)) if has_numbers.any() else []
    return [found for found in sums if found.is_above or (labelled[found.total] and _closes(found, numbers))]


def _closes(found: Sum, numbers: NDArray[np.float64]) -> bool:
    """Where the same total stands above its parts too, this one opens another breakdown of it."""
    above = int(found.parts[0]) - 1
    return above < 0 or not np.array_equal(numbers[above], numbers[found.total], equal_nan=True)


def _stands_out(before: Node, node: Node, after: Node) -> bool:
    """Accounts indent a total further than its parts."""
    return deeper(node, before) and deeper(node, after)


def may_head_rows(layout: Layout, lines: list[Line]) -> bool:
    """Whether some row is the sum of the next few in one column. It spares most tables the full search."""
    texts, first = layout.grid.texts, layout.slots[lines[0].row]
    columns = [c for c, cell in enumerate(first) if c and cell >= 0 and layout.spellings[cell].number]
    if 2 * len(columns) < layout.width - 1 or not columns:
        return False
    column = max(columns[:MOST_COLUMNS_ADDED], key=lambda c: len(texts[first[c]]))
    figures = _numbers(layout, lines, column, column + 1)
    numbers = np.nan_to_num(figures[:, 0]) / last_digit(figures)
    before = numbers.cumsum()
    # The rows after a total, up to its last part, add as much again.
    ends = np.abs(before[None, 2:] - (before + numbers)[:-2, None]) <= ROUNDING
    ends[0, -1] = False  # a total of the whole table groups nothing
    return bool(np.triu(ends)[numbers[:-2] >= SMALLEST_PARENT].any())


def _numbers(layout: Layout, lines: list[Line], start: int, stop: int) -> NDArray[np.float64]:
    """Values are read only after the structure is known. For sums, one decimal mark for the table will do."""
    cells = [cell for line in lines for cell in layout.slots[line.row][start:stop]]
    texts, spellings = layout.grid.texts, layout.spellings
    written = {spellings[cell]: number for cell in cells if cell >= 0 and (number := spellings[cell].number)}
    mark = "," if any(number.mark == "," for number in written.values()) else "."
    readers = {spelling: number.reader(number.mark or mark) for spelling, number in written.items()}
    numbers = [
        read(texts[cell]) if cell >= 0 and (read := readers.get(spellings[cell])) else nan for cell in cells
    ]
    return np.array(numbers).reshape(len(lines), -1)


def _mark_by_words(leads: list[Node], heads: set[Node]) -> None:
    """With no sum to go by, a "Total" that is set in, or is the first bold row after plain ones, closes."""
    plain_rows = 0  # since the last section; negative once a bold row has come
    for before, node, after in zip(leads[:1] + leads, leads, leads[1:] + leads[:1], strict=False):
        is_open = node.totals_from is None and node.line.has_values and node not in heads
        stands_out = _stands_out(before, node, after) or (node.bold and plain_rows > 1)
        if is_open and stands_out and before.line.has_values and says_total(node.text):
            node.totals_from = before.line.row
        plain_rows = 0 if node.line.is_section else -len(leads) if node.bold else plain_rows + 1


def _mark_section_ends(leads: list[Node]) -> None:
    """The last total of all that a section holds ends it."""
    for is_section, run in groupby(leads, lambda node: node.line.is_section):
        rows = [] if is_section else [node for node in run if node.line.has_values]
        for node in reversed(rows):
            node.closes_section = node.totals_from == rows[0].line.row
            if node.closes_section or (node.totals_from is None and says_total(node.text)):
                break


def is_total_of(total: Node, section: Node) -> bool:
    """By their words. "Total revenue" ends "Revenues", but not "First half 2031", which has more to tell."""
    if not section.line.is_section or any(map(str.isdigit, section.text)):
        return False
    stems = [set(_STEM.findall(node.text.lower())) for node in (total, section)]
    return says_only_total(total.text) or not stems[0].isdisjoint(stems[1])


def _bold_closes(valued: list[Node], heading: list[Sum]) -> bool:
    """Whether this table sets its results in bold, as accounts do, and not its parents."""
    closers = [node for node in valued if node.bold and node.totals_from is not None]
    if any(valued[found.total].bold and not valued[found.parts[0]].bold for found in heading):
        return False
    return len(closers) > 1
