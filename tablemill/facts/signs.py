"""A `$` or `%` that is printed only on the first row of a column or section holds for the rows below."""

from __future__ import annotations

import numpy as np

from tablemill.core.grid import Ints
from tablemill.core.table import Form
from tablemill.facts.figures import SECTION, Figures

LARGEST_PERCENTAGE = 1000


def carried_forms(figures: Figures, forms: list[Form], own: Ints) -> Ints:
    """For each figure that has no unit, the form whose sign it takes, or 0."""
    carried = np.zeros(len(own), np.int32)
    # Each is 1 for a currency, 2 for a percentage and 3 for another unit.
    kind_of_form = [1 if f.currency else 2 if is_percent(f) else 3 if f.unit else 0 for f in forms]
    kinds = np.array(kind_of_form, np.int8)[own]  # narrow types, as a long table's peak of memory is here
    if not kinds.any() or kinds.all():
        return carried
    grid = figures.table.grid
    sections = grid.rows[figures.table.roles == SECTION].searchsorted(figures.rows).astype(np.int32)
    order = figures.columns.argsort(kind="stable")
    kinds, columns, sections, own = kinds[order], figures.columns[order], sections[order], own[order]
    decimals = np.array([form.decimals for form in forms], np.int8)[own]
    places = np.arange(len(order), dtype=np.int32)
    opens_column = np.append(True, columns[1:] != columns[:-1])
    opens_section = opens_column | np.append(True, sections[1:] != sections[:-1])
    top, section_top = (np.maximum.accumulate(opens * places) for opens in (opens_column, opens_section))

    def last(is_source: np.ndarray) -> np.ndarray:
        return np.maximum.accumulate(np.where(is_source, places, -1))

    # A percentage amid other rows is that row's alone. Money goes on, to rows with its decimals.
    percent, money = last((kinds == 2) & opens_section), last(kinds == 1)
    fits = (decimals == decimals[percent]) & (abs(figures.numbers[order]) < LARGEST_PERCENTAGE)
    is_percent_run = (percent >= top) & (percent > money) & ((percent >= section_top) | (money < top))
    is_percent_run &= last((kinds == 0) & ~fits) < percent
    source = np.where(is_percent_run, percent, -1)
    for count in set(decimals[kinds == 1].tolist()):
        alike = last((kinds == 1) & (decimals == count))
        source = np.where((source < 0) & (decimals == count) & (alike >= top), alike, source)
    carried[order] = np.where((kinds == 0) & (source >= 0), own[source], 0)
    return carried


def is_percent(form: Form) -> bool:
    return form.measure in ("%", "％", "percent", "per cent")
