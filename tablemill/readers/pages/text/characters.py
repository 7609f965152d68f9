"""What kind of character each glyph is, and repairs to the codes that fonts give."""

from __future__ import annotations

import unicodedata

import numpy as np

from tablemill.readers.pages.page import (
    DINGBATS,
    TEX_SYMBOLS,
    WEBDINGS,
    WINGDINGS,
    WINGDINGS_2,
    WINGDINGS_3,
    ZAPF,
    Flags,
    Indexes,
)

TICKED, UNTICKED = "☒", "☐"
UNKNOWN, MINUS = 0xFFFD, 0x2212

GARBLED_SHARE = 0.25  # of rare signs; real pages, even of code or money, have under half as many
_RARE_SIGNS = list(b"!\"#$%&'*+;<=>?@")

KIND_COUNT = 14
LOWER, UPPER, LETTER, DIGIT, STOP, COMMA, COLON, DASH, OPEN, CLOSE, OPERATOR, UNIT, BULLET, OTHER = range(14)

_BY_CATEGORY = {
    "Ll": LOWER, "Lu": UPPER, "Lo": LETTER, "Mn": LETTER, "Mc": LETTER, "Nd": DIGIT, "Pd": DASH,
    "Ps": OPEN, "Pe": CLOSE, "Sm": OPERATOR, "Sc": UNIT, "So": BULLET,
}  # fmt: skip
_BY_CHARACTER = {".?!。…": STOP, ",;、": COMMA, ":": COLON, "−": DASH, "%‰°": UNIT, "•◦‣·": BULLET}
_TABULATED = 0x3040  # from here on, nearly all characters are letters without case


def _kinds() -> Indexes:
    table = np.array([_BY_CATEGORY.get(unicodedata.category(chr(c)), OTHER) for c in range(_TABULATED + 1)])
    for characters, kind in _BY_CHARACTER.items():
        table[list(map(ord, characters))] = kind
    table[0x391:0x3CA] = OPERATOR  # Greek letters mostly stand in formulas
    table[_TABULATED] = LETTER
    return table.astype(np.int8)


_KINDS = _kinds()
_SPACES = np.zeros(_TABULATED, bool)
_SPACES[[9, 32, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]] = True
_RIGHT_TO_LEFT = np.zeros(0x10000, bool)
_RIGHT_TO_LEFT[0x590:0x900] = _KINDS[0x590:0x900] != DIGIT  # Hebrew, Arabic and their neighbours
_RIGHT_TO_LEFT[0xFB1D:0xFEFD] = True  # and their presentation forms
_SHAPED = _RIGHT_TO_LEFT.copy()
_SHAPED[0x900:0x10A0] = _SHAPED[0x1780:0x1800] = True  # from Devanagari to Myanmar, and Khmer

# Symbol fonts have no Unicode of their own. Their codes come as letters, or moved to U+F000.
_PRIVATE = 0xF000


def _codes(meanings: dict[str, bytes]) -> dict[int, str]:
    return {code: character for character, codes in meanings.items() for code in codes}


_PICTURES = {
    ZAPF: _codes({"✓": b"34", "✗": b"5678", UNTICKED: b"opqr", "•": b"l", "○": b"m", "■": b"n", "★": b"H"}),
    WINGDINGS: _codes({
        "✓": b"\xfc", "✗": b"\xfb", UNTICKED: b"opqr\xa8", TICKED: b"x\xfd\xfe",
        "•": b"l\x9e\x9f\xa0\xa7\xb7", "○": b"m\xa1\xa2",
        "◉": b"\xa4\xa5", "■": b"n", "◆": b"stuvw", "★": b"\xab", "➢": b"\xd8",
        "←": b"\xdf\xe7", "→": b"\xe0\xe8", "↑": b"\xe1\xe9", "↓": b"\xe2\xea",
    }),
    WINGDINGS_2: _codes({
        "✓": b"P", "✗": b"O\xcd\xce\xcf\xd0\xd1\xd2", UNTICKED: b"*5\xa3\xa4", TICKED: b"QRST",
        "•": b"\x96\x97\x98", "○": b"\x99\x9a", "◉": b"\x9e", "■": b"\xa1\xa2",
    }),
    WINGDINGS_3: dict(zip(b"pqrstu", "▲▼△▽◀▶", strict=True)),
    TEX_SYMBOLS: dict(zip(b"\x01\x03\x04\x06\x0f\x14\x15\x18\x19", "·*÷±•≤≥∼≈", strict=True)),
    WEBDINGS: _codes({"✓": b"a", "✗": b"r", UNTICKED: b"c", "■": b"g<", "•": b"n="}),
}  # fmt: skip
# A font with another name is taken for Symbol, or where that has no common sign, for Wingdings.
_SYMBOLS = {
    **_PICTURES[WINGDINGS_2],
    **_PICTURES[WINGDINGS],
    0xF0: UNTICKED,  # Symbol has no glyph here, and writers use the empty box that it shows
    **{code: chr(code) for code in b"!#%&()+,./0123456789:;<=>?[]"},
    **dict(zip(b"abcdeglmpst-*D\xa3\xb0\xb1\xb3\xb4\xb7\xd6", "αβχδεγλμπστ−*Δ≤°±≥×•√", strict=True)),
}
_UNNAMED = np.zeros(0x10000, bool)
_UNNAMED[:32] = _UNNAMED[0x7F:0xA0] = _UNNAMED[0xE000:0xF900] = _UNNAMED[UNKNOWN] = True


def is_unnamed(codes: Indexes) -> Flags:
    """Codes that name no character: controls, and those for private use."""
    return _UNNAMED.take(codes, mode="clip")


def is_space(codes: Indexes) -> Flags:
    """Spaces of any width, and tabs. Line ends are not among them."""
    return _SPACES.take(codes, mode="clip")


def is_right_to_left(codes: Indexes) -> Flags:
    return _RIGHT_TO_LEFT.take(codes, mode="clip")


def is_shaped(codes: Indexes) -> Flags:
    """Characters of scripts in which glyphs join, stack or stand in another order than they are read in."""
    return _SHAPED.take(codes, mode="clip")


def mostly_right_to_left(codes: Indexes) -> bool:
    backwards = np.count_nonzero(is_right_to_left(codes))
    return bool(backwards and 2 * backwards > np.count_nonzero(kinds_of(codes) <= LETTER))


def unreadable(codes: Indexes) -> bool:
    """Whether most glyphs have no character, or show their font's own numbering, which begins at `!`."""
    if 2 * np.count_nonzero(codes == UNKNOWN) > len(codes):
        return True
    signs = np.bincount(np.minimum(codes, 127), minlength=128)[_RARE_SIGNS]
    return bool(signs.sum() > GARBLED_SHARE * len(codes) and np.count_nonzero(signs) > len(signs) / 2)


def kinds_of(codes: Indexes) -> Indexes:
    return _KINDS.take(codes, mode="clip")


def repaired(codes: Indexes, looks: Indexes) -> Indexes:
    """Codes with symbol fonts translated, and UNKNOWN for those that name no character."""
    pictures = (looks & DINGBATS > 0) & (codes < 256)
    doubtful = (is_unnamed(codes) | pictures | (codes > 0x10FFFF)).nonzero()[0]
    if len(doubtful):
        codes = codes.copy()
        for index, code, look in zip(
            doubtful.tolist(), codes[doubtful].tolist(), looks[doubtful].tolist(), strict=True
        ):
            table = _PICTURES.get(look & (DINGBATS | TEX_SYMBOLS), _SYMBOLS if code > _PRIVATE else {})
            codes[index] = ord(table.get(code % _PRIVATE, chr(UNKNOWN)))
    return codes
