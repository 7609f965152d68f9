"""What English words mean: a vector for each, and its relations. NOTICE credits the sources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.labels.english import OPPOSITES, SYNONYMS
from tablemill.labels.wording import corrected, same_word

LEXICON_PATH = Path(__file__).with_name("lexicon.npz")
# How alike two words are, in hundredths: whole numbers add up alike on every machine.
SAME, SYNONYM, RELATED = 100, 85, 65

_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_INFLECTIONS = (*_PLURALS, ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", ""))

Vector = NDArray[np.float64]  # of whole numbers, so that sums and products are exact


class Word(NamedTuple):
    stem: str  # in the singular
    vector: Vector  # zeros for an unknown word
    senses: frozenset[int]  # shared with its synonyms, and with words derived from it
    kinds: frozenset[int]  # the senses that it is a kind of
    opposites: frozenset[str]
    is_proper: bool  # only ever the name of a place, people or the like


class _Lexicon:
    def __init__(self) -> None:
        with np.load(LEXICON_PATH) as stored:
            self.words = stored["words"].tobytes().decode().split()
            self.vectors, self.proper = stored["vectors"], stored["proper"]
            self._lists = {
                name: (stored[name], np.cumsum(np.append(0, stored[f"{name}_counts"])))
                for name in ("senses", "kinds", "opposites")
            }
        self.numbers = {word: number for number, word in enumerate(self.words)}

    def related(self, relation: str, words: list[str]) -> frozenset[int]:
        items, starts = self._lists[relation]
        numbers = map(self.numbers.__getitem__, words)
        return frozenset(item for n in numbers for item in items[starts[n] : starts[n + 1]].tolist())

    def without(self, endings: Sequence[tuple[str, str]], word: str) -> Iterator[str]:
        bases = (word.removesuffix(ending) + base for ending, base in endings if word.endswith(ending))
        return (base for base in bases if len(base) > 2 and base in self.numbers and not word.endswith("ss"))


_lexicon = cache(_Lexicon)


def is_known(word: str) -> bool:
    return word in _lexicon().numbers


@lru_cache(maxsize=2**15)
def look_up(word: str) -> Word:
    lexicon = _lexicon()
    if not is_known(word) and not any(lexicon.without(_INFLECTIONS, word)):
        word = corrected(word)
    stem = next(lexicon.without(_PLURALS, word), word)
    forms = [*filter(is_known, [stem, word]), *lexicon.without(_INFLECTIONS, word)]
    opposites = {lexicon.words[number] for number in lexicon.related("opposites", forms[:2])}
    for one, other in OPPOSITES:
        opposites.update(other if stem in one else one if stem in other else ())
    vector = lexicon.vectors[lexicon.numbers[forms[0]]] if forms else 0 * lexicon.vectors[0]
    senses, kinds = lexicon.related("senses", forms), lexicon.related("kinds", forms)
    is_proper = bool(forms) and all(lexicon.proper[lexicon.numbers[form]] for form in forms)
    return Word(stem, vector.astype(np.float64), senses, kinds, frozenset(opposites), is_proper)


def cosines(vectors: Vector, lengths: Vector, other: Vector) -> Vector:
    return vectors @ other / np.maximum(lengths * np.sqrt(other @ other), 1)


class Likeness(NamedTuple):
    """Of one word to each word of a vocabulary."""

    scores: Vector  # from 0 to SAME
    peers: frozenset[int]  # other things of its kind, as Italy is to Spain


class Vocabulary:
    """Stems that other words are compared with."""

    def __init__(self, stems: Sequence[str]) -> None:
        self.places = {stem: place for place, stem in enumerate(stems)}
        words = list(map(look_up, stems))
        self._vectors = np.array([word.vector for word in words])
        self._lengths = np.sqrt((self._vectors**2).sum(axis=1))
        self._senses, self._kinds, self._initials = defaultdict(set), defaultdict(set), defaultdict(list)
        for place, (stem, word) in enumerate(zip(stems, words, strict=True)):
            self._initials[stem[0]].append(stem)
            for sense in word.senses:
                self._senses[sense].add(place)
            for kind in word.kinds:
                self._kinds[kind].add(place)
        self.likeness = lru_cache(maxsize=2**11)(self._likeness)

    def _likeness(self, stem: str) -> Likeness:
        """A near vector shows only a common subject. A relation shows that one word can replace the other."""
        word = look_up(stem)
        near = cosines(self._vectors, self._lengths, word.vector).clip(0)
        synonyms = _reached(self._senses, word.senses)
        broader = _reached(self._senses, word.kinds) | _reached(self._kinds, word.senses)
        listed = self._found([other for group in SYNONYMS if stem in group for other in group])
        alike = self._initials.get(stem[0], []) if len(stem) < 5 or not is_known(stem) else [stem]
        same = self._found([other for other in alike if same_word(stem, other)])
        scores = 60 * near
        scores[list(broader)] = 35 + 55 * near[list(broader)]
        scores[list(synonyms)] = 50 + 45 * near[list(synonyms)]
        scores[listed] = scores[listed].clip(SYNONYM)
        scores[self._found(list(word.opposites))] = 0
        scores[same] = SAME
        peers = _reached(self._kinds, word.kinds).difference(synonyms, broader, listed, same)
        return Likeness(scores.round(), frozenset(peers))

    def _found(self, stems: list[str]) -> list[int]:
        return [self.places[stem] for stem in stems if stem in self.places]


def _reached(places: dict[int, set[int]], senses: frozenset[int]) -> set[int]:
    return {place for sense in senses for place in places.get(sense, ())}
