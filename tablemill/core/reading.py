"""What every reader takes and gives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from tablemill.core.errors import Reason, TablemillError
from tablemill.core.grid import Grid
from tablemill.core.layouts import Template


@dataclass(frozen=True, slots=True)
class Source:
    data: bytes
    url: str | None = None  # the base of relative links
    charset: str | None = None  # as the server declared it


@dataclass(frozen=True, slots=True)
class ReadOptions:
    keep_rejected: bool = False
    password: str | None = None
    pages: tuple[range, ...] = ()  # page numbers from 1; none means all
    # Hints for a PDF table that is not found by itself. With any, only what they describe is read.
    area: tuple[float, float, float, float] | None = None  # left, top, right, bottom, as in a Box
    first_row: str | None = None  # words that stand in the table's first line
    last_row: str | None = None  # and in its last
    ocr: bool = True  # read scans and images, if the extra `ocr` is installed
    pdf_reader: str = "pdfium"  # or "pdfminer"
    seconds: float | None = None  # a reader that can stop early then gives what it has, as `partial`
    locale: str = ""  # a language tag, for the dates and decimal marks that the document leaves open
    layouts: tuple[Template, ...] = ()  # those of the label model, which the engine puts here

    def __post_init__(self) -> None:
        if not isinstance(self.pages, tuple | list) or not all(
            isinstance(part, range) for part in self.pages
        ):
            raise TablemillError(f"pages must be ranges, as in (range(1, 4),), and not {self.pages!r}")


@dataclass(slots=True)
class Reading:
    """One document's genuine tables."""

    format: str
    grids: list[Grid] = field(default_factory=list)
    rejected_count: int = 0
    rejected: list[Grid] = field(default_factory=list)  # filled only for `keep_rejected`
    losses: list[Reason] = field(default_factory=list)  # what could not be read; any makes it `partial`
    remarks: list[Reason] = field(default_factory=list)  # what was left out on purpose, or why none is found
    language: str = ""  # a BCP 47 tag, where the document states one
    decimal_mark: str = ""  # that which the format suggests, as the semicolons of a CSV do a comma
    locale: str = ""  # that of ReadOptions
    page_count: int | None = None
    pages_without_text: int | None = None

    @classmethod
    def joined(cls, format: str, parts: Iterable[Reading]) -> Reading:
        """Several web pages as one document, with their tables numbered on from one to the next."""
        whole, first = cls(format), 0
        for part in parts:
            for grid in (*part.grids, *part.rejected):
                grid.source_index = first + (grid.source_index or 0)
            after = (grid.source_index or 0 for grid in part.grids)
            first = max(first + len(part.grids) + part.rejected_count, max(after, default=-1) + 1)
            whole.grids += part.grids
            whole.rejected += part.rejected
            whole.rejected_count += part.rejected_count
            whole.losses += part.losses
            whole.remarks += [remark for remark in part.remarks if remark not in whole.remarks]
            whole.language = whole.language or part.language
        return whole
