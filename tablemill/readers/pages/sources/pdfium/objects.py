"""A page's objects as one list in drawing order, with those inside form objects in their places."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import Floats, Indexes
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.visibility import UNCLIPPED

TEXT, FORM = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM

_NO_CLIP = (*UNCLIPPED, 1.0)
_IDENTITY = np.array([1, 0, 0, 1, 0, 0], np.float32)
_NAME = (ctypes.c_ushort * 16)()


class Objects:
    """Methods take the indexes of objects. Boxes and matrices have a column for each, in the page's space."""

    def __init__(self, page: Any) -> None:
        self._stretches: list[tuple[Indexes, list[Any], Indexes, int]] = []
        self._count = 0
        self._matrices = [_IDENTITY]
        self._forms = [(-1, 0)]  # each one's index and owner; the first stands for the page
        self._add(calls.page_objects(range(raw.FPDFPage_CountObjects(page)), calls.as_argument(page)), 0)
        addresses, handles, kinds, owners = zip(*self._stretches, strict=True)
        self._addresses, self.kinds = np.concatenate(addresses), np.concatenate(kinds)
        self.handles = np.fromiter(chain.from_iterable(handles), object, self._count)
        self.owners = np.array(owners).repeat(list(map(len, kinds)))  # places in the lists of forms
        self.has_forms = len(self._forms) > 1

    def _add(self, found: Iterable[int], owner: int) -> None:
        """Add these objects of one form or of the page, and after each form among them, its own."""
        addresses = list(found)
        handles, places = calls.handles(addresses), np.fromiter(addresses, np.uintp, len(addresses))
        kinds, start = np.fromiter(calls.object_types(handles), np.intp, len(handles)), 0

        def extend(part: slice) -> None:
            self._stretches.append((places[part], handles[part], kinds[part], owner))
            self._count += len(kinds[part])

        if forms := (kinds == FORM).nonzero()[0].tolist():
            chosen = [handles[index] for index in forms]
            matrices = _composed(calls.object_matrices(chosen), self._matrices[owner][:, None])
            for index, count, matrix in zip(forms, calls.form_counts(chosen), matrices.T, strict=True):
                extend(slice(start, start := index + 1))
                self._forms.append((self._count - 1, owner))
                self._matrices.append(matrix)
                inner = calls.form_objects(map(ctypes.c_ulong, range(count)), handles[index])
                self._add(inner, len(self._forms) - 1)
        extend(slice(start, None))

    def of_kind(self, kind: int) -> Indexes:
        return (self.kinds == kind).nonzero()[0]

    def take(self, indexes: Indexes) -> list[Any]:
        handles: list[Any] = self.handles[indexes].tolist()
        return handles

    def at(self, addresses: Indexes) -> Indexes:
        """The indexes of the objects at these addresses."""
        order = self._addresses.argsort()
        return order.take(self._addresses[order].searchsorted(addresses), mode="clip")

    def bounds(self, indexes: Indexes) -> Floats:
        return self._placed(calls.object_bounds(self.take(indexes)), indexes)

    def matrices(self, indexes: Indexes) -> Floats:
        matrices: Floats = calls.object_matrices(self.take(indexes))
        return _composed(matrices, self._outer(indexes)) if self.has_forms else matrices

    def fills(self, indexes: Indexes) -> Floats:
        """Red, green, blue and opacity from 0 to 255. A form's opacity applies to all that it holds."""
        colours: Floats = calls.fill_colours(self.take(indexes)).astype(np.float32)
        if self.has_forms:
            opacities = [1.0]
            own = calls.fill_colours(self.take(self._form_indexes))
            for (_, owner), opacity in zip(self._forms[1:], own[3].tolist(), strict=True):
                opacities.append(opacities[owner] * (opacity / 255 or 1))  # 0 is also PDFium's "unknown"
            colours[3] *= np.array(opacities)[self.owners[indexes]]
        return colours

    def clips(self, indexes: Indexes) -> Floats | None:
        """The bounds of each object's clip and the share of them that it fills, or None if none has one."""
        own = self._own_clips(indexes)
        outer = self._own_clips(self._form_indexes) if self.has_forms else None
        if outer is None:
            return own
        inherited = [np.array(_NO_CLIP)]
        for (_, owner), clip in zip(self._forms[1:], outer.T, strict=True):
            inherited.append(_common(inherited[owner], clip))
        clips = np.array(inherited).T[:, self.owners[indexes]]
        return clips if own is None else _common(own, clips)

    def marks(self, indexes: Indexes) -> Iterator[tuple[int, Any]]:
        """Each marked-content sequence around each object, with the object's index."""
        handles = self.take(indexes)
        for index, handle, count in zip(indexes.tolist(), handles, calls.mark_counts(handles), strict=True):
            for number in range(count):
                yield index, raw.FPDFPageObj_GetMark(ctypes.cast(handle, raw.FPDF_PAGEOBJECT), number)

    @cached_property
    def _form_indexes(self) -> Indexes:
        return np.array([index for index, _ in self._forms[1:]], np.intp)

    def _outer(self, indexes: Indexes) -> Floats:
        return np.array(self._matrices).T.take(self.owners[indexes], axis=1)

    def _placed(self, boxes: Floats, indexes: Indexes) -> Floats:
        if not self.has_forms:
            return boxes
        outer = self._outer(indexes)
        across, up = outer[:2] * boxes[::2, None], outer[2:4] * boxes[1::2, None]
        lows, highs = np.minimum(*across) + np.minimum(*up), np.maximum(*across) + np.maximum(*up)
        return np.concatenate([lows + outer[4:], highs + outer[4:]])

    def _own_clips(self, indexes: Indexes) -> Floats | None:
        """PDFium has already dropped a clip that is one rectangle around the whole object, as most are."""
        clips = calls.handles(calls.clips(self.take(indexes)))
        counts = np.fromiter(calls.clip_path_counts(clips), np.intp, len(clips))
        if (depth := counts.max(initial=0)) <= 0:
            return None
        boxes = np.array(_NO_CLIP, np.float32)[:, None].repeat(len(clips), axis=1)
        for number in range(depth):
            own = counts > number
            boxes[:, own] = _common(boxes[:, own], _clip_paths(list(compress(clips, own.tolist())), number))
        empty = (boxes[0] > boxes[2]) | (boxes[1] > boxes[3])
        boxes[:4] = self._placed(boxes[:4], indexes)
        boxes[2:4, empty] = boxes[:2, empty] - 1
        return boxes


def _clip_paths(clips: list[Any], number: int) -> Floats:
    """One of the paths of each clip. Objects under one path share its points, so it is read once."""
    firsts = list(map(calls.clip_segment, clips, repeat(number), repeat(0)))
    paths = dict(zip(firsts, clips, strict=True))
    place_of = dict(zip(paths, range(len(paths)), strict=True))
    measured = np.array([_clip_path(clip, number) for clip in paths.values()], np.float32)
    return measured.T.take(list(map(place_of.__getitem__, firsts)), axis=1)


def _clip_path(clip: Any, number: int) -> tuple[float, ...]:
    """Its bounds and the share of them that it fills. A path in pieces may have holes, so it gets 0."""
    places = range(calls.clip_segment_count(clip, number))
    segments = calls.handles(map(calls.clip_segment, repeat(clip), repeat(number), places))
    if not segments:
        return _NO_CLIP
    xs, ys = calls.segment_points(segments).tolist()
    left, bottom, right, top = min(xs), min(ys), max(xs), max(ys)
    in_pieces = raw.FPDF_SEGMENT_MOVETO in calls.segment_types(segments[1:-1])
    area = abs(sum((xs[at] + xs[at - 1]) * (ys[at] - ys[at - 1]) for at in places)) / 2
    return left, bottom, right, top, 0 if in_pieces else area / max((right - left) * (top - bottom), 1e-6)


def mark_name(mark: Any) -> str:
    size = ctypes.c_ulong()
    raw.FPDFPageObjMark_GetName(mark, _NAME, ctypes.sizeof(_NAME), size)
    return (
        bytes(_NAME)[: size.value - 2].decode("utf-16-le", "ignore")
        if size.value <= ctypes.sizeof(_NAME)
        else ""
    )


def _composed(inner: Floats, outer: Floats) -> Floats:
    a, b, c, d, e, f = inner
    return np.concatenate(
        [
            a * outer[:2] + b * outer[2:4],
            c * outer[:2] + d * outer[2:4],
            e * outer[:2] + f * outer[2:4] + outer[4:],
        ]
    )


def _common(boxes: Floats, others: Floats) -> Floats:
    return np.concatenate([np.maximum(boxes[:2], others[:2]), np.minimum(boxes[2:], others[2:])])
