"""Paths, colours and font names as shapes and looks, the same for every source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tablemill.core.grid import BOLD, ITALIC
from tablemill.readers.pages.page import (
    BOX,
    CROSS,
    CURVE,
    FILL,
    HIDDEN,
    LINE,
    MATHS,
    PALE,
    SLASH,
    TEX_SYMBOLS,
    TICK,
    WEBDINGS,
    WHITE,
    WINGDINGS,
    WINGDINGS_2,
    WINGDINGS_3,
    ZAPF,
    Floats,
    Indexes,
    Rect,
)

Point = tuple[float, float, bool]  # x, y, and whether a curve leads to it
Shape = tuple[float, float, float, float, int, float]

THIN = 3.2  # points: the thickest bar that reads as a rule, not as a shaded area
STRAIGHT = 0.6  # points that a level or upright line may stray
MARK_SIZES = 4.0, 15.0  # points: from the smallest to the largest tick or check box
WHITE_FROM = 0.985
PALE_FROM = 0.65

_SHADES, _LOOKS_BY_SHADE = np.array([PALE_FROM, WHITE_FROM]), np.array([0, PALE, PALE | WHITE])
_LOOKS_BY_MODE = np.array([0, 0, BOLD, HIDDEN])  # filled, stroked, both, neither
_FONT_LOOKS = (
    (
        BOLD,
        re.compile(r"bold|black|heavy|demi|-medi(?!um)|[-.](?:bd|b|bi|sb)(?:it|cn)?(?:\+|$)|cmb|sfbx", re.I),
    ),
    (ITALIC, re.compile(r"ital|obli|[-.](?:bold|bd)?(?:it|i|bi)(?:\+|$)|cmti|sfti", re.I)),
    (ZAPF, re.compile(r"dingbat|zadb|monotype.?sorts", re.I)),
    (WINGDINGS, re.compile(r"wingdings(?!\W?[23])", re.I)),
    (WINGDINGS_2, re.compile(r"wingdings\W?2", re.I)),
    (WINGDINGS_3, re.compile(r"wingdings\W?3", re.I)),
    (TEX_SYMBOLS, re.compile(r"cmb?sy|cm.maths.symbols", re.I)),
    (WEBDINGS, re.compile(r"webdings|marlett", re.I)),
    (MATHS, re.compile(r"math|cm(?:mi|sy|ex)|[tp]x(?:mi|sy|ex)|msbm", re.I)),
)


@lru_cache(maxsize=1024)
def font_look(name: str) -> int:
    name = re.sub(r"^[A-Z]{6}\+", "", name)
    return sum(bit for bit, pattern in _FONT_LOOKS if pattern.search(name))


def ink_looks(lightness: Floats, opacity: Floats, modes: Indexes) -> Indexes:
    """The looks of text from its fill's lightness on white paper, its opacity and its rendering mode."""
    filled = _LOOKS_BY_SHADE[_SHADES.searchsorted(lightness)] | (opacity == 0) * HIDDEN
    modes = modes & 3  # modes 4 to 7 paint as 0 to 3 do, and also clip
    return np.where(modes, _LOOKS_BY_MODE[modes], filled)


def _mark(points: Sequence[Point], box: Rect, fill: float | None, stroke: float | None) -> int | None:
    """The kind of mark that a small path is, told by which ninths of its bounds have points."""
    width, height = box[2] - box[0], box[3] - box[1]
    if min(width, height) < MARK_SIZES[0] or max(width, height) > MARK_SIZES[1]:
        return None
    places = [((x - box[0]) / width, (y - box[1]) / height) for x, y, _ in points]
    ninths = {(min(int(3 * x), 2), min(int(3 * y), 2)) for x, y in places}
    corners = {(0, 0), (0, 2), (2, 0), (2, 2)}
    if len(points) == 2:
        return SLASH
    if ninths == corners and len(points) == 5:
        hollow = stroke is not None and (fill is None or fill > WHITE_FROM)
        return BOX if hollow and min(width, height) > 6 and abs(width - height) < 2 else None
    if ninths == corners | {(1, 1)}:
        return CROSS
    foot = min(places, key=lambda place: place[1])[0]
    heights = [y for x, y in places if x < 0.1]
    is_tick = (
        (2, 2) in ninths and not ninths & {(2, 0), (0, 2)} and 0.15 < foot < 0.55 and min(heights) > 0.15
    )
    return TICK if is_tick else None


def path_shapes(points: Sequence[Point], fill: float | None, stroke: float | None) -> Iterator[Shape]:
    """The shapes of one subpath, given the lightness of its fill and of its stroke where it has them."""
    xs, ys, _ = zip(*points, strict=True)
    box = min(xs), min(ys), max(xs), max(ys)
    lightness = stroke if fill is None else fill
    if lightness is None:
        return
    if min(box[2] - box[0], box[3] - box[1]) <= THIN:
        yield *box, LINE, lightness if stroke is None else stroke
        return
    if mark := _mark(points, box, fill, stroke):
        yield *box, mark, lightness if stroke is None else stroke
        return
    sides, bent, straight = [], 0.0, 0.0
    for (x0, y0, _), (x1, y1, curved) in pairwise(points):
        across, up = abs(x1 - x0), abs(y1 - y0)
        if curved or (across > STRAIGHT and up > STRAIGHT):
            bent += across + up
        else:
            straight += across + up
            sides.append((x0, y0, x1, y1))
    if bent > straight / 2:  # more than round corners
        yield *box, CURVE, lightness if stroke is None else stroke
        return
    if fill is not None:
        yield *box, FILL, fill
    if stroke is not None:
        for x0, y0, x1, y1 in sides:
            yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1), LINE, stroke
