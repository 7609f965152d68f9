"""Rare features that PDFium's interface does not report, found cheaply in a file's bytes."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from stringzilla import Str

MAX_UNPACKED = 64 * 2**20  # bytes from all of a file's object streams
PIECE = 2**14  # bytes given to zlib at once, since a stream's length may be stored elsewhere

_STREAM = re.compile(rb".{0,1000}?stream\r?\n", re.DOTALL)
_PATTERNS = (
    (b"/UserUnit", re.compile(rb"/UserUnit\s*+(?!1(?:\.0*)?\s*[/>])")),
    (b"/OFF", re.compile(rb"/OFF\b(?!\s*\[\s*\])")),
    (b"/OCMD", re.compile(b"")),  # a layer that depends on others may be off while they are all on
    (b"/NeedAppearances", re.compile(rb"/NeedAppearances\s*true")),
    (b"/Table", re.compile(rb"/Table\b")),
)


class Features(NamedTuple):
    may_have_user_unit: bool
    may_have_layer_off: bool
    needs_appearances: bool  # viewers draw the form's fields anew, so their stored pictures may be stale
    may_have_tagged_table: bool


def features_of(data: bytes) -> Features:
    found, readable = [False] * len(_PATTERNS), True
    for part in (data, *_object_streams(data)):
        if part is None:
            readable = False
            continue
        for index, (name, pattern) in enumerate(_PATTERNS):
            found[index] = found[index] or any(pattern.match(part, at) for at in _places(part, name))
    unit, off, dependent, stale, table = found
    return Features(unit or not readable, off or dependent or not readable, stale, table or not readable)


def _places(data: bytes, name: bytes) -> Iterator[int]:
    text, at = Str(data), -1
    while (at := text.find(name, at + 1)) >= 0:
        yield at


def _object_streams(data: bytes) -> Iterator[bytes | None]:
    """The streams in which dictionaries are packed, ending with None if one is encrypted or too large."""
    room = MAX_UNPACKED
    for at in _places(data, b"/ObjStm"):
        if not (opening := _STREAM.match(data, at)):
            continue
        inflater, pieces = zlib.decompressobj(), []
        try:
            for start in range(opening.end(), len(data), PIECE):
                pieces.append(inflater.decompress(data[start : start + PIECE]))
                room -= PIECE // 16 + len(pieces[-1])
                if inflater.eof or room < 0:
                    break
        except zlib.error:
            room = -1
        if room < 0:
            yield None
            return
        yield b"".join(pieces)
