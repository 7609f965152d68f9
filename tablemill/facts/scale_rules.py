"""Which statement scales a figure. A wrong scale is far worse than none, so a doubt gives no value."""

from __future__ import annotations

from functools import lru_cache

from tablemill.facts import quantities
from tablemill.facts.measures import UNSURE, Measure
from tablemill.facts.odd_lines import COLUMN, ROW
from tablemill.facts.quantities import (
    COUNT,
    MAYBE_RATIO,
    MAYBE_SHARES,
    MONEY,
    PER_UNIT,
    PRICE,
    RATIO,
    REFERENCE,
    SHARES,
)
from tablemill.facts.scale_evidence import SMALL, YEAR, Figure, Whole, stems
from tablemill.facts.signs import is_percent
from tablemill.facts.unit_lines import Layers
from tablemill.facts.vocabulary import TEXTS_REMEMBERED

MOST_DIGITS_OF_SHARES = 11  # a hundred billion shares are a count in full that its table did not except

_CODES_OF_SIGN = {
    "$": "USD CAD AUD NZD HKD SGD TWD MXN CLP COP ARS",
    "¥": "JPY CNY",
    "元": "CNY TWD HKD",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR",
}
_TIMES = frozenset("years months days hours minutes".split())


@lru_cache(maxsize=TEXTS_REMEMBERED)
def resolve(figure: Figure, whole: Whole) -> tuple[int, str | None]:
    """The power of ten and the unit."""
    form, near = figure.form, (*figure.column.layers, *figure.row.layers)
    layers = (*near, *figure.lines, *whole.layers)
    if is_percent(form):
        return 0, "%"
    if figure.column.kind == REFERENCE and figure.size == SMALL and not form.unit:
        return UNSURE, None
    if figure.size == YEAR:
        return 0, None
    if form.measure == "m" and not form.currency and layers and layers[0][0].is_money:
        return UNSURE, None  # 1.2m under "£" is no length
    if form.measure:
        return form.power, form.measure
    if form.power:
        return form.power, _settled(form.currency, layers)
    own = next((each for layer in near for each in layer if each.power is None and not each.subject), None)
    if not form.currency and ((own and own.unit == "%") or (is_percent(figure.sign) and not own)):
        return 0, "%"
    kind = _kind(figure, whole)
    power, measure = _power(figure, kind, own, layers, whole)
    return power, _unit(figure, kind, own, measure if power else None, layers, whole)


def _unit(
    figure: Figure, kind: str | None, own: Measure | None, scale: Measure | None, layers: Layers, whole: Whole
) -> str | None:
    """`own` is the unit that its labels give, and `scale` the statement that scales it."""
    if figure.form.currency:
        return _settled(figure.form.currency, layers)
    is_count = kind in (SHARES, COUNT) or (
        (figure.column.is_count or (figure.row.is_count and figure.column.kind != MONEY))
        and not figure.sign.currency
    )
    if own and not (own.is_money and (is_count or (scale and scale.is_money))):
        return _settled(own.unit, layers)
    if scale and scale.unit and not scale.is_money:
        return scale.unit
    is_price = figure.sign.currency and figure.form.decimals == 2 and not scale  # of the things counted
    if is_count and not is_price:
        return None
    stated = next((m for layer in layers for m in layer if m.unit and (m.is_money or m.power is None)), None)
    if kind == RATIO and not figure.sign.currency:
        return "%" if stated and stated.unit == "%" and figure.size == SMALL else None
    currency = figure.sign.currency or (scale and scale.unit)
    is_of_row = any(scale in layer for layer in figure.row.layers)  # as "Users (000)" has its own
    if not currency and scale and not kind and not is_of_row and not _names_a_column(scale, whole):
        currency = whole.currency  # the columns of a statement are alike, though only some print the sign
    if currency:
        return _settled(currency, layers)
    if not stated or (scale and not stated.is_money) or (stated.unit == "%" and figure.size > SMALL):
        return None
    return None if kind == PER_UNIT and stated.unit == "GBP" else stated.unit  # it may be in pence


def _settled(currency: str | None, layers: Layers) -> str | None:
    """`$` under "in millions of Canadian dollars" is CAD."""
    if currency and not currency.isupper():
        codes = _CODES_OF_SIGN.get(currency, "")
        return next(
            (m.unit for layer in layers for m in layer if m.unit and m.unit in codes.split()), currency
        )
    return currency


def _kind(figure: Figure, whole: Whole) -> str | None:
    """That of the column or else the row, where the figure's own look agrees."""
    row, column, form = figure.row, figure.column, figure.form
    labels = (
        row if not column.kind or (column.kind in (MONEY, MAYBE_SHARES) and row.kind == PER_UNIT) else column
    )
    kind = labels.kind
    if kind == MAYBE_SHARES and labels is column and whole.currency:
        # Where columns of money print their sign, the sign tells "Treasury shares" from "Common shares".
        return None if form.currency or figure.sign.currency else SHARES
    if kind in (SHARES, MAYBE_SHARES, COUNT) and (
        form.currency or (labels is row and figure.sign.currency and kind == MAYBE_SHARES)
    ):
        return None
    if kind in (PER_UNIT, PRICE) and form.decimals < 2:
        is_weak = (
            kind == PRICE or labels.is_inherited or (labels is row and figure.size > SMALL and not row.layers)
        )
        if (whole.has_cents and (is_weak or figure.is_summed)) or (is_weak and figure.is_summed):
            return None
        return PRICE if is_weak else PER_UNIT
    if kind == RATIO and figure.is_summed and labels is row:
        return None
    if kind == MAYBE_RATIO and (figure.is_summed or form.currency or figure.size > SMALL):
        return None
    return PER_UNIT if kind == PRICE else None if kind in (MONEY, REFERENCE) else kind


def _power(
    figure: Figure, kind: str | None, own: Measure | None, layers: Layers, whole: Whole
) -> tuple[int, Measure | None]:
    """The power of ten by the nearest statement that speaks of this figure, and that statement."""
    speakers = [COLUMN] * len(figure.column.layers) + [ROW] * len(figure.row.layers)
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
            if kind == MAYBE_SHARES and has_rule and (figure.column.kind or not figure.is_summed):
                return UNSURE, None
            speaker = speakers[depth] if depth < len(speakers) else 0
            return _under(general, figure, kind, own, layer, whole, speaker), general
        is_passed_over |= not any(SHARES in quantities.kinds_meant(m.subject) for m in scales)
    is_amount = kind in (None, MAYBE_SHARES, MAYBE_RATIO, PRICE) and not (own and not own.is_money)
    if is_amount and whole.lacks_scale and figure.form.decimals < 2 and not whole.has_millions:
        return UNSURE, None
    return UNSURE if is_passed_over and is_amount and not own and not figure.form.currency else 0, None


def _said_of(figure: Figure, kind: str | None, scales: list[Measure]) -> Measure | None:
    """The measure that names this figure's kind, or words of its labels."""
    words = figure.row.words | figure.column.words
    for measure in scales:
        kinds, own = quantities.kinds_meant(measure.subject), set(stems(measure.subject))
        if kind in kinds or (not kinds and own and own <= words):
            return measure
    return None


def _is_general(measure: Measure, whole: Whole) -> bool:
    """ "Payments in £000" is said of the whole table, unless one of its columns is headed "Payments"."""
    kinds = quantities.kinds_meant(measure.subject)
    if kinds:
        return bool(kinds & {MONEY, COUNT})
    return not _names_a_column(measure, whole)


def _names_a_column(measure: Measure, whole: Whole) -> bool:
    own = set(stems(measure.subject))
    return bool(own) and own <= whole.column_words


def _under(
    measure: Measure,
    figure: Figure,
    kind: str | None,
    own: Measure | None,
    layer: tuple[Measure, ...],
    whole: Whole,
    speaker: int,
) -> int:
    """Whether a general scale applies to a figure: its power, 0 or UNSURE.

    `speaker` is ROW or COLUMN where a label of that line states the scale.
    """
    power, form, meant = measure.power or 0, figure.form, quantities.kinds_meant(measure.subject)
    is_of_money = measure.is_money or MONEY in meant
    if own and not own.is_money:
        return 0 if is_of_money or whole.has_money or own.unit in _TIMES or measure.unit else UNSURE
    if kind == PER_UNIT:
        return 0
    if (form.currency or own) and (COUNT in meant or (measure.unit and not measure.is_money)):
        return 0  # dollars beside "numbers in thousands"
    is_just_money = figure.column.kind == MONEY and whole.currency  # "Shares" and "Dollars"
    if own and not (speaker or is_just_money) and (measure.unit == own.unit or not figure.is_summed):
        return UNSURE  # "(€)" under "€ million"
    if kind == SHARES:
        is_apart = is_of_money and SHARES not in meant
        if (whole.has_millions and is_apart) or figure.line_digits + power > MOST_DIGITS_OF_SHARES:
            return 0
        return UNSURE if is_apart else power
    if kind == COUNT:
        return 0 if is_of_money else UNSURE if whole.has_money else power
    if kind == RATIO and speaker == COLUMN and figure.row.is_inherited and not figure.odd_lines:
        return power  # a section such as "Age" only groups the rows
    if kind == RATIO:
        return (
            0 if form.decimals > whole.usual_decimals or (figure.size == SMALL and form.decimals) else UNSURE
        )
    if kind in (PRICE, MAYBE_RATIO):
        return UNSURE
    if form.decimals >= 2 > whole.usual_decimals and figure.size == SMALL and not speaker:
        # Cents among round millions are an amount per share that its label does not announce.
        return 0 if any(PER_UNIT in quantities.kinds_meant(each.subject) for each in layer) else UNSURE
    return UNSURE if figure.odd_lines & ~speaker and not (figure.is_summed or form.currency) else power
