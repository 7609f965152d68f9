"""A page's objects as one list in drawing order, with those inside form objects in their places."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from tablemill.readers.pages.page import Floats, Indexes
from tablemill.readers.pages.sources.pdfium import calls
from tablemill.readers.pages.sources.visibility import UNCLIPPED

TEXT, FORM = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM

_NAME = (ctypes.c_ushort * 16)()


class Objects:
    """Methods take the indexes of objects. Boxes and matrices have a column for each, in the page's space."""

    def __init__(self, page: Any) -> None:
        self.handles: list[calls.Handle] = []
        self._kinds: list[int] = []
        self._owners: list[int] = []  # for each object, its place in the lists of forms below
        self._clip_bounds: dict[int, tuple[float, ...]] = {}
        self._matrices = [np.array([1, 0, 0, 1, 0, 0], np.float32)]
        self._forms = [(-1, 0)]  # each one's index and owner; the first stands for the page
        self._add(
            list(calls.page_objects(range(raw.FPDFPage_CountObjects(page)), calls.as_argument(page))), 0
        )
        self.kinds, self.owners = np.array(self._kinds, np.intp), np.array(self._owners, np.intp)
        self.has_forms = len(self._forms) > 1

    def _add(self, handles: list[calls.Handle], owner: int) -> None:
        kinds, start = list(calls.object_types(handles)), 0
        forms = [index for index, kind in enumerate(kinds) if kind == FORM] if FORM in kinds else []
        if forms:
            chosen = [handles[index] for index in forms]
            matrices = _composed(calls.object_matrices(chosen), self._matrices[owner][:, None])
            for index, count, matrix in zip(forms, calls.form_counts(chosen), matrices.T, strict=True):
                self._extend(handles[start : index + 1], kinds[start : index + 1], owner)
                self._forms.append((len(self.handles) - 1, owner))
                self._matrices.append(matrix)
                inner = calls.form_objects(map(ctypes.c_ulong, range(count)), handles[index])
                self._add(list(inner), len(self._forms) - 1)
                start = index + 1
        self._extend(handles[start:], kinds[start:], owner)

    def _extend(self, handles: list[calls.Handle], kinds: list[int], owner: int) -> None:
        self.handles += handles
        self._kinds += kinds
        self._owners += [owner] * len(handles)

    def of_kind(self, kind: int) -> Indexes:
        return (self.kinds == kind).nonzero()[0]

    def take(self, indexes: Indexes) -> list[calls.Handle]:
        return list(map(self.handles.__getitem__, indexes.tolist()))

    def at(self, addresses: Indexes) -> Indexes:
        """The indexes of the objects at these addresses."""
        own = np.frombuffer(b"".join(self.handles), np.uintp)
        order = own.argsort()
        return order.take(own[order].searchsorted(addresses), mode="clip")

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
        """The bounds of what each object is clipped to, or None if none is clipped."""
        own = self._own_clips(indexes)
        outer = self._own_clips(self._form_indexes) if self.has_forms else None
        if outer is None:
            return own
        inherited = [np.array(UNCLIPPED)]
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
        clips = list(calls.clips(self.take(indexes)))
        counts = list(calls.clip_path_counts(clips))
        if max(counts, default=0) <= 0:
            return None
        boxes: list[tuple[float, ...]] = []
        for clip, count in zip(clips, counts, strict=True):
            if count > 1:
                lefts, bottoms, rights, tops = zip(
                    *(self._path_bounds(clip, n) for n in range(count)), strict=True
                )
                boxes.append((max(lefts), max(bottoms), min(rights), min(tops)))
            else:
                boxes.append(self._path_bounds(clip, 0) if count > 0 else UNCLIPPED)
        placed = self._placed(np.array(boxes, np.float32).T, indexes)
        empty = [left > right or bottom > top for left, bottom, right, top in boxes]
        placed[2:, empty] = placed[:2, empty] - 1
        return placed

    def _path_bounds(self, clip: calls.Handle, number: int) -> tuple[float, ...]:
        address = calls.clip_segment_address(clip, number, 0)  # objects under one path share its points
        if address not in self._clip_bounds:
            segments = calls.clip_segments(range(calls.clip_segment_count(clip, number)), clip, number)
            xs, ys = calls.segment_points(list(segments)).tolist()
            self._clip_bounds[address] = (min(xs), min(ys), max(xs), max(ys)) if xs else UNCLIPPED
        return self._clip_bounds[address]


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
