"""What a label or a line of text says about time, and such pieces joined into an ISO 8601 period."""

from __future__ import annotations

import calendar
import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from tablemill.facts.units import LONGEST_TEXT, TEXTS_REMEMBERED
from tablemill.facts.vocabulary import words_in
from tablemill.text.locales import DAY_FIRST, MONTH_FIRST, MONTHS
from tablemill.values.dates import ERAS, date_spelling, whole_date
from tablemill.values.spelling import is_year

LAST_SHORT_YEAR = 39  # FY24 is 2024, and FY98 is 1998

_NUMBER_WORDS = dict(
    zip(
        "one two three four five six seven eight nine ten eleven twelve thirteen".split(),
        range(1, 14),
        strict=True,
    )
) | {"twenty-six": 26, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "一": 1,
    "二": 2,
    "三": 3,
    "四": 4,
    "上": 1,
    "下": 2,
}
_ENGLISH_MONTHS = frozenset("jan feb mar apr may jun jul aug sep oct nov dec".split())

_YEAR = r"(?:1[89]|20)\d\d(?![\d%]|[.,]\d)"
_DAY = r"(?:[0-3]?\d)(?!\d)"
_NTH = r"(?:st|nd|rd|th|er|e|º|\.)?"
_NAME = r"[^\W\d]{3,12}"
_LENGTH = re.compile(
    rf"\b(?:(?P<count>\d\d?|{'|'.join(_NUMBER_WORDS)})[- ](?P<of>month|week)s?(?: periods?)?"
    r"|(?P<whole>half[- ]year|year|quarter|month|exercice|geschäftsjahr)s?)"
    r" ?(?:end(?:ed|ing)\b|to\b|clos\b|zum\b)"
)
_SEVERAL_LENGTHS = re.compile(r"(?:\b(?:three|six|nine|months?|quarter)-?,? (?:and|or) )")
_PART = re.compile(
    r"(?<![^\W\d])(?:(?P<letter>[qth])(?P<after>[1-4])(?!\d(?!\d))|(?<!\d)(?P<before>[1-4])(?P<kind>[qth])(?![^\W\d])"
    rf"|(?P<nth>first|second|third|fourth|[1-4]){_NTH}[- ](?:fiscal )?"
    r"(?P<noun>quarter|qtr|quartal|trimestre|kwartaal|half|halbjahr|semestre)\b"
    r"|(?:quarter|qtr\.?) (?P<last>[1-4])\b)|第?(?P<asian>[1-4一二三四])(?:季度|四半期)|(?P<half>[上下])半年"
)
# In the order in which they are tried. A name that is no month's gives way to the next pattern.
_POINTS = [
    re.compile(rf"(?<![\d$£€#.,]){pattern}")
    for pattern in (
        r"(?P<figures>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?!\d)",
        rf"\b(?P<name>{_NAME})(?=\.?(?: ?[-–] ?| to | bis ){_NAME}\.?,? {_YEAR})",
        r"(?P<year>\d{4}) ?[年년](?: ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?)?",
        rf"(?P<day>{_DAY}){_NTH}(?: de | of |[- ])?(?P<name>{_NAME})\.?(?: de |,? ?|-)(?P<year>{_YEAR})",
        rf"\b(?P<name>{_NAME})\.? ?(?P<day>{_DAY}){_NTH},? ?(?P<year>{_YEAR})",
        rf"(?P<day>{_DAY})[- ](?P<name>{_NAME})[- ](?P<short>\d\d)$",
        rf"\b(?P<name>{_NAME})\.?(?: de |,? |[-/])?(?P<year>{_YEAR})",
        rf"\b(?P<name>{_NAME})(?:-| ?['’])(?P<short>\d\d)\b",
        rf"\b(?P<name>{_NAME})\.? (?P<day>{_DAY}){_NTH}",
        rf"(?P<day>{_DAY}){_NTH}(?: de | of |[- ])(?P<name>{_NAME})",
        rf"(?P<year>{_YEAR})(?:[-/–](?P<next>\d\d)(?!\d)| ?m(?P<month>\d\d?)\b)",
        rf"(?P<month>[01]?\d)/(?P<year>{_YEAR})",
        r"\b(?:fy|cy) ?['’]?(?P<short>\d\d)(?:[-/](?P<next>\d\d))?\b",
        rf"(?<![a-z]{{3}})(?P<year>{_YEAR})",
        r"(?<=\0) ?['’]?(?P<short>\d\d)\b",
        r"(?P<month>\d\d?)月",
    )
]
_ERA_YEAR = re.compile(rf"({'|'.join(era for era in ERAS if len(era) > 1)}) ?(\d{{1,3}}|元)(?=年)")
_TO = re.compile(r"[\0\s]*(?:[-–—−~〜～/]|to|through|thru|until|bis(?: zum)?|au?|à|al|至|から)[\0\s]*")
# A year that is not the figure's own: "due 2031", "since 2019", "2015 = 100", "at 2010 prices".
_OTHER_BEFORE = re.compile(
    r"(?:\b(?:due|matur\w+|expir\w+|since|before|prior to|pre|post|after|beyond|until|by|vs|versus"
    r"|over|than|base|(?:compared|credited) (?:to|with)|constant|chained|act|iso|no|table"
    r"|seit|depuis|gegenüber|ggü)\b|©)\W*(?:in |on )?$"
)
_OTHER_AFTER = re.compile(
    r" ?(?:=|(?:prices|dollars|notes|plan|act|(?:and|or) (?:after|later|thereafter|beyond))\b)"
)
_LEADS_IN = re.compile(
    r"(?:\b(?:at|of|on|for|in|during|fiscal|year|balances?|am|zum|au|al|im|en)|\0),? ?(?:the )?$"
)
_FOOTNOTE = re.compile(r"\(\w\)")
_OPENING = re.compile(
    r"\b(?:(?:beginning|start) of (?:the )?(?:fiscal |financial )?(?:year|period|quarter)"
    r"|(?:beginning|opening) balance)"
)
_FISCAL = re.compile(r"\b(?:fy|fiscal|financial year)|年度")
_TELLING_FIGURES = re.compile(r"[\d年月季半](?:(?<=\D)|\d{3}|[-/.]\d\d?[-/.]\d|[QqTtHh]\b|(?<=\b[QqTtHh]\d))")
_TELLING_WORDS = frozenset(MONTHS) | frozenset(
    "fy cy fiscal financial ended ending quarter qtr quartal trimestre kwartaal half halbjahr semestre months"
    " exercice geschäftsjahr beginning opening start".split()
)
_DIGIT = re.compile(r"\d")
_SAYS_NOTHING = frozenset(
    "as at of on for the in to from and year years fiscal financial calendar fy cy period end ended"
    " ending total actual actuals budget estimate estimated forecast projected provisional revised restated"
    " unaudited audited activity p r e f a b jahr année año 年 度 期".split()
)


class Point(NamedTuple):
    """Zero for what is not given."""

    year: int = 0
    month: int = 0
    day: int = 0


class When(NamedTuple):
    """What one text says. It may be a piece, as "Three months ended" and "June 30" are."""

    end: Point = Point()
    start: Point | None = None
    months: int = 0  # the length of a period that ends at `end`; -1 if it names several
    weeks: int = 0
    part: tuple[int, int] | None = None  # the first and last month of a quarter or half year
    is_fiscal: bool = False
    is_mixed: bool = False  # it names several years, or one that may not be the figure's own
    is_bare: bool = False  # the text says nothing else
    is_led: bool = False  # as by "Balance at"
    is_opening: bool = False  # "at beginning of year": when the period before closed
    may_be_month: bool = False  # 2011-12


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
    when = When(is_fiscal=bool(_FISCAL.search(text)), is_opening=bool(_OPENING.search(text)))
    if length := _LENGTH.search(text):
        when = when._replace(**_length(length, bool(_SEVERAL_LENGTHS.search(text))))
        text = _LENGTH.sub("\0", text)
    parts = {_part(found) for found in _PART.finditer(text)}
    if parts and not length:
        when, text = when._replace(part=min(parts), is_mixed=len(parts) > 1), _PART.sub("\0", text)
    found, rest = _points(text)
    words = set(words_in(rest)) - _SAYS_NOTHING
    if not found and len(words) == 1 and (month := MONTHS.get(min(words))):
        return when._replace(end=Point(0, month), is_bare=True)
    when = when._replace(is_bare=not words and not _DIGIT.search(rest))
    if not found:
        return when if length or (parts and when.is_bare) or when.is_fiscal or when.is_opening else None
    return _with_points(when, found, text)


def _length(found: re.Match[str], is_several: bool) -> dict[str, int]:
    if is_several:
        return {"months": -1}
    if found["whole"]:
        return {
            "months": {"quarter": 3, "month": 1}.get(found["whole"], 6 if "half" in found["whole"] else 12)
        }
    return {f"{found['of']}s": _NUMBER_WORDS.get(found["count"]) or int(found["count"])}


def _part(found: re.Match[str]) -> tuple[int, int]:
    nth = next(found[name] for name in ("after", "before", "nth", "last", "asian", "half") if found[name])
    number = _ORDINALS.get(nth) or int(nth)
    kind = found["letter"] or found["kind"] or found["noun"] or ""
    size = 6 if (found["half"] or kind[:1] in ("h", "s")) and number <= 2 else 3
    return size * (number - 1) + 1, size * number


def _points(text: str) -> tuple[list[tuple[int, int, When]], str]:
    """Each date, month or year with its place, and the text without them."""
    found, has_month = [], not MONTHS.keys().isdisjoint(words_in(text))
    for pattern in _POINTS:
        if not _DIGIT.search(text):
            break
        at = 0 if has_month or "name" not in pattern.groupindex else len(text)
        while match := pattern.search(text, at):
            start, at = match.span()
            if point := _point(match.groupdict(), text):
                found.append((start, at, point))
                text = text[:start] + " " * (at - start) + text[at:]
            else:
                at = start + 1
    return sorted(found, key=lambda each: each[0]), text


def _point(groups: dict[str, str | None], text: str) -> When | None:
    if figures := groups.get("figures"):
        return _in_figures(figures)
    year, month, day = (int(groups.get(name) or 0) for name in ("year", "month", "day"))
    if short := groups.get("short"):
        year = int(short) + (2000 if int(short) <= LAST_SHORT_YEAR else 1900)
    if name := groups.get("name"):
        # Other languages shorten months to English words, such as "set" and "out".
        is_month = name in MONTHS and (len(name) > 3 or name in _ENGLISH_MONTHS or len(text) < 16)
        if not is_month:
            return None
        month = MONTHS[name]
    if after := groups.get("next"):
        last = year - year % 100 + int(after) + 100 * (int(after) < year % 100)
        if last == year + 1 or int(after) > 12:
            return When(Point(last), Point(year), may_be_month=0 < int(after) <= 12 and "-" in text)
        month = int(after)
    is_possible = month <= 12 and (not day or whole_date(year or 2000, month, day))
    return When(Point(year, month, day)) if is_possible else None


def _in_figures(text: str) -> When | None:
    if not (spelling := date_spelling(text)):
        return None
    orders = (DAY_FIRST,) if spelling.has_points else (DAY_FIRST, MONTH_FIRST)
    days = {day for order in orders if (day := whole_date(*spelling.parts(text, order)))}
    if not days or (max(days).year > 2000 + LAST_SHORT_YEAR and spelling.has_short_year):
        return When(is_mixed=True)
    return When(Point(*min(days).timetuple()[:3]) if len(days) == 1 else Point(min(days).year))


def _with_points(when: When, found: list[tuple[int, int, When]], text: str) -> When:
    own = [
        (start, end, point)
        for start, end, point in found
        if not (_OTHER_BEFORE.search(text[max(start - 20, 0) : start]) or _OTHER_AFTER.match(text, end))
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


def completed(near: When, far: When) -> When:
    """The nearer, with the pieces that it lacks and the farther has."""
    end, has_detail = near.end, near.end.month or near.part or near.start
    if not end.year and not near.is_mixed:
        if far.start and has_detail:  # "March" of 2024/25 is in one year or the other
            return near._replace(is_mixed=True)
        end = end._replace(year=far.end.year)
        start = near.start and near.start._replace(year=end.year - (near.start[1:] > end[1:]))
        near = near._replace(start=start or far.start, is_mixed=far.is_mixed)
    if not has_detail and far.end.year in (0, end.year) and not far.start:
        end, near = Point(end.year, *far.end[1:]), near._replace(part=None if far.is_mixed else far.part)
    if (
        not (near.months or near.weeks or near.part)
        and end.month
        and (not has_detail or not far.end.year or far.end == end)
    ):
        near = near._replace(months=far.months, weeks=far.weeks)
    return near._replace(end=end, is_fiscal=near.is_fiscal or far.is_fiscal)


def iso_period(when: When) -> str | None:
    end = when.end
    if when.is_mixed or not end.year:
        return None
    if when.is_opening:
        return _day_before(iso_period(when._replace(is_opening=False)), when)
    if when.start:
        return f"{_iso(when.start)}/{_iso(end)}" if when.start != end else _iso(end)
    if when.part and not end.month and not when.is_fiscal:
        return f"{end.year}-{when.part[0]:02}/{end.year}-{when.part[1]:02}"
    if when.months < 0:
        return None
    if not (end.month and (when.months or when.weeks)):
        return _iso(end)
    if not end.day:
        return f"{_iso(_months_before(end, when.months - 1))}/{_iso(end)}" if when.months > 1 else _iso(end)
    if not (last := whole_date(*end)):
        return None
    before = last - timedelta(weeks=when.weeks) if when.weeks else _same_day_before(last, when.months)
    return f"{before + timedelta(1)}/{last}"


def _day_before(period: str | None, when: When) -> str | None:
    """The end of the period before, as exactly as this one's start is known."""
    if not period or (when.end.day and "/" not in period):
        return None
    start = Point(*map(int, period.partition("/")[0].split("-")))
    if start.day:
        return str(date(*start) - timedelta(1))
    if when.start and not start.month:
        return f"{start.year - 1}/{start.year}"
    return _iso(_months_before(start, 1)) if start.month else str(start.year - 1)


def _months_before(point: Point, months: int) -> Point:
    year, month = divmod(point.year * 12 + point.month - 1 - months, 12)
    return Point(year, month + 1)


def _same_day_before(day: date, months: int) -> date:
    year, month, _ = _months_before(Point(day.year, day.month), months)
    length, is_last = calendar.monthrange(year, month)[1], (day + timedelta(1)).day == 1
    return date(year, month, length if is_last else min(day.day, length))


def _iso(point: Point) -> str:
    return "-".join(f"{each:02}" for each in point if each)
