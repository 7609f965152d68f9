"""Bytes to text, for the formats that are text."""

from __future__ import annotations

import re
from contextlib import suppress

from resiliparse.parse.encoding import detect_encoding
from w3lib.encoding import html_to_unicode

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""")


def declared_charset(content_type: str) -> str | None:
    charset = _CHARSET.search(content_type.lower())
    return charset[1] if charset else None


def decode(data: bytes, charset: str | None = None, *, is_html: bool = False) -> str:
    """As in a browser, a byte order mark outranks the server's `charset`, and a bad byte costs itself."""
    # A saved page is often UTF-8 under its old label. Escapes amid ASCII mark ISO-2022, which passes for it.
    if b"\x1b" not in data or not data.isascii():
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    label = charset or detect_encoding(data, from_html_meta=is_html)
    return html_to_unicode(f"text/html; charset={label}", data)[1]
