"""A readable PDF from one that was cut short, as crawls cut long files."""

from __future__ import annotations

import re
import zlib

_OBJECT = re.compile(rb"(?<!\d)(\d{1,9}) \d{1,5} obj\b")
_PAGE = re.compile(rb"/Type\s*/Page\b")
_CONTENTS = re.compile(rb"/Contents\s*\[?\s*(\d+)")
_PACKED = re.compile(rb"/Type\s*/ObjStm\b")
_FIRST = re.compile(rb"/First\s+(\d+)")
_STREAM = re.compile(rb"stream\r?\n")

MAX_UNPACKED = 64 * 2**20  # bytes from all of a file's object streams


def repaired(data: bytes) -> bytes | None:
    """The file's whole objects under a new page tree, or None if no page is left.

    The index and the page tree stand at the end of most files, and neither library opens one without them.
    """
    objects = _whole_objects(data)
    pages = [number for number, body in objects.items() if _is_page(body, objects)]
    if not pages:
        return None
    tree = max(objects) + 1
    kids = b" ".join(b"%d 0 R" % page for page in pages)
    objects[tree] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    objects[tree + 1] = b"<</Type/Catalog/Pages %d 0 R>>" % tree
    file, index = bytearray(b"%PDF-1.7\n"), [b"xref\n0 1\n0000000000 65535 f \n"]
    for number, body in objects.items():
        index.append(b"%d 1\n%010d 00000 n \n" % (number, len(file)))
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (tree + 2, tree + 1, len(file))
    return bytes(file) + b"".join(index) + trailer


def _dictionary(body: bytes) -> bytes:
    return body.partition(b"stream")[0]


def _is_page(body: bytes, objects: dict[int, bytes]) -> bool:
    contents = _CONTENTS.search(body) if _PAGE.search(_dictionary(body)) else None
    return contents is not None and int(contents[1]) in objects


def _whole_objects(data: bytes) -> dict[int, bytes]:
    objects, room = {}, MAX_UNPACKED
    for piece in data.split(b"endobj")[:-1]:
        if not (opening := _OBJECT.search(piece)):
            continue
        body = piece[opening.end() :]
        if not _PACKED.search(_dictionary(body)):
            objects[int(opening[1])] = body
        elif room > 0:
            unpacked = _unpacked(body, room)
            room -= sum(map(len, unpacked.values())) or room // 2
            objects.update(unpacked)
    return objects


def _unpacked(body: bytes, room: int) -> dict[int, bytes]:
    """The objects of an object stream: pairs of number and offset, then the objects themselves."""
    first, stream = _FIRST.search(body), _STREAM.search(body)
    if not first or not stream:
        return {}
    try:
        content = zlib.decompressobj().decompress(body[stream.end() :], room)
        pairs = list(map(int, content[: int(first[1])].split()))
    except (zlib.error, ValueError):
        return {}
    offsets = sorted(
        (int(first[1]) + offset, number) for number, offset in zip(pairs[::2], pairs[1::2], strict=False)
    )
    ends = [start for start, _ in offsets[1:]] + [len(content)]
    return {number: content[start:end] for (start, number), end in zip(offsets, ends, strict=False)}
