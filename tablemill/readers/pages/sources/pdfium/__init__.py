"""Pages from PDFium, the fast reader. It is not thread-safe: hold LOCK while a document is open."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from tablemill.core.errors import DocumentError
from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import Document, Field, Page, Rect
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.fonts import drops_text
from tablemill.readers.pages.sources.pdfium.glyphs import glyphs_of
from tablemill.readers.pages.sources.pdfium.shapes import shapes_of
from tablemill.readers.pages.text.characters import TICKED, UNTICKED

LOCK = threading.RLock()

REOPEN_EVERY = 100  # pages; PDFium keeps every object that it has parsed until the document is closed


class PdfiumDocument:
    def __init__(self, data: bytes, password: str | None) -> None:
        self.data, self.password, self.pages_read = data, password, 0
        try:
            self.pdf = self._open()
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise DocumentError("locked", "the PDF needs a password, or another one") from error
            raise DocumentError("corrupt", "the PDF is damaged") from error

        self.page_count = len(self.pdf)
        self.language = _string(raw.FPDFCatalog_GetLanguage, self.pdf)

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
            box = raw.FS_RECTF()
            raw.FPDF_GetPageBoundingBox(page, box)
            crop, rotation = (box.left, box.bottom, box.right, box.top), raw.FPDFPage_GetRotation(page)
            objects = list(
                calls.page_objects(range(raw.FPDFPage_CountObjects(page)), calls.as_argument(page))
            )
            glyphs = glyphs_of(text_page, crop, rotation)
            if drops_text(text_page, glyphs.codes, objects):
                return self._second_reader.page(number)
            shapes = shapes_of(objects)
            shapes[:, :4] = styles.as_shown(shapes[:, :4], crop, rotation)
            fields = [
                Field(styles.as_shown(np.array([rect]), crop, rotation)[0].tolist(), text)
                for rect, text in _fields(self.pdf.formenv, page)
            ]
            size = raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page)
            return Page(*size, glyphs, shapes, fields)
        finally:
            raw.FPDFText_ClosePage(text_page)
            raw.FPDF_ClosePage(page)

    @cached_property
    def _second_reader(self) -> Document:
        from tablemill.readers.pages.sources.pdfminer import (
            MinerDocument,  # slow to import, and seldom needed
        )

        return MinerDocument(self.data, self.password)

    def close(self) -> None:
        self.pdf.close()


def _string(function: Any, *owners: Any) -> str:
    size = function(*owners, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*owners, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")


def _fields(form: Any, page: Any) -> Iterator[tuple[Rect, str]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        text = _entered(form, annotation)
        if text.strip() and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            raw.FPDFAnnot_GetRect(annotation, box)
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            yield (left, bottom, right, top), text
        raw.FPDFPage_CloseAnnot(annotation)


def _entered(form: Any, annotation: Any) -> str:
    """What was entered in a form's field, or typed onto the page."""
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
    if state := _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS"):
        return UNTICKED if state == "Off" else TICKED
    own = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")  # pages taken out of a form keep only this
    text = own or (_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation) if form else "")
    return "" if text == "Off" else text
