"""Limits that hold for a document of any format. Each is well above what real files need."""

import time
from collections.abc import Callable
from itertools import accumulate

from tablemill.core.errors import DocumentError

# The sizes are such that a document within them all is read in MAX_MEMORY_MIB: `benchmarks.scale limits`.
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_SLOTS = 20_000_000  # rows times columns, over all of a document's tables
MAX_CELLS = 10_000_000  # with text. Finding the labels and values of each takes up to 230 bytes
MAX_ROWS = 2_500_000
MAX_WORKBOOK_CELLS = 6_000_000  # at 400 bytes while they are read
MAX_PAGE_BYTES = 128 * 2**20  # of HTML, which is held several times over
MAX_ELEMENTS = 2_000_000  # of a web page, at up to 850 bytes. Each cell of an office document becomes one
# A label is repeated for every cell that it governs, so a small document can ask for a huge output.
MAX_EXPANDED_BYTES = 8 * 2**30
# BigQuery's guide to loading Parquet asks for rows of at most 50 MB. A cell's row holds its own text, marks
# and link and up to 20 labels, at up to 4 bytes a character, which comes to half of that.
MAX_CELL_CHARACTERS = 250_000
MAX_NOTES_CHARACTERS = 2_000_000  # of the lines around one table, which stand together in its row

# These two hold where a document is read in a child process: see workers/child.py.
MAX_SECONDS = 120.0  # of CPU time
MAX_MEMORY_MIB = 3072  # only a document near the limits above takes more than a small part of it

# Each page that goes to OCR gets back up to this share of the time limit: 30 s by default, where most need 3.
OCR_PAGE_SHARE = 1 / 4
MAX_OCR_EXTENSIONS = 1000


class Deadline:
    """When a reader should stop and give what it has."""

    # A child process puts here what tells its parent, who keeps the hard limit, to extend that too.
    on_extension: Callable[[], None] | None = None

    def __init__(self, seconds: float | None) -> None:
        self._seconds = float("inf") if seconds is None else seconds
        self._start, self._extensions = time.monotonic(), 0

    def has_passed(self) -> bool:
        return time.monotonic() - self._start > self._seconds

    def extend(self) -> None:
        """Allow for one page of OCR. Time cannot be saved up, so a page that hangs is stopped as soon."""
        if self._extensions < MAX_OCR_EXTENSIONS:
            self._extensions += 1
            self._start = min(self._start + OCR_PAGE_SHARE * self._seconds, time.monotonic())
            if Deadline.on_extension:
                Deadline.on_extension()


def clipped(text: str) -> str:
    return text if len(text) <= MAX_CELL_CHARACTERS else text[: MAX_CELL_CHARACTERS - 1] + "…"


def clipped_lines(texts: list[str]) -> list[str]:
    totals = accumulate(min(len(text), MAX_CELL_CHARACTERS) + 1 for text in texts)
    return [clipped(text) for text, total in zip(texts, totals, strict=True) if total <= MAX_NOTES_CHARACTERS]


def check_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise DocumentError("too_large", f"the document is over {MAX_DOCUMENT_BYTES // 2**20} MiB")


def check_expanded(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise DocumentError("too_large", f"its labelled cells take over {MAX_EXPANDED_BYTES // 2**30} GiB")


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DocumentError("too_large", f"it has more than {limit:,} {what}")


def check_slots(count: int) -> None:
    if count > MAX_SLOTS:
        raise DocumentError("too_large", f"its tables cover more than {MAX_SLOTS:,} cells")
