"""A page's text to the tree that a browser builds, and the facts that hold for the whole page."""

from __future__ import annotations

import re
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from tablemill.readers.html.css import WIDE_SCREEN
from tablemill.readers.html.elements import ARIA_TABLES, HEADINGS
from tablemill.readers.html.nesting import check_nesting

_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|div|span|a|b|i)((?:\s[^<>]*)?)/>")
_PAGE_START = re.compile(r"<!doctype|<html", re.I)
_TABLE_OR_END = re.compile(r"<table|</(?:table|body|html)", re.I)


def parse(text: str) -> LexborHTMLParser:
    if text.startswith("<?xml"):  # to an HTML parser, <script/> would swallow the rest of the page
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    data = text.encode(errors="replace")
    check_nesting(text, data)
    return LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)


def ends_inside_table(text: str) -> bool:
    """True of a page that was cut short. A mere fragment of HTML need not close anything."""
    if "</html" in text[-1024:].lower() or not _PAGE_START.search(text, 0, 1024):
        return False
    return [tag.lower() for tag in _TABLE_OR_END.findall(text)[-1:]] == ["<table"]


class Outline(NamedTuple):
    css: str  # that which is meant for a screen
    tables: list[LexborNode]  # by tag or by role, in order
    landmarks: list[LexborNode]  # the tables and the headings, in order


def outline(tree: LexborHTMLParser, with_aria: bool) -> Outline:
    """One pass over the whole tree. It removes scripts and styles, which are no one's text."""
    roles = [f"[role={role}]" for role in ARIA_TABLES if with_aria]
    sheets, tables, landmarks = [], {}, {}
    for node in tree.css(",".join(["script", "style", "table", *HEADINGS, *roles])):
        tag = node.tag
        if tag == "style" and _is_for_screen(node):
            sheets.append(node.text())
        if tag in ("script", "style"):
            node.decompose(recursive=False)
        else:
            landmarks[node.mem_id] = node  # one that two selectors match is given twice
            if tag not in HEADINGS:
                tables[node.mem_id] = node
    return Outline("\n".join(sheets), list(tables.values()), list(landmarks.values()))


def _is_for_screen(style: LexborNode) -> bool:
    is_fallback = style.parent is not None and style.parent.tag == "noscript"
    return not is_fallback and bool(WIDE_SCREEN.match(f"@media {style.attributes.get('media') or ''}"))


def language(tree: LexborHTMLParser) -> str:
    root = tree.root.attributes if tree.root else {}
    stated = root.get("lang") or root.get("xml:lang")
    if not stated and tree.head and (meta := tree.head.css_first('meta[http-equiv="content-language" i]')):
        stated = meta.attributes.get("content")
    return (stated or "").partition(",")[0].strip().replace("_", "-")
