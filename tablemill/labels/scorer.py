"""Match by meaning the labels that spelling left open, weighing each in its table, one label to a name."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tablemill.core.table import LabelPath
from tablemill.core.trees import Trees
from tablemill.labels.index import Match, Names
from tablemill.labels.label import LONGEST_LABEL
from tablemill.labels.meaning import Cues

SCORER_PATH = Path(__file__).with_name("scorer.json")
LEAST_CHANCE = 0.6
MOST_OPEN_LABELS = 400  # of one table; a longer list holds records, and only spelling names the rest
SAME_TEXT_MARGIN = 0.1  # the same words elsewhere share a name if they are nearly as likely to mean it

_FIGURES = ("values", "total", "decimal", "integer")


class Entry(NamedTuple):
    """A label in its place in a table."""

    text: str
    parents: LabelPath
    holds: str  # as Axis.contents says
    rivals: Hashable  # entries with the same value compete for names


class Setting(NamedTuple):
    """What the rest of the table says of a label and a name."""

    lead_over_names: float
    lead_in_section: float
    lead_over_labels: float
    nearest_taken_name: float
    is_column: float
    holds_figures: float
    values_agree: float  # 1, 0 if unknown, or -1
    is_total: float
    total_agrees: float  # how often the name's spellings say "total"; negative if this is none
    is_section: float
    in_order: (
        float  # between the names of its neighbours: 1, 0 if the model's order is not the table's, or -1
    )
    is_only_gap: float  # the one open label between neighbours that have just this name between them


FEATURES = [*Cues._fields, *Setting._fields]


class Pair(NamedTuple):
    entry: int
    name: int
    features: list[float]


@cache
def shipped_scorer() -> Trees:
    return Trees.load(SCORER_PATH, FEATURES)


def match_by_meaning(
    entries: Sequence[Entry], spelt: Sequence[Match | None], names: Names, trees: Trees | None = None
) -> dict[int, Match]:
    """By entry, each scored by its chance of being right. `spelt` has the matches made by spelling."""
    pairs = weigh(entries, spelt, names)
    chances = (trees or shipped_scorer()).probability([pair.features for pair in pairs]).round(3).tolist()
    matches: dict[int, Match] = {}
    holders: dict[tuple[Hashable, int], tuple[str, float]] = {}
    for chance, pair in sorted(zip(chances, pairs, strict=True), key=lambda item: -item[0]):
        if chance >= LEAST_CHANCE and pair.entry not in matches:
            entry = entries[pair.entry]
            text, best = holders.setdefault((entry.rivals, pair.name), (entry.text, chance))
            if chance == best or (text == entry.text and chance >= best - SAME_TEXT_MARGIN):
                matches[pair.entry] = chance, names.labels[pair.name]
    return matches


def weigh(
    entries: Sequence[Entry],
    spelt: Sequence[Match | None],
    names: Names,
    barred: Sequence[frozenset[int]] = (),
) -> list[Pair]:
    """The features of each open entry with each name that is near it, free, and not `barred` to it."""
    named = {place: names.numbers[match[1]] for place, match in enumerate(spelt) if match}
    taken = {(entries[place].rivals, name) for place, name in named.items()}
    open_places = [
        p for p, entry in enumerate(entries) if p not in named and len(entry.text) <= LONGEST_LABEL
    ]
    candidates = {
        place: names.meanings.candidates(
            entries[place].text,
            "".join(entries[place].parents[-1:])[:LONGEST_LABEL],
            entries[place].holds in _FIGURES,
            barred[place] if barred else frozenset(),
        )
        for place in open_places[:MOST_OPEN_LABELS]
    }
    claims: dict[tuple[Hashable, int], dict[str, float]] = defaultdict(dict)
    for place, found in candidates.items():
        for name, cues in found:
            held = claims[entries[place].rivals, name]
            held[entries[place].text] = max(cues.nearness, held.get(entries[place].text, 0))
    order, pairs = _Order(named), []
    for place, found in candidates.items():
        entry = entries[place]
        free = {name: cues for name, cues in found if (entry.rivals, name) not in taken}
        for name, cues in free.items():
            label = names.labels[name]
            rivals = (near for text, near in claims[entry.rivals, name].items() if text != entry.text)
            setting = Setting(
                cues.nearness - max((c.nearness for n, c in free.items() if n != name), default=0),
                cues.section_covered_by_name
                - max((c.section_covered_by_name for n, c in free.items() if n != name), default=0),
                cues.nearness - max(rivals, default=0),
                max((c.nearness for n, c in found if n not in free), default=0) - cues.nearness,
                label.axis == "column",
                entry.holds == "decimal",
                label.suits(entry.holds),
                entry.holds == "total",
                cues.name_says_total * (1 if entry.holds == "total" else -1),
                entry.holds == "nothing" and label.axis != "section",
                *order.fit(place, name),
            )
            pairs.append(Pair(place, name, np.round([*cues, *setting], 3).tolist()))
    return pairs


class _Order:
    """The order of the names in the model, where the labels matched so far follow it."""

    SHARE_IN_ORDER = 0.8

    def __init__(self, named: dict[int, int]) -> None:
        self._places, self._names = [-1, *named], [-1, *named.values()]
        steps = np.diff(self._names[1:])
        self._is_kept = len(steps) > 1 and (steps >= 0).mean() >= self.SHARE_IN_ORDER

    def fit(self, place: int, name: int) -> tuple[int, bool]:
        if not self._is_kept:
            return 0, False
        after = bisect(self._places, place)
        is_last = after == len(self._places)
        if name < self._names[after - 1] or (not is_last and name > self._names[after]):
            return -1, False
        is_only_gap = not is_last and all(
            held[after] - held[after - 1] == 2 for held in (self._places, self._names)
        )
        return 1, is_only_gap
