"""Office Open XML workbooks (XLSX, XLSM), in the transitional or the strict namespace."""

from __future__ import annotations

import posixpath
import re
from datetime import datetime, time
from functools import lru_cache, partial
from typing import NamedTuple

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.grid import BOLD, CENTRED, RIGHT, SHADED, Grid
from tablemill.readers.sheets.cells import Area, SheetCells
from tablemill.readers.sheets.contents import (
    INDENT_LEVEL_EMS,
    Content,
    Look,
    is_shade,
    lift_marks,
    text_content,
)
from tablemill.readers.sheets.date_formats import to_serial
from tablemill.readers.sheets.number_formats import BUILT_IN_FORMATS, number_content, text_shown
from tablemill.readers.sheets.package import Element, Package
from tablemill.readers.sheets.workbook import Workbook

REMEMBERED_CELLS = 2**16
_ALIGNMENTS = {"center": CENTRED, "centerContinuous": CENTRED, "right": RIGHT}
_ESCAPE = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")  # surrogates, which begin with D, are no text
_DIGITS = "0123456789"
_PLAIN = (Look(), "General")


class _Relation(NamedTuple):
    kind: str
    target: str


def open_xlsx(package: Package) -> Workbook:
    path = _target_of_kind(_relations(package, ""), "officeDocument") or "xl/workbook.xml"
    if path.endswith(".bin"):
        raise DocumentError("unsupported", "a binary workbook (XLSB): save it as XLSX")
    if path not in package or not (root := package.tree(path)).tag.endswith("}workbook"):
        raise DocumentError("unsupported", "an office document that is not a workbook")
    book, relations = Workbook("xlsx"), _relations(package, path)
    properties = root.find("{*}workbookPr")
    from_1904 = properties is not None and properties.get("date1904") in ("1", "true")
    reader = _SheetReader(package, book, relations, from_1904)
    for sheet in root.iterfind("{*}sheets/{*}sheet"):
        relation = relations.get(_relation_id(sheet))
        if sheet.get("state", "visible") != "visible":
            book.hidden_count += 1
        elif relation and relation.kind == "worksheet":
            book.sheets.append((sheet.get("name"), partial(reader.read, relation.target)))
    return book


class _SheetReader:
    """Holds what a workbook's sheets share: strings, formats and the start of the calendar."""

    def __init__(self, package: Package, book: Workbook, relations: dict[str, _Relation], from_1904: bool):
        self.package, self.book, self.from_1904 = package, book, from_1904
        styles, strings = (_target_of_kind(relations, kind) for kind in ("styles", "sharedStrings"))
        self.formats = _cell_formats(package.tree(styles)) if styles in package else {}
        self.strings = list(map(_rich_text, package.stream(strings, "{*}si"))) if strings in package else []

    def read(self, path: str) -> Grid:
        cells, links = SheetCells(), {}
        content = lru_cache(REMEMBERED_CELLS)(self._content)
        row, uncomputed = -1, 0
        for element in self.package.stream(path, "{*}row", "{*}mergeCell", "{*}hyperlink"):
            tag = element.tag
            if tag.endswith("mergeCell"):
                cells.merges.append(_area(element.get("ref")))
            elif tag.endswith("hyperlink"):
                links[_area(element.get("ref"))[:2]] = _relation_id(element)
            else:
                row, column = int(element.get("r", row + 2)) - 1, -1
                before = len(cells.contents)
                for cell in element:
                    reference = cell.get("r")
                    column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
                    if not len(cell):
                        continue
                    kind, value = cell.get("t"), _value(cell)
                    if value:
                        cells.add(row, column, content(kind, value, cell.get("s", "0")))
                    elif kind != "str" and cell[0].tag.endswith("}f"):
                        uncomputed += 1
                self.book.count_cells(len(cells.contents) - before)
        if uncomputed:
            self.book.losses.append(
                Reason(
                    "uncomputed",
                    f"{uncomputed} formulas have no stored result; open the workbook and save it",
                )
            )
        targets = _relations(self.package, path) if links else {}
        cells.links = {place: targets[link].target for place, link in links.items() if link in targets}
        return cells.to_grid()

    def _content(self, kind: str | None, value: str | tuple[str, str], format_id: str) -> Content:
        look, code = self.formats.get(format_id, _PLAIN)
        if isinstance(value, tuple):
            text, marks = value
        elif kind == "s":
            text, marks = self.strings[int(value)]
        elif kind == "b":
            return text_content("FALSE" if value in ("0", "false") else "TRUE", look)
        else:
            try:
                return number_content(self._number(kind, value), code, look, self.from_1904)
            except ValueError:
                text, marks = _unescaped(value), ""
        return text_content(text_shown(text, code), look, marks)

    def _number(self, kind: str | None, value: str) -> float:
        if kind == "d":
            if "-" not in value:
                moment = time.fromisoformat(value)
                return (moment.hour * 3600 + moment.minute * 60 + moment.second) / 86400
            return to_serial(datetime.fromisoformat(value), self.from_1904)
        if kind in (None, "n"):
            return float(value)
        raise ValueError("text or an error")


def _value(cell: Element) -> str | tuple[str, str] | None:
    for child in cell:
        tag = child.tag
        if tag.endswith("}v") and child.text:
            return str(child.text)
        if tag.endswith("}is"):
            return _rich_text(child)
    return None


def _rich_text(item: Element) -> tuple[str, str]:
    if len(item) == 1 and not len(item[0]):
        return _unescaped(item[0].text or ""), ""
    runs = [(item.findtext("{*}t") or "", False)]
    runs += [
        (run.findtext("{*}t") or "", run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None)
        for run in item.iterchildren("{*}r")
    ]
    return lift_marks((_unescaped(text), is_raised) for text, is_raised in runs)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


@lru_cache(2**14)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.strip("$").upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _area(reference: str) -> Area:
    corners = [(corner.rstrip(_DIGITS), corner) for corner in reference.split(":")]
    rows = [int(corner[len(letters) :] or 1) - 1 for letters, corner in corners]
    columns = [_column(letters) for letters, _ in corners]
    return Area(min(rows), min(columns), max(rows) + 1, max(columns) + 1)


def _relations(package: Package, part: str) -> dict[str, _Relation]:
    folder, name = posixpath.split(part)
    path = posixpath.join(folder, "_rels", name + ".rels")
    relations = {}
    for relation in package.tree(path) if path in package else ():
        target = relation.get("Target", "")
        if relation.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
        relations[relation.get("Id")] = _Relation(relation.get("Type", "").rpartition("/")[2], target)
    return relations


def _target_of_kind(relations: dict[str, _Relation], kind: str) -> str:
    return next((relation.target for relation in relations.values() if relation.kind == kind), "")


def _relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _cell_formats(styles: Element) -> dict[str, tuple[Look, str]]:
    """The look and the number format for each value of a cell's `s` attribute."""
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
    codes |= {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    bits = {
        name: {str(i): style_of(item) for i, item in enumerate(styles.iterfind(f"{{*}}{name}s/*"))}
        for name, style_of in (("font", _font_style), ("fill", _fill_style))
    }
    formats = {}
    for position, entry in enumerate(styles.iterfind("{*}cellXfs/*")):
        style = sum(of_id.get(entry.get(name + "Id"), 0) for name, of_id in bits.items())
        alignment: Element = next(entry.iterchildren("{*}alignment"), {})
        style |= _ALIGNMENTS.get(alignment.get("horizontal"), 0)
        indent = 0 if style & RIGHT else float(alignment.get("indent", 0)) * INDENT_LEVEL_EMS
        formats[str(position)] = Look(style, indent), codes.get(entry.get("numFmtId"), "General")
    return formats


def _font_style(font: Element) -> int:
    return BOLD * any(flag.get("val") not in ("0", "false") for flag in font.iterchildren("{*}b"))


def _fill_style(fill: Element) -> int:
    colour = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
    if colour is None:
        return 0
    if rgb := colour.get("rgb"):
        return SHADED * is_shade(*int(rgb[-6:], 16).to_bytes(3))
    is_white = colour.get("theme") == "0" or colour.get("indexed") in ("1", "9", "64", "65")
    return 0 if is_white and not float(colour.get("tint", 0)) else SHADED
