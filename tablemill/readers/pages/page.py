"""The page that both PDF libraries give, and the geometry of boxes.

A box is a row of left, top, right and bottom, in points from the top left corner of the page as it is shown.

A page's arrays are short, so its cost lies in the number of numpy calls and not in their length. That is why
the reader prefers `take`, `compress` and `count_nonzero`, which cost a fifth of 2-D indexing and `any`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indexes = NDArray[np.integer]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]  # rows of grey levels
Boxes = TypeVar("Boxes", bound=np.ndarray)  # in points, or in pixels
Rect = tuple[float, float, float, float]

# Bits of a glyph's look, beside the grid's BOLD and ITALIC.
HIDDEN = 1  # drawn without ink, as the text layer of a scan is
WHITE = 2
PALE = 4
MATHS = 64
# These say which font it has, of those that have pictures in the places of letters.
ZAPF, WINGDINGS, WINGDINGS_2, WINGDINGS_3, WEBDINGS = 8, 128, 256, 512, 1024
DINGBATS = ZAPF | WINGDINGS | WINGDINGS_2 | WINGDINGS_3 | WEBDINGS
TEX_SYMBOLS = 2048  # a font that has signs in the places of control codes

SLANTED = 4  # in place of a quarter turn: text at any other angle

# Kinds of shape.
LINE, FILL, CURVE, IMAGE, BOX, TICK, CROSS, SLASH = range(8)


INK_HEIGHT = 0.3  # ems above the baseline: the middle of a small letter

_UPWARDS = np.array([(0, -1), (1, 0), (0, 1), (-1, 0), (0, 0)], np.float32)  # for each turn, and SLANTED
_TRUE = np.ones(1, bool)


class Glyphs(NamedTuple):
    """A page's characters in drawing order, without its white space."""

    codes: Indexes  # Unicode
    boxes: Floats
    spaced: Flags  # a space character came before it
    runs: Indexes  # its row in the arrays below, which glyphs of one font on one baseline may share
    origins: Floats  # x and y of a point on the baseline
    sizes: Floats
    turns: Indexes  # quarter turns clockwise from upright, or SLANTED
    looks: Indexes

    def ink_points(self) -> Floats:
        """A point in the middle of each glyph's ink. Its box has the font's height, which may be far more."""
        points = centres(self.boxes)
        lines = self.origins + _UPWARDS[self.turns] * (INK_HEIGHT * self.sizes[:, None])
        for axis in (0, 1):
            across = (self.turns % 2 != axis) & (self.turns != SLANTED)
            if np.count_nonzero(across):
                places = lines[:, axis][self.runs]
                in_box = (places > self.boxes[:, axis]) & (places < self.boxes[:, axis + 2])
                np.putmask(points[:, axis], across[self.runs] & in_box, places)
        return points

    def only(self, kept: Flags) -> Glyphs:
        return self._replace(
            codes=self.codes[kept], boxes=self.boxes[kept], spaced=self.spaced[kept], runs=self.runs[kept]
        )


_NONE = np.zeros(0, np.intp)
NO_GLYPHS = Glyphs(
    _NONE.astype(np.uint32),
    np.zeros((0, 4), np.float32),
    _NONE.astype(bool),
    _NONE,
    np.zeros((0, 2), np.float32),
    _NONE.astype(np.float32),
    _NONE,
    _NONE,
)


class Field(NamedTuple):
    """A form field with what was entered in it."""

    box: Sequence[float]
    text: str


class Link(NamedTuple):
    box: Sequence[float]
    address: str


class TaggedTable(NamedTuple):
    """A table as the document's tags declare it: its cells on this page that have text."""

    boxes: Floats  # the bounds of the middles of each cell's glyphs
    lefts: Floats  # where each cell's text begins
    ranges: Indexes  # first row, first column, last row and last column
    styles: Indexes  # the grid's HEADING and HEADS_COLUMN
    continues: bool  # it has rows on an earlier page
    goes_on: bool  # and on a later one


@dataclass(slots=True)
class Page:
    width: float
    height: float
    glyphs: Glyphs
    shapes: Floats  # a box, a kind and a lightness from 0 to 1 in each row
    fields: list[Field]
    links: list[Link] = field(default_factory=list)
    has_hidden_text: bool = False  # covered, or in a layer that is off; it is not among the glyphs
    tags: list[TaggedTable] = field(default_factory=list)


class Document(Protocol):
    """An open PDF. Damage to the file or to one of its pages raises DocumentError."""

    page_count: int
    language: str

    def page(self, number: int) -> Page: ...

    def close(self) -> None: ...


@runtime_checkable
class Drawable(Protocol):
    def draw(self, number: int, box: Rect, scale: float) -> Pixels:
        """This part of a page, with `scale` pixels to a point."""


def turned(boxes: Boxes, turns: int) -> Boxes:
    """Boxes after the page is turned anticlockwise about the origin, which sets such text upright."""
    turns %= 4
    if not turns:
        return boxes
    signs = ((1, -1, 1, -1), (-1, -1, -1, -1), (-1, 1, -1, 1))[turns - 1]
    return boxes[..., ((1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2))[turns - 1]] * np.array(signs, boxes.dtype)


class View(NamedTuple):
    """A way to look at a page so that its text is upright and its tables begin on the left."""

    turn: int = 0
    mirrored: bool = False  # for right-to-left writing

    def of(self, boxes: Floats) -> Floats:
        return self._mirror(turned(boxes, self.turn))

    def back(self, boxes: Floats) -> Floats:
        return turned(self._mirror(boxes), -self.turn)

    def _mirror(self, boxes: Floats) -> Floats:
        return boxes[..., [2, 1, 0, 3]] * np.array([-1, 1, -1, 1], boxes.dtype) if self.mirrored else boxes


def bounds(boxes: np.ndarray) -> np.ndarray:
    left, top, right, bottom = boxes.T
    # On short arrays, argmin and argmax cost a third as much as min and max.
    return np.array([left[left.argmin()], top[top.argmin()], right[right.argmax()], bottom[bottom.argmax()]])


def group_bounds(boxes: Floats, starts: Indexes) -> Floats:
    """The bounds of each stretch of boxes that begins at one of `starts`."""
    return np.concatenate(
        [np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)], axis=1
    )


def moved_bounds(boxes: Sequence[Sequence[float] | None], move: Callable[[Floats], Floats]) -> list[Rect]:
    """The bounds of each box once its corners are moved."""
    corners = np.array(boxes, float).reshape(-1, 4)[:, [0, 1, 2, 1, 0, 3, 2, 3]]
    corners = move(corners.reshape(-1, 2)).reshape(-1, 4, 2).round(1)
    return list(map(tuple, np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1).tolist()))


def centres(boxes: Floats | Indexes) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:4]) / 2


def inside(points: Floats, box: Floats | Rect) -> Flags:
    x, y = points[:, 0], points[:, 1]
    return (x >= box[0]) & (x <= box[2]) & (y >= box[1]) & (y <= box[3])


def within(points: Floats, boxes: Floats) -> Flags:
    """For each point, whether each of the boxes holds it."""
    x, y = points[:, :1], points[:, 1:2]
    return (x >= boxes[:, 0]) & (x <= boxes[:, 2]) & (y >= boxes[:, 1]) & (y <= boxes[:, 3])


def touching(boxes: Floats, box: Floats | Rect, margin: float = 0) -> Flags:
    across = (boxes[:, 2] >= box[0] - margin) & (boxes[:, 0] <= box[2] + margin)
    return across & (boxes[:, 3] >= box[1] - margin) & (boxes[:, 1] <= box[3] + margin)


def clusters(values: Floats, gap: float | Floats) -> Indexes:
    """Number the values in rising order, with one number for those that follow within `gap`."""
    order = values.argsort(kind="stable")
    ranked = values[order]
    numbers, steps = np.empty(len(values), np.intp), np.zeros(len(values), np.intp)
    steps[1:] = ranked[1:] - ranked[:-1] > (gap[order[1:]] if isinstance(gap, np.ndarray) else gap)
    numbers[order] = steps.cumsum()
    return numbers


def starts_of(breaks: Flags) -> Indexes:
    """Where stretches begin, given whether there is a break after each item but the last."""
    return np.concatenate((_TRUE, breaks)).nonzero()[0]


def lengths_of(starts: Indexes, count: int) -> Indexes:
    ends = np.empty(len(starts), np.intp)
    ends[:-1], ends[-1:] = starts[1:], count
    return ends - starts


def middle(values: Floats) -> float:
    """A median, at a fraction of the cost of numpy's on short arrays."""
    parted, half = values.copy(), len(values) // 2
    parted.partition(half)
    return float(parted[half])
