"""Each figure's value and unit, worked out once for all the figures of a table that are alike."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain
from math import nan

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import POWER, POWER_SHIFT
from tablemill.core.table import LabelPath
from tablemill.facts.figures import Figures, combinations, numbered
from tablemill.facts.measures import UNSURE, Measure
from tablemill.facts.quantities import COUNT, MAYBE_SHARES, SHARES, kind_of
from tablemill.facts.scale_rules import SIZE_BOUNDS, SMALL, YEAR, Figure, Labels, Whole, resolve, stems
from tablemill.facts.signs import carried_forms
from tablemill.facts.unit_lines import line_layers, table_layers
from tablemill.facts.units import may_state_units, statement_in
from tablemill.facts.vocabulary import TEXTS_REMEMBERED

YEARS = (1900, 2100)

_NAMES_A_YEAR = re.compile(r"\b(?:year|maturity|due|founded|since|jahr|année|año|date)s?$", re.I)
# "Revenue (m)" is in millions, though "Height (m)" is in metres.
_NAMES_AN_AMOUNT = re.compile(
    r"revenue|sales|turnover|profit|income|cost|budget|population|users|value|cap|gdp", re.I
)
_ONE_LETTER = re.compile(r"\(([mMkK]|B|mm|MM)\)$", re.M)


class Scales:
    """The statements of one table, read first so that the document's tables can be compared."""

    def __init__(self, figures: Figures) -> None:
        table = figures.table
        self.figures, self.layers = figures, table_layers(figures)
        self.lines, self.line_of = line_layers(figures)
        self.paths = figures.row_labels, table.column_paths.labels
        self.said: dict[str, tuple[Measure, ...]] = {}
        for axis in self.paths:
            labels = set(chain.from_iterable(axis))
            if may_state_units(text := "\n".join(labels)) or _ONE_LETTER.search(text):
                self.said |= {label: measures for label in labels if (measures := _measures_of(label))}
        outer = [measure for layers in (self.layers, *self.lines) for layer in layers for measure in layer]
        self.measures = outer + [measure for measures in self.said.values() for measure in measures]
        self.has_scale = any(measure.power for measure in self.measures)
        self.has_own_line = any(measure.power for measure in outer)

    def resolve(self, is_summed: NDArray[np.bool_], lacks_scale: bool) -> tuple[np.ndarray, list, np.ndarray]:
        """Each figure's value, and the units with each figure's place among them."""
        figures, values = self.figures, self.figures.table.values
        forms, own = values.forms, values.form_of_cell[figures.cells]
        signs = carried_forms(figures, forms, own)
        is_plain = not self.measures and not lacks_scale
        if is_plain and not any(form.unit for form in forms):
            return _in_workbook_scale(figures, figures.numbers), [None], signs
        subjects = {word for measure in self.measures for word in stems(measure.subject)}
        (rows, row_of), (columns, column_of) = (
            ([_NO_LABELS], np.zeros(len(paths), np.int32)) if is_plain else self._axis(paths, subjects)
            for paths in self.paths
        )
        keys, places = combinations(
            own, signs, row_of[figures.row_paths], column_of[figures.column_paths], self.line_of,
            _sizes(figures, own) if self.has_scale or lacks_scale else signs * 0, is_summed,
        )  # fmt: skip
        whole = self._whole(own, columns, lacks_scale)
        found = [
            resolve(
                Figure(forms[form], forms[sign], rows[row], columns[column], self.lines[line], *rest), whole
            )
            for form, sign, row, column, line, *rest in keys
        ]
        units, unit_of = numbered([None, *(unit for _, unit in found)])
        scaled = times_power(figures.numbers, np.array([power for power, _ in found])[places])
        return _in_workbook_scale(figures, scaled), units, unit_of[1:][places]

    def _axis(self, paths: list[LabelPath], subjects: set[str]) -> tuple[list[Labels], np.ndarray]:
        distinct, path_of = numbered(paths)
        labels, places = numbered([self._labels(path, subjects) for path in distinct])
        return labels, places[path_of]

    def _labels(self, path: LabelPath, subjects: set[str]) -> Labels:
        layers, kind, is_inherited = [], None, False
        for depth, label in enumerate(reversed(path)):
            # "Employees (thousands)" is scaled whatever its kind, and so is all under it.
            is_settled = any(len(layer) == 1 and layer[0].power for layer in layers)
            if label in self.said:
                layers.append(self.said[label])
            has_scale = any(measure.power for measure in self.said.get(label, ()))
            if kind in (None, MAYBE_SHARES) and not has_scale and not is_settled:
                own = kind_of(label)
                if own and (not kind or own == SHARES):
                    kind, is_inherited = own, depth > 0
        words = frozenset(subjects.intersection(stems(" ".join(path)))) if subjects else frozenset()
        return Labels(
            tuple(layers), kind, any(kind_of(label) in (SHARES, COUNT) for label in path), is_inherited, words
        )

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


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _measures_of(label: str) -> tuple[Measure, ...]:
    if _ONE_LETTER.search(label) and _NAMES_AN_AMOUNT.search(label):
        return (Measure(UNSURE),)
    said = statement_in(label)
    if not said:
        return ()
    # A label's lone measure is said of the label's own cells, whatever it calls them.
    is_lone = len(said.measures) == 1 and not (said.is_bare and label[0] == "(")
    return (said.measures[0]._replace(subject=""),) if is_lone else said.measures


def _sizes(figures: Figures, own: np.ndarray) -> np.ndarray:
    """A bare 2027 is a year beside figures with separators, in a column of such, or under "Year"."""
    sizes = np.searchsorted(SIZE_BOUNDS, abs(figures.numbers), "right")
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
