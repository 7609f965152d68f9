"""What a page's bytes tell before they are decoded or parsed. Most pages of a crawl need no more."""

from __future__ import annotations

import re

from stringzilla import find  # eight times as fast as `bytes.find` or a pattern's own search

from tablemill.core.errors import Reason
from tablemill.core.reading import Reading

APPLICATION_REACH = 2048  # bytes; the element that a script fills is among the first of the body

_TABLE_TAG = re.compile(rb"<table", re.I)
_TABLE_ROLE = re.compile(rb"""role=["']?(?:table|grid|treegrid)\b""")
_EMPTY_APPLICATION = re.compile(
    rb"""<(?:div[^<>]*id=["']?(?:root|app|__next|__nuxt)["']?>\s*</div>|app-root>\s*</)"""
)


def without_tables(data: bytes) -> Reading | None:
    """The whole Reading of a page that cannot have a table, and None for any other."""
    markup = _narrowed(data)
    if _occurs(_TABLE_TAG, b"<t", markup) or _occurs(_TABLE_TAG, b"<T", markup) or has_table_role(markup):
        return None
    return Reading("html", remarks=[why_no_tables(markup)])


def has_table_role(data: bytes) -> bool:
    return _occurs(_TABLE_ROLE, b"role=", _narrowed(data))


def why_no_tables(data: bytes) -> Reason:
    markup = _narrowed(data)
    body = max(find(markup, b"<body"), 0)
    if _EMPTY_APPLICATION.search(markup, body, body + APPLICATION_REACH):
        return Reason("no_tables", "the page is built by script; save it from a browser to read its tables")
    return Reason("no_tables", "the page has no table element")


def _narrowed(data: bytes) -> bytes:
    """With tags in ASCII, whatever the encoding."""
    return data.replace(b"\0", b"") if b"\0" in data else data


def _occurs(pattern: re.Pattern[bytes], start: bytes, markup: bytes) -> bool:
    """Whether the pattern matches at one of the places where `start` stands."""
    at = find(markup, start)
    while at >= 0 and not pattern.match(markup, at):
        at = find(markup, start, at + 1)
    return at >= 0
