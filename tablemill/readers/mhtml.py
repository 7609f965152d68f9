"""A web page saved as one file (MHTML): a MIME message of the page, its frames and its style sheets."""

from __future__ import annotations

import email
import re
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from html import unescape
from urllib.parse import urljoin

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.limits import check_size
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers import html

_LINK = re.compile(rb"""<link\b([^<>]*?\bhref=["']([^"'<>]*)[^<>]*)>""", re.I)


def read(source: Source, options: ReadOptions) -> Reading:
    message = email.message_from_bytes(source.data.lstrip(b"\xef\xbb\xbf"))
    pages = list(pages_in(message, source.url))
    if not pages:
        raise DocumentError("unsupported", "a MIME message that holds no web page")
    reading = Reading.joined("mhtml", (html.read(page, options) for page in pages))
    if reading.grids:  # that a frame has no table is then no news
        reading.remarks = [remark for remark in reading.remarks if remark.cause == "hidden"]
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        reading.losses.append(Reason("truncated", "the file ends before its last part does"))
    return reading


def pages_in(message: Message, url: str | None) -> Iterator[Source]:
    """Each with its style sheets put in place of their links, since they may hide text."""
    parts = list(message.walk())
    sheets = {
        _location(part): _body(part).replace(b"</", rb"<\/")
        for part in parts
        if part.get_content_type() == "text/css"
    }
    size = 0

    def inlined(link: re.Match[bytes]) -> bytes:
        nonlocal size
        href = unescape(link[2].decode(errors="replace"))
        sheet = sheets.get(href) or sheets.get(_absolute(location, href))
        check_size(size := size + len(sheet or b""))
        return b"<style%s>%s</style>" % (link[1], sheet) if sheet else link[0]

    for part in parts:
        if part.get_content_type() in ("text/html", "application/xhtml+xml"):
            location = _location(part)
            base = location if location.startswith(("http:", "https:")) else url
            yield Source(_LINK.sub(inlined, _body(part)), base, part.get_content_charset())


def _location(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _body(part: Message) -> bytes:
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""


def _absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return href
