"""Read a column's dates: their order, their century, and whether they are dates at all."""

from __future__ import annotations

import re
from datetime import date

from tablemill.text.locales import DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from tablemill.values.columns import Column
from tablemill.values.conventions import CONFLICT, Customs, Votes
from tablemill.values.currencies import WITH_DAY_FIRST, currency_in
from tablemill.values.dates import DateSpelling, dates_in, whole_date
from tablemill.values.number_columns import names_a_code

FIRST_SHORT_YEAR_OF_1900S = 60  # from next year up to this one, either century is likely
CELLS_THAT_TELL_THE_CURRENCY = 40
MOST_YEARS_OF_RECORDS = 3  # figures such as 20-11-05 whose "years" lie further apart may be codes

_NAMES_A_DATE = re.compile(
    r"(?:(?:\w+ )?(?!to |by |per )\w+ )?(?:date|\w*datum|fecha|data|buchung(?:stag)?|valuta|wertstellung)"
    r"|date (?:paid|posted|of \w+)|posted",
    re.I,
)
_NAMES_THE_PAST = re.compile(
    r"\b(?:born|birth\w*|d\.?o\.?b|died|death|buried|married|founded|established|built"
    r"|geb(?:oren|urt\w*|oorte\w*)?|gestorben|naissance|née?|décès|nac\w+o|nasci\w+)\b",
    re.I,
)
_NAMES_THE_FUTURE = re.compile(
    r"\b(?:due|expir\w+|matur\w+|until|renewal|deadline|fällig\w*|échéance)\b", re.I
)
# The letters that languages put for day, month and year. J is a year in German and a day in French.
_STATED_ORDER = re.compile(
    r"(?<![a-z])(?:(?P<year>(?:yy|aa|åå|гг){1,2}[-/. ]?(?:mm|мм)|y[-/.]m"
    r"|jj(?:jj)?[-/. ]?mm(?=[-/. ]?(?:tt|dd)))"
    r"|(?P<day>(?:dd|tt|jj|gg|дд)[-/. ]?(?:mm|мм)|d[-/.]m[-/.]y)|(?P<month>mm[-/. ]?dd|m[-/.]d[-/.]y))",
    re.I,
)
_STATED_ORDERS = {"year": YEAR_FIRST, "day": DAY_FIRST, "month": MONTH_FIRST}
_YEAR_FIRST_SCRIPT = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_THAI = re.compile(r"[\u0e00-\u0e7f]")


def names_a_date(heading: str) -> bool:
    return bool(_NAMES_A_DATE.fullmatch(heading.partition("(")[0].strip()))


def vote_on_orders(column: Column, orders: Votes) -> None:
    open_ones = {each for each in column.counts if each.date and each.date.swappable}
    if not open_ones or column.table.grid.stored[column.cells[-1]] is not None:
        return
    if _stated_order(column) or names_a_code(column.heading):
        return
    for text, spelling in dict(zip(column.texts, column.spellings, strict=True)).items():
        if spelling in open_ones and spelling.date:
            _vote(text, spelling.date, column.place, orders)


def vote_in_prose(lines: list[str], table: int, orders: Votes) -> None:
    """A statement "from 01/03/2025 to 31/03/2025" settles the dates beneath it."""
    for line in lines:
        for text, spelling in dates_in(line):
            if spelling.swappable:
                _vote(text, spelling, (table, -1), orders)


def _vote(text: str, spelling: DateSpelling, place: tuple[int, int], orders: Votes) -> None:
    possible = [order for order in (DAY_FIRST, MONTH_FIRST) if whole_date(*spelling.parts(text, order))]
    if len(possible) == 1:
        orders.add(place, possible[0], 1)


def settled_order(column: Column, orders: Votes, customs: Customs) -> str | None:
    written = [each.date for each in column.counts if each.date and each.date.swappable]
    if stated := _stated_order(column):
        return stated
    if any(each.has_short_year for each in written):
        proved = orders.answer(column.place)
        is_east_asian = _YEAR_FIRST_SCRIPT.search(column.heading) or customs.document.order == YEAR_FIRST
        # 24/03/15 proves nothing where years come first.
        if is_east_asian or (customs.user.order == YEAR_FIRST and not customs.document.order):
            return MONTH_FIRST if proved == MONTH_FIRST else YEAR_FIRST
    if order := orders.answer(column.place):
        return order
    if written and all(each.has_points for each in written):
        return DAY_FIRST  # no country puts the month first and parts it with points
    if customs.document.order:
        return customs.document.order
    texts = (*column.table.grid.texts[:CELLS_THAT_TELL_THE_CURRENCY], column.table.title)
    currencies = set(filter(None, map(currency_in, texts)))
    return DAY_FIRST if currencies and currencies <= WITH_DAY_FIRST else customs.user.order


def read_dates(column: Column, orders: Votes, customs: Customs) -> dict[str, date | None]:
    """The date of each distinct text that may have one."""
    distinct = dict(zip(column.texts, column.spellings, strict=True))
    written = {text: spelling.date for text, spelling in distinct.items() if spelling.date}
    is_open = any(each.swappable for each in written.values())
    order = settled_order(column, orders, customs) if is_open else None
    parts = {text: _parts(text, spelling, order) for text, spelling in written.items()}
    short = {text: parts[text] for text, spelling in written.items() if spelling.has_short_year}
    if short:
        if _may_be_codes(column, written, short) or _THAI.search(column.heading) or customs.language == "th":
            parts |= dict.fromkeys(short)
        else:
            years = _centuries({each[0] for each in short.values() if each}, column.heading)
            parts |= {text: (years[each[0]], *each[1:]) for text, each in short.items() if each}
    return {text: whole_date(*each) if each and each[0] else None for text, each in parts.items()}


def _stated_order(column: Column) -> str | None:
    stated = _STATED_ORDER.search(column.heading)
    return _STATED_ORDERS[stated.lastgroup] if stated and stated.lastgroup else None


def _parts(text: str, spelling: DateSpelling, order: str | None) -> tuple[int, int, int] | None:
    """Year, month and day: the only reading that makes a date, or else the one in that order."""
    if not spelling.swappable or (order == YEAR_FIRST and spelling.has_short_year):
        return spelling.parts(text, order)
    readings = {each: spelling.parts(text, each) for each in (DAY_FIRST, MONTH_FIRST)}
    possible = {each for each in readings.values() if whole_date(*each)}
    return possible.pop() if len(possible) == 1 else readings.get(order or CONFLICT)


def _may_be_codes(
    column: Column, written: dict[str, DateSpelling], short: dict[str, tuple[int, int, int] | None]
) -> bool:
    """A "45-12-99" shows that "10-11-12" is a code too, and so does a heading such as "Sort code"."""
    figures = [text for text in short if written[text].swappable]
    if not figures or _stated_order(column):
        return False
    if names_a_code(column.heading):
        return True
    for text in figures:
        readings = (short[text], *(written[text].parts(text, order) for order in (DAY_FIRST, MONTH_FIRST)))
        if not any(each and whole_date(*each) for each in readings):
            return True
    heading = column.heading
    if "-" not in figures[0] or "dat" in heading.lower() or names_a_date(heading):
        return False
    years = [int(text[written[text].year]) for text in figures]
    is_named = _NAMES_THE_PAST.search(heading) or _NAMES_THE_FUTURE.search(heading)
    return not is_named and (len(years) < 3 or max(years) - min(years) > MOST_YEARS_OF_RECORDS)


def _centuries(years: set[int], heading: str) -> dict[int, int]:
    """Each year of two digits in full, or 0 where its century is in doubt."""
    now = date.today().year % 100
    unsure = {year for year in years if now + 1 < year < FIRST_SHORT_YEAR_OF_1900S}
    if _NAMES_THE_PAST.search(heading):
        # Beside someone born in 1935, a "20" may well be 1920.
        return {year: 1900 + year if year > now else 0 if unsure else 2000 + year for year in years}
    if _NAMES_THE_FUTURE.search(heading):
        return {year: 2000 + year if year < FIRST_SHORT_YEAR_OF_1900S else 0 for year in years}
    is_schedule = (
        min(years, default=0) <= now + 1 and len(years) == max(years, default=0) - min(years, default=0) + 1
    )
    return {
        year: 0
        if year in unsure and not is_schedule
        else year + (2000 if year < FIRST_SHORT_YEAR_OF_1900S else 1900)
        for year in years
    }
