"""Tables as pandas DataFrames."""

from __future__ import annotations

from typing import Any

import numpy as np

from tablemill.core.grid import Ints
from tablemill.core.table import LabelPath, Paths, Role, Table
from tablemill.export.long import KINDS, LongForm
from tablemill.values.spelling import FILLER, spellings

try:
    import pandas as pd
except ImportError as error:
    raise ImportError("DataFrames need pandas: pip install pandas") from error

_DTYPES = {"boolean": "boolean", "integer": "Int64", "number": "float64", "date": "datetime64[s]"}


def long_frame(table: Table) -> pd.DataFrame:
    columns = LongForm.of([table]).columns(table)
    frame = pd.DataFrame(
        {
            name: pd.Series(held, dtype=_DTYPES.get(KINDS.get(name, ""), "string"))
            for name, held in columns.items()
        }
    )
    frame.attrs = _about(table)
    return frame


def wide_frame(table: Table, typed: bool, canonical: bool) -> pd.DataFrame:
    cells, row_paths, column_paths = _matrix(table)
    texts = np.array([*table.grid.texts, None], object)  # so that -1 picks the None
    columns = [_typed(table, column, texts[column]) if typed else texts[column] for column in cells.T]
    frame = pd.DataFrame(dict(enumerate(columns)), index=range(len(cells)))
    frame.index = _index(table.row_paths, row_paths, canonical, _stub_headings(table, canonical))
    frame.columns = _index(table.column_paths, column_paths, canonical, [])
    frame.attrs = _about(table)
    return frame


def _about(table: Table) -> dict[str, Any]:
    return {name: getattr(table, name) for name in ("title", "notes", "table_type", "context", "doubts")}


def _matrix(table: Table) -> tuple[Ints, Ints, Ints]:
    """The data cell in each slot of the frame, or -1; then the path of each row, and of each column."""
    grid, rows, columns = table.grid, table.row_paths.of_cell, table.column_paths.of_cell
    is_data, is_label = table.roles == Role.DATA, table.roles == Role.ROW_LABEL
    data, body = np.flatnonzero(is_data).astype(np.int32), np.flatnonzero(is_data | is_label)
    kept_rows, firsts = np.unique(grid.rows[body], return_index=True)
    at_row = np.searchsorted(kept_rows, grid.rows[data])
    if (rows[data] != rows[body[firsts]][at_row]).any():  # keys and values in turn: each pair is a row
        return data[:, None], rows[data], np.zeros(1, np.int32)
    # A column that has a new heading further down becomes two columns.
    width = grid.column_count
    keys, at_column = np.unique(
        columns[data].astype(np.int64) * width + grid.columns[data], return_inverse=True
    )
    cells = np.full((len(kept_rows), len(keys)), -1, np.int32)
    for spanning in np.flatnonzero(grid.row_spans[data] * grid.column_spans[data] > 1).tolist():
        cell, left = data[spanning], at_column[spanning]
        bottom = np.searchsorted(kept_rows, grid.rows[cell] + grid.row_spans[cell])
        beyond = keys[left : left + grid.column_spans[cell]] % width - grid.columns[cell]
        reach = np.count_nonzero(
            np.cumprod((beyond >= np.arange(len(beyond))) & (beyond < grid.column_spans[cell]))
        )
        cells[at_row[spanning] : bottom, left : left + reach] = cell
    cells[at_row, at_column] = data
    return cells, rows[body[firsts]], keys // width


def _typed(table: Table, cells: Ints, texts: np.ndarray) -> Any:
    """Numbers or dates where the whole column has them. Otherwise each cell keeps its own kind."""
    numbers = np.where(cells >= 0, table.values.numbers[cells], np.nan)
    dates = np.where(cells >= 0, table.values.dates[cells], np.datetime64("NaT"))
    is_number, is_date = ~np.isnan(numbers), ~np.isnat(dates)
    if not is_number.any() and not is_date.any():
        return texts
    units = [table.values.units[cell] for cell in cells[is_number].tolist()]
    if not _comparable(set(units)):  # "2 million" must not pass for less than "900"
        is_number[is_number] = [unit is None for unit in units]
    is_date[is_date] = [":" not in text for text in texts[is_date]]  # the day alone would lose the time
    others = np.flatnonzero((cells >= 0) & ~is_number & ~is_date)
    if all(spelling.kind == FILLER for spelling in spellings(texts[others].tolist())):
        if not is_date.any():
            return numbers.astype(np.int64) if is_number.all() and _are_whole(numbers) else numbers
        if not is_number.any():
            return dates.astype("datetime64[s]")
    texts[is_number], texts[is_date] = numbers[is_number], dates[is_date].tolist()
    return pd.Series(texts, dtype=object)


def _comparable(units: set[str | None]) -> bool:
    """One unit throughout, or one sign that only some rows print, as accounts do with their currency."""
    printed = [unit for unit in units if unit]
    return len(units) < 2 or (len(printed) == 1 and not any(map(str.isalpha, printed[0])))


def _are_whole(numbers: np.ndarray) -> bool:
    return bool((numbers == numbers.round()).all() and np.abs(numbers).max() < 2**53)


def _path(paths: Paths, place: int, canonical: bool) -> LabelPath:
    if not canonical:
        return paths.labels[place]
    return tuple(
        name or label for label, name in zip(paths.labels[place], paths.canonical[place], strict=True)
    )


def _stub_headings(table: Table, canonical: bool) -> list[str | None]:
    labels = np.flatnonzero(table.roles == Role.ROW_LABEL)
    _, tops = np.unique(table.grid.columns[labels], return_index=True)
    places = table.column_paths.of_cell[labels[tops]].tolist()
    return [" ".join(_path(table.column_paths, place, canonical)) or None for place in places]


def _index(paths: Paths, places: Ints, canonical: bool, headings: list[str | None]) -> pd.Index:
    labels = [_path(paths, place, canonical) for place in places.tolist()]
    lengths = set(map(len, labels)) - {0}
    if not lengths:
        return pd.RangeIndex(len(labels))
    levels = max(lengths)
    # A heading names a level only where every path ends in the stub's columns at the same depth.
    fits = len(lengths) == 1 and len(headings) <= levels
    names = [*[None] * (levels - len(headings)), *headings] if fits else [None] * levels
    padded = [path + ("",) * (levels - len(path)) for path in labels]
    if levels == 1:
        return pd.Index([path[0] for path in padded], name=names[0])
    return pd.MultiIndex.from_tuples(padded, names=names)
