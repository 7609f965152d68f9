"""Fonts: how their text looks, and what PDFium gets wrong of those that are not on this machine."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import Floats, Indexes
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.objects import TEXT, Objects

CJK = range(0x3040, 0xD7B0)  # kana, ideographs and hangul
STAND_INS = "Chrome Sans MM", "Chrome Serif MM"  # PDFium's fonts for those that it cannot find

_NAME = ctypes.create_string_buffer(256)


class Fonts:
    """The font of each of some text objects."""

    def __init__(self, handles: list[Any]) -> None:
        self.addresses = list(calls.fonts(handles))
        self.distinct = set(self.addresses)

    def looks(self) -> Indexes:
        look_of = {font: styles.font_look(_name(calls.font_name, font)) for font in self.distinct}
        return np.fromiter(map(look_of.get, self.addresses), np.intp, len(self.addresses))

    def stood_in(self) -> list[bool] | None:
        """Which are drawn in a stand-in font, or None if none is."""
        missing = {font for font in self.distinct if _name(calls.font_family, font) in STAND_INS}
        return [font in missing for font in self.addresses] if missing else None

    def advances(self, runs: Indexes, codes: Indexes) -> Floats:
        """The widths in ems that the document gives these glyphs."""
        pairs = list(zip(map(self.addresses.__getitem__, runs.tolist()), codes.tolist(), strict=True))
        width, width_of = ctypes.c_float(), {}
        for font, code in set(pairs):
            found = raw.FPDFFont_GetGlyphWidth(ctypes.cast(font, raw.FPDF_FONT), code, 1, width)
            width_of[font, code] = width.value if found else 0
        return np.fromiter(map(width_of.get, pairs), np.float32, len(pairs))


def drops_text(codes: Indexes, runs: Indexes, owners: Indexes, objects: Objects) -> bool:
    """A CJK glyph whose font is neither embedded nor installed has no width, and alone it is left out."""
    if not np.count_nonzero(cjk := (codes >= CJK.start) & (codes < CJK.stop)):
        return False
    fonts = set(calls.fonts(objects.take(owners[runs[cjk]])))
    borrowed = {font for font in fonts if raw.FPDFFont_GetIsEmbedded(ctypes.cast(font, raw.FPDF_FONT)) == 0}
    if not borrowed:
        return False
    texts = objects.of_kind(TEXT)
    left, _, right, _ = objects.bounds(texts[[font in borrowed for font in calls.fonts(objects.take(texts))]])
    return bool((left == right).any())


def _name(function: Any, font: int) -> str:
    _NAME.value = b""
    function(calls.Handle(font), _NAME, ctypes.c_size_t(len(_NAME)))
    return _NAME.value.decode("latin-1")
