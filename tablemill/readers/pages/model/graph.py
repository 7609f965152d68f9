"""Phrases as a graph for the networks: each has four neighbours, five groups and a row of features.

A phrase's walls are the nearest rule or edge of shading on each side. Phrases between the same upper and
lower walls are a band. Those between the same four are an enclosure: a cell, if the page draws its cells.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablemill.readers.pages.model.neighbours import (
    BOX_SIDES,
    DOWN,
    LEFT,
    OPPOSITE,
    OUTWARDS,
    RIGHT,
    UP,
    Neighbours,
)
from tablemill.readers.pages.page import Flags, Floats, Indexes, bounds, clusters, middle
from tablemill.readers.pages.text.phrases import DIGIT_SHARE, TRAITS, Phrases

# A phrase's groups. A chain is a run of phrases, each straight below the last.
LINE, CHAIN, BAND, ENCLOSURE, LATTICE = range(5)
GROUPS = 5

# In ems.
SAME_LINE = 0.3
FAR = 60.0  # stands for the distance to what is not there

MAX_ART = 60  # pieces of artwork that distances are measured to

_SIDE_LENGTHS = (
    "gap", "start_step", "end_step", "centre_step", "size_step", "extra_gap", "gap_over_usual",
    "rule_distance", "rule_before", "rule_after", "rule_overhang", "edge_distance", "margin",
    "between_rules", "rule_change", "crossings", "wall_distance",
)  # fmt: skip
_SIDE_SHARES = (
    "present", "mutual", "starts_align", "ends_align", "centres_align", "drawn_next", "ruled", "edged",
    "same_lattice", "same_text", "rises", "gutter_cover", "same_enclosure",
)  # fmt: skip
_LENGTHS = (
    "width", "size", "first_word", "slack_left", "slack_right", "room_to_wrap", "chain_length", "line_length",
    "art_distance", "off_centre", "usual_gap", "tight_gap", "lattice_levels", "lattice_uprights",
    "rules_differ", "room_to_wall", "band_size", "enclosure_size", "band_enclosures", "lattice_enclosures",
    "lattice_crowding",
)  # fmt: skip
_SHARES = (
    "sideways", "shaded", "cover_low_x", "cover_high_x", "cover_low_y", "line_fullness", "in_lattice",
    "closed", "band_fullness", "enclosure_figures", "steady_down", "steady_across",
)  # fmt: skip
_SIDES = ("up", "down", "left", "right")
FEATURES = (
    *(f"{name}_{side}" for name in _SIDE_LENGTHS for side in _SIDES),
    *_LENGTHS,
    *(f"{name}_{side}" for name in _SIDE_SHARES for side in _SIDES),
    *_SHARES,
    *TRAITS,
)

# For each side, the rows of left, top, right, bottom, x, y and size that are compared with the neighbour's.
_COMPARED = np.array([[0, 0, 1, 1], [2, 2, 3, 3], [4, 4, 5, 5], [6, 6, 6, 6]])


class Graph(NamedTuple):
    """All arrays have a column for each phrase."""

    features: Floats
    groups: Indexes  # a row for each kind, with the number of the phrase's own
    neighbours: Indexes  # a row for each side; -1 where there is none
    rules: Indexes  # likewise, numbered as in Neighbours
    rule_places: Floats  # their y or x, which is infinite where there is none
    walls: Floats  # likewise
    shaded: Flags
    em: float


def build_graph(phrases: Phrases, around: Neighbours) -> Graph:
    count, sizes, em, own = len(phrases), phrases.sizes, middle(phrases.sizes), np.arange(len(phrases))
    left, top, right, bottom = edges = phrases.boxes.T
    x, y = (edges[:2] + edges[2:]) / 2
    neighbours, rules, far = around.neighbours, around.rules, FAR * em
    present, ruled = neighbours >= 0, rules >= 0

    # These have a row for each side. `facing` picks from such rows the neighbour's side that faces back.
    facing = neighbours + OPPOSITE[:, None] * count
    near = edges.take(BOX_SIDES, axis=0) * OUTWARDS
    gaps = np.where(present, -near.take(facing) - near, far)
    measures = np.array([left, top, right, bottom, x, y, sizes]).take(_COMPARED, axis=0)
    steps = (measures.reshape(4, -1).take(facing, axis=1) - measures) * present
    extent = bounds(phrases.boxes)
    rule_places, rule_starts, rule_ends = around.lines.take(rules, axis=1)
    rule_places[::2][~ruled[::2]] = -np.inf
    rule_lengths = rule_ends - rule_starts
    rule_gaps = np.where(ruled, rule_places * OUTWARDS - near, far)
    edge_gaps = np.minimum(around.edges * OUTWARDS - near, far)
    walls = np.minimum(rule_places * OUTWARDS, around.edges * OUTWARDS)
    wall_gaps = np.minimum(walls - near, far)
    parted = ruled & (rule_gaps < gaps)
    parted_from_neighbour = parted & present
    mutual = present & (neighbours.take(facing) == own)
    values, others = phrases.values, phrases.values[neighbours]
    rises = (others - values) * (present & (np.minimum(others, values) >= 0))
    drawn_next = phrases.drawn[[[1], [0], [1], [0]], neighbours] - phrases.drawn.take((0, 1, 0, 1), axis=0)

    usual, tight = _line_gaps(gaps[DOWN][present[DOWN]])
    lines = clusters(y, SAME_LINE * np.minimum(sizes, em))
    line_lengths = np.bincount(lines)[lines].astype(np.float32)
    chains = _chains(np.where(mutual[UP], neighbours[UP], own))
    slack_left, slack_right = _slack(left, right, chains)
    lattices = around.lattices.holding(rules)
    in_lattice = lattices > 0
    bands, enclosures = enclosures_of(walls)
    band_sizes, enclosure_sizes = np.bincount(bands)[bands], np.bincount(enclosures)[enclosures]
    band_enclosures, lattice_enclosures = (
        np.bincount(of, 1 / enclosure_sizes)[of] for of in (bands, lattices)
    )
    figures = np.bincount(enclosures, phrases.traits[DIGIT_SHARE])[enclosures] / enclosure_sizes
    next_words = phrases.first_words[neighbours[DOWN]] * present[DOWN]
    gutters, covers = _covers(around.strips, neighbours)

    side_lengths = [
        gaps,
        steps.reshape(-1, count),
        gaps - gaps.take(OPPOSITE, axis=0),
        gaps[:2] - usual,
        gaps[2:] - gaps[2:].take(neighbours[UP], axis=1),
        rule_gaps,
        (measures[0] - rule_starts) * ruled,
        (rule_ends - measures[1]) * ruled,
        (rule_lengths - (extent[2:] - extent[:2]).repeat(2)[:, None]) * ruled,
        edge_gaps,
        extent[BOX_SIDES, None] * OUTWARDS - near,
        (gaps - rule_gaps - rule_gaps.take(facing)) * parted_from_neighbour,
        (rule_lengths.take(facing) - rule_lengths) * parted_from_neighbour,
        around.lattices.crossings[rules] * sizes,
        wall_gaps,
    ]
    lengths = [
        right - left,
        (sizes - em) * 4,
        phrases.first_words,
        slack_left,
        slack_right,
        slack_left + slack_right - next_words,
        np.bincount(chains)[chains].astype(np.float32) * sizes,
        line_lengths * sizes,
        _art_distances(around.art, x, y, far),
        abs(x - (extent[0] + extent[2]) / 2),
        usual.repeat(count),
        tight.repeat(count),
        *around.lattices.sizes.take(lattices, axis=1) * sizes,
        rule_lengths[UP] - rule_lengths[DOWN],
        wall_gaps[LEFT] + wall_gaps[RIGHT] - next_words,
        (band_sizes - 1) * sizes,
        (enclosure_sizes - 1) * sizes,
        (band_enclosures - 1) * sizes,
        (lattice_enclosures - 1) * sizes,
        (np.bincount(lattices)[lattices] / lattice_enclosures - 1) * sizes,
    ]
    side_shares = [
        present,
        mutual,
        (np.maximum(1 - abs(steps[:3]) * (4 / sizes), 0) * present).reshape(-1, count),
        present & (drawn_next == OUTWARDS),
        parted,
        edge_gaps < np.minimum(gaps, far),
        present * np.where(lattices[neighbours] == lattices, in_lattice, -1),
        present & (others == values),
        np.sign(rises),
        gutters,
        present & (enclosures[neighbours] == enclosures),
    ]
    shares = [phrases.turns & 1, around.shaded, *covers, line_lengths / line_lengths.max(), in_lattice]
    shares += [wall_gaps.max(axis=0) < far, np.minimum(line_lengths / band_enclosures, 2), figures]
    steady = abs(rises[::2] + rises[1::2]) < abs(rises[::2]) / 100
    squashed = _squashed(np.concatenate([*side_lengths, lengths], dtype=np.float32) * (3 / sizes))
    features = np.concatenate([squashed, *side_shares, shares, steady, phrases.traits], dtype=np.float32)
    groups = np.array([lines, chains, bands, enclosures, lattices])
    return Graph(features, groups, neighbours, rules, rule_places, walls * OUTWARDS, around.shaded, em)


def enclosures_of(walls: Floats) -> tuple[Indexes, Indexes]:
    """Numbers for each phrase's band and enclosure. Walls are compared to the nearest point."""
    up, down, left, right = np.minimum(abs(walls), 2**15 - 1).astype(np.int64)
    bands = clusters(up << 15 | down, 0)
    return bands, clusters(bands << 30 | left << 15 | right, 0)


def _squashed(lengths: Floats) -> Floats:
    """Small lengths matter most."""
    logs = np.log(np.minimum(abs(lengths), 6 * FAR) + 1)
    return np.copysign(logs, lengths) * 0.5


def _line_gaps(gaps: Floats) -> Floats:
    """The usual gap between lines, and a tight one."""
    if not len(gaps):
        return np.zeros(2, np.float32)
    return np.sort(gaps).take((len(gaps) // 2, len(gaps) // 10))


def _chains(parents: Indexes) -> Indexes:
    for _ in range(len(parents).bit_length()):
        parents = parents[parents]
    return parents


def _slack(left: Floats, right: Floats, chains: Indexes) -> tuple[Floats, Floats]:
    """How far each phrase's chain reaches beyond it on both sides."""
    chain_left, chain_right = left.copy(), right.copy()
    np.minimum.at(chain_left, chains, left)
    np.maximum.at(chain_right, chains, right)
    return left - chain_left[chains], chain_right[chains] - right


def _art_distances(art: Floats, x: Floats, y: Floats, far: float) -> Floats:
    if not len(art):
        return np.full(len(x), far, np.float32)
    left, top, right, bottom = art[:: len(art) // MAX_ART + 1].T[:, :, None]
    outside = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
    return np.maximum(outside.min(axis=0, initial=far), 0)


def _covers(strips: Indexes, neighbours: Indexes) -> tuple[Floats, list[Floats]]:
    """The projections' lowest points in the gutters on each side of each phrase, and their range under it."""
    first, last = strips
    size = last.item(last.argmax()) + 2
    steps = np.bincount(first.ravel(), minlength=size) - np.bincount(last.ravel() + 1, minlength=size)
    cover = steps.cumsum().astype(np.float32)
    border = first[1].min()
    for projection in (cover[:border], cover[border:]):
        projection /= projection.max()
    up, down, before, after = np.where(neighbours < 0, np.arange(first.shape[1]), neighbours)
    starts = np.array([last[1][up], last[1], last[0][before], last[0], *first])
    ends = np.array([first[1], first[1][down], first[0], first[0][after], *last]) + 1
    stretches = np.array([starts, ends]).transpose(1, 2, 0)  # reduceat takes starts and ends in turn
    lows = np.minimum.reduceat(cover, stretches.ravel())[::2].reshape(6, -1)
    highs = np.maximum.reduceat(cover, stretches[4].ravel())[::2]
    return lows[:4] * (neighbours >= 0), [lows[4], highs, lows[5]]
