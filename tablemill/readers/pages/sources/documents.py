"""Opening an image, or a PDF with whichever library can read it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

from threadpoolctl import ThreadpoolController

from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.formats import sniff
from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.page import Document
from tablemill.readers.pages.sources.pdfium import LOCK, PdfiumDocument
from tablemill.readers.pages.sources.repair import repaired

TAIL_BYTES = 2048  # in which a whole file has its end mark; some servers append a little

_BLAS = ThreadpoolController().select(user_api="blas")


@contextmanager
def opened(data: bytes, options: ReadOptions) -> Iterator[tuple[Document, bool]]:
    """The document, and whether the file is cut short or had to be rebuilt."""
    if options.pdf_reader not in ("pdfium", "pdfminer"):
        raise TablemillError(f"the PDF reader must be pdfium or pdfminer, not {options.pdf_reader!r}")
    if sniff(data) == "image":
        from tablemill.readers.pages.sources.images import ImageDocument  # it needs the extra `ocr`

        with _one_thread(), closing(ImageDocument(data)) as image:
            yield image, False
        return
    with LOCK, _one_thread():
        try:
            document, damaged = _open(data, options), b"%%EOF" not in data.rstrip(b"\0")[-TAIL_BYTES:]
        except DocumentError as error:
            if error.cause == "locked" and options.password:
                raise DocumentError("locked", "wrong password") from error
            if error.cause != "corrupt" or (mended := repaired(data)) is None:
                raise
            document, damaged = _open(mended, options), True
        with closing(document):
            yield document, damaged


def _one_thread() -> AbstractContextManager[object]:
    """Threads cost the networks' small matrix products four times the CPU, and gain them nothing."""
    threaded = any(library.num_threads != 1 for library in _BLAS.lib_controllers)
    return _BLAS.limit(limits=1) if threaded else nullcontext()


def _open(data: bytes, options: ReadOptions) -> Document:
    if options.pdf_reader == "pdfium":
        try:
            return PdfiumDocument(data, options.password)
        except DocumentError as error:
            if error.cause == "locked":
                raise
    from tablemill.readers.pages.sources.pdfminer import MinerDocument  # slow to import, and seldom needed

    return MinerDocument(data, options.password)


def chosen_pages(options: ReadOptions, page_count: int) -> list[int]:
    numbers = range(1, page_count + 1)
    return [number for number in numbers if any(number in pages for pages in options.pages or [numbers])]
