"""From figures to facts: each one's scale, unit and period, and whether it is a total. For every format."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tablemill.core.table import Coded, Facts, Table
from tablemill.facts.figures import Figures
from tablemill.facts.scales import Scales
from tablemill.facts.short_dates import complete_dates
from tablemill.facts.standard_errors import unsign_errors
from tablemill.facts.stubs import add_stub_values
from tablemill.facts.timing import periods
from tablemill.facts.totals import find_totals
from tablemill.values.conventions import Customs

# A report that states the scale of so many of its tables may state that of the others on a page far away.
SHARE_THAT_DOUBTS_ALL = 0.5
SHARE_THAT_DOUBTS_MONEY = 0.34


def add_facts(tables: Sequence[Table], customs: Customs) -> None:
    """Fills the `facts` of one document's tables, and adds the doubts that their sums raise."""
    complete_dates(tables, customs)
    read: list[Scales] = []
    earlier = None
    for table in tables:
        unsign_errors(table)
        if earlier := Scales(figures, earlier) if (figures := Figures.of(table)) else None:
            read.append(earlier)
    share_scaled = sum(scales.has_own_line for scales in read) / max(len(read), 1)
    for scales in read:
        figures, table = scales.figures, scales.figures.table
        is_total, is_summed = find_totals(figures)
        is_money = any(form.currency for form in table.values.forms)
        expects_scale = share_scaled > (SHARE_THAT_DOUBTS_MONEY if is_money else SHARE_THAT_DOUBTS_ALL)
        values, units, unit_of = scales.resolve(is_summed, expects_scale and not scales.has_scale)
        of_cell = np.zeros(len(table.grid), np.int32)
        table.facts.values[figures.cells], of_cell[figures.cells] = values, unit_of
        table.facts = Facts(table.facts.values, Coded(units, of_cell), periods(figures), is_total)
    scaled = {id(scales.figures.table) for scales in read if scales.has_own_line}
    for table in tables:
        add_stub_values(table, id(table) in scaled)
