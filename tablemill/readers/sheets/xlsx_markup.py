"""The XML of an XLSX sheet. Patterns cut its rows into cells, and lxml reads all the rest.

Making and visiting an element for each cell takes several times as long. The patterns can be short because
the text is first brought to one form: decoded, and without comments, CDATA or prefixes on tags.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from typing import IO, NamedTuple

from tablemill.core.errors import DocumentError
from tablemill.core.limits import check_count
from tablemill.readers.package import MAX_TREE_BYTES, Element, damage_reported, parsed, stream
from tablemill.readers.sheets.contents import lift_marks

PIECE_CHARACTERS = 2**17

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.I)
_PREFIXED = re.compile(r":\w++[\s/>]")
# The last group is one that this piece of the text does not close.
_ROUNDABOUT = re.compile(
    r"<(?:(/?)[\w.-]++:|!--.*?-->|\?.*?\?>|!\[CDATA\[(.*?)]]>|((?:!--|\?|!\[CDATA\[).*))", re.S
)
_UNCLOSED = re.compile(r"<(?:!--|\?|!\[CDATA\[)")
_ROWS_START = re.compile(r"<sheetData(?:\s[^<>]*+)?(?<!/)>")

_ATTRIBUTES = r"([\s/][^<>]*+|)"
_ATTRIBUTE = re.compile(r"""\s++([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')|\s*+/?\Z|(.+)""", re.S)
# Most cells open with their address and hold one value, so those are taken apart at once.
_ITEM = re.compile(
    rf'<(?:c(?: r="([A-Z]++)[0-9]++")?{_ATTRIBUTES}>'
    r"(?:<v>([^<&]*+)</v></c>|(?<=/>)|((?:[^<]++|<(?!/?c[\s/>]))*+)</c\s*>)"
    r"|(row(?=[\s/>])[^<>]*+|c[\s/>]))"
)
_ROW = re.compile(r'row(?: r="([0-9]++)")?(.*)', re.S)
_VALUE = re.compile(r"<v(?:\s[^<>]*+)?(?<!/)>([^<]*+)(</v\s*>)?")
_FORMULA = re.compile(rf"<f{_ATTRIBUTES}>([^<]*+)")
_STRING = re.compile(r"<is>(?:<t(?: [^<>/]*+)?>([^<]*+)</t></is>)|<is[\s>]")
_ESCAPE = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")  # surrogates, which begin with D, are no text

Value = str | tuple[str, str]  # rich text comes with its footnote marks
# A cell's column letters, its other attributes, and its value or else the markup in it. The last is
# a tag in place of all those: that which opens a row, or that of a cell which never ends.
Item = tuple[str, str, str, str, str]


class Formula(NamedTuple):
    text: str
    shared_id: str | None


class SheetMarkup:
    def __init__(self, part: IO[bytes], name: str) -> None:
        self._part, self._name = part, name
        self._around = io.BytesIO()

    def items(self) -> Iterator[list[Item]]:
        """The rows and their cells in order, some whole rows at a time."""
        is_inside = False
        for text in self._pieces():
            if not is_inside and (start := _ROWS_START.search(text)):
                self._keep(text[: start.end()])
                text, is_inside = text[start.end() :], True
            if is_inside:
                rows, end, rest = text.partition("</sheetData")
                yield _ITEM.findall(rows)
                text, is_inside = end + rest, not end
            self._keep(text)

    def around(self, *tags: str) -> Iterator[Element]:
        """Elements before and after the rows, once those are read."""
        self._around.seek(0)
        return stream(self._around, self._name, *tags)

    def _keep(self, text: str) -> None:
        self._around.write(text.encode(errors="replace"))
        check_count(self._around.tell(), MAX_TREE_BYTES, "bytes of markup around a sheet's rows")

    def _pieces(self) -> Iterator[str]:
        """Each ends before a row."""
        with damage_reported(self._name):
            part = io.BufferedReader(self._part)  # type: ignore[type-var]
            file, text = io.TextIOWrapper(part, _encoding(part.peek())), ""
            while more := file.read(max(PIECE_CHARACTERS, len(text))):
                text, settled = _plain(text + more)
                end = max(text.rfind("<row", 0, settled), 0)
                yield text[:end]
                text = text[end:]
                check_count(len(text), MAX_TREE_BYTES, "characters of markup in one row")
        if _UNCLOSED.search(text):
            raise DocumentError("corrupt", f"{self._name} is damaged (it ends in a comment or the like)")
        yield text


def _encoding(start: bytes) -> str:
    if b"\0" in start[:4]:
        return {b"<": "utf-16-le", b"\0": "utf-16-be"}.get(start[:1], "utf-16")
    declared = _DECLARED_ENCODING.match(start)
    return declared[1].decode() if declared else "utf-8-sig"


def _plain(text: str) -> tuple[str, int]:
    """The same XML in its simplest form, and how far that holds whatever may follow."""
    if text.startswith("<?xml"):  # spares most sheets the search
        text = text.partition("?>")[2] or text
    if "!" not in text and "?" not in text and not _PREFIXED.search(text):
        return text, len(text)
    text = _ROUNDABOUT.sub(_simplified, text)
    return text, unclosed.start() if (unclosed := _UNCLOSED.search(text)) else len(text)


def _simplified(match: re.Match[str]) -> str:
    slash, literal, unclosed = match.groups()
    if slash is not None:
        return "<" + slash
    return match[0] if unclosed else escape(literal or "", quote=False)


def attributes_of(markup: str) -> dict[str, str]:
    found = {}
    for name, double_quoted, single_quoted, stray in _ATTRIBUTE.findall(markup):
        if stray:
            raise DocumentError("corrupt", f"the markup has {stray!r:.40} where an attribute belongs")
        found[name] = unescape(double_quoted or single_quoted)
    return found


def row_of(tag: str) -> tuple[str, dict[str, str]]:
    """A row's number, or "", and its other attributes."""
    number, others = _ROW.match(tag).groups()  # type: ignore[union-attr]
    attributes = _row_attributes(others)
    return number or attributes.get("r", ""), attributes


_row_attributes = lru_cache(256)(attributes_of)  # rows differ in little but their numbers


def inside(markup: str) -> tuple[Value, Formula | None]:
    """What the markup within a cell holds."""
    formula = None
    if found := _FORMULA.search(markup):
        shared_id = attributes_of(found[1]).get("si") if found[1] else None
        formula = Formula(unescape(found[2].strip()), shared_id)
    if found := _STRING.search(markup):
        if found[1] is None:
            return rich_text(parsed(f"<c>{markup}</c>", "a cell").find(".//{*}is")), formula
        return (with_characters(unescape(found[1])), ""), formula
    if (found := _VALUE.search(markup)) and not found[2]:
        raise DocumentError("corrupt", "a cell's value is never closed")
    return unescape(found[1]) if found else "", formula


def rich_text(item: Element) -> tuple[str, str]:
    """Of a shared or inline string: its text, and its footnote marks."""
    if len(item) == 1 and not len(only := item[0]):
        return with_characters(only.text or ""), ""
    runs = [(item.findtext("{*}t") or "", False)]
    runs += [
        (run.findtext("{*}t") or "", run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None)
        for run in item.iterchildren("{*}r")
    ]
    return lift_marks((with_characters(text), is_raised) for text, is_raised in runs)


def with_characters(text: str) -> str:
    """Excel writes those that XML forbids as codes, such as _x000D_."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
