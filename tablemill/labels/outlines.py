"""Which row stands under which, as marked examples show it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tablemill.core.table import LabelPath
from tablemill.labels.wording import spelling_key

TOP = -1  # in place of a parent's position
SHARE_OF_ROWS_KNOWN, FEWEST_ROWS_KNOWN = 0.5, 3  # with fewer, it is another table that has some of the words
MOST_OUTLINES_A_LABEL = 32  # "Total" is in all of them, and tells none apart


@dataclass(frozen=True, slots=True)
class Outline:
    """The row paths of one marked table, from top to bottom. A parent comes before its children."""

    table_type: str
    paths: tuple[LabelPath, ...]


class Outlines:
    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines = [[tuple(map(spelling_key, path)) for path in held.paths] for held in outlines]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, paths in enumerate(self._outlines):
            for key in dict.fromkeys(path[-1] for path in paths):
                self._holding[key].append(number)

    def parents(self, texts: Sequence[str]) -> list[int | None]:
        """For each row label, the position of its parent, or TOP; None where the examples do not say."""
        keys = list(map(spelling_key, texts)) if self._outlines else []
        distinct = dict.fromkeys(keys)
        shared = Counter(n for key in distinct for n in self._holding.get(key, ())[:MOST_OUTLINES_A_LABEL])
        for number, count in shared.most_common(1):
            if count >= max(FEWEST_ROWS_KNOWN, SHARE_OF_ROWS_KNOWN * len(distinct)):
                return _parents(keys, self._outlines[number])
        return [None] * len(texts)


def _parents(keys: list[str], outline: list[LabelPath]) -> list[int | None]:
    places = defaultdict(list)
    for place, path in enumerate(outline):
        places[path[-1]].append(place)
    parents: list[int | None] = []
    last_row: dict[LabelPath, int] = {(): TOP}  # of each of the outline's paths
    previous = -1
    for row, key in enumerate(keys):
        possible = [place for place in places.get(key, ()) if outline[place][:-1] in last_row]
        if not possible:
            parents.append(None)
            continue
        # Of a label that stands in several places, the next one.
        previous = next((place for place in possible if place > previous), possible[0])
        parents.append(last_row[outline[previous][:-1]])
        last_row[outline[previous]] = row
    return parents
