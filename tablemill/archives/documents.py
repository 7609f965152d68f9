"""Which parts of a file are documents, and what is wrong with those that cannot be read."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import IO, NamedTuple

from tablemill.archives import zips
from tablemill.archives.records import MAX_LINE_BYTES, Gap, Record, is_archive, read_records
from tablemill.archives.responses import decode_body, parse_response
from tablemill.archives.stream import Damage, Seekable, Unpacked
from tablemill.core.errors import DocumentError, Reason
from tablemill.core.formats import HEAD_BYTES, ZIP_MAGIC, sniff
from tablemill.core.limits import MAX_DOCUMENT_BYTES, check_size
from tablemill.text.decoding import declared_charset
from tablemill.text.urls import public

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

    def __post_init__(self) -> None:
        """Ids, rows, messages and links are all made from these two, so here they lose their secrets."""
        object.__setattr__(self, "uri", public(self.uri))
        object.__setattr__(self, "url", self.url and public(self.url))


class PassedOver(NamedTuple):
    """An archive record that can hold no table."""

    kind: str


Items = Iterator[Document | PassedOver]


def read_documents(
    file: Seekable, uri: str, start: int = 0, url: str | None = None, charset: str | None = None
) -> Items:
    """Everything in `file`, which begins `start` bytes into `uri`. Only a fault of `file` itself raises.

    `url` and `charset` are what the server said, for a file on the web.
    """
    itself = Document(uri, url=url, charset=charset, archive_offset=start or None)
    return _numbered(_contents(file, itself, zips.Allowance()))


def _contents(file: Seekable, itself: Document, allowance: zips.Allowance) -> Items:
    stream, is_records = _open(file, itself.uri)
    if not is_records:
        if _is_zip(stream.peek(HEAD_BYTES)):
            yield from _members(stream.pieces(sys.maxsize), itself, allowance)
        else:
            yield _whole_file(stream, itself)
        return
    has_documents = False
    for item in _archive(stream, itself.uri, itself.archive_offset or 0):
        has_documents = has_documents or isinstance(item, Document)
        if isinstance(item, Document) and _is_zip(item.data):
            yield from _members([memoryview(item.data)], replace(item, data=b""), allowance)
        else:
            yield item
    if not has_documents:  # such as a WET file, given by mistake
        yield replace(itself, failure=DocumentError("unsupported", "none of its records can hold a table"))


def _is_worth_reading(head: bytes) -> bool:
    """Of a crawl's images, too few are tables to pay for OCR."""
    return sniff(head) not in (None, "image")


def _is_zip(head: bytes) -> bool:
    """Office files are ZIPs too, but they have a reader."""
    return head.startswith(ZIP_MAGIC) and sniff(head) is None


def _members(pieces: Iterable[memoryview], archive: Document, allowance: zips.Allowance) -> Items:
    """A member is named by its path after the archive's address: in a crawl, the address that was fetched."""
    is_crawled = archive.archive_offset is not None and archive.url is not None
    try:
        for name, content in zips.members(pieces, allowance):
            uri = archive.uri if is_crawled else f"{archive.uri}/{name}"
            url = f"{archive.url}/{name}" if is_crawled else None
            member = replace(archive, uri=uri, url=url, charset=None, loss=None)
            for item in _member(content, member, allowance):
                is_other = (
                    is_crawled
                    and isinstance(item, Document)
                    and item.data
                    and not _is_worth_reading(item.data)
                )
                yield PassedOver("other_content") if is_other else item
    except DocumentError as error:
        yield replace(archive, failure=DocumentError(*(archive.loss or error.reason)))
    except Damage:
        yield replace(archive, failure=DocumentError("corrupt", "its gzip stream is damaged"))


def _member(content: IO[bytes] | DocumentError, member: Document, allowance: zips.Allowance) -> Items:
    if isinstance(content, DocumentError):
        yield replace(member, failure=content)
        return
    try:
        with content:
            for item in _contents(content, member, allowance):
                if isinstance(item, Document):  # a gzip file is larger than its ZIP says
                    allowance.spend(max(len(item.data) - content.tell(), 0))
                yield item
    except zips.DAMAGE:
        yield replace(member, failure=zips.damaged_member())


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
    if record.url.startswith(("dns:", "metadata:")) or not (_is_worth_reading(head) or _is_zip(head)):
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


def _numbered(items: Items) -> Items:
    """Tells apart the documents that share a place, as two members of one name do."""
    offset, seen = None, Counter[str]()
    for item in items:
        if isinstance(item, Document):
            if item.archive_offset != offset and item.uri in seen:
                del seen[item.uri]
            offset, sequence = item.archive_offset, seen[item.uri]
            seen[item.uri] += 1
            item = replace(item, sequence=sequence) if sequence else item
        yield item
