"""The pdfminer device that gathers a page's glyphs and shapes, and the areas that may hide text."""

from __future__ import annotations

import math
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdftypes import dict_value
from pdfminer.utils import apply_matrix_pt, apply_matrix_rect

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import IMAGE, LINE, Floats, Glyphs, Rect
from tablemill.readers.pages.sources import visibility
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.sources.pdfminer.layers import Layers
from tablemill.readers.pages.sources.pdfminer.values import lightness_of, shade_of, text_of
from tablemill.readers.pages.text.characters import UNKNOWN, is_right_to_left

IDENTITY = 1, 0, 0, 1, 0, 0
OPAQUE_FROM = 0.95
MAX_SUBPATHS = 200
DARK_UP_TO = 0.05  # of lightness; so dark a colour hides text even where it is blended, as a highlight is


class Paint(NamedTuple):
    """The part of the graphics state that pdfminer does not keep."""

    clip: Rect = visibility.UNCLIPPED
    shaped_clip: bool = False  # the clip is no rectangle, so it is less than its bounds
    fill_opacity: float = 1.0
    stroke_opacity: float = 1.0
    group_opacity: float = 1.0
    blends: bool = False
    masked: bool = False


@dataclass(slots=True)
class _Mark:
    """An open marked-content sequence."""

    shown: bool
    actual_text: str  # what its glyphs stand for
    first_glyph: int


class Collector(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, layers: Layers) -> None:
        super().__init__(resources)
        self.ctm: Any = IDENTITY
        self.layers, self.paint = layers, Paint()
        self.marks = [_Mark(True, "", 0)]
        self.rows: list[tuple[float, ...]] = []  # one for each glyph; `visible_glyphs` names the columns
        self.shapes: list[styles.Shape] = []
        self.areas: list[tuple[float, ...]] = []  # a box, then the other fields of Areas
        self.spaced = self.in_hidden_layer = False
        self.mode = 0

    @property
    def text(self) -> str:
        return "".join(" " * int(row[1]) + chr(int(row[0])) for row in self.rows)

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        shown = self.marks[-1].shown and (text_of(tag) != "OC" or self.layers.shows(props))
        self.marks.append(_Mark(shown, text_of(dict_value(props).get("ActualText")), len(self.rows)))

    def end_tag(self) -> None:
        mark = self.marks.pop() if len(self.marks) > 1 else self.marks[0]
        rows, letters = self.rows[mark.first_glyph :], mark.actual_text
        is_word = bool(letters) and all(unicodedata.category(letter)[0] in "LM" for letter in letters)
        if rows and is_word and rows[0][7] == rows[-1][7]:
            _, spaced, _, bottom, _, top, *rest = rows[0]
            edges = np.linspace(min(row[2] for row in rows), max(row[4] for row in rows), len(letters) + 1)
            places = list(pairwise(edges.tolist()))
            if is_right_to_left(np.array([ord(letters[0])]))[0]:
                places.reverse()
            self.rows[mark.first_glyph :] = [
                (ord(letter), spaced and not index, left, bottom, right, top, *rest)
                for index, (letter, (left, right)) in enumerate(zip(letters, places, strict=True))
            ]

    def clip_to_path(self, path: Any) -> None:
        if subpaths := self._subpaths(path):
            points = [point for subpath in subpaths for point in subpath]
            shaped = self.paint.shaped_clip or len(subpaths) > 1 or len(points) > 5
            self.paint = self.paint._replace(
                clip=_common(self.paint.clip, _bounds(points)), shaped_clip=shaped
            )

    def enter_form(self, box: Rect, is_group: bool) -> None:
        paint = self.paint._replace(clip=_common(self.paint.clip, box))
        if is_group:
            paint = paint._replace(
                fill_opacity=1, stroke_opacity=1, group_opacity=paint.group_opacity * paint.fill_opacity
            )
        self.paint = paint

    def add_area(self, box: Rect, shade: float, opacity: float, image: bool = False) -> None:
        paint = self.paint
        solid = opacity * paint.group_opacity > OPAQUE_FROM and not paint.masked and not paint.shaped_clip
        opaque = solid and (not paint.blends or shade < DARK_UP_TO)
        self.areas.append(
            (*_common(box, paint.clip), 2 * len(self.rows) - 1, shade if solid else math.nan, opaque, image)
        )

    def render_image(self, name: str, stream: Any) -> None:
        if self.marks[-1].shown:
            box = apply_matrix_rect(self.ctm, (0, 0, 1, 1))
            self.shapes.append((*box, IMAGE, 0))
            masked = any(stream.get(key) for key in ("SMask", "Mask", "ImageMask", "IM"))
            self.add_area(box, math.nan, 0 if masked else self.paint.fill_opacity, image=True)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        state, subpaths = graphicstate, self._subpaths(path) if self.marks[-1].shown else []
        inner = lightness_of(state.ncolor, state.ncs.name) if fill else None
        outer = lightness_of(state.scolor, state.scs.name) if stroke else None
        boxes = list(map(_bounds, subpaths))
        for points, box in zip(subpaths, boxes, strict=True):
            shapes = list(styles.path_shapes(points, inner, outer))
            self.shapes += shapes
            if fill and shapes[0][4] != LINE:
                shade = shade_of(state.ncolor, state.ncs.name)
                whole = _fills_its_bounds(points, box) and not math.isnan(shade) and not _is_frame(box, boxes)
                self.add_area(box, shade, self.paint.fill_opacity * whole)
            if stroke and state.linewidth > styles.THIN:
                for ends in pairwise(points):
                    self._add_broad_stroke(_bounds(ends), state)

    def _add_broad_stroke(self, box: Rect, state: Any) -> None:
        left, bottom, right, top = box
        reach, level = state.linewidth / 2, top - bottom < right - left
        if min(right - left, top - bottom) < reach:
            wide = (
                (left, top - reach, right, bottom + reach)
                if level
                else (right - reach, bottom, left + reach, top)
            )
            self.add_area(wide, shade_of(state.scolor, state.scs.name), self.paint.stroke_opacity)

    def _subpaths(self, path: Any) -> list[list[styles.Point]]:
        subpaths: list[list[styles.Point]] = []
        for operator, *numbers in path:
            if operator == "m" or not subpaths:
                subpaths.append([])
            if operator == "h":
                subpaths[-1] += subpaths[-1][:1]
            for point in zip(numbers[::2], numbers[1::2], strict=True):
                subpaths[-1].append((*apply_matrix_pt(self.ctm, point), operator in "cvy"))
        return list(filter(None, subpaths))

    def render_string(self, textstate: Any, *rest: Any) -> None:
        self.mode = textstate.render
        super().render_string(textstate, *rest)

    def render_char(self, matrix: Any, font: Any, size: float, *rest: Any) -> float:
        scaling, rise, cid, space, state = rest
        advance = font.char_width(cid) * size * scaling
        if not self.marks[-1].shown:
            self.in_hidden_layer = True
            return advance
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = chr(UNKNOWN)
        box = apply_matrix_rect(matrix, (0, rise - 0.2 * size, advance, rise + 0.8 * size))
        a, b, c, d = (value * size for value in matrix[:4])
        place = *box, *apply_matrix_pt(matrix, (0, rise)), a, b, math.hypot(c, d)
        opacity = self.paint.fill_opacity * self.paint.group_opacity
        lightness = 1 - (1 - lightness_of(state.ncolor, space.name)) * opacity
        ink = lightness, opacity, shade_of(state.ncolor, space.name), self.mode
        for character in text:
            self.spaced, spaced = character.isspace(), self.spaced
            if not self.spaced:
                self.rows.append(
                    (
                        ord(character),
                        spaced,
                        *place,
                        styles.font_look(str(font.fontname)),
                        *ink,
                        *self.paint.clip,
                    )
                )
        return advance

    def shapes_in(self, frame: Frame) -> Floats:
        shapes = np.array(self.shapes, np.float32).reshape(-1, 6)
        shapes[:, :4] = frame.boxes(shapes[:, :4])
        return shapes

    def visible_glyphs(self, frame: Frame) -> tuple[Glyphs, bool]:
        """The glyphs that are seen, and whether any are covered or in a layer that is off."""
        rows = np.array(self.rows, np.float32).reshape(-1, 20)
        (codes, spaced), boxes, clips = rows.T[:2], frame.boxes(rows[:, 2:6]), frame.boxes(rows[:, 16:])
        x, y, across, up, sizes, looks, lightness, opacity, shades, modes = rows.T[6:16]
        looks = looks.astype(np.intp) | styles.ink_looks(lightness, opacity, modes.astype(np.intp))
        orders, turns = np.arange(len(rows)), frame.turns(across, up)
        glyphs = Glyphs(
            codes.astype(np.uint32),
            boxes,
            spaced > 0,
            orders,
            frame.points(x, y),
            sizes * frame.unit,
            turns,
            looks,
        )
        if not len(rows):
            return glyphs, self.in_hidden_layer
        points, painted = glyphs.ink_points(), np.array(self.areas).reshape(-1, 8)
        areas = visibility.Areas(
            frame.boxes(painted[:, :4]),
            painted[:, 4].astype(np.intp),
            painted[:, 5],
            painted[:, 6] > 0,
            painted[:, 7] > 0,
        )
        shown = ~visibility.clipped(points, clips)
        covered = shown & visibility.covered(glyphs, points, 2 * orders, shades, areas, math.prod(frame.size))
        return glyphs.only(shown & ~covered), self.in_hidden_layer or bool(covered.any())


def _bounds(points: Any) -> Rect:
    xs, ys, _ = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _common(box: Rect, other: Rect) -> Rect:
    return max(box[0], other[0]), max(box[1], other[1]), min(box[2], other[2]), min(box[3], other[3])


def _fills_its_bounds(points: list[styles.Point], box: Rect) -> bool:
    """True of a rectangle, also with round corners, and not of a triangle or an arrow."""
    doubled = sum(x0 * y1 - x1 * y0 for (x0, y0, _), (x1, y1, _) in pairwise([*points, points[0]]))
    return abs(doubled) / 2 > 0.8 * (box[2] - box[0]) * (box[3] - box[1])


def _is_frame(box: Rect, boxes: list[Rect]) -> bool:
    """Whether a subpath holds, or is held by, another of its path. Very many are taken for artwork."""
    return len(boxes) > MAX_SUBPATHS or any(
        other is not box and _common(box, other) in (box, other) for other in boxes
    )
