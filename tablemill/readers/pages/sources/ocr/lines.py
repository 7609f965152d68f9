"""Ink to lines: stretches of text with no wide gap or rule in them, each with its own upright pixels.

The detector says where text runs, but it joins cells and misses lone digits and dashes. So the ink has
the last word on where a line begins and ends, and ink that the detector missed makes lines of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import cv2
import numpy as np

from tablemill.readers.pages.page import CURVE, LINE, Flags, Floats, Indexes, Pixels, bounds, centres, turned
from tablemill.readers.pages.sources.ocr import networks
from tablemill.readers.pages.sources.ocr.ink import Ink, as_shapes
from tablemill.readers.pages.sources.ocr.straighten import EM, block, components, scaled

DETECTOR_EM = 12  # pixels; with fewer it runs close lines together
UNCLIP = 1.5  # the detector marks a line's box shrunk by this times its area over its perimeter
LONG = 1.8  # times its thickness, for a box to show which way its text runs
SAMPLE_LINES = 16  # that say which way is up

# In ems.
SIDE_REACH = 0.7  # past a detected box, for a sign or a bracket that it left out
LINE_GAP = 0.9  # the least that parts two lines
TYPED_POINT = 0.22, 1.0  # a typewriter leaves at least so much before a decimal point, and at most after it
SAME_LINE = 0.3
LOWEST_LETTER = 0.36
SIDEWAYS_WORD = 2.2
DOT, DOT_GAP = 0.26, 0.6
STRAY_HEIGHTS, LONGEST_STRAY = (0.45, 1.3), 4.0
DASHES = 0.22, 1.3  # from a hyphen to the longest
SMALLEST_ART = 2.0
MARGIN = 0.2

SPECK = 5  # pixels
LEADER_DOTS = 6

_LOOSE, _NOT_TEXT = -1, -2


@dataclass(frozen=True, slots=True)
class Line:
    box: Floats  # of its ink, in the image
    turn: int  # quarter turns clockwise from upright
    strength: Pixels  # upright, with a margin, and without other lines' ink
    mask: Flags
    margin: int
    stray: bool  # the detector did not see it

    @property
    def height(self) -> int:
        return len(self.mask) - 2 * self.margin

    def pixels(self) -> Pixels:
        """Dark on white, as the networks want it."""
        return ~cv2.convertScaleAbs(self.strength, alpha=255 / max(int(self.strength.max()), 1))

    def flipped(self) -> Line:
        return replace(
            self, turn=self.turn + 2, strength=self.strength[::-1, ::-1], mask=self.mask[::-1, ::-1]
        )


def find_text_boxes(image: Pixels) -> Indexes:
    small = scaled(image, DETECTOR_EM / EM)
    _, cores, areas = components(networks.detect(small))
    sides = cores[:, 2:] - cores[:, :2]
    growth = UNCLIP * areas / (2 * sides.sum(axis=1))
    boxes = (cores + np.outer(growth, (-1, -1, 1, 1)))[sides.min(axis=1) > 1] * (EM / DETECTOR_EM)
    return boxes.round().astype(int).clip(0, image.shape[::-1] * 2)


def find_lines(ink: Ink, text_boxes: Indexes) -> tuple[list[Line], Floats]:
    """The lines, and as shapes the dotted rules and the artwork that are left."""
    labels, marks, areas = components(ink.mask)
    sides = text_boxes[:, 2:] - text_boxes[:, :2]
    level, upright = sides[:, 0] > LONG * sides[:, 1], sides[:, 1] > LONG * sides[:, 0]
    main = int(sides[upright, 1].sum() > sides[level, 0].sum())
    # A lone 1 is long too, so text runs across the page's own way only where it is a word at least.
    turns = np.where((upright, level)[main] & (sides.max(axis=1) > SIDEWAYS_WORD * EM), 1 - main, main)
    text_boxes, turns = _joined(text_boxes, turns)
    owners = _owners(marks, text_boxes, turns)
    dotted = _rows_of_dots(turned(marks, main))
    owners[np.concatenate([np.flatnonzero(areas < SPECK), *dotted])] = _NOT_TEXT
    cutter = _Cutter(ink, labels, marks, np.append(False, areas >= SPECK))
    lines: list[Line] = []
    for index, (box, turn) in enumerate(zip(text_boxes, turns.tolist(), strict=True)):
        own = np.flatnonzero(owners == index)
        if len(_stacked(turned(marks[own], turn))) > 1:  # the detector ran close lines together
            turn = main if len(_stacked(turned(marks[own], main))) > 1 else turn
        for row in _stacked(turned(marks[own], turn)):
            lines += cutter.lines(own[row], turn, box)
    loose = np.flatnonzero(owners == _LOOSE)
    for group in _strays(turned(marks[loose], main)):
        lines += cutter.lines(loose[group], main, None)
    rules = _without_leaders(np.array([bounds(marks[row]) for row in dotted]).reshape(-1, 4), lines, main)
    art = marks[loose][(marks[loose, 2:] - marks[loose, :2]).min(axis=1) > SMALLEST_ART * EM]
    upright_lines = [_right_way_up([line for line in lines if line.turn == turn]) for turn in (0, 1)]
    return list(chain(*upright_lines)), np.concatenate([as_shapes(rules, LINE, 0), as_shapes(art, CURVE, 0)])


def _joined(text_boxes: Indexes, turns: Indexes) -> tuple[Indexes, Indexes]:
    """With boxes that meet end to end as one. The detector may part a number at its point or comma."""
    boxes, kept = text_boxes.copy(), np.ones(len(text_boxes), bool)
    for index in boxes[np.arange(len(boxes)), turns].argsort().tolist():
        along, own = turns[index], boxes[index]
        in_line = abs(boxes[:, 1 - along :: 2] - own[1 - along :: 2]).max(axis=1) < SAME_LINE * EM
        meets = (boxes[:, along] < own[along]) & (boxes[:, along + 2] > own[along] - SAME_LINE * EM)
        for before in np.flatnonzero(kept & in_line & meets & (turns == along))[:1].tolist():
            boxes[before], kept[index] = bounds(boxes[[before, index]]), False
    return boxes[kept], turns[kept]


def _owners(marks: Indexes, text_boxes: Indexes, turns: Indexes) -> Indexes:
    """For each mark the box whose middle line is nearest, or _LOOSE."""
    owners, nearest = np.full(len(marks), _LOOSE), np.full(len(marks), np.inf)
    middles, sides = centres(marks).T, (marks[:, 2:] - marks[:, :2]).T
    for index, (box, along) in enumerate(zip(text_boxes, turns.tolist(), strict=True)):
        across = 1 - along
        thickness = box[across + 2] - box[across]
        off = abs(middles[across] - (box[across] + box[across + 2]) / 2)
        beyond = np.maximum(box[along] - middles[along], middles[along] - box[along + 2]).clip(0)
        distances = off + beyond
        own = (off < thickness / 2 + 0.1 * EM) & (beyond < SIDE_REACH * EM) & (distances < nearest)
        own &= sides[across] < 2.2 * thickness
        owners[own], nearest[own] = index, distances[own]
    return owners


def _stacked(marks: Indexes) -> list[Indexes]:
    """The marks of each row. Dots and accents go with the nearest row of letters."""
    letters = marks[marks[:, 3] - marks[:, 1] > LOWEST_LETTER * EM]
    letters = letters[letters[:, 1].argsort()]
    bottoms = np.maximum.accumulate(letters[:-1, 3])
    borders = ((bottoms + letters[1:, 1]) / 2)[bottoms <= letters[1:, 1]]
    rows = borders.searchsorted(centres(marks)[:, 1])
    return [np.flatnonzero(rows == row) for row in range(len(borders) + 1)]


def _chains(marks: Indexes, chosen: Flags, gap: float) -> list[Indexes]:
    """Groups of the chosen marks that follow each other along a line with less than `gap` ems between."""
    indexes = np.flatnonzero(chosen)
    if not len(indexes):
        return []
    reach = round(gap * EM / 2)
    boxes = marks[indexes] - np.tile(marks[indexes, :2].min(axis=0), 2) + (0, 0, 2 * reach, 1)
    canvas = np.zeros(boxes[:, 2:].max(axis=0)[::-1], np.uint8)
    for left, top, right, bottom in boxes.tolist():
        canvas[top:bottom, left:right] = 1
    numbers = components(canvas)[0][boxes[:, 1], boxes[:, 0]]
    order = np.lexsort((boxes[:, 0], numbers))
    return np.split(indexes[order], np.flatnonzero(np.diff(numbers[order])) + 1)


def _rows_of_dots(marks: Indexes) -> list[Indexes]:
    """The marks of each leader, and of each dotted or dashed rule."""
    widths, heights = (marks[:, 2:] - marks[:, :2]).T / EM
    rows = []
    for row in _chains(marks, (heights < DOT) & (widths < 2 * DOT), DOT_GAP):
        if len(row) >= LEADER_DOTS and np.ptp(centres(marks[row])[:, 1]) < DOT * EM:
            gaps = marks[row[1:], 0] - marks[row[:-1], 2]
            is_decimal_point = gaps[-1] > 1.5 * np.median(gaps) + 1  # as in `.... .25`
            rows.append(row[:-1] if is_decimal_point else row)
    return rows


def _strays(marks: Indexes) -> Iterator[Indexes]:
    """Groups of these marks that have the size of a short word or of a dash."""
    for group in _chains(marks, marks[:, 3] - marks[:, 1] < STRAY_HEIGHTS[1] * EM, SIDE_REACH):
        box = bounds(marks[group])
        width, height = (box[2:] - box[:2]) / EM
        is_word = STRAY_HEIGHTS[0] < height < STRAY_HEIGHTS[1] and width < LONGEST_STRAY
        if is_word or (height < DOT and max(1.7 * height, DASHES[0]) < width < DASHES[1]):
            yield group


def _without_leaders(dotted: Floats, lines: list[Line], turn: int) -> Floats:
    """Without the rows of dots that lead from text on their own line."""
    texts = np.array([line.box for line in lines]).reshape(-1, 4)
    places = centres(dotted)[:, 1 - turn, None]
    return dotted[~((texts[:, 1 - turn] < places) & (places < texts[:, 3 - turn])).any(axis=1)]


@dataclass(frozen=True, slots=True)
class _Cutter:
    ink: Ink
    labels: Indexes
    marks: Indexes
    solid: Flags  # by label: it is more than a speck

    def lines(self, own: Indexes, turn: int, text_box: Indexes | None) -> Iterator[Line]:
        """The lines that one box's marks make."""
        own = own[turned(self.marks[own], turn)[:, 0].argsort()]
        if not len(own):
            return
        marks = self.marks[own]
        if text_box is not None:  # a letter may touch one of the next line
            reach = text_box + np.array([-1, -1, 1, 1]) * EM // 6
            marks[:, 1 - turn :: 2] = marks[:, 1 - turn :: 2].clip(*reach[1 - turn :: 2])
        boxes, rules = turned(marks, turn), turned(self.ink.shapes[self.ink.shapes[:, 4] == LINE, :4], turn)
        _, top, _, bottom = bounds(boxes)
        crossing = (rules[:, 1] < (top + bottom) / 2) & (rules[:, 3] > (top + bottom) / 2)
        walls = np.sort(centres(rules[crossing & (rules[:, 2] - rules[:, 0] < EM)])[:, 0])
        gaps = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
        walled = np.diff(walls.searchsorted(centres(boxes)[:, 0])) > 0
        apart = gaps > LINE_GAP * max(bottom - top, 0.8 * EM)
        is_point = (boxes[1:-1, 2:] - boxes[1:-1, :2]).max(axis=1) < DOT * EM
        apart[1:] &= ~(is_point & (gaps[:-1] > TYPED_POINT[0] * EM) & (gaps[1:] < TYPED_POINT[1] * EM))
        breaks = np.flatnonzero(walled | apart) + 1
        for part in np.split(np.arange(len(own)), breaks):
            box = bounds(marks[part])
            if (box[2:] - box[:2]).max() > DOT * EM * 0.8 and (box[2:] > box[:2]).all():
                yield self._line(own[part], box, turn, text_box is None)

    def _line(self, own: Indexes, box: Indexes, turn: int, stray: bool) -> Line:
        margin = round(MARGIN * max(EM, box[3 - turn] - box[1 - turn]))
        margin = min(margin, *box[:2], *(self.labels.shape[::-1] - box[2:]))
        area = np.s_[box[1] - margin : box[3] + margin, box[0] - margin : box[2] + margin]
        mask = np.isin(self.labels[area], own + 1)
        near, others = (
            cv2.dilate(m.view(np.uint8), block(5, 5)) for m in (mask, self.solid[self.labels[area]] & ~mask)
        )
        strength = self.ink.strength[area] * (near >= others)
        return Line(
            box.astype(np.float32), turn, np.rot90(strength, turn), np.rot90(mask, turn), int(margin), stray
        )


def _right_way_up(lines: list[Line]) -> list[Line]:
    """Lines that run the same way, all turned over if most of them stand on their heads."""
    sample = sorted(lines, key=lambda line: -line.mask.shape[1] / max(line.mask.shape[0], EM))[:SAMPLE_LINES]
    votes = sum(
        networks.upside_down(line.pixels()) - networks.upside_down(line.flipped().pixels()) for line in sample
    )
    return [line.flipped() for line in lines] if votes > 0 else lines
