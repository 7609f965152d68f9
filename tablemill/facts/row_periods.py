"""What each row says about time: by its labels, the section or head above it, or the balances round it."""

from __future__ import annotations

import re
from collections import Counter
from functools import reduce
from itertools import chain, pairwise

from tablemill.core.columns import take
from tablemill.core.table import LabelPath
from tablemill.facts.figures import CORNER, MOST_LABELS_READ, ROW_LABEL, SECTION, Figures
from tablemill.facts.period_words import false_months, may_state_time, when_in, when_of_date
from tablemill.facts.periods import Point, When, between, completed
from tablemill.facts.vocabulary import words_in
from tablemill.text.locales import MONTHS
from tablemill.text.total_words import says_only_total

LONGEST_BALANCE = 80  # characters; a longer label mentions the beginning of the year only in passing

_BALANCE = re.compile(
    r"\b(?:balances?|outstanding|(?:un|non-?)vested|stand|solde|saldo)\b|^(?:as )?(?:at|of) ", re.I
)
_CODE = re.compile(r"(?:[03-9]\d|2[2-9])\d\d")
_NAMES_AN_ISSUE = re.compile(
    r"\b(?:issu\w+|dated|notes|bonds?|debentures?|debt|loans?|agreement|facility)\b", re.I
)


def row_periods(figures: Figures, are_columns_dated: bool) -> list[When | None]:
    """One for each row path."""
    paths = figures.row_labels
    whens: list[When | None] = [None] * len(paths)
    dates, date_of_path = _whole_dates(figures)
    labels = set(chain.from_iterable(paths)).difference(dates)
    said = _of_labels(labels, are_columns_dated) if may_state_time("\n".join(labels)) else {}
    for label in _codes(paths) | false_months(said) if said else ():
        said.pop(label, None)
    if said := said | dates:
        whens = as_months([_of_row(path, said) for path in paths])
    for path, when in date_of_path.items():
        whens[path] = when
    if len(paths) <= MOST_LABELS_READ:
        _carry_headings(figures, whens, said)
        if said:
            _fill_between_balances(figures, whens, said, set(date_of_path))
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


def _of_labels(labels: set[str], are_columns_dated: bool) -> dict[str, When]:
    """A year in a row's label is often part of a name. It counts more readily where the columns have none."""
    found = {label: when for label in labels if (when := when_in(label))}
    said = {
        label: when
        for label, when in found.items()
        if when.is_bare
        or (
            len(label) <= LONGEST_BALANCE
            and (when.is_opening or when.is_closing or (when.is_led and when.end.month))
        )
    }
    if are_columns_dated:  # "Assets at 1 January" is what the column's year opens with
        said |= {
            label: When(is_opening=True, opens_year=True)
            for label, when in found.items()
            if when.end == (0, 1, 1) and not when.start and _closes_on_new_years_eve(found)
        }
    else:
        found = {label: when for label, when in found.items() if when.end.year and not when.is_mixed}
        wordings = Counter(map(_wording, found))  # "2023 results" and "2022 results"
        said |= {
            label: when
            for label, when in found.items()
            if when.is_led or when.end.day or wordings[_wording(label)] > 1 or _BALANCE.search(label)
            if not _NAMES_AN_ISSUE.search(label)
        }
    return said


def _codes(paths: list[LabelPath]) -> set[str]:
    """Among accounts 1000 and 4000, 2000 is no year."""
    depths = {depth for path in paths for depth, label in enumerate(path) if _CODE.fullmatch(label)}
    return {
        label for path in paths for depth in depths for label in path[depth : depth + 1] if label.isdigit()
    }


def _closes_on_new_years_eve(found: dict[str, When]) -> bool:
    """As balances do. A list of days has others too."""
    return {when.end for when in found.values() if when.end.day and not when.end.year} == {
        (0, 1, 1),
        (0, 12, 31),
    }


def _wording(label: str) -> tuple[str, ...]:
    return tuple(word for word in words_in(label) if word not in MONTHS)


def _of_row(path: LabelPath, said: dict[str, When]) -> When | None:
    if len(path) == 1:
        return said.get(path[0])
    whens = [when for label in reversed(path) if (when := said.get(label))]
    if (
        whens and (whens[0].is_opening or whens[0].is_closing) and path[-1] not in said
    ):  # the rows under a balance are not it
        whens = whens[1:]
    return reduce(_under_heading, whens) if whens else None


def _under_heading(own: When, heading: When) -> When:
    return own if own.end.day and own.end.year else completed(own, heading)


def _whole_dates(figures: Figures) -> tuple[dict[str, When], dict[int, When]]:
    """By label and by row path. They were read with all that their column says of day and month."""
    table = figures.table
    dates = table.values.dates
    cells = ((dates == dates) & (table.roles == ROW_LABEL)).nonzero()[0]
    if not len(cells):
        return {}, {}
    cells = cells[::-1]  # the leftmost has the last word
    days, texts = dates[cells].tolist(), take(table.grid.texts, cells)
    of_day = {day: when_of_date(day, text) for day, text in dict(zip(days, texts, strict=True)).items()}
    whens, paths = list(map(of_day.__getitem__, days)), table.row_paths.of_cell[cells].tolist()
    return dict(zip(texts, whens, strict=True)), dict(zip(paths, whens, strict=True))


def _carry_headings(figures: Figures, whens: list[When | None], said: dict[str, When]) -> None:
    """A period that is a section or the corner of a later head holds until another names a year."""
    table, grid = figures.table, figures.table.grid
    cells = ((table.roles == SECTION) | ((table.roles == CORNER) & (grid.rows > figures.rows[0]))).nonzero()[
        0
    ]
    headings = [
        (grid.rows.item(cell), when if when.is_bare or text in said else None)
        for cell in cells.tolist()
        if (when := when_in(text := grid.texts[cell])) and when.end.year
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
            whens[path] = _under_heading(own, when) if own and when else own or when


def _fill_between_balances(
    figures: Figures, whens: list[When | None], said: dict[str, When], is_dated: set[int]
) -> None:
    """The rows between two balances are what changed between their dates. Those after the last are of its."""
    paths = figures.row_labels
    own = {at: when for at in figures.used_rows if paths[at] and (when := said.get(paths[at][-1]))}
    own = {at: when for at, when in own.items() if when.end.year and not (when.months or when.start)}
    if len(own) == len(figures.used_rows):
        return
    # A bare date is a balance too where it is one of few, and so is a wording that recurs with other dates.
    is_few = 2 * len(own) <= len(paths) and all(len(paths[at]) == 1 for at in is_dated)
    starts = Counter(_wording(paths[at][-1])[:1] for at in own if own[at].end.day)
    balances = [
        at
        for at, when in own.items()
        if _BALANCE.search(paths[at][-1])
        or (is_few and when.end.day and starts[_wording(paths[at][-1])[:1]] > 1)
    ]
    for opening, closing in pairwise([*balances, len(whens)]):
        if closing < len(whens):
            filling = between(own[opening], own[closing])
        else:
            filling = whens[opening] if len(balances) > 1 and not own[opening].is_opening else None
        for at in range(opening + 1, closing):
            is_inherited = at not in own and paths[opening][-1] in paths[at][:-1]
            # A heading's year ends at the balance that closes it.
            is_inherited |= bool(filling and at not in own and whens[at] == whens[opening - 1])
            if paths[at] and (is_inherited or not whens[at]):
                whens[at] = filling
