"""The text that Excel shows for a value under a number format (ECMA-376 part 1, 18.8.31).

Names and separators are English whatever the locale: a workbook does not record the one it was seen in.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from tablemill.core.grid import POWER_SHIFT
from tablemill.readers.sheets.contents import Content, Look, new_content
from tablemill.readers.sheets.date_formats import DATE_TOKEN, EASTERN_DATE_TOKEN, date_writer

# The text; the value as the text means it, which is None for a time of day or a code such as 00417;
# and the power of ten that the format takes off.
Shown = tuple[str, float | date | None, int]

# Formats 14 and 22, and the East Asian dates, follow the viewer's locale. ISO order misleads nobody.
BUILT_IN_FORMATS = {
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59), *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([21, *range(32, 36)], "h:mm:ss"),
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["$#,##0_);($#,##0)"] * 2 + ["$#,##0.00_);($#,##0.00)"] * 2, 5)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??"], 9)),
    **dict(enumerate(["d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm"], 15)),
    22: "yyyy-mm-dd h:mm",
    **dict(enumerate(["#,##0_);(#,##0)"] * 2 + ["#,##0.00_);(#,##0.00)"] * 2, 37)),
    **dict(enumerate(['#,##0;(#,##0);"-"', '$#,##0;$(#,##0);$"-"'], 41)),
    **dict(enumerate(['#,##0.00;(#,##0.00);"-"', '$#,##0.00;$(#,##0.00);$"-"'], 43)),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
}
MAX_CODE_LENGTH = 255  # Excel's own limit
MAX_POWER = 15
STORED_DIGITS = 15

_ANY_DATE_TOKEN = f"{DATE_TOKEN}|{EASTERN_DATE_TOKEN}"
_TOKEN = re.compile(
    rf'"[^"]*"?|[\\_*].|!\.|general|(?<=[0#?.])e[+-]|{_ANY_DATE_TOKEN}|\[[^\]]*]|.', re.I | re.S
)
_LOCAL_GENERAL = re.compile("G/(?:標準|通用格式|표준)")
_IS_DATE_TOKEN = re.compile(_ANY_DATE_TOKEN, re.I).fullmatch
_IS_WESTERN_DATE_TOKEN = re.compile(DATE_TOKEN, re.I).fullmatch
_MEANS_ZERO = re.compile(r"(?:[A-Z]{0,3}[$£€¥₹]?|\w{2,3}\.?) ?[-–—－] ?[$£€¥%]?|(?i:nil|none|zero)")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_MYRIAD_DIGITS = 4
_LARGEST = 1e200  # leaves room to scale; infinity and NaN fail the test too
_PADDING = {"0": "0", "#": "", "?": " "}
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    applies: Callable[[float], bool] | None  # None for every value
    write: Callable[[float], Shown]


def number_content(value: float, code: str, look: Look, from_1904: bool = False) -> Content:
    if not abs(value) < _LARGEST:
        return Content(f"{value:.6G}", *look, "", None)
    for applies, write in _sections(code, from_1904):
        if applies is None or applies(value):
            text, stored, power = write(value)
            style = look.style | power << POWER_SHIFT
            return new_content((" ".join(text.split()), style, look.indent, "", stored))
    return new_content((_general(value), look.style, look.indent, "", value))


def number_of(stored: str) -> float | None:
    """None where a writer has stored text as a number."""
    try:
        return float(stored)
    except ValueError:
        return None


def value_of_words(value: float, text: str) -> float | None:
    """A sign or word in place of a figure, such as ** or (D), suppresses it. A dash for 0 does not."""
    return 0.0 if value == 0 and _MEANS_ZERO.fullmatch(text.strip()) else None


def text_shown(text: str, code: str) -> str:
    return text.join(_text_frame(code)) if "@" in code else text


@lru_cache(1024)
def _text_frame(code: str) -> list[str]:
    tokens = next((tokens for tokens in _split(code) if "@" in tokens), ["@"])
    # Padding around text is no indent, or each cell of an accounting format would have one.
    return "".join("\0" if t == "@" else _literal(t) for t in tokens if t[0] != "_").split("\0")


def _split(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(_LOCAL_GENERAL.sub("General", code[:MAX_CODE_LENGTH])):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


@lru_cache(1024)
def _sections(code: str, from_1904: bool) -> list[_Section]:
    if code == "General":
        return []
    parts = [tokens for tokens in _split(code or "General")[:3] if "@" not in tokens]
    usual = {2: [">=", None], 3: [">", "<", None]}.get(len(parts), [None])
    sections = []
    has_conditions = False
    for position, (tokens, sign) in enumerate(zip(parts, usual, strict=False)):
        stated = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        comparison, bound = (stated[1], float(stated[2])) if stated else (sign, 0.0)
        has_conditions |= bool(stated)
        # A section for negative numbers alone spells out its own sign.
        only_negative = (comparison in ("<", "<=") and bound <= 0) or (position == 1 and not has_conditions)
        sections.append(_Section(_test(comparison, bound), _writer(tokens, not only_negative, from_1904)))
    return sections


def _test(comparison: str | None, bound: float) -> Callable[[float], bool] | None:
    return (lambda value: _COMPARISONS[comparison](value, bound)) if comparison else None


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return {'"': token.strip('"'), "\\": token[1], "!": token[1], "_": " ", "*": "", "[": ""}.get(
        token[0], token
    )


def _writer(tokens: list[str], signed: bool, from_1904: bool) -> Callable[[float], Shown]:
    places = [i for i, token in enumerate(tokens) if token in _PADDING or token.lower() == "general"]
    # Beside digits, the letters of eras are more likely a unit, as in 0.0 g.
    if "#" not in tokens and any(map(_IS_WESTERN_DATE_TOKEN if places else _IS_DATE_TOKEN, tokens)):
        pieces = [(t, True) if _IS_DATE_TOKEN(t) else (_literal(t), False) for t in tokens]
        locale = next((t[:-1].partition("-")[2] for t in tokens if t.startswith("[$")), "")
        write_date = date_writer(pieces, locale)
        return lambda value: (*(write_date(value, from_1904) or (_general(value), None)), 0)
    if not places:
        text = "".join(map(_literal, tokens))
        return lambda value: (text, value_of_words(value, text), 0)
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    while end < len(tokens) and (tokens[end] in (",", "/", ".") or tokens[end].isdigit()):
        end += 1
    body = tokens[start:end]
    thousands = len(re.findall(r",(?=,*(?:\.|$))", "".join(token[0] for token in body)))
    body, decimals = _with_true_point(body, is_scaled=bool(thousands))
    shift = 2 * tokens.count("%") - 3 * thousands - decimals
    power = 0 if "%" in tokens or shift < -MAX_POWER else -shift
    before, after = ("".join(map(_literal, side)) for side in (tokens[:start], tokens[end:]))
    digits = _digit_writer(body)
    is_code = bool(re.search(r"^00+$|[0#]\\?[-)]", "".join(body)))

    def write(value: float) -> Shown:
        if shift:
            value = float(Decimal(repr(value)).scaleb(shift))
        text = digits(abs(value))
        minus = "-" if signed and value < 0 and text.strip("0., ") else ""
        return f"{minus}{before}{text}{after}", None if is_code else value, power

    return write


def _with_true_point(body: list[str], is_scaled: bool) -> tuple[list[str], int]:
    """Formats can divide only by thousands. To show 万 (ten thousand), they draw a point among the digits.

    This gives the format with a decimal point in its place, and the number of digits after it.
    """
    points = [i for i, token in enumerate(body) if _literal(token) == "."]
    if len(points) != 1 or body[points[0]] == ".":
        return body, 0
    decimals = sum(token in _PADDING for token in body[points[0] :])
    if decimals != _MYRIAD_DIGITS and (not is_scaled or decimals == 3):  # a code, or a mark of thousands
        return body, 0
    return [*body[: points[0]], ".", *body[points[0] + 1 :]], decimals


def _digit_writer(body: list[str]) -> Callable[[float], str]:
    if any(token.lower() == "general" for token in body):
        return _general
    if "/" in body:
        return partial(_fraction, "".join(map(_literal, body)))
    for position, token in enumerate(body):
        if token.lower() in ("e+", "e-"):
            return partial(_scientific, _Digits(body[:position]), token, body[position:].count("0"))
    return _Digits(body).write


def _general(value: float) -> str:
    """Excel turns to an exponent at 12 digits. Whole numbers keep all 15 here: many are references."""
    size = abs(value)
    if size >= 1e15 or 0 < size < 1e-9:
        return f"{value:.6G}"
    if not size % 1 or size >= 1e10:
        return str(round(value))
    return f"{value:.10g}" if size >= 1 else f"{value:.9f}".rstrip("0").rstrip(".")


class _Digits:
    """Digit placeholders around a decimal point, perhaps with literals among them."""

    def __init__(self, body: list[str]) -> None:
        point = body.index(".") if "." in body else len(body)
        self.point = "." if point < len(body) else ""
        self.whole = [token for token in body[:point] if token != ","]
        self.whole_places = sum(token in _PADDING for token in self.whole)
        self.least_digits = self.whole.count("0")
        self.is_grouped = "," in "".join(token[0] for token in body[:point]).rstrip(",")
        self.decimals = "".join(token for token in body[point + 1 :] if token in _PADDING)
        self.least_decimals = self.decimals.rfind("0") + 1
        self.step = Decimal(1).scaleb(-len(self.decimals))

    def write(self, value: float) -> str:
        # Excel rounds the 15 digits that it keeps, and halves upwards: 2.675 shows as 2.68.
        rounded = _EXACT.quantize(Decimal(f"{value:.{STORED_DIGITS}g}"), self.step)
        whole, _, decimals = format(rounded, ",f" if self.is_grouped else "f").partition(".")
        whole = whole.lstrip("0").zfill(self.least_digits)
        if len(self.whole) > self.whole_places:
            whole = self._among_literals(whole.replace(",", ""))
        return whole + self.point + decimals.rstrip("0").ljust(self.least_decimals, "0")

    def _among_literals(self, digits: str) -> str:
        pieces, left = [], list(digits)
        for token in reversed(self.whole):
            pieces.append(_literal(token) if token not in _PADDING else left.pop() if left else "")
        return "".join(left + pieces[::-1])


def _scientific(mantissa: _Digits, marker: str, exponent_digits: int, value: float) -> str:
    step = max(mantissa.whole_places, 1)  # with three places, as engineers write it
    exact = Decimal(f"{value:.{STORED_DIGITS}g}")
    exponent = exact.adjusted() // step * step if value else 0
    if _EXACT.quantize(exact.scaleb(-exponent), mantissa.step) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else marker[1].strip("-")
    digits = mantissa.write(float(exact.scaleb(-exponent)))
    return f"{digits}{marker[0]}{sign}{str(abs(exponent)).zfill(exponent_digits)}"


def _fraction(pattern: str, value: float) -> str:
    above, _, below = pattern.partition("/")
    fixed = int(below) if below.isdecimal() else 0
    nearest = Fraction(value).limit_denominator(10 ** max(len(below.strip()), 1) - 1)
    denominator = fixed or nearest.denominator
    numerator = round(Fraction(value) * fixed) if fixed else nearest.numerator
    if " " not in above.strip():
        return f"{numerator}/{denominator}"
    whole, numerator = divmod(numerator, denominator)
    return f"{whole or ''} {numerator}/{denominator}" if numerator else str(whole)
