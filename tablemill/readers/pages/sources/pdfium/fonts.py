"""Text that PDFium loses for want of a font on this machine."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import Indexes
from tablemill.readers.pages.sources.pdfium import calls

CJK = range(0x3040, 0xD7B0)  # kana, ideographs and hangul


def drops_text(text_page: Any, codes: Indexes, objects: list[calls.Handle]) -> bool:
    """A CJK glyph whose font is neither embedded nor installed has no width, and alone it is left out."""
    if not np.count_nonzero((codes >= CJK.start) & (codes < CJK.stop)):
        return False
    found = calls.unicodes(range(raw.FPDFText_CountChars(text_page)), text_page)
    glyphs = [index for index, code in enumerate(found) if code in CJK]
    fonts = set(calls.fonts(calls.char_objects(glyphs, text_page))) - {None}
    borrowed = {font for font in fonts if raw.FPDFFont_GetIsEmbedded(ctypes.cast(font, raw.FPDF_FONT)) == 0}
    if not borrowed:
        return False
    drawn = [item for item, font in zip(objects, calls.fonts(objects), strict=True) if font in borrowed]
    left, _, right, _ = calls.object_bounds(drawn)
    return bool((left == right).any())
