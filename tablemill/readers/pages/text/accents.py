"""Accents that are glyphs of their own, placed over or under their letter as TeX's older fonts do."""

from __future__ import annotations

import unicodedata

import numpy as np

from tablemill.readers.pages.page import Glyphs, centres
from tablemill.readers.pages.text.characters import LETTER, kinds_of

MAX_SHIFT = 0.5  # ems between the baselines of an accent and its letter
MAX_ACCENTS = 1000  # looked at on one page

_COMBINING = {
    "`ˋ": "\u0300", "´ˊ": "\u0301", "^ˆ": "\u0302", "~˜": "\u0303", "¯ˉ": "\u0304", "˘": "\u0306",
    "˙": "\u0307", "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
_MARK_OF = {ord(accent): mark for accents, mark in _COMBINING.items() for accent in accents}
_IS_ACCENT = np.isin(np.arange(0x300), list(_MARK_OF))
_DOTTED = {"ı": "i", "ȷ": "j"}


def with_accents_joined(glyphs: Glyphs) -> Glyphs:
    accents = _IS_ACCENT.take(glyphs.codes, mode="clip").nonzero()[0][:MAX_ACCENTS]
    if not len(accents):
        return glyphs
    codes, spaced, kept = glyphs.codes.copy(), glyphs.spaced.copy(), np.ones(len(glyphs.codes), bool)
    letters = (kinds_of(codes) <= LETTER).nonzero()[0]
    boxes, baselines = glyphs.boxes[letters], glyphs.origins[glyphs.runs[letters]]
    middles = centres(boxes)
    for accent, point in zip(accents.tolist(), centres(glyphs.boxes[accents]), strict=True):
        run = glyphs.runs[accent]
        along = glyphs.turns[run] % 2
        level = abs(baselines[:, 1 - along] - glyphs.origins[run, 1 - along]) < MAX_SHIFT * glyphs.sizes[run]
        under = level & (abs(middles[:, along] - point[along]) < (boxes[:, 2 + along] - boxes[:, along]) / 2)
        if not np.count_nonzero(under):
            continue
        letter = letters[under.argmax()]
        base = chr(codes[letter])
        joined = unicodedata.normalize("NFC", _DOTTED.get(base, base) + _MARK_OF[int(codes[accent])])
        if len(joined) == 1:
            codes[letter], kept[accent] = ord(joined), False
            # The step back to the letter, or on from the accent, may have been taken for a space.
            spaced[accent + 1 : accent + 2] = spaced[accent] and letter == accent + 1
    return glyphs._replace(codes=codes, spaced=spaced).only(kept)
