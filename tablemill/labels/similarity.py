"""Whether a label is another spelling of a known variant: the same words, whatever they mean."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tablemill.labels.english import FILLERS, NEGATIONS, QUALIFIERS
from tablemill.labels.wording import Words, same_word, spelling_key, words_of

EXACT = 1.0
RESPELT = 0.9  # the same words, misspelt, shortened or turned about "of"
FIRM = 0.8  # the same but for a bracketed aside or a leading item number; a match this good stands alone
ALIAS = 0.75  # the label gives the variant in brackets, or adds "name" to it

# In brackets, these narrow a label and do not explain it.
_NARROWING = QUALIFIERS | NEGATIONS | frozenset("total subtotal other average mean change net gross".split())
_NARROWING -= {"000", "thousand", "million", "billion"}  # a cell's `value` has its scale applied
_ASIDE = re.compile(r"(?<=.)\s?[(\[]([^()\[\]]*)[)\]]?")
# A currency with its scale is an aside even without brackets.
_LAST_SCALE = re.compile(r"(?<=\w),? ((?:[£$€] ?|[A-Z]{3} )(?:'?000s?|(?:thousand|[mb]illion)s?|[km]|bn))$")
_ITEM_NUMBER = re.compile(r"(?:[A-Z]\d{1,2}[a-z]?[.)]?|\(?\w{1,2}[.)]|\d{1,2}(?= [A-Z])) +")
_TURNING_POINT = re.compile(r" (?:of|for|on|in|[-–—]) |, |[–—]", re.I)


class Form(NamedTuple):
    key: str
    words: Words  # without fillers
    turned: Words  # "Type of expense" as expense, type; empty if it has no such point

    @property
    def initials(self) -> str:
        """Equal for all respellings."""
        return "".join(sorted([word[0] for word in self.words]))


class Wording(NamedTuple):
    whole: Form
    core: Form  # without asides and item number
    aside: Form


@lru_cache(maxsize=2**14)
def wording(label: str) -> Wording:
    asides = _ASIDE.findall(label) + _LAST_SCALE.findall(label)
    return Wording(_form(label), _form(core_of(label)), _form(" ".join(asides)))


def core_of(label: str) -> str:
    return trimmed(_ASIDE.sub("", label) if "(" in label or "[" in label else label)


def trimmed(label: str) -> str:
    """Without an item number before it, or a scale after it."""
    numbered = _ITEM_NUMBER.match(label)
    return _LAST_SCALE.sub("", label[numbered.end() :] if numbered else label)


@lru_cache(maxsize=2**14)
def _form(text: str) -> Form:
    before, *after = _TURNING_POINT.split(text, maxsplit=1)
    turned = content_words(after[0]) + content_words(before) if after else ()
    return Form(spelling_key(text), content_words(text), turned)


def content_words(text: str) -> Words:
    """A last word is never a filler: "Paid in", "Grade A"."""
    words = words_of(text)
    return (*[word for word in words[:-1] if word not in FILLERS], *words[-1:])


def similarity(label: Wording, variant: Wording) -> float:
    """One of the levels above, or 0."""
    if label.whole.key == variant.whole.key:
        return EXACT
    if _is_respelt(label.whole, variant.whole):
        return RESPELT
    # Only one side may shed its aside: "Count (2019)" is a "Count", but not a "Count (2020)".
    for one, other in ((label, variant), (variant, label)):
        if one.core != one.whole and _is_gloss(one.aside.words) and _is_respelt(one.core, other.whole):
            return FIRM
    aside = label.aside.words
    is_cut_short = label.core.key == variant.core.key and aside == variant.aside.words[: len(aside)]
    if aside and is_cut_short and _is_gloss(variant.aside.words):
        return FIRM
    is_named = label.core.words == (*variant.whole.words, "name")
    return ALIAS if is_named or (aside and _is_respelt(label.aside, variant.whole)) else 0.0


def _is_gloss(aside: Words) -> bool:
    return _NARROWING.isdisjoint(aside) or aside[0] in ("both", "include", "includes", "including")


def _is_respelt(one: Form, other: Form) -> bool:
    """Order matters: "Sales cost" is "Cost of sales", but "Tax income" is not "Income tax"."""
    if one.key == other.key or _same_words(one.words, other.words):
        return True
    if bool(one.turned) == bool(other.turned):
        return False
    return _same_words(one.turned or one.words, other.turned or other.words)


def _same_words(one: Words, other: Words) -> bool:
    return len(one) == len(other) > 0 and all(map(same_word, one, other))
