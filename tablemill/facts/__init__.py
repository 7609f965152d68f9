"""From figures to facts: each one's scale, unit and period, and whether it is a total. For every format."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tablemill.core.table import Coded, Facts, Table
from tablemill.facts.figures import Figures
from tablemill.facts.scales import Scales
from tablemill.facts.short_dates import complete_dates
from tablemill.facts.stubs import add_stub_values
from tablemill.facts.timing import periods
from tablemill.facts.totals import find_totals
from tablemill.values.conventions import Customs


def add_facts(tables: Sequence[Table], customs: Customs) -> None:
    """Fills the `facts` of one document's tables, and adds the doubts that their sums raise."""
    complete_dates(tables, customs)
    read = [Scales(figures) for table in tables if (figures := Figures.of(table))]
    # A report that states the scale of most tables may state that of the others on a page far away.
    mostly_scaled = 2 * sum(scales.has_own_line for scales in read) > len(read)
    for scales in read:
        figures, table = scales.figures, scales.figures.table
        is_total, is_summed = find_totals(figures)
        values, units, unit_of = scales.resolve(is_summed, mostly_scaled and not scales.has_scale)
        of_cell = np.zeros(len(table.grid), np.int32)
        table.facts.values[figures.cells], of_cell[figures.cells] = values, unit_of
        table.facts = Facts(table.facts.values, Coded(units, of_cell), periods(figures), is_total)
    scaled = {id(scales.figures.table) for scales in read if scales.has_own_line}
    for table in tables:
        add_stub_values(table, id(table) in scaled)
