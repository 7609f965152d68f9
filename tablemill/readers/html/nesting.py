"""Refuse markup that the parser would take far too long over, by an estimate from its tags."""

from __future__ import annotations

import re
from collections import Counter

from stringzilla import count

from tablemill.core.errors import DocumentError
from tablemill.core.limits import MAX_ELEMENTS, check_count

# The standard's parser takes time in proportion to tags times depth. Browsers stop nesting at 512.
MAX_DEPTH = 4096
# It also opens each unclosed formatting element again in every later paragraph.
MAX_REOPENED = 2_000_000
# A page with fewer tags than this, and fewer unclosed ones, parses quickly however it nests.
HARMLESS_TAGS, HARMLESS_UNCLOSED = 20_000, 1500

_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)"
    # Left out: elements that are void, or that the next of their kind closes.
    r"|<(?!/?(?:t[dh]|tbody|p|li|d[dt]|a|option|br|hr|wbr|img|input|meta|link|col|area|param|source)\b)"
    r"(/?[a-z][\w:-]*)",
    re.I | re.S,
)
_FORMATTING_OR_BLOCK = re.compile(
    r"<(/?)(b|big|code|em|font|i|s|small|strike|strong|tt|u)\b([^<>]*)|<(t[dh]\b)|<(?:p|li|div|d[dt])\b", re.I
)


def check_nesting(text: str, data: bytes) -> None:
    """`data` is the text in UTF-8."""
    tags = count(data, b"<")
    if tags > HARMLESS_TAGS:
        check_count(tags - count(data, b"</"), MAX_ELEMENTS, "elements")
        _check_depth(text)
    if tags > HARMLESS_UNCLOSED and tags - 2 * count(data, b"</") > HARMLESS_UNCLOSED:
        _check_reopening(text)


def _check_depth(text: str) -> None:
    """Estimate the nesting before the parser pays for it."""
    stack: list[str] = []
    counts: Counter[str] = Counter()

    def close_down_to(name: str) -> None:
        while stack[-1] != name:
            counts[stack.pop()] -= 1

    for _, tag in _TAG.findall(text):
        name = tag.lstrip("/").lower()
        if name == "tr":  # a row closes whatever the last one left open
            if counts["table"]:
                close_down_to("table")
        elif tag[:1] == "/":
            if counts[name]:
                close_down_to(name)
                counts[stack.pop()] -= 1
        elif name:
            stack.append(name)
            counts[name] += 1
            if len(stack) > MAX_DEPTH:
                raise DocumentError("too_large", f"its elements are nested over {MAX_DEPTH:,} deep")


def _check_reopening(text: str) -> None:
    unclosed: dict[str, dict[str, None]] = {}  # by name, the distinct attributes: the parser drops repeats
    reopened = 0
    for closes, name, attributes, cell in _FORMATTING_OR_BLOCK.findall(text):
        if cell:
            unclosed.clear()
        elif not name:
            reopened += sum(map(len, unclosed.values()))
        elif not closes:
            unclosed.setdefault(name.lower(), {})[attributes] = None
        elif opened := unclosed.get(name.lower()):
            opened.popitem()
    if reopened > MAX_REOPENED:
        raise DocumentError("too_large", f"its unclosed tags would make over {MAX_REOPENED:,} elements")
