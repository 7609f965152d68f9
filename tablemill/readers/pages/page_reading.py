"""One page of a document to its layout: from its own text where it has any, and else by OCR."""

from __future__ import annotations

from collections.abc import Callable

from tablemill.core import ocr
from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.page import Document, Drawable, Page
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import Layout, lay_out
from tablemill.readers.pages.tables.unreadable import has_text_layer


def why_no_ocr(options: ReadOptions, document: Document | None = None) -> str:
    """Why pixels cannot be read, or ""."""
    if not options.ocr:
        return "OCR is turned off"
    if not ocr.is_installed():
        return ocr.NOT_INSTALLED
    if document and not isinstance(document, Drawable):
        return "OCR needs the PDF reader pdfium"
    return ""


def read_page(
    document: Document,
    page: Page,
    number: int,
    hints: Hints,
    options: ReadOptions,
    before_ocr: Callable[[], None] = lambda: None,
) -> Layout:
    recognised = has_text_layer(page)
    if not recognised:
        layout = lay_out(page, number, hints)
        if not (layout.unread or layout.pictured_tables) or why_no_ocr(options, document):
            return layout
    elif why_no_ocr(options, document):
        layout = lay_out(page, number, hints)
        for part in layout.parts:
            part.grid.by_ocr = True
        return layout
    from tablemill.readers.pages import scans  # its libraries are an extra, and slow to import

    assert isinstance(document, Drawable)
    before_ocr()
    if recognised:
        return scans.lay_out_text_layer(document, page, number, hints)
    if layout.unread:
        return scans.lay_out_scan(document, page, number, hints)
    return scans.lay_out_pictures(document, page, number, layout.pictured_tables)
