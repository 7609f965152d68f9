"""The label path of each row, from sections, indents, emphasis and the columns of the stub."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from tablemill.core.grid import BOLD, CENTRED
from tablemill.core.table import LabelPath
from tablemill.labels import LabelModel
from tablemill.labels.outlines import TOP
from tablemill.structure.depth import (
    SMALLEST_INDENT,
    Line,
    Node,
    deeper,
    written_indent,
)
from tablemill.structure.layout import Layout
from tablemill.structure.sections import find_sections, rank
from tablemill.structure.totals import MOST_ROWS_ADDED, is_total_of, mark_totals, may_head_rows
from tablemill.values.spelling import WORDS

MOST_LEVELS = 12  # of one path; a staircase of indents would otherwise grow with the square of the rows
FEWEST_GROUPED_ROWS = 4  # a parent, two children, and a row that is not under it
RAREST_HABIT = 0.2  # as a share of the rows


def row_paths(layout: Layout, lines: list[Line], model: LabelModel | None) -> list[LabelPath]:
    """One path for each line. Marks the lines that are sections; with no model, they are marked already."""
    texts = layout.grid.texts
    labels = [texts[line.labels[0]] for line in lines if line.labels]
    taught = model.index.parents(labels) if model and model.index.table_types else []
    is_taught = any(parent not in (None, TOP) for parent in taught)
    if not is_taught and _are_peers(layout, lines, labels) and not _may_be_grouped(layout, lines, labels):
        return [(label,) for label in labels]
    nodes = _nodes(layout, lines)
    _find_parents([row[0] for row in nodes if row], layout, model, taught)
    _adopt_unnumbered(nodes)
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


def _find_parents(
    leads: list[Node], layout: Layout, model: LabelModel | None, taught: list[int | None]
) -> None:
    """Note on each row's first label all that `_place` needs. Later evidence overrules earlier."""
    for node in leads:
        node.indent += written_indent(node.text)
        node.is_outermost = node.line.is_closing
    if model:
        find_sections(leads, layout, model)
        _take_taught_sections(leads, taught)
    rank(leads, layout)
    _ignore_stray_blanks(leads)
    if len(leads) > 1:
        plain = [node for node in leads if not node.line.is_banner] or leads
        is_flat = not any(deeper(a, b) or deeper(b, a) or a.bold != b.bold for a, b in pairwise(plain))
        mark_totals(leads, layout, is_flat)
        if is_flat:
            _adopt_repeats(leads)
    for node, parent in zip(leads, taught, strict=False):
        if parent is not None:
            node.is_outermost, node.parent = parent == TOP, None if parent == TOP else leads[parent]


def _take_taught_sections(leads: list[Node], taught: list[int | None]) -> None:
    for parent in taught:
        if parent is not None and parent != TOP and len((line := leads[parent].line).labels) == 1:
            line.is_section = not line.has_values


def _are_peers(layout: Layout, lines: list[Line], labels: list[str]) -> bool:
    """As in most tables: each row has values and one label, and no look sets one label above another."""
    cells = [
        line.labels[0] for line in lines if line.has_values and len(line.labels) == 1 and not line.is_section
    ]
    if len(cells) < len(lines):
        return False
    grid = layout.grid
    columns, indents, styles = grid.columns.data, grid.indents.data, grid.styles.data
    looks = {(columns[cell], indents[cell], styles[cell] & (BOLD | CENTRED)) for cell in cells}
    return len(looks) == 1 and not any(map(written_indent, labels))


def _may_be_grouped(layout: Layout, lines: list[Line], labels: list[str]) -> bool:
    """Whether rows that look alike are named, and have the figures or the repeats that could group them."""
    first = lines[0]
    if (
        not FEWEST_GROUPED_ROWS <= len(lines) <= MOST_ROWS_ADDED
        or layout.spellings[first.labels[0]].kind != WORDS
    ):
        return False
    return labels.count(labels[0]) == 1 < labels.count(labels[1]) or may_head_rows(layout, lines)


def _nodes(layout: Layout, lines: list[Line]) -> list[list[Node]]:
    grid = layout.grid
    texts, columns, styles = grid.texts, grid.columns.data, grid.styles.data
    indents = grid.indents.data
    return [
        [
            Node(
                cell,
                texts[cell],
                0 if line.is_closing else columns[cell],
                0.0 if styles[cell] & CENTRED else indents[cell],  # centring says nothing of depth
                styles[cell] & BOLD > 0,
                line,
            )
            for cell in line.labels
        ]
        for line in lines
    ]


def _adopt_repeats(leads: list[Node]) -> None:
    """Where the same labels follow each of several others, as "Men" and "Women" do, they are its children."""
    counts = Counter(node.text for node in leads)
    if counts[leads[0].text] > 1 or any(node.line.is_section or len(node.line.labels) > 1 for node in leads):
        return
    groups: dict[Node, list[Node]] = {}
    for node in leads:
        if counts[node.text] == 1:
            groups[node] = children = list[Node]()
        else:
            children.append(node)
    wordings = Counter(tuple(node.text for node in held) for held in groups.values() if len(held) > 1)
    if 2 * max(wordings.values(), default=0) > max(len(groups), 2):
        for parent, children in groups.items():
            for node in children:
                node.parent = node.parent or parent


def _adopt_unnumbered(nodes: list[list[Node]]) -> None:
    """A numbered item without values is the parent of the rows below it that have no number."""
    item = None
    for row in nodes:
        if len(row) > 1:
            item = None if row[0].line.has_values else row[-1]
        elif row and item and row[0].cell != item.cell and not row[0].line.is_banner:
            row[0].parent = row[0].parent or item


def _ignore_stray_blanks(leads: list[Node]) -> None:
    """A blank in the stub means "as above" only where that is the table's habit."""
    blank_first = [node for node in leads if node.column and not node.line.is_banner]
    if len(blank_first) <= RAREST_HABIT * len(leads):
        for node in blank_first:
            node.column = 0


def _place(node: Node, stack: list[Node]) -> None:
    """Close the labels that this one is not under, and open it."""
    if node.is_outermost:
        stack.clear()
    elif node.parent in stack:
        del stack[stack.index(node.parent) + 1 :]
    else:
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
    if node.closes_section and stack and is_total_of(node, stack[-1]):
        stack[-1].rank = -1  # only an indent can keep later rows in it
    if len(stack) < MOST_LEVELS - 1:
        stack.append(node)


def _sums_part_them(upper: Node, node: Node) -> bool:
    """A total is under none of its parts, nor under a section that has only some. Its parts are peers."""
    if node.totals_from is not None and upper.line.row >= node.totals_from:
        return True
    if upper.totals_from is not None and (node.line.is_section or not deeper(node, upper)):
        return True
    return upper.summed_in is not None and node.summed_in is not None and node.line.row <= upper.summed_in


def _is_parent(parent: Node, node: Node) -> bool:
    if parent.line is node.line:
        return True
    if parent.childless and parent.column == node.column:
        return False
    if parent.column == node.column and _sums_part_them(parent, node):
        return False
    if parent.line.is_banner or node.line.is_banner:
        return parent.rank > node.rank or (
            parent.rank == node.rank and node.indent > parent.indent + SMALLEST_INDENT
        )
    if parent.column != node.column or abs(node.indent - parent.indent) > SMALLEST_INDENT:
        return deeper(node, parent)
    if parent.child_indent is not None and parent.child_indent > parent.indent + SMALLEST_INDENT:
        return (
            parent.bold > node.bold and parent.rank > 0
        )  # it indents its children, and this is not indented
    return parent.rank > node.rank
