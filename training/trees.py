"""Fit boosted trees with LightGBM, in the form that tablemill.core.trees reads."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def fit(
    features: Sequence[str],
    examples: ArrayLike,
    truth: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    trees: int = 100,
    depth: int = 4,
    **settings: Any,
) -> Json:
    """A yes-or-no model. Give the result to `Trees.from_json` to score it, or to `save` to ship it."""
    fixed = {"objective": "binary", "use_missing": False, "deterministic": True, "num_threads": 1, "seed": 0}
    shape = {"max_depth": depth, "num_leaves": 2**depth, "verbosity": -1}
    data = lightgbm.Dataset(np.asarray(examples, np.float64), np.asarray(truth, int), weight=weights)
    booster = lightgbm.train({**fixed, **shape, **settings}, data, trees)
    model: Json = {
        "features": list(features),
        "depth": depth,
        "roots": [],
        "feature": [],
        "child": [],
        "value": [],
    }
    for tree in booster.dump_model()["tree_info"]:
        _append_tree(model, tree["tree_structure"])
    return model


def _append_tree(model: Json, root: Json) -> None:
    first = len(model["child"])
    model["roots"].append(first)
    nodes = [root]
    for position, node in enumerate(nodes):  # grows as it goes: breadth first keeps siblings adjacent
        is_leaf = "leaf_value" in node
        model["feature"].append(node.get("split_feature", 0))
        model["child"].append(first + (position if is_leaf else len(nodes)))
        model["value"].append(round(node["leaf_value"], 5) if is_leaf else _rounded(node["threshold"]))
        if not is_leaf:
            nodes += [node["left_child"], node["right_child"]]


def _rounded(threshold: float) -> float:
    """LightGBM parts the negative numbers from zero at -1e-35, which must stay below zero."""
    return min(round(threshold, 5), -1e-5) if threshold < 0 else round(threshold, 5)


def save(model: Json, path: Path) -> None:
    path.write_text(json.dumps(model, separators=(",", ":")) + "\n")
