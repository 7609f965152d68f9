"""A Word document's formatting, as it comes through its styles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from tablemill.readers.office.document import CAPTION, NOTE, TEXT
from tablemill.readers.office.elements import attributes, child, children, count, is_on, local
from tablemill.readers.office.text import Look, points
from tablemill.readers.package import Element

Properties = dict[str, str]
TWIP = 1 / 20  # of a point
MAX_STYLE_DEPTH = 20  # styles may be based on one another in a circle

_VALUED = frozenset(
    "b vanish strike dstrike caps vertAlign rStyle pStyle jc outlineLvl numId ilvl "
    "gridSpan vMerge hMerge gridBefore tblHeader hidden tblStyle".split()
)
_OPTIONAL = {"shd": ("fill", "fill"), "rFonts": ("font", "ascii"), "lang": ("lang", "val")}
_INDENTS = {"left": "left", "start": "left", "firstLine": "first", "hanging": "first"}
_TOGGLES = ("b", "vanish", "strike", "caps")
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}
_LOOK_BITS = {"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100}
_HEXADECIMAL = re.compile(r"[0-9a-fA-F]{1,4}")
_HEADING_NAME = re.compile(r"heading ([1-9])")
_CAPTION_NAME = re.compile(r"caption|table ?title")
_NOTE_NAME = re.compile(r"table ?(?:foot)?note|source$")


def properties(element: Element) -> Properties:
    """Those that matter here, from the children of a `pPr`, `rPr`, `tcPr` or the like."""
    found: Properties = {}
    for each in element:
        name = local(each.tag)
        if name in _VALUED:
            found[name] = value_of(each)
        elif name == "ind":
            for side, length in attributes(each).items():
                if side in _INDENTS:
                    found[_INDENTS[side]] = "-" * (side == "hanging") + length
        elif name in _OPTIONAL:
            key, attribute = _OPTIONAL[name]
            if value := each.get(each.tag[: -len(name)] + attribute):
                found[key] = value
        elif name == "numPr":
            found |= properties(each)
    return found


def value_of(element: Element) -> str:
    """An element that states no value turns its property on."""
    tag = element.tag
    return str(element.get(tag[: tag.find("}") + 1] + "val", "on"))


def indent_of(found: Properties) -> float:
    return points(found.get("left"), TWIP) + points(found.get("first"), TWIP)


def alignment_of(found: Properties) -> str:
    return _ALIGNMENTS.get(found.get("jc", ""), "")


def look_of(found: Properties, link: str) -> Look:
    get = found.get
    position = get("vertAlign")
    struck = is_on(get("strike")) or is_on(get("dstrike"))
    return Look(
        is_on(get("b")), position == "superscript", position == "subscript", struck, is_on(get("caps")), link
    )


def table_parts(table_properties: Element | None) -> set[str]:
    """Which of its first and last rows and columns a table lets its style set apart."""
    stated = attributes(child(table_properties, "tblLook"))
    bits = int(stated["val"], 16) if _HEXADECIMAL.fullmatch(stated.get("val", "")) else 0xA0 * (not stated)
    return {
        part for part, bit in _LOOK_BITS.items() if (is_on(stated[part]) if part in stated else bits & bit)
    }


class Styles:
    """A style is worked out when it is first used: a template has hundreds."""

    def __init__(self, root: Element | None) -> None:
        self._namespace = namespace = root.tag[: root.tag.find("}") + 1] if root is not None else ""
        self._elements = {style.get(namespace + "styleId"): style for style in children(root, "style")}
        self._usual = {
            style.get(namespace + "type"): name
            for name, style in self._elements.items()
            if is_on(style.get(namespace + "default"))
        }
        defaults = child(root, "docDefaults")
        self.defaults = _own(child(defaults, "pPrDefault")) | _own(child(defaults, "rPrDefault"))
        self.of = lru_cache(maxsize=None)(self._resolved)
        self.of_table = lru_cache(maxsize=None)(self._of_table)
        self._borders = lru_cache(maxsize=None)(lambda name: _borders(self._chain(name)))
        self.kind = lru_cache(maxsize=None)(self._kind)

    def of_paragraph(self, name: str | None) -> Properties:
        return self.of(name or self._usual.get("paragraph"))

    def of_run(self, inherited: Properties, own: Properties) -> Properties:
        if "rStyle" not in own:
            return inherited | own
        style = self.of(own["rStyle"])
        # A character style that sets what the paragraph's has set already turns it off.
        toggled = {name: "0" for name in _TOGGLES if is_on(style.get(name)) and is_on(inherited.get(name))}
        return inherited | style | toggled | own

    def is_ruled(self, name: str | None, table: Element) -> bool:
        """Whether lines part its rows, or stand above and below it. A box around it is no sign."""
        drawn = self._borders(name) | _borders([child(table, "tblPr"), child(table, "tr", "tc", "tcPr")])
        sides = {side for side, is_line in drawn.items() if is_line}
        is_open = {"tblBorders top", "tblBorders bottom"} <= sides and "tblBorders left" not in sides
        return is_open or "tblBorders insideH" in sides or "tcBorders bottom" in sides

    def _chain(self, name: str | None) -> list[Element]:
        """The style and those that it is based on, the most general first."""
        chain: list[Element] = []
        while name is not None and name in self._elements and len(chain) < MAX_STYLE_DEPTH:
            chain.insert(0, self._elements[name])
            name = attributes(child(chain[0], "basedOn")).get("val")
        return chain

    def _resolved(self, name: str | None) -> Properties:
        return {key: value for style in self._chain(name) for key, value in _own(style).items()}

    def _of_table(self, name: str | None, parts: tuple[str, ...]) -> Properties:
        """What a table's style gives to a cell in these parts, each of which outweighs those before it."""
        found = self.defaults | self.of(name)
        for part in parts:
            for style in self._chain(name):
                for conditional in children(style, "tblStylePr"):
                    if conditional.get(self._namespace + "type") == part.replace("Column", "Col"):
                        found |= _own(conditional)
        return found

    def _kind(self, name: str | None) -> int:
        for style in reversed(self._chain(name)):
            called = attributes(child(style, "name")).get("val", "").lower()
            if _CAPTION_NAME.search(called):
                return CAPTION
            if _NOTE_NAME.search(called):
                return NOTE
            if heading := _HEADING_NAME.fullmatch(called):
                return int(heading[1])
            if "outlineLvl" in (own := _own(style)):
                return heading_level(own)
        return TEXT


def heading_level(found: Properties) -> int:
    """Outline levels run from 0 to 8, and 9 is body text."""
    level = count(found["outlineLvl"], 9)
    return level + 1 if level < 9 else TEXT


def _borders(holders: Sequence[Element | None]) -> dict[str, bool]:
    """Whether each side, such as "tblBorders top", has a line."""
    return {
        f"{local(borders.tag)} {local(side.tag)}": value_of(side) not in ("nil", "none")
        for holder in holders
        if holder is not None
        for borders in holder.iter("{*}tblBorders", "{*}tcBorders")
        for side in children(borders)
    }


def _own(style: Element | None) -> Properties:
    found: Properties = {}
    for part in children(style, "pPr", "rPr", "tcPr"):
        own = properties(part)
        if local(part.tag) != "tcPr":
            own.pop("fill", None)  # it shades the text, and not the cell
        found |= own
    return found
