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

# A line is squeezed to save time, and read again wider if it is unsure. Coarse print cannot be squeezed.
SHARP, COARSE = (0.62, 1.0), (1.0, 0.8)

# Beliefs.
SURE = 0.9
SURE_LETTER = 0.7  # in a line that is long, and so dear to read again
UNSURE = 0.5  # is given to what the ink contradicts
SPACE_FROM = 0.2  # squeezing hides spaces
LOOKALIKE_ODDS = 0.02  # in a table, a character alone or among figures is more often 0 than o, and $ than S

LONG_LINE = 15  # characters
WIDEST_COMMA, WIDEST_DIGIT = 0.35, 1.0  # of a line's height

_FIGURES = re.compile(r"[\d.,]+")
_LOOKALIKES = "aoOsSlIgbzZ"
_AMONG_FIGURES = re.compile(rf"[{_LOOKALIKES}]|(?=.*\d.*\d)[\d.,% ]*[oO][\d.,% ]*")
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
)


class Character(NamedTuple):
    text: str
    place: float  # of its middle, in the line's pixels
    belief: float


def is_cjk(text: str) -> bool:
    return "\u2e80" <= text < "\ua000"


def read_characters(line: Pixels, stretches: Sequence[float], marks: Floats) -> list[Character]:
    """Spaces are among them. `marks` are the widths of what the ink shows side by side, in line heights."""
    readings = []
    for stretch in stretches:
        characters = _decoded(networks.recognise(line, stretch), line.shape[1])
        printed = [each for each in characters if each.text != " "]
        if _has_lost_some("".join(each.text for each in printed), marks):
            characters = printed = [each._replace(belief=min(each.belief, UNSURE)) for each in characters]
        readings.append((math.prod(each.belief for each in printed) if printed else 0, characters))
        for_letters = SURE_LETTER if len(characters) > LONG_LINE else SURE
        if printed and all(each.belief > (for_letters if each.text.isalpha() else SURE) for each in printed):
            break
    return max(readings, key=lambda reading: reading[0])[1]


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
        best = (beliefs * _odds()).argmax(axis=1)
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
def _odds() -> Floats:
    unlikely = [bool(text) and (text in _LOOKALIKES or is_cjk(text)) for text in networks.alphabet()]
    return np.where(unlikely, LOOKALIKE_ODDS, 1).astype(np.float32)


@cache
def _forms() -> dict[int, list[int]]:
    numbers = {text: number for number, text in enumerate(networks.alphabet())}
    groups = [[numbers[form] for form in forms if form in numbers] for forms in _SAME_SIGNS]
    return {number: group for group in groups for number in group}
