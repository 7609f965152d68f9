"""PowerPoint presentations (PPTX)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tablemill.core.errors import DocumentError, Reason
from tablemill.readers.office.document import TABLE, TEXT, Block, Cell, Document, Page, Row
from tablemill.readers.office.elements import (
    attributes,
    child,
    children,
    choose_alternatives,
    count,
    equation_text,
    first,
    is_on,
    is_shaded,
    local,
    span,
)
from tablemill.readers.office.text import (
    PLAIN,
    Look,
    Paragraph,
    Run,
    bullet,
    in_font,
    paragraph,
    points,
    spelt,
)
from tablemill.readers.package import Element, Package

EMU = 1 / 12700  # of a point
LEVEL_POINTS = 36  # the indent of each outline level, where a paragraph states none

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_ALIGNMENTS = {"ctr": "center", "r": "right"}
_PARTS = ("firstRow", "lastRow", "firstCol", "lastCol")
_NUMBERING = re.compile(r"(alphaLc|alphaUc|romanLc|romanUc)?.*?(ParenBoth|ParenR|Period)?")
_FORMATS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PATTERNS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def open_presentation(package: Package, path: str) -> Document:
    relations = package.relations(path)
    # A slide's entry has two attributes called id, and the one in a namespace names its part.
    entries = children(child(package.tree(path), "sldIdLst"), "sldId")
    names = [next((value for key, value in entry.items() if key.endswith("}id")), "") for entry in entries]
    document = Document("pptx", page_count=len(names))
    reader = _SlideReader(package, path, document)
    for number, name in enumerate(names, 1):
        try:
            reader.read(relations[name].target if name in relations else name, number)
        except DocumentError as error:
            if error.cause != "corrupt":
                raise
            document.losses.append(Reason("corrupt", f"on slide {number}, {error.detail}"))
    document.language = "".join(name for name, _ in reader.languages.most_common(1))
    return document


class _SlideReader:
    def __init__(self, package: Package, path: str, document: Document) -> None:
        self._package, self._path, self._document = package, path, document
        self._slide = ""
        self.languages: Counter[str] = Counter()  # characters in each

    def read(self, path: str, number: int) -> None:
        slide, self._slide = self._package.tree(path), path
        choose_alternatives(slide)
        self._document.left_out["object"] += sum(1 for _ in slide.iter("{*}oleObj"))
        if next(slide.iter("{*}tbl"), None) is None:
            return
        if not is_on(slide.get("show", "1")):
            self._document.left_out["slide"] += 1
            return
        blocks = sorted(self._blocks(child(slide, "cSld", "spTree")), key=lambda block: block.kind != 1)
        self._document.pages.append(Page(self._document.body(blocks, self._read), number))

    def _blocks(self, group: Element | None) -> Iterator[Block]:
        """From the top down: shapes are stored in the order in which they were drawn."""
        for shape in sorted(children(group, "sp", "graphicFrame", "grpSp"), key=_top):
            if is_on(attributes(next(shape.iter("{*}cNvPr"), None)).get("hidden")):
                self._document.left_out["shape"] += 1
            elif local(shape.tag) == "grpSp":
                yield from self._blocks(shape)
            elif (table := child(shape, "graphic", "graphicData", "tbl")) is not None:
                yield Block(TABLE, table)
            elif (role := attributes(child(shape, "nvSpPr", "nvPr", "ph")).get("type")) in _TITLES:
                runs = [
                    run for each in children(child(shape, "txBody"), "p") for run in self._runs(each, False)
                ]
                yield Block(1, paragraph(runs, 0, ""))
            elif role not in _FURNITURE:
                yield from self._paragraphs(child(shape, "txBody"), False)

    def _read(self, block: Block) -> Paragraph:
        return self._table(block.element) if block.kind == TABLE else block.element

    def _table(self, table: Element) -> Paragraph:
        settings = child(table, "tblPr")
        style = getattr(child(settings, "tableStyleId"), "text", None)
        bold_parts = (
            self._bold_parts.get(style, _PARTS) if style else ()
        )  # most built-in styles bold them all
        bold = {part for part in bold_parts if is_on(attributes(settings).get(part))}
        elements = [children(row, "tc") for row in children(table, "tr")]
        rows = []
        for number, row in enumerate(elements):
            cells = []
            for column, element in enumerate(row):
                if not (is_on(element.get("hMerge")) or is_on(element.get("vMerge"))):
                    edges = (number == 0, number + 1 == len(elements), column == 0, column + 1 == len(row))
                    is_bold = any(part in bold for part, is_in in zip(_PARTS, edges, strict=True) if is_in)
                    cells.append(self._cell(element, column, is_bold))
            rows.append(Row(cells, number == 0 and is_on(attributes(settings).get("firstRow"))))
        # A slide places its shapes freely, so it has no need of tables for layout.
        return self._document.table(rows, [], True, 0)

    def _cell(self, element: Element, column: int, is_bold: bool) -> Cell:
        content = self._document.cell(list(self._paragraphs(child(element, "txBody"), is_bold)), self._read)
        settings = child(element, "tcPr")
        fill = attributes(first(child(settings, "solidFill"), "srgbClr", "schemeClr")).get("val")
        shade = is_shaded(fill) or (fill or "").startswith(("accent", "tx", "dk"))
        return Cell(column, span(element.get("gridSpan")), content, shade, count(element.get("rowSpan")) or 1)

    @cached_property
    def _bold_parts(self) -> dict[str, tuple[str, ...]]:
        path = self._package.related(self._path, "tableStyles")
        return {
            style.get("styleId"): tuple(
                part for part in _PARTS if is_on(attributes(child(style, part, "tcTxStyle")).get("b"))
            )
            for style in children(self._package.tree(path) if path in self._package else None, "tblStyle")
        }

    def _paragraphs(self, body: Element | None, is_bold: bool) -> Iterator[Block]:
        counts: dict[int, int] = {}  # of the numbered paragraphs, by level
        for element in children(body, "p"):
            settings, runs = child(element, "pPr"), self._runs(element, is_bold)
            stated = attributes(settings)
            level = count(stated.get("lvl"))
            if runs and (label := _label(settings, level, counts)):
                runs.insert(0, (label + " ", PLAIN._replace(bold=runs[0][1].bold)))
            margin = points(stated["marL"], EMU) if "marL" in stated else level * LEVEL_POINTS
            indent = margin + points(stated.get("indent"), EMU)
            yield Block(TEXT, paragraph(runs, indent, _ALIGNMENTS.get(stated.get("algn", ""), "")))

    def _runs(self, element: Element, is_bold: bool) -> list[Run]:
        runs: list[Run] = []
        for each in element:
            name = local(each.tag)
            if name in ("br", "m"):
                runs.append(("\n" if name == "br" else equation_text(each), PLAIN))
            elif name in ("r", "fld") and (text := getattr(child(each, "t"), "text", None)):
                settings = child(each, "rPr")
                if not text.isascii() and any("\uf000" <= code <= "\uf0ff" for code in text):
                    font = attributes(child(settings, "sym")).get("typeface", "")
                    text = "".join([in_font(code, font) if code >= "\uf000" else code for code in text])
                self.languages[attributes(settings).get("lang", "")] += len(text)
                runs.append((text, self._look(settings, is_bold)))
        return [*runs, (" ", runs[-1][1])] if runs else runs

    def _look(self, settings: Element | None, is_bold: bool) -> Look:
        stated, link = attributes(settings), attributes(child(settings, "hlinkClick")).get("id")
        relation = self._package.relations(self._slide).get(link) if link else None
        baseline = points(stated.get("baseline", "").rstrip("%"))
        return Look(
            is_on(stated["b"]) if "b" in stated else is_bold,
            baseline > 0,
            baseline < 0,
            stated.get("strike", "noStrike") != "noStrike",
            stated.get("cap") == "all",
            relation.target if relation and relation.kind == "hyperlink" else "",
        )


def _top(shape: Element) -> float:
    """A placeholder that takes its place from the layout counts as at the top."""
    frame = next(shape.iter("{*}xfrm"), None)
    return points(attributes(child(frame, "off")).get("y"))


def _label(settings: Element | None, level: int, counts: dict[int, int]) -> str:
    numbering = attributes(child(settings, "buAutoNum"))
    for deeper in [each for each in counts if each > level or (each == level and not numbering)]:
        del counts[deeper]
    if not numbering:
        return bullet(attributes(child(settings, "buChar")).get("char", ""))
    counts[level] = counts.get(level, count(numbering.get("startAt"), 1) - 1) + 1
    match = _NUMBERING.fullmatch(numbering.get("type", ""))
    letters, stop = match.groups() if match else ("", "")
    return _PATTERNS.get(stop, "{}").format(spelt(counts[level], _FORMATS.get(letters, "1")))
