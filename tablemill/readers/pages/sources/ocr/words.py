"""A line's words: their text from the recogniser, and their edges from the ink."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category, normalize

import numpy as np

from tablemill.readers.pages.page import Flags, Floats, Indexes, Pixels
from tablemill.readers.pages.sources.ocr.characters import (
    FRINGE,
    Character,
    Treatment,
    is_cjk,
    is_sure,
    read_characters,
)
from tablemill.readers.pages.sources.ocr.lines import Line
from tablemill.readers.pages.sources.ocr.straighten import EM

# A line that is not read yet is spelt with one of these small letters, which the recogniser never gives.
# To the table networks it is prose, and where it turns up in a caption, its letter tells which line to read.
UNREAD = "".join(
    chr(code) for code in (*range(0x1D00, 0x1D9B), *range(0x2C30, 0x2D26)) if category(chr(code)) == "Ll"
)

# In ems.
LINE_INK = 0.9  # its height
LETTER_WIDTH = 0.47
SPACE = 0.24  # the least gap in the ink that is taken for a space in unread text
SURE_SPACE = 0.55  # and anywhere, even among figures
PLACE_ERROR = 0.45
USUAL_GAP = 0.1  # between letters
HINTED_SPACE, UNSEEN_SPACE = 0.16, 0.2  # beside such gaps, where the recogniser saw a faint space or none
TYPED_SPACE, WIDEST_SPACE = 0.33, 0.46
OPENING = 4.0  # as much of a line as shows whether it begins a caption or a note
RAISED = 0.3
DASH_HEIGHT, HYPHEN_WIDTH = 0.25, 0.45

GAPS_TO_JUDGE_BY = 4
SPACE_SEEN = 0.5  # the recogniser's belief
ONE_CHARACTER = 0.8  # of a line's height
BAR = 0.2  # of its height: a 1 so narrow may be l or I

_RAISABLE = frozenset("0123456789abcdefgh,†‡⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # the recogniser mixes in full-width forms
_SIGNS = {"十": "†", "一": "–", "口": "☐", "、": ",", "。": "."}
_SHORT_LEADER = re.compile(r"(?: ?\.)*(?: \.|\. ?\. ?\. ?\.)(?: ?\.)*$")
_DECIMAL = re.compile(
    r"\d{1,3}(?: ?,\d{3})+(?: ?\. ?\d+)?|\d+ ?\. ?\d+"
)  # a typewriter leaves much room around its point


class Word(NamedTuple):
    text: str
    left: float  # in the line's own pixels
    right: float
    sure: bool = True
    raised: bool = False


def unread_words(line: Line, letter: str) -> list[Word]:
    starts, ends = _runs(line.mask)
    em = max(line.height, EM / 2) / LINE_INK
    breaks = np.flatnonzero(starts[1:] - ends[:-1] > SPACE * em)
    spans = zip(starts[np.append(0, breaks + 1)].tolist(), ends[np.append(breaks, -1)].tolist(), strict=True)
    return [
        Word(letter * max(round((right - left) / em / LETTER_WIDTH), 1), left, right) for left, right in spans
    ]


def read_opening(line: Line, treatments: Sequence[Treatment], unread: list[Word]) -> list[Word]:
    """The line's first few words, and the rest still unread."""
    count = 1 + sum(word.right < OPENING * EM for word in unread)
    if count >= len(unread):
        return read_words(line, treatments)
    end = int(unread[count - 1].right + unread[count].left) // 2
    return read_words(line, treatments[:1], end) + unread[count:]


def read_words(line: Line, treatments: Sequence[Treatment], end: int | None = None) -> list[Word]:
    mask = line.mask[:, :end]
    starts, ends = _runs(mask)
    width, em = ends[-1] - starts[0], max(line.height / 0.85, 0.8 * EM)
    if line.height < DASH_HEIGHT * EM and width > 1.6 * line.height:  # alone, it is often read as nothing
        return [Word("-" if width < HYPHEN_WIDTH * EM else "–", starts[0], ends[-1])]
    tall = np.logical_or.reduceat(mask, starts, axis=1).sum(axis=0) > line.height / 3
    widths = _mark_widths(starts[tall] / line.height, ends[tall] / line.height)
    characters = read_characters(_with_fringe(line)[:, :end], treatments, widths)
    text = "".join(each.text for each in characters)
    if _DECIMAL.fullmatch(text):
        printed = [each for each in characters if each.text != " "]
        return _with_raised_end(printed, starts[0], ends[-1], mask, em)
    leader = _SHORT_LEADER.search(text) if text.endswith(".") else None
    words = _words(
        characters[: leader.start()] if leader else characters, mask, em, treatments[0].stretch < 1
    )
    if [word.text for word in words] == ["1"] and width < BAR * line.height:
        return [words[0]._replace(sure=False)]
    if line.stray:
        return [word for word in words if word.sure and word.text.isascii()]
    return words


def without_stray_script(words: list[Word]) -> list[Word]:
    """Among words with no Chinese or Japanese, one such character is some sign that was misread."""
    counts = [0 if word.text.isascii() else sum(map(is_cjk, word.text)) for word in words]
    if any(count > 1 and word.sure for word, count in zip(words, counts, strict=True)):
        return words

    def mended(word: Word) -> Word:
        signs = (_SIGNS.get(each, "?") if is_cjk(each) else each for each in word.text)
        return word._replace(text="".join(signs), sure=False)

    return [mended(word) if count else word for word, count in zip(words, counts, strict=True)]


def _with_fringe(line: Line) -> Pixels:
    pixels = np.pad(line.pixels(), [(FRINGE, FRINGE), (0, 0)], constant_values=255)
    return pixels[line.margin : len(pixels) - line.margin]


def _runs(mask: Flags) -> tuple[Indexes, Indexes]:
    """Where each stretch of inked columns begins and ends."""
    edges = np.flatnonzero(np.diff(mask.any(axis=0), prepend=False, append=False))
    return edges[::2], edges[1::2]


def _mark_widths(starts: Floats, ends: Floats) -> Floats:
    """Pieces that fit in one character count as one, since the thin strokes of a 0 or an m may be lost."""
    spans: list[list[float]] = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        if spans and end - spans[-1][0] < ONE_CHARACTER:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return np.array([end - start for start, end in spans])


def _words(characters: list[Character], mask: Flags, em: float, squeezed: bool) -> list[Word]:
    starts, ends = _runs(mask)
    gaps, middles = starts[1:] - ends[:-1], (starts[1:] + ends[:-1]) / 2
    usual = float(np.median(gaps)) / em if len(gaps) >= GAPS_TO_JUDGE_BY else USUAL_GAP
    # A character's place is rough, so the gap of a space that was seen may seem to lie inside a word.
    seen = np.array([each.place for each in characters if each.text == " " and each.belief > SPACE_SEEN])
    is_taken = (abs(middles[:, None] - seen) < PLACE_ERROR * em).any(axis=1)
    groups: list[list[Character]] = []
    lefts, rights, space = [float(starts[0])], [], 0.0
    for character in characters:
        if character.text.isspace():
            space = max(space, character.belief)
            continue
        if groups:
            before = groups[-1][-1]
            between = np.flatnonzero((middles > max(before.place, lefts[-1])) & (middles < character.place))
            widest = between[gaps[between].argmax()] if len(between) else None
            is_free = squeezed and widest is not None and not is_taken[widest]
            least = _least_space(before, character, space, usual if is_free else None)
            if widest is not None and gaps[widest] > least * max(em, EM):
                # The ink of narrow letters leaves more than the space that was typed between them.
                spare = max(gaps[widest] - TYPED_SPACE * em, 0) / 2 * (gaps[widest] < WIDEST_SPACE * em)
                rights.append(float(ends[widest] + spare))
                lefts.append(float(starts[widest + 1] - spare))
            elif space > SPACE_SEEN:
                rights.append(max((before.place + character.place) / 2, lefts[-1] + 1))
                lefts.append(rights[-1] + 1)
        if len(groups) < len(lefts):
            groups.append([])
        groups[-1].append(character)
        space = 0.0
    spans = zip(groups, lefts, [*rights, float(ends[-1])], strict=False)
    return [word for span in spans for word in _with_raised_end(*span, mask, em)]


def _least_space(before: Character, after: Character, belief: float, usual: float | None) -> float:
    """The gap in ems that parts two words, given the recogniser's belief in a space between them.

    Where squeezing may have hidden a space, `usual` is the gap between the line's letters.
    """
    if belief > SPACE_SEEN:
        return 0
    if "." in (before.text, after.text):  # in a typed address, it stands wide of its neighbours
        return SURE_SPACE + (usual or USUAL_GAP)
    opens_word = after.text.isalpha() or after.text == "("
    if usual is None or not opens_word or before.text.isdigit() or is_cjk(before.text):
        return SURE_SPACE
    return min((HINTED_SPACE if belief else UNSEEN_SPACE) * max(usual / USUAL_GAP, 1), SURE_SPACE)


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
    return Word(text, left, max(right, left + 1), is_sure(characters))
