"""Rules and dot leaders that are typed as characters."""

from __future__ import annotations

import re

import numpy as np

from tablemill.readers.pages.page import LINE, Flags, Floats, Glyphs, lengths_of, starts_of

BARS_IN_LINE = 4  # for them to be a rule

# It opens with one set of characters, which `re` scans for several times faster than for alternatives.
_TYPED_RULE = re.compile(
    r"""[-_=─━═+┼.…·|│┃║]
    (?: (?<=[-_=─━═+┼]) [-_=─━═+┼]{4,} | (?<=\.) \.{3,} | (?<=[…·]) […·]+ | (?<=[|│┃║]) )""",
    re.VERBOSE,
)


def find_typed_rules(glyphs: Glyphs) -> tuple[Flags, Flags, Floats]:
    """Which glyphs draw rules or leaders, which of them are leaders, and the rules as shapes."""
    typed, leader = np.zeros(len(glyphs.codes), bool), np.zeros(len(glyphs.codes) + 1, bool)
    text = np.minimum(glyphs.codes, 0x3000).astype("<u2").tobytes().decode("utf-16-le")
    rules, bars = [], []
    for match in _TYPED_RULE.finditer(text):
        start, end = match.span()
        boxes = glyphs.boxes[start:end]
        if end - start == 1:
            bars.append(start)
        elif match[0][0] in ".…·":
            end -= _is_decimal_point(glyphs, text, end - 1)
            typed[start:end] = leader[start:end] = True
        else:
            rules += _dashed_rules(boxes, typed[start:end], match[0])
    if len(bars) >= BARS_IN_LINE:  # a bar is a rule where others stand in line with it
        xs = glyphs.boxes[bars, 0].round()
        _, which, counts = np.unique(xs, return_inverse=True, return_counts=True)
        for bar in np.array(bars)[counts[which] >= BARS_IN_LINE].tolist():
            left, top, right, bottom = glyphs.boxes[bar].tolist()
            reach = (bottom - top) / 4
            rules.append(((left + right) / 2, top - reach, (left + right) / 2, bottom + reach, LINE, 0))
            typed[bar] = True
    return typed, leader, np.array(rules, np.float32).reshape(-1, 6)


def _is_decimal_point(glyphs: Glyphs, text: str, dot: int) -> bool:
    """Whether a leader's last dot stands apart from it and begins a number, as in `.... .25`."""
    if not text[dot + 1 : dot + 2].isdigit() or glyphs.spaced[dot + 1]:
        return False
    before, own, after = glyphs.boxes[dot - 1 : dot + 2]
    return bool(own[0] - before[2] > abs(after[0] - own[2]) + 1)


def _dashed_rules(boxes: Floats, typed: Flags, text: str) -> list[tuple[float, ...]]:
    """Rules from dashes that touch. Dashes that stand apart are empty cells, and stay text."""
    height = boxes[0, 3] - boxes[0, 1]
    starts = starts_of(abs(boxes[1:, 0] - boxes[:-1, 2]) > height / 4)
    rules: list[tuple[float, ...]] = []
    for start, length in zip(starts.tolist(), lengths_of(starts, len(boxes)).tolist(), strict=True):
        if length >= 5:
            y = boxes[start, 1] + height * (0.9 if text[start] == "_" else 0.55)
            rules.append((boxes[start, 0], y, boxes[start + length - 1, 2], y, LINE, 0))
            typed[start : start + length] = True
    return rules
