"""A small graph network in numpy, read from the file that training/pdf writes.

Each phrase has a state. In each round it hears from its four neighbours and its five groups, so that a few
rounds give it the context that a reader's eye has: a lone number is a cell only among others in line with it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tablemill.readers.pages.model.graph import FEATURES, GROUPS, Graph
from tablemill.readers.pages.page import Floats

MODELS = Path(__file__).parent / "weights"
MESSAGE = 20  # how much of its state a phrase tells a neighbour
SUMMARY = 10  # and how much a group pools

Weights = Mapping[str, Any]


def forward(
    weights: Weights, features: Any, neighbours: Any, pool: Callable[[Any], Any], xp: Any = np
) -> Any:
    """Log-odds for each phrase. `xp` is numpy, or in training its differentiable twin.

    `pool` gives each phrase the means of some state over each of its groups, side by side.
    """
    state = xp.maximum(features @ weights["in"] + weights["in_bias"], 0)
    nobody = xp.zeros((1, MESSAGE), state.dtype)  # the last row, which is what neighbour -1 picks
    for step in range(len(weights["mix"])):
        heard = xp.concatenate([state[:, :MESSAGE], nobody]).take(neighbours, axis=0).reshape(len(state), -1)
        context = xp.concatenate([state, heard, pool(state[:, -SUMMARY:])], axis=1)
        hidden = xp.maximum(context @ weights["mix"][step] + weights["mix_bias"][step], 0)
        state = state + hidden @ weights["update"][step]
    return state @ weights["out"] + weights["out_bias"]


def predict(weights: Weights, graph: Graph) -> Floats:
    """Probabilities, with a row for each of the network's outputs and a column for each phrase."""
    count = graph.groups.shape[1]
    keys = (graph.groups + np.arange(GROUPS)[:, None] * (graph.groups.max() + 1)).T.ravel()
    order = keys.argsort(kind="stable")
    sizes = np.bincount(keys)
    member_of, sizes = ((sizes > 0).cumsum() - 1)[keys], sizes[sizes > 0]
    starts, members, shares = sizes.cumsum() - sizes, order // GROUPS, (1 / sizes[:, None]).astype(np.float32)

    def pool(state: Floats) -> Floats:
        means = np.add.reduceat(state.take(members, axis=0), starts) * shares
        return means.take(member_of, axis=0).reshape(count, -1)

    return 0.5 + 0.5 * np.tanh(
        forward(weights, graph.features.T, np.ascontiguousarray(graph.neighbours.T), pool).T / 2
    )


@cache
def load(name: str) -> Weights:
    with np.load(MODELS / f"{name}.npz", allow_pickle=False) as stored:
        if tuple(stored["features"]) != FEATURES:
            raise ValueError(f"{name}.npz was trained on other features: rebuild it with training/pdf")
        return {key: stored[key].astype(np.float32) for key in stored if key != "features"}
