"""Office Open XML workbooks (XLSX, XLSM), in the transitional or the strict namespace."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD, CENTRED, RIGHT, SHADED, SUMMED, Grid
from tablemill.core.memo import Memo
from tablemill.readers.package import Element, Package, real, whole
from tablemill.readers.sheets.addresses import area_of, column_of, is_total
from tablemill.readers.sheets.cells import SheetCells
from tablemill.readers.sheets.contents import (
    INDENT_LEVEL_EMS,
    Content,
    Look,
    shading,
    text_content,
)
from tablemill.readers.sheets.date_formats import serial_of
from tablemill.readers.sheets.number_formats import BUILT_IN_FORMATS, number_content, number_of, text_shown
from tablemill.readers.sheets.workbook import Workbook
from tablemill.readers.sheets.xlsx_markup import (
    Formula,
    Item,
    SheetMarkup,
    Value,
    attributes_of,
    inside,
    rich_text,
    row_of,
    with_characters,
)

_ALIGNMENTS = {"center": CENTRED, "centerContinuous": CENTRED, "right": RIGHT}
_DIGITS = "0123456789"
_TRUE = ("1", "true")
_PLAIN = (Look(), "General")

_Contents = Memo[Value, Content]


def open_xlsx(package: Package) -> Workbook:
    path = package.related("", "officeDocument") or "xl/workbook.xml"
    if path not in package or not (root := package.tree(path)).tag.endswith("}workbook"):
        raise DocumentError("unsupported", "an office document that is not a workbook")
    book, relations = Workbook("xlsx"), package.relations(path)
    reader = _SheetReader(package, book, root, path)
    for sheet in root.iterfind("{*}sheets/{*}sheet"):
        relation = relations.get(_relation_id(sheet))
        if sheet.get("state", "visible") != "visible":
            book.hidden["sheet"] += 1
        elif relation and relation.kind == "worksheet":
            book.sheets.append((sheet.get("name"), partial(reader.read, relation.target)))
    return book


class _SheetReader:
    """Holds what a workbook's sheets share: strings, formats and the start of the calendar."""

    def __init__(self, package: Package, book: Workbook, root: Element, path: str):
        self.package, self.book = package, book
        self.from_1904 = any(each.get("date1904") in _TRUE for each in root.iterchildren("{*}workbookPr"))
        # A program that does not calculate asks Excel to, and may store 0 for each result until then.
        self.awaits_results = any(
            each.get("fullCalcOnLoad") in _TRUE for each in root.iterchildren("{*}calcPr")
        )
        styles, strings = (package.related(path, kind) for kind in ("styles", "sharedStrings"))
        self.formats = _cell_formats(package.tree(styles)) if styles in package else {}
        self.strings = list(map(rich_text, package.stream(strings, "{*}si"))) if strings in package else []

    def read(self, path: str) -> Grid:
        cells, links = SheetCells(self.book), {}
        rows = _Rows(cells, cache(self._contents), self.awaits_results)
        with self.package.open(path) as part:
            markup = SheetMarkup(part, path)
            for items in markup.items():
                rows.add(items)
        for element in markup.around("{*}col", "{*}mergeCell", "{*}hyperlink"):
            tag = element.tag
            if tag.endswith("col"):
                if element.get("hidden") in _TRUE or element.get("width") == "0":
                    cells.hidden_columns.append(
                        (whole(element.get("min", 1)) - 1, whole(element.get("max", 0)))
                    )
            elif area := area_of(element.get("ref", "")):
                if tag.endswith("mergeCell"):
                    cells.merges.append(area)
                else:
                    links[area[:2]] = _relation_id(element)
        rows.finish()
        targets = self.package.relations(path) if links else {}
        cells.links = {place: targets[link].target for place, link in links.items() if link in targets}
        return cells.to_grid()

    def _contents(self, kind: str, format_id: str) -> _Contents:
        """Of the cells that have this type and format."""
        look, code = self.formats.get(format_id, _PLAIN)
        strings, from_1904 = self.strings, self.from_1904
        number_in = partial(serial_of, from_1904=from_1904) if kind == "d" else number_of

        def content(value: Value) -> Content:
            if isinstance(value, tuple):
                text, marks = value
            elif kind == "s":
                if (position := whole(value)) >= len(strings):
                    raise DocumentError("corrupt", "a cell's text is missing from the workbook")
                text, marks = strings[position]
            elif kind == "b":
                return text_content("FALSE" if value in ("0", "false") else "TRUE", look)
            elif kind in ("n", "d") and (number := number_in(value)) is not None:
                return number_content(number, code, look, from_1904)
            else:
                text, marks = with_characters(value), ""
            return text_content(text_shown(text, code), look, marks)

        return Memo(content)


class _Kind(NamedTuple):
    """What a cell's attributes say."""

    letters: str  # of its column
    type: str
    contents: _Contents


class _Rows:
    """Takes one sheet's rows into its cells."""

    def __init__(
        self, cells: SheetCells, contents: Callable[[str, str], _Contents], awaits_results: bool
    ) -> None:
        self.cells, self.contents, self.awaits_results = cells, contents, awaits_results
        self.row = -1
        self.shared_totals: dict[str | None, bool] = {}  # a shared formula is spelt out only once
        self.zeros: list[tuple[int, int, Content]] = []  # results that may be mere placeholders
        self.computed_columns: set[int] = set()

    def add(self, items: list[Item]) -> None:
        kinds, insides, column_numbers = Memo(self._kind), Memo(inside), Memo(column_of)
        rows, columns, contents = self.cells.rows, self.cells.columns, self.cells.contents
        row, column, before = self.row, -1, len(rows)
        value: Value
        for letters, attributes, value, markup, tag in items:
            if tag:
                row, column = self._open_row(tag), -1
                continue
            stated_letters, kind, content_of = kinds[attributes]
            column = column_numbers[letters or stated_letters] if letters or stated_letters else column + 1
            formula = None
            if markup:
                value, formula = insides[markup]
            shown = content_of[value] if value else None
            if formula:
                shown = self._result(kind, column, formula, value, shown)
            if shown and shown.text:
                rows.append(row)
                columns.append(column)
                contents.append(shown)
        self.cells.book.count_cells(len(rows) - before)

    def _kind(self, attributes: str) -> _Kind:
        get = attributes_of(attributes).get
        kind = get("t", "n")
        return _Kind(get("r", "").rstrip(_DIGITS), kind, self.contents(kind, get("s", "0")))

    def _open_row(self, tag: str) -> int:
        if not tag.startswith("row"):
            raise DocumentError("corrupt", f"a cell of row {self.row + 1} is never closed")
        number, attributes = row_of(tag)
        self.row = whole(number) - 1 if number else self.row + 1
        if attributes.get("hidden") in _TRUE or attributes.get("ht") == "0":
            self.cells.hidden_rows.append((self.row, self.row + 1))
        return self.row

    def _result(
        self, kind: str, column: int, formula: Formula, value: Value, shown: Content | None
    ) -> Content | None:
        if formula.text:
            self.shared_totals[formula.shared_id] = is_total(formula.text, self.row, column)
        if shown is None:
            self.cells.book.uncomputed += kind != "str"  # whose result may be the empty text
            return None
        if self.shared_totals.get(formula.shared_id):
            shown = shown.styled(SUMMED)
        if self.awaits_results and value == "0" and kind == "n":
            self.cells.book.count_cells(1)
            self.zeros.append((self.row, column, shown))
            return None
        self.computed_columns.add(column)
        return shown

    def finish(self) -> None:
        """A result of 0 is believed where another formula of its column has a true result."""
        for row, column, content in self.zeros:
            if column in self.computed_columns:
                self.cells.add(row, column, content)
            else:
                self.cells.book.uncomputed += 1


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
        indent = 0 if style & RIGHT else whole(alignment.get("indent", 0)) * INDENT_LEVEL_EMS
        formats[str(position)] = Look(style, indent), codes.get(entry.get("numFmtId"), "General")
    return formats


def _font_style(font: Element) -> int:
    return BOLD * any(flag.get("val") not in ("0", "false") for flag in font.iterchildren("{*}b"))


def _fill_style(fill: Element) -> int:
    colour = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
    if colour is None:
        return 0
    if rgb := colour.get("rgb"):
        return shading(rgb)
    is_white = colour.get("theme") == "0" or colour.get("indexed") in ("1", "9", "64", "65")
    return 0 if is_white and not real(colour.get("tint", 0)) else SHADED
