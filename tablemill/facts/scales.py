"""Each figure's value and unit, worked out once for all the figures of a table that are alike."""

from __future__ import annotations

import re
from itertools import chain
from math import nan

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import POWER, POWER_SHIFT, Ints
from tablemill.facts.figures import YEARS, Figures, combinations, numbered
from tablemill.facts.label_units import both_axes, said_by_labels
from tablemill.facts.measures import UNSURE
from tablemill.facts.odd_lines import SMALLEST_LARGE, odd_lines
from tablemill.facts.quantities import MAYBE_SHARES, SHARES
from tablemill.facts.scale_evidence import SMALL, YEAR, Figure, Labels, Whole, stems
from tablemill.facts.scale_rules import resolve
from tablemill.facts.signs import carried_forms
from tablemill.facts.unit_columns import Resolved, with_unit_columns
from tablemill.facts.unit_lines import has_own_sentence, leads_several, line_layers, table_layers

_NAMES_A_YEAR = re.compile(r"\b(?:year|maturity|due|founded|since|jahr|année|año|date)s?$", re.I)


class Scales:
    """The statements of one table, read first so that the document's tables can be compared."""

    def __init__(self, figures: Figures, earlier: Scales | None) -> None:
        """`earlier` are those of the table just before."""
        self.figures, self.layers = figures, table_layers(figures)
        self.lines, self.line_of = line_layers(figures)
        self.paths = figures.row_labels, figures.table.column_paths.labels
        self.said = said_by_labels(self.paths[0]) | said_by_labels(self.paths[1])
        in_labels = [measure for measures in self.said.values() for measure in measures]
        in_lines = [measure for layers in self.lines for layer in layers for measure in layer]
        self.leads_several = leads_several(figures)
        has_none = not any(each.power for each in chain(in_labels, in_lines, *self.layers))
        if earlier and has_none and self._shares_lead_of(earlier):
            self.layers, self.leads_several = (*self.layers, *earlier.layers), earlier.leads_several
        outer = [*chain(*self.layers), *in_lines]
        self.measures = outer + in_labels
        self.has_scale = any(measure.power for measure in self.measures)
        self.has_own_line = any(measure.power for measure in outer)

    def _shares_lead_of(self, earlier: Scales) -> bool:
        """Its sentence speaks of several like tables, or this one has the same money and nothing above it."""
        own, before = (
            {form.currency for form in each.figures.table.values.forms} - {None} for each in (self, earlier)
        )
        if earlier.leads_several:
            is_alike = own & before or not set(chain(*self.paths[1])).isdisjoint(chain(*earlier.paths[1]))
            return bool(is_alike) and not has_own_sentence(self.figures)
        return bool(own) and own == before and set(self.figures.leads()) <= set(earlier.figures.leads())

    def resolve(self, is_summed: NDArray[np.bool_], lacks_scale: bool) -> tuple[np.ndarray, list, np.ndarray]:
        """Each figure's value, and the units with each figure's place among them."""
        figures = self.figures
        powers, units, unit_of = with_unit_columns(figures, self.said, self._stated(is_summed, lacks_scale))
        scaled = times_power(figures.numbers, powers) if powers.any() else figures.numbers
        return _in_workbook_scale(figures, scaled), units, unit_of

    def _stated(self, is_summed: NDArray[np.bool_], lacks_scale: bool) -> Resolved:
        figures, values = self.figures, self.figures.table.values
        forms, own = values.forms, values.form_of_cell[figures.cells]
        signs = carried_forms(figures, forms, own)
        is_plain = not self.measures and not lacks_scale
        if is_plain and not any(form.unit for form in forms):
            return Resolved(np.zeros_like(signs), [None], signs)
        subjects = {word for measure in self.measures for word in stems(measure.subject)}
        (rows, row_of), (columns, column_of) = (
            [([_NO_LABELS], np.zeros(len(paths), np.int32)) for paths in self.paths]
            if is_plain and not signs.any()
            else both_axes(figures, self.said, subjects)
        )
        keys, places = combinations(
            own, signs, row_of[figures.row_paths], column_of[figures.column_paths], self.line_of,
            _sizes(figures, own) if self.has_scale or lacks_scale else signs * 0, is_summed,
            odd_lines(figures, own) if self.has_scale else signs * 0,
            _digits_of_shares(figures, rows, row_of, columns, column_of) if self.has_scale else signs * 0,
        )  # fmt: skip
        whole = self._whole(own, columns, lacks_scale)
        found = [
            resolve(
                Figure(
                    forms[form],
                    forms[sign],
                    rows[row],
                    columns[column],
                    self.lines[line],
                    size,
                    bool(summed),
                    digits,
                    odd,
                ),
                whole,
            )
            for form, sign, row, column, line, size, summed, odd, digits in keys
        ]
        units, unit_of = numbered([None, *(unit for _, unit in found)])
        return Resolved(np.array([power for power, _ in found])[places], units, unit_of[1:][places])

    def _whole(self, own: np.ndarray, columns: list[Labels], lacks_scale: bool) -> Whole:
        forms, counts = self.figures.table.values.forms, [0, 0, 0]
        for form, count in zip(forms, np.bincount(own).tolist(), strict=False):
            counts[min(form.decimals, 2)] += count * (not form.measure)
        usual = counts.index(max(counts))
        has_money = any(form.currency for form in forms) or any(each.is_money for each in self.measures)
        words = frozenset().union(*(column.words for column in columns))
        currencies = {form.currency for form in forms} - {None}
        return Whole(
            layers=self.layers,
            usual_decimals=usual,
            has_cents=bool(counts[2] and counts[0] + counts[1]),
            currency=currencies.pop() if len(currencies) == 1 else None,
            has_money=has_money,
            has_millions=bool(abs(self.figures.numbers).max() >= 1e6),
            column_words=words,
            lacks_scale=lacks_scale,
        )


_NO_LABELS = Labels((), None, False, False, frozenset())


def _digits_of_shares(
    figures: Figures, rows: list[Labels], row_of: Ints, columns: list[Labels], column_of: Ints
) -> np.ndarray:
    """For each figure of a row or column of shares, the digits of the largest there. For others, 0."""
    digits = np.zeros(len(figures.numbers), np.intp)
    for labels, places, lines in (
        (rows, row_of, figures.row_paths),
        (columns, column_of, figures.column_paths),
    ):
        is_shares = np.array([each.kind in (SHARES, MAYBE_SHARES) for each in labels])[places[lines]]
        if is_shares.any():
            largest = np.ones(len(places))
            np.maximum.at(largest, lines, abs(figures.numbers))
            digits[is_shares] = np.log10(largest[lines[is_shares]]) + 1
    return digits


def _sizes(figures: Figures, own: np.ndarray) -> np.ndarray:
    """A bare 2027 is a year beside figures with separators, in a column of such, or under "Year"."""
    sizes = (abs(figures.numbers) >= SMALLEST_LARGE).astype(np.intp)
    table = figures.table
    is_like = (figures.numbers >= YEARS[0]) & (figures.numbers <= YEARS[1]) & (own == 0)
    if not is_like.any():
        return sizes
    texts, cells = table.grid.texts, figures.cells
    is_like[is_like] = [len(texts[cell]) == 4 for cell in cells[is_like].tolist()]
    large = cells[(sizes > SMALL) & ~is_like][:20].tolist()
    if not (large and all(re.search(r"\d[,. '’]\d{3}", texts[cell]) for cell in large)):
        rows, columns = (
            np.array([bool(path and _NAMES_A_YEAR.search(path[-1])) for path in paths])
            for paths in (figures.row_labels, table.column_paths.labels)
        )
        is_like &= rows[figures.row_paths] | columns[figures.column_paths]
    return np.where(is_like, YEAR, sizes)


def times_power(numbers: np.ndarray, powers: np.ndarray) -> np.ndarray:
    """Rounded as decimal arithmetic would have it: 4.1 million is 4100000, and not 4099999.9999999995."""
    values = np.where(powers == UNSURE, nan, numbers * 10.0**powers)
    whole = values.round()
    return np.where((powers > 0) & (abs(values - whole) <= 1e-15 * abs(values)), whole, values)


def _in_workbook_scale(figures: Figures, values: np.ndarray) -> np.ndarray:
    """Where a number format shows 12500000 as 12.5, the workbook's own value needs no heading."""
    powers = (figures.table.grid.styles[figures.cells] & POWER) >> POWER_SHIFT
    return np.where(powers > 0, times_power(figures.numbers, powers), values) if powers.any() else values
