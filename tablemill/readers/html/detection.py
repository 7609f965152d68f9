"""Genuine table or layout: boosted trees over features.py, rebuilt by training/html_detection.py."""

from __future__ import annotations

from collections.abc import Container
from functools import cache
from pathlib import Path

from tablemill.core.trees import Trees
from tablemill.readers.html.elements import TableElement, holders
from tablemill.readers.html.features import FEATURES, describe

MODEL_PATH = Path(__file__).with_name("detection.json")
GENUINE = 0.5  # the probability from which a table is kept
TELLING_LOG_ODDS = 0.5  # a trait that costs a table less than this does not explain its rejection

_FORM = "it holds the fields of a form"
_FRAME = "it holds other tables, as the frame of a page does"
# What a layout table looks like, and the features that measure it.
_TRAITS = {
    "its cells are mostly links, as in a menu": ("link_share", "linked_share", "value_links"),
    _FORM: ("control_share",),
    _FRAME: ("nest_share",),
    "its cells hold pictures, not values": ("image_share", "pictured_share"),
    "its cells hold paragraphs or lists, not values": (
        "prose_share", "max_length", "mean_length", "lines_per_cell", "sectioned_share", "inner_colons",
    ),
    "its first column is bullets or numbering, as in a list": ("first_column_bullets", "counts_lines"),
    "its rows count the days, as in a calendar": ("counts_days",),
    "its markup names it as layout or navigation": ("named_as_layout",),
}  # fmt: skip


def candidates(tables: list[TableElement]) -> dict[int, list[float]]:
    """The features of each table that has the shape of a grid, by its position in `tables`."""
    nesting = holders(table for table in tables if len(table.rows) > 1)  # one row only arranges a cell's text
    return {i: features for i, table in enumerate(tables) if (features := describe(table, nesting))}


def detect(tables: list[TableElement], declared: Container[int] = ()) -> None:
    """Set the confidence of each table that has the shape of a grid."""
    if described := candidates(tables):
        scores = _model().probability(list(described.values())).tolist()
        for position, score in zip(described, scores, strict=True):
            tables[position].confidence = 1.0 if tables[position].index in declared else score


def why_rejected(tables: list[TableElement]) -> dict[int, str]:
    """By position, in words: the trait without which the trees would give it the best score."""
    described = candidates(tables)
    return {
        position: _main_trait(described[position]) if position in described else _why_no_grid(table)
        for position, table in enumerate(tables)
        if table.confidence < GENUINE
    }


def _main_trait(features: list[float]) -> str:
    trials = [
        [0.0 if name in names else value for name, value in zip(FEATURES, features, strict=True)]
        for names in [(), *_TRAITS.values()]
    ]
    actual, *without = _model().log_odds(trials).tolist()
    best, trait = max(zip(without, _TRAITS, strict=True))
    return (
        trait
        if best - actual > TELLING_LOG_ODDS
        else "it has no clear headings, and no columns of like values"
    )


def _why_no_grid(table: TableElement) -> str:
    if len(table.rows) < 2:
        return "it has only one row" if table.rows else "it has no rows"
    if len(table.node.css("table")) > 1:
        return _FRAME
    if table.node.css_first("input, select, textarea"):
        return _FORM
    return "it has fewer than two rows and two columns with text"


@cache
def _model() -> Trees:
    return Trees.load(MODEL_PATH, FEATURES)
