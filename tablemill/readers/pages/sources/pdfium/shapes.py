"""A page's rules, shading and artwork from PDFium."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import CURVE, FILL, IMAGE, LINE, Floats, Indexes
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.pdfium.objects import Objects

MAX_SEGMENTS = 20_000  # read on one page; beyond them it is a drawing, and bounds describe it well enough
SMALL_PATH = 20  # points
MAX_MARK_SEGMENTS = 30  # a small path with more is a letter in outline, not a tick
MAX_SMALL_PATHS = 3000


def shapes_of(objects: Objects) -> tuple[Floats, Floats]:
    """A page's shapes in its own space, and in the same form the areas that it paints.

    Both have a seventh column: the index of the object.
    """
    shapes = areas = np.zeros((0, 7), np.float32)
    if len(paths := objects.of_kind(raw.FPDF_PAGEOBJ_PATH)):
        shapes, areas = _path_shapes(objects, paths)
    kinds = objects.kinds
    if len(images := ((kinds == raw.FPDF_PAGEOBJ_IMAGE) | (kinds == raw.FPDF_PAGEOBJ_SHADING)).nonzero()[0]):
        pictures = _shapes(objects.bounds(images), IMAGE, 0, images)
        shapes, areas = np.concatenate([shapes, pictures]), np.concatenate([areas, pictures])
    return shapes, areas


def _shapes(bounds: Floats, kinds: Indexes | int, lightness: Floats | float, indexes: Indexes) -> Floats:
    columns = np.empty((7, bounds.shape[1]), np.float32)
    columns[:4], columns[4], columns[5], columns[6] = bounds, kinds, lightness, indexes
    return columns.T


def _path_shapes(objects: Objects, indexes: Indexes) -> tuple[Floats, Floats]:
    """Most paths are one bar or one filled rectangle, which their bounds describe. The rest are traced."""
    paths, bounds = objects.take(indexes), objects.bounds(indexes)
    filled, stroked = calls.draw_modes(paths).astype(bool)
    counts = np.fromiter(calls.segment_counts(paths), np.intp, len(paths))
    fills = inks = calls.lightness(calls.fill_colours(paths))
    if np.count_nonzero(stroked):
        inks = np.where(stroked, calls.lightness(calls.stroke_colours(paths)), fills)
    widths, heights = bounds[2:] - bounds[:2]
    thin = np.minimum(widths, heights) <= styles.THIN
    plain = (counts <= 5) & (thin | (~stroked & (counts == 5)))
    whole = _shapes(bounds, np.where(thin, LINE, np.where(plain, FILL, CURVE)), inks, indexes)
    kept = filled | stroked
    small = np.maximum(widths, heights) < SMALL_PATH
    clutter = small & (thin | (counts > MAX_MARK_SEGMENTS) | (np.count_nonzero(small) > MAX_SMALL_PATHS))
    traced = (kept & ~(plain | clutter) & (counts > 0)).nonzero()[0]
    if not len(traced):
        return whole.compress(kept, axis=0), whole.compress(filled & ~thin, axis=0)

    broad = _broad_strokes(objects, indexes, traced[stroked[traced]])
    traced = traced[counts[traced].cumsum() <= MAX_SEGMENTS]
    kept[traced] = False
    found: list[tuple[float, ...]] = []
    for place, points in _subpaths(objects, indexes[traced], counts[traced]):
        path = traced.item(place)
        fill, stroke = fills.item(path) if filled[path] else None, inks.item(path) if stroked[path] else None
        found += [(*shape, indexes.item(path)) for shape in styles.path_shapes(points, fill, stroke)]
    pieces = np.array(found, np.float32).reshape(-1, 7)
    solid = (pieces[:, 4] != LINE) & filled[indexes.searchsorted(pieces[:, 6])]
    painted = kept & filled & ~thin
    painted[broad] = True
    return np.concatenate([whole[kept], pieces]), np.concatenate([whole[painted], pieces[solid]])


def _broad_strokes(objects: Objects, indexes: Indexes, chosen: Indexes) -> Indexes:
    """Those of the chosen paths whose pen is as broad as a marker's."""
    a, b = objects.matrices(indexes[chosen])[:2]
    broad: Indexes = chosen[
        calls.stroke_widths(objects.take(indexes[chosen]))[0] * np.hypot(a, b) > styles.THIN
    ]
    return broad


def _subpaths(objects: Objects, paths: Indexes, counts: Indexes) -> Iterator[tuple[int, list[styles.Point]]]:
    """Each subpath, with its path's place in `paths`. `counts` are the paths' numbers of segments."""
    segments = calls.handles(
        chain.from_iterable(map(calls.segments, map(range, counts.tolist()), objects.take(paths)))
    )
    kinds = np.fromiter(calls.segment_types(segments), np.intp, len(segments))
    kinds[counts.cumsum() - counts] = raw.FPDF_SEGMENT_MOVETO
    matrices = objects.matrices(paths).astype(np.float64).repeat(counts, axis=1)
    x, y = calls.segment_points(segments)
    xs, ys = (matrices[:2] * x + matrices[2:4] * y + matrices[4:]).tolist()
    points = list(zip(xs, ys, (kinds == raw.FPDF_SEGMENT_BEZIERTO).tolist(), strict=True))
    owners = np.arange(len(paths)).repeat(counts)
    starts = (kinds == raw.FPDF_SEGMENT_MOVETO).nonzero()[0].tolist()
    for start, end in pairwise([*starts, len(points)]):
        yield owners.item(start), points[start:end]
