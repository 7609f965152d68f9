"""The tables of a PDF, page by page. docs/pdf.md describes the method."""

from __future__ import annotations

import time
from collections import defaultdict

from tablemill.core.errors import DocumentError, Reason, TablemillError, named
from tablemill.core.grid import Grid
from tablemill.core.limits import check_slots
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.pages.sources.documents import chosen_pages, opened
from tablemill.readers.pages.tables.continuation import Chain
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import Part, lay_out


def read(source: Source, options: ReadOptions) -> Reading:
    deadline = time.monotonic() + options.seconds if options.seconds is not None else float("inf")
    with opened(source.data, options) as (document, damaged):
        reading = Reading("pdf", language=document.language, page_count=document.page_count)
        numbers = chosen_pages(options, document.page_count)
        hints, tables = Hints(options), _Tables(reading, options)
        lost: dict[tuple[str, str], list[int]] = defaultdict(list)
        without_text, with_hidden_text = 0, []
        for done, number in enumerate(numbers):
            if time.monotonic() > deadline:
                lost["too_slow", "not read, as the time limit came first"] = numbers[done:]
                break
            try:
                page = document.page(number)
                layout = lay_out(page, number, hints)
            except Exception as error:  # whatever is wrong with one page must not cost the others
                lost[_page_failure(error)].append(number)
                continue
            if page.has_hidden_text:
                with_hidden_text.append(number)
            if layout.unread:
                lost["no_text", layout.unread].append(number)
                without_text += 1
            elif layout.table_in_picture:
                lost["no_text", "a table in a picture, which needs OCR"].append(number)
            tables.add(layout.parts, number)
    tables.finish()
    if damaged:
        reading.losses.append(
            Reason("truncated", "the file is cut short or damaged, so pages or fonts may be missing")
        )
    reading.losses += [
        Reason(cause, f"{named('page', pages)}: {detail}") for (cause, detail), pages in lost.items()
    ]
    reading.pages_without_text = without_text
    if with_hidden_text:
        detail = "text that is covered, or in a layer that is off, was left out"
        reading.remarks.append(Reason("hidden", f"{named('page', with_hidden_text)}: {detail}"))
    if not numbers:
        reading.remarks.append(Reason("no_pages", f"the PDF ends at page {reading.page_count}"))
    elif hints and not hints.matched:
        reading.remarks.append(Reason("no_match", "no text fits the area or the rows that were given"))
    elif hints.running:
        reading.remarks.append(
            Reason("no_match", "the last row was not found, so all after the first row was read")
        )
    return reading


def _page_failure(error: Exception) -> tuple[str, str]:
    """The cause and detail of a lost page. Only the sources say that a page is damaged.

    An error that would meet every page is raised.
    """
    if isinstance(error, DocumentError):
        return error.cause, f"not read ({error.detail})"
    if isinstance(error, OSError):  # the document is in memory, so the file is one of our own
        raise DocumentError("crashed", f"tablemill is not installed whole: {error}") from error
    if isinstance(error, MemoryError | ImportError | TablemillError):
        raise error
    return "crashed", f"not read, through a fault in tablemill ({type(error).__name__})"


class _Tables:
    """Gathers parts into the reading's grids, joining those that continue the page before."""

    def __init__(self, reading: Reading, options: ReadOptions) -> None:
        self.reading, self.options = reading, options
        self.chain: Chain | None = None
        self.slots = 0

    def add(self, parts: list[Part], page: int) -> None:
        for part in parts:
            if not part.genuine:
                self._reject(part.grid)
                continue
            self.slots += part.grid.row_count * part.grid.column_count
            check_slots(self.slots)
            if not (
                self.chain and self.chain.grids[-1].boxes[0].page == page - 1 and self.chain.extend(part)
            ):
                self.finish()
                self.chain = Chain(part)

    def finish(self) -> None:
        if self.chain:
            grid, self.chain = self.chain.joined(), None
            if grid.row_count > 1 or self.options.area:
                self.reading.grids.append(grid)
            else:  # one row is a table only as the beginning or end of one
                self._reject(grid)

    def _reject(self, grid: Grid) -> None:
        self.reading.rejected_count += 1
        if self.options.keep_rejected and len(grid):
            self.reading.rejected.append(grid)
