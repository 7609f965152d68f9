"""Grid to roles and label paths, written once for every format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tablemill.core.table import Role
from tablemill.labels import LabelModel
from tablemill.structure.cuts import Cutters, find_cuts
from tablemill.structure.key_values import holds_pairs, pair_up
from tablemill.structure.layout import Layout, lay_out
from tablemill.structure.roles import Structure, assign_roles, frame_roles
from tablemill.structure.rows import Rows, line_of, sort_rows

__all__ = [
    "Correction",
    "Layout",
    "Structure",
    "corrected_structure",
    "find_structures",
    "lay_out",
]

TABLES_AT_ONCE = 32  # enough to share the cost of numpy's calls, and few enough to stay in the cache


@dataclass(frozen=True, slots=True)
class Correction:
    """The structure that a person gave a table."""

    row_roles: list[Role]  # for each row: TITLE, COLUMN_LABEL, SECTION, DATA or NOTE
    stub: int  # how many columns, from the left, hold row labels


def find_structures(layouts: Sequence[Layout], model: LabelModel, cutters: Cutters) -> Iterator[Structure]:
    for start in range(0, len(layouts), TABLES_AT_ONCE):
        some = [(layout, holds_pairs(layout)) for layout in layouts[start : start + TABLES_AT_ONCE]]
        cuts = iter(find_cuts([layout for layout, is_pairs in some if not is_pairs], model, cutters))
        for layout, is_pairs in some:
            if is_pairs:
                yield pair_up(layout)
            else:
                yield assign_roles(layout, sort_rows(layout, next(cuts)), frame_roles(layout), model)


def corrected_structure(layout: Layout, correction: Correction) -> Structure:
    rows = Rows(correction.stub, [])
    for row, role in enumerate(correction.row_roles):
        if role == Role.COLUMN_LABEL and rows.lines:
            rows.later_heads.add(row)
        elif role == Role.COLUMN_LABEL:
            rows.head.append(row)
        elif role in (Role.SECTION, Role.DATA):
            line = line_of(layout, row, correction.stub)
            line.is_section = role == Role.SECTION
            if line.is_section:
                line.labels = line.labels or layout.cells_in(row)[:1]
            elif line.is_banner:
                line.labels, line.is_banner = layout.cells_in(row, 0, correction.stub), False
            rows.lines.append(line)
    return assign_roles(layout, rows, np.array(correction.row_roles, np.int8), None)
