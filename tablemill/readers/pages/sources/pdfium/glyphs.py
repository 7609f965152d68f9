"""A page's glyphs from PDFium."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import (
    WHITE,
    Floats,
    Glyphs,
    Indexes,
    Rect,
    lengths_of,
    middle,
    starts_of,
)
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.text.characters import is_right_to_left, is_space

LAM_ALEF = "لاأإآ"  # a ligature with codes of its own, which PDFium takes apart in the right order
LINE_END_HYPHEN = 2  # PDFium's code for a hyphen that ends a line

_NAME = ctypes.create_string_buffer(256)


def glyphs_of(text_page: Any, crop: Rect, rotation: int) -> Glyphs:
    codes, text_page = _codes(text_page), calls.as_argument(text_page)
    space = is_space(codes)
    inked = (~(space | (codes == 10) | (codes == 13))).nonzero()[0]
    codes = codes[inked]
    left, top, right, bottom = calls.char_boxes(inked.tolist(), text_page)
    boxes = np.array([left, bottom, right, top]).T

    starts, looks = _runs(text_page, inked, _run_starts(boxes, codes))
    firsts = inked[starts].tolist()
    origins = calls.char_origins(firsts, text_page)
    sizes = np.fromiter(calls.char_sizes(firsts, text_page), np.float32, len(firsts))
    a, b, c, d = calls.char_matrices(firsts, text_page)[:4] * sizes
    turns, boxes = styles.quarter_turns(a, b, rotation), styles.as_shown(boxes, crop, rotation)
    return Glyphs(
        _ligatures_in_order(codes, boxes),
        boxes,
        space[inked - 1],
        np.arange(len(starts)).repeat(lengths_of(starts, len(inked))),
        styles.as_shown(np.concatenate([origins, origins]).T, crop, rotation)[:, :2],
        _true_sizes(np.hypot(c, d), boxes.T.take(starts, axis=1), turns),
        turns,
        looks,
    )


def _codes(text_page: Any) -> Indexes:
    count = max(raw.FPDFText_CountChars(text_page), 0)
    buffer = np.zeros(2 * count + 1, np.uint16)
    if raw.FPDFText_GetText(text_page, 0, count, ctypes.c_ushort.from_buffer(buffer.data)) == count + 1:
        codes = buffer[:count].astype(np.uint32)
    else:  # the text leaves out characters that have no Unicode, so its places are not the glyphs'
        found = calls.unicodes(range(count), calls.as_argument(text_page))
        codes = np.fromiter(found, np.int64, count).astype(np.uint32)
    codes[(codes == LINE_END_HYPHEN) | (codes == 0xFFFE)] = ord("-")
    return codes


def _true_sizes(sizes: Floats, edges: Floats, turns: Indexes) -> Floats:
    """A Type 3 font sets its own scale, so its nominal size may mean nothing."""
    across, down = edges[2:] - edges[:2]
    heights = np.where(turns & 1, across, down)
    unscaled = (heights > 5 * sizes) | (np.maximum(across, down) < sizes / 12)
    if np.count_nonzero(unscaled) > len(sizes) / 2:
        sizes[unscaled] = 1.4 * middle(heights[unscaled])
    return sizes


def _ligatures_in_order(codes: Indexes, boxes: Floats) -> Indexes:
    """In putting right-to-left text in order, PDFium also reverses the letters that share one glyph."""
    backwards = is_right_to_left(codes)
    if not np.count_nonzero(backwards):
        return codes
    shared = backwards[1:] & (boxes[1:] == boxes[:-1]).all(axis=1)
    starts = starts_of(~shared)
    lengths = lengths_of(starts, len(codes))
    for start, length in zip(starts[lengths > 1].tolist(), lengths[lengths > 1].tolist(), strict=True):
        letters = codes[start : start + length]
        if chr(letters[0]) != LAM_ALEF[0] or chr(letters[1]) not in LAM_ALEF[1:]:
            letters[:] = letters[::-1].copy()
    return codes


def _run_starts(boxes: Floats, codes: Indexes) -> Indexes:
    """Fonts are asked for once a run: neighbours whose boxes are level and close share theirs.

    A box has its font's height, but grows where the ink stands out, so one of its edges may step a little.
    """
    left, bottom, right, top = boxes.T
    height, rise, drop = (top - bottom)[1:], abs(top[1:] - top[:-1]), abs(bottom[1:] - bottom[:-1])
    step = np.maximum(rise, drop)
    level = (step < height / 12) | ((np.minimum(rise, drop) < 0.01) & (step < height / 3))
    across = level & (abs(left[1:] - right[:-1]) < height / 2)
    down = (left[1:] == left[:-1]) & (right[1:] == right[:-1]) & (rise < (right - left)[1:])
    # Spreadsheets line figures up by drawing a bracket or dash beside them in no colour.
    padding, digit = (codes == 40) | (codes == 41) | (codes == 45), (codes - 48) < 10
    padded = (padding[1:] & digit[:-1]) | (padding[:-1] & digit[1:])
    return starts_of(~(across | down) | padded)[: len(boxes)]


def _runs(text_page: Any, inked: Indexes, starts: Indexes) -> tuple[Indexes, Indexes]:
    """The runs' starts and looks. One that opens in white may go on in ink, so each glyph of it is asked."""
    looks = _looks(text_page, inked[starts])
    if not np.count_nonzero(looks & WHITE):
        return starts, looks
    each = looks.repeat(lengths_of(starts, len(inked)))
    white = (each & WHITE).nonzero()[0]
    each[white] = _looks(text_page, inked[white])
    breaks = each[1:] != each[:-1]
    breaks[starts[1:] - 1] = True
    starts = starts_of(breaks)
    return starts, each[starts]


def _looks(text_page: Any, glyphs: Indexes) -> Indexes:
    objects = list(calls.char_objects(glyphs.tolist(), text_page))
    fonts = list(calls.fonts(objects))
    look_of = {font: styles.font_look(_font_name(font)) for font in set(fonts)}
    modes = np.fromiter(calls.render_modes(objects), np.intp, len(objects))
    inks = calls.lightness(calls.fill_colours(objects))
    return np.fromiter(map(look_of.get, fonts), np.intp, len(fonts)) | styles.ink_looks(inks, modes)


def _font_name(font: int | None) -> str:
    _NAME.value = b""
    calls.font_name(calls.Handle(font), _NAME, ctypes.c_size_t(len(_NAME)))
    return _NAME.value.decode("latin-1")
