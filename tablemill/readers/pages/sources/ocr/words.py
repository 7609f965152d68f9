"""A line's words: their text from the recogniser, and their edges from the ink."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category, normalize

import numpy as np

from tablemill.readers.pages.page import Flags, Indexes, Pixels
from tablemill.readers.pages.sources.ocr.characters import SURE, UNSURE, Character, is_cjk, read_characters
from tablemill.readers.pages.sources.ocr.lines import Line
from tablemill.readers.pages.sources.ocr.straighten import EM

# A line that is not read yet is spelt with one of these small letters, which the recogniser never gives.
# To the table networks it is prose, and where it turns up in a caption, its letter tells which line to read.
UNREAD = "".join(
    chr(code) for code in (*range(0x1D00, 0x1D9B), *range(0x2C30, 0x2D26)) if category(chr(code)) == "Ll"
)

# In ems.
CAPITAL, LINE_INK = 0.71, 0.9  # heights
LETTER_WIDTH = 0.47
SPACE = 0.24  # the least gap in the ink that is taken for a space in unread text
SURE_SPACE = 0.55  # and in text where the recogniser saw none
TYPED_SPACE, WIDEST_SPACE = 0.33, 0.46
OPENING = 4.0  # as much of a line as shows whether it begins a caption or a note
RAISED = 0.3
DASH_HEIGHT, HYPHEN_WIDTH = 0.25, 0.45

BAR = 0.2  # of its height: a 1 so narrow may be l or I
TOP_PADDING, SIDE_PADDING = 3, 2  # pixels

_RAISABLE = frozenset("0123456789abcdefgh,†‡⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # the recogniser mixes in full-width forms
_SIGNS = {"十": "†", "一": "–", "口": "☐", "、": ",", "。": "."}
_SHORT_LEADER = re.compile(r"(?: ?\.)*(?: \.|\. ?\. ?\. ?\.)(?: ?\.)*$")
_LOOSE_POINT = re.compile(r"[\d,]+(?:\. | \. ?)\d+")  # a typewriter leaves much room around it


class Word(NamedTuple):
    text: str
    left: float  # in the line's own pixels
    right: float
    belief: float = 1.0
    raised: bool = False


def unread_words(line: Line, letter: str) -> list[Word]:
    starts, ends = _runs(line.mask)
    em = max(line.height, EM / 2) / LINE_INK
    breaks = np.flatnonzero(starts[1:] - ends[:-1] > SPACE * em)
    spans = zip(starts[np.append(0, breaks + 1)].tolist(), ends[np.append(breaks, -1)].tolist(), strict=True)
    return [
        Word(letter * max(round((right - left) / em / LETTER_WIDTH), 1), left, right) for left, right in spans
    ]


def read_opening(line: Line, stretches: Sequence[float], unread: list[Word]) -> list[Word]:
    """The line's first few words, and the rest still unread."""
    count = 1 + sum(word.right < OPENING * EM for word in unread)
    if count >= len(unread):
        return read_words(line, stretches)
    end = int(unread[count - 1].right + unread[count].left) // 2
    return read_words(line, stretches[:1], end) + unread[count:]


def read_words(line: Line, stretches: Sequence[float], end: int | None = None) -> list[Word]:
    mask = line.mask[:, :end]
    starts, ends = _runs(mask)
    width = ends[-1] - starts[0]
    if line.height < DASH_HEIGHT * EM and width > 1.6 * line.height:  # alone, it is often read as nothing
        return [Word("-" if width < HYPHEN_WIDTH * EM else "–", starts[0], ends[-1])]
    tall = np.logical_or.reduceat(mask, starts, axis=1).sum(axis=0) > line.height / 3
    widths = (ends - starts)[tall] / line.height
    found = read_characters(_framed(line.pixels()[:, :end], line.margin), stretches, widths)
    characters = _tidied([each._replace(place=each.place - SIDE_PADDING) for each in found])
    words = _words(characters, mask, max(line.height / 0.85, 0.8 * EM))
    if [word.text for word in words] == ["1"] and width < BAR * line.height:
        return [words[0]._replace(belief=UNSURE)]
    if line.stray:
        return [word for word in words if word.belief > SURE and word.text.isascii()]
    return words


def without_stray_script(words: list[Word]) -> list[Word]:
    """Among words with no Chinese or Japanese, one such character is some sign that was misread."""
    counts = [0 if word.text.isascii() else sum(map(is_cjk, word.text)) for word in words]
    if any(count > 1 and word.belief > SURE for word, count in zip(words, counts, strict=True)):
        return words

    def mended(word: Word) -> Word:
        signs = (_SIGNS.get(each, "?") if is_cjk(each) else each for each in word.text)
        return word._replace(text="".join(signs), belief=0)

    return [mended(word) if count else word for word, count in zip(words, counts, strict=True)]


def _framed(pixels: Pixels, margin: int) -> Pixels:
    """With little above and below the ink, since the recogniser reads large print best."""
    wanted = max(round(CAPITAL * EM) - len(pixels) + 2 * margin, 0) // 2 + TOP_PADDING
    cut, added = max(margin - wanted, 0), max(wanted - margin, 0)
    return np.pad(pixels[cut : len(pixels) - cut], [(added,) * 2, (SIDE_PADDING,) * 2], constant_values=255)


def _runs(mask: Flags) -> tuple[Indexes, Indexes]:
    """Where each stretch of inked columns begins and ends."""
    edges = np.flatnonzero(np.diff(mask.any(axis=0), prepend=False, append=False))
    return edges[::2], edges[1::2]


def _tidied(characters: list[Character]) -> list[Character]:
    text = "".join(each.text for each in characters)
    if _LOOSE_POINT.fullmatch(text):
        return [each for each in characters if each.text != " "]
    leader = _SHORT_LEADER.search(text) if text.endswith(".") else None
    return characters[: leader.start()] if leader else characters


def _words(characters: list[Character], mask: Flags, em: float) -> list[Word]:
    starts, ends = _runs(mask)
    gaps, middles = starts[1:] - ends[:-1], (starts[1:] + ends[:-1]) / 2
    groups: list[list[Character]] = []
    lefts, rights, spaced = [float(starts[0])], [], False
    for character in characters:
        if character.text.isspace():
            spaced = True
            continue
        if groups:
            before = groups[-1][-1]
            between = np.flatnonzero((middles > max(before.place, lefts[-1])) & (middles < character.place))
            widest = between[gaps[between].argmax()] if len(between) else None
            if widest is not None and (spaced or gaps[widest] > SURE_SPACE * em):
                # The ink of narrow letters leaves more than the space that was typed between them.
                spare = max(gaps[widest] - TYPED_SPACE * em, 0) / 2 * (gaps[widest] < WIDEST_SPACE * em)
                rights.append(float(ends[widest] + spare))
                lefts.append(float(starts[widest + 1] - spare))
            elif spaced:
                rights.append(max((before.place + character.place) / 2, lefts[-1] + 1))
                lefts.append(rights[-1] + 1)
        if len(groups) < len(lefts):
            groups.append([])
        groups[-1].append(character)
        spaced = False
    spans = zip(groups, lefts, [*rights, float(ends[-1])], strict=False)
    return [word for span in spans for word in _with_raised_end(*span, mask, em)]


def _with_raised_end(
    characters: list[Character], left: float, right: float, mask: Flags, em: float
) -> list[Word]:
    """The word; or two, if it ends in raised characters: 12 with the footnote 3 must not become 123."""
    own = mask[:, int(left) : int(right)]
    starts, ends = _runs(own)
    if 1 < len(starts) <= len(characters):
        bottoms = np.maximum.reduceat((own * np.arange(len(own))[:, None]).max(axis=0), starts)
        last_low = np.flatnonzero(bottoms > np.quantile(bottoms, 0.6, method="higher") - RAISED * em)[-1]
        split, border = len(characters) - (len(starts) - 1 - last_low), left + ends[last_low]
        tail = characters[split:]
        if tail and all(each.text in _RAISABLE and each.place > border - em / 5 for each in tail):
            raised = _word(tail, border, right)
            plain = normalize("NFKC", raised.text)
            return [_word(characters[:split], left, border), raised._replace(text=plain, raised=True)]
    return [_word(characters, left, right)]


def _word(characters: list[Character], left: float, right: float) -> Word:
    text = "".join(each.text for each in characters).translate(_PLAIN)
    return Word(text, left, max(right, left + 1), min(each.belief for each in characters))
