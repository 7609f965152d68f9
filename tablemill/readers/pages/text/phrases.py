"""Words to phrases: stretches of one line that surely lie in one cell. Later steps never split a phrase."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from tablemill.core.grid import BOLD, ITALIC
from tablemill.readers.pages.page import (
    MATHS,
    Flags,
    Floats,
    Indexes,
    View,
    clusters,
    lengths_of,
    middle,
    starts_of,
    turned,
)
from tablemill.readers.pages.text import characters as ch
from tablemill.readers.pages.text.keywords import openings_of
from tablemill.readers.pages.text.superscripts import on_host_lines
from tablemill.readers.pages.text.words import BASELINE_STEP, WORD_GAP, Words

# All in ems.
PHRASE_GAPS = 0.31, 0.42  # the least and most gap that ends a phrase: a little over the page's usual space
SPACE_MARGIN = 1.25
PROSE_GAP = 0.7  # between words in lower case, which justified text spreads
ASCENT, DESCENT = 0.78, 0.22
OVERLAP = 0.4  # of two words, for one to be printed over the other; italics overhang less

RAISE, LOWER_AGAIN = "\x01", "\x02"  # enclose raised text
_NEXT = "\x03"

_PLAIN_NUMBER = re.compile(r"[0-9]{1,7}(?:\.[0-9]+)?[%.]?")

TRAITS = (
    *(f"{place}_{kind}" for place in ("first", "last", "share") for kind in range(ch.KIND_COUNT)),
    *("characters", "words", "bold", "italic", "maths", "leader", "scripts", "table", "figure", "note"),
)
OPENS_WITH_DIGIT, ENDS_IN_DIGIT, DIGIT_SHARE = range(ch.DIGIT, 3 * ch.KIND_COUNT, ch.KIND_COUNT)
OPENS_CAPTION = TRAITS.index("table")
_STYLES = np.array([[BOLD], [ITALIC], [MATHS]])
_ONE_HOT = np.eye(ch.KIND_COUNT, dtype=np.float32)


@dataclass(slots=True)
class Phrases:
    boxes: Floats
    texts: list[str]  # as drawn from left to right
    sizes: Floats
    turns: Indexes
    looks: Indexes
    traits: Floats  # a row for each of TRAITS
    first_words: Floats  # their widths
    drawn: Indexes  # two rows: the places of its first and last word in drawing order
    values: Floats  # a plain number's own, and else a negative one that equal texts share
    mirrored: bool = False

    def __len__(self) -> int:
        return len(self.texts)

    def boxes_of(self, indexes: Indexes) -> Floats:
        """A fifth of the cost of `boxes[indexes]`."""
        return self.boxes.T.take(indexes, axis=1).T

    def take(self, indexes: Indexes) -> Phrases:
        texts = list(map(self.texts.__getitem__, indexes.tolist()))
        return Phrases(
            self.boxes_of(indexes),
            texts,
            self.sizes[indexes],
            self.turns[indexes],
            self.looks[indexes],
            self.traits.take(indexes, axis=1),
            self.first_words[indexes],
            self.drawn.take(indexes, axis=1),
            self.values[indexes],
            self.mirrored,
        )

    def seen(self, view: View) -> Phrases:
        if not any(view):
            return self
        return replace(
            self, boxes=view.of(self.boxes), turns=(self.turns - view.turn) % 4, mirrored=view.mirrored
        )

    def line(self, indexes: Iterable[int]) -> str:
        """The text as drawn of phrases that stand side by side."""
        texts = [self.texts[index] for index in indexes]
        return " ".join(reversed(texts) if self.mirrored else texts)


def find_phrases(words: Words, uprights: Floats, cells: Indexes | None = None) -> Phrases:
    """Join words, in whatever order they were drawn, but not across an upright rule or from two `cells`."""
    baselines, sizes, raised = on_host_lines(words)
    lines = clusters(baselines + words.turns * 1e5, 2 * BASELINE_STEP * sizes)
    order = _reading_order(words, lines)
    if (overprinted := _overprinted(words, lines, order, sizes == words.sizes)) is not None:
        lines = 2 * lines + overprinted
        order = _reading_order(words, lines)
    lefts, rights = words.lefts[order], words.rights[order]
    starts, lengths = words.starts[order], words.lengths[order]
    baselines, sizes, raised, lines = baselines[order], sizes[order], raised[order], lines[order]
    kinds = ch.kinds_of(words.codes)
    opens, closes = kinds[starts], kinds[starts + lengths - 1]

    rights = (np.maximum.accumulate(lines * 1e5 + rights) - lines * 1e5).astype(np.float32)  # past an accent
    gaps = (lefts[1:] - rights[:-1]) / np.maximum(sizes[1:], sizes[:-1])
    typed = words.spaced[np.maximum(order[1:], order[:-1])] & (abs(order[1:] - order[:-1]) == 1)
    spaces = (gaps > WORD_GAP) | (typed & (gaps > -0.05))
    limits = _widest_gaps(closes[:-1], opens[1:], gaps)
    breaks = (lines[1:] != lines[:-1]) | (gaps > limits) | (gaps < -1.5) | words.led[order[:-1]]
    if len(uprights):
        joined = ~breaks & (words.turns[order[1:]] == 0)
        breaks[_ruled_apart(lefts, rights, baselines - sizes / 3, joined, uprights)] = True

    if cells is not None:
        breaks |= cells[order[1:]] != cells[order[:-1]]

    firsts = starts_of(breaks)
    counts = lengths_of(firsts, len(order))
    lasts = firsts + counts - 1
    size, turns = np.maximum.reduceat(sizes, firsts), words.turns[order[firsts]]
    base = baselines[firsts]
    boxes = np.array(
        [lefts[firsts], base - ASCENT * size, np.maximum.reduceat(rights, firsts), base + DESCENT * size],
        np.float32,
    ).T
    for turn in set(turns.tolist()) - {0}:
        boxes[turns == turn] = turned(boxes[turns == turn], -turn)

    ends = lengths.cumsum()
    glyphs = np.arange(ends[-1]) + (starts - ends + lengths).repeat(lengths)
    texts = _texts(words.codes[glyphs], lengths, spaces, breaks, raised)
    characters = np.add.reduceat(lengths, firsts)
    owners = np.arange(0, len(firsts) * ch.KIND_COUNT, ch.KIND_COUNT).repeat(characters)
    shares = np.bincount(owners + kinds[glyphs], minlength=len(firsts) * ch.KIND_COUNT)
    styles = np.add.reduceat((words.looks[order] & _STYLES > 0) * lengths, firsts, axis=1) / characters
    others = [words.led[order[lasts]], np.logical_or.reduceat(baselines != words.baselines[order], firsts)]
    rows = (
        _ONE_HOT.take(opens[firsts], axis=1),
        _ONE_HOT.take(closes[lasts], axis=1),
        shares.reshape(len(firsts), -1).T / characters,
        np.log([characters, counts]) / 2,
        styles,
        others,
        _ONE_HOT[1:4].take(openings_of(texts), axis=1),
    )
    looks = (styles[0] > 0.6) * BOLD + (styles[1] > 0.6) * ITALIC
    traits = np.concatenate(rows, dtype=np.float32)
    drawn = np.array([np.minimum.reduceat(order, firsts), np.maximum.reduceat(order, firsts)])
    widths = (rights - lefts)[firsts]
    return Phrases(boxes, texts, size, turns, looks, traits, widths, drawn, _values(texts))


def _widest_gaps(closes: Indexes, opens: Indexes, gaps: Floats) -> Floats:
    """The widest gap that a phrase may have, given the kinds of character on its two sides."""
    prose = (opens == ch.LOWER) & ((closes == ch.LOWER) | (closes == ch.COMMA))
    spaces = gaps[prose & (gaps > WORD_GAP)]
    usual = SPACE_MARGIN * middle(spaces) if len(spaces) > 10 else 1
    signs = (opens == ch.OPERATOR) | (closes == ch.OPERATOR) | (opens == ch.OPEN) | (opens == ch.LETTER)
    limits = np.where(signs, PHRASE_GAPS[1], min(max(usual, PHRASE_GAPS[0]), PHRASE_GAPS[1]))
    limits[(closes == ch.DIGIT) & (opens == ch.DIGIT)] = WORD_GAP  # one number or two is for the network
    figures = (closes == ch.DIGIT) | (closes == ch.DASH) | (closes == ch.CLOSE)
    limits[figures & (opens == ch.UNIT)] = WORD_GAP  # so is which number a sign goes with
    limits[prose] = PROSE_GAP
    return limits


def _values(texts: list[str]) -> Floats:
    value_of: dict[str, float] = dict(zip(texts, range(-len(texts), 0), strict=True))
    for number in filter(_PLAIN_NUMBER.fullmatch, value_of):
        value_of[number] = float(number.rstrip("%."))
    return np.fromiter(map(value_of.get, texts), np.float32, len(texts))


def _reading_order(words: Words, lines: Indexes) -> Indexes:
    """Words by line and from the left."""
    return (lines * 1e5 + words.lefts).argsort(kind="stable")


def _overprinted(words: Words, lines: Indexes, order: Indexes, unscripted: Flags) -> Flags | None:
    """Words printed over other words, such as a figure over the end of a label that is too long.

    They and the words drawn in sequence with them get a line of their own, so that the two texts do not mix.
    """
    before, after = order[:-1], order[1:]
    overlaps = np.minimum(words.rights[before], words.rights[after]) - words.lefts[after]
    places = ((overlaps > OVERLAP * words.sizes[after]) & (lines[before] == lines[after])).nonzero()[0]
    before, after = before[places], after[places]
    alike = unscripted[before] & unscripted[after] & (words.lengths[before] + words.lengths[after] > 2)
    if not np.count_nonzero(alike):
        return None
    gaps = (words.lefts[1:] - words.rights[:-1]) / words.sizes[1:]
    sequences = np.append(0, (lines[1:] != lines[:-1]) | (gaps < -OVERLAP) | (gaps > PROSE_GAP)).cumsum()
    ours, theirs = sequences[before[alike]], sequences[after[alike]]
    return np.isin(sequences, np.maximum(ours, theirs)[ours != theirs])


def _ruled_apart(lefts: Floats, rights: Floats, ys: Floats, joined: Flags, uprights: Floats) -> Indexes:
    """The words that an upright rule parts from the next. The rules come in order of x."""
    first, last = uprights[:, 0].searchsorted(rights[:-1] - 0.5), uprights[:, 0].searchsorted(lefts[1:] + 0.5)
    gaps = (joined & (last > first)).nonzero()[0]
    counts = (last - first)[gaps]
    pairs = gaps.repeat(counts)
    rules = uprights[np.arange(len(pairs)) + (last[gaps] - counts.cumsum()).repeat(counts)]
    return pairs[(rules[:, 1] < ys[pairs]) & (ys[pairs] < rules[:, 3])]


def _texts(codes: Indexes, lengths: Indexes, spaces: Flags, breaks: Flags, raised: Flags) -> list[str]:
    """Decode all the words at once, with the signs that enclose and follow each."""
    following = np.empty(len(lengths), "<u4")
    following[:-1], following[-1] = np.where(breaks, ord(_NEXT), spaces * 32), ord(_NEXT)
    added = 2 * raised + (following > 0)
    signs = following.repeat(lengths + added)
    shifts = added.cumsum() - added + raised
    signs[np.arange(len(codes)) + shifts.repeat(lengths)] = codes
    if np.count_nonzero(raised):
        ends = (lengths.cumsum() + shifts)[raised]
        signs[ends - lengths[raised] - 1], signs[ends] = ord(RAISE), ord(LOWER_AGAIN)
    return signs[:-1].tobytes().decode("utf-32-le", "surrogatepass").split(_NEXT)
