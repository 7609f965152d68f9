"""What a label or a line of text says about time."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from tablemill.facts.period_dates import (
    DIGIT,
    ENGLISH_MONTHS,
    NTH,
    points_in,
)
from tablemill.facts.periods import (
    Point,
    When,
)
from tablemill.facts.vocabulary import LONGEST_TEXT, TEXTS_REMEMBERED, words_in
from tablemill.text.locales import MONTHS
from tablemill.values.dates import ERAS
from tablemill.values.spelling import is_year

_NUMBER_WORDS = dict(
    zip(
        "one two three four five six seven eight nine ten eleven twelve thirteen".split(),
        range(1, 14),
        strict=True,
    )
) | {"twenty-six": 26, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_ORDINALS = {
    word: number
    for number, words in enumerate(
        (
            "first erstes ersten premier primer primo primeiro eerste i 一 上",
            "second zweites zweiten deuxième segundo secondo tweede ii 二 下",
            "third drittes dritten troisième tercer terzo terceiro derde iii 三",
            "fourth viertes vierten quatrième cuarto quarto vierde iv 四",
        ),
        1,
    )
    for word in words.split()
}
_QUARTERS = "quarter qtr quartal trimestre kwartaal kvartal kv kwartał квартал".split()
_HALVES = "half halbjahr hj semestre halvår półrocze полугодие".split()

_LENGTH = re.compile(
    rf"\b(?:(?P<count>\d\d?|{'|'.join(_NUMBER_WORDS)})[- ](?P<of>month|week)s?(?: periods?)?"
    r"|(?P<whole>half[- ]year|year|quarter|month|exercice|geschäftsjahr)s?)"
    r" ?(?:end(?:ed|ing)\b|to\b|clos\b|zum\b)"
)
_SEVERAL_LENGTHS = re.compile(r"(?:\b(?:three|six|nine|months?|quarter)-?,? (?:and|or) )")
_PART = re.compile(
    r"(?<![^\W\d])(?:(?P<letter>[qth])(?P<after>[1-4])(?!\d(?!\d))|(?<!\d)(?P<before>[1-4])(?P<kind>[qth])(?![^\W\d])"
    rf"|(?P<nth>{'|'.join(_ORDINALS)}|[1-4]){NTH}[- ](?:fiscal )?(?P<noun>{'|'.join(_QUARTERS + _HALVES)})\b"
    rf"|(?:{'|'.join(_QUARTERS)})\.? ?(?P<last>[1-4])\b|\b(?P<months>[369])m(?= ?(?:fy|'?\d\d)))"
    r"|第?(?P<asian>[1-4一二三四])(?:季度|四半期)|(?P<half>[上下])半年|半年度"
)
_ERA_YEAR = re.compile(rf"({'|'.join(era for era in ERAS if len(era) > 1)}) ?(\d{{1,3}}|元)(?=年)")
_TO = re.compile(r"[\0\s]*(?:[-–—−~〜～/]|to|through|thru|until|bis(?: zum)?|au?|à|al|至|から)[\0\s]*")
# A year that is not the figure's own: "due 2031", "since 2019", "2015 = 100", "at 2010 prices".
_OTHER_BEFORE = re.compile(
    r"(?:\b(?:due|matur\w+|expir\w+|since|before|prior to|pre|post|after|beyond|until|by|vs|versus"
    r"|over|than|base|filing year|(?:change|growth|increase|decrease)\D* (?:from|on)"
    r"|(?:compared|credited) (?:to|with)|constant|chained|act|iso|no|table"
    r"|seit|depuis|gegenüber|ggü)\b|©)\W*(?:in |on )?$"
)
_OTHER_AFTER = re.compile(
    r" ?(?:=|(?:-base|prices|dollars|notes|plan|act|(?:and|or) (?:after|later|thereafter|beyond))\b)"
)
_LEADS_IN = re.compile(
    r"(?:\b(?:at|of|on|for|in|during|fiscal|year|balances?|am|zum|au|al|im|en)|\0),? ?(?:the )?$"
)
_FOOTNOTE = re.compile(r"\(\w\)")
_OPENING = re.compile(
    r"\b(?:(?:beginning|start) of (?:the )?(?:fiscal |financial )?(?:(?P<year>year|(?=\d{4}))|period|quarter)"
    r"|(?:beginning|opening) balance|balance\W+beginning)|期初|期首|(?P<asian_year>年初|上年年?末)"
)
_CLOSING = re.compile(r"\b(?:end of (?:the )?(?:year|period|quarter)|(?:ending|closing) balance)|期末")
_YEAR_BEFORE = re.compile(
    r"\W*(?:(?:same \w+ )?(?:prior|previous|last) year|vorjahr|vj|(?:exercice )?n-1|exercice précédent"
    r"|(?:año|ejercicio) anterior|(?:anno|esercizio) precedente|vorig jaar)\W*|上年同期.?|前年同期|前年度?"
)
_PERIOD_BEFORE = re.compile(
    r"\W*(?:(?:prior|previous|last) (?:period|quarter|month)|vorperiode)\W*|[上前]期.{0,3}"
)
_FISCAL = re.compile(r"\b(?:fy|fiscal|financial year)|(?<!半)年度")
_TELLING_FIGURES = re.compile(
    r"[\d年月季半期](?:(?<=\D)|\d{3}|[-/.]\d\d?[-/.]\d|[QqTtHhM](?:\d\d)?\b|(?<=\b[QqTtHh]\d))"
)
_TELLING_WORDS = frozenset((*MONTHS, *_QUARTERS, *_HALVES)) | frozenset(
    "fy cy fiscal financial ended ending months exercice geschäftsjahr beginning opening start"
    " end closing"
    " prior previous last vorjahr vorperiode vj anterior precedente vorig".split()
)
_SAYS_NOTHING = frozenset(
    "as at of on for the in to from and year years fiscal financial calendar fy cy period end ended"
    " average ending total"
    " actual actuals budget estimate estimated forecast projected provisional revised restated"
    " unaudited audited activity p r e f a b jahr année año exercice geschäftsjahr"
    " ejercicio esercizio 年 度 期".split()
)


def may_state_time(text: str) -> bool:
    """Rules out nearly all texts quickly, and may be given many at once."""
    return bool(_TELLING_FIGURES.search(text)) or not _TELLING_WORDS.isdisjoint(words_in(text))


@lru_cache(maxsize=TEXTS_REMEMBERED)
def when_in(text: str) -> When | None:
    if is_year(text):  # as most are
        return When(Point(int(text[:4])), is_bare=True)
    if not may_state_time(text):
        return None
    text = _FOOTNOTE.sub("", text[-LONGEST_TEXT:].casefold())
    if not text.isascii():
        text = _ERA_YEAR.sub(lambda era: str(ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    if _YEAR_BEFORE.fullmatch(text):
        return When(is_year_before=True, is_bare=True)
    if _PERIOD_BEFORE.fullmatch(text):
        return When(is_mixed=True, is_bare=True)
    when = When(is_fiscal=bool(_FISCAL.search(text)), is_closing=bool(_CLOSING.search(text)))
    if opening := _OPENING.search(text):
        when = when._replace(is_opening=True, opens_year=opening.lastgroup is not None)
    if "月期" in text:  # Japan names a fiscal year by its last month
        when = when._replace(is_fiscal=True, months=12)
        text = re.sub(r"\d+月期", "", text) if _PART.search(text) else text
    if length := _LENGTH.search(text):
        months, weeks = (-1, 0) if _SEVERAL_LENGTHS.search(text) else _length(length)
        when = when._replace(months=months, weeks=weeks)
        text = _LENGTH.sub("\0", text)
    parts = {_part(found) for found in _PART.finditer(text)}
    if parts and not length:
        when, text = when._replace(part=min(parts), is_mixed=len(parts) > 1), _PART.sub("\0", text)
    found, rest = points_in(text)
    words = set(words_in(rest)) - _SAYS_NOTHING
    if not found and len(words) == 1 and (month := MONTHS.get(min(words))):
        return when._replace(end=Point(0, month), is_bare=True)
    when = when._replace(is_bare=not words and not DIGIT.search(rest))
    if not found:
        is_piece = length or (parts and when.is_bare) or when.is_fiscal or when.is_opening or when.is_closing
        return when if is_piece else None
    return _with_points(when, found, text)


def when_of_date(day: date, text: str) -> When:
    """Of a cell that was read as a date. A workbook stores "Jan-2024" as the first of January."""
    if day.day == 1 and (shown := when_in(text)) and shown.end == (day.year, day.month, 0):
        return shown
    return When(Point(day.year, day.month, day.day), is_bare=True)


def false_months(labels: Iterable[str]) -> set[str]:
    """Other languages shorten months to words such as "Out" and "Pro". They are months only among others."""
    months = {label: month for label in labels if (month := MONTHS.get(label.casefold().rstrip(".")))}
    if len(set(months.values())) > 2:
        return set()
    return {label for label in months if len(label) <= 3 and label.casefold() not in ENGLISH_MONTHS}


def _length(found: re.Match[str]) -> tuple[int, int]:
    """In months, or else in weeks."""
    if whole := found["whole"]:
        return {"quarter": 3, "month": 1}.get(whole, 6 if "half" in whole else 12), 0
    count = _NUMBER_WORDS.get(found["count"]) or int(found["count"])
    return (count, 0) if found["of"] == "month" else (0, count)


def _part(found: re.Match[str]) -> tuple[int, int]:
    nth = next(filter(None, found.group("after", "before", "nth", "last", "asian", "half")), None)
    if not nth:  # the first months of the year
        return 1, int(found["months"] or 6)
    number = _ORDINALS.get(nth) or int(nth)
    kind = found["letter"] or found["kind"] or found["noun"] or ""
    size = 6 if (found["half"] or kind in ("h", *_HALVES)) and number <= 2 else 3
    return size * (number - 1) + 1, size * number


def _with_points(when: When, found: list[tuple[int, int, When]], text: str) -> When:
    own = [
        (start, end, point)
        for start, end, point in found
        if not (_OTHER_BEFORE.search(text[max(start - 40, 0) : start]) or _OTHER_AFTER.match(text, end))
    ]
    if not own:
        return when._replace(is_bare=False)
    first, last = own[0][2], own[-1][2]
    when = when._replace(end=last.end, start=last.start, may_be_month=last.may_be_month)
    when = when._replace(
        is_led=bool(_LEADS_IN.search(text[: own[0][0]])), is_mixed=when.is_mixed or last.is_mixed
    )
    if len(found) == 2 and _TO.fullmatch(text[found[0][1] : found[1][0]]):
        start, end = found[0][2].end, found[1][2].end
        if not end.year:
            end = end._replace(year=start.year and start.year + (start[1:] > end[1:]))
        if not start.year:
            start = start._replace(year=end.year - (start[1:] > end[1:]) if end.year else 0)
        return when._replace(start=start, end=end, is_mixed=start > end or bool(when.part))
    if len({point[:2] for _, _, point in own}) > 1:
        days = {point.end[1:] for _, _, point in own if point.end.month}
        shared = Point(0, *days.pop()) if len(days) == 1 else Point()
        if len({point.end.year for _, _, point in own} - {0}) == 1 and shared.month:  # "June 30, fiscal 2024"
            return when._replace(end=shared._replace(year=first.end.year or last.end.year))
        return when._replace(end=shared, start=None, is_mixed=True)
    return when
