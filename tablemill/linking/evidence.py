"""What speaks for and against each candidate for a name, as features for the learnt trees."""

from __future__ import annotations

from typing import NamedTuple

from rapidfuzz import fuzz

from tablemill.linking.alignment import Side, align
from tablemill.linking.register import Register
from tablemill.linking.rules import is_ruled_out
from tablemill.linking.words import DIRECTIONS, Name

FINALISTS = 3
LARGE_REGISTER = 10_000  # entries; among so many, some likeness comes by chance
MAX_WORDS = 40  # beyond this it is a description, and aligning costs the square

# Each with the way in which it may move the score, which keeps the trees sensible on unfamiliar registers.
FEATURES = {
    "likeness": 1,
    "name_covered": 1,
    "entry_covered": 1,
    "shared_weight": 1,
    "rarest_shared": 1,
    "rarest_known_extra": -1,
    "rarest_unknown_extra": -1,
    "extra_inside": -1,
    "extra_before": -1,
    "rarest_missing": -1,
    "missing_weight": -1,
    "missing_before": -1,
    "missing_inside": -1,
    "conflict": -1,
    "direction_differs": -1,
    "entry_starts_alike": 1,
    "forms_differ": -1,
    "spelling": 1,
    "lead": 1,
    "lead_in_name_covered": 1,
    "register_is_large": 0,
}


class Candidate(NamedTuple):
    entry: int
    features: list[float]


def weigh(name: Name, register: Register) -> list[Candidate]:
    name = name._replace(words=name.words[:MAX_WORDS])
    aligned = []
    for entry in register.candidates(name):
        ours, theirs = align(name.words, register.names[entry].words[:MAX_WORDS], register.weights)
        covered = _covered(ours, register), _covered(theirs, register)
        aligned.append((sum(covered) / 2, covered, entry, ours, theirs))
    aligned.sort(key=lambda item: -item[0])
    candidates = []
    for likeness, covered, entry, ours, theirs in aligned[:FINALISTS]:
        form = register.names[entry].form
        if is_ruled_out(ours, theirs, name.form, form):
            continue
        rivals = [rival for rival in aligned if rival[2] != entry]
        features = [
            likeness,
            *covered,
            *_differences(ours, theirs, register),
            bool(name.form and form and name.form != form),
            fuzz.ratio("".join(ours.words), "".join(theirs.words)) / 100,
            likeness - max((rival[0] for rival in rivals), default=0),
            covered[0] - max((rival[1][0] for rival in rivals), default=0),
            len(register.names) > LARGE_REGISTER,
        ]
        candidates.append(Candidate(entry, features))
    return candidates


def _covered(side: Side, register: Register) -> float:
    weights = list(map(register.weight, side.words))
    return sum(map(float.__mul__, weights, side.found)) / sum(weights)


def _differences(ours: Side, theirs: Side, register: Register) -> list[float]:
    shared = [register.weight(word) * found for word, found in zip(theirs.words, theirs.found, strict=True)]
    extra = [ours.words[i] for i in ours.open() if not ours.words[i].isdigit()]
    known_extra = max((register.weights.get(word, 0) for word in extra), default=0)
    unknown_extra = max((len(word) for word in extra if word not in register.weights), default=0)
    missing = [register.weight(theirs.words[i]) for i in theirs.open()]
    extra_before, extra_inside = _gaps(ours, register)
    return [
        sum(shared),
        max(shared),
        known_extra,
        unknown_extra,
        extra_inside,
        extra_before,
        max(missing, default=0),
        sum(missing),
        *_gaps(theirs, register),
        min(max(missing, default=0), max(map(register.weight, extra), default=0)),
        any(side.words[i] in DIRECTIONS for side in (ours, theirs) for i in side.open()),
        min(ours.found[0], theirs.found[0]),
    ]


def _gaps(side: Side, register: Register) -> tuple[float, float]:
    """The weights of the rarest unmatched word before the matched ones, and of the rarest among them."""
    matched = [position for position, found in enumerate(side.found) if found]
    gaps = [(i, register.weight(side.words[i])) for i in side.open() if not side.words[i].isdigit()]
    return (
        max((weight for i, weight in gaps if i < matched[0]), default=0),
        max((weight for i, weight in gaps if matched[0] < i < matched[-1]), default=0),
    )
