"""Group a family's labels into names: by spelling, then by meaning, and never two of one table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tablemill.discovery.tally import Seen, Tally
from tablemill.labels.index import Names
from tablemill.labels.label import Label
from tablemill.labels.scorer import Entry, shipped_scorer, weigh
from tablemill.labels.similarity import ALIAS
from tablemill.text.total_words import says_total

MOST_TABLES_WEIGHED = 60
ROUNDS = 2  # the second knows more spellings of each name; further ones let names drift
LEAST_LOG_ODDS = 0.4  # a person joins two names more easily than they spot a wrong spelling in one
# Two labels that are common, yet never in one table, are likely to be one. This is the gain in log-odds for
# each table that chance alone would have given both, and the most in all.
GAIN_OF_A_MISSED_MEETING, MOST_GAIN = 1.5, 3.0
_VALUE_TYPES = {"decimal": "number", "date": "date", "text": "text"}

Link = tuple[float, int, int]  # its strength, and the numbers of two groups


@dataclass
class Group:
    members: list[Seen]  # the commonest first
    layouts: int  # a bit for each of the tally's layouts that has a member

    @property
    def tables(self) -> int:
        return sum(seen.tables for seen in self.members)

    @property
    def place(self) -> float:
        return round(sum(seen.places for seen in self.members) / self.tables, 6)

    @property
    def name(self) -> str:
        return min(self.members, key=lambda seen: seen.needs_parent).spelling

    @cached_property
    def holds(self) -> set[str]:
        return {seen.holds for seen in self.members} - {"nothing"}

    @property
    def value_type(self) -> str | None:
        """Only where every spelling agrees, as a wrong one would leave a column unnamed."""
        kinds = self.holds - {"integer"} if "decimal" in self.holds else self.holds
        return _VALUE_TYPES.get(min(kinds)) if len(kinds) == 1 else None


def group_labels(tally: Tally, axis: str, most: int) -> list[Group]:
    """Of the `most` commonest labels, in the order in which the tables have them."""
    groups = _single_groups(tally, most)
    groups = _joined(groups, _links_by_spelling(groups, _names(groups, axis)), once=False)
    layouts = _telling_layouts(tally)
    for _ in range(ROUNDS):
        count = len(groups)
        groups = _joined(groups, _links_by_meaning(groups, layouts, axis, len(tally.layouts)), once=True)
        if len(groups) == count:
            break
    return sorted(groups, key=lambda group: (group.place, group.name))


def _single_groups(tally: Tally, most: int) -> list[Group]:
    numbers = sorted(range(len(tally.labels)), key=lambda n: tally.labels[n].rank)[:most]
    bits = {number: bytearray(len(tally.layouts) // 8 + 1) for number in numbers}
    for place, layout in enumerate(tally.layouts):
        for number in bits.keys() & layout:
            bits[number][place // 8] |= 1 << place % 8
    return [Group([tally.labels[number]], int.from_bytes(bits[number], "little")) for number in numbers]


def _telling_layouts(tally: Tally) -> list[list[Seen]]:
    """The commonest of those that show a label that no commoner one does."""
    shown: set[int] = set()
    chosen: list[list[Seen]] = []
    for layout, _ in tally.layouts.most_common():
        if len(chosen) < MOST_TABLES_WEIGHED and not shown.issuperset(layout):
            shown.update(layout)
            chosen.append([tally.labels[number] for number in layout])
    return chosen


def _names(groups: list[Group], axis: str) -> Names:
    return Names(
        [
            Label(
                "",
                axis,
                group.name,
                [seen.spelling for seen in group.members],
                group.value_type if axis == "column" else None,
            )
            for group in groups
        ]
    )


def _links_by_spelling(groups: list[Group], names: Names) -> Iterator[Link]:
    for number, group in enumerate(groups):
        seen = group.members[0]
        for score, label in names.matches(seen.text, (seen.parent,)):
            if score >= ALIAS:
                yield score, number, names.numbers[label]


def _links_by_meaning(
    groups: list[Group], layouts: list[list[Seen]], axis: str, count: int
) -> Iterator[Link]:
    """Each table's labels are weighed, as in a run, against the names that never stand beside them."""
    names = _names(groups, axis)
    number_of = {id(seen): number for number, group in enumerate(groups) for seen in group.members}
    barred = [
        frozenset(number for number, other in enumerate(groups) if group.layouts & other.layouts)
        for group in groups
    ]
    pairs, features = [], []
    for layout in layouts:
        labels = [seen for seen in layout if id(seen) in number_of]
        own = [number_of[id(seen)] for seen in labels]
        entries = [
            Entry(seen.text, (seen.parent,), seen.holds if axis == "column" else _row_holds(seen), None)
            for seen in labels
        ]
        for entry, name, cues in weigh(entries, [None] * len(own), names, [barred[n] for n in own]):
            # Figures may be whole in one table and not in the next, but dates are dates in all.
            holds = entries[entry].holds
            dates_agree = ("date" in groups[name].holds) == (holds == "date")
            if axis == "row" or (dates_agree and names.labels[name].suits(holds) >= 0):
                pairs.append((min(own[entry], name), max(own[entry], name)))
                features.append(cues)
    odds = defaultdict(list)
    for pair, log_odds in zip(pairs, shipped_scorer().log_odds(features).round(3).tolist(), strict=True):
        odds[pair].append(log_odds)
    for (one, other), found in odds.items():
        missed = groups[one].layouts.bit_count() * groups[other].layouts.bit_count() / count
        gain = min(GAIN_OF_A_MISSED_MEETING * missed, MOST_GAIN)
        strength = (max(found) + sum(found) / len(found)) / 2 + gain
        if strength >= LEAST_LOG_ODDS:
            yield strength, one, other


def _row_holds(seen: Seen) -> str:
    return "total" if says_total(seen.text) else "values"


def _joined(groups: list[Group], links: Iterable[Link], once: bool) -> list[Group]:
    """The strongest links first. With `once`, two groups that have both grown wait to be weighed afresh."""
    homes = list(groups)
    grown: set[int] = set()
    for _, one, other in sorted(links, key=lambda link: (-round(link[0], 3), link[1:])):
        first, second = homes[one], homes[other]
        if not first.layouts & second.layouts and not (once and {one, other} <= grown):
            members = sorted(first.members + second.members, key=lambda seen: seen.rank)
            both = Group(members, first.layouts | second.layouts)
            homes = [both if home is first or home is second else home for home in homes]
            grown |= {one, other}
    return sorted({id(home): home for home in homes}.values(), key=lambda group: -group.tables)
