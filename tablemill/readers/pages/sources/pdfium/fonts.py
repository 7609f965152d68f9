"""Text that PDFium loses for want of a font on this machine."""

from __future__ import annotations

import ctypes

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.glyphs import Text
from tablemill.readers.pages.sources.pdfium.objects import TEXT, Objects

CJK = range(0x3040, 0xD7B0)  # kana, ideographs and hangul


def drops_text(text: Text, objects: Objects) -> bool:
    """A CJK glyph whose font is neither embedded nor installed has no width, and alone it is left out."""
    codes = text.glyphs.codes
    if not np.count_nonzero(cjk := (codes >= CJK.start) & (codes < CJK.stop)):
        return False
    fonts = set(calls.fonts(objects.take(text.objects[text.glyphs.runs[cjk]])))
    borrowed = {font for font in fonts if raw.FPDFFont_GetIsEmbedded(ctypes.cast(font, raw.FPDF_FONT)) == 0}
    if not borrowed:
        return False
    texts = objects.of_kind(TEXT)
    left, _, right, _ = objects.bounds(texts[[font in borrowed for font in calls.fonts(objects.take(texts))]])
    return bool((left == right).any())
