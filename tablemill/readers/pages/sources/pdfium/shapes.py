"""A page's rules, shading and artwork from PDFium."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.graphics import styles
from tablemill.readers.pages.page import CURVE, FILL, IMAGE, LINE, Floats, Indexes
from tablemill.readers.pages.sources.pdfium import calls

MAX_SEGMENTS = 20_000  # read on one page; beyond them it is a drawing, and bounds describe it well enough
SMALL_PATH = 20  # points
MAX_MARK_SEGMENTS = 30  # a small path with more is a letter in outline, not a tick
MAX_SMALL_PATHS = 3000


def shapes_of(objects: list[calls.Handle]) -> Floats:
    """The shapes of a page's or a form's objects, in its own space."""
    by_type: list[list[calls.Handle]] = [[] for _ in range(raw.FPDF_PAGEOBJ_FORM + 1)]
    for item, kind in zip(objects, calls.object_types(objects), strict=True):
        by_type[kind].append(item)
    parts = [np.zeros((0, 6), np.float32)]
    if paths := by_type[raw.FPDF_PAGEOBJ_PATH]:
        parts += _path_shapes(paths)
    if images := by_type[raw.FPDF_PAGEOBJ_IMAGE] + by_type[raw.FPDF_PAGEOBJ_SHADING]:
        parts.append(_shapes(calls.object_bounds(images), IMAGE, 0))
    if forms := by_type[raw.FPDF_PAGEOBJ_FORM]:
        parts += map(_form_shapes, forms, calls.form_counts(forms), calls.object_matrices(forms).T)
    return np.concatenate(parts)


def _shapes(bounds: Floats, kinds: Indexes | int, lightness: Floats | float) -> Floats:
    columns = np.empty((6, bounds.shape[1]), np.float32)
    columns[:4], columns[4], columns[5] = bounds, kinds, lightness
    return columns.T


def _form_shapes(form: calls.Handle, count: int, matrix: Floats) -> Floats:
    shapes = shapes_of(list(calls.form_objects(map(ctypes.c_ulong, range(count)), form)))
    one, other = (
        corner @ matrix[:4].reshape(2, 2) + matrix[4:] for corner in (shapes[:, :2], shapes[:, 2:4])
    )
    shapes[:, :2], shapes[:, 2:4] = np.minimum(one, other), np.maximum(one, other)
    return shapes


def _path_shapes(paths: list[calls.Handle]) -> list[Floats]:
    """Most paths are one bar or one filled rectangle, which their bounds describe. The rest are traced."""
    bounds = calls.object_bounds(paths)
    filled, stroked = calls.draw_modes(paths).astype(bool)
    counts = np.fromiter(calls.segment_counts(paths), np.intp, len(paths))
    fills = inks = calls.lightness(calls.fill_colours(paths))
    if np.count_nonzero(stroked):
        inks = np.where(stroked, calls.lightness(calls.stroke_colours(paths)), fills)
    widths, heights = bounds[2:] - bounds[:2]
    thin = np.minimum(widths, heights) <= styles.THIN
    plain = (counts <= 5) & (thin | (~stroked & (counts == 5)))
    shapes = _shapes(bounds, np.where(thin, LINE, np.where(plain, FILL, CURVE)), inks)
    kept = filled | stroked
    small = np.maximum(widths, heights) < SMALL_PATH
    clutter = small & (thin | (counts > MAX_MARK_SEGMENTS) | (np.count_nonzero(small) > MAX_SMALL_PATHS))
    traced = (kept & ~(plain | clutter) & (counts > 0)).nonzero()[0]
    found: list[styles.Shape] = []
    if len(traced):
        traced = traced[counts[traced].cumsum() <= MAX_SEGMENTS]
        kept[traced] = False
        for index, points in _subpaths(paths, traced, counts[traced]):
            fill = fills.item(index) if filled[index] else None
            found += styles.path_shapes(points, fill, inks.item(index) if stroked[index] else None)
    return [shapes.compress(kept, axis=0), np.array(found, np.float32).reshape(-1, 6)]


def _subpaths(
    paths: list[calls.Handle], chosen: Indexes, counts: Indexes
) -> Iterator[tuple[int, list[styles.Point]]]:
    """Each subpath of the chosen paths, with its path's index. `counts` are their numbers of segments."""
    paths = [paths[index] for index in chosen.tolist()]
    segments = list(chain.from_iterable(map(calls.segments, map(range, counts.tolist()), paths)))
    kinds = np.fromiter(calls.segment_types(segments), np.intp, len(segments))
    kinds[counts.cumsum() - counts] = raw.FPDF_SEGMENT_MOVETO
    matrices = calls.object_matrices(paths).astype(np.float64).repeat(counts, axis=1)
    x, y = calls.segment_points(segments)
    xs, ys = (matrices[:2] * x + matrices[2:4] * y + matrices[4:]).tolist()
    points = list(zip(xs, ys, (kinds == raw.FPDF_SEGMENT_BEZIERTO).tolist(), strict=True))
    owners, starts = chosen.repeat(counts), (kinds == raw.FPDF_SEGMENT_MOVETO).nonzero()[0].tolist()
    for start, end in pairwise([*starts, len(points)]):
        yield owners.item(start), points[start:end]
