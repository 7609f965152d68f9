"""Minus signs that their fonts map to another character, found by their shape."""

from __future__ import annotations

from typing import Any

import numpy as np

from tablemill.readers.pages.page import Indexes
from tablemill.readers.pages.sources.pdfium import calls

# The ink of a minus sign, in ems.
BAR_THICKNESS = 0.13  # at most; an equals sign takes more
BAR_LENGTHS = 0.25, 0.9  # an em dash is longer
BAR_HEIGHTS = 0.15, 0.45  # above the baseline: between an underscore and a macron

# The codes that are looked at: never, before a figure, or anywhere. Other bars, such as `~`, keep theirs.
# Of the digits only 2 is known to stand for a minus, as it does in the Mathematical Pi fonts.
_NEVER, _BEFORE_FIGURE, _ANYWHERE = range(3)
_SUSPECTS = np.zeros(0x10000, np.int8)
_SUSPECTS[[code for code in range(0x100) if chr(code).isalpha() or chr(code) in " 2!#$&@"]] = _BEFORE_FIGURE
_SUSPECTS[:9] = _SUSPECTS[14:32] = _SUSPECTS[0xE000:0xF900] = _SUSPECTS[0xFFFD] = _ANYWHERE
_FIGURES = np.array([chr(code) in "0123456789." for code in range(128)], np.int8)


def find_minus_signs(text_page: Any, codes: Indexes) -> Indexes:
    suspicion = _SUSPECTS.take(codes, mode="clip")
    suspicion[:-1] += _FIGURES.take(codes[1:], mode="clip")
    chars = (suspicion >= _ANYWHERE).nonzero()[0]
    inks = calls.ink_boxes(chars.tolist(), text_page)
    width, height = inks[1::2] - inks[::2]
    flat = (np.minimum(width, height) > 0.05) & (np.maximum(width, height) > 3 * np.minimum(width, height))
    if not np.count_nonzero(flat):
        return chars[:0]
    chars, (left, right, bottom, top), asked = chars[flat], inks[:, flat], chars[flat].tolist()
    c, d = calls.char_matrices(asked, text_page)[2:4] * np.fromiter(calls.char_sizes(asked, text_page), float)
    x, y = calls.char_origins(asked, text_page)
    square = np.maximum(c * c + d * d, 1e-6)  # of the em; (c, d) points one em up
    thickness = (abs(c) * (right - left) + abs(d) * (top - bottom)) / square
    length = (abs(d) * (right - left) + abs(c) * (top - bottom)) / square
    rise = (c * ((left + right) / 2 - x) + d * ((bottom + top) / 2 - y)) / square
    is_bar = (thickness < BAR_THICKNESS) & (length > BAR_LENGTHS[0]) & (length < BAR_LENGTHS[1])
    found: Indexes = chars[is_bar & (rise > BAR_HEIGHTS[0]) & (rise < BAR_HEIGHTS[1])]
    return found
