"""Which words of two names stand for each other, in any order, and how surely."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA, LCSseq

from tablemill.labels.wording import is_word
from tablemill.linking.words import FILLERS

# How much of a word's weight each kind of likeness earns.
SAME, PLURAL, MISSPELT, SHORTENED, INITIALS, INITIAL, DOUBTFUL = 1.0, 0.95, 0.9, 0.8, 0.75, 0.6, 0.5
LETTERS_PER_SLIP = 4
MIN_EMBEDDED_LETTERS = 3

_LEADING_FILLER = re.compile(rf"^(?:{'|'.join(sorted(FILLERS))})(?=.)")


class Side:
    """A name's words, each with how well the other name accounts for it, from 0 to 1."""

    def __init__(self, words: Sequence[str], other: Container[str]) -> None:
        self.words = words
        self.found = [SAME if word in other else 0.0 for word in words]

    def open(self) -> list[int]:
        return [position for position, found in enumerate(self.found) if not found]


def align(name: Sequence[str], entry: Sequence[str], known: Container[str]) -> tuple[Side, Side]:
    """`known` holds the register's words: two of those are seldom spellings of one another."""
    ours, theirs = Side(name, entry), Side(entry, name)
    if all(ours.found) or all(theirs.found):
        return ours, theirs
    _match_runs(ours, theirs)
    _match_runs(theirs, ours)
    likenesses = [
        (likeness, -i, -j)
        for i in ours.open()
        for j in theirs.open()
        if name[i][0] == entry[j][0]  # people seldom mistype the first letter, and Wessex is not Essex
        if (likeness := _likeness(name[i], entry[j], name[i] in known))
    ]
    _match_embedded(ours, theirs, known, least_words=2)
    for likeness, i, j in sorted(likenesses, reverse=True):
        if not ours.found[-i] and not theirs.found[-j]:
            ours.found[-i] = theirs.found[-j] = likeness
    _match_embedded(ours, theirs, known, least_words=1)
    return ours, theirs


def _match_runs(short: Side, long: Side) -> None:
    """One word that is several others run together, or their initials."""
    for position in short.open():
        word = short.words[position]
        for start, first in enumerate(long.words):
            if first[0] == word[0] and not long.found[start] and (run := _run(word, long, start)):
                end, likeness = run
                short.found[position] = likeness
                long.found[start:end] = [max(found, likeness) for found in long.found[start:end]]
                break


def _run(word: str, side: Side, start: int) -> tuple[int, float] | None:
    """The end of the words from `start` that spell `word`, each whole or by its initial, as in `nhsft`."""
    rest, likeness = word, SAME
    for position in range(start, len(side.words)):
        part = side.words[position]
        if rest.startswith(part):
            rest = rest[len(part) :]
        elif rest[0] == part[0] and not part.isdigit():
            rest, likeness = rest[1:], INITIALS
        else:
            return None
        if not rest:
            return (position + 1, likeness) if position > start else None
        if position + 1 < len(side.words) and rest[0] != side.words[position + 1][0]:
            rest = _LEADING_FILLER.sub("", rest)
    return None


def _match_embedded(ours: Side, theirs: Side, known: Container[str], least_words: int) -> None:
    """Words of the entry inside a word that the register has never seen, as in `councilrates`."""
    for position in ours.open():
        word = ours.words[position]
        if word in known or word.isdigit():
            continue
        inside = [j for j in theirs.open() if _is_embedded(theirs.words[j], word)]
        if len(inside) >= least_words:
            share = min(sum(len(theirs.words[j]) for j in inside) / len(word), 1)
            ours.found[position] = share * SHORTENED
            for j in inside:
                theirs.found[j] = SHORTENED


def _is_embedded(part: str, word: str) -> bool:
    """A single letter before it is no word, and makes another name of it."""
    return len(part) >= MIN_EMBEDDED_LETTERS and word.find(part) not in (-1, 1)


@lru_cache(2**18)
def _likeness(ours: str, theirs: str, is_known: bool) -> float:
    if ours.isdigit() or theirs.isdigit():
        return 0
    short, long = sorted((ours, theirs), key=len)
    if len(short) > 2 and long in (short + "s", short + "es", short[:-1] + "ies"):
        return PLURAL
    slips = min(len(long) // LETTERS_PER_SLIP, 2)
    if len(long) > LETTERS_PER_SLIP and OSA.distance(short, long, score_cutoff=slips) <= slips:
        if len(short) == len(long) and sorted(short) != sorted(long) and is_word(ours) and is_word(theirs):
            return 0  # one letter for another makes another name: Marks and Marys
        return DOUBTFUL if is_known else MISSPELT
    if len(short) == 1:
        return INITIAL
    is_contracted = short == ours and len(short) > 2 and LCSseq.similarity(short, long) == len(short)
    if is_contracted or long.startswith(short):
        return DOUBTFUL if is_known or short == theirs else SHORTENED
    return 0
