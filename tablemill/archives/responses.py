"""An HTTP response as a crawler stored it."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from fastwarc.stream_io import BrotliReader, ZstdReader
from zlib_ng import zlib_ng

from tablemill.archives.stream import GZIP_MAGIC, InflateError

DECODE_BYTES = 2**12  # at a time, which is the most that is lost where a body breaks off

_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})")
_CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")
_GZIP_OR_ZLIB = 32 + zlib_ng.MAX_WBITS
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_FIELD = re.compile(rb"\n(content-type|content-encoding|transfer-encoding) *:([^\r\n]*)")


class Decoded(NamedTuple):
    data: bytes
    is_whole: bool


def _joined_chunks(body: bytes, limit: int) -> Decoded:
    """Crawlers often store no final chunk, so a body is whole unless it breaks off inside one."""
    chunks, at = [], 0
    while (head := _CHUNK_HEAD.match(body, at)) and (size := int(head[1], 16)):
        at = head.end() + size
        chunks.append(body[head.end() : at])
    return Decoded(b"".join(chunks), at <= len(body) and (bool(head) or not body[at:].strip()))


def _inflated(body: bytes, limit: int, wbits: int = _GZIP_OR_ZLIB) -> Decoded:
    """Bytes after the end of the stream are ignored, as browsers do, unless another gzip member begins."""
    decoded, inflater, at = bytearray(), zlib_ng.decompressobj(wbits), 0
    while at < len(body) and len(decoded) <= limit:
        if inflater.eof:
            if not body.startswith(GZIP_MAGIC, at):
                break
            inflater = zlib_ng.decompressobj(wbits)
        piece = body[at : at + DECODE_BYTES]
        try:
            decoded += inflater.decompress(piece)
        except InflateError:
            break
        at += len(piece) - len(inflater.unused_data)
    return Decoded(bytes(decoded), inflater.eof or len(decoded) > limit)


def _deflated(body: bytes, limit: int) -> Decoded:
    """Servers mean either a zlib stream or a bare one by "deflate"."""
    return _inflated(body, limit, _GZIP_OR_ZLIB if body.startswith(b"\x78") else -zlib_ng.MAX_WBITS)


def _streamed(kind: Callable[[io.BytesIO], Any], body: bytes, limit: int) -> Decoded:
    decoded = io.BytesIO()
    try:
        reader = kind(io.BytesIO(body))
        while decoded.tell() <= limit and (piece := reader.read(DECODE_BYTES)):
            decoded.write(piece)
    except OSError:
        return Decoded(decoded.getvalue(), False)
    return Decoded(decoded.getvalue(), True)


_DECODERS: dict[str, Callable[[bytes, int], Decoded]] = {
    "chunked": _joined_chunks,
    "gzip": _inflated,
    "x-gzip": _inflated,
    "deflate": _deflated,
    "br": partial(_streamed, BrotliReader),
    "zstd": partial(_streamed, ZstdReader),
}


class Response(NamedTuple):
    status: int
    content_type: str
    encodings: list[str]  # in the order in which they were applied
    body_start: int


def parse_response(block: bytes, content_type: str) -> Response:
    """A block with no status line is all body, as in `resource` records and HTTP/0.9."""
    if not (status := _STATUS.match(block)):
        return Response(200, content_type.lower(), [], 0)
    while True:  # informational heads, such as 100 Continue, come before the real one
        end = _END_OF_HEAD.search(block, status.end())
        body_start = end.end() if end else len(block)
        if not (status[1].startswith(b"1") and (following := _STATUS.match(block, body_start))):
            break
        status = following
    fields = dict(_FIELD.findall(block[status.end() : body_start].lower()))
    encodings = b"%s,%s" % (fields.get(b"content-encoding", b""), fields.get(b"transfer-encoding", b""))
    names = [name for name in map(str.strip, encodings.decode("latin-1").split(",")) if name in _DECODERS]
    return Response(
        int(status[1]), fields.get(b"content-type", b"").decode("latin-1").strip(), names, body_start
    )


def decode_body(body: bytes, encodings: list[str], limit: int) -> Decoded:
    """The body, stopping soon after `limit` bytes.

    A layer that fails at once is taken to be absent: many crawlers decode a body and keep its headers.
    """
    is_whole = True
    for encoding in reversed(encodings[-3:]):
        layer = _DECODERS[encoding](body, limit)
        if layer.data:
            body, is_whole = layer.data, is_whole and layer.is_whole
    return Decoded(body, is_whole)
