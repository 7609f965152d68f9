"""Pages from PDFium, the fast reader. It is not thread-safe: hold LOCK while a document is open."""

from __future__ import annotations

import threading
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from tablemill.core.errors import DocumentError
from tablemill.readers.pages.page import Page, Pixels, Rect
from tablemill.readers.pages.sources.annotations import fields_of, links_of
from tablemill.readers.pages.sources.features import features_of
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.annotations import annotations_of
from tablemill.readers.pages.sources.pdfium.fonts import drops_text
from tablemill.readers.pages.sources.pdfium.glyphs import text_of
from tablemill.readers.pages.sources.pdfium.hidden import HiddenText
from tablemill.readers.pages.sources.pdfium.objects import Objects
from tablemill.readers.pages.sources.pdfium.shapes import shapes_of
from tablemill.readers.pages.sources.pdfium.symbols import name_symbols
from tablemill.readers.pages.sources.pdfium.tags import Tags

if TYPE_CHECKING:
    from tablemill.readers.pages.sources.pdfminer import MinerDocument

LOCK = threading.RLock()

REOPEN_EVERY = 100  # pages; PDFium keeps every object that it has parsed until the document is closed


class PdfiumDocument:
    def __init__(self, data: bytes, password: str | None) -> None:
        self.data, self.password, self.pages_read = data, password, 0
        try:
            self.pdf = self._open()
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise DocumentError("locked", "the PDF needs a password") from error
            raise DocumentError("corrupt", "the PDF is damaged") from error

        self.page_count = len(self.pdf)
        self.language = calls.string(raw.FPDFCatalog_GetLanguage, self.pdf)
        self.features = features_of(data)
        self.tags = Tags()

    def _open(self) -> pypdfium2.PdfDocument:
        pdf = pypdfium2.PdfDocument(self.data, self.password)
        pdf.init_forms()
        return pdf

    def page(self, number: int) -> Page:
        self.pages_read += 1
        if self.pages_read % REOPEN_EVERY == 0:
            self.pdf.close()
            self.pdf = self._open()
        page = raw.FPDF_LoadPage(self.pdf, number - 1)
        if not page:
            raise DocumentError("corrupt", "the page cannot be loaded")
        text_page = raw.FPDFText_LoadPage(page)
        try:
            return self._read(page, text_page, number)
        finally:
            raw.FPDFText_ClosePage(text_page)
            raw.FPDF_ClosePage(page)

    def draw(self, number: int, box: Rect, scale: float) -> Pixels:
        with closing(self.pdf[number - 1]) as page:
            frame = self._frame(page.raw, number)
            width, height = frame.size
            crop = np.maximum([box[0], height - box[3], width - box[2], box[1]], 0) / frame.unit
            return np.array(page.render(scale * frame.unit, crop=crop.tolist(), grayscale=True).to_numpy())

    def _read(self, page: Any, text_page: Any, number: int) -> Page:
        frame, objects = self._frame(page, number), Objects(page)
        text = text_of(text_page, objects, frame)
        if drops_text(text.glyphs.codes, text.glyphs.runs, text.objects, objects) and self._second_reader:
            return self._second_reader.page(number)
        name_symbols(calls.as_argument(text_page), text.glyphs, text.chars, text.objects, objects, self.pdf)
        shapes, painted = shapes_of(objects)
        shapes[:, :4] = frame.boxes(shapes[:, :4])
        annotations = annotations_of(self.pdf, page, number, self.features.needs_appearances)
        read = Page(
            *frame.size,
            text.glyphs,
            shapes[:, :6],
            fields_of(annotations, frame),
            links_of(annotations, frame),
        )
        in_layers = self.features.may_have_layer_off and any(a.in_layer and a.text for a in annotations)
        if in_layers and self._second_reader:  # PDFium does not say whether an annotation's layer is on
            read.fields = self._second_reader.page(number).fields
        if len(text.chars):
            hidden = HiddenText(page, text_page, objects, text, frame)
            shown = ~hidden.clipped()
            covered = hidden.covered(painted, annotations, self.features.may_have_layer_off, shown)
            read.has_hidden_text = bool(np.count_nonzero(covered))
            if read.has_hidden_text or not shown.all():
                read.glyphs = text.glyphs.only(shown & ~covered)
            if self.features.may_have_tagged_table:
                read.tags = self.tags.tables(page, objects, read.glyphs, text.objects)
        return read

    def _frame(self, page: Any, number: int) -> Frame:
        box = raw.FS_RECTF()
        raw.FPDF_GetPageBoundingBox(page, box)
        miner = self._second_reader if self.features.may_have_user_unit else None
        unit = miner.user_unit(number) if miner and miner.page_count == self.page_count else 1.0
        return Frame((box.left, box.bottom, box.right, box.top), raw.FPDFPage_GetRotation(page), unit)

    @cached_property
    def _second_reader(self) -> MinerDocument | None:
        from tablemill.readers.pages.sources.pdfminer import (
            MinerDocument,
        )  # slow to import, and seldom needed

        try:
            return MinerDocument(self.data, self.password)
        except DocumentError:
            return None

    def close(self) -> None:
        self.pdf.close()
