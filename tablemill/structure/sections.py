"""Which rows without values head a section, and which sections stand inside which."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from tablemill.core.grid import CENTRED
from tablemill.labels import LabelModel
from tablemill.structure.depth import Node, deeper
from tablemill.structure.layout import Layout
from tablemill.values.spelling import DATE, WORDS

MOST_BLANKS_OF_A_DENSE_TABLE = 0.1  # as a share of its slots
SHORTEST_CAPITALS = 6  # letters; a shorter word in capitals is an abbreviation

# The parts of Node.rank. Each outweighs those before it.
_BOLD, _SECTION, _DISPLAYED, _OUTER, _BANNER = 1, 2, 4, 8, 16
UNDER_BANNERS = _BANNER - 1  # the rank of a row that only a banner can be the parent of

_OF_WHICH = re.compile(r"\W*of which\W*", re.I)


def find_sections(leads: list[Node], layout: Layout, model: LabelModel) -> None:
    """A label without values heads a section, or is just a row whose values are missing."""
    bare = [
        (node, after)
        for node, after in pairwise(leads)
        if not node.line.has_values and len(node.line.labels) == 1 and not _OF_WHICH.fullmatch(node.text)
    ]
    if leads and leads[-1].line.is_banner and leads[-1].column:
        leads[-1].line.is_section = True  # though nothing follows, it is no value
    if not bare:
        return
    set_apart = {
        node.cell
        for node, after in bare
        if (node.line.is_banner and not node.column)
        or deeper(after, node)
        or node.bold > after.bold
        or _in_capitals(node) > _in_capitals(after)
    }
    openers = {node.cell for node, after in bare if after.line.has_values}
    # Where the table has a look for its sections, a label without that look is a row of missing values.
    plain = {node.cell for node, _ in bare} - set_apart
    has_empty_runs = any(node.cell in plain and after.cell in plain for node, after in bare)
    has_no_look = (2 * len(set_apart) < len(openers) and not has_empty_runs) or not set_apart
    plain_ones_count = has_no_look and (len(openers) > 1 or (len(bare) == 1 and _is_dense(leads, layout)))
    counts = Counter(node.text for node in leads)
    for node, after in reversed(bare):
        known = model.index.axis_of(node.text)
        if node.line.is_banner or node.cell in set_apart or known == "section":
            node.line.is_section = True
        elif layout.spellings[node.cell].kind == layout.spellings[after.cell].kind != WORDS and (
            len(node.text) == len(after.text)
        ):
            continue  # a step of a scale, or a year, that has no values
        elif known == "row" and node is not leads[0] and model.index.axis_of(after.text) == "row":
            continue  # only amid known rows: one table's row heads a section in another
        elif not deeper(node, after):
            if after.line.is_section:
                is_outer = after.cell in openers and len(openers) > 1 and not set_apart
                node.line.is_section = node.bold or (is_outer and not after.bold)
            else:
                opens_block = counts[after.text] > 1 == counts[node.text]  # its rows are another's too
                node.line.is_section = (plain_ones_count or opens_block) and after.line.has_values
            node.line.is_section |= node.text[-1] in ":："


def _in_capitals(node: Node) -> bool:
    return node.text.isupper() and sum(map(str.isalpha, node.text)) >= SHORTEST_CAPITALS


def _is_dense(leads: list[Node], layout: Layout) -> bool:
    """Where values are often missing, a row with none is no surprise."""
    rows = [layout.slots[node.line.row] for node in leads if node.line.has_values]
    return sum(row.count(-1) for row in rows) <= MOST_BLANKS_OF_A_DENSE_TABLE * len(rows) * layout.width


def rank(leads: list[Node], layout: Layout) -> None:
    outer = {
        node.text  # a section that opens with another
        for node, after in pairwise(leads)
        if node.line.is_section and after.line.is_section and node.line.is_banner == after.line.is_banner
    }
    styles = layout.grid.styles.data
    for node in leads:
        node.rank = _BOLD * (
            node.bold and not (node.line.has_values and layout.spellings[node.cell].kind == DATE)
        )
        if node.line.is_section:
            node.rank += _SECTION + _OUTER * (node.text in outer) + _BANNER * node.line.is_banner
            node.rank += _DISPLAYED * (_in_capitals(node) or styles[node.cell] & CENTRED > 0)
        else:
            node.childless = not node.line.has_values
