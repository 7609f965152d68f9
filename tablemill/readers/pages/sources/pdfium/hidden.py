"""Text that PDFium gives though a reader does not see it.

Geometry finds the glyphs that may be covered. Only where there are any is the page drawn, with them and
without: a glyph that changes no pixels is hidden. That takes in masks, blending and layers.
"""

from __future__ import annotations

import math
from collections import defaultdict
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from tablemill.readers.pages.page import (
    HIDDEN,
    IMAGE,
    Flags,
    Floats,
    Indexes,
    bounds,
    centres,
    group_bounds,
    middle,
    starts_of,
    within,
)
from tablemill.readers.pages.sources import visibility
from tablemill.readers.pages.sources.annotations import Annotation
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.glyphs import Text
from tablemill.readers.pages.sources.pdfium.objects import TEXT, Objects, mark_name

PIXELS_PER_EM = 16  # enough for the thinnest stroke to show
MAX_PIXELS = 2**22
VISIBLE_CHANGE = 12  # of 255, in any of red, green and blue
VISIBLE_SHARE = 0.08  # of the pixels in a glyph's box; the tips of letters beside a black bar are fewer
RECTANGULAR = 0.85  # of its bounds; a clip that fills more has only round corners
MAX_DEPTH = 3  # of texts on top of each other that are told apart
MAX_STACKED_RUNS = 2000


class HiddenText:
    def __init__(self, page: Any, text_page: Any, objects: Objects, text: Text, frame: Frame) -> None:
        self.page, self.text_page, self.objects, self.text, self.frame = page, text_page, objects, text, frame

    def clipped(self) -> Flags:
        """Which glyphs lie outside the bounds of their clipping path."""
        glyphs, clips = self.text.glyphs, self._clips
        if clips is None:
            return np.zeros(len(glyphs.codes), bool)
        outside = visibility.clipped(self._points, self.frame.boxes(clips[:4].T).take(glyphs.runs, axis=0))
        for run in set(glyphs.runs[outside].tolist()):
            if copies := self._copies.get(run):
                own, clips = glyphs.runs == run, self.objects.clips(np.array(copies))
                outside[own] &= clips is not None and ~within(
                    self._points[own], self.frame.boxes(clips[:4].T)
                ).any(axis=1)
        return outside

    def covered(self, painted: Floats, annotations: list[Annotation], layers: bool, shown: Flags) -> Flags:
        """Which of the `shown` glyphs are painted over, cut by a shaped clip, or in a hidden layer."""
        glyphs, suspects = self.text.glyphs, np.zeros(len(shown), bool)
        covers = [
            each.rect
            for each in annotations
            if each.subtype != "Link" and (each.subtype != "Widget" or each.text)
        ]
        if covers:
            painted = np.concatenate([painted, [(*rect, 0, np.nan, visibility.ON_TOP) for rect in covers]])
        if len(painted):
            images = painted[:, 4] == IMAGE
            shades, opaque = np.where(images, np.nan, painted[:, 5]), np.ones(len(painted), bool)
            areas = visibility.Areas(
                self.frame.boxes(painted[:, :4]), painted[:, 6].astype(np.intp), shades, opaque, images
            )
            suspects = visibility.covered(
                glyphs, self._points, self.text.objects, self.text.inks, areas, math.prod(self.frame.size)
            )
        if self._clips is not None:
            suspects |= (self._clips[4] < RECTANGULAR)[glyphs.runs]
        if layers:
            suspects |= self._in_layers()[glyphs.runs]
        if len(chosen := (suspects & shown).nonzero()[0]):
            suspects[chosen] = ~self._seen(chosen)
        if marked := [each.rect for each in annotations if each.subtype == "Redact"]:
            suspects |= within(self._points, self.frame.boxes(np.array(marked))).any(axis=1)
        return suspects & shown

    @cached_property
    def _clips(self) -> Floats | None:
        return self.objects.clips(self.text.objects)

    @cached_property
    def _points(self) -> Floats:
        return self.text.glyphs.ink_points()

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        """For a run, the objects that draw it again. PDFium gives such text once, whichever copy shows."""
        others = np.setdiff1d(self.objects.of_kind(TEXT), self.text.objects)
        run_at = {
            tuple(box): run
            for run, box in enumerate(self.objects.bounds(self.text.objects).T.round().tolist())
        }
        copies = defaultdict(list)
        for index, box in zip(others.tolist(), self.objects.bounds(others).T.round().tolist(), strict=True):
            if tuple(box) in run_at:
                copies[run_at[tuple(box)]].append(index)
        return copies

    def _in_layers(self) -> Flags:
        """The runs that may belong to a layer. PDFium does not say whether a form object does."""
        runs = self.text.objects
        marked = [index for index, mark in self.objects.marks(runs) if mark_name(mark) == "OC"]
        return np.isin(runs, marked) | (self.objects.owners[runs] > 0)

    def _seen(self, chosen: Indexes) -> Flags:
        glyphs = self.text.glyphs
        runs = glyphs.runs[chosen]
        left, right, bottom, top = calls.ink_boxes(
            self.text.chars[chosen].tolist(), calls.as_argument(self.text_page)
        )
        inkless = glyphs.looks[runs] & HIDDEN > 0
        boxes = self.frame.boxes(np.array([left, bottom, right, top]).T)
        margins = glyphs.sizes[runs][inkless, None] * np.array([-0.4, -0.2, 0.4, 0.2])
        boxes[inkless] = np.tile(self._points[chosen[inkless]], 2) + margins
        camera = _Camera(self.page, self.frame, boxes, PIXELS_PER_EM / max(middle(glyphs.sizes[runs]), 4))
        whole, seen = camera.picture(), np.zeros(len(chosen), bool)
        if np.count_nonzero(inkless):  # the text of a scan is seen where there is something to see
            edges = np.zeros(whole.shape[:2], bool)
            edges[:, 1:] = _differs(whole[:, 1:], whole[:, :-1])
            seen[inkless] = camera.shares(edges, boxes[inkless]) > VISIBLE_SHARE
        depths = np.where(inkless, -1, _depths(glyphs.boxes[chosen], runs))
        for depth in set(depths.tolist()) - {-1}:
            own = depths == depth
            copies = [index for run in set(runs[own].tolist()) for index in self._copies.get(run, ())]
            handles = self.objects.take(np.union1d(self.text.objects[runs[own]], copies).astype(np.intp))
            for handle in handles:
                calls.set_active(handle, False)
            changed = _differs(whole, camera.picture())
            for handle in handles:
                calls.set_active(handle, True)
            seen[own] = camera.shares(changed, boxes[own]) > VISIBLE_SHARE
        return seen


def _depths(boxes: Floats, runs: Indexes) -> Indexes:
    """For each glyph, how many later runs overlap its own. Runs that overlap must be tried one at a time."""
    starts = starts_of(runs[1:] != runs[:-1])
    if len(starts) > MAX_STACKED_RUNS:
        return np.zeros(len(runs), np.intp)
    whole = group_bounds(boxes, starts)
    overlaps = within(centres(whole), whole)
    depths = np.triu(overlaps | overlaps.T, 1).sum(axis=1).clip(max=MAX_DEPTH)
    return depths.repeat(np.diff(starts, append=len(runs)))


def _differs(pixels: np.ndarray, others: np.ndarray) -> Flags:
    change = np.maximum(pixels, others) - np.minimum(pixels, others) > VISIBLE_CHANGE
    return change[..., 0] | change[..., 1] | change[..., 2]


class _Camera:
    """Draws the part of a page that holds some boxes."""

    def __init__(self, page: Any, frame: Frame, boxes: Floats, scale: float) -> None:
        box = bounds(boxes).clip(0, frame.size * 2)
        sides = box[2:] - box[:2] + 1
        self.page, self.unit, self.corner = page, frame.unit, np.tile(box[:2], 2)
        self.scale = min(float(scale), math.sqrt(MAX_PIXELS / sides.prod()))
        self.width, self.height = (math.ceil(side * self.scale) for side in sides.tolist())

    def picture(self) -> np.ndarray:
        x, y = (self.corner[:2] * -self.scale).tolist()
        matrix = raw.FS_MATRIX(self.scale * self.unit, 0, 0, self.scale * self.unit, x, y)
        with closing(pypdfium2.PdfBitmap.new_native(self.width, self.height, raw.FPDFBitmap_BGRx)) as bitmap:
            pixels: np.ndarray = bitmap.to_numpy()
            pixels.fill(255)
            frame = raw.FS_RECTF(0, 0, self.width, self.height)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self.page, matrix, frame, raw.FPDF_ANNOT)
            return pixels.copy()

    def shares(self, marked: Flags, boxes: Floats) -> Floats:
        """The share of each box's pixels that are marked."""
        places = ((boxes - self.corner) * self.scale).clip(0, (self.width - 1, self.height - 1) * 2)
        starts, ends = places[:, :2].astype(np.intp).tolist(), (places[:, 2:] + 1).astype(np.intp).tolist()
        parts = (
            marked[top:bottom, left:right] for (left, top), (right, bottom) in zip(starts, ends, strict=True)
        )
        return np.array([np.count_nonzero(part) / max(part.size, 1) for part in parts])
