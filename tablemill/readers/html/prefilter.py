"""What a page's bytes tell before they are decoded or parsed. Most pages of a crawl need no more."""

from __future__ import annotations

import re

from stringzilla import find  # eight times as fast as `bytes.find` or a pattern's own search

from tablemill.core.errors import Reason
from tablemill.core.reading import Reading

SHELL_LENGTH = 200  # bytes; a page that a script fills has no more text than a notice and a few links
BUILT_BY_SCRIPT = Reason(
    "no_tables", "the page is built by script; save it from a browser to read its tables"
)

_TABLE_TAG = re.compile(rb"<table", re.I)
_TABLE_ROLE = re.compile(rb"""role=["']?(?:table|grid|treegrid)\b""")
_APPLICATION = re.compile(
    rb"""<(?:div[^<>]*id=["']?(?:root|app|__next|__nuxt)["']?>\s*</div>|app-root>\s*</)"""
)
_SHELL_SIGN = re.compile(
    rb"<(?:div|main) [^<>]*id=[^<>]*>\s*</|>\s*loading|(?:enable|requires) javascript", re.I
)
_TEXT_OR_UNSEEN = re.compile(rb"<(script|style|noscript|template|title|svg)\b|>\s*+[^<\s][^<]{0,255}")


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
    if has_script(markup) and _is_shell(markup):
        return BUILT_BY_SCRIPT
    return Reason("no_tables", "the page has no table element")


def has_script(data: bytes) -> bool:
    return find(_narrowed(data), b"<script") >= 0


def _is_shell(markup: bytes) -> bool:
    """Whether its body has no text, or little besides an empty container or a call for JavaScript."""
    at = body = max(find(markup, b"<body"), 0)
    length = 0
    while found := _TEXT_OR_UNSEEN.search(markup, at):
        at = found.end()
        if found[1]:
            at = find(markup, b"</" + found[1], at) % (len(markup) + 1)
        elif (length := length + len(found[0])) > SHELL_LENGTH:
            return bool(_APPLICATION.search(markup, body, at))
    return not length or bool(_APPLICATION.search(markup, body) or _SHELL_SIGN.search(markup, body))


def _narrowed(data: bytes) -> bytes:
    """With tags in ASCII, whatever the encoding."""
    return data.replace(b"\0", b"") if b"\0" in data else data


def _occurs(pattern: re.Pattern[bytes], start: bytes, markup: bytes) -> bool:
    """Whether the pattern matches at one of the places where `start` stands."""
    at = find(markup, start)
    while at >= 0 and not pattern.match(markup, at):
        at = find(markup, start, at + 1)
    return at >= 0
