"""What a reader sees in one element: its text, with the marks, style, indent and link that go with it."""

from __future__ import annotations

import re
from collections.abc import Container

from selectolax.lexbor import LexborNode

from tablemill.core.grid import STACKED
from tablemill.readers.html.cascade import Cascade
from tablemill.readers.html.css import ems
from tablemill.readers.html.styles import GRID_BITS, LOWERED, PREFORMATTED, RAISED, SPOKEN, STRUCK, Attributes
from tablemill.text.marks import as_text, is_mark

_SPACE_EMS = {"\xa0": 0.25, "\u2002": 0.5, "\u2003": 1.0, "\u2007": 0.5, "\u2009": 0.2, "\u3000": 1.0}
# Hints for line breaking and direction.
_UNSEEN = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060]")
_BLANKS = " \n\t\r\f\xa0\xad\u202f\u2060\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x2010)))
_NOT_A_DESCRIPTION = re.compile(r"spacer|blank|pixel|image|\S*\.(?:gif|png|jpe?g|svg|webp)", re.I)
_BREAK = "\v"  # stands for the edge of a block until it is folded, like any white space
_STACKED_DIGITS = re.compile(r"\d[^\S\v]*+\v\s*+\d")
_REMARK = re.compile(r"\(\D*\)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CONTROLS = frozenset(("img", "input", "select", "svg"))
CONTEXT_CHARACTERS = 12  # of the text before a raised run, to tell a mark from an exponent


# Text, style, indent, marks and link. A named tuple would take as long to make as a plain cell does to read.
Content = tuple[str, int, float, str, str | None]
_NOTHING: Content = "", 0, 0.0, "", None
_Raised = dict[int, list[tuple[str, str | None]]]  # texts and links, by position among the parts of a text


def fold(text: str) -> str:
    if text.isalnum():
        return text
    folded = " ".join(text.split())
    if folded.isprintable():  # no hint is
        return folded
    return " ".join(_UNSEEN.sub("", folded).split()).strip("\ufeff ")


def read_content(  # noqa: C901
    parent: LexborNode, cascade: Cascade, style: int, skipped: Container[int] = (), marks_apart: bool = True
) -> Content:
    """`style` has the bits inside `parent`. Tables whose `mem_id` is in `skipped` are left out.

    This is one function because it runs for every node of every cell, where a call costs as much as the work.
    It keeps its own stack, since pages nest deeper than Python.
    """
    node = parent.first_child
    if node is None:
        return _NOTHING
    if node.next is None and (text := node.text_content) is not None:
        indent = _leading_ems(text, style) if text[:1].isspace() else 0.0
        return fold(text), style & GRID_BITS, indent, "", None  # a lone text is never a mark
    parts: list[str] = []
    raised: _Raised = {}
    struck: list[int] = []  # positions among the parts
    stack: list[tuple[LexborNode | None, int, float, str | None, bool]] = []
    shared_style = -1  # the bits that all the text has; negative until some is seen
    alternative = ""  # stands for the text where there is none
    outer_style, indent, first_indent, href, link = style, 0.0, 0.0, None, None
    while node is not None or stack:
        if node is None:
            node, style, indent, href, is_block = stack.pop()
            if is_block:
                parts.append(_BREAK)
            continue
        following, text = node.next, node.text_content
        if text is not None:
            if shared_style < 0 and text[:1].isspace():
                first_indent += _leading_ems(text, style)
            if style & RAISED:
                _add_raised(text, href, parts, raised)
            else:
                parts.append(_lowered(text, parts) if style & LOWERED else text)
                if not text.isspace():
                    if style & STRUCK:
                        struck.append(len(parts) - 1)
                    if shared_style < 0:
                        first_indent += indent
                    shared_style &= style
                    link = link or href
        elif node.is_element_node:
            tag, attributes = node.tag or "", node.attributes
            own = cascade.style(node, tag, attributes)
            if own.shown:
                alternative = alternative or (node.text() if own.shown == SPOKEN else "")
            elif tag in _CONTROLS:
                described, width = _add_control(node, tag, attributes, parts)
                alternative = alternative or described
                first_indent += ems(width) if width and shared_style < 0 else 0.0
            elif tag != "table" or node.mem_id not in skipped:
                if own.is_block:
                    parts.append(_BREAK)
                if following is not None or own.is_block:
                    stack.append((following, style, indent, href, own.is_block))
                style, indent = style & own.keeps | own.sets, indent + own.indent
                href = attributes.get("href", href)
                following = node.first_child
        node = following

    marks = _take_marks(parts, raised, marks_apart) if raised else ""
    if struck:
        _drop_replaced(parts, struck)
    joined = "".join(parts)
    if not (text := fold(joined) or fold(alternative)):
        text, marks = marks, ""
    style = outer_style if shared_style < 0 else shared_style
    if _BREAK in joined and _STACKED_DIGITS.search(joined):
        style |= STACKED
    return text, style & GRID_BITS, first_indent, marks, link


def has_text(node: LexborNode) -> bool:
    """Spacers are often filled with characters that have no width."""
    return bool(node.text_lexbor().strip(_BLANKS))


def _leading_ems(text: str, style: int) -> float:
    """Ordinary spaces collapse to nothing, but for one between two that do not."""
    lead = text[: len(text) - len(text.lstrip())]
    if style & PREFORMATTED:
        lead = lead.rpartition("\n")[2].expandtabs().replace(" ", "\xa0")
    return 0.0 if lead.isascii() else sum(_SPACE_EMS.get(space, 0.0) for space in lead)


def _drop_replaced(parts: list[str], struck: list[int]) -> None:
    """Struck text goes where its replacement stands beside it. A remark in brackets replaces nothing."""
    left_out = set(struck)
    rest = "".join([part for position, part in enumerate(parts) if position not in left_out]).strip()
    is_replaced = any(map(str.isalnum, rest)) and not _REMARK.fullmatch(rest)
    for position in struck:
        if is_replaced:
            parts[position] = _BREAK
        elif position and parts[position - 1][-1:].isdigit() and parts[position][0].isdigit():
            parts[position] = _BREAK + parts[position]  # two old prices are not one


def _add_raised(text: str, href: str | None, parts: list[str], raised: _Raised) -> None:
    if len(parts) - 1 not in raised:
        parts.append("")
    raised.setdefault(len(parts) - 1, []).append((text, href))


def _lowered(text: str, parts: list[str]) -> str:
    """101₂ must not become 1012."""
    return text.translate(_SUBSCRIPTS) if parts and parts[-1][-1:].isdigit() else text


def _add_control(node: LexborNode, tag: str, attributes: Attributes, parts: list[str]) -> tuple[str, str]:
    """Add the text that it shows. Gives the text that may stand for it, or else its width as a spacer."""
    if tag == "select":
        chosen = node.css_first("option[selected]") or node.css_first("option")
        parts.append(f" {chosen.text()} " if chosen else "")
        return "", ""
    if tag == "input":
        kind = (attributes.get("type") or "text").lower()
        if kind in ("text", "number", "date"):
            parts.append(f" {attributes.get('value') or ''} ")
        return "☑" * (kind in ("checkbox", "radio") and "checked" in attributes), ""
    described = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or ""
    if described.strip() and not _NOT_A_DESCRIPTION.fullmatch(described):
        return described, ""
    return "", attributes.get("width") or ""


def _take_marks(parts: list[str], runs: _Raised, marks_apart: bool) -> str:
    marks = ""
    for position, run in runs.items():
        parts[position] = "".join([text for text, _ in run])
        raised, is_link = fold(parts[position]), any(href is not None for _, href in run)
        before = "".join(parts[max(position - 3, 0) : position])[-CONTEXT_CHARACTERS:]
        if is_mark(raised, before, "".join(parts[position + 1 : position + 2]), is_link):
            marks += " " + raised if marks[-1:].isalnum() and raised[:1].isalnum() else raised
            parts[position] = "" if marks_apart else f" {raised} "
            if marks_apart and position and "".join(parts[position + 1 : position + 2])[:1] == ":":
                parts[position - 1] = parts[position - 1].rstrip()
        else:
            parts[position] = as_text(parts[position], before)
    return marks
