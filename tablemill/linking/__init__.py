"""Names as people typed them, linked to the entries of a register."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tablemill.core.errors import TablemillError
from tablemill.core.trees import Trees
from tablemill.linking.evidence import FEATURES, weigh
from tablemill.linking.register import Register
from tablemill.linking.rules import forms_conflict
from tablemill.linking.words import parse, readings

MODEL_PATH = Path(__file__).with_name("model.json")
MIN_SCORE = 0.65  # a wrong link credits the wrong body, while a missing one only leaves a name unsorted
BATCH_NAMES = 1000


class Link(NamedTuple):
    name: str
    match: str | None  # None where unsure
    score: float  # of the best entry, matched or not


class Linker:
    def __init__(
        self, entries: Iterable[str], aliases: Mapping[str, str] | None = None, trees: Trees | None = None
    ) -> None:
        """`aliases` maps other names to entries. An alias of "" is a name that must match nothing."""
        spellings = {entry: entry for entry in entries}
        aliases = _resolved(aliases or {}, spellings)
        spellings |= aliases
        self._entries = list(spellings.values())
        self._verbatim = spellings
        self._register = Register(list(spellings))
        self._trees = trees or Trees.load(MODEL_PATH, list(FEATURES))
        self._aliases = {parse(alias): entry for alias, entry in aliases.items()}
        self._namesakes: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(self._register.names):
            self._namesakes["".join(name.words)].append(position)

    def link(self, names: Iterable[str], min_score: float = MIN_SCORE) -> Iterator[Link]:
        remaining = iter(names)
        while batch := list(islice(remaining, BATCH_NAMES)):
            for name, scores in zip(batch, self._scores(batch), strict=True):
                best = max(scores, key=scores.__getitem__, default="")
                # Two entries cannot both be right, so a strong rival takes its share.
                score = scores[best] ** 2 / max(sum(scores.values()), scores[best]) if best else 0.0
                yield Link(name, best if best and score >= min_score else None, round(score, 3))

    def _scores(self, names: list[str]) -> list[dict[str, float]]:
        """For each name, the chance that each of its candidates is right, judged on its own."""
        scores = [dict.fromkeys(self._certain(name), 1.0) for name in names]
        weighed = [
            (scores[position], candidate)
            for position, name in enumerate(names)
            if not scores[position]
            for reading in readings(name)
            for candidate in weigh(reading, self._register)
        ]
        chances = self._trees.probability([candidate.features for _, candidate in weighed])
        for (of_name, candidate), chance in zip(weighed, chances.tolist(), strict=True):
            entry = self._entries[candidate.entry]
            of_name[entry] = max(chance, of_name.get(entry, 0))
        return scores

    def _certain(self, text: str) -> list[str]:
        """The entries that differ only in case, punctuation, abbreviations or a kindred legal form."""
        if text in self._verbatim:
            return [self._verbatim[text]]
        name = parse(text)
        if name in self._aliases:
            return [self._aliases[name]]
        namesakes = self._namesakes.get("".join(name.words), []) if name.words else []
        forms = {position: self._register.names[position].form for position in namesakes}
        same = [position for position, form in forms.items() if form == name.form]
        possible = [position for position, form in forms.items() if not forms_conflict(form, name.form)]
        return [self._entries[position] for position in same or possible]


def _resolved(aliases: Mapping[str, str], entries: Mapping[str, str]) -> dict[str, str]:
    """The aliases, with each entry spelt as the register spells it."""
    by_letters = {entry.casefold().strip(): entry for entry in entries} if aliases else {}
    resolved = {}
    for alias, target in aliases.items():
        entry = entries.get(target) or by_letters.get(target.casefold().strip())
        if target.strip() and entry is None:
            raise TablemillError(f"the alias {alias!r} names {target!r}, which is not in the register")
        resolved[alias] = entry or ""
    return resolved
