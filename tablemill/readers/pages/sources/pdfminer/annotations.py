"""A page's annotations from pdfminer."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, int_value, list_value, resolve1
from pdfminer.utils import apply_matrix_rect, mult_matrix

from tablemill.readers.pages.page import Rect
from tablemill.readers.pages.sources.annotations import NOT_SHOWN, Annotation
from tablemill.readers.pages.sources.pdfminer.collector import DARK_UP_TO, IDENTITY, Collector, Paint
from tablemill.readers.pages.sources.pdfminer.interpreter import Interpreter
from tablemill.readers.pages.sources.pdfminer.values import rect_of, shade_of, text_of

FIELD_DEPTH = 32  # bounds the walk up a field's parents, which a damaged file may join in a ring


def annotations_of(page: PDFPage, collector: Collector, stale: bool) -> Iterator[Annotation]:
    """Those that are shown. The areas that they paint are added to the page's collector."""
    collector.paint = Paint()
    for entries in map(dict_value, list_value(page.annots)):
        shown = not int_value(entries.get("F")) & NOT_SHOWN and collector.layers.shows(entries.get("OC"))
        if not shown or len(list_value(entries.get("Rect"))) != 4:
            continue
        annotation = _annotation(entries)
        if annotation.subtype in ("Link", "Popup", "Text"):
            yield annotation
            continue
        drawn = _appearance(entries, annotation.rect, collector)
        for *box, _, shade, opaque, _ in drawn.areas if drawn else ():
            collector.add_area(tuple(box), shade, opaque)  # type: ignore[arg-type]
        if annotation.subtype == "Redact" or (not drawn and _is_solid(entries, annotation.subtype)):
            collector.add_area(annotation.rect, math.nan, 1)
        if drawn and annotation.is_formatted and (not stale or ("AA" in entries and drawn.rows)):
            annotation = annotation._replace(appearance=drawn.text)
        yield annotation


def _annotation(entries: dict[str, Any]) -> Annotation:
    subtype, rect = text_of(entries.get("Subtype")), rect_of(entries["Rect"])
    if subtype == "Link":
        return Annotation(subtype, rect, text_of(dict_value(entries.get("A")).get("URI")))
    if subtype != "Widget":
        return Annotation(subtype, rect, text_of(entries.get("Contents")))
    value, pairs = _inherited(entries, "V"), map(list_value, list_value(_inherited(entries, "Opt")))
    labels = {text_of(pair[0]): text_of(pair[1]) for pair in pairs if len(pair) == 2}
    chosen = ", ".join(labels.get(text, text) for text in map(text_of, list_value(value) or [value]))
    kind, flags = text_of(_inherited(entries, "FT")), int_value(_inherited(entries, "Ff"))
    return Annotation(subtype, rect, chosen, kind, flags, text_of(entries.get("AS")))


def _inherited(field: dict[str, Any], key: str) -> Any:
    for _ in range(FIELD_DEPTH):
        if key in field:
            return resolve1(field[key])
        field = dict_value(field.get("Parent"))
    return None


def _appearance(entries: dict[str, Any], rect: Rect, page: Collector) -> Collector | None:
    """What an annotation draws, fitted to its rectangle."""
    stream = resolve1(dict_value(entries.get("AP")).get("N"))
    if not isinstance(stream, PDFStream) or "BBox" not in stream:
        return None
    matrix: Any = tuple(list_value(stream.get("Matrix", IDENTITY)))
    left, bottom, right, top = apply_matrix_rect(matrix, rect_of(stream["BBox"]))
    across, up = (rect[2] - rect[0]) / (right - left or 1), (rect[3] - rect[1]) / (top - bottom or 1)
    fitted = mult_matrix(matrix, (across, 0, 0, up, rect[0] - left * across, rect[1] - bottom * up))
    collector = Collector(page.rsrcmgr, page.layers)
    collector.paint = Paint(rect, blends=text_of(entries.get("Subtype")) == "Highlight")
    Interpreter(page.rsrcmgr, collector).render_contents(
        dict_value(stream.get("Resources")), [stream], fitted
    )
    return collector


def _is_solid(entries: dict[str, Any], subtype: str) -> bool:
    """Whether viewers paint over the rectangle of an annotation that has no appearance of its own."""
    if resolve1(entries.get("CA", 1)) != 1:
        return False
    if subtype == "Highlight":
        return bool(colour := list_value(entries.get("C"))) and shade_of(colour) < DARK_UP_TO
    return subtype in ("Square", "Circle") and bool(list_value(entries.get("IC")))
