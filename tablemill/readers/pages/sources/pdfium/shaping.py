"""Scripts whose letters join or stack, such as Arabic, Devanagari and Thai, as PDFium gives them."""

from __future__ import annotations

import ctypes
from collections import defaultdict

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import Flags, Floats, Glyphs, Indexes, group_bounds, lengths_of, starts_of
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfium.objects import TEXT, Objects
from tablemill.readers.pages.text.characters import DIGIT, is_right_to_left, is_shaped, kinds_of

LAM_ALEF = "لاأإآ"  # a ligature with codes of its own, which PDFium takes apart in the right order
MAX_CLUSTER = 8  # glyphs

# In ems.
NARROWEST_SPACE = 0.1
SIDE_BEARING = 0.06  # between a letter's ink and the next letter


def with_whole_clusters(
    glyphs: Glyphs, owners: Indexes, objects: Objects, frame: Frame
) -> tuple[Glyphs, Flags]:
    """Glyphs with true boxes and spaces, and which of those that were given they are.

    A cluster of glyphs is marked with the text that it stands for. PDFium fits that text into the first
    glyph's ink, adds a space for the gap that this leaves, and at times gives the text twice.
    """
    kept, boxes = np.ones(len(glyphs.codes), bool), glyphs.boxes
    run_of = {owner: run for run, owner in enumerate(owners.tolist()) if glyphs.turns[run] == 0}
    starts = glyphs.runs.searchsorted(np.arange(len(owners) + 1)).tolist()
    texts = objects.of_kind(TEXT)
    inks = dict(zip(texts.tolist(), frame.boxes(objects.bounds(texts).T).tolist(), strict=True))
    for members in _clusters(objects, texts):
        if not (runs := [run_of[member] for member in members if member in run_of]):
            continue
        for run in runs[1:]:
            kept[starts[run] : starts[run + 1]] = False
        left = min(glyphs.origins[runs[0], 0], *(inks[member][0] for member in members))
        right = max(inks[member][2] for member in members) + SIDE_BEARING * glyphs.sizes[runs[0]]
        _stretch(boxes[starts[runs[0]] : starts[runs[0] + 1]], left, right)

    glyphs = glyphs.only(kept)
    boxes = glyphs.boxes
    starts_of_words = starts_of(glyphs.spaced[1:] | is_right_to_left(glyphs.codes[1:]))
    words = group_bounds(boxes, starts_of_words).repeat(lengths_of(starts_of_words, len(boxes)), axis=0)
    gaps = np.maximum(
        boxes[1:, 0] - boxes[:-1, 2], boxes[:-1, 0] - words[1:, 2]
    )  # a number ends on its right
    touching = (gaps < NARROWEST_SPACE * glyphs.sizes[glyphs.runs[1:]]) & (glyphs.turns[glyphs.runs[1:]] == 0)
    plain = (kinds_of(glyphs.codes) <= DIGIT) & ~is_shaped(glyphs.codes)  # a bracket's space may have moved
    glyphs.spaced[1:] &= ~touching | (plain[1:] & plain[:-1])
    blanks = np.array([index for index, (left, _, right, _) in inks.items() if right - left < 0.01], np.intp)
    before = blanks.searchsorted(owners[glyphs.runs])  # a space that is an object of its own has no glyph
    glyphs.spaced[1:] |= (before[1:] != before[:-1]) & (abs(np.diff(owners[glyphs.runs])) <= MAX_CLUSTER)
    return glyphs._replace(codes=_ligatures_in_order(glyphs.codes, boxes)), kept


def _clusters(objects: Objects, texts: Indexes) -> list[list[int]]:
    members = defaultdict(list)
    for index, mark in objects.marks(texts):
        if raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") == raw.FPDF_OBJECT_STRING:
            members[ctypes.addressof(mark.contents)].append(index)
    return list(members.values())


def _stretch(boxes: Floats, left: float, right: float) -> None:
    edges = boxes[:, ::2]
    start, end = edges.min(), edges.max()
    edges[:] = left + (edges - start) * ((right - left) / max(end - start, 0.01))


def _ligatures_in_order(codes: Indexes, boxes: Floats) -> Indexes:
    """In putting right-to-left text in order, PDFium also reverses the letters that share one glyph."""
    shared = is_right_to_left(codes)[1:] & (boxes[1:] == boxes[:-1]).all(axis=1)
    starts = starts_of(~shared)
    lengths = lengths_of(starts, len(codes))
    for start, length in zip(starts[lengths > 1].tolist(), lengths[lengths > 1].tolist(), strict=True):
        letters = codes[start : start + length]
        if chr(letters[0]) != LAM_ALEF[0] or chr(letters[1]) not in LAM_ALEF[1:]:
            letters[:] = letters[::-1].copy()
    return codes
