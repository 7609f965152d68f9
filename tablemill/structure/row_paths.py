"""The label path of each row, from sections, indents, emphasis and the columns of the stub."""

from __future__ import annotations

import re
from itertools import pairwise

from tablemill.core.grid import BOLD, CENTRED, FOOTER
from tablemill.core.table import LabelPath
from tablemill.labels import LabelModel
from tablemill.structure.depth import (
    SMALLEST_INDENT,
    Line,
    Node,
    deeper,
    is_bare_total,
    is_total,
    written_indent,
)
from tablemill.structure.layout import Layout

MOST_LEVELS = 12  # of one path; a staircase of indents would otherwise grow with the square of the rows
MOST_BLANKS_OF_A_DENSE_TABLE = 0.1  # as a share of its slots
RAREST_HABIT = 0.2  # as a share of the rows

# The parts of Node.rank. Each outweighs those before it.
_BOLD, _SECTION, _OUTER, _BANNER = 1, 2, 4, 8

_OF_WHICH = re.compile(r"\W*of which\W*", re.I)


def row_paths(layout: Layout, lines: list[Line], model: LabelModel | None) -> list[LabelPath]:
    """One path for each line. Marks the lines that are sections; with no model, they are marked already."""
    if _are_peers(layout, lines):
        return [(layout.grid.texts[line.labels[0]],) for line in lines]
    nodes = _nodes(layout, lines)
    leads = [row[0] for row in nodes if row]
    for node in leads:
        node.indent += written_indent(node.text)
    if model:
        _find_sections(leads, layout, model)
    _rank(leads)
    _ignore_stray_blanks(leads)
    if len(leads) > 1:
        _detach_opening_total(leads, layout)
        _detach_closing_total(leads, layout)
    stack: list[Node] = []
    paths = []
    for row in nodes:
        for node in row:
            _place(node, stack)
        if row:
            paths.append(row[-1].path)
        else:  # an unlabelled row is still in its section
            paths.append(next((node.path for node in reversed(stack) if node.line.is_section), ()))
    return paths


def _are_peers(layout: Layout, lines: list[Line]) -> bool:
    """As in most tables: each row has values and one label, and nothing sets one label above another."""
    cells = [
        line.labels[0] for line in lines if line.has_values and len(line.labels) == 1 and not line.is_section
    ]
    if len(cells) < len(lines):
        return False
    grid = layout.grid
    columns, indents, styles = grid.columns.data, grid.indents.data, grid.styles.data
    looks = {(columns[cell], indents[cell], styles[cell] & (BOLD | CENTRED)) for cell in cells}
    return len(looks) == 1 and not any(map(written_indent, map(grid.texts.__getitem__, cells)))


def _nodes(layout: Layout, lines: list[Line]) -> list[list[Node]]:
    grid = layout.grid
    texts, columns, styles = grid.texts, grid.columns.data, grid.styles.data
    indents = grid.indents.data
    return [
        [
            Node(
                cell,
                texts[cell],
                columns[cell],
                0.0 if styles[cell] & CENTRED else indents[cell],  # centring says nothing of depth
                styles[cell] & BOLD > 0,
                line,
            )
            for cell in line.labels
        ]
        for line in lines
    ]


def _find_sections(leads: list[Node], layout: Layout, model: LabelModel) -> None:
    """A label without values heads a section, or is just a row whose values are missing."""
    bare = [
        (node, after)
        for node, after in pairwise(leads)
        if not node.line.has_values and len(node.line.labels) == 1 and not _OF_WHICH.fullmatch(node.text)
    ]
    if not bare:
        return
    set_apart = {
        node.cell
        for node, after in bare
        if (node.line.is_banner and not node.column) or deeper(after, node) or node.bold > after.bold
    }
    openers = {node.cell for node, after in bare if after.line.has_values}
    plain_ones_count = not set_apart and (len(openers) > 1 or _is_dense(leads, layout))
    for node, after in reversed(bare):
        known = model.index.axis_of(node.text)
        if node.line.is_banner or node.cell in set_apart or known == "section":
            node.line.is_section = True
        elif known == "row" and node is not leads[0] and model.index.axis_of(after.text) == "row":
            continue  # only amid known rows: one table's row heads a section in another
        elif not deeper(node, after):
            if after.line.is_section:
                is_outer = after.cell in openers and len(openers) > 1 and not set_apart
                node.line.is_section = node.bold or (is_outer and not after.bold)
            else:
                node.line.is_section = plain_ones_count and after.line.has_values
            node.line.is_section |= node.text[-1] in ":："


def _is_dense(leads: list[Node], layout: Layout) -> bool:
    """Where values are often missing, a row with none is no surprise."""
    rows = [layout.slots[node.line.row] for node in leads if node.line.has_values]
    return sum(row.count(-1) for row in rows) <= MOST_BLANKS_OF_A_DENSE_TABLE * len(rows) * layout.width


def _rank(leads: list[Node]) -> None:
    outer = {
        node.text  # a section that opens with another
        for node, after in pairwise(leads)
        if node.line.is_section and after.line.is_section and node.line.is_banner == after.line.is_banner
    }
    for node in leads:
        node.rank = _BOLD * node.bold
        if node.line.is_section:
            node.rank += _SECTION + _OUTER * (node.text in outer) + _BANNER * node.line.is_banner
        else:
            node.childless = not node.line.has_values


def _ignore_stray_blanks(leads: list[Node]) -> None:
    """A blank in the stub means "as above" only where that is the table's habit."""
    blank_first = [node for node in leads if node.column and not node.line.is_banner]
    if len(blank_first) <= RAREST_HABIT * len(leads):
        for node in blank_first:
            node.column = 0


def _detach_opening_total(leads: list[Node], layout: Layout) -> None:
    """A total of the whole table would only put the same word before every path."""
    first = leads[0]
    if first.line.has_values and is_total(first.text):
        peers = (node for node in leads[1:] if node.line.has_values and node.bold == first.bold)
        set_apart = first.line.row + 1 in layout.gaps or is_bare_total(first.text)
        first.childless = set_apart and all(deeper(node, first) for node in peers)


def _detach_closing_total(leads: list[Node], layout: Layout) -> None:
    """A total of the whole table is no child of the last section. A section's own total is."""
    last = leads[-1]
    if not last.line.has_values:
        return
    if not layout.grid.styles[last.cell] & FOOTER:
        ends = [node for node, after in pairwise(leads) if after.line.is_section and node.line.has_values]
        if not is_total(last.text) or not (ends or is_bare_total(last.text)):
            return
        if any(is_total(node.text) for node in ends) and not is_total(leads[-2].text):
            return
    last.rank, last.indent = _BANNER - 1, min(node.indent for node in leads)


def _place(node: Node, stack: list[Node]) -> None:
    """Close the labels that this one is not under, and open it."""
    while stack and stack[-1].cell != node.cell and not _is_parent(stack[-1], node):
        stack.pop()
    if not stack:
        node.path = (node.text,)
    elif stack[-1].cell == node.cell:  # it spans rows, and is open already
        node.path = stack.pop().path
    else:
        parent = stack[-1]
        node.path = (*parent.path, node.text)
        if parent.child_indent is None:
            parent.child_indent = node.indent
    if len(stack) < MOST_LEVELS - 1:
        stack.append(node)


def _is_parent(parent: Node, node: Node) -> bool:
    if parent.line is node.line:
        return True
    if parent.childless and parent.column == node.column:
        return False
    if parent.line.is_banner or node.line.is_banner:
        return parent.rank > node.rank or (
            parent.rank == node.rank and node.indent > parent.indent + SMALLEST_INDENT
        )
    if parent.column != node.column or abs(node.indent - parent.indent) > SMALLEST_INDENT:
        return deeper(node, parent)
    if parent.child_indent is not None and parent.child_indent > parent.indent + SMALLEST_INDENT:
        return parent.bold > node.bold  # it indents its children, and this is not indented
    return parent.rank > node.rank
