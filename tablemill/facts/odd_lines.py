"""Rows and columns whose decimals set them apart, as a ratio's do among round millions."""

from __future__ import annotations

import numpy as np

from tablemill.core.grid import Ints
from tablemill.facts.figures import Figures

ROW, COLUMN = 1, 2
SMALLEST_LARGE = 1000


def odd_lines(figures: Figures, form_of_figure: Ints) -> Ints:
    """For each figure, ROW and COLUMN where all of that line is printed more finely, or more coarsely."""
    forms, rows, columns = figures.table.values.forms, figures.rows, figures.columns
    is_plain = np.array([not form.measure for form in forms])[form_of_figure]
    is_fine = np.array([form.decimals > 0 for form in forms])[form_of_figure] & is_plain
    if is_fine.sum() in (0, is_plain.sum()):
        return np.zeros_like(rows)
    is_large = (abs(figures.numbers) >= SMALLEST_LARGE) & is_plain

    def share(lines: Ints, chosen: np.ndarray) -> np.ndarray:
        """For each figure, that of the plain figures of its line."""
        return (np.bincount(lines, chosen) / np.bincount(lines, is_plain).clip(1))[lines]

    fine_in_column = share(columns, is_fine)
    is_finer = is_fine & ~is_large & (fine_in_column < 0.5)
    is_coarser = is_large & ~is_fine & (fine_in_column > 0.5)
    is_odd_row = (share(rows, is_finer) == 1) | (share(rows, is_coarser) == 1)
    has_round_amounts = (is_large & (fine_in_column < 0.5)).any()
    is_odd_column = (share(columns, is_fine & ~is_large) == 1) & has_round_amounts
    return (ROW * is_odd_row + COLUMN * is_odd_column).astype(np.int32)
