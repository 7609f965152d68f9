"""The spellings of numbers: signs, grouping, decimal marks and units."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import filterfalse
from math import nan

from tablemill.text.locales import SCALES
from tablemill.values.currencies import CURRENCY, currency_of

MAX_DIGITS = 15  # what a double holds exactly; longer runs are identifiers

# What else a spelling may be, which only its column can rule out.
BRACKETED_YEAR = "bracketed year"  # (2000)
OPEN_RANGE = "open range"  # 500-
PADDED = "padded"  # 000123.45, or the account 0410.10
TRIANGLE = "triangle"  # ▲120: a loss in Japan, and a rise elsewhere
CREDIT, DEBIT = "credit", "debit"  # 20.00 CR, whose sign depends on whose account it is

# Beside a currency, and only there, these are scales too.
SCALE_LETTERS = {"k": 3, "m": 6, "mm": 6, "mn": 6, "mill": 6, "b": 9, "md": 9, "bln": 9, "tn": 12, "cr": 7}

# A closed list, because any word would make a number of "12 Downing" and "3 May".
MEASURE = (
    r"(?:[%‰％]|pp|bps?|per ?cent|[kcmµμn]?m[²³2]?|[kmµμ]?g|[mµμ]?[lL]|[kMGT]?Wh?|[kMG]?Hz"
    r"|[kKMGT]i?B|[km]?V|mAh|acres|mi|miles|ft|sq ?(?:ft|mi|km)|lbs?|oz|hp|cc"
    r"|km/h|mph|m/s|rpm|[kM]?Pa|psi|k?cal|kJ|dB|ppm|°\s?[CF]?|ha"
    r"|t|tonnes|tons|ms|sec|min|h|hrs?|seconds?|minutes?|hours?|days?|weeks?|months?|years?|yrs?)"
)
_SIGN = r"[-+−–‐‑－]"
_NUMBER = re.compile(
    rf"(?P<open>\( ?)?(?P<sign>{_SIGN} ?|[△▲] ?)?"
    rf"(?:(?P<before>{CURRENCY}|%) ?(?P<open2>\( ?)?(?P<sign2>{_SIGN} ?)?)?"
    r"(?P<digits>(?:\d[\d.,'’ ]*|\.)?\d)(?P<exponent>[eE][-+]?\d{1,3})?"
    r"(?:(?P<minus> ?[-−](?!\S))|(?<=[.,]\d\d) ?\+|[.,][-–]|/-)?(?P<close> ?\))?"
    r" ?(?P<after>[^\d()*†‡]{1,24}?2?)??(?P<close2> ?\))?(?: ?[*†‡]+)?"
)
_MEASURE, _CURRENCY = re.compile(MEASURE), re.compile(CURRENCY)
_SCALED = re.compile(rf"(?P<word>[^\W\d]+?)\.? ?(?:(?P<currency>{CURRENCY})|(?<= )(?P<measure>{MEASURE}))?")
_SIDE = re.compile(rf"(?:(?P<currency>{CURRENCY}) )?(?P<side>CR|Cr|cr|DR|Dr|dr|DB|OD|[CDHS])\.?")
_GROUPED = r"(?:\d{{1,3}}(?:{0}\d{{3}})+|\d{{1,2}}(?:{0}\d\d)+{0}\d{{3}})"  # the second is India's
_WITH_MARK = {
    mark: re.compile(rf"(?:\d*|{'|'.join(_GROUPED.format(group) for group in groups)})(?:[{mark}]\d+)?")
    for mark, groups in ((".", (",", "['’]")), (",", (r"\.", "['’]")))
}
_SPACED = re.compile(r"\d{1,3}(?: \d{3})+(?:([.,])\d+)?")
_LIKE_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{3}){3}")
_PADDED = re.compile(r"0\d{3,}[.,]\d\d")
# Full-width, Arabic and Persian figures. Like the apostrophe, the Arabic ٬ is never a decimal mark.
_NARROW = str.maketrans("０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹．，٫٬٪", "0123456789" * 3 + ".,.'%")
_MYRIADS = re.compile(r"(?:[\d,]{1,5}[兆億亿万萬]){1,3}[\d,]{0,5}(?P<currency>[円元])?")
_MYRIAD = re.compile(r"([\d,]+)([兆億亿万萬]?)")
_ESTIMATE = re.compile(r"(?P<estimate>.+?) ?(?:±|\+/[-−]) ?[\d.,]+ ?(?P<after>\D*)")


@dataclass(frozen=True, slots=True, eq=False)
class NumberSpelling:
    figures: slice | None  # None for a number in several parts, as 1億2345万 is
    separators: str = ""  # each once, in the order in which they first stand
    negative: bool = False
    unit: str | None = None  # as printed
    mark: str | None = ""  # the decimal mark that the spelling proves; "" if none is needed, None if open
    certain: bool = True  # False where one separator is all the proof: "1,2" may be a list, "1.2" a clause
    caveat: str | None = None
    power: int = 0  # of the scale that is printed with it
    currency: str | None = None
    measure: str | None = None  # any other unit
    last_group: int = 0  # how many digits follow the last separator
    is_bare: bool = False  # its text is the figures and no more, in ASCII

    def decimals(self, mark: str) -> int:
        return self.last_group if self.separators.endswith(mark) else 0

    def reader(self, mark: str) -> Callable[[str], float]:
        """Reads any text of this spelling under the given decimal mark, or gives NaN."""
        figures, sign = self.figures, -1.0 if self.negative else 1.0
        if figures is None:
            return _read_myriads
        changes = [(each, "." if each == mark else "") for each in self.separators]
        changes = [(old, new) for old, new in changes if old != new]
        if self.is_bare and not changes and not self.negative:
            return float

        def read(text: str) -> float:
            text = text[figures] if text.isascii() else text[figures].translate(_NARROW)
            for old, new in changes:
                text = text.replace(old, new)
            try:
                return sign * float(text) + 0.0  # which makes -0.0 plain zero
            except ValueError:
                return nan

        return read


def number_spelling(text: str) -> NumberSpelling | None:
    """How to read a number from this text and from any other with the same pattern of digits."""
    match = _NUMBER.fullmatch(text if text.isascii() else text.translate(_NARROW))
    if not match:
        parts = _MYRIADS.fullmatch(text)
        unit = parts["currency"] if parts else None
        return NumberSpelling(None, unit=unit, currency=unit and currency_of(unit)) if parts else None
    digits = match["digits"]
    if _is_malformed(match) or _is_identifier(match) or not (marks := _possible_marks(digits)):
        return None
    stops = digits.count(".") + digits.count(",")
    sign = match["sign"] or match["sign2"] or match["minus"]
    plain = NumberSpelling(
        figures=slice(match.start("digits"), max(match.end("digits"), match.end("exponent"))),
        separators="".join(dict.fromkeys(filterfalse(str.isdecimal, digits))),
        negative=sign[0] != "+" if sign else bool(match["open"] or match["open2"]),
        mark="" if not stops else marks if len(marks) == 1 else None,
        certain=stops > 1 or " " in digits,
        caveat=_caveat(match),
        last_group=len(re.split(r"\D", digits)[-1]),
        is_bare=digits == text and text.isascii() and stops < 2,
    )
    return _with_units(plain, match["before"], (match["after"] or "").strip())


def estimate_spelling(text: str) -> NumberSpelling | None:
    """That of the 20.3 in `20.3 ± 6.0`."""
    match = _ESTIMATE.fullmatch(text)
    if not match:
        return None
    estimate, after = match["estimate"], match["after"].rstrip("*†‡ ")
    written = number_spelling(f"{estimate} {after}" if after and estimate[-1].isdecimal() else estimate)
    return written and replace(written, is_bare=False)


def _with_units(plain: NumberSpelling, before: str | None, after: str) -> NumberSpelling | None:
    currency = currency_of(before) if before and before != "%" else None
    unit = " ".join(filter(None, (before, after))) or None
    if not after:
        return replace(plain, unit=unit, currency=currency, measure="%" if before == "%" else None)
    if _CURRENCY.fullmatch(after):
        return replace(plain, unit=unit, currency=currency_of(after))
    if (sided := _SIDE.fullmatch(after)) and (plain.last_group == 2 or len(sided["side"]) == 2):
        currency = currency_of(sided["currency"]) if sided["currency"] else currency
        caveat = CREDIT if sided["side"][0] in "CcH" else DEBIT
        return None if plain.negative else replace(plain, unit=unit, currency=currency, caveat=caveat)
    if scaled := _SCALED.fullmatch(after):
        currency = currency_of(scaled["currency"]) if scaled["currency"] else currency
        word = scaled["word"].casefold()
        if power := SCALES.get(word) or (SCALE_LETTERS.get(word) if currency or word == "mn" else None):
            return replace(plain, unit=unit, currency=currency, measure=scaled["measure"], power=power)
    # Pence and multiples, where decimals show that they are not "1080p" or "4x".
    if _MEASURE.fullmatch(after) or (after in ("p", "x", "×") and plain.mark):
        return replace(plain, unit=unit, currency=currency, measure=after)
    return None


def _read_myriads(text: str) -> float:
    parts = _MYRIAD.findall(text)
    return sum(float(digits.replace(",", "") or nan) * 10 ** SCALES.get(scale, 0) for digits, scale in parts)


def _caveat(match: re.Match[str]) -> str | None:
    digits = match["digits"]
    if _PADDED.fullmatch(digits):
        return PADDED
    if (match["sign"] or " ")[0] in "△▲":
        return TRIANGLE
    if match["before"] or match["after"] or not digits.isdecimal():
        return None
    return OPEN_RANGE if match["minus"] else BRACKETED_YEAR if match["open"] and len(digits) == 4 else None


def _possible_marks(digits: str) -> str:
    if " " in digits:
        spaced = _SPACED.fullmatch(digits)
        return (spaced[1] or ".,") if spaced else ""
    if _LIKE_IP_ADDRESS.fullmatch(digits):
        return ".,"  # unreadable with a point, so it is a number only among decimal commas
    if digits[:2] in ("0.", "0,"):
        return digits[1] if digits[2:].isdecimal() else ""
    return "".join(mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits))


def _is_malformed(match: re.Match[str]) -> bool:
    opened, closed, signs = (
        sum(match[group] is not None for group in groups)
        for groups in (("open", "open2"), ("close", "close2"), ("sign", "sign2", "minus"))
    )
    return opened != closed or opened > 1 or signs > 1


def _is_identifier(match: re.Match[str]) -> bool:
    digits, exponent = match["digits"], match["exponent"]
    whole = digits.isdecimal()
    if digits[0] == "0" and digits[1:2].isdecimal():
        return not _PADDED.fullmatch(digits)
    if exponent and (len(exponent.lstrip("eE+-")) > 2 or (whole and exponent[1].isdecimal())):
        return True  # "12E3" is a part number
    if match["sign"] and match["sign"][0] == "+" and not match["after"] and len(digits) > 8:
        return digits.replace(" ", "").isdecimal()  # a telephone number
    # Digits after the mark may run on: programs print 0.30000000000000004.
    return sum(map(str.isdecimal, re.sub(r"[.,](\d{4,}|\d\d?)$", "", digits))) > MAX_DIGITS
