"""A page's glyphs from PDFium. Those of one text object form a run."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import Floats, Glyphs, Indexes, lengths_of, middle
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.fonts import Fonts
from tablemill.readers.pages.sources.pdfium.objects import TEXT, Objects
from tablemill.readers.pages.sources.pdfium.shaping import with_whole_clusters
from tablemill.readers.pages.sources.pdfium.signs import find_minus_signs
from tablemill.readers.pages.text.characters import DIGIT, MINUS, is_shaped, is_space, kinds_of

LINE_END_HYPHEN = 2  # PDFium's code for a hyphen that ends a line
STRIDES = 16, 4  # glyphs between those whose object is asked for, in each round before the last


class Text(NamedTuple):
    glyphs: Glyphs
    chars: Indexes  # each glyph's index in the text page
    objects: Indexes  # each run's index among the page's objects
    inks: Floats  # each run's lightness


def text_of(text_page: Any, objects: Objects, frame: Frame) -> Text:
    codes, text_page = _codes(text_page), calls.as_argument(text_page)
    codes[find_minus_signs(text_page, codes)] = MINUS
    space = is_space(codes)
    chars = (~(space | (codes == 10) | (codes == 13))).nonzero()[0]
    codes = codes[chars]
    shaped = np.count_nonzero(is_shaped(codes))
    left, top, right, bottom = calls.char_boxes(chars.tolist(), text_page)
    # PDFium puts a line in reading order, and that may set one object's glyphs among another's.
    long_runs = len(chars) > STRIDES[-1] * np.count_nonzero(objects.kinds == TEXT) and not shaped
    starts, addresses = _runs(text_page, chars, STRIDES if long_runs else ())
    runs = np.arange(len(starts)).repeat(lengths_of(starts, len(chars)))

    owners = objects.at(addresses)
    handles, colours = objects.take(owners), objects.fills(owners)
    matrices, fonts, inks = objects.matrices(owners), Fonts(handles), calls.lightness(colours)
    a, b, c, d = matrices[:4] * calls.font_sizes(handles)[0]
    if stood_in := fonts.stood_in():
        # A box takes in the glyph's ink, and a stand-in's ink depends on what PDFium last drew with it.
        own = (np.array(stood_in) & (a > 0) & (b == 0))[runs].nonzero()[0]
        widths = fonts.advances(runs[own], codes[own]) * a[runs[own]]
        own, widths = own[widths > 0], widths[widths > 0]
        left[own] = calls.char_origins(chars[own].tolist(), text_page)[0]
        right[own] = left[own] + widths
    boxes, turns = frame.boxes(np.array([left, bottom, right, top]).T), frame.turns(a, b)
    sizes = _true_sizes(np.hypot(c, d) * frame.unit, boxes.T.take(starts, axis=1), turns)
    modes = np.fromiter(calls.render_modes(handles), np.intp, len(handles))
    looks = fonts.looks() | styles.ink_looks(inks, colours[3], modes)
    glyphs = Glyphs(codes, boxes, space[chars - 1], runs, frame.points(*matrices[4:]), sizes, turns, looks)
    _drop_added_spaces(text_page, glyphs, chars, owners)
    if shaped:
        glyphs, kept = with_whole_clusters(glyphs, owners, objects, frame)
        chars = chars[kept]
    return Text(glyphs, chars, owners, inks)


def _runs(text_page: Any, chars: Indexes, strides: tuple[int, ...]) -> tuple[Indexes, Indexes]:
    """Where each run starts, and the address of its object.

    Glyphs between two of one object are its own too, so each round asks only between those that differ.
    """

    def objects_of(places: Indexes) -> Indexes:
        found = calls.char_objects(chars.take(places, mode="clip").ravel().tolist(), text_page)
        return np.fromiter(found, np.uintp, places.size).reshape(places.shape)

    stride, *finer = *strides, 1
    places = np.arange(0, len(chars) + stride - 1, stride)[None]  # a row for each stretch that is searched
    found = objects_of(places)
    first = found[0, :1]
    for step in finer:
        changes = found[:, 1:] != found[:, :-1]
        places = places[:, :-1][changes][:, None] + np.arange(0, stride + 1, step)
        ends = found[:, :-1][changes][:, None], found[:, 1:][changes][:, None]
        found, stride = np.concatenate([ends[0], objects_of(places[:, 1:-1]), ends[1]], axis=1), step
    changes = found[:, 1:] != found[:, :-1]
    starts = np.concatenate([[0], places[:, 1:][changes]])[: len(chars)]
    return starts, np.concatenate([first, found[:, 1:][changes]])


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


def _drop_added_spaces(text_page: Any, glyphs: Glyphs, chars: Indexes, owners: Indexes) -> None:
    """PDFium takes wide letter spacing for spaces, and adds them. Those that were typed stay."""
    spaced = glyphs.spaced
    starts = np.ones(len(chars), bool)  # of words: a space or a line end comes before
    starts[1:] = chars[1:] - chars[:-1] > 1
    lone = (starts[:-3] & spaced[1:-2] & spaced[2:-1] & starts[3:]).nonzero()[0]  # three glyphs in a row
    if len(lone):
        lone = lone[(kinds_of(glyphs.codes[lone + np.arange(3)[:, None]]) <= DIGIT).all(axis=0)]
    if not len(lone):
        return
    places = np.concatenate([lone + 1, lone + 2])
    added = np.fromiter(calls.are_generated((chars[places] - 1).tolist(), text_page), np.intp) == 1
    # A space that is an object of its own is left out by PDFium and then added again.
    adjacent = abs(owners[glyphs.runs[places]] - owners[glyphs.runs[places - 1]]) <= 1
    lefts, _, rights, _ = glyphs.boxes.T
    near = abs(lefts[places] - rights[places - 1]) < glyphs.sizes[glyphs.runs[places]]
    spaced[places[added & adjacent & near]] = False


def _true_sizes(sizes: Floats, edges: Floats, turns: Indexes) -> Floats:
    """A Type 3 font sets its own scale, so its nominal size may mean nothing."""
    across, down = edges[2:] - edges[:2]
    heights = np.where(turns & 1, across, down)
    unscaled = (heights > 5 * sizes) | (np.maximum(across, down) < sizes / 12)
    if np.count_nonzero(unscaled) > len(sizes) / 2:
        sizes[unscaled] = 1.4 * middle(heights[unscaled])
    return sizes
