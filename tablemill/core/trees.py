"""Boosted decision trees over named features, read from the JSON that training/trees.py writes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, slots=True)
class Trees:
    """All trees' nodes in one set of arrays, so that a batch descends every tree at once.

    A node's children are `child` and `child + 1`. A leaf is its own child and has an infinite threshold.
    """

    depth: int
    roots: NDArray[np.intp]
    feature: NDArray[np.intp]
    threshold: NDArray[np.float64]
    child: NDArray[np.intp]
    value: NDArray[np.float64]

    @classmethod
    def load(cls, path: Path, features: Sequence[str]) -> Trees:
        stored = json.loads(path.read_bytes())
        if stored["features"] != list(features):
            raise ValueError(
                f"{path.name} was trained on other features: rebuild it with its training script"
            )
        return cls.from_json(stored)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Trees:
        child = np.array(stored["child"], np.intp)
        value = np.array(stored["value"], np.float64)  # a split's threshold, or a leaf's log-odds
        is_leaf = child == np.arange(len(child))
        roots, feature = np.array(stored["roots"], np.intp), np.array(stored["feature"], np.intp)
        return cls(stored["depth"], roots, feature, np.where(is_leaf, np.inf, value), child, value)

    def log_odds(self, examples: ArrayLike) -> NDArray[np.float64]:
        """One score for each row of features. A call costs far more than a row, so batch them."""
        matrix = np.asarray(examples, np.float64)
        if not matrix.size:
            return np.zeros(0)
        # All is flat, since on small arrays numpy's broadcasting costs more than its arithmetic.
        flat, starts = matrix.ravel(), np.arange(0, matrix.size, matrix.shape[1]).repeat(len(self.roots))
        nodes = self.roots[None].repeat(len(matrix), axis=0).ravel()
        for _ in range(self.depth):
            cues = flat.take(starts + self.feature.take(nodes))
            nodes = self.child.take(nodes) + (cues > self.threshold.take(nodes))
        return self.value.take(nodes).reshape(len(matrix), -1).sum(axis=1)

    def probability(self, examples: ArrayLike) -> NDArray[np.float64]:
        return 1 / (1 + np.exp(-self.log_odds(examples)))
