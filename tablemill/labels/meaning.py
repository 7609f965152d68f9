"""What speaks for and against a label meaning the same as a name, judged by their words alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from tablemill.labels.label import Label, split_path
from tablemill.labels.lexicon import SAME, SYNONYM, Vector, Vocabulary, cosines, look_up
from tablemill.labels.phrases import FULL_WEIGHT, Phrase, phrase
from tablemill.labels.rules import Name, Rules
from tablemill.text.total_words import says_total

NAMES_TRIED, VARIANTS_TRIED = 3, 4  # for each label, the nearest few
LEAST_NEARNESS = 0.3  # below it, no label of the training data was right


class Cues(NamedTuple):
    """Each is 0 to 1, but for the counts."""

    nearness: float  # the mean of the next four, with the section's help
    cosine: float
    cosine_in_section: float
    label_covered: float  # the share of the label's words that have a like one in the nearest variant
    variant_covered: float
    variant_covered_in_section: float
    label_covered_by_name: float  # by the words of all its variants
    section_covered_by_name: float
    worst_added: float
    added_of_another_name: float
    added_negation: float
    worst_missing: float  # of the words that most variants have
    subject_covered: float
    variant_subject_covered: float
    first_word_covered: float
    swaps_a_peer: float
    section_has_an_opposite: float
    swaps_a_word: float
    adds_a_conjunct: float  # "Rent and rates" is more than "Rent"
    drops_a_conjunct: float
    adds_other: float
    adds_total: float
    lacks_total: float
    name_says_total: float
    label_terms: float
    variant_terms: float
    variants: float
    nearest_other_name: float  # a name much like its fellows is one of a list, as countries are
    is_about_another_thing: float
    swaps_one_word: float
    subjects_agree: float
    section_subject_agrees: float
    either_subject_agrees: float


class _Variant(NamedTuple):
    name: int
    phrase: Phrase
    parent: tuple[str, ...]  # the stems of a path's last parent
    places: list[int]  # of its terms, in the vocabulary
    weights: list[int]


class Meanings:
    """The names of one table type in one direction, laid out to be compared with any label."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._names = list(map(Name, labels))
        self._names_with = Counter(stem for name in self._names for stem in sorted(name.stems))
        self._vocabulary = Vocabulary(list(self._names_with) or ["-"])
        self._variants = [
            self._variant(number, text)
            for number, label in enumerate(labels)
            for text in {phrase(text): text for text in label.spellings if phrase(text).terms}.values()
        ]
        self._places = np.array([place for variant in self._variants for place in variant.places], int)
        self._weights = np.array([weight for variant in self._variants for weight in variant.weights], float)
        self._starts = np.cumsum([0, *(len(variant.places) for variant in self._variants[:-1])])
        self._vectors = np.array([self._vector(variant.phrase) for variant in self._variants])
        self.candidates = lru_cache(maxsize=2**12)(self._candidates)

    @cached_property
    def _lengths(self) -> Vector:
        return np.sqrt((self._vectors**2).sum(axis=1))

    @cached_property
    def _sums(self) -> Vector:
        return SAME * np.add.reduceat(self._weights, self._starts)

    def _variant(self, name: int, text: str) -> _Variant:
        *parents, _ = split_path(text)
        held = phrase(text)
        places = [self._vocabulary.places[stem] for stem in held.stems]
        return _Variant(name, held, phrase("".join(parents[-1:])).stems, places, self._weighed(held))

    def _weighed(self, held: Phrase) -> list[int]:
        """A word that many of the names have tells little."""
        return [round(4 * term.weight / sqrt(self._names_with[term.stem] or 1)) or 1 for term in held.terms]

    def _vector(self, held: Phrase) -> Vector:
        return np.array(self._weighed(held), float) @ np.array([look_up(stem).vector for stem in held.stems])

    def _likenesses(self, held: Phrase) -> Vector:
        return np.array([self._vocabulary.likeness(stem).scores for stem in held.stems])

    def _candidates(
        self, text: str, parent: str, holds_figures: bool, barred: frozenset[int]
    ) -> list[tuple[int, Cues]]:
        """The nearest names that nothing rules out, by their numbers."""
        label, section = phrase(text), phrase(parent)
        if not label.terms or not self._variants:
            return []
        vector, likenesses = self._vector(label), self._likenesses(label)
        own = placed = likenesses.max(axis=0)
        near = near_placed = cosines(self._vectors, self._lengths, vector)
        if section.terms:
            placed = np.maximum(own, self._likenesses(section).max(axis=0))
            near_placed = cosines(self._vectors, self._lengths, vector + self._vector(section))
        covered, covered_placed = (
            np.add.reduceat(self._weights * best[self._places], self._starts) / self._sums
            for best in (own, placed)
        )
        weights = np.array(self._weighed(label), float)
        explained = weights @ np.maximum.reduceat(likenesses[:, self._places], self._starts, axis=1)
        explained /= SAME * weights.sum()
        nearness = (np.maximum(near, near_placed) + 1.5 * explained + 0.5 * covered + covered_placed) / 4
        if barred:
            nearness[np.isin(self._owners, list(barred))] = 0
        table = np.stack([nearness, near, near_placed, explained, covered, covered_placed], axis=1)

        rules = Rules(label, section, holds_figures, self._vocabulary)
        found: dict[int, Cues] = {}
        tries: Counter[int] = Counter()
        for number in np.argsort(-nearness, kind="stable")[: NAMES_TRIED * VARIANTS_TRIED].tolist():
            variant = self._variants[number]
            if nearness[number] < LEAST_NEARNESS or len(found) == NAMES_TRIED:
                break
            tries[variant.name] += 1
            if variant.name in found or tries[variant.name] > VARIANTS_TRIED:
                continue
            name = self._names[variant.name]
            if not rules.rule_out(name, variant.phrase, variant.parent):
                details = self._details(text, section, number, likenesses, placed)
                found[variant.name] = Cues(*table[number].tolist(), *details, *rules.signs(name))
        return list(found.items())

    def _details(
        self, text: str, section: Phrase, number: int, likenesses: Vector, placed: Vector
    ) -> list[float]:
        label, variant, places = phrase(text), self._variants[number], self._vocabulary.places
        name = self._names[variant.name]
        own = [places[stem] for stem in name.stems]
        by_name = (likenesses[:, own].max(axis=1) / SAME).tolist()
        covered = dict(zip(label.stems, by_name, strict=True))
        added = {term: term.weight / FULL_WEIGHT * (1 - covered[term.stem]) for term in label.terms}
        unsaid = {place for place in variant.places if placed[place] < SYNONYM}
        return [
            1 - FULL_WEIGHT * sum(added.values()) / sum(term.weight for term in label.terms),
            self._likenesses(section)[:, own].max(axis=1).mean() / SAME if section.terms else 0,
            max(added.values()),
            max(share * (term.stem in places) for term, share in added.items()),
            any(term.is_negated and (term.stem, True) not in name.terms for term in label.terms),
            max(
                (
                    share * (1 - placed[places[term.stem]] / SAME) / sqrt(self._names_with[term.stem])
                    for term, share in name.usual.items()
                ),
                default=0,
            ),
            covered.get(label.subject, 0),
            placed[places.get(variant.phrase.subject, 0)] / SAME,
            by_name[0],
            any(
                share * SAME < SYNONYM and not unsaid.isdisjoint(self._vocabulary.likeness(stem).peers)
                for stem, share in covered.items()
            ),
            name.has_an_opposite_in(section),
            min(max(added.values()), 1 - placed[variant.places].min() / SAME),
            max((1 - covered[stem] for stem in label.conjuncts), default=0),
            max((1 - placed[places[stem]] / SAME for stem in variant.phrase.conjuncts), default=0),
            "other" in label.stems and "other" not in name.stems,
            says_total(text) and not name.share_of_totals,
            0 if says_total(text) else name.share_of_totals,
            name.share_of_totals,
            len(label.terms),
            len(variant.places),
            len(name.given),
            self._nearest_other_name(number),
        ]

    def _nearest_other_name(self, number: int) -> float:
        near = cosines(self._vectors, self._lengths, self._vectors[number])
        return float(near.max(where=self._owners != self._variants[number].name, initial=0))

    @cached_property
    def _owners(self) -> Vector:
        return np.array([variant.name for variant in self._variants])
