"""An image of print as glyphs and shapes, of which only the lines that are asked for are read."""

from __future__ import annotations

from itertools import cycle
from typing import NamedTuple

import numpy as np

from tablemill.core.grid import BOLD
from tablemill.readers.pages.page import NO_GLYPHS, Flags, Floats, Glyphs, centres, turned
from tablemill.readers.pages.sources.ocr.characters import COARSE, SHARP
from tablemill.readers.pages.sources.ocr.glyphs import as_glyphs, evened, evened_sizes, measure
from tablemill.readers.pages.sources.ocr.ink import find_ink
from tablemill.readers.pages.sources.ocr.lines import Line, find_lines, find_text_boxes
from tablemill.readers.pages.sources.ocr.straighten import EM, Straightened
from tablemill.readers.pages.sources.ocr.words import (
    UNREAD,
    read_opening,
    read_words,
    unread_words,
    without_stray_script,
)

# In ems.
SHORT_LINE = 4.0  # is read at once: it costs little, and most are cells
SAME_BASELINE = 0.14

SHARP_EDGE = 8.5  # times that the width of a stroke's edge goes into the height of its line
BOLD_STROKE = 1.22  # times the usual

_UNREAD, _OPENED, _READ = range(3)


class Text(NamedTuple):
    glyphs: Glyphs
    unsure: Floats  # the middles of the glyphs of words that may be misread
    illegible: Floats  # the boxes of ink that looks like text, but gave none


class Scan:
    """All measures are in points on the straightened page."""

    def __init__(self, straight: Straightened) -> None:
        frame = self.frame = straight.frame
        text_boxes = find_text_boxes(straight.image)
        ink = find_ink(straight.image, text_boxes)
        self._lines, dotted = find_lines(ink, text_boxes)
        self.shapes = np.concatenate([ink.shapes, dotted])
        self.shapes[:, :4] = frame.to_points(self.shapes[:, :4])
        self.boxes = frame.to_points(np.array([line.box for line in self._lines]).reshape(-1, 4))
        self._words = [unread_words(line, letter) for line, letter in zip(self._lines, cycle(UNREAD))]
        self._measures = list(map(measure, self._lines, self._words))
        self._treatments = COARSE if _is_coarse(self._lines) else SHARP
        self._states = np.full(len(self._lines), _UNREAD)
        self.read(np.array([line.mask.shape[1] < SHORT_LINE * EM for line in self._lines], bool))

    def read(self, whole: Flags, openings: Flags | bool = False) -> bool:
        """Read these lines, and the first words of those. Returns whether any was new."""
        wanted = np.where(whole, _READ, np.where(openings, _OPENED, _UNREAD))
        new = np.flatnonzero(wanted > self._states).tolist()
        for index in new:
            line, words = self._lines[index], self._words[index]
            if wanted[index] == _READ:
                words = read_words(line, self._treatments)
            else:
                words = read_opening(line, self._treatments, words)
            self._words[index] = words
            self._states[index] = _OPENED if words and words[-1].text[0] in UNREAD else _READ
            self._measures[index] = measure(line, words)
        return bool(new)

    def unread_in(self, text: str) -> Flags:
        """The lines whose stand-in letters are in this text."""
        letters = set(text)
        return np.array([bool(words) and words[-1].text[0] in letters for words in self._words], bool) & (
            self._states != _READ
        )

    def text(self) -> Text:
        kept = [index for index, words in enumerate(self._words) if words]
        illegible = np.delete(self.boxes, kept, axis=0)
        if not kept:
            return Text(NO_GLYPHS, np.zeros((0, 2)), illegible)
        lines = [self._lines[index] for index in kept]
        turns = np.array([line.turn for line in lines])
        corners = np.array([turned(line.box, line.turn)[:2] - line.margin for line in lines])
        baselines, sizes, strokes = np.array([self._measures[index] for index in kept]).T
        sizes = evened_sizes(sizes)
        baselines = evened(corners[:, 1] + baselines + turns * 1e5, SAME_BASELINE * sizes) - turns * 1e5
        weights = strokes / np.sqrt(sizes)
        looks = (weights > BOLD_STROKE * np.median(weights)) * BOLD
        order = np.lexsort((corners[:, 0], baselines, turns)).tolist()
        words = without_stray_script([word for index in order for word in self._words[kept[index]]])
        owners = np.repeat(order, [len(self._words[kept[index]]) for index in order])
        spans = np.array([(word.left, word.right) for word in words]) + corners[owners, :1]
        glyphs = as_glyphs(words, spans, baselines[owners], sizes[owners], turns[owners], looks[owners])
        in_points = glyphs._replace(
            boxes=self.frame.to_points(glyphs.boxes),
            origins=self.frame.to_points(np.tile(glyphs.origins, 2))[:, :2],
            sizes=(glyphs.sizes / self.frame.scale).astype(np.float32),
        )
        unsure = np.array([not word.sure for word in words])[glyphs.runs]
        return Text(in_points, centres(in_points.boxes[unsure]), illegible)


def _is_coarse(lines: list[Line]) -> bool:
    """Whether the edges of the strokes are soft, as when an image with few pixels is enlarged."""
    slopes = [
        abs(np.diff(line.pixels().astype(np.int16))).max() / 255 * line.height
        for line in lines[:: len(lines) // 30 + 1]
    ]
    return bool(slopes and np.median(slopes) < SHARP_EDGE)
