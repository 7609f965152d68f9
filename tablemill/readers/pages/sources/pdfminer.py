"""Pages from pdfminer.six: slow, but memory-safe and independent of PDFium."""

from __future__ import annotations

import io
import logging
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFPasswordIncorrect
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import apply_matrix_pt, apply_matrix_rect, decode_text

from tablemill.core.errors import DocumentError
from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import IMAGE, Field, Glyphs, Page, Rect
from tablemill.readers.pages.text.characters import TICKED, UNTICKED

# It logs every oddity of a file. What matters to a user is reported as a loss.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)

_HIDDEN_FLAG = 2

_FIELD_DEPTH = 32  # bounds the walk up a field's parents, which a damaged file may join in a ring


class MinerDocument:
    def __init__(self, data: bytes, password: str | None) -> None:
        try:
            document = PDFDocument(PDFParser(io.BytesIO(data)), password or "", caching=False)
            self.pages = list(PDFPage.create_pages(document))
            self.language = _text(document.catalog.get("Lang"))
        except PDFPasswordIncorrect as error:
            raise DocumentError("locked", "the PDF needs a password, or another one") from error
        except Exception as error:  # damage surfaces as any kind of error
            raise DocumentError("corrupt", "the PDF is damaged") from error
        if not self.pages:
            raise DocumentError("corrupt", "the PDF has no pages")
        self.page_count = len(self.pages)
        self.resources = PDFResourceManager()

    def page(self, number: int) -> Page:
        page = self.pages[number - 1]
        device = _Collector(self.resources)
        PDFPageInterpreter(self.resources, device).render_contents(page.resources, page.contents)
        crop, rotation = _rect(page.cropbox), page.rotate // 90
        shapes = np.array(device.shapes, np.float32).reshape(-1, 6)
        shapes[:, :4] = styles.as_shown(shapes[:, :4], crop, rotation)
        fields = [
            Field(styles.as_shown(np.array([rect]), crop, rotation)[0].tolist(), text)
            for rect, text in _fields(page)
        ]
        width, height = styles.as_shown(np.array([crop]), crop, rotation)[0, 2:].tolist()
        return Page(width, height, device.glyphs(crop, rotation), shapes, fields)

    def close(self) -> None:
        self.pages = []


def _rect(corners: Sequence[Any]) -> Rect:
    x0, y0, x1, y1 = (float(resolve1(value)) for value in corners)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _text(value: Any) -> str:
    value = resolve1(value)
    return decode_text(value) if isinstance(value, bytes) else ""


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_FIELD_DEPTH):
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent")) or {}
    return None


def _fields(page: PDFPage) -> Iterator[tuple[Rect, str]]:
    for widget in map(resolve1, resolve1(page.annots) or ()):
        if not isinstance(widget, dict) or resolve1(widget.get("F", 0)) & _HIDDEN_FLAG:
            continue
        subtype, text = literal_name(resolve1(widget.get("Subtype"))), ""
        if subtype == "FreeText":
            text = _text(widget.get("Contents"))
        elif subtype == "Widget" and "AS" in widget:
            text = UNTICKED if literal_name(resolve1(widget["AS"])) == "Off" else TICKED
        elif subtype == "Widget":
            text = _text(_inherited(widget, "V"))
        if text.strip():
            yield _rect(resolve1(widget["Rect"])), text


def _lightness(colour: Any, space: Any) -> float:
    values = colour if isinstance(colour, tuple | list) else [colour or 0]
    if not all(isinstance(value, int | float) for value in values):
        return 0.5  # a pattern
    if len(values) == 4:
        return (1 - sum(values[:3]) / 3) * (1 - values[3])
    mean = sum(values) / len(values)
    return 1 - mean if space.name in ("Separation", "DeviceN") else mean  # these count ink, not light


class _Collector(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.rows: list[tuple[float, ...]] = []
        self.shapes: list[styles.Shape] = []
        self.outer_matrices: list[Any] = []
        self.spaced = False
        self.mode = 0

    def begin_figure(self, name: str, bbox: Any, matrix: Any) -> None:
        self.outer_matrices.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self.outer_matrices.pop()

    def render_image(self, name: str, stream: Any) -> None:
        if self.ctm:
            self.shapes.append((*apply_matrix_rect(self.ctm, (0, 0, 1, 1)), IMAGE, 0))

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        subpaths: list[list[styles.Point]] = []
        for operator, *numbers in path:
            if operator == "m" or not subpaths:
                subpaths.append([])
            if operator == "h":
                subpaths[-1] += subpaths[-1][:1]
            for point in zip(numbers[::2], numbers[1::2], strict=True) if self.ctm else ():
                subpaths[-1].append((*apply_matrix_pt(self.ctm, point), operator in "cvy"))  # type: ignore[arg-type]
        inner = _lightness(graphicstate.ncolor, graphicstate.ncs) if fill else None
        outer = _lightness(graphicstate.scolor, graphicstate.scs) if stroke else None
        for points in filter(None, subpaths):
            self.shapes += styles.path_shapes(points, inner, outer)

    def render_string(self, textstate: Any, *rest: Any) -> None:
        self.mode = textstate.render
        super().render_string(textstate, *rest)

    def render_char(self, matrix: Any, font: Any, size: float, *rest: Any) -> float:
        scaling, rise, cid, space, state = rest
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = "\ufffd"
        advance = font.char_width(cid) * size * scaling
        box = apply_matrix_rect(matrix, (0, rise - 0.2 * size, advance, rise + 0.8 * size))
        a, b, c, d = (value * size for value in matrix[:4])
        style = styles.font_look(str(font.fontname)), _lightness(state.ncolor, space), self.mode
        origin = apply_matrix_pt(matrix, (0, rise))
        for character in text:
            self.spaced, spaced = character.isspace(), self.spaced
            if not self.spaced:
                self.rows.append((*box, *origin, a, b, math.hypot(c, d), ord(character), spaced, *style))
        return advance

    def glyphs(self, crop: Rect, rotation: int) -> Glyphs:
        rows = np.array(self.rows, np.float32).reshape(-1, 14)
        across, up, sizes, codes, spaced, looks, inks, modes = rows[:, 6:].T
        return Glyphs(
            codes.astype(np.uint32),
            styles.as_shown(rows[:, :4], crop, rotation),
            spaced > 0,
            np.arange(len(rows)),
            styles.as_shown(rows[:, [4, 5, 4, 5]], crop, rotation)[:, :2],
            sizes,
            styles.quarter_turns(across, up, rotation),
            looks.astype(np.intp) | styles.ink_looks(inks, modes.astype(np.intp)),
        )
