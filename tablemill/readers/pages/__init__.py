"""The tables of a PDF or an image, page by page. docs/pdf.md and docs/scans.md describe the method."""

from __future__ import annotations

from collections import defaultdict

from tablemill.core.errors import DocumentError, Reason, TablemillError, named
from tablemill.core.formats import sniff
from tablemill.core.grid import Grid
from tablemill.core.limits import Deadline, check_slots
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers.pages.corrected.taught import Taught
from tablemill.readers.pages.page_reading import read_page, why_no_ocr
from tablemill.readers.pages.sources.documents import chosen_pages, opened
from tablemill.readers.pages.tables.captions import context_at_foot
from tablemill.readers.pages.tables.continuation import Chain, Printed
from tablemill.readers.pages.tables.further_columns import with_borrowed_stub
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import Part
from tablemill.readers.pages.text.phrases import Phrases

NEAR_BREAK = 3  # tables on each side of a page break, of which one may run over it past the others


def read(source: Source, options: ReadOptions) -> Reading:
    deadline = Deadline(options.seconds)
    is_image = sniff(source.data) == "image"
    if is_image and (why := why_no_ocr(options)):
        raise DocumentError("no_text", f"an image; {why}")
    with opened(source.data, options) as (document, damaged):
        reading = Reading(
            "image" if is_image else "pdf", language=document.language, page_count=document.page_count
        )
        numbers = chosen_pages(options, document.page_count)
        hints, tables = Hints(options), _Tables(reading, options)
        lost: dict[tuple[str, str], list[int]] = defaultdict(list)
        remarked: dict[tuple[str, str], list[int]] = defaultdict(list)
        taught, without_text = Taught(() if hints else options.layouts), 0
        for done, number in enumerate(numbers):
            if deadline.has_passed():
                lost["too_slow", "not read, as the time limit came first"] = numbers[done:]
                break
            try:
                page = document.page(number)
                layout = read_page(document, page, number, hints, options, deadline.extend)
                parts = taught.apply(layout, number)
            except Exception as error:  # whatever is wrong with one page must not cost the others
                lost[_page_failure(error)].append(number)
                continue
            if layout.unread or layout.pictured_tables:
                why = why_no_ocr(options, document) or "OCR found no print in it"
                lost["no_text", f"{layout.unread or 'a table in a picture'}; {why}"].append(number)
            without_text += bool(layout.unread)
            if layout.no_print:
                remarked["no_text", "a picture with no print to read"].append(number)
            if page.has_hidden_text:
                remarked["hidden", "text that is covered, or in a layer that is off, was left out"].append(
                    number
                )
            tables.add(parts, number, layout.phrases)
    tables.finish()
    taught.add_to(reading)
    if damaged:
        reading.losses.append(
            Reason("truncated", "the file is cut short or damaged, so pages or fonts may be missing")
        )
    reading.losses += _reasons(lost)
    reading.pages_without_text = without_text
    reading.remarks += _reasons(remarked)
    if not numbers:
        reading.remarks.append(
            Reason("no_pages", f"the {'image' if is_image else 'PDF'} ends at page {reading.page_count}")
        )
    elif hints:
        reading.remarks += _unmet(hints)
    elif not (reading.grids or reading.losses or any(each.cause == "no_text" for each in reading.remarks)):
        reading.remarks.append(
            Reason("no_tables", "none of its text stands in the rows and columns of a table")
        )
    return reading


def _reasons(pages: dict[tuple[str, str], list[int]]) -> list[Reason]:
    return [Reason(cause, f"{named('page', own)}: {detail}") for (cause, detail), own in pages.items()]


def _unmet(hints: Hints) -> list[Reason]:
    if not hints.matched:
        return [Reason("no_match", "no text fits the area or the rows that were given")]
    if hints.running:
        return [Reason("no_match", "the last row was not found, so all after the first row was read")]
    return []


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


def _lead_in(part: Part, page_before: Phrases) -> None:
    """A table that opens its page may be introduced at the foot of the one before."""
    if not (part.surroundings.lines_above or part.grid.caption):
        part.grid.context += context_at_foot(page_before.seen(part.view), part.box, part.em, part.page_box)


def _continued(earlier: list[Chain], parts: list[Part], pages: tuple[Printed, Printed]) -> dict[int, Chain]:
    """The chain that a part extends, by the index of that part. `earlier` has the last table first."""
    for index, part in enumerate(parts[:NEAR_BREAK]):
        opens = all(map(pages[0].repeats, parts[:index]))
        for place, chain in enumerate(earlier[:NEAR_BREAK]):
            closes = all(pages[1].repeats(other.last) for other in earlier[:place])
            if chain.extend(part, opens and closes, pages):
                return {index: chain}
    return {}


class _Tables:
    """Gathers parts into the reading's grids, joining those that continue the page before."""

    def __init__(self, reading: Reading, options: ReadOptions) -> None:
        self.reading, self.options = reading, options
        self.chains: list[Chain] = []  # in the order that they began
        self.last_page: list[Chain] = []  # those that may go on
        self.page = 0
        self.text: Phrases | None = None  # of that page
        self.slots = 0

    def add(self, parts: list[Part], page: int, text: Phrases | None) -> None:
        for part in parts:
            if not part.genuine:
                self._reject(part.grid)
        parts = [part for part in parts if part.genuine]
        self.slots += sum(part.grid.row_count * part.grid.column_count for part in parts)
        check_slots(self.slots)
        if parts and page == self.page + 1 and self.text:
            _lead_in(parts[0], self.text)
        earlier = self.last_page[::-1] if page == self.page + 1 else []
        if earlier and parts and (labelled := with_borrowed_stub(parts[0], earlier[0].last)):
            parts[0], earlier = labelled, []
        continued = (
            _continued(earlier, parts, (Printed(self.text), Printed(text))) if earlier and parts else {}
        )
        self.last_page, self.page, self.text = [], page, text
        for index, part in enumerate(parts):
            if not (chain := continued.get(index)):
                self.chains.append(chain := Chain(part))
            self.last_page.append(chain)
        while self.chains and self.chains[0] not in self.last_page:
            self._keep(self.chains.pop(0).joined())

    def finish(self) -> None:
        for chain in self.chains:
            self._keep(chain.joined())

    def _keep(self, grid: Grid) -> None:
        if grid.row_count > 1 or self.options.area:
            self.reading.grids.append(grid)
        else:  # one row is a table only as the beginning or end of one
            self._reject(grid)

    def _reject(self, grid: Grid) -> None:
        self.reading.rejected_count += 1
        if self.options.keep_rejected and len(grid):
            self.reading.rejected.append(grid)
