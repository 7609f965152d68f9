"""Which parts of a file are documents, and what is wrong with those that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from tablemill.archives.records import MAX_LINE_BYTES, Gap, Record, is_archive, read_records
from tablemill.archives.responses import declared_charset, decode_body, parse_response
from tablemill.archives.stream import Damage, Seekable, Unpacked
from tablemill.core.errors import DocumentError, Reason
from tablemill.core.formats import HEAD_BYTES, sniff
from tablemill.core.limits import MAX_DOCUMENT_BYTES, check_size

# Enough for any HTTP head, and the start of the body after it.
LOOK_BYTES = 2**17

ARCHIVE_NAME = re.compile(r"\.w?arc(\.gz)?(?:\?|$)", re.IGNORECASE)
# Scripts quote HTML and style sheets have commas, so here the declared type counts unless content belies it.
_CODE_TYPE = re.compile(r"script|css|json")
_DOCUMENT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<|%PDF|PK\x03\x04|\xd0\xcf\x11\xe0")
_WARC_TYPES = {"warcinfo", "request", "metadata", "revisit", "conversion", "continuation"}

_CUT_SHORT = Reason("truncated", "the file ends before the document does")


@dataclass(frozen=True, slots=True)
class Document:
    """A document's bytes and where they came from."""

    uri: str  # the file; with `archive_offset` and `sequence`, it makes the doc_id
    data: bytes = b""
    url: str | None = None
    charset: str | None = None  # as the server declared it
    fetched_at: datetime | None = None
    archive_offset: int | None = None
    sequence: int = 0  # among the documents at one offset, in an archive that was gzipped as a whole
    loss: Reason | None = None  # why `data` is not the whole of it
    failure: DocumentError | None = None  # why there is no `data`


class PassedOver(NamedTuple):
    """An archive record that can hold no table."""

    kind: str


def read_documents(file: Seekable, uri: str, start: int = 0) -> Iterator[Document | PassedOver]:
    """Everything in `file`, which begins `start` bytes into `uri`. Only a fault of `file` itself raises."""
    stream, is_records = _open(file, uri)
    itself = Document(uri, archive_offset=start or None)
    if not is_records:
        yield _whole_file(stream, itself)
        return
    has_documents = False
    for item in _numbered(_archive(stream, uri, start)):
        has_documents = has_documents or isinstance(item, Document)
        yield item
    if not has_documents:  # such as a WET file, given by mistake
        yield replace(itself, failure=DocumentError("unsupported", "none of its records can hold a table"))


def _open(file: Seekable, uri: str) -> tuple[Unpacked, bool]:
    """Whether to read it as an archive: also if its start is damaged, to keep the records after it."""
    stream = Unpacked(file)
    try:
        head = stream.peek(MAX_LINE_BYTES)
    except Damage:
        file.seek(0)
        return Unpacked(file), True
    if is_archive(head):
        return stream, True
    if head and (name := ARCHIVE_NAME.search(uri)) and sniff(head) is None:
        file.seek(0)
        return Unpacked(file, gzipped=bool(name[1])), True
    return stream, False


def _whole_file(stream: Unpacked, document: Document) -> Document:
    try:
        pieces = list(stream.pieces(MAX_DOCUMENT_BYTES + 1))
        check_size(sum(map(len, pieces)))
    except Damage:
        return replace(document, failure=DocumentError("corrupt", "its gzip stream is damaged"))
    except DocumentError as error:
        return replace(document, failure=error.with_traceback(None))
    return replace(document, data=b"".join(pieces), loss=_CUT_SHORT if stream.cut_short else None)


def _archive(stream: Unpacked, uri: str, start: int) -> Iterator[Document | PassedOver]:
    def damaged(offset: int, url: str | None = None) -> Document:
        error = DocumentError(
            "corrupt", "the archive is damaged or cut short here, up to its next good record"
        )
        return Document(uri, url=url, archive_offset=start + offset, failure=error)

    in_gap = False
    for record in read_records(stream):
        if isinstance(record, Gap):
            if not in_gap:
                yield damaged(record.offset)
            in_gap = True
            continue
        try:
            found = _examine(record, uri, start)
            record.finish()
        except Damage:
            in_gap = True
        else:
            in_gap = record.unread > 0
            if in_gap and isinstance(found, Document):
                yield replace(found, loss=_CUT_SHORT)
                continue
        stream.cut_short = stream.cut_short and not in_gap
        yield damaged(record.offset, record.url or None) if in_gap else found
    if stream.cut_short and not in_gap:
        yield damaged(stream.offset)


def _examine(record: Record, uri: str, start: int) -> Document | PassedOver:
    if record.kind not in ("response", "resource"):
        return PassedOver(record.kind if record.kind in _WARC_TYPES else "other")
    block = record.read(LOOK_BYTES)
    response = parse_response(block, record.content_type)
    if not 200 <= response.status < 300:
        return PassedOver("redirect" if 300 <= response.status < 400 else "http_error")
    body = block[response.body_start :]
    head = decode_body(body, response.encodings, HEAD_BYTES)[0][:HEAD_BYTES]
    if _CODE_TYPE.search(response.content_type) and not _DOCUMENT_START.match(head):
        return PassedOver("script_or_style")
    if record.url.startswith(("dns:", "metadata:")) or sniff(head) in (None, "image"):
        return PassedOver("other_content")

    data, sound, failure = b"", True, None
    try:
        check_size(len(body) + record.unread)
        data, sound = decode_body(body + record.read(record.unread), response.encodings, MAX_DOCUMENT_BYTES)
        check_size(len(data))
    except DocumentError as error:
        data, failure = b"", error.with_traceback(None)
    whole = sound and not record.truncated and response.status != 206
    return Document(
        uri,
        data,
        record.url or None,
        declared_charset(response.content_type),
        _moment(record.date),
        start + record.offset,
        loss=None if whole else Reason("truncated", "the crawler stored only a part of it"),
        failure=failure,
    )


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _numbered(items: Iterator[Document | PassedOver]) -> Iterator[Document | PassedOver]:
    offset, sequence = None, 0
    for item in items:
        if isinstance(item, Document):
            sequence = sequence + 1 if item.archive_offset == offset else 0
            offset = item.archive_offset
            item = replace(item, sequence=sequence) if sequence else item
        yield item
