"""The labels of one family's tables in one direction, and which of them stand together."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from tablemill.discovery.profiles import Line
from tablemill.labels.contents import held_by
from tablemill.labels.label import PATH_SIGN
from tablemill.labels.wording import is_word, spelling_key, words_of

MOST_LABELS = 3000  # a label that first shows after so many others is rare
MOST_SAMPLES, MOST_SPELLINGS = 12, 4


@dataclass
class Seen:
    """Labels that differ only in case and punctuation."""

    text: str
    parent: str  # the first that it had
    needs_parent: bool  # its table has the same words elsewhere
    spellings: Counter[str] = field(default_factory=Counter)
    tables: int = 0
    places: float = 0  # the sum of how far along each of those tables it stands, from 0 to 1
    samples: list[str] = field(default_factory=list)

    @property
    def spelling(self) -> str:
        return min(self.spellings, key=lambda text: (-self.spellings[text], text.isupper(), text))

    @property
    def rank(self) -> tuple[int, bool, int, str]:
        """The commonest first. Of equals, one that is rightly spelt and short."""
        words = words_of(self.text)
        return -self.tables, not all(map(is_word, words)), len(words), self.spelling

    @cached_property
    def holds(self) -> str:
        return held_by(self.samples)


@dataclass(slots=True)
class Tally:
    labels: list[Seen] = field(default_factory=list)
    # Each table's labels, by their numbers.
    layouts: Counter[tuple[int, ...]] = field(default_factory=Counter)
    _numbers: dict[str, int] = field(default_factory=dict)

    def add(self, lines: list[Line]) -> None:
        keys = [spelling_key(line.text) for line in lines]
        repeated = (
            {key for key, count in Counter(keys).items() if count > 1} if len(set(keys)) < len(keys) else ()
        )
        layout: dict[int, None] = {}
        for place, (key, (text, parent, sample)) in enumerate(zip(keys, lines, strict=True)):
            needs_parent = bool(parent) and key in repeated
            spelling = parent + PATH_SIGN + text if needs_parent else text
            number = self._number(spelling_key(spelling), text, parent, needs_parent)
            if number is None or number in layout:
                continue
            layout[number] = None
            seen = self.labels[number]
            seen.tables += 1
            seen.places += place / len(lines)
            if spelling in seen.spellings or len(seen.spellings) < MOST_SPELLINGS:
                seen.spellings[spelling] += 1
            if len(seen.samples) < MOST_SAMPLES:
                seen.samples.append(sample)
        if layout:
            self.layouts[tuple(layout)] += 1

    def _number(self, key: str, text: str, parent: str, needs_parent: bool) -> int | None:
        if key not in self._numbers and len(self.labels) < MOST_LABELS:
            self._numbers[key] = len(self.labels)
            self.labels.append(Seen(text, parent, needs_parent))
        return self._numbers.get(key)
