"""Settle what a spelling leaves open: by the column, then the table, then the document."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tablemill.core.reading import Reading
from tablemill.text.locales import language_defaults

Tally = dict[str, int]  # how many cells give each answer
Place = tuple[int, int]  # a table, and a column in it
CONFLICT = "conflict"


class Convention(NamedTuple):
    """How figures are written. None is no evidence, and CONFLICT is evidence that settles nothing."""

    mark: str | None
    order: str | None


class Customs(NamedTuple):
    """What settles a figure that no cell settles."""

    document: Convention
    user: Convention  # the last evidence
    language: str

    @classmethod
    def of(cls, reading: Reading) -> Customs:
        stated = language_defaults(reading.language)
        mark, order = stated or (None, None)
        # Commas part the fields of files in every language, but semicolons only where commas are decimal.
        if reading.decimal_mark == ",":
            mark = ","
        user = Convention(*(language_defaults(reading.locale) or (None, None)))
        if stated and not mark and not user.mark:
            mark = CONFLICT
        return cls(Convention(mark, order), user, reading.language[:2].lower())


@dataclass(slots=True)
class Votes:
    """For one question, the answers that cells prove by their own spelling."""

    by_column: dict[Place, Tally] = field(default_factory=lambda: defaultdict(dict))
    by_table: dict[int, Tally] = field(default_factory=lambda: defaultdict(dict))
    in_document: Tally = field(default_factory=dict)

    def add(self, place: Place, answer: str, count: int) -> None:
        for votes in (self.by_column[place], self.by_table[place[0]], self.in_document):
            votes[answer] = votes.get(answer, 0) + count

    def stray(self, place: Place, size: int) -> str | None:
        """The table's rarer answer, if few of the column's `size` cells give it, as a list "1,2" may."""
        votes = self.by_table.get(place[0], {})
        if len(votes) < 2:
            return None
        rarer = min(sorted(votes), key=votes.__getitem__)
        return rarer if 2 * self.by_column.get(place, {}).get(rarer, 0) < size else None

    def answer(self, place: Place) -> str | None:
        """That of the nearest evidence, CONFLICT if it has two, or None if there is none."""
        votes = self.by_column.get(place) or self.by_table.get(place[0]) or self.in_document
        return CONFLICT if len(votes) > 1 else next(iter(votes), None)
