"""What each column says about time: by its headings, or by those of the columns beside it."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache, reduce
from itertools import chain, filterfalse, pairwise

from tablemill.core.table import LabelPath
from tablemill.facts.figures import DATA, Figures
from tablemill.facts.period_words import false_months, when_in
from tablemill.facts.periods import When, between, completed
from tablemill.facts.quantities import RATIO, kind_of, names_an_error
from tablemill.facts.row_periods import as_months
from tablemill.facts.vocabulary import TEXTS_REMEMBERED

MOST_CELLS_OF_A_HEAD = 40

_NAMES_A_SHARE = re.compile(r"(?:%|per ?cent(?:age)?)(?: (?:of|to) .*)?|in %|share|anteil.*", re.I)


def column_periods(figures: Figures) -> list[When | None]:
    """One for each column path. A date in a row of data above all the figures is said of its column."""
    table = figures.table
    paths = table.column_paths.labels
    words = false_months(chain.from_iterable(paths))
    whens = as_months([_of_column(tuple(filterfalse(words.__contains__, path))) for path in paths])
    above = table.roles[: table.grid.rows.searchsorted(figures.rows[0])] == DATA
    for cell in above.nonzero()[0][:MOST_CELLS_OF_A_HEAD].tolist():
        path = table.column_paths.of_cell[cell]
        if paths[path] and (when := when_in(table.grid.texts[cell])) and when.is_bare:
            whens[path] = completed(when, known) if (known := whens[path]) else when
    if any(whens):
        _fill_from_neighbours([at for at in figures.used_columns if paths[at]], paths, whens)
    return whens


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _of_column(path: LabelPath) -> When | None:
    # A heading may be cut anywhere between two lines: "Year Ended December" and "31, 2024".
    if len(path) > 1 and (joined := when_in(" ".join(path))) and not joined.is_mixed and joined.end.day:
        return joined
    whens = [when for label in reversed(path) if (when := when_in(label))]
    return reduce(completed, whens) if whens else None


def _fill_from_neighbours(used: list[int], paths: list[LabelPath], whens: list[When | None]) -> None:
    dated = {at: when for at in used if (when := whens[at]) and when.end.year}
    for left, at in pairwise(used):
        own, label = whens[at], paths[at][-1]
        if left in dated and at not in dated:
            if own and own.is_year_before:
                whens[at] = completed(own, dated[left])
            elif _NAMES_A_SHARE.fullmatch(label) or names_an_error(label):  # of the figure beside it
                whens[at] = dated[left]
    days = {at: when for at, when in dated.items() if when.end.day and not (when.months or when.start)}
    if not days or len(days) < len(dated):
        return
    headings = Counter(paths[at] for at in used)
    for at in (at for at in used if not whens[at]):
        if at < min(days) and kind_of(paths[at][-1]) == RATIO:  # a loan's rate, before its two balances
            whens[at] = max(days.values(), key=lambda when: when.end)
        elif len(days) == 2 and min(days) < at < max(days) and headings[paths[at]] == 1:
            whens[at] = between(*days.values())  # what changed from one to the other
