"""Statements of scale and unit outside the label paths: in the corner, on a line of their own, or above."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from tablemill.core.grid import Ints
from tablemill.facts.figures import (
    COLUMN_LABEL,
    CORNER,
    DATA,
    LONGEST_NOTE,
    MOST_LABELS_READ,
    ROW_LABEL,
    TITLE,
    Figures,
    last_sentence,
)
from tablemill.facts.measures import UNSURE, Measure, Statement
from tablemill.facts.period_words import when_in
from tablemill.facts.units import may_state_units, statement_in

Layers = tuple[tuple[Measure, ...], ...]  # the nearest first

_MARK = re.compile(r"\(\w\)")
_QUANTITY = re.compile(r"(?!1?[,. ]?000|(?:19|20)\d\d)\d")  # "68 years", which is no line of units
_SPEAKS_OF_ALL = re.compile(r"\b(?:in|en|em|of|de) \w", re.I)
_NOTE_ON_ALL = re.compile(
    r"\W*(?:notes?\W+)?(?:all )?(?:amounts|figures|values|numbers|dollars|data)\b", re.I
)
_SEVERAL_TABLES = re.compile(r"\b(?:tables|tabellen|tableaux|tablas)\b", re.I)


def leads_several(figures: Figures) -> bool:
    """Whether the sentence above speaks of the next tables too: "The following tables show ..."."""
    return any(_SEVERAL_TABLES.search(line) for line in figures.leads() if line[-1] in ":.")


def has_own_sentence(figures: Figures) -> bool:
    return any(line[-1] in ":." and line.count(" ") > 4 for line in figures.leads())


def table_layers(figures: Figures) -> Layers:
    """From the title, the context and the notes."""
    layers = []
    for line in figures.leads():
        sentence = last_sentence(line)
        said = statement_in(sentence)
        if not said and sentence != line and (earlier := statement_in(line)):
            # A scale in an earlier sentence may be that of an earlier table.
            said = Statement(tuple(Measure(UNSURE) for each in earlier.measures if each.power), False)
        if said and (measures := _of_whole_table(said)):
            layers.append(measures)
    for note in figures.table.notes:
        is_short = len(note) <= LONGEST_NOTE and not note.endswith(":")
        if is_short and (said := statement_in(note)) and (said.is_bare or _NOTE_ON_ALL.match(note)):
            layers += filter(None, [_of_whole_table(said)])
    return tuple(layers)


def _of_whole_table(said: Statement) -> tuple[Measure, ...]:
    """A title that lists its table's units, as "Per cent, NOK, NOK thousand" does, settles none of them."""
    if len({each for each in said.measures if not each.subject}) > 1:
        scales = {each for each in said.measures if each.power}
        has_plain_money = any(each.is_money and not each.power for each in said.measures)
        if len(scales) > 1 or (scales and has_plain_money):
            return (Measure(UNSURE),)
        return tuple(each for each in said.measures if each.power is not None)
    return tuple(each for each in said.measures if each.unit != "%" or " and" not in f" {each.subject}")


def line_layers(figures: Figures) -> tuple[list[Layers], Ints]:
    """The statement of the corner or of the nearest unit line above each figure, as a place in a list."""
    found: list[Layers] = [()]
    places = np.zeros(len(figures.cells), np.int32)
    for row, columns, said in _lines(figures):
        start = figures.rows.searchsorted(row)
        below = places[start:]
        if columns:
            below[(figures.columns[start:] >= columns.start) & (figures.columns[start:] < columns.stop)] = (
                len(found)
            )
        else:
            below[:] = len(found)
        # A line that gives only a unit leaves the last scale in force.
        earlier = () if any(each.power for each in said.measures) else found[-1][-1:]
        found.append((said.measures, *(layer for layer in earlier if any(each.power for each in layer))))
    return found, places


def _lines(figures: Figures) -> Iterator[tuple[int, range | None, Statement]]:
    """Each statement in a row without figures, with the columns that it covers if it does not cover all."""
    table, grid = figures.table, figures.table.grid
    has_figures = np.zeros(grid.rows.item(-1) + 1, bool)
    has_figures[figures.rows] = True
    may_be_line = ~has_figures[grid.rows] & (table.roles <= TITLE)
    # Beside a row's label, a text of one column is that row's value.
    may_be_line &= (table.roles != DATA) | (grid.column_spans > 1) | ~_has_labels(figures)[grid.rows]
    cells = may_be_line.nonzero()[0][:MOST_LABELS_READ].tolist()
    if not may_state_units("\n".join([grid.texts[cell] for cell in cells])):
        return
    for cell in cells:
        if _QUANTITY.match(grid.texts[cell]) or not (said := statement_in(grid.texts[cell])):
            continue
        role, row, first = table.roles[cell], grid.rows.item(cell), grid.columns.item(cell)
        columns = range(first, first + grid.column_spans.item(cell))
        has_scale = any(each.power for each in said.measures)
        if role not in (DATA, COLUMN_LABEL):
            # The heading of the stub, "Weight (kg)", is said of the stub. A scale there is said of the table.
            is_of_table = said.is_bare and not any(each.subject for each in said.measures)
            if (has_scale and (role in (CORNER, TITLE) or said.is_bare)) or is_of_table:
                yield row, None, said
        elif has_scale and said.is_bare and _is_said_of_all(figures, cell, columns):
            yield row, None, said
        elif role != COLUMN_LABEL and said.is_bare:
            yield row, columns, said


def _has_labels(figures: Figures) -> np.ndarray:
    """For each row below the first figures."""
    rows = figures.table.grid.rows
    has_labels = np.zeros(rows.item(-1) + 1, bool)
    has_labels[rows[figures.table.roles == ROW_LABEL]] = True
    has_labels[: figures.rows.item(0)] = False
    return has_labels


def _is_said_of_all(figures: Figures, cell: int, columns: range) -> bool:
    """A lone "(in millions)" may be set over only some of the columns that it means."""
    table, grid = figures.table, figures.table.grid
    first, last = figures.columns.min(), figures.columns.max()
    line = ((grid.rows == grid.rows[cell]) & (grid.columns >= first)).nonzero()[0].tolist()
    if any(not _MARK.fullmatch(grid.texts[each]) for each in line if each != cell):
        return False
    text = grid.texts[cell]
    is_central = abs(columns.start + columns.stop - 1 - first - last) <= 1 + (last - first) // 3
    if "except" in text.lower() or (is_central and _SPEAKS_OF_ALL.search(text)):
        return True
    paths = [table.column_paths.labels[path] for path in set(figures.column_paths.tolist())]
    labels = [label for path in paths for label in path if label != text]
    return bool(labels) and all((when := when_in(label)) and when.is_bare for label in labels)
