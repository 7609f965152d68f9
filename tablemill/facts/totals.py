"""Which figures are totals, and which totals and running balances do not add up."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablemill.core.columns import take
from tablemill.core.errors import Reason
from tablemill.core.grid import FOOTER, SUMMED, Ints
from tablemill.core.table import Paths, Table
from tablemill.facts.figures import DATA, MOST_LABELS_READ, ROW_LABEL, YEARS, Figures
from tablemill.facts.headings import DIFFERENCE, KEY, PRICE, QUANTITY
from tablemill.text.total_words import hints_at_total, says_only_total, says_total
from tablemill.values.number_columns import names_a_balance
from tablemill.values.sums import Flags, Floats, Sum, find_mixed_sums, find_sums, last_digit

ROWS_THAT_TELL_A_COLUMN = 200
WORDS_SAMPLED = 500  # cells, at each end of a table
SHARE_OF_FIGURES = 0.6  # of the data cells of a table of figures
NEAR_MISS = 0.3  # as a share of a total; parts that are further off are other figures, and not a bad sum
MOST_ROUNDING = 0.02  # as a share of a total
MOST_COLUMNS_OF_MOVEMENTS = 4
SHARE_OF_STEPS_THAT_HOLD = 0.5

BAD_TOTAL = Reason("total", "it is not the sum of its parts")
BAD_BALANCE = Reason("balance", "it does not follow from the last balance and the amounts since")


class Totals(NamedTuple):
    is_total: Flags  # for each cell of the table
    is_summed: Flags  # for each figure: it is a part or the total of a sum that holds


class Axis(NamedTuple):
    """The rows, or the columns, that have figures."""

    of_figure: NDArray[np.intp]  # each figure's line
    figures: NDArray[np.intp]  # one of each line
    labels: list[str]  # the last of each line's path
    is_hinted: Flags
    called_total: list[int]


class Matrix(NamedTuple):
    """The figures by row and column, of those rows and columns that have any."""

    numbers: Floats
    cells: Ints  # where there is a number
    rows: Axis
    columns: Axis


def find_totals(figures: Figures) -> Totals:
    """Also gives the cells that do not add up their doubts."""
    table, grid = figures.table, figures.table.grid
    row_of, column_of = _rows_of_lists(table), _joined_columns(figures)
    rows, columns = (
        _axis(row_of[figures.cells], table.row_paths, figures.row_paths),
        _axis(column_of[figures.cells], table.column_paths, figures.column_paths),
    )
    labelled = rows.is_hinted | (grid.styles[figures.cells[rows.figures]] & (FOOTER | SUMMED) > 0)
    labelled |= _has_total_among_data(figures)[figures.rows[rows.figures]]
    is_data, is_total = table.roles == DATA, grid.styles & SUMMED > 0
    # Among records of names and words, only a label makes a total.
    are_figures = len(figures.cells) >= SHARE_OF_FIGURES * np.count_nonzero(is_data)
    adds_rows, adds_columns = are_figures or labelled.any(), are_figures or columns.is_hinted.any()
    if not (adds_rows or adds_columns or any(map(names_a_balance, columns.labels))):
        return Totals(is_total & is_data, np.zeros(len(figures.cells), bool))
    numbers = np.full((len(rows.labels), len(columns.labels)), np.nan)
    cells = np.zeros(numbers.shape, np.int32)
    numbers[rows.of_figure, columns.of_figure] = figures.numbers
    cells[rows.of_figure, columns.of_figure] = figures.cells
    for column, label in enumerate(columns.labels):  # years add up to nothing
        if KEY.fullmatch(label) and not _are_no_years(numbers[:, column]).any():
            numbers[:, column] = np.nan
    matrix = Matrix(numbers, cells, rows, columns)
    row_sums = find_sums(numbers, labelled) if adds_rows else []
    row_sums += find_mixed_sums(numbers, labelled, row_sums)
    column_sums = find_sums(numbers[:ROWS_THAT_TELL_A_COLUMN].T, columns.is_hinted) if adds_columns else []
    is_summed = np.zeros(numbers.shape, bool)
    for each in row_sums:
        is_summed[each.parts] |= each.holds
        is_summed[each.total] |= each.holds
    row_totals = [each.total for each in row_sums] + _called_only_total(rows)
    for lines, axis, positions in (
        (row_totals, rows, row_of),
        (_total_columns(columns, column_sums), columns, column_of),
    ):
        if lines:
            is_line = np.zeros(positions.max() + 1, bool)
            is_line[positions[figures.cells[axis.figures[lines]]]] = True
            is_total |= is_line[positions]
    doubts = dict.fromkeys(_bad_totals(figures, matrix, row_sums), BAD_TOTAL)
    doubts |= dict.fromkeys(_bad_balances(matrix, row_sums), BAD_BALANCE)
    if doubts:  # on a copy, as the reader's grid may be built again with other roles
        table.grid = grid = replace(grid, cell_doubts=list(grid.cell_doubts))
    for cell, doubt in doubts.items():
        grid.cell_doubts[cell] = grid.cell_doubts[cell] or doubt
    return Totals(is_total & is_data, is_summed[rows.of_figure, columns.of_figure])


def _are_no_years(numbers: Floats) -> Flags:
    return (numbers < YEARS[0]) | (numbers > YEARS[1])


def _has_total_among_data(figures: Figures) -> Flags:
    """For each row. In "North | Total | 350" the word is data, and only a sum tells it from a firm's name."""
    table, grid = figures.table, figures.table.grid
    has_total = np.zeros(grid.row_count, bool)
    first_amount = figures.columns[_are_no_years(figures.numbers)].min(initial=grid.column_count)
    cells = ((grid.columns < first_amount) & (table.roles == DATA)).nonzero()[0]
    some = np.append(cells[:WORDS_SAMPLED], cells[WORDS_SAMPLED:][-WORDS_SAMPLED:])
    if words := {text for text in set(take(grid.texts, some)) if says_only_total(text)}:
        is_word = np.fromiter(map(words.__contains__, take(grid.texts, cells)), bool, len(cells))
        has_total[grid.rows[cells[is_word]]] = True
    return has_total


def _called_only_total(axis: Axis) -> list[int]:
    """Such a line is a total even if some of its parts are not shown."""
    return [line for line in axis.called_total if says_only_total(axis.labels[line]) and len(axis.labels) > 2]


def _total_columns(columns: Axis, sums: list[Sum]) -> list[int]:
    """Exports are no total of imports and their balance. After a price, "Total" is the item's own amount."""
    labels = columns.labels
    found = [each.total for each in sums if not (each.is_above and DIFFERENCE.search(labels[each.parts[-1]]))]
    called = _called_only_total(columns)
    is_priced = called and any(
        QUANTITY.fullmatch(label) or PRICE.search(label) for label in labels[: called[-1]]
    )
    return found if is_priced else found + called


def _rows_of_lists(table: Table) -> Ints:
    """Each cell's row, as if the lists that stand side by side stood one below the other."""
    grid, roles = table.grid, table.roles
    opens = (roles[1:] == ROW_LABEL) & (roles[:-1] == DATA) & (grid.rows[1:] == grid.rows[:-1])
    if not opens.any():
        return grid.rows
    lists = np.unique(grid.columns[1:][opens]).searchsorted(grid.columns, "right")
    return (grid.rows + lists * grid.row_count).astype(np.int32)


def _joined_columns(figures: Figures) -> Ints:
    """Each cell's column. Where accounts set parts and totals apart under one heading, the two are one."""
    grid, headings = figures.table.grid, figures.table.column_paths.labels[1:]
    is_new = [not heading or heading != before for before, heading in pairwise([(), *headings])]
    if all(is_new) or len(is_new) < grid.column_count:
        return grid.columns
    columns = np.cumsum(is_new, dtype=np.int32)[grid.columns]
    shares_a_row = (np.diff(figures.rows) == 0) & (np.diff(columns[figures.cells]) == 0)
    return grid.columns if shares_a_row.any() else columns


def _axis(positions: Ints, paths: Paths, path_of_figure: Ints) -> Axis:
    figures = np.full(positions.item(positions.argmax()) + 1, -1)
    figures[positions] = np.arange(len(positions))
    is_used = figures >= 0
    figures, of_figure = figures[is_used], (is_used.cumsum(dtype=np.int32) - 1)[positions]
    labels = [
        path[-1] if path else "" for path in map(paths.labels.__getitem__, path_of_figure[figures].tolist())
    ]
    hinted = set(filter(hints_at_total if len(labels) <= MOST_LABELS_READ else says_total, set(labels)))
    if not hinted:
        return Axis(of_figure, figures, labels, np.zeros(len(labels), bool), [])
    is_hinted = np.fromiter(map(hinted.__contains__, labels), bool, len(labels))
    called = [line for line in is_hinted.nonzero()[0].tolist() if says_total(labels[line])]
    return Axis(of_figure, figures, labels, is_hinted, called)


def _bad_totals(figures: Figures, matrix: Matrix, sums: list[Sum]) -> list[int]:
    numbers, bad = matrix.numbers, []
    if not matrix.rows.called_total:
        return []
    found = {each.total: each for each in sums}
    is_open, start = np.ones(len(numbers), bool), 0
    for each in sums:
        is_open[each.parts] = False
    for row in matrix.rows.called_total:
        parts, holds = start + is_open[start:row].nonzero()[0], np.zeros(numbers.shape[1], bool)
        if row in found:
            parts, holds = found[row].parts, found[row].holds | found[row].is_difference
        start = row + 1
        if len(parts) < 2 or holds.all():
            continue
        is_plain = row in found or says_only_total(matrix.rows.labels[row])
        wrong = _do_not_add_up(numbers[parts], numbers[row], is_plain) & ~holds
        if not is_plain and 2 * wrong.sum() <= np.isfinite(numbers[row]).sum():
            continue  # "Total assets" among other items, which come near it in one column by chance
        bad += [
            cell for cell in matrix.cells[row, wrong].tolist() if _has_all_parts(figures, matrix, cell, parts)
        ]
    return bad


def _do_not_add_up(parts: Floats, totals: Floats, is_plain: bool) -> Flags:
    """For each column, whether its total is meant as the sum, being no average of the parts, and is not."""
    filled = np.nan_to_num(parts)
    sums, largest = filled.sum(axis=0), abs(filled).max(axis=0)
    allowed = (len(parts) + 1) / 2 * last_digit(np.vstack([parts, totals])) + 1e-9
    # Figures may be rounded to 5 or to 100, but round figures that are far off are simply wrong.
    coarse = (len(parts) + 1) / 2 * np.gcd.reduce(np.rint(filled.clip(-1e15, 1e15)).astype(np.int64), axis=0)
    allowed = np.maximum(allowed, np.minimum(coarse, MOST_ROUNDING * abs(totals)))
    is_near = abs(sums - totals) <= NEAR_MISS * abs(totals)
    is_meant = (abs(totals) > largest) & (is_near | (is_plain & (abs(totals) > abs(sums))))
    return is_meant & (abs(sums - totals) > allowed) & ((filled != 0).sum(axis=0) > 1)


def _has_all_parts(figures: Figures, matrix: Matrix, total: int, parts: NDArray[np.intp]) -> bool:
    """Whether none is withheld, as by "(D)" or "<5", or in another unit. A dash is nothing."""
    table, grid, values = figures.table, figures.table.grid, figures.table.values
    first, last = sorted((matrix.cells[parts[0]].max(), matrix.cells[parts[-1]].max()))
    start, end = grid.rows.searchsorted([min(grid.rows[[first, total]]), max(grid.rows[[last, total]]) + 1])
    is_part = (grid.columns[start:end] == grid.columns[total]) & (table.roles[start:end] == DATA)
    cells = start + is_part.nonzero()[0]
    is_read = np.isfinite(values.figures[cells])
    measures = {values.forms[form].measure for form in set(values.form_of_cell[cells[is_read]].tolist())}
    return len(measures) == 1 and all(
        not grid.texts[cell].strip("-–—−$£€% ") for cell in cells[~is_read].tolist()
    )


def _bad_balances(matrix: Matrix, sums: list[Sum]) -> list[int]:
    """In a column headed as a balance, where most steps are the signed sums of other columns, the rest."""
    balances = [at for at, label in enumerate(matrix.columns.labels) if names_a_balance(label)]
    if len(balances) != 1:
        return []
    is_kept = np.ones(len(matrix.numbers), bool)
    is_kept[matrix.rows.called_total] = False
    is_kept[[each.total for each in sums if np.isnan(matrix.numbers[each.total, balances[0]])]] = False
    numbers, cells = matrix.numbers[is_kept], matrix.cells[is_kept, balances[0]]
    balance = numbers[:, balances[0]]
    movements = np.nan_to_num(np.delete(numbers, balances[0], axis=1)[:, -MOST_COLUMNS_OF_MOVEMENTS:])
    stated = (balance == balance).nonzero()[0]
    if len(stated) < 3 or not movements.size:
        return []
    allowed, steps = 1.5 * last_digit(balance[:, None]).item(), np.diff(balance[stated])
    running = np.vstack([np.zeros(movements.shape[1]), movements.cumsum(axis=0)])
    signs = np.array(list(product((0, 1, -1), repeat=movements.shape[1]))[1:]).T
    best = np.zeros(len(steps), bool)
    for is_newest_first in (False, True):
        moved = np.diff(running[stated + (not is_newest_first)], axis=0)
        some = slice(ROWS_THAT_TELL_A_COLUMN)
        sign = signs[:, (abs(moved[some] @ signs - steps[some, None]) < allowed).sum(axis=0).argmax()]
        holds = abs(moved @ sign - steps) < allowed
        if holds.sum() > best.sum():
            best, doubted = holds, stated[:-1] if is_newest_first else stated[1:]
    if best.sum() < SHARE_OF_STEPS_THAT_HOLD * len(steps) or not (best & (steps != 0)).any():
        return []
    return cells[doubted[~best]].tolist()
