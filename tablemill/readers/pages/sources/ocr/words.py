"""A line's words: their text from the recogniser, and their place, size and weight from the ink."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from tablemill.readers.pages.page import Flags, Indexes, Pixels
from tablemill.readers.pages.sources.ocr import networks
from tablemill.readers.pages.sources.ocr.lines import Line
from tablemill.readers.pages.sources.ocr.networks import Character
from tablemill.readers.pages.sources.ocr.straighten import EM

UNREAD = "ɚ"  # stands for each letter of a word that is not read yet; to the networks it is prose

# In ems.
CAPITAL, X_HEIGHT = 0.71, 0.5
LETTER_WIDTH = 0.47
SPACE = 0.24  # the least gap in the ink that is taken for a space in unread text
SURE_SPACE = 0.55  # and in text where the recogniser saw none
TYPED_SPACE, WIDEST_SPACE = 0.33, 0.46
BAR = 0.2  # of its height: a 1 so narrow may be l or I
OPENING = 4.0  # as much of a line as shows whether it begins a caption or a note
RAISED = 0.3

# A line is squeezed to save time, and read again wider if it is unsure. Coarse print cannot be squeezed.
SHARP, COARSE = (0.62, 1.0), (1.0, 0.8)
SURE = 0.9  # the belief in a character
SURE_LETTER = 0.7  # in a line that is long, and so dear to read again
SURE_STRAY = 0.9  # the belief that ink is text, where the detector saw none
LONG_LINE = 15  # characters
TOP_PADDING, SIDE_PADDING = 3, 2  # pixels

_DESCENDING = frozenset("gjpqyJQ()[]{}/|,;$@_µμβγχρφçfý")
_RAISABLE = frozenset("0123456789abcdefgh,†‡⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # the recogniser mixes in full-width forms
_SIGNS = {"十": "†", "一": "–", "口": "☐", "、": ",", "。": "."}
_SHORT = frozenset("acemnorsuvwxzgpqyα")


class Word(NamedTuple):
    text: str
    left: float  # in the line's own pixels
    right: float
    belief: float = 1.0
    raised: bool = False


class Measures(NamedTuple):
    baseline: float  # in the line's own pixels
    size: float  # 0 where its characters do not show it
    stroke: float  # the width of its stems


def unread_words(line: Line) -> list[Word]:
    starts, ends = _runs(line.mask)
    em = max(line.mask.shape[0] - 2 * line.margin, EM / 2) / 0.92
    breaks = np.flatnonzero(starts[1:] - ends[:-1] > SPACE * em)
    spans = zip(starts[np.append(0, breaks + 1)].tolist(), ends[np.append(breaks, -1)].tolist(), strict=True)
    return [
        Word(UNREAD * max(round((right - left) / em / LETTER_WIDTH), 1), left, right) for left, right in spans
    ]


def read_opening(line: Line, stretches: Sequence[float]) -> list[Word]:
    """The line's first few words, and the rest unread."""
    words = unread_words(line)
    count = 1 + sum(word.right < OPENING * EM for word in words)
    if count >= len(words):
        return read_words(line, stretches)
    return read_words(line, stretches, int(words[count - 1].right + words[count].left) // 2) + words[count:]


def read_words(line: Line, stretches: Sequence[float], end: int | None = None) -> list[Word]:
    mask = line.mask[:, :end]
    starts, ends = _runs(mask)
    height = mask.shape[0] - 2 * line.margin
    if height < 0.25 * EM and ends[-1] - starts[0] > 1.6 * height:  # alone, a dash is often read as nothing
        return [Word("-" if ends[-1] - starts[0] < 0.45 * EM else "–", starts[0], ends[-1])]
    pixels = _framed(line.pixels()[:, :end], line.margin)
    readings = []
    for stretch in stretches:
        readings.append(networks.recognise(pixels, stretch))
        if line.stray or _is_settled(readings[-1]):
            break
    characters = [
        each._replace(place=each.place * pixels.shape[1] - SIDE_PADDING)
        for each in max(readings, key=_belief)
    ]
    words = _words(characters, mask, max(height / 0.85, 0.8 * EM))
    if [word.text for word in words] == ["1"] and ends[-1] - starts[0] < BAR * height:
        words = [words[0]._replace(belief=0.5)]
    if line.stray:
        return [word for word in words if word.belief > SURE_STRAY and word.text.isascii()]
    return words


def _framed(pixels: Pixels, margin: int) -> Pixels:
    """With little above and below the ink, since the recogniser reads large print best."""
    height = len(pixels) - 2 * margin
    wanted = max(round(CAPITAL * EM) - height, 0) // 2 + TOP_PADDING
    cut, added = max(margin - wanted, 0), max(wanted - margin, 0)
    return np.pad(pixels[cut : len(pixels) - cut], [(added,) * 2, (SIDE_PADDING,) * 2], constant_values=255)


def _is_settled(characters: list[Character]) -> bool:
    for_letters = SURE_LETTER if len(characters) > LONG_LINE else SURE
    return bool(characters) and all(
        each.belief > (for_letters if each.text.isalpha() else SURE)
        for each in characters
        if each.text != " "
    )


def _belief(characters: list[Character]) -> float:
    return math.prod(each.belief for each in characters if each.text != " ") if characters else 0


def _runs(mask: Flags) -> tuple[Indexes, Indexes]:
    """Where each stretch of inked columns begins and ends."""
    edges = np.flatnonzero(np.diff(mask.any(axis=0), prepend=False, append=False))
    return edges[::2], edges[1::2]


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
        low = np.flatnonzero(bottoms > np.quantile(bottoms, 0.6, method="higher") - RAISED * em)
        count = len(starts) - 1 - int(low[-1])
        tail = characters[len(characters) - count :]
        border = left + ends[low[-1]]
        if 0 < count < len(characters) and all(
            each.text in _RAISABLE and each.place > border - em / 5 for each in tail
        ):
            raised = _word(tail, border, right)
            return [
                _word(characters[:-count], left, border),
                raised._replace(text=normalize("NFKC", raised.text), raised=True),
            ]
    return [_word(characters, left, right)]


def _word(characters: list[Character], left: float, right: float) -> Word:
    text = "".join(each.text for each in characters).translate(_PLAIN)
    return Word(text, left, max(right, left + 1), min(each.belief for each in characters))


def without_stray_script(words: list[Word]) -> list[Word]:
    """Among words with next to no Chinese or Japanese, such a character is some sign that was misread."""
    if any(
        sum(map(networks.is_cjk, word.text)) > 1 and word.belief > SURE
        for word in words
        if not word.text.isascii()
    ):
        return words
    return [
        word._replace(
            text="".join(_SIGNS.get(each, "?") if networks.is_cjk(each) else each for each in word.text),
            belief=0,
        )
        if not word.text.isascii() and any(map(networks.is_cjk, word.text))
        else word
        for word in words
    ]


def measure(line: Line, words: list[Word]) -> Measures:
    text = "".join(word.text for word in words)
    profile = line.mask.sum(axis=1)[line.margin : len(line.mask) - line.margin]
    steps = np.abs(np.diff(line.strength.astype(np.int16), axis=1)).sum()
    stroke = 2 * float(line.strength.sum()) / max(float(steps), 1)
    if not any(map(str.isalnum, text)):
        return Measures(line.margin + len(profile) / 2 + 0.3 * EM, 0, 0)
    bottom = len(profile)
    if UNREAD in text or not _DESCENDING.isdisjoint(text):
        # The baseline is where most stems end, in the line's lower half.
        below = np.append(profile, [0, 0, 0])
        drops = below[:-3] - below[3:]
        half = len(profile) // 2
        bottom = min(half + int(drops[half:].argmax()) + 2, bottom)
    top = int(np.argmax(profile > 0))
    height = X_HEIGHT if _SHORT.issuperset(filter(str.isalnum, text)) else CAPITAL
    return Measures(line.margin + bottom, (bottom - top) / height, stroke)
