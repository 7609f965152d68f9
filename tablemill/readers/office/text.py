"""Runs and paragraphs as HTML, in the terms that all the formats share."""

from __future__ import annotations

import re
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

POINTS_PER_EM = 11  # the usual size of text; only differences of indent matter
SPACE_EMS, TAB_EMS = 0.25, 2.0
UNKNOWN_SIGN = "\ufffd"  # leaving a sign out could join two numbers, or lose a minus
MAX_SPELT_NUMBER = 3999  # the largest in Roman figures

_AS_IN_ASCII = " !#%&()*+,./0123456789:;<=>?[]~"
# What the codes of symbol fonts show, as far as tables use them.
_SYMBOLS = {
    font: dict(zip(codes, signs, strict=True))
    for font, codes, signs in (
        (
            "wingdings",
            " \xfc\xfb\xfe\xfdx\xa8opqr\xa1\xa7\x9fln\xd8\xe0\xe1\xe2\xe9\xea",
            " ✓✗☑☒☒☐☐☐☐☐○▪•●■➢→↑↓↑↓",
        ),
        ("wingdings 2", " PORQST\xa3*\x97\x98\x99", " ✓✗☑☒☒☒☐☐•●○"),
        (
            "symbol",
            _AS_IN_ASCII + "abcdefghiklmnopqrstuwxyzDSW-\xa3\xb3\xb4\xb7\xb8\xb9\xbb\xa5\xad\xae\xaf\xd6°±",
            _AS_IN_ASCII + "αβχδεφγηικλμνοπθρστυωξψζΔΣΩ−≤≥×•÷≠≈∞↑→↓√°±",
        ),
    )
}
_ROMAN = {
    1000: "M", 900: "CM", 500: "D", 400: "CD", 100: "C", 90: "XC", 50: "L", 40: "XL", 10: "X", 9: "IX",
    5: "V", 4: "IV", 1: "I",
}  # fmt: skip
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,20})(pt|mm|cm|in|pc|pi|px)?")
_POINTS = {"pt": 1, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pc": 12, "pi": 12, "px": 0.75}


class Look(NamedTuple):
    bold: bool = False
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    capitals: bool = False
    link: str = ""
    is_picture: bool = False  # the text describes a picture


UNDESCRIBED = "image"  # a description that the HTML reader takes for none
PLAIN, PICTURE = Look(), Look(is_picture=True)
FOOTNOTE_MARK = Look(raised=True, link="#note")  # a raised link is a mark, even after `m` or `10`
Run = tuple[str, Look]


class Paragraph(NamedTuple):
    html: str  # empty where nothing is shown
    attributes: str  # its indent and alignment, for the element that holds it
    boxes: str = ""  # the text boxes that are anchored in it


def paragraph(runs: list[Run], indent: float, alignment: str, boxes: str = "") -> Paragraph:
    """`indent` is in points, and `alignment` is "center", "right" or nothing."""
    if len(runs) > 1:  # editing splits text into runs at any letter
        runs = [("".join([text for text, _ in same]), look) for look, same in groupby(runs, itemgetter(1))]
    ems = indent / POINTS_PER_EM
    while runs and (text := runs[0][0])[:1] in " \t\n\xa0":
        lead = text[: len(text) - len(text.lstrip())]
        ems += SPACE_EMS * len(lead) + (TAB_EMS - SPACE_EMS) * lead.count("\t")
        runs[:1] = [(text.lstrip(), runs[0][1])] if text.strip() else []
    attributes = f" align={alignment}" if alignment else ""
    if ems > 0 and runs:
        attributes += f" style=padding-left:{ems:.2f}em"
    return Paragraph("".join([_run_html(text, look) for text, look in runs]), attributes, boxes)


def _run_html(text: str, look: Look) -> str:
    if look.is_picture:
        return f'<img alt="{escape(text)}">'
    html = escape(text.upper() if look.capitals else text, False).replace("\t", "<br>").replace("\n", "<br>")
    if look == PLAIN:
        return html
    if look.link:
        html = f'<a href="{escape(look.link)}">{html}</a>'
    for tag, is_set in (("b", look.bold), ("sup", look.raised), ("sub", look.lowered), ("s", look.struck)):
        if is_set:
            html = f"<{tag}>{html}</{tag}>"
    return html


def plain_text(runs: list[Run]) -> str:
    return " ".join("".join([text for text, look in runs if not look.is_picture]).split())


def in_font(text: str, font: str) -> str:
    """A symbol font shows signs for the codes of letters, which may be moved up to U+F000."""
    signs = _SYMBOLS.get(font.lower())
    if signs is None:
        return text
    codes = (chr(ord(code) - 0xF000) if "\uf000" <= code <= "\uf0ff" else code for code in text)
    return "".join([signs.get(code, UNKNOWN_SIGN) if code <= "\xff" else code for code in codes])


def bullet(sign: str) -> str:
    """Most bullets are codes of a symbol font."""
    return sign if sign in ("", "-", "–", "☐", "☑", "☒", "✓") else "•"


def spelt(number: int, style: str) -> str:
    """`style` shows how one is written: 1, 01, a, A, i or I."""
    if style in ("a", "A") and 0 < number <= MAX_SPELT_NUMBER:
        return chr(ord(style) + (number - 1) % 26) * ((number + 25) // 26)
    if style in ("i", "I") and 0 < number <= MAX_SPELT_NUMBER:
        roman = ""
        for worth, figures in _ROMAN.items():
            count, number = divmod(number, worth)
            roman += figures * count
        return roman if style == "I" else roman.lower()
    return str(number).zfill(2 if style == "01" else 1)


def points(length: str | None, bare_unit: float = 1) -> float:
    """A length with its unit, or a bare number in `bare_unit` points. Anything else is none."""
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS.get(match[2], bare_unit) if match else 0.0
