"""Pages from pdfminer.six: slow, but memory-safe and independent of PDFium."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pdfminer.pdfdocument import PDFDocument, PDFPasswordIncorrect
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import dict_value, resolve1

from tablemill.core.errors import DocumentError
from tablemill.readers.pages.page import Page
from tablemill.readers.pages.sources.annotations import fields_of, links_of
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfminer.annotations import annotations_of
from tablemill.readers.pages.sources.pdfminer.collector import Collector
from tablemill.readers.pages.sources.pdfminer.interpreter import Interpreter, Resources
from tablemill.readers.pages.sources.pdfminer.layers import Layers
from tablemill.readers.pages.sources.pdfminer.values import rect_of, text_of

# It logs every oddity of a file. What matters to a user is reported as a loss.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


class MinerDocument:
    def __init__(self, data: bytes, password: str | None) -> None:
        with _damage_reported("the PDF is damaged"):
            document = PDFDocument(PDFParser(io.BytesIO(data)), password or "")
            self.pages = list(PDFPage.create_pages(document))
            self.language = text_of(document.catalog.get("Lang"))
            self.layers = Layers(document.catalog)
            self.stale = resolve1(dict_value(document.catalog.get("AcroForm")).get("NeedAppearances")) is True
            document.caching = (
                False  # finding the pages needs the cache; keeping their content would fill memory
            )
        if not self.pages:
            raise DocumentError("corrupt", "the PDF has no pages")
        self.page_count = len(self.pages)
        self.resources = Resources()

    def user_unit(self, number: int) -> float:
        with _damage_reported("the page is damaged"):
            unit = resolve1(self.pages[number - 1].attrs.get("UserUnit"))
        return float(unit) if isinstance(unit, int | float) and unit > 0 else 1.0

    def page(self, number: int) -> Page:
        page, collector = self.pages[number - 1], Collector(self.resources, self.layers)
        with _damage_reported("the page is damaged"):
            frame = Frame(rect_of(page.cropbox), page.rotate // 90, self.user_unit(number))
            Interpreter(self.resources, collector).render_contents(page.resources, page.contents)
            annotations = list(annotations_of(page, collector, self.stale))
        glyphs, has_hidden_text = collector.visible_glyphs(frame)
        fields, links = fields_of(annotations, frame), links_of(annotations, frame)
        return Page(*frame.size, glyphs, collector.shapes_in(frame), fields, links, has_hidden_text)

    def close(self) -> None:
        self.pages = []


@contextmanager
def _damage_reported(detail: str) -> Iterator[None]:
    """pdfminer checks little of what it parses, so damage surfaces as any kind of error."""
    try:
        yield
    except PDFPasswordIncorrect as error:
        raise DocumentError("locked", "the PDF needs a password") from error
    except (MemoryError, ImportError):
        raise
    except Exception as error:
        raise DocumentError("corrupt", detail) from error
