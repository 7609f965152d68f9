"""What the label paths of rows and columns say of scale, unit and kind of quantity."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, pairwise

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath
from tablemill.facts.figures import MOST_LABELS_READ, Figures, numbered
from tablemill.facts.measures import UNSURE, Measure
from tablemill.facts.quantities import (
    COUNT,
    MAYBE_SHARES,
    PER_UNIT,
    REFERENCE,
    SHARES,
    is_basic_or_diluted,
    kind_of,
    names_a_reference,
    names_an_error,
)
from tablemill.facts.scale_evidence import Labels, stems
from tablemill.facts.units import may_state_units, statement_in
from tablemill.facts.vocabulary import TEXTS_REMEMBERED
from tablemill.values.spelling import is_year

Said = dict[str, tuple[Measure, ...]]  # by label

# "Revenue (m)" is in millions, though "Height (m)" is in metres.
_NAMES_AN_AMOUNT = re.compile(
    r"revenue|sales|turnover|profit|income|cost|budget|population|value|cap|gdp"
    r"|users|customers|subscribers|passengers|visitors",
    re.I,
)
_ONE_LETTER = re.compile(r"\(([mMkK]|B|mm|MM)\)$", re.M)
_AMOUNT = re.compile(r"[$£€]? ?[1-9][\d,. ]*")
_SNAKE_CASE = re.compile(r"[^\W_]+(?:_[^\W_]+)+")
_CAMEL_CASE = re.compile(r"(In|[A-Z]{3})(Thousands|Millions|Billions)$", re.M)  # and not EuroMillions
# Only those that are no word in lower case, as ALL and TRY are.
_CURRENCY_CODE = re.compile(r"\b[km]?(?:usd|eur|gbp|jpy|cny|chf|aud|nzd|sek|nok|dkk|inr|brl|mxn|zar|pln)\b")
_FOOTNOTE_MARK = re.compile(r"\([1-9]\)")
_REFERENCES = Labels((), REFERENCE, False, False, frozenset())


def said_by_labels(paths: list[LabelPath]) -> Said:
    labels = set(chain.from_iterable(paths))
    text = "\n".join(labels)
    if not (may_state_units(text) or _ONE_LETTER.search(text) or _CAMEL_CASE.search(text)):
        return {}
    amounts = {label for label in filter(_AMOUNT.fullmatch, labels) if not is_year(label)}
    if len(amounts) > 1:  # "$1,000" is no scale beside "$500"
        labels -= amounts
    return {label: measures for label in labels if (measures := measures_of(label))}


@lru_cache(maxsize=TEXTS_REMEMBERED)
def measures_of(label: str) -> tuple[Measure, ...]:
    if _ONE_LETTER.search(label) and _NAMES_AN_AMOUNT.search(label):
        return (Measure(UNSURE),)
    said = statement_in(_in_words(label))
    if not said:
        return ()
    # A label's lone measure is said of the label's own cells, whatever it calls them.
    is_lone = len(said.measures) == 1 and not (said.is_bare and label[0] == "(")
    return (said.measures[0]._replace(subject=""),) if is_lone else said.measures


def _in_words(label: str) -> str:
    """A program's name for a column, `revenue_usd_millions`, as a person would write it."""
    if not _SNAKE_CASE.fullmatch(label):
        return _CAMEL_CASE.sub(r" \1 \2", label)
    return _CURRENCY_CODE.sub(lambda code: code[0].upper(), label.replace("_", " "))


def both_axes(figures: Figures, said: Said, subjects: set[str]) -> list[tuple[list[Labels], Ints]]:
    """For the rows and then the columns: what their paths say, and each path's place in that list."""
    headings = figures.table.column_paths.labels
    if any("N-1" in path or "N - 1" in path for path in headings):  # in French accounts, N is this year
        headings = [tuple(label for label in path if label != "N") or ("Year",) for path in headings]
    rows = _axis(figures.row_labels, figures.used_rows, said, subjects)
    columns = _axis(headings, figures.used_columns, said, subjects)
    for at, path in enumerate(figures.row_labels[:MOST_LABELS_READ]):
        if path and not rows[at].kind and is_basic_or_diluted(path[-1]):
            rows[at] = rows[at]._replace(kind=PER_UNIT, is_inherited=True)
    for at in figures.used_columns:
        if names_a_reference(headings[at][-1]) if headings[at] else _holds_only_marks(figures, at):
            columns[at] = _REFERENCES
    return [numbered(rows), numbered(columns)]


def _holds_only_marks(figures: Figures, column_path: int) -> bool:
    texts, cells = figures.table.grid.texts, figures.cells[figures.column_paths == column_path]
    return all(_FOOTNOTE_MARK.fullmatch(texts[cell]) for cell in cells.data)


def _axis(paths: list[LabelPath], used: list[int], said: Said, subjects: set[str]) -> list[Labels]:
    of_path = {path: _labels(path, said, subjects) for path in set(paths)}
    labels = list(map(of_path.__getitem__, paths))
    for before, at in pairwise(used[:MOST_LABELS_READ]):
        if paths[at] and names_an_error(paths[at][-1]) and paths[at][-1] not in said:
            labels[at] = labels[before]
    return labels


def _labels(path: LabelPath, said: Said, subjects: set[str]) -> Labels:
    layers, kind, is_inherited = list[tuple[Measure, ...]](), None, False
    for depth, label in enumerate(reversed(path)):
        # "Employees (thousands)" is scaled whatever its kind, and so is all under it.
        is_settled = any(len(layer) == 1 and layer[0].power for layer in layers)
        is_settled &= "per share" not in label.lower()  # a line of units may be set too wide
        if label in said:
            layers.append(said[label])
        has_scale = any(measure.power for measure in said.get(label, ()))
        if kind in (None, MAYBE_SHARES) and not has_scale and not is_settled:
            own = kind_of(label)
            if own and (not kind or own == SHARES):
                kind, is_inherited = own, depth > 0
    names = (label for label in path if len(said.get(label, ())) < 2)  # an exception is not said of itself
    words = frozenset(subjects.intersection(stems(" ".join(names)))) if subjects else frozenset()
    is_count = any(kind_of(label) in (SHARES, COUNT) for label in path)
    return Labels(tuple(layers), kind, is_count, is_inherited, words)
