"""Read a column's numbers, with what the column, its heading and its neighbours say of each spelling."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import nan
from operator import call

from tablemill.core.table import Form
from tablemill.text.locales import CODES_WITH_THREE_DECIMALS, SCALES
from tablemill.values import numbers
from tablemill.values.columns import Column, Texts
from tablemill.values.conventions import CONFLICT, Customs, Votes
from tablemill.values.currencies import DECIMAL_MARKS, currency_in
from tablemill.values.numbers import NumberSpelling
from tablemill.values.spelling import CODE, FIGURES, Spelling, is_year

Reader = Callable[[str], float]

CELLS_THAT_MAY_STATE_UNITS = 20

_NAMES_A_CODE = re.compile(
    r"\b(?:(?:post|zip|bar|sort)?code|id|zip|(?:tele)?phone|tel|fax|isbn|ean|sku|ref|reference|plz|blz|bsb"
    r"|(?:account|invoice|transaction|order|serial|registration|payment|(?:tele)?phone|vat)"
    r" (?:number|no))\W*$",
    re.I,
)
_NAMES_A_BALANCE = re.compile(r"balance|saldo|solde|kontostand", re.I)
_NAMES_AN_AMOUNT = re.compile(
    rf"{_NAMES_A_BALANCE.pattern}|amount|betrag|umsatz|montant|import[eo]|valor", re.I
)
_NAMES_A_RATE = re.compile(r"/|\b(?:per|pro|par|por|je|rate|kurs|taux|index)\b|000", re.I)
_CONTINENTAL_UNIT_LINE = re.compile(
    r"\b(?:mio|mrd|tsd|tausend|milliers|miles|millones|migliaia|milioni|milhares|milhões|duizenden|x)\.?"
    r" (?:d[ei'] ?)?(?:€|eur)|\bT(?:€|EUR)|(?:€|euro) ?/ ?(?:000|m)\b|x 1\.000",
    re.I,
)
_JAPANESE = re.compile(r"[ぁ-ヿ円期]|年度")


def names_a_code(heading: str) -> bool:
    return bool(_NAMES_A_CODE.search(heading[-40:]))


def names_a_balance(heading: str) -> bool:
    return bool(_NAMES_A_BALANCE.search(heading))


def vote_on_marks(column: Column, marks: Votes) -> None:
    """Labels have no say on decimals, being often clause numbers; nor has text made from a stored value."""
    if not column.table.is_data[column.cells[-1]] or column.table.grid.stored[column.cells[-1]] is not None:
        return
    for spelling, count in column.counts.items():
        if (written := spelling.number or spelling.estimate) and written.mark:
            marks.add(column.place, written.mark, count)


def read_numbers(column: Column, marks: Votes, customs: Customs) -> tuple[list[float], dict[Spelling, Form]]:
    """Each cell's figure or NaN, and the form of each spelling that has one."""
    readers: dict[Spelling, Reader] = dict.fromkeys(column.counts, _no_number)
    forms = {}
    stray, settled = marks.stray(column.place, len(column.cells)), None
    for spelling in column.counts:
        written = spelling.number or spelling.estimate
        if written and written.caveat:
            written = _despite_caveat(written, column, customs)
        if not written or (stray and written.mark == stray and not written.certain):
            continue
        if written.mark is None:
            settled = settled or _open_mark(column, marks, customs)
        mark = settled if written.mark is None else written.mark or "."
        if mark != CONFLICT:
            readers[spelling], forms[spelling] = _reading(written, mark)
            if written.caveat == numbers.BRACKETED_YEAR and not _has_amounts(column):
                readers[spelling] = _unless_year(readers[spelling])
    if not forms:
        return [], forms
    _drop_codes(column, readers)
    return list(map(call, map(readers.__getitem__, column.spellings), column.texts)), forms


@lru_cache(maxsize=2**12)
def _reading(written: NumberSpelling, mark: str) -> tuple[Reader, Form]:
    form = Form(written.unit, written.power, written.currency, written.measure, written.decimals(mark))
    return written.reader(mark), form


def _no_number(text: str) -> float:
    return nan


def _unless_year(reader: Reader) -> Reader:
    return lambda text: nan if is_year(text.strip("() ")) else reader(text)


def _open_mark(column: Column, marks: Votes, customs: Customs) -> str:
    """The decimal mark of figures such as 12.500, which can be read with either."""
    proved = marks.answer(column.place)
    if marks.by_column.get(column.place):
        return proved or CONFLICT
    written = {each: each.number for each in column.counts if each.number and each.number.mark is None}
    currencies = {each.currency for each in written.values() if not each.power} - {None}
    currency = next(iter(currencies)) if len(currencies) == 1 else _currency_of_heading(column.heading)
    separators = {each.separators for each in written.values()}
    said = proved or customs.document.mark or DECIMAL_MARKS.get(currency or "")
    if not proved and separators == {"."} and _has_continental_unit_line(column.table):
        return ","
    said = said or customs.user.mark
    if len(separators) != 1 or not _looks_whole(column, currency, texts := column.texts_of(set(written))):
        return said or "."
    implied = "," if separators == {"."} else "."
    if said in (None, implied) or (said == CONFLICT and not proved):
        return implied
    # A price may have three decimals after all, as that of fuel has. It then seldom ends in zero.
    if all(re.search(r"0\D*$", text) for text in texts):
        return CONFLICT if proved else implied
    return proved or CONFLICT


def _has_continental_unit_line(table: Texts) -> bool:
    """Who writes "in Mio. €" or "miles de euros" writes decimal commas too."""
    lines = " ".join([table.title, *table.grid.context[-2:], *table.grid.texts[:CELLS_THAT_MAY_STATE_UNITS]])
    return bool(_CONTINENTAL_UNIT_LINE.search(lines))


def _looks_whole(column: Column, currency: str | None, open_texts: list[str]) -> bool:
    """Money does not have three decimals. Nor does one column print both 980 and a padded 12.500."""
    if currency:
        return currency not in CODES_WITH_THREE_DECIMALS
    has_whole = any(n and not n.separators and n.last_group == 3 for n in (s.number for s in column.counts))
    return has_whole and any(text.endswith("0") for text in open_texts)


def _currency_of_heading(heading: str) -> str | None:
    """Unless its amounts are rates, or in millions, which may well have three decimals."""
    currency = currency_in(heading)
    if not currency or _NAMES_A_RATE.search(heading):
        return None
    words = re.findall(r"[^\W\d]+", heading.casefold())
    return None if any(word in SCALES or word in numbers.SCALE_LETTERS for word in words) else currency


def _despite_caveat(written: NumberSpelling, column: Column, customs: Customs) -> NumberSpelling | None:
    """The spelling as its column shows it to be meant, or None if it may be no number."""
    if written.caveat == numbers.OPEN_RANGE:
        has_ranges = any(each.kind in (CODE, FIGURES) for each in column.counts)
        return written if _has_amounts(column) and not has_ranges else None
    if written.caveat == numbers.PADDED:
        is_padded = any(text.lstrip("-+").startswith("00") for text in column.texts)
        return written if is_padded and not names_a_code(column.heading) else None
    if written.caveat == numbers.TRIANGLE:
        words = " ".join([column.heading, column.table.title, *column.table.grid.texts[:50]])
        return written if customs.language == "ja" or _JAPANESE.search(words) else None
    return _with_side(written, column) if written.caveat in (numbers.CREDIT, numbers.DEBIT) else written


def _with_side(written: NumberSpelling, column: Column) -> NumberSpelling | None:
    """A debit is negative. A credit is positive, unless it is the exception in a list of charges."""
    side = (written.unit or "").split()[-1].rstrip(".")
    counts = {None: 0, numbers.CREDIT: 0, numbers.DEBIT: 0}
    for spelling, count in column.counts.items():
        if spelling.number and spelling.number.caveat in counts:
            counts[spelling.number.caveat] += count
    if len(side) == 1 and not _NAMES_AN_AMOUNT.search(column.heading):
        return None  # 36.50 C
    is_account = counts[numbers.DEBIT] or names_a_balance(column.heading)
    if side in ("Cr", "cr") and not is_account:  # in India, crore
        is_crore = written.currency in ("INR", "Rs") and not _NAMES_AN_AMOUNT.search(column.heading)
        return replace(written, power=SCALES["crore"]) if is_crore else None
    negative = written.caveat == numbers.DEBIT or (not is_account and counts[None] > counts[numbers.CREDIT])
    unit = " ".join((written.unit or "").split()[:-1]) or None
    return replace(written, negative=negative, unit=unit)


def _has_amounts(column: Column) -> bool:
    """Whether it holds numbers that are no years, and would write two thousand as 2000."""
    written = [each.number for each in column.counts if each.number]
    if any(each.mark is None for each in written):
        return False
    with_numbers = column.texts_of({each for each in column.counts if each.number})
    return sum(not is_year(text.strip("()-− ")) for text in with_numbers[:100]) > (len(with_numbers) == 1)


def _drop_codes(column: Column, readers: dict[Spelling, Reader]) -> None:
    """Runs of digits that their heading, or a like run with a leading zero, shows to be identifiers."""
    padded = {each.bare_digits for each in column.counts if each.kind == CODE}
    is_named = names_a_code(column.heading)
    for spelling in column.counts if is_named or padded else ():
        if spelling.bare_digits and (is_named or spelling.bare_digits in padded):
            readers[spelling] = _no_number
