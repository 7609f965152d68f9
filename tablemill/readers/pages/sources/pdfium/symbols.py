"""Check boxes, ticks and crosses in fonts that give no character for them, told by their pictures."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import DINGBATS, Flags, Glyphs, Indexes
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.objects import Objects
from tablemill.readers.pages.text.characters import TICKED, UNTICKED, is_unnamed

MAX_SYMBOLS = 24  # kinds on one page; more are the letters of a font with no character map
PIXELS = 40  # across a glyph
MAX_PIXELS = 2**21  # of the text object that holds it
SQUARE = 1.25  # the most that one side may exceed the other; an envelope's does more
SMALLEST = 0.45  # ems; a smaller square is a bullet

_PARTS = 5  # across and down, into which a picture is cut


def name_symbols(
    text_page: Any, glyphs: Glyphs, chars: Indexes, owners: Indexes, objects: Objects, pdf: Any
) -> None:
    """Give those of the glyphs that are such symbols their codes."""
    unnamed = is_unnamed(glyphs.codes)
    if np.count_nonzero(pictures := glyphs.looks & DINGBATS):
        unnamed |= (pictures > 0)[glyphs.runs] & (glyphs.codes < 256)
    if not len(chosen := unnamed.nonzero()[0]):
        return
    if len(set(glyphs.codes[chosen].tolist())) > MAX_SYMBOLS:
        return
    runs, inks = glyphs.runs[chosen], calls.ink_boxes(chars[chosen].tolist(), text_page)
    width, height = inks[1::2] - inks[::2]
    short = np.minimum(width, height)
    square = (np.maximum(width, height) < SQUARE * short) & (short > SMALLEST * glyphs.sizes[runs])
    square &= objects.owners[owners[runs]] == 0  # PDFium draws an object in its own space, not its form's
    fonts = calls.fonts(objects.take(owners[runs[square]]))
    names: dict[tuple[int, int], str] = {}
    for glyph, font, ink in zip(chosen[square].tolist(), fonts, inks.T[square], strict=True):
        kind = font, int(glyphs.codes[glyph])
        if kind not in names:
            embedded = raw.FPDFFont_GetIsEmbedded(ctypes.cast(font, raw.FPDF_FONT)) == 1
            picture = _picture(pdf, objects.handles[owners[glyphs.runs[glyph]]], ink) if embedded else None
            names[kind] = "" if picture is None else symbol_in(picture)
        if name := names.get(kind):
            glyphs.codes[glyph] = ord(name)


def _picture(pdf: Any, handle: Any, ink: np.ndarray) -> Flags | None:
    """Which pixels of a glyph's ink box are inked."""
    left, bottom, right, top = calls.object_bounds([handle])[:, 0].tolist()
    scale = PIXELS / (ink[1] - ink[0])
    if (right - left) * (top - bottom) * scale**2 > MAX_PIXELS:
        return None
    drawn = raw.FPDFTextObj_GetRenderedBitmap(pdf, None, ctypes.cast(handle, raw.FPDF_PAGEOBJECT), scale)
    if not drawn:
        return None
    try:
        shape = raw.FPDFBitmap_GetHeight(drawn), raw.FPDFBitmap_GetStride(drawn)
        pixels = np.frombuffer(
            ctypes.string_at(raw.FPDFBitmap_GetBuffer(drawn), shape[0] * shape[1]), np.uint8
        )
    finally:
        raw.FPDFBitmap_Destroy(drawn)
    (x0, x1), (y1, y0) = ((ink[:2] - left) * scale).astype(int), ((top - ink[2:]) * scale).astype(int)
    opacities = pixels.reshape(shape)[:, 3::4]
    inked: Flags = opacities[max(y0, 0) : y1 + 2, max(x0, 0) : x1 + 2] > 127
    return inked


def symbol_in(picture: Flags) -> str:
    """A check box, tick or cross, or "" for any other picture."""
    rows, columns = np.flatnonzero(picture.any(axis=1)), np.flatnonzero(picture.any(axis=0))
    if min(len(rows), len(columns)) < 2 * _PARTS:
        return ""
    picture = picture[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    bands = np.array_split(picture, _PARTS)
    shares = np.array([[part.mean() for part in np.array_split(band, _PARTS, axis=1)] for band in bands])
    inked, inside = shares > 0.03, shares[1:-1, 1:-1].mean()
    across, down = picture.mean(axis=1) > 0.75, picture.mean(axis=0) > 0.75  # straight sides
    edge = max(len(across), len(down)) // _PARTS + 1
    if across[:edge].any() and across[-edge:].any() and down[:edge].any() and down[-edge:].any():
        return UNTICKED if inside < 0.05 else TICKED if inside < 0.75 else ""
    if inked[::4, ::4].all() and inked[2, 2] and not (inked[2, ::4].any() or inked[::4, 2].any()):
        return "✗"
    rises = inked[0, 4] and inked[4, 1:3].any() and inked[2:4, 0].any()
    return "✓" if rises and not (inked[0, :3].any() or inked[3:, 4].any() or inked[4, 3]) else ""
