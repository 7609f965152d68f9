"""A page's annotations from PDFium."""

from __future__ import annotations

import ctypes
from contextlib import closing
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from tablemill.readers.pages.sources.annotations import NOT_SHOWN, Annotation
from tablemill.readers.pages.sources.frame import ordered
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.objects import FORM, TEXT, Objects

_SUBTYPES = {
    getattr(raw, f"FPDF_ANNOT_{name.upper()}"): name
    for name in "Link Widget FreeText Redact Square Circle Polygon Line PolyLine Ink Highlight Stamp".split()
}
_FIELD_TYPES = {
    raw.FPDF_FORMFIELD_PUSHBUTTON: "Btn",
    raw.FPDF_FORMFIELD_CHECKBOX: "Btn",
    raw.FPDF_FORMFIELD_RADIOBUTTON: "Btn",
    raw.FPDF_FORMFIELD_COMBOBOX: "Ch",
    raw.FPDF_FORMFIELD_LISTBOX: "Ch",
    raw.FPDF_FORMFIELD_TEXTFIELD: "Tx",
}


def annotations_of(pdf: pypdfium2.PdfDocument, page: Any, number: int, stale: bool) -> list[Annotation]:
    """Those that are shown. Where appearances are `stale`, only those that a script formats are read."""
    found: dict[int, Annotation] = {}
    drawn = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        handle = raw.FPDFPage_GetAnnot(page, index)
        subtype = _SUBTYPES.get(raw.FPDFAnnot_GetSubtype(handle))
        if subtype and not raw.FPDFAnnot_GetFlags(handle) & NOT_SHOWN:
            in_layer = bool(raw.FPDFAnnot_HasKey(handle, b"OC"))
            found[index] = _annotation(pdf, handle, subtype)._replace(in_layer=in_layer)
            current = not stale or raw.FPDFAnnot_HasKey(handle, b"AA")
            if found[index].is_formatted and current and _has_appearance(handle):
                drawn.append(index)
        raw.FPDFPage_CloseAnnot(handle)
    if drawn:
        texts = _appearances(pdf, number, {index: found[index] for index in drawn})
        for index, text in texts.items():
            if text or not stale:
                found[index] = found[index]._replace(appearance=text)
    return list(found.values())


def _annotation(pdf: pypdfium2.PdfDocument, handle: Any, subtype: str) -> Annotation:
    def entry(key: bytes) -> str:
        return calls.string(raw.FPDFAnnot_GetStringValue, handle, key)

    box, form = raw.FS_RECTF(), pdf.formenv
    raw.FPDFAnnot_GetRect(handle, box)
    rect = ordered(box.left, box.bottom, box.right, box.top)
    if subtype == "Link":
        return Annotation(subtype, rect, _address(pdf, handle))
    if subtype != "Widget":
        return Annotation(subtype, rect, entry(b"Contents"))
    kind = _FIELD_TYPES.get(raw.FPDFAnnot_GetFormFieldType(form, handle)) if form else None
    if not kind:  # a page that was taken out of its form keeps only its own entries
        flags = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(handle, b"Ff", flags)
        return Annotation(subtype, rect, entry(b"V"), entry(b"FT"), int(flags.value), entry(b"AS"))
    value = entry(b"V") or calls.string(raw.FPDFAnnot_GetFormFieldValue, form, handle)
    if kind == "Ch":
        options = range(raw.FPDFAnnot_GetOptionCount(form, handle))
        chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, handle, option)]
        value = (
            ", ".join(calls.string(raw.FPDFAnnot_GetOptionLabel, form, handle, n) for n in chosen) or value
        )
    return Annotation(subtype, rect, value, kind, raw.FPDFAnnot_GetFormFieldFlags(form, handle), entry(b"AS"))


def _has_appearance(handle: Any) -> bool:
    return bool(raw.FPDFAnnot_GetAP(handle, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) > 2)


def _address(pdf: pypdfium2.PdfDocument, handle: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(handle))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0))
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return buffer.value.decode("utf-8", "replace")


def _appearances(pdf: pypdfium2.PdfDocument, number: int, fields: dict[int, Annotation]) -> dict[int, str]:
    """The text that each field draws. PDFium reads only pages, so they are merged into a copy of theirs."""
    with closing(pypdfium2.PdfDocument.new()) as copy:
        if not raw.FPDF_ImportPagesByIndex(copy, pdf, ctypes.c_int(number - 1), 1, 0):
            return {}
        with closing(copy[0]) as page:
            for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
                if index not in fields:
                    raw.FPDFPage_RemoveAnnot(page, index)
            if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
                return {}
        with closing(copy[0]) as page:
            objects = Objects(page.raw)
            merged = (objects.owners == 0).nonzero()[0][-1:]  # one form object, drawn last
            if objects.kinds[merged].tolist() != [FORM]:
                return {}
            with closing(page.get_textpage()) as text_page:
                return _texts_by_field(objects, merged.item(), text_page, fields)


def _texts_by_field(
    objects: Objects, merged: int, text_page: Any, fields: dict[int, Annotation]
) -> dict[int, str]:
    """Each field has become a form object inside the `merged` one, in the order of the annotations."""
    inner = objects.owners[merged + 1 :]
    children = (merged + 1 + (inner == inner[:1]).nonzero()[0]).tolist()
    if len(children) != len(fields):
        return {}
    texts = {}
    for index, (start, end) in zip(fields, pairwise([*children, len(objects.handles)]), strict=True):
        own = objects.take(start + (objects.kinds[start:end] == TEXT).nonzero()[0])
        texts[index] = " ".join(
            calls.string(raw.FPDFTextObj_GetText, ctypes.cast(handle, raw.FPDF_PAGEOBJECT), text_page)
            for handle in own
        )
    return texts
