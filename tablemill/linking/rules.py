"""The rules that overrule the trees: names that look alike, and belong to different bodies."""

from __future__ import annotations

from tablemill.labels.lexicon import look_up
from tablemill.labels.wording import is_word
from tablemill.linking.alignment import Side
from tablemill.linking.words import DIRECTIONS, GENERIC

# A body may pass from one of these forms to another, and people write "Ltd" for any of them.
_KINDRED_FORMS = frozenset(["ltd", "plc", "llp", "lp", "cic", "cio", "pty", "pvt", "pte"])
_RANKS = frozenset(["parish", "town", "city", "borough", "district", "county", "state"])
SHORTEST_TELLING_WORD = 4  # letters; a shorter one is as often a code
MOST_INITIALS = 3


def forms_conflict(one: str, other: str) -> bool:
    """Ash AG and Ash Limited are two companies, if of one group. "Co" goes with any form."""
    return len({one, other} - {"", "co"}) == 2 and not {one, other} <= _KINDRED_FORMS


def is_ruled_out(ours: Side, theirs: Side, our_form: str, their_form: str) -> bool:
    extra, missing = ([side.words[i] for i in side.open()] for side in (ours, theirs))
    shared = [word for word, found in zip(theirs.words, theirs.found, strict=True) if found]
    # Initials alone are shared by unrelated bodies, and by every member of a group.
    is_only_initials = sum(len(word) for word in shared if word not in GENERIC) <= MOST_INITIALS
    return (
        not shared
        or (is_only_initials and not GENERIC.issuperset(missing))
        or forms_conflict(our_form, their_form)
        or (any(map(str.isdigit, extra)) and any(map(str.isdigit, missing)))
        or not (DIRECTIONS.isdisjoint(extra) or DIRECTIONS.isdisjoint(missing))
        or _adds_new(ours)
        or _adds_new(theirs)
        or _ends_otherwise(ours, theirs)
        or _divides_a_short_name(ours, theirs)
        or _swaps_a_rank(ours, theirs)
        or _swaps_a_name(extra, missing)
        or (
            bool(our_form) and any(map(_is_proper, _after_the_match(ours)))
        )  # Ash Ireland Ltd is a subsidiary
    )


def _adds_new(side: Side) -> bool:
    """New York is not York."""
    return any(side.words[i] == "new" and any(side.found[i + 1 : i + 2]) for i in side.open())


def _ends_otherwise(ours: Side, theirs: Side) -> bool:
    """A name's last word says what kind of body it is: a city's college is not its council."""
    own, other = _after_the_match(ours)[:1], _after_the_match(theirs)[:1]
    if not own or not other:
        return False
    return _is_telling(own[0]) or (own[0].isalpha() and own[0][0] != other[0][0] and _is_telling(other[0]))


def _swaps_a_rank(ours: Side, theirs: Side) -> bool:
    """A city's council is not the county's."""
    return all(any(side.words[i] in _RANKS for i in side.open()) for side in (ours, theirs))


def _divides_a_short_name(ours: Side, theirs: Side) -> bool:
    """Ashby St John University is not the University of Ashby, but Ashby Borough Council is Ashby Council."""
    inside = [ours.words[i] for i in ours.open() if any(ours.found[:i]) and any(ours.found[i:])]
    is_councils_rank = "council" in theirs.words and GENERIC.issuperset(inside)
    return (
        len(theirs.words) <= 2
        and not is_councils_rank
        and any(len(word) >= SHORTEST_TELLING_WORD for word in inside)
    )


def _swaps_a_name(extra: list[str], missing: list[str]) -> bool:
    """St Mark's for St Mary's: two real words that differ by no more than a slip would."""
    return any(
        len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1 and _is_telling(one)
        for one in extra
        for other in missing
    )


def _after_the_match(side: Side) -> list[str]:
    last = max((i for i, found in enumerate(side.found) if found), default=-1)
    return list(side.words[last + 1 :])


def _is_telling(word: str) -> bool:
    return len(word) >= SHORTEST_TELLING_WORD and is_word(word)


def _is_proper(word: str) -> bool:
    return _is_telling(word) and look_up(word).is_proper
