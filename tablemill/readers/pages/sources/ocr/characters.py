"""A line's characters from the recogniser's beliefs, each with how sure it is."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.page import Floats, Indexes, Pixels
from tablemill.readers.pages.sources.ocr import networks
from tablemill.readers.pages.sources.ocr.straighten import EM


class Treatment(NamedTuple):
    """How a line is shown to the recogniser."""

    stretch: float  # of its width
    quick: bool
    padding: int  # pixels above and below its ink
    gamma: float  # under 1, it lightens the halo around the strokes


# The second is tried if the first leaves doubt. Sharp print is squeezed to save time, and coarse print is
# best read small and wide.
SHARP = Treatment(0.66, True, 3, 1.0), Treatment(0.9, False, 4, 1.0)
COARSE = Treatment(1.2, False, 7, 0.8), Treatment(1.0, False, 3, 1.0)

# Beliefs.
SURE = 0.9
SURE_LETTER = 0.6  # in a word with no digits, where a slip makes no wrong value
GOOD_LETTER = 0.8  # needs no second reading
UNSURE = 0.5  # is given to what the ink contradicts
SPACE_FROM = 0.01  # squeezing hides spaces; the ink has the last word on so faint a one
LOOKALIKE_ODDS = 0.02  # in a table, a character alone or among figures is more often 0 than o, and $ than S

# Letters are narrower than digits beside the height of their line, and lose their spaces if squeezed as far.
LEAST_STRETCH, MOST_ROOM = 0.62, 0.85  # for a line of one em, and for any

CAPITAL = 0.71  # its height, in ems
FRINGE, SIDE_PADDING = 3, 2  # pixels; a line comes with the first above and below its ink
LONG_LINE = 15  # characters
WIDEST_COMMA, WIDEST_DIGIT = 0.35, 1.0  # of a line's height

_FIGURES = re.compile(r"[\d.,]+")
_LOOKALIKES = "aoOsSlIgbzZ"
_AMONG_FIGURES = re.compile(rf"[{_LOOKALIKES}]|O\.|(?=.*\d.*\d)[\d.,% ]*[oO][\d.,% ]*")
_AMONG_LETTERS = re.compile(r"[A-Za-z][a-z]*0[a-z]*")
# The recogniser divides its belief among the forms of one sign, which would make each seem unsure.
_SAME_SIGNS = (
    "-–−—－",
    "(（",
    ")）",
    ",，",
    ":：",
    "%％",
    "*∗＊",
    "xX×",
    "'’",
    '"“”',
    "<＜",
    ">＞",
    "+＋",
    "•●·",
    "0Oo",
    "$S",
)


class Character(NamedTuple):
    text: str
    place: float  # of its middle, in the line's pixels
    belief: float


def is_cjk(text: str) -> bool:
    return "\u2e80" <= text < "\ua000"


def is_sure(word: list[Character]) -> bool:
    may_be_figure = len(word) == 1 or any(each.text.isdigit() for each in word)
    return min(each.belief for each in word) > (SURE if may_be_figure else SURE_LETTER)


def read_characters(line: Pixels, treatments: Sequence[Treatment], marks: Floats) -> list[Character]:
    """Spaces are among them. `marks` are the widths of the ink's pieces, in line heights."""
    readings = []
    for treatment in treatments:
        characters = _read(line, treatment)
        printed = [each for each in characters if each.text != " "]
        if _has_lost_some("".join(each.text for each in printed), marks):
            characters = [each._replace(belief=min(each.belief, UNSURE)) for each in characters]
            printed = [each for each in characters if each.text != " "]
        if printed and all(each.belief > (GOOD_LETTER if each.text.isalpha() else SURE) for each in printed):
            return characters
        readings.append((math.prod(each.belief for each in printed) if printed else 0, characters))
    return max(readings, key=lambda reading: reading[0])[1]


def _read(line: Pixels, treatment: Treatment) -> list[Character]:
    lacking = max(round(CAPITAL * EM) - len(line) + 2 * FRINGE, 0) // 2  # small letters must not seem large
    padding = [(lacking + treatment.padding - FRINGE,) * 2, (SIDE_PADDING,) * 2]
    shades = (255 * (np.arange(256) / 255) ** treatment.gamma).round().astype(np.uint8)
    framed = np.pad(shades[line], padding, constant_values=255)
    stretch = max(treatment.stretch, min(LEAST_STRETCH * len(framed) / EM, MOST_ROOM))
    found = _decoded(networks.recognise(framed, stretch, treatment.quick), framed.shape[1])
    return [each._replace(place=each.place - SIDE_PADDING) for each in found]


def _has_lost_some(text: str, marks: Floats) -> bool:
    """Whether the ink holds more than was read. Digits that run together show by their width."""
    if _FIGURES.fullmatch(text):
        wide = marks[marks > WIDEST_COMMA]
        return bool(
            np.ceil(wide / WIDEST_DIGIT).sum() > sum(map(str.isdigit, text)) or len(marks) > len(text)
        )
    return sum(1 + (each in '%"“”…' or is_cjk(each)) for each in text) < len(marks)


def _decoded(beliefs: Floats, width: int) -> list[Character]:
    """`beliefs` has a row for each frame along the line. A run of frames that agree is one character."""
    alphabet, count = networks.alphabet(), len(beliefs)
    space, best = len(alphabet) - 1, beliefs.argmax(axis=1)
    text = "".join(alphabet[best[start]] for start, _ in _runs(best))
    if _AMONG_FIGURES.fullmatch(text) or (len(text) == 1 and is_cjk(text)):
        best = (beliefs * _odds(_LOOKALIKES)).argmax(axis=1)
    elif _AMONG_LETTERS.fullmatch(text):
        best = (beliefs * _odds("0")).argmax(axis=1)
    elif not any(map(str.isdigit, text)) or len(text) > LONG_LINE:
        best[(best == 0) & (beliefs[:, space] > SPACE_FROM)] = space
    runs = _runs(best)
    forms = [_forms().get(best.item(start), [best.item(start)]) for start, _ in runs]
    characters = []
    for index, (start, end) in enumerate(runs):
        # A character that was nearly read between this one and its neighbours may be a lost point or sign.
        first = runs[index - 1][1] if index else 0
        last = runs[index + 1][0] if index + 1 < len(runs) else count
        expected = list({0, space}.union(*forms[max(index - 1, 0) : index + 2]))
        nothing_lost = beliefs[first:last, expected].sum(axis=1).min()
        belief = min(beliefs[start:end, forms[index]].sum(axis=1).max(), nothing_lost)
        characters.append(Character(alphabet[best[start]], (start + end) / 2 / count * width, float(belief)))
    return characters


def _runs(best: Indexes) -> list[tuple[int, int]]:
    edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
    return [(start, end) for start, end in pairwise(edges) if best[start]]


@cache
def _odds(lookalikes: str) -> Floats:
    unlikely = [bool(text) and (text in lookalikes or is_cjk(text)) for text in networks.alphabet()]
    return np.where(unlikely, LOOKALIKE_ODDS, 1).astype(np.float32)


@cache
def _forms() -> dict[int, list[int]]:
    numbers = {text: number for number, text in enumerate(networks.alphabet())}
    groups = [[numbers[form] for form in forms if form in numbers] for forms in _SAME_SIGNS]
    return {number: group for group in groups for number in group}
