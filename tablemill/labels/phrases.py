"""A label as weighted terms, and the differences that no likeness of meaning can outweigh."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tablemill.labels.english import FILLERS, NEGATIONS, QUALIFIERS
from tablemill.labels.lexicon import is_known, look_up
from tablemill.labels.similarity import trimmed
from tablemill.labels.wording import words_of

FULL_WEIGHT = 12  # of one of a label's first words; what comes later, or in brackets, mostly explains them
LEADING_WORDS = 5
MOST_TERMS = 24

_YEAR = re.compile(r"(?:19|20)\d\d(?: (?:19|20)?\d\d)?")
_CLAUSES = re.compile(r"([()\[\]]|[,;:](?!\d)|\s-|-\s|[–—>])")
_COUNT_OF = re.compile(r"\b(?:number|no\.?) of (?=\w)", re.I)  # says no more than the figures do
_LEAVES_OUT = re.compile(r"(?<=\w) (?:less|net of)\b|^\s+(?:less|net of)\b", re.I)
_ENDS_THE_SUBJECT = frozenset(
    "of in for on at by per from to with before after including excluding without".split()
)
# A participle, a currency or a word such as "name" leaves the subject as it was: "Owner name", "Votes cast".
_TRAILS_A_SUBJECT = re.compile(
    r"\w+ed|\w{4,}ly|paid|made|sold|held|cast|name|description|text|title|content|gbp|usd|eur"
)
# What stands on either side of these cannot change places: debt to equity, staff per student.
_LINKS = r"to|per|over|versus|vs|divided by|relative to|as (?:an? )?\S+ of"
_RELATES = re.compile(rf"([^\W\d]+)(?:[- ]({_LINKS})[-. ]+|(/| / |:)|[- ](?=\w+ ratio))([^\W\d]+)")


class Term(NamedTuple):
    stem: str
    weight: int
    is_negated: bool


class Phrase(NamedTuple):
    terms: tuple[Term, ...]
    stems: tuple[str, ...]
    subject: str  # the last noun before any preposition or comma, which is what an English label is about
    conjuncts: tuple[str, ...]  # the stems on either side of "and"
    leading_figures: tuple[str, ...]
    figures: tuple[str, ...]
    qualifiers: frozenset[str]  # among the first words, proper names too
    is_negative: bool  # one of its first two words is negated
    relations: tuple[tuple[str, str, str], ...]  # the stem before, the link, and the stem after


class _Word(NamedTuple):
    text: str
    is_aside: bool
    is_negated: bool
    is_included: bool  # after "including"
    clause: int  # how many commas or dashes come before it
    is_in_subject: bool
    follows_and: bool


@lru_cache(maxsize=2**14)
def phrase(label: str) -> Phrase:
    words = list(_words(label))
    terms: dict[tuple[str, bool], int] = {}
    for position, word in enumerate(words[:MOST_TERMS]):
        if word.text[0].isalpha() or (word.text in QUALIFIERS and not word.text.isdigit()):
            weight = FULL_WEIGHT * LEADING_WORDS // max(LEADING_WORDS, 2 * position - LEADING_WORDS)
            weight //= 3 if word.is_aside or word.is_included else 1
            terms.setdefault((_stem(word.text), word.is_negated), max(1, weight))
    stems, leading = tuple(stem for stem, _ in terms), words[:LEADING_WORDS]
    nouns = [_stem(w.text) for w in words if w.is_in_subject and not _TRAILS_A_SUBJECT.fullmatch(w.text)]
    joined = [pair for pair in pairwise(words) if pair[1].follows_and and not pair[1].is_negated]
    is_short = len(words) <= LEADING_WORDS
    return Phrase(
        terms=tuple(Term(stem, weight, is_negated) for (stem, is_negated), weight in terms.items()),
        stems=stems,
        subject=next(filter(stems.__contains__, reversed(nouns)), "".join(stems[:1])),
        conjuncts=tuple(stem for pair in joined for word in pair if (stem := _stem(word.text)) in stems),
        leading_figures=tuple(
            w.text for w in leading if w.text[0].isdigit() and not w.is_aside and (is_short or not w.clause)
        ),
        figures=tuple(word.text for word in words if word.text[0].isdigit()),
        qualifiers=frozenset(_stem(word.text) for word in leading if _is_qualifier(word)),
        is_negative=any(word.is_negated and not word.clause for word in words[:2]),
        relations=tuple(
            (_stem(before), link or sign, _stem(after))
            for before, link, sign, after in _RELATES.findall(label.casefold())
        ),
    )


def _is_qualifier(word: _Word) -> bool:
    if word.is_negated or word.is_included:
        return False
    return word.text in QUALIFIERS or (word.is_in_subject and look_up(word.text).is_proper)


def _stem(word: str) -> str:
    return look_up(word).stem


def _words(label: str) -> Iterator[_Word]:
    """All but the fillers and negations."""
    is_aside, is_in_subject, has_begun, clause = False, True, False, 0
    for part in _CLAUSES.split(_COUNT_OF.sub("", trimmed(label))):
        if _CLAUSES.fullmatch(part):
            is_aside = part in "([" or (is_aside and part not in ")]")
            clause += has_begun and part not in "()[]"
            continue
        words = words_of(_LEAVES_OUT.sub(" excluding", part))
        negation = ""
        for position, (before, word) in enumerate(pairwise(("", *words)), 1):
            is_last = position == len(words)
            is_in_subject &= not clause and (is_last or not has_begun or word not in _ENDS_THE_SUBJECT)
            if word in NEGATIONS and not is_last:
                negation = word
            elif word not in FILLERS or is_last:
                if word.startswith("non") and len(word) > 6 and is_known(word[3:]):
                    negation, word = "non", word[3:]
                is_included = "including" in words[:position]
                in_subject = is_in_subject and not is_aside
                yield _Word(word, is_aside, bool(negation), is_included, clause, in_subject, before == "and")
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
    if len(one.stems) == 2 and one.stems == other.stems[::-1] and one.subject != other.subject:
        return True  # "Tax income" and "Income tax"
    for first, second in ((one, other), (other, one)):
        for before, link, after in first.relations:
            is_either = link == "/" and after in look_up(before).opposites and "ratio" not in first.stems
            if is_either or not {before, after} <= set(second.stems):
                continue
            is_kept = any(last == after for _, _, last in second.relations)
            is_moved_whole = link in ("per", "to") and not second.relations and second.stems[0] == after
            if second.stems.index(after) < second.stems.index(before) and not (is_kept or is_moved_whole):
                return True
    return False


def figures_differ(one: Phrase, other: Phrase) -> bool:
    """Figures among the first words, or a lone year, say which year or band it is. Others are a remark."""
    if one.leading_figures or other.leading_figures:
        return one.figures != other.figures
    is_short = min(len(one.terms), len(other.terms)) <= LEADING_WORDS
    are_years = all(_YEAR.fullmatch(" ".join(held.figures)) for held in (one, other))
    return (is_short or are_years) and bool(one.figures and other.figures) and one.figures != other.figures
