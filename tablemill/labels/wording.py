"""A label as words, and which differences between two words are only spelling."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from tablemill.labels.english import SHORT_FORMS

Words = tuple[str, ...]

SHORTEST_MISSPELT_WORD = 5  # letters; in shorter words one edit is usually another word or code
SHORTEST_CORRECTED_WORD = 7
SHORTEST_TWICE_MISSPELT_WORD = 10

# Signs that change a label's meaning count as words: "<18" is not "18+", nor grade "A-" grade "A".
_WORD = re.compile(r"\d+(?:[.,]\d+)*|(?:[^\W\d_]|[\u0900-\u0dff\u0e31-\u0e4e])+|[<>≤≥+%$£€¥&#]|(?<=\b\w)-$")
_UNSPOKEN = re.compile(r"[\u0300-\u036f'’]|\(s\)")
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "bn": "billion"}
_SHORT_SCALE = re.compile(rf"(?<=[$£€¥]) ?({'|'.join(_SCALES)})\b")  # with no currency, "m" is metres
_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"), ("", "al"))


@lru_cache(maxsize=2**16)
def words_of(label: str) -> Words:
    plain = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", label).casefold())
    plain = _SHORT_SCALE.sub(lambda scale: _SCALES[scale[1]], plain)
    words = [SHORT_FORMS.get(word, word) for word in _WORD.findall(plain)]
    # "Invoice no" and "No of staff" mean number; "No children" does not.
    if "no" in words and len(words) > 1:
        words = [
            "number" if word == "no" and (words[i + 1 : i + 2] in ([], ["of"]) or "no." in plain) else word
            for i, word in enumerate(words)
        ]
    return tuple(words)


@lru_cache(maxsize=2**16)
def spelling_key(label: str) -> str:
    """Equal for labels that differ only in case, accents, punctuation and where words are broken."""
    return "".join([word + " " if word[0].isdigit() else word for word in words_of(label)]) or label


def same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if short == long:
        return True
    if short[0] != long[0] or not (short.isalpha() and long.isalpha()) or len(short) < 3:
        return False
    if any(short.endswith(end) and long == short.removesuffix(end) + longer for end, longer in _ENDINGS):
        return True
    return is_misspelling(short, long) or _abbreviates(short, long)


def is_misspelling(one: str, other: str) -> bool:
    """Whether the words are an edit or two apart, and not both real, as "county" and "country" are."""
    length = max(len(one), len(other))
    edits = 2 if length >= SHORTEST_TWICE_MISSPELT_WORD else int(length >= SHORTEST_MISSPELT_WORD)
    if (
        one[0] != other[0]
        or not (one + other).isalpha()
        or OSA.distance(one, other, score_cutoff=edits) > edits
    ):
        return False
    return (one in _dictionary()) != (other in _dictionary()) or _is_slip(one, other)


def is_word(word: str) -> bool:
    """A possessive counts, though its apostrophe is gone."""
    return word in _dictionary() or word.removesuffix("s") in _dictionary()


def corrected(word: str) -> str:
    """The commonest real word that a long word is one slip away from; or the word itself."""
    if len(word) < SHORTEST_CORRECTED_WORD or not word.isascii() or not word.isalpha():
        return word
    near = sorted(other for other in _dictionary().candidates(word) or () if other[0] == word[0])
    return max(near, key=_dictionary().word_usage_frequency, default=word)


def _is_slip(one: str, other: str) -> bool:
    """Between two words that the dictionary lacks, only swapped or doubled letters are surely a slip."""
    if one in _dictionary():
        return False
    doubled = re.compile(r"(.)\1")
    return sorted(one) == sorted(other) or doubled.sub(r"\1", one) == doubled.sub(r"\1", other)


def _abbreviates(short: str, long: str) -> bool:
    """The start of a word ("desc"), or its skeleton ("acct", "govt")."""
    letters = iter(long)
    is_skeleton = not set(short[1:]) & set("aeiou") and all(letter in letters for letter in short)
    return (
        len(long) > len(short) + 2 and (long.startswith(short) or is_skeleton) and short not in _dictionary()
    )


@cache
def _dictionary() -> SpellChecker:
    """Loading takes a moment, and few runs meet a near miss."""
    return SpellChecker(language="en", distance=1)
