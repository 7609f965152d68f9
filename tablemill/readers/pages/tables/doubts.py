"""Reasons to check how a table was cut."""

from __future__ import annotations

import numpy as np

from tablemill.core.errors import Reason
from tablemill.readers.pages.model.graph import Graph
from tablemill.readers.pages.model.neighbours import DOWN, RIGHT
from tablemill.readers.pages.page import Floats, Indexes, centres, inside, lengths_of, touching
from tablemill.readers.pages.tables.cuts import OPENS_ROW
from tablemill.readers.pages.tables.spans import Cells
from tablemill.readers.pages.text.phrases import Phrases

UNSURE_CUT = Reason("unsure_cut", "cells may be split or joined wrongly")
RULE_IN_CELL = Reason("rule_in_cell", "a rule runs through what was read as one cell")
UNSURE_EDGE = Reason("unsure_edge", "the table may take in too much of the page, or too little")
TEXT_LEFT_OUT = Reason("text_left_out", "some text in the table's box is in no cell")

# A risk is the networks' belief that a phrase was placed wrongly. The limits were chosen on tables that the
# networks had not seen, so that most of those that are badly cut have a doubt, and few of the rest.
MEAN_RISK = 0.03  # of a table's cells
OUTVOTED = 0.5  # one cell at this risk is enough
EDGE_RISK = 0.03
EDGE_REACH = 2.5  # ems


def unsure_cells(risks: Floats) -> dict[int, Reason]:
    """The cells to look at, given the risk of each."""
    worst = float(risks.max())
    if worst < OUTVOTED and risks.sum() < MEAN_RISK * len(risks):
        return {}
    return dict.fromkeys((risks > worst / 2).nonzero()[0].tolist(), UNSURE_CUT)


def voted_doubts(cells: Cells, graph: Graph, votes: Floats) -> dict[int, Reason]:
    """Where the cells go against the second network's votes, or against a rule."""
    owners = np.full(len(cells.members) + 1, -1)
    owners[cells.members] = np.arange(len(cells.starts)).repeat(lengths_of(cells.starts, len(cells.members)))
    joined = owners[graph.neighbours] == owners[:-1]
    risks = (abs(votes[:4] - joined) * (graph.neighbours >= 0)).max(axis=0)
    risks = np.maximum(risks, np.minimum(votes[OPENS_ROW], 1 - votes[OPENS_ROW]))
    doubts = unsure_cells(np.maximum.reduceat(risks[cells.members], cells.starts))
    for side in (DOWN, RIGHT):
        rules, others = graph.rules[side - 1 : side + 1], graph.neighbours[side]
        parted = joined[side] & (rules[1] >= 0) & (rules[1] == rules[0][others])
        doubts.update(dict.fromkeys(owners[:-1][parted].tolist(), RULE_IN_CELL))
    return doubts


def edge_doubts(phrases: Phrases, beliefs: Floats, members: Indexes, box: Floats, em: float) -> list[Reason]:
    """`beliefs` are the first network's, that each of the page's phrases is in a table."""
    outside = np.ones(len(phrases), bool)
    outside[members] = False
    near = outside & touching(phrases.boxes, box, EDGE_REACH * em)
    risk = (1 - beliefs[members]).sum() + np.minimum(beliefs[near], 0.5).sum()
    doubts = [UNSURE_EDGE] if risk > EDGE_RISK * len(members) else []
    return doubts + [TEXT_LEFT_OUT] * bool(np.count_nonzero(near & inside(centres(phrases.boxes), box)))
