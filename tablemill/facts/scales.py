"""Each figure's value and unit. A wrong scale is far worse than none, so a doubt gives no value."""

from __future__ import annotations

import re
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import POWER, POWER_SHIFT
from tablemill.core.table import Form, LabelPath
from tablemill.facts import quantities
from tablemill.facts.figures import Figures, combinations, labels_to_read, numbered
from tablemill.facts.quantities import COUNT, MAYBE_SHARES, MONEY, PER_UNIT, PRICE, RATIO, SHARES, kind_of
from tablemill.facts.signs import carried_forms, is_percent
from tablemill.facts.unit_lines import Layers, line_layers, table_layers
from tablemill.facts.units import TEXTS_REMEMBERED, UNSURE, Measure, statement_in

SMALL, LARGE, HUGE, YEAR = range(4)  # the sizes of figures
SIZE_BOUNDS = np.array([1e3, 1e5])
YEARS = (1900, 2100)

_NAMES_A_YEAR = re.compile(r"\b(?:year|maturity|due|founded|since|jahr|année|año|date)s?$", re.I)
# "Revenue (m)" is in millions, though "Height (m)" is in metres.
_NAMES_AN_AMOUNT = re.compile(
    r"revenue|sales|turnover|profit|income|cost|budget|population|users|value|cap|gdp", re.I
)
_ONE_LETTER = re.compile(r"\(([mMkK]|B|mm|MM)\)$")


class Labels(NamedTuple):
    """What one label path says."""

    layers: Layers
    kind: str | None
    is_count: bool  # of shares or the like, whatever scale it has
    is_inherited: bool  # the kind is that of a section or a heading above
    words: frozenset[str]  # those that some statement of the table is about


class Whole(NamedTuple):
    """What is known of the table as a whole."""

    layers: Layers
    usual_decimals: int
    has_cents: bool  # some figures have two decimals or more, and most do not
    currency: str | None  # the one that is printed in it, if only one is
    has_money: bool
    has_millions: bool  # some figure is of a million or more, as it stands
    column_words: frozenset[str]
    lacks_scale: bool  # it states none, in a document whose tables mostly do


class Figure(NamedTuple):
    """All that decides a figure's scale and unit. A table has few that differ."""

    form: Form
    sign: Form  # that of a row above
    row: Labels
    column: Labels
    lines: Layers
    size: int
    is_summed: bool  # it is a part or the total of a sum that holds


class Scales:
    """The statements of one table, read first so that the document's tables can be compared."""

    def __init__(self, figures: Figures) -> None:
        table = figures.table
        self.figures, self.layers = figures, table_layers(figures)
        self.lines, self.line_of = line_layers(figures)
        self.paths = labels_to_read(table.row_paths), table.column_paths.labels
        labels = {label for axis in self.paths for path in axis for label in path}
        self.said = {label: measures for label in labels if (measures := _measures_of(label))}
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
        subjects = {word for measure in self.measures for word in _stems(measure.subject)}
        (rows, row_of), (columns, column_of) = (
            numbered(
                [self._labels(path, subjects) for path in paths]
                if not is_plain
                else [_NO_LABELS] * len(paths)
            )
            for paths in self.paths
        )
        keys, places = combinations(
            own, signs, row_of[figures.row_paths], column_of[figures.column_paths], self.line_of,
            _sizes(figures, own) if self.has_scale or lacks_scale else signs * 0, is_summed,
        )  # fmt: skip
        whole = self._whole(own, columns, lacks_scale)
        found = [
            _resolve(
                Figure(forms[form], forms[sign], rows[row], columns[column], self.lines[line], *rest), whole
            )
            for form, sign, row, column, line, *rest in keys
        ]
        units, unit_of = numbered([None, *(unit for _, unit in found)])
        scaled = times_power(figures.numbers, np.array([power for power, _ in found])[places])
        return _in_workbook_scale(figures, scaled), units, unit_of[1:][places]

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
        words = frozenset(subjects.intersection(_stems(" ".join(path)))) if subjects else frozenset()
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


def _stems(text: str) -> list[str]:
    return [word[:5].removesuffix("s") for word in re.findall(r"[^\W\d]{3,}", text.casefold())]


def _sizes(figures: Figures, own: np.ndarray) -> np.ndarray:
    """A bare 2027 is a year beside figures with separators, in a column of such, or under "Year"."""
    sizes = SIZE_BOUNDS.searchsorted(abs(figures.numbers), "right")
    table = figures.table
    is_like = (figures.numbers >= YEARS[0]) & (figures.numbers <= YEARS[1]) & (own == 0)
    if not is_like.any():
        return sizes
    texts, cells = table.grid.texts, figures.cells
    is_like[is_like] = [len(texts[cell]) == 4 for cell in cells[is_like].tolist()]
    large = cells[(sizes > SMALL) & ~is_like][:20].tolist()
    if not (large and all(re.search(r"\d[,. '’]\d{3}", texts[cell]) for cell in large)):
        is_named = [np.array([bool(path and _NAMES_A_YEAR.search(path[-1])) for path in labels_to_read(paths)])
                    for paths in (table.row_paths, table.column_paths)]  # fmt: skip
        is_like &= is_named[0][figures.row_paths] | is_named[1][figures.column_paths]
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


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _resolve(figure: Figure, whole: Whole) -> tuple[int, str | None]:
    """The power of ten and the unit."""
    form, near = figure.form, (*figure.column.layers, *figure.row.layers)
    layers = (*near, *figure.lines, *whole.layers)
    if is_percent(form):
        return 0, "%"
    if figure.size == YEAR:
        return 0, None
    if form.measure == "m" and not form.currency and layers and layers[0][0].is_money:
        return UNSURE, None  # 1.2m under "£" is no length
    if form.measure:
        return form.power, form.measure
    if form.power:
        return form.power, _settled(form.currency, layers)
    own = next((each for layer in near for each in layer if each.power is None and _is_own(each)), None)
    if not form.currency and ((own and own.unit == "%") or (is_percent(figure.sign) and not own)):
        return 0, "%"
    kind = _kind(figure, whole)
    power, measure = _power(figure, kind, own, layers, whole)
    if form.currency:
        return power, _settled(form.currency, layers)
    if own and not (own.is_money and power and measure and measure.is_money):
        return power, own.unit
    if measure and measure.unit and not measure.is_money and power:
        return power, measure.unit
    if kind in (SHARES, COUNT, RATIO) or (figure.column.is_count and not figure.sign.currency):
        return power, None
    stated = next((m for layer in layers for m in layer if m.unit and (m.is_money or m.power is None)), None)
    currency = figure.sign.currency or (measure.unit if measure and measure.is_money else None)
    if not currency and power and not kind and not own and not figure.row.is_count:
        currency = whole.currency  # the columns of a statement are alike, though only some print the sign
    if currency:
        return power, _settled(currency, layers)
    is_meant = stated and (stated.is_money or not power) and not (stated.unit == "%" and figure.size > SMALL)
    return power, stated.unit if stated and is_meant else None


def _is_own(measure: Measure) -> bool:
    return not measure.subject


def _settled(currency: str | None, layers: Layers) -> str | None:
    """`$` under "in millions of Canadian dollars" is CAD."""
    if currency and not currency.isupper():
        codes = _CODES_OF_SIGN.get(currency, "")
        return next(
            (m.unit for layer in layers for m in layer if m.unit and m.unit in codes.split()), currency
        )
    return currency


_CODES_OF_SIGN = {
    "$": "USD CAD AUD NZD HKD SGD TWD MXN CLP COP ARS",
    "¥": "JPY CNY",
    "元": "CNY TWD HKD",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR",
}


def _kind(figure: Figure, whole: Whole) -> str | None:
    """That of the column or else the row, where the figure's own look agrees."""
    row, column, form = figure.row, figure.column, figure.form
    labels = (
        row if not column.kind or (column.kind in (MONEY, MAYBE_SHARES) and row.kind == PER_UNIT) else column
    )
    kind = labels.kind
    if kind in (SHARES, MAYBE_SHARES, COUNT) and (
        form.currency or labels is row and figure.sign.currency and kind == MAYBE_SHARES
    ):
        return None
    if kind in (PER_UNIT, PRICE) and form.decimals < 2:
        is_weak = kind == PRICE or labels.is_inherited or labels is row and figure.size > SMALL
        if (whole.has_cents and (is_weak or figure.is_summed)) or (is_weak and figure.is_summed):
            return None
        return PRICE if is_weak else PER_UNIT
    if kind == RATIO and figure.is_summed and labels is row:
        return None
    return PER_UNIT if kind == PRICE else None if kind == MONEY else kind


def _power(
    figure: Figure, kind: str | None, own: Measure | None, layers: Layers, whole: Whole
) -> tuple[int, Measure | None]:
    """The power of ten by the nearest statement that speaks of this figure, and that statement."""
    near = len(figure.column.layers) + len(figure.row.layers)
    is_passed_over = False
    for depth, layer in enumerate(layers):
        scales = [measure for measure in layer if measure.power is not None]
        if not any(measure.power for measure in scales):
            continue
        if special := _said_of(figure, kind, scales):
            return special.power or 0, special
        general = next((m for m in scales if m.power and _is_general(m, whole)), None)
        if general:
            has_rule = any(SHARES in quantities.kinds_meant(m.subject) for m in scales if m is not general)
            if kind == MAYBE_SHARES and has_rule and not figure.is_summed:
                return UNSURE, None
            return _under(general, figure, kind, own, layer, whole, depth < near), general
        is_passed_over |= not any(SHARES in quantities.kinds_meant(m.subject) for m in scales)
    is_amount = kind in (None, MAYBE_SHARES, PRICE) and not (own and not own.is_money)
    if is_amount and whole.lacks_scale and figure.form.decimals < 2 and figure.size != HUGE:
        return UNSURE, None
    return UNSURE if is_passed_over and is_amount and not own and not figure.form.currency else 0, None


def _said_of(figure: Figure, kind: str | None, scales: list[Measure]) -> Measure | None:
    """The measure that names this figure's kind, or words of its labels."""
    words = figure.row.words | figure.column.words
    for measure in scales:
        kinds, stems = quantities.kinds_meant(measure.subject), set(_stems(measure.subject))
        if kind in kinds or (not kinds and stems and stems <= words):
            return measure
    return None


def _is_general(measure: Measure, whole: Whole) -> bool:
    """ "Payments in £000" is said of the whole table, unless one of its columns is headed "Payments"."""
    kinds = quantities.kinds_meant(measure.subject)
    if kinds:
        return bool(kinds & {MONEY, COUNT})
    stems = set(_stems(measure.subject))
    return not stems or not stems <= whole.column_words


def _under(
    measure: Measure,
    figure: Figure,
    kind: str | None,
    own: Measure | None,
    layer: tuple[Measure, ...],
    whole: Whole,
    is_in_label: bool,
) -> int:
    """Whether a general scale applies to a figure: its power, 0 or UNSURE."""
    power, form, meant = measure.power or 0, figure.form, quantities.kinds_meant(measure.subject)
    is_of_money = measure.is_money or MONEY in meant
    if own and not own.is_money:
        return 0 if is_of_money or whole.has_money or own.unit in _TIMES or measure.unit else UNSURE
    if kind == PER_UNIT:
        return 0
    if (form.currency or own) and (COUNT in meant or (measure.unit and not measure.is_money)):
        return 0  # dollars beside "numbers in thousands"
    if own and not is_in_label and (measure.unit == own.unit or not figure.is_summed):
        return UNSURE  # "(€)" under "€ million"
    if kind == SHARES:
        is_apart = is_of_money and SHARES not in meant
        return (
            0
            if (whole.has_millions and is_apart) or (figure.size == HUGE and power > 3)
            else UNSURE
            if is_apart
            else power
        )
    if kind == COUNT:
        return 0 if is_of_money else UNSURE if whole.has_money else power
    if kind == RATIO:
        return (
            0 if form.decimals > whole.usual_decimals or (figure.size == SMALL and form.decimals) else UNSURE
        )
    if kind == PRICE:
        return UNSURE
    if form.decimals >= 2 > whole.usual_decimals and figure.size == SMALL and not is_in_label:
        # Cents among round millions are an amount per share that its label does not announce.
        return 0 if any(PER_UNIT in quantities.kinds_meant(each.subject) for each in layer) else UNSURE
    return power


_TIMES = frozenset("years months days hours minutes".split())
