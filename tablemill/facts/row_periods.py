"""What each row says about time: by its labels, the section or head above it, or the balances round it."""

from __future__ import annotations

import re
from datetime import timedelta
from functools import lru_cache, reduce
from itertools import chain, pairwise

from tablemill.core.table import LabelPath
from tablemill.facts.figures import CORNER, MOST_LABELS_READ, ROW_LABEL, SECTION, Figures
from tablemill.facts.period_words import may_state_time, when_in
from tablemill.facts.periods import Point, When, completed
from tablemill.facts.vocabulary import TEXTS_REMEMBERED
from tablemill.values.dates import whole_date
from tablemill.values.total_words import says_only_total

LONGEST_BALANCE = 80  # characters; a longer label mentions the beginning of the year only in passing

_BALANCE = re.compile(
    r"\b(?:balances?|outstanding|(?:un|non-?)vested|stand|solde|saldo)\b|^(?:as )?(?:at|of) ", re.I
)


def row_periods(figures: Figures) -> list[When | None]:
    """One for each row path."""
    paths = figures.row_labels
    whens: list[When | None] = [None] * len(paths)
    if may_state_time("\n".join(set(chain.from_iterable(paths)))):
        whens = as_months([_of_row(path) if path else None for path in paths])
    is_dated = _take_dates(figures, whens)
    if len(paths) <= MOST_LABELS_READ:
        _carry_headings(figures, whens)
        if any(whens):
            _fill_between_balances(paths, whens, is_dated)
    return whens


def as_months(whens: list[When | None]) -> list[When | None]:
    """2011-12 is a fiscal year, unless it stands beside 2011-11."""
    given = set(filter(None, whens))
    if not (any(when.may_be_month for when in given) and any(when.end.month for when in given)):
        return whens
    return [
        When(Point(when.start.year, when.end.year % 100))
        if when and when.may_be_month and when.start
        else when
        for when in whens
    ]


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _of_row(path: LabelPath) -> When | None:
    """A year in a row's label is often part of a name, so it must stand alone or follow "at"."""
    whens = [
        when
        for label in reversed(path)
        if (when := when_in(label))
        if when.is_bare
        or (when.is_led and when.end.month)
        or (when.is_opening and label is path[-1] and len(label) <= LONGEST_BALANCE)
    ]
    return reduce(completed, whens) if whens else None


def _take_dates(figures: Figures, whens: list[When | None]) -> set[int]:
    """A label that is a whole date has been read already, with all that its column says of day and month."""
    table = figures.table
    dates = table.values.dates
    cells = ((dates == dates) & (table.roles == ROW_LABEL)).nonzero()[0][
        ::-1
    ]  # the leftmost has the last word
    days, paths = dates[cells].tolist(), table.row_paths.of_cell[cells].tolist()
    of_day = {day: When(Point(day.year, day.month, day.day), is_bare=True) for day in set(days)}
    for path, day in zip(paths, days, strict=True):
        whens[path] = of_day[day]
    return set(paths)


def _carry_headings(figures: Figures, whens: list[When | None]) -> None:
    """A period that is a section or the corner of a later head holds until the next such."""
    table, grid = figures.table, figures.table.grid
    cells = ((table.roles == SECTION) | ((table.roles == CORNER) & (grid.rows > figures.rows[0]))).nonzero()[
        0
    ]
    headings = [
        (grid.rows.item(cell), when)
        for cell in cells.tolist()
        if (when := when_in(grid.texts[cell])) and when.is_bare and when.end.year
    ]
    if not headings:
        return
    # A total that only the last section has is that of them all.
    totals = [path for path in table.row_paths.labels if path and says_only_total(path[-1])]
    is_closed = len(headings) > 1 and totals == [table.row_paths.labels[figures.row_paths[-1]]]
    for (start, when), (end, _) in pairwise([*headings, (figures.rows.item(-1) + (not is_closed), When())]):
        first, last = figures.rows.searchsorted([start, end])
        for path in set(figures.row_paths[first:last].tolist()):
            own = whens[path]
            whens[path] = completed(own, when) if own else when


def _fill_between_balances(paths: list[LabelPath], whens: list[When | None], is_dated: set[int]) -> None:
    """The rows between two balances are what changed between their dates."""
    own = [_of_row(path[-1:]) if path and when else None for path, when in zip(paths, whens, strict=True)]
    days = [at for at, when in enumerate(own) if when and when.end.day and when.end.year and not when.months]
    # A bare date is a balance too where it is one of few, as in a statement of equity.
    is_few = 3 * len(is_dated) < len(paths) and all(len(paths[at]) == 1 for at in is_dated)
    balances = [at for at in days if _BALANCE.search(paths[at][-1]) or (is_few and at in is_dated)]
    for opening, closing in pairwise([*balances, len(whens)]):
        between = _between(whens[opening], whens[closing]) if closing < len(whens) else None
        for at in range(opening + 1, closing):
            is_inherited = not (own[at] and own[at].end.year) and paths[opening][-1] in paths[at][:-1]
            if paths[at] and (is_inherited or not whens[at]):
                whens[at] = between


def _between(opening: When | None, closing: When | None) -> When | None:
    start = opening and closing and opening.end < closing.end and whole_date(*opening.end)
    if not start or not closing:
        return None
    if start.day != 1 or closing.end.day == 1:  # a balance "at 1 January" stands before that day's business
        start += timedelta(1)
    return When(closing.end, Point(start.year, start.month, start.day))
