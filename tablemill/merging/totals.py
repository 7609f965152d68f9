"""Which rows of a table of records are totals or notes.

A word is not enough, as Total Gas is a supplier, and neither is a sum, as payments add up by chance.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tablemill.text.locales import MONTHS
from tablemill.text.total_words import hints_at_total, says_only_total, says_total
from tablemill.values.sums import Flags, Floats, Sum, find_sums

TOTAL, ADJUSTMENT, NOTE = "total", "adjustment", "note"

THIN_SHARE = 0.6  # of the cells that the table's usual row has
FEWEST_CELLS_TO_TELL_A_NOTE = 4  # in a narrower table, a lone name is a record with no values
CENT = 0.011  # a sum that no word announces must hold this closely
LAST_ROWS = 5  # a total that fills every column stands among these
MOST_ROUNDS = 4  # of ruling out sums that hold by chance, which hide the true ones round them

# What may follow "Total" in the name of a sum, as against that of a firm.
_AFTER_TOTAL = frozenset(
    "for of all amount amounts spend spent paid payments expenditure invoices due payable value cost"
    " costs net gross incl excl including excluding vat tax month year period to date q"
    " suppliers vendors transactions departments items".split()
)
_SUMMARISES = re.compile(
    r"(?:average|mean|median|count|min(?:imum)?|max(?:imum)?|durchschnitt|moyenne)\W*", re.I
)
_ADJUSTS = re.compile(
    r"\W*(?:(?:plus|less|zzgl\.?) )?(?:\d[\d.,]* ?% )?(?:vat|(?:sales )?tax|[cis]?gst|hst|mwst|ust"
    r"|tva|iva|btw|discount|rabatt|shipping|delivery|postage|rounding"
    r"|(?:amount )?paid|deposit|payments? received|anzahlung|acompte)\b",
    re.I,
)


class Lines(NamedTuple):
    """A table's rows. A slot is a cell's index, or -1."""

    slots: np.ndarray
    texts: pa.Array
    numbers: Floats  # by slot
    is_worded: Flags  # by slot: it has text that is no number or date
    is_dated: Flags

    @classmethod
    def of(cls, slots: np.ndarray, texts: pa.Array, numbers: Floats, is_date: Flags) -> Lines:
        values, is_day = np.where(slots >= 0, numbers[slots], np.nan), (slots >= 0) & is_date[slots]
        return cls(slots, texts, values, (slots >= 0) & np.isnan(values) & ~is_day, is_day.any(axis=1))

    def words(self, rows: np.ndarray) -> dict[int, list[str]]:
        is_worded = self.is_worded[rows]
        texts = iter(self.texts.take(self.slots[rows][is_worded]).to_pylist())
        counts = is_worded.sum(axis=1).tolist()
        return {
            row: [next(texts) for _ in range(count)] for row, count in zip(rows.tolist(), counts, strict=True)
        }


def other_rows(lines: Lines) -> dict[int, str]:
    """The rows that are no records, each as TOTAL, ADJUSTMENT or NOTE."""
    filled = (lines.slots >= 0).sum(axis=1)
    usual = np.sort(filled)[len(filled) * 3 // 4]
    is_thin = (filled <= THIN_SHARE * usual) | ((filled < usual) & ~lines.is_dated & lines.is_dated.any())
    is_suspect = (filled < usual) | (lines.is_worded.sum(axis=1) <= 1)
    is_suspect[-LAST_ROWS:] = True
    words = lines.words(is_suspect.nonzero()[0])
    others = {row: TOTAL for row, own in words.items() if _is_called_a_total(own, is_thin[row], filled[row])}
    others |= dict.fromkeys(_summing_rows(lines, words, is_thin, set(others)), TOTAL)
    for row, own in words.items():
        if row in others or not own or lines.is_dated[row]:
            continue
        if others.get(row - 1) in (TOTAL, ADJUSTMENT) and is_thin[row] and _follows_a_total(own):
            others[row] = ADJUSTMENT
        elif filled[row] == len(own) == 1 and usual >= FEWEST_CELLS_TO_TELL_A_NOTE:
            others[row] = NOTE
    return others


def _is_called_a_total(words: list[str], is_thin: bool, filled: int) -> bool:
    """So plainly that it need not add up, as it will not if one of its parts is an error."""
    if len(words) == 1 and (says_only_total(words[0]) or (is_thin and filled > 1 and words[0].endswith(":"))):
        return True
    return is_thin and (
        any(map(_names_a_sum, words)) or (len(words) == 1 and bool(_SUMMARISES.fullmatch(words[0])))
    )


def _names_a_sum(text: str) -> bool:
    if not says_total(text):
        return False
    first, *rest = re.findall(r"[^\W\d]+", text.casefold())
    if says_only_total(text) or not says_total(first):  # "Grand total", "Alder Ltd Total"
        return True
    return (
        not rest or rest[0] in ("for", "of") or all(word in _AFTER_TOTAL or word in MONTHS for word in rest)
    )


def _is_a_name(text: str) -> bool:
    """As "All Saints School" and "Net Solutions" are, and "All suppliers" is not."""
    return any(word[0].isupper() and word.casefold() not in _AFTER_TOTAL for word in text.split()[1:])


def _follows_a_total(words: list[str]) -> bool:
    return len(words) == 1 and bool(_ADJUSTS.match(words[0]))


def _summing_rows(lines: Lines, words: dict[int, list[str]], is_thin: Flags, called: set[int]) -> list[int]:
    """The rows that look unlike records and add up others."""
    is_hinted, labelled = np.zeros(len(is_thin), bool), np.zeros(len(is_thin), bool)
    hinted = {word for word in {word for own in words.values() for word in own} if hints_at_total(word)}
    is_hinted[[row for row, own in words.items() if row in called or not hinted.isdisjoint(own)]] = True
    # Often a subtotal has no words, or only the supplier's name again.
    thin = [row for row in words if is_thin[row] and not lines.is_dated[row]]
    above = lines.words(np.array([max(row - 1, 0) for row in thin], int))
    labelled[[row for row in thin if set(words[row]) <= set(above[max(row - 1, 0)])]] = True
    labelled |= is_hinted
    tried = labelled.copy()
    tried[thin] = True
    if not tried.any():
        return []
    for _ in range(MOST_ROUNDS):
        sums = find_sums(lines.numbers, labelled & tried, tried)
        several = Counter(bool(labelled[each.total]) for each in sums if len(each.parts) > 1)
        by_chance = {
            each.total
            for each in sums
            if each.total not in called
            and not _is_total(each, lines, words[each.total], is_thin, is_hinted, labelled, several)
        }
        if not by_chance:
            break
        tried[list(by_chance)] = False
    return [each.total for each in sums if each.total not in by_chance]


def _is_total(
    found: Sum,
    lines: Lines,
    words: list[str],
    is_thin: Flags,
    is_hinted: Flags,
    labelled: Flags,
    several: Counter[bool],
) -> bool:
    """`several` counts the table's sums of several parts, by whether they are labelled."""
    row, is_last = found.total, found.total >= len(is_thin) - 1
    parts = np.nan_to_num(lines.numbers[found.parts])
    if found.is_difference:
        return bool(is_hinted[row] and is_thin[row] and not lines.is_dated[row])
    if found.is_above and (row > 0 or not is_thin[row] or len(found.parts) < len(is_thin) // 2):
        return False
    is_exact = (abs(parts.sum(axis=0) - lines.numbers[row]) < CENT).any()
    if not is_thin[row] or lines.is_dated[row]:
        # "All suppliers" adds up all above it, and Total Gas has other rows or adds up two by chance.
        is_unique = all(
            pc.sum(pc.equal(lines.texts, word)).as_py() == 1 for word in words if hints_at_total(word)
        )
        is_whole = found.parts[0] == 0 or is_hinted[found.parts[0] - 1] or is_hinted[found.parts[0]]
        is_said = any(map(says_total, words)) or (
            is_exact and not all(map(_is_a_name, filter(hints_at_total, words)))
        )
        return bool(len(parts) > 1 and is_whole and is_unique and is_said)
    if len(parts) == 1:  # the same amount again
        is_habit = several[True] > 0 or len(is_thin) == 2 or is_hinted[found.parts[0]]
        return bool(is_exact and is_habit and (is_hinted[row] or not words))
    if labelled[row]:
        return bool(is_exact or is_hinted[row]) and not _is_like_a_record(row, lines, words, is_hinted)
    return bool(
        is_exact and (several[False] > 1 or is_hinted[found.parts[0]] or (is_last and len(parts) > 2))
    )


def _is_like_a_record(row: int, lines: Lines, words: list[str], is_hinted: Flags) -> bool:
    """The row above has the same blanks, which then mean "as above"."""
    return (
        bool(words) and not is_hinted[row] and ((lines.slots[row] >= 0) == (lines.slots[row - 1] >= 0)).all()
    )


def headed_groups(lines: Lines) -> list[range]:
    """Rows that a pivot table sets under a name and their sum. That row is the first of each range."""
    starts = np.flatnonzero(lines.slots[:, 0] >= 0).tolist()
    is_name = lines.is_worded[:, 0] & (lines.is_worded.sum(axis=1) == 1) & ~lines.is_dated
    has_more = lines.is_worded.any(axis=1) | lines.is_dated
    if len(starts) == len(lines.slots):
        return []
    return [
        range(start, end)
        for start, end in pairwise([*starts, len(lines.slots)])
        if end > start + 1 and is_name[start] and has_more[start + 1]
        if (abs(np.nansum(lines.numbers[start + 1 : end], axis=0) - lines.numbers[start]) < CENT).any()
    ]
