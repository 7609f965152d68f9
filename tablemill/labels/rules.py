"""Labels that may be near in meaning, and are never the same; and lesser signs of that, for the scorer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from tablemill.labels.label import Label, split_path
from tablemill.labels.lexicon import RELATED, SAME, SYNONYM, Vocabulary, look_up
from tablemill.labels.phrases import FULL_WEIGHT, Phrase, figures_differ, inverted, opposed, phrase
from tablemill.text.total_words import says_total

MOST_TERMS_OF_A_COMPOUND = 3  # in a longer label, the other words say more than its subject does
SHARE_OF_A_PARENT = 0.5  # of a path variant's parent, that a label or its own parent must say
# A word before one of these says what it is of, and does not pick out a kind of it.
_MEASURES = frozenset(("amount", "value", "number", "date"))
# After a word, these make it a column about that thing, and no longer the thing.
_CLASSIFIERS = frozenset(("type", "category", "class", "kind", "group", "status", "code"))
FEWEST_TERMS_OF_A_FRAME = 3  # where all the words but one are the same, that one is what tells them apart


class Name:
    """What the spellings of one name have in common."""

    def __init__(self, label: Label) -> None:
        self.phrases = [phrase(text) for text in label.spellings]
        self.given = self.phrases[: len(label.variants)] or self.phrases
        self.terms = {(term.stem, term.is_negated) for held in self.phrases for term in held.terms}
        self.stems = {stem for stem, _ in self.terms}
        self.subjects = {held.subject for held in self.phrases}
        paths = map(split_path, label.spellings)
        self.parent_subjects = {phrase(path[-2]).subject for path in paths if len(path) > 1}
        self.conjuncts = set.intersection(*(set(held.conjuncts) for held in self.given))
        self.main_stems = {t.stem for held in self.phrases for t in held.terms if t.weight > FULL_WEIGHT / 3}
        self.main_stems.update(*(held.qualifiers for held in self.phrases))
        counts = Counter(term._replace(weight=0) for held in self.given for term in held.terms)
        self.usual = {term: share for term, n in counts.items() if (share := n / len(self.given)) >= 0.5}
        self.constant = [term for term, share in self.usual.items() if share == 1]
        self.qualifiers = frozenset.intersection(*(held.qualifiers for held in self.given))
        self.share_of_totals = sum(map(says_total, label.last_labels)) / len(self.phrases)

    def has_an_opposite_in(self, label: Phrase) -> bool:
        return any(
            (stem, not is_negated) in self.terms or not look_up(stem).opposites.isdisjoint(self.stems)
            for stem, _, is_negated in label.terms
            if (stem, is_negated) not in self.terms
        )

    def contradicts(self, label: Phrase) -> bool:
        """By an opposite, a negation, an inverse or other figures."""
        return (
            any(
                opposed(label, term, self.stems) and (term.stem, not term.is_negated) not in self.terms
                for term in self.usual
            )
            or (label.is_negative and not any(is_negated for _, is_negated in self.terms))
            or any(inverted(label, held) for held in self.phrases)
            or (bool(label.figures) and all(figures_differ(label, held) for held in self.given))
        )


@dataclass(slots=True)
class Rules:
    """For one label in its place."""

    label: Phrase
    section: Phrase
    holds_figures: bool
    vocabulary: Vocabulary

    def rule_out(self, name: Name, variant: Phrase, parent: tuple[str, ...]) -> bool:
        """`parent` has the stems of the variant's parent, if it is a path."""
        label, section = self.label, self.section
        return (
            figures_differ(label, variant)
            or any(self._likeness(stem, name.main_stems) < SYNONYM for stem in label.qualifiers)
            or any(self._said(stem) < SYNONYM for stem in name.qualifiers)
            or sum(map(self._said, parent)) < SHARE_OF_A_PARENT * SAME * len(parent)
            or (label.stems[-1] in _CLASSIFIERS and self._is_about_another_thing(name))
            or self._is_a_kind_of(name, variant)
            or self._is_a_part_of(name)
            or self._swaps_for_a_peer(name)
            or (len(label.terms) >= FEWEST_TERMS_OF_A_FRAME and self._swaps_one_word(name))
            or name.has_an_opposite_in(label)
            or name.contradicts(label)
            or any(opposed(label, term, variant.stems) for term in variant.terms)
            or any(
                opposed(section, term, name.stems) for term in name.constant if term.stem not in label.stems
            )
        )

    def signs(self, name: Name) -> list[float]:
        """The last of the Cues."""
        own = self._likeness(self.label.subject, name.subjects) / SAME
        subjects = name.subjects | name.parent_subjects
        above = self._likeness(self.section.subject, subjects) / SAME if self.section.terms else 0
        return [self._is_about_another_thing(name), self._swaps_one_word(name), own, above, max(own, above)]

    def _is_about_another_thing(self, name: Name) -> bool:
        """As "Passenger revenue" and "Cost of passengers" are. "Value of exports" is not."""
        stems, subject = self.label.stems, self.label.subject
        others = stems[: stems.index(subject)] if subject in _MEASURES else stems
        return (
            len(stems) <= MOST_TERMS_OF_A_COMPOUND
            and self._likeness(subject, name.stems) < RELATED
            and any(self._likeness(stem, name.subjects) >= SYNONYM for stem in others)
        )

    def _is_a_kind_of(self, name: Name, variant: Phrase) -> bool:
        """The figures for "Cocoa beans" are not those for "Beans"."""
        stems, subject = self.label.stems, self.label.subject
        return (
            self.holds_figures
            and len(variant.terms) == 1
            and subject not in _MEASURES
            and any(
                s != "total" and self._likeness(s, name.stems) < RELATED
                for s in stems[: stems.index(subject)]
            )
        )

    def _is_a_part_of(self, name: Name) -> bool:
        """As "Rates" is of "Rent and rates", whatever its section says."""
        stems = self.label.stems
        return not self.label.conjuncts and any(
            all(self._likeness(own, [stem]) < RELATED for own in stems) for stem in name.conjuncts
        )

    def _swapped(self, name: Name) -> tuple[list[str], set[str]]:
        """The words that no variant has, and those of every variant that are not said."""
        added = [stem for stem in self.label.stems if self._likeness(stem, name.stems) < RELATED]
        return added, {term.stem for term in name.constant if added and self._said(term.stem) < RELATED}

    def _swaps_for_a_peer(self, name: Name) -> bool:
        """As "Rice production" does for "Wheat production"."""
        added, missing = self._swapped(name)
        places = {self.vocabulary.places[stem] for stem in missing}
        return any(places & self.vocabulary.likeness(stem).peers for stem in added)

    def _swaps_one_word(self, name: Name) -> bool:
        added, missing = self._swapped(name)
        return len(added) == len(missing) == 1 and any(
            len(v.terms) == len(self.label.terms) for v in name.given
        )

    def _likeness(self, stem: str, others: Iterable[str]) -> float:
        scores, places = self.vocabulary.likeness(stem).scores, self.vocabulary.places
        return max((scores[places[other]] for other in others if other in places), default=0)

    def _said(self, stem: str) -> float:
        """How well the label or its section says one of the model's words."""
        return max(self._likeness(own, [stem]) for own in self.label.stems + self.section.stems)
