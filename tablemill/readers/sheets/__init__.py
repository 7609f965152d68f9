"""Workbooks and delimited text: each sheet is read whole, then cut into its tables."""

from __future__ import annotations

import time
from itertools import pairwise

import numpy as np

from tablemill.core.errors import DocumentError, Reason, left_out
from tablemill.core.formats import OLE_MAGIC, ZIP_MAGIC, is_spreadsheet_xml
from tablemill.core.grid import Grid
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.sheets.bounds import find_tables
from tablemill.readers.sheets.workbook import Workbook
from tablemill.text.unit_words import NAMES_UNITS

MOST_KEYS = 15


def read(source: Source, options: ReadOptions) -> Reading:
    started = time.monotonic()
    book = open_workbook(source)
    reading = Reading(book.format, decimal_mark=book.decimal_mark)
    for position, (name, load) in enumerate(book.sheets):
        if position and options.seconds is not None and time.monotonic() - started > options.seconds:
            book.losses.append(Reason("too_slow", f"stopped after {position} of {len(book.sheets)} sheets"))
            break
        try:
            sheet = load()
        except DocumentError as error:
            if error.cause != "corrupt" or len(book.sheets) == 1:
                raise
            book.losses.append(Reason(error.cause, f"in sheet {name!r}, {error.detail}"))
            continue
        sheet.sheet = name
        tables = find_tables(sheet)
        for above, table in pairwise(tables):
            table.context = _stated_units(above) + table.context
        reading.grids += tables
        if len(sheet) and not tables:
            reading.rejected_count += 1
            reading.rejected += [sheet] if options.keep_rejected else []
    _note_omissions(book, reading)
    if not reading.grids:
        reading.remarks.append(Reason("no_table", "nothing in it has two rows of two columns"))
    return reading


def _stated_units(grid: Grid) -> list[str]:
    """A few pairs of key and value describe the table below them, as "Unit | million euro" does."""
    if len(grid) > 2 * MOST_KEYS or np.bincount(grid.rows).max() > 2:
        return []
    pairs = (np.diff(grid.rows) == 0).nonzero()[0].tolist()
    texts = [(grid.texts[key].rstrip(": "), grid.texts[key + 1]) for key in pairs]
    if 2 * sum(value[-1].isdigit() for _, value in texts) >= len(texts):
        return []  # it is a table of figures, and these words are its head
    return [f"{key}: {value}" for key, value in texts if NAMES_UNITS.fullmatch(key)]


def _note_omissions(book: Workbook, reading: Reading) -> None:
    reading.losses = book.losses
    if book.uncomputed:
        detail = f"{book.uncomputed} formulas have no stored result; open the workbook and save it"
        reading.losses.append(Reason("uncomputed", detail))
    if book.format == "xlsb":
        detail = "an XLSB file's number formats and hidden rows are not read; save it as XLSX to have them"
        reading.remarks.append(Reason("unformatted", detail))
    if book.hidden["sheet"]:
        reading.remarks.append(Reason("hidden_sheets", f"{book.hidden['sheet']} left out"))
    if book.hidden["row"] or book.hidden["column"]:
        reading.remarks.append(left_out(book.hidden))


def open_workbook(source: Source) -> Workbook:
    # Imported here, so that no format pays at the start for the libraries of another.
    if source.data.startswith(OLE_MAGIC):
        from tablemill.readers.sheets.xls import open_xls

        return open_xls(source.data)
    if source.data.startswith(ZIP_MAGIC):
        from tablemill.readers.package import Package
        from tablemill.readers.sheets.ods import open_ods
        from tablemill.readers.sheets.xlsx import open_xlsx

        package = Package(source.data)
        if "xl/workbook.bin" in package:
            from tablemill.readers.sheets.xlsb import open_xlsb

            package.check_limits()
            return open_xlsb(source.data)
        return open_ods(package) if "content.xml" in package else open_xlsx(package)
    if is_spreadsheet_xml(source.data):
        from tablemill.readers.sheets.xml_2003 import open_xml_2003

        return open_xml_2003(source.data)
    from tablemill.readers.sheets.delimited import open_delimited

    return open_delimited(source)
