"""A page's text to the tree that a browser builds, and the facts that hold for the whole page."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from stringzilla import count

from tablemill.errors import DocumentError
from tablemill.readers.html.css import WIDE_SCREEN
from tablemill.readers.html.rows import ARIA_TABLES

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
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|div|span|a|b|i)((?:\s[^<>]*)?)/>")
_PAGE_START = re.compile(r"<!doctype|<html", re.I)
_TABLE_OR_END = re.compile(r"<table|</(?:table|body|html)", re.I)
_FOLDER = re.compile(r"(?:[^?#]*[^/?#])?/")


def parse(text: str) -> LexborHTMLParser:
    if text.startswith("<?xml"):  # to an HTML parser, <script/> would swallow the rest of the page
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    data = text.encode(errors="replace")
    tags = count(data, b"<")
    if tags > HARMLESS_TAGS:
        _check_depth(text)
    if tags > HARMLESS_UNCLOSED and tags - 2 * count(data, b"</") > HARMLESS_UNCLOSED:
        _check_reopening(text)
    return LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)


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


def ends_inside_table(text: str) -> bool:
    """True of a page that was cut short. A mere fragment of HTML need not close anything."""
    if "</html" in text[-1024:].lower() or not _PAGE_START.search(text, 0, 1024):
        return False
    return [tag.lower() for tag in _TABLE_OR_END.findall(text)[-1:]] == ["<table"]


class Outline(NamedTuple):
    css: str  # that which is meant for a screen
    tables: list[LexborNode]  # by tag or by role, in order


def outline(tree: LexborHTMLParser, with_aria: bool) -> Outline:
    """One pass over the whole tree. It removes scripts and styles, which are no one's text."""
    roles = [f"[role={role}]" for role in ARIA_TABLES if with_aria]
    sheets, tables = [], {}
    for node in tree.css(",".join(["script", "style", "table", *roles])):
        tag = node.tag
        if tag == "style" and _is_for_screen(node):
            sheets.append(node.text())
        if tag in ("script", "style"):
            node.decompose(recursive=False)
        else:
            tables[node.mem_id] = node  # one that two selectors match is given twice
    return Outline("\n".join(sheets), list(tables.values()))


def _is_for_screen(style: LexborNode) -> bool:
    is_fallback = style.parent is not None and style.parent.tag == "noscript"
    return not is_fallback and bool(WIDE_SCREEN.match(f"@media {style.attributes.get('media') or ''}"))


def language(tree: LexborHTMLParser) -> str:
    root = tree.root.attributes if tree.root else {}
    stated = root.get("lang") or root.get("xml:lang")
    if not stated and tree.head and (meta := tree.head.css_first('meta[http-equiv="content-language" i]')):
        stated = meta.attributes.get("content")
    return (stated or "").partition(",")[0].strip().replace("_", "-")


def base_url(tree: LexborHTMLParser, url: str | None) -> str:
    base = tree.head.css_first("base[href]") if tree.head else None
    return _join(url or "", (base.attributes["href"] or "").strip() if base else "")


def absolute_url(base: str, href: str) -> str | None:
    """None for a link that only runs a script. Joining is slow, so it is done once for each folder."""
    href = href.strip()
    if href == "#" or href[:11].lower() == "javascript:":
        return None
    start = href.rfind("/") + 1
    name = href[start:]
    folder = name[:1] != "." and _join_folder(base, href[:start])
    return folder + name if folder else _join(base, href)


@lru_cache(maxsize=1024)
def _join_folder(base: str, path: str) -> str | None:
    return _join(base, path) if _FOLDER.fullmatch(path) else None


@lru_cache(maxsize=1024)
def _join(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return href
