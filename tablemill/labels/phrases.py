"""A label as weighted terms, and the differences that no likeness of meaning can outweigh."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from tablemill.labels.english import FILLERS, NEGATIONS, QUALIFIERS
from tablemill.labels.lexicon import is_known, look_up
from tablemill.labels.similarity import without_item_number
from tablemill.labels.wording import words_of

FULL_WEIGHT = 12  # of one of a label's first words; what comes later, or in brackets, mostly explains them
LEADING_WORDS = 5
MOST_TERMS = 24

_CLAUSES = re.compile(r"([()\[\]]|[,;:](?!\d)|\s-|-\s|[–—>])")
_LEAVES_OUT = re.compile(r"(?<=\w) (?:less|net of)\b|^\s+(?:less|net of)\b", re.I)
_ENDS_THE_SUBJECT = frozenset("of in for on at by per from to with".split())
# What stands on either side of these cannot change places: debt to equity, staff per student.
_RELATES = re.compile(r"([^\W\d]+)(?:[- ](to|per|over|versus|vs)[-. ]+|(/| / |:)|[- ](?=\w+ ratio))([^\W\d]+)")


class Term(NamedTuple):
    stem: str
    weight: int
    is_negated: bool


class Phrase(NamedTuple):
    terms: tuple[Term, ...]
    stems: tuple[str, ...]
    subject: str  # the last word before any preposition or comma, which is what an English label is about
    leading_figures: tuple[str, ...]
    figures: tuple[str, ...]
    qualifiers: frozenset[str]
    relations: tuple[tuple[str, str, str], ...]  # the stem before, the link, and the stem after


@lru_cache(maxsize=2**14)
def phrase(label: str) -> Phrase:
    terms: dict[tuple[str, bool], int] = {}
    figures, leading, qualifiers, subjects = [], [], set(), []
    for position, (word, is_aside, is_negated, is_first_clause) in enumerate(_words(label)):
        stem = look_up(word).stem
        if word in QUALIFIERS and position < LEADING_WORDS and not is_negated:
            qualifiers.add(stem)
        if word[0].isdigit():
            figures.append(word)
            leading += [word] * (is_first_clause and position < LEADING_WORDS)
        elif len(terms) < MOST_TERMS and (word[0].isalpha() or word in QUALIFIERS):
            weight = FULL_WEIGHT * LEADING_WORDS // max(LEADING_WORDS, 2 * position - LEADING_WORDS)
            terms.setdefault((stem, is_negated), max(1, weight // (3 if is_aside else 1)))
            subjects += [stem] * is_first_clause
    relations = [
        (look_up(before).stem, word or sign, look_up(after).stem)
        for before, word, sign, after in _RELATES.findall(label.casefold())
    ]
    stems = tuple(stem for stem, _ in terms)
    return Phrase(
        tuple(Term(stem, weight, is_negated) for (stem, is_negated), weight in terms.items()),
        stems,
        (subjects or stems or [""])[-1],
        tuple(leading),
        tuple(figures),
        frozenset(qualifiers),
        tuple(relations),
    )


def _words(label: str) -> Iterator[tuple[str, bool, bool, bool]]:
    """Each word that is no filler; and whether it is in brackets, is negated, and is in the first clause."""
    is_aside, is_first, has_begun = False, True, False
    for clause in _CLAUSES.split(without_item_number(label)):
        if _CLAUSES.fullmatch(clause):
            is_aside = clause in "([" or (is_aside and clause not in ")]")
            is_first &= not has_begun or clause in "()[]"
            continue
        words = words_of(_LEAVES_OUT.sub(" excluding", clause))
        negation = ""
        for position, word in enumerate(words, 1):
            is_first &= not (has_begun and word in _ENDS_THE_SUBJECT and position < len(words))
            if word in NEGATIONS and position < len(words):
                negation = word
                is_first &= word == "non" or not has_begun
            elif word not in FILLERS or position == len(words):
                if word.startswith("non") and len(word) > 6 and is_known(word[3:]):
                    negation, word = "non", word[3:]
                yield word, is_aside, bool(negation), is_first and not is_aside
                has_begun |= not is_aside
                negation = "" if negation == "non" else negation


def opposed(label: Phrase, term: Term, other_stems: Container[str]) -> bool:
    """Whether the label says the opposite of another's term. "Increase (decrease)" takes no side."""
    if term.stem in label.stems:
        return all(own.is_negated != term.is_negated for own in label.terms if own.stem == term.stem)
    opposites = look_up(term.stem).opposites
    return any(
        own.stem in opposites and own.is_negated == term.is_negated and own.stem not in other_stems
        for own in label.terms
    )


def inverted(one: Phrase, other: Phrase) -> bool:
    """As "Equity to debt" is of "Debt to equity", and "Per capita income" is not of "Income per capita"."""
    for first, second in ((one, other), (other, one)):
        for before, link, after in first.relations:
            if {before, after} <= set(second.stems) and after not in look_up(before).opposites:
                is_moved_whole = link == "per" and not second.relations and second.stems[0] == after
                if second.stems.index(after) < second.stems.index(before) and not is_moved_whole:
                    return True
    return False


def figures_differ(one: Phrase, other: Phrase) -> bool:
    """Figures among the first words say which year or band it is. Later ones belong to a remark."""
    if one.leading_figures or other.leading_figures:
        return one.figures != other.figures
    is_short = min(len(one.terms), len(other.terms)) <= LEADING_WORDS
    return is_short and bool(one.figures and other.figures) and one.figures != other.figures
