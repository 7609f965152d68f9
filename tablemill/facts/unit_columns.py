"""A column that gives each row its unit, as in "Revenue | £ million | 412" or "120.50 | EUR"."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath
from tablemill.facts.figures import Figures, cells_of_column, combinations, numbered, texts_by_row
from tablemill.facts.headings import AMOUNT, KEY, PRICE, QUANTITY, RESULT
from tablemill.facts.label_units import Said, measures_of
from tablemill.facts.measures import UNSURE, Measure
from tablemill.facts.quantities import MAYBE_RATIO, RATIO, kind_of, names_a_reference
from tablemill.facts.units import statement_in
from tablemill.facts.vocabulary import TEXTS_REMEMBERED
from tablemill.text.unit_words import NAMES_UNITS

LONGEST_UNIT = 30  # characters
SAMPLED_CELLS = 50
KNOWN_SHARE = 0.6  # of the cells of a column with no heading


_COUNTS = re.compile(r"(?:numbers?|no\.?|nos\.?|#|count|each|ea|anzahl|nombre|número|ratio|x|n/?a|\W+)", re.I)
_NAMES_INDICATORS = re.compile(
    r"(?:indi[ck]at(?:or|eur)|indicador|kennzahl|kpi|measure|metric|series|statistic|variable)s?"
    r"(?:[ _]name)?",
    re.I,
)
_LIKE_A_UNIT = re.compile(r"\w/\D|^(?:1[, .]?000 |THS_)[^\W\d]")
_SCALED = re.compile(r"(1?['’, .]?000s?|THS|mn|bn)(?:[ _](.+)|)")


class Resolved(NamedTuple):
    """For each figure, its power of ten and the place of its unit."""

    powers: np.ndarray
    units: list[str | None]
    unit_of: np.ndarray


def with_unit_columns(figures: Figures, said: Said, resolved: Resolved) -> Resolved:
    """Nothing speaks of a figure more directly, but for its own text and the heading of its column."""
    table = figures.table
    headings = table.column_paths.labels
    names = [at for at, path in enumerate(headings) if path and _NAMES_INDICATORS.fullmatch(path[-1])]
    readers = dict.fromkeys(names, _of_indicator) | dict.fromkeys(_unit_columns(figures), _measure)
    for path, read in readers.items():
        texts, text_of = texts_by_row(table.grid, cells_of_column(table, path))
        measures = list(map(read, texts))
        others = [at for at in figures.used_columns if at != path and _may_take_unit(headings[at], said)]
        meant = _columns_meant(others, path, headings, list(filter(None, measures)))
        is_plain = np.array([not (form.measure or form.power) for form in table.values.forms])
        chosen = np.isin(figures.column_paths, meant) & is_plain[table.values.form_of_cell[figures.cells]]
        if chosen.any():
            if "m" in texts and not QUANTITY.search(" ".join(headings[meant[0]])):
                measures[texts.index("m")] = Measure(UNSURE)  # metres or millions
            resolved = _restated(resolved, chosen, measures, text_of[figures.rows[chosen]])
    return resolved


def _unit_columns(figures: Figures) -> list[int]:
    """Their paths. Units must bear the heading out, as "Unit" may also head wards, flats or a count."""
    table, found = figures.table, []
    for path, labels in enumerate(table.column_paths.labels):
        is_named = bool(labels and NAMES_UNITS.fullmatch(labels[-1]))
        if path and (is_named or (not labels and path not in figures.column_paths)):
            cells = cells_of_column(table, path)
            texts = [table.grid.texts[cell] for cell in cells[:SAMPLED_CELLS].tolist()]
            known = [text for text in texts if _stated(text) or (is_named and _LIKE_A_UNIT.search(text))]
            numbers = sum(text[0].isdigit() and not _SCALED.fullmatch(text) for text in texts)
            if known and 2 * numbers < len(texts) and (is_named or len(known) >= KNOWN_SHARE * len(texts)):
                found.append(path)
    return found


def _stated(text: str) -> Measure | None:
    said = statement_in(f"({text.replace('_', ' ')})") if len(text) <= LONGEST_UNIT else None
    return said.measures[0] if said and said.is_bare and len(said.measures) == 1 else None


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _measure(text: str) -> Measure | None:
    """A unit that is not known stays as it is printed."""
    if text.casefold() in ("", "units") or len(text) > LONGEST_UNIT:  # "units" is also a scale of one
        return None
    if scaled := _SCALED.fullmatch(text):
        rest = _stated(scaled[2] or "") or Measure(unit=scaled[2])
        return rest._replace(power={"mn": 6, "bn": 9}.get(scaled[1], 3))
    if stated := _stated(text):
        return stated
    if (said := statement_in(text)) and any(each.power for each in said.measures):
        return said.measures[0] if len(said.measures) == 1 else Measure(UNSURE)
    return Measure() if _COUNTS.fullmatch(text) else Measure(unit=text)


def _of_indicator(name: str) -> Measure | None:
    """ "Revenue (£m)" gives a measure, though "Staff" is no unit."""
    measures = measures_of(name)
    return measures[0] if len(measures) == 1 else None


def _may_take_unit(heading: LabelPath, said: Said) -> bool:
    if any(measure.unit for label in heading for measure in said.get(label, ())):
        return False
    last = heading[-1] if heading else ""
    is_key = KEY.fullmatch(last.rstrip(". ").replace("_", " ").rpartition(" ")[2]) or names_a_reference(last)
    return not is_key and kind_of(last) not in (RATIO, MAYBE_RATIO)


def _columns_meant(
    others: list[int], own: int, headings: list[LabelPath], measures: list[Measure]
) -> list[int]:
    """Those that their headings pick out, or else all that follow, or else all that come before."""

    def named(words: re.Pattern[str]) -> list[int]:
        return [at for at in others if words.search(" ".join(headings[at]))]

    quantities, prices = named(QUANTITY) + named(RESULT), named(PRICE)
    if all(each.is_money and not each.power for each in measures):
        return sorted({*prices, *named(AMOUNT)}) or [at for at in others if at not in quantities]
    if quantities or (prices and not any(each.is_money for each in measures)):
        return quantities
    return [at for at in others if at > own] or others


def _restated(resolved: Resolved, chosen: np.ndarray, measures: list[Measure | None], own: Ints) -> Resolved:
    """`own` has the place of each chosen figure's measure."""
    keys, places = combinations(own, resolved.powers[chosen] - UNSURE, resolved.unit_of[chosen])
    found = [_combined(measures[at], power + UNSURE, resolved.units[unit]) for at, power, unit in keys]
    units, unit_of = numbered([*resolved.units, *(unit for _, unit in found)])
    restated = Resolved(resolved.powers.copy(), units, unit_of[resolved.unit_of])
    restated.powers[chosen] = np.array([power for power, _ in found])[places]
    restated.unit_of[chosen] = unit_of[len(resolved.units) :][places]
    return restated


def _combined(own: Measure | None, power: int, unit: str | None) -> tuple[int, str | None]:
    """A row's own measure, with what was said of the whole table or column."""
    if own is None:
        return power, unit
    if own.power:
        return own.power, own.unit or unit
    if own.is_money:
        return power, own.unit
    is_other_measure = own.unit == "%" or unit not in (None, own.unit)
    return 0 if is_other_measure else power, own.unit
