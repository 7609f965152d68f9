"""A sample of each table, its top left, as arrays by table, line and slot. An empty slot holds 0."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.grid import BOLD, HEADING, HEADS_COLUMN, HEADS_ROW, SHADED
from tablemill.structure.layout import Layout
from tablemill.values.spelling import NUMBER, Spelling, is_year

Floats = NDArray[np.float64]
Lines = Sequence[Sequence[int]]  # rows or columns of one length, as cells' indexes with -1 for none

# The first six are in the order of the kinds in values.spelling.
KINDS = ("words", "number", "date", "figures", "code", "filler", "year", "small_integer")
STYLES = {
    "heading": HEADING, "heads_column": HEADS_COLUMN, "heads_row": HEADS_ROW, "bold": BOLD, "shaded": SHADED,
}  # fmt: skip
_FLAGS = (*KINDS, "digits", "colon", "link", "filled")
CELL_CUES = (*_FLAGS, *STYLES, "length")

_YEAR, _SMALL_INTEGER, _DIGITS, _COLON, _LINK, FILLED = range(_FLAGS.index("year"), len(_FLAGS))
_BITS = np.array([*(1 << i for i in range(len(_FLAGS))), *(bit << len(_FLAGS) for bit in STYLES.values()), 0])


class Samples(NamedTuple):
    counts: NDArray[np.intp]  # of each table's lines, as a column
    lengths: NDArray[np.intp]  # and of the slots in one
    cues: Floats  # CELL_CUES, along a further axis
    cells: NDArray[np.int64]  # the same number in all the slots of one cell
    texts: NDArray[np.int64]  # hashes
    starts: NDArray[np.int64]  # hashes of the first characters
    integers: NDArray[np.int64]  # one more than a whole number of up to four digits


def sample_arrays(layouts: Sequence[Layout], lines: Sequence[Lines], least_lines: int) -> Samples:
    cells: list[int] = []
    texts: list[str] = []
    flags: list[int] = []
    for layout, held in zip(layouts, lines, strict=True):
        grid, spellings = layout.grid, layout.spellings
        own_texts, links, styles = grid.texts, grid.links, grid.styles.data
        slots = list(chain.from_iterable(held))
        cells += slots
        own = [cell for cell in slots if cell >= 0]
        texts += [own_texts[cell] for cell in own]
        flags += [
            _text_flags(own_texts[cell], spellings[cell])
            | (links[cell] is not None) << _LINK
            | styles[cell] << len(_FLAGS)
            for cell in own
        ]
    counts, lengths = np.array([(len(held), len(held[0])) for held in lines]).T[..., None]
    has_line = np.arange(max(least_lines, *map(len, lines))) < counts
    has_slot = has_line[:, :, None] & (np.arange(lengths.max()) < lengths)[:, None]
    numbered = np.zeros(has_slot.shape, np.int64)
    numbered[has_slot] = np.array(cells) + 1
    filled = numbered != 0

    facts = np.zeros((4, *filled.shape), np.int64)
    facts[:, filled] = [
        flags,
        list(map(hash, texts)),
        [hash(text[:3]) for text in texts],
        [int(text) + 1 if text.isdecimal() and len(text) <= 4 else 0 for text in texts],
    ]
    cues = (facts[0, ..., None] & _BITS != 0).astype(float)
    # Short floats add up exactly in any order, so the other tables here cannot sway a result.
    cues[filled, -1] = np.log2(list(map(len, texts)), dtype=np.float32)
    return Samples(counts, lengths, cues, numbered, *facts[1:])


def _text_flags(text: str, spelling: Spelling) -> int:
    kind = spelling.kind
    if kind == NUMBER and len(text) <= 6:
        if is_year(text):
            kind = _YEAR
        elif len(digits := text.rstrip(".")) < 4 and digits.isdecimal():
            kind = _SMALL_INTEGER
    return 1 << kind | spelling.has_digits << _DIGITS | (text[-1] in ":：") << _COLON | 1 << FILLED
