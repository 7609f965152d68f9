"""Sort tables into families by the words of their labels, in time that is linear in their number."""

from __future__ import annotations

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from math import sqrt
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tablemill.discovery.profiles import Profile
from tablemill.discovery.splitting import split
from tablemill.labels.english import FILLERS, SYNONYMS

NO_FAMILY = -1
FEWEST_HEADINGS = 3  # with fewer, as where the columns are periods, the rows say what a table is
LEAST_COSINE = 0.45  # between a table's words and the mean of a family's
FEWEST_SHARED_WORDS = 2
MOST_WORDS = 120  # of one table
# These bound the search for a table's family.
MOST_FAMILIES_A_LEAD, FAMILIES_COMPARED, WORDS_PAIRED = 6, 3, 4

_WORD_START = re.compile(r"([^\W\d_]{1,5})[^\W\d_]*")  # five letters stand for a word in all its forms
_FIRST_SYNONYM = {word[:5]: group[0][:5] for group in reversed(SYNONYMS) for word in group}


def telling_axis(profile: Profile) -> str:
    has_headings = len({line.text for line in profile.columns}) >= FEWEST_HEADINGS
    return "column" if has_headings or len(profile.rows) < FEWEST_HEADINGS else "row"


def _words(profile: Profile) -> list[int]:
    """As hashes, which differ between the axes."""
    is_by_rows = telling_axis(profile) == "row"
    text = " ".join([line.text for line in (profile.rows if is_by_rows else profile.columns)])
    words = {_FIRST_SYNONYM.get(word, word) for word in _WORD_START.findall(text.casefold())} - FILLERS
    return sorted([crc32(word.encode(), is_by_rows) for word in words])[:MOST_WORDS]


class _Families:
    def __init__(self) -> None:
        self.counts: list[dict[int, int]] = []  # of the tables that have each word
        self.sizes: list[int] = []
        self._squares: list[int] = []  # the sum of the squares of those counts
        self._by_lead: dict[int, tuple[int, ...]] = {}

    def nearest(self, words: list[int], rare: int, fewest_tables: int = 1) -> int:
        """`rare` counts its further words, which no other table has."""
        found = chain.from_iterable(filter(None, map(self._by_lead.get, _leads(words))))
        best, least = NO_FAMILY, LEAST_COSINE
        for family, _ in Counter(found).most_common(FAMILIES_COMPARED):
            if self.sizes[family] < fewest_tables:
                continue
            shared = list(filter(None, map(self.counts[family].get, words)))
            cosine = sum(shared) / sqrt(self._squares[family] * (len(words) + rare / 2))
            if cosine >= least and len(shared) >= FEWEST_SHARED_WORDS:
                best, least = family, cosine
        return best

    def place(self, words: list[int], rare: int) -> int:
        """In the nearest family, or in a new one."""
        family = self.nearest(words, rare)
        if family == NO_FAMILY:
            family = len(self.counts)
            self.counts.append({})
            self.sizes.append(0)
            self._squares.append(rare // 2)
        counts = self.counts[family]
        for word in words:
            count = counts[word] = counts.get(word, 0) + 1
            self._squares[family] += 2 * count - 1
        self.sizes[family] += 1
        if self.sizes[family].bit_count() == 1:  # ever more seldom, as it has ever less to add
            for lead in _leads(words):
                held = self._by_lead.get(lead, ())
                if len(held) < MOST_FAMILIES_A_LEAD and family not in held:
                    self._by_lead[lead] = (*held, family)
        return family


def _leads(words: list[int]) -> Iterator[int]:
    """Its words, and some pairs of them, which still tell families apart where each word is in thousands."""
    return chain(words, [one << 32 | other for one, other in combinations(words[:WORDS_PAIRED], 2)])


def find_families(profiles: Iterable[Profile]) -> NDArray[np.int32]:
    """The number of each table's family."""
    hashes, ends = array("I"), array("q", [0])
    for profile in profiles:
        hashes.extend(_words(profile))
        ends.append(len(hashes))
    words, bounds = np.array(hashes), np.array(ends)
    distinct, counts = np.unique(words, return_counts=True)
    frequencies = counts.astype(np.int32)[distinct.searchsorted(words)]
    sums = np.diff(np.append(0, np.cumsum(np.sqrt(frequencies).astype(np.int32)))[bounds])

    def words_of(table: int) -> tuple[list[int], int]:
        own = slice(ends[table], ends[table + 1])
        common = words[own][frequencies[own] > 1].tolist()
        return common, own.stop - own.start - len(common)

    families, found = _Families(), np.full(len(sums), NO_FAMILY, np.int32)
    # The tables of the commonest words go first, so that a family begins with a typical member.
    for table in np.argsort(-sums // np.diff(bounds).clip(1), kind="stable").tolist():
        common, rare = words_of(table)
        if len(common) >= FEWEST_SHARED_WORDS:
            found[table] = families.place(common, rare)
    # A table that is still alone may suit a family that grew after its turn.
    for table, family in enumerate(found.tolist()):
        if family != NO_FAMILY and families.sizes[family] == 1:
            found[table] = families.nearest(*words_of(table), fewest_tables=2)
    members = defaultdict(list)
    for table, family in enumerate(found.tolist()):
        if family != NO_FAMILY and families.sizes[family] > 1:
            members[family].append(table)
    found[:] = NO_FAMILY
    parts = (part for held in members.values() for part in split(held, lambda table: words_of(table)[0]))
    for number, part in enumerate(parts):
        found[part] = number
    return found
