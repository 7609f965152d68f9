"""Find the families of tables in a run, and the names of their rows and columns, with no examples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tablemill.discovery.families import NO_FAMILY, find_families, telling_axis
from tablemill.discovery.grouping import Group, group_labels
from tablemill.discovery.profiles import Profile
from tablemill.discovery.tally import Tally
from tablemill.labels.learn import TABLES_THAT_SHOW_A_TAIL
from tablemill.labels.wording import spelling_key

MOST_FAMILIES = 500  # the largest; nobody would read more, and each costs a run some time
# Grouping costs about a millisecond a label, so only the commonest are taken.
MOST_LABELS_OF_A_FAMILY, MOST_LABELS = 500, 60_000
MOST_TITLES, LONGEST_TITLE = 1000, 80
SHARE_WITH_THE_TITLE = 0.2  # a rarer title is that of one publisher's tables
# The axis that did not make the family holds records, unless this share of its labels recur.
SHARE_THAT_RECURS = 0.5
NAMES_IN_A_TITLE = 3


class Found(NamedTuple):
    profile: Profile
    title: str
    site: str


class Family(NamedTuple):
    name: str
    tables: int
    sites: int
    names: dict[str, list[Group]]  # by axis


class Discovery(NamedTuple):
    families: list[Family]  # the largest first
    tables: int
    families_left_out: int


@dataclass(slots=True)
class _Members:
    tables: int = 0
    axis: str = ""
    sites: set[str] = field(default_factory=set)
    titles: Counter[str] = field(default_factory=Counter)
    rows: Tally = field(default_factory=Tally)
    columns: Tally = field(default_factory=Tally)

    def add(self, profile: Profile, title: str, site: str) -> None:
        self.tables += 1
        self.axis = self.axis or telling_axis(profile)
        self.sites.add(site)
        if 0 < len(title) <= LONGEST_TITLE and (title in self.titles or len(self.titles) < MOST_TITLES):
            self.titles[title] += 1
        self.rows.add(profile.rows)
        self.columns.add(profile.columns)


def discover(read: Callable[[], Iterable[Found]]) -> Discovery:
    """`read` is called twice, and must give the same tables in the same order."""
    numbers = find_families(found.profile for found in read())
    sizes = np.bincount(numbers[numbers != NO_FAMILY])
    ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)].tolist()
    members = {number: _Members() for number in ranked[:MOST_FAMILIES]}
    for number, found in zip(numbers.tolist(), read(), strict=True):
        if number in members:
            members[number].add(*found)
    families, taken = [], Counter[str]()
    most = min(MOST_LABELS_OF_A_FAMILY, MOST_LABELS // max(len(members), 1))
    for held in members.values():
        names = {axis: _names(held, axis, most) for axis in ("column", "row")}
        if names[held.axis]:
            name = _title(held, names[held.axis])
            while taken[spelling_key(name)]:
                taken[spelling_key(name)] += 1
                name = f"{name} {taken[spelling_key(name)]}"
            taken[spelling_key(name)] = 1
            families.append(Family(name, held.tables, len(held.sites), names))
    return Discovery(families, len(numbers), len(ranked) - len(members))


def _names(members: _Members, axis: str, most: int) -> list[Group]:
    tally = members.rows if axis == "row" else members.columns
    fewest = 2 if members.tables >= TABLES_THAT_SHOW_A_TAIL else 1
    if axis != members.axis:
        usual = sum(seen.tables for seen in tally.labels if seen.tables > max(1, members.tables / 10))
        if usual <= SHARE_THAT_RECURS * sum(seen.tables for seen in tally.labels):
            return []
        fewest = max(2, members.tables // 10)
    names = [group for group in group_labels(tally, axis, most) if group.tables >= fewest]
    return names if len(names) > 1 else []


def _title(members: _Members, names: list[Group]) -> str:
    """Its commonest title, or else its commonest labels."""
    counts: Counter[str] = Counter()
    for title, count in members.titles.items():
        counts[spelling_key(title)] += count
    for key, count in counts.most_common(1):
        if count >= max(2, SHARE_WITH_THE_TITLE * members.tables):
            return next(title for title, _ in members.titles.most_common() if spelling_key(title) == key)
    commonest = sorted(names, key=lambda group: -group.tables)[:NAMES_IN_A_TITLE]
    return ", ".join(group.name for group in commonest)[:LONGEST_TITLE].rstrip(", ")
