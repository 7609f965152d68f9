"""The values of figures that label their rows, as an amount does that stands first in a list of payments."""

from __future__ import annotations

import numpy as np

from tablemill.core.table import Table
from tablemill.facts.figures import ROW_LABEL, combinations
from tablemill.facts.measures import UNSURE, Measure
from tablemill.facts.scales import times_power
from tablemill.facts.units import statement_in


def add_stub_values(table: Table, is_scaled: bool) -> None:
    """Only the cell and its heading speak of them. In a scaled table they may be ranks or years."""
    values, facts = table.values, table.facts
    cells = ((table.roles == ROW_LABEL) & (values.figures == values.figures)).nonzero()[0]
    if not len(cells):
        return
    keys, places = combinations(values.form_of_cell[cells], table.column_paths.of_cell[cells])
    powers, units = [], []
    for place, path in keys:
        form, said = values.forms[place], statement_in(" ".join(table.column_paths.labels[path]))
        stated = said.measures[0] if said else Measure()
        powers.append(form.power or (0 if form.measure else stated.power or UNSURE * is_scaled))
        unit = form.currency or form.measure or stated.unit
        units.append(len(facts.units.texts) if unit else 0)
        facts.units.texts += filter(None, [unit])
    figures = values.figures[cells]
    facts.values[cells] = times_power(figures, np.array(powers)[places]) if any(powers) else figures
    if any(units):
        facts.units.of_cell[cells] = np.array(units)[places]
