"""Workbooks and delimited text: each sheet is read whole, then cut into its tables."""

from __future__ import annotations

import time

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.formats import OLE_MAGIC, ZIP_MAGIC
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.sheets.bounds import find_tables
from tablemill.readers.sheets.workbook import Workbook, damage_reported


def read(source: Source, options: ReadOptions) -> Reading:
    started = time.monotonic()
    with damage_reported("the file"):
        book = open_workbook(source)
    reading = Reading(book.format)
    for position, (name, load) in enumerate(book.sheets):
        if position and options.seconds is not None and time.monotonic() - started > options.seconds:
            book.losses.append(Reason("too_slow", f"stopped after {position} of {len(book.sheets)} sheets"))
            break
        try:
            with damage_reported(f"sheet {name!r}" if name else "the text"):
                sheet = load()
        except DocumentError as error:
            if error.cause != "corrupt" or len(book.sheets) == 1:
                raise
            book.losses.append(error.reason)
            continue
        sheet.sheet = name
        tables = find_tables(sheet)
        reading.grids += tables
        if len(sheet) and not tables:
            reading.rejected_count += 1
            reading.rejected += [sheet] if options.keep_rejected else []
    reading.losses = book.losses
    if book.hidden_count:
        reading.remarks.append(Reason("hidden_sheets", f"{book.hidden_count} left out"))
    if not reading.grids:
        reading.remarks.append(Reason("no_table", "nothing in it has two rows of two columns"))
    return reading


def open_workbook(source: Source) -> Workbook:
    # Imported here, so that no format pays at the start for the libraries of another.
    if source.data.startswith(OLE_MAGIC):
        from tablemill.readers.sheets.xls import open_xls

        return open_xls(source.data)
    if source.data.startswith(ZIP_MAGIC):
        from tablemill.readers.sheets.ods import open_ods
        from tablemill.readers.sheets.package import Package
        from tablemill.readers.sheets.xlsx import open_xlsx

        package = Package(source.data)
        return open_ods(package) if "content.xml" in package else open_xlsx(package)
    from tablemill.readers.sheets.delimited import open_delimited

    return open_delimited(source)
