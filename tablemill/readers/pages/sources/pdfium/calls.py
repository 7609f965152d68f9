"""PDFium's functions, made cheap enough to call for every glyph and path."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat, starmap
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import Floats

BATCH = 4096

_SLOT = 32  # bytes: the largest answer is four doubles
_MEMORY = (ctypes.c_char * (BATCH * _SLOT))()
_SLOTS = np.frombuffer(memoryview(_MEMORY), np.uint8).reshape(BATCH, _SLOT)
_POINTERS = {
    at: [ctypes.byref(_MEMORY, i * _SLOT + at) for i in range(BATCH)] for at in (0, 4, 8, 12, 16, 24)
}


class Handle(ctypes.c_void_p):
    """As a subclass, it comes back from a call ready to be passed to the next."""

    __slots__ = ()


def _bare(name: str, result: Any) -> Any:
    """A PDFium function without ctypes' checks of its arguments, which cost three times the call."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(getattr(raw, name), ctypes.c_void_p).value or 0)


def _returning(name: str, result: Any = ctypes.c_int) -> Callable[..., Iterator[Any]]:
    """`ask(items, *owner)`, which gives what `name(*owner, item)` returns for each item."""
    function = _bare(name, result)

    def ask(items: Iterable[Any], *owner: Any) -> Iterator[Any]:
        # Unlike map, these use one tuple of arguments for all the calls.
        return starmap(function, zip(*map(repeat, owner), items, strict=False))

    return ask


def _writing(name: str, kind: type, count: int, *, struct: bool = False) -> Callable[..., Any]:
    """`ask(items, *owner)`, which gives a column for each item: what `name(*owner, item, ...)` writes.

    The function writes `count` numbers, each through its own pointer or all as one struct.
    """
    function = _bare(name, None)
    written: np.ndarray = _SLOTS.view(kind).T[:count]
    pointers = [_POINTERS[index * written.itemsize] for index in range(1 if struct else count)]

    def ask(items: Sequence[Any], *owner: Any) -> Any:
        if len(items) > BATCH:
            return np.hstack([ask(items[at : at + BATCH], *owner) for at in range(0, len(items), BATCH)])
        _SLOTS[: len(items)].fill(0)  # a call that fails writes nothing
        deque(starmap(function, zip(*map(repeat, owner), items, *pointers, strict=False)), 0)
        return written[:, : len(items)].copy()

    return ask


unicodes = _returning("FPDFText_GetUnicode")
are_generated = _returning("FPDFText_IsGenerated")
char_objects = _returning("FPDFText_GetTextObject", ctypes.c_size_t)  # their addresses
char_boxes = _writing("FPDFText_GetLooseCharBox", np.float32, 4, struct=True)  # left, top, right, bottom
char_sizes = _returning("FPDFText_GetFontSize", ctypes.c_double)
char_origins = _writing("FPDFText_GetCharOrigin", np.float64, 2)
char_matrices = _writing("FPDFText_GetMatrix", np.float32, 6, struct=True)
ink_boxes = _writing("FPDFText_GetCharBox", np.float64, 4)  # left, right, bottom, top
fonts = _returning("FPDFTextObj_GetFont", ctypes.c_size_t)
font_name = _bare("FPDFFont_GetBaseFontName", None)
font_family = _bare("FPDFFont_GetFamilyName", None)
font_sizes = _writing("FPDFTextObj_GetFontSize", np.float32, 1)
render_modes = _returning("FPDFTextObj_GetTextRenderMode")
page_objects = _returning("FPDFPage_GetObject", ctypes.c_size_t)
form_objects = _returning("FPDFFormObj_GetObject", ctypes.c_size_t)
form_counts = _returning("FPDFFormObj_CountObjects")
object_types = _returning("FPDFPageObj_GetType")
object_bounds = _writing("FPDFPageObj_GetBounds", np.float32, 4)  # left, bottom, right, top
object_matrices = _writing("FPDFPageObj_GetMatrix", np.float32, 6, struct=True)
fill_colours = _writing("FPDFPageObj_GetFillColor", np.uint32, 4)
stroke_colours = _writing("FPDFPageObj_GetStrokeColor", np.uint32, 4)
stroke_widths = _writing("FPDFPageObj_GetStrokeWidth", np.float32, 1)
set_active = _bare("FPDFPageObj_SetIsActive", None)
content_ids = _returning("FPDFPageObj_GetMarkedContentID")
mark_counts = _returning("FPDFPageObj_CountMarks")
clips = _returning("FPDFPageObj_GetClipPath", ctypes.c_size_t)
clip_path_counts = _returning("FPDFClipPath_CountPaths")
clip_segment_count = _bare("FPDFClipPath_CountPathSegments", ctypes.c_int)
clip_segment = _bare("FPDFClipPath_GetPathSegment", ctypes.c_size_t)
draw_modes = _writing("FPDFPath_GetDrawMode", np.int32, 2)
segment_counts = _returning("FPDFPath_CountSegments")
segments = _returning("FPDFPath_GetPathSegment", ctypes.c_size_t)
segment_types = _returning("FPDFPathSegment_GetType")
segment_points = _writing("FPDFPathSegment_GetPoint", np.float32, 2)
root_elements = _returning("FPDF_StructTree_GetChildAtIndex", Handle)
child_elements = _returning("FPDF_StructElement_GetChildAtIndex", Handle)
child_element = _bare("FPDF_StructElement_GetChildAtIndex", Handle)
child_count = _bare("FPDF_StructElement_CountChildren", ctypes.c_int)
child_content_id = _bare("FPDF_StructElement_GetChildMarkedContentID", ctypes.c_int)
element_type = _bare("FPDF_StructElement_GetType", ctypes.c_ulong)
attribute_count = _bare("FPDF_StructElement_GetAttributeCount", ctypes.c_int)
attributes = _bare("FPDF_StructElement_GetAttributeAtIndex", Handle)
attribute = _bare("FPDF_StructElement_Attr_GetValue", Handle)
attribute_number = _bare("FPDF_StructElement_Attr_GetNumberValue", ctypes.c_int)


def as_argument(pointer: Any) -> Any:
    """One of pypdfium2's pointers, in the form that ctypes passes fastest."""
    return ctypes.byref(pointer.contents)


def handles(addresses: Iterable[int]) -> list[Any]:
    """Addresses in that same form, for what is passed to several calls."""
    return list(map(ctypes.c_void_p.from_param, addresses))


def string(function: Any, *owners: Any) -> str:
    """What one of the functions that fill a buffer with UTF-16 gives."""
    size = function(*owners, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*owners, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")


def lightness(colours: np.ndarray) -> Floats:
    """How light the colours look on white paper."""
    red, green, blue, opacity = colours.astype(np.float64)
    return 1 - (765 - red - green - blue) * opacity / (765 * 255)
