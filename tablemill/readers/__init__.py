"""Bytes to Grids. Each reader also decides what is a genuine table in its format."""

from __future__ import annotations

from importlib import import_module

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.formats import READERS, sniff, why_unsupported
from tablemill.core.limits import MAX_CELLS, MAX_ROWS, check_count, check_size, check_slots
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.clipping import clip_texts
from tablemill.text.locales import check_locale


def read(source: Source, options: ReadOptions) -> Reading:
    """Find a document's tables in this process, or raise DocumentError."""
    check_locale(options.locale)
    if not source.data or source.data.isspace():
        raise DocumentError("empty", "the document has no content")
    check_size(len(source.data))
    family = sniff(source.data)
    if family is None:
        raise DocumentError("unsupported", why_unsupported(source.data))
    # Imported on first use, so that one format's libraries do not slow the start for another.
    reading: Reading = import_module(READERS[family]).read(source, options)
    reading.locale = options.locale
    check_slots(sum(grid.row_count * grid.column_count for grid in reading.grids))
    check_count(sum(map(len, reading.grids)), MAX_CELLS, "cells")
    check_count(sum(grid.row_count for grid in reading.grids), MAX_ROWS, "rows")
    if cut := sum(map(clip_texts, reading.grids)):
        reading.losses.append(Reason("too_large", f"texts cut short, to fit a row of the output ({cut:,})"))
    reading.grids = [grid.compacted() for grid in reading.grids]
    return reading
