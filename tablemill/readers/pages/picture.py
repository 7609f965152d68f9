"""What the reader saw on a page, step by step, as plain data to draw over the page's image.

All measures are in points from the top left corner of the page as it is shown.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tablemill.core.errors import DocumentError
from tablemill.core.grid import Grid
from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.corrected.taught import Taught
from tablemill.readers.pages.page import Drawable, Floats, Rect, centres
from tablemill.readers.pages.page_reading import read_page
from tablemill.readers.pages.sources.documents import chosen_pages, opened
from tablemill.readers.pages.sources.pdfium import PdfiumDocument
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import Layout, Part
from tablemill.readers.pages.text.cell_text import finished, joined

MAX_IMAGE_SIDE = 4000  # pixels


class Word(NamedTuple):
    """A word, or several that stand too close to be in different cells."""

    box: Rect
    text: str
    score: float  # the belief that it is in a table


@dataclass(frozen=True, slots=True)
class Region:
    box: Rect
    genuine: bool  # or else rejected; a lone row is also left out unless another page continues it
    grid: Grid  # what stands on this page, before parts are joined
    cells: list[Rect]  # for each of the grid's cells, the slots that it covers
    cuts: list[Rect]  # lines between rows and between columns, as boxes with no thickness
    across: list[int]  # projection: how many words cover each point from the box's left to its right
    down: list[int]  # and from its top to its bottom


@dataclass(frozen=True, slots=True)
class PagePicture:
    number: int
    width: float
    height: float
    words: list[Word]
    rules: list[Rect]
    fills: list[Rect]
    regions: list[Region]
    unread: str  # why the page has no text to read, or ""


def page_pictures(data: bytes, options: ReadOptions) -> Iterator[PagePicture]:
    """One for each page that the options choose."""
    hints = Hints(options)
    with opened(data, options) as (document, _):
        for number in chosen_pages(options, document.page_count):
            page = document.page(number)
            layout = read_page(document, page, number, hints, options)
            rules = _rects(layout.drawing.levels) + _rects(layout.drawing.uprights)
            words = _words(layout)
            untaught = Taught(() if hints else options.layouts).apply(layout, number)
            regions = [_region(part, words) for part in untaught]
            fills = _rects(layout.drawing.fills)
            picture = PagePicture(
                number, page.width, page.height, words, rules, fills, regions, layout.unread
            )
            yield _leaning(picture, layout.as_shown) if layout.as_shown else picture


def _leaning(picture: PagePicture, as_shown: Callable[[Floats], Floats]) -> PagePicture:
    """Each box moved to where a crooked scan shows its middle."""

    def moved(rects: list[Rect]) -> list[Rect]:
        boxes = np.array(rects).reshape(-1, 4)
        return _rects(boxes + np.tile(as_shown(centres(boxes)) - centres(boxes), 2))

    boxes = moved([word.box for word in picture.words])
    return replace(
        picture,
        words=[word._replace(box=box) for word, box in zip(picture.words, boxes, strict=True)],
        rules=moved(picture.rules),
        fills=moved(picture.fills),
        regions=[
            replace(each, box=moved([each.box])[0], cells=moved(each.cells), cuts=moved(each.cuts))
            for each in picture.regions
        ],
    )


def page_image(data: bytes, number: int, password: str | None = None, scale: float = 1.5) -> bytes:
    """The page as a PNG file, with `scale` pixels to a point unless that would be huge."""
    with opened(data, ReadOptions(password=password)) as (document, _):
        if not isinstance(document, Drawable):
            raise DocumentError("corrupt", "the PDF is too damaged to be drawn")
        if not isinstance(document, PdfiumDocument):
            shown = document.page(number)
            scale = min(scale, MAX_IMAGE_SIDE / max(shown.width, shown.height))
            return _png(np.dstack([document.draw(number, (0, 0, shown.width, shown.height), scale)] * 3))
        page = document.pdf[number - 1]
        bitmap = page.render(min(scale, MAX_IMAGE_SIDE / max(page.get_size())), rev_byteorder=True)
        return _png(bitmap.to_numpy()[:, :, :3])


def _png(pixels: np.ndarray) -> bytes:
    """Written here, as it spares users an imaging library."""
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each opens with its filter: none
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes(), 3),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _rects(boxes: Floats) -> list[Rect]:
    return list(map(tuple, boxes.astype(float).round(1).tolist()))


def _words(layout: Layout) -> list[Word]:
    if layout.phrases is None:
        return []
    texts = ("".join(finished(joined([text]))) for text in layout.phrases.texts)
    return list(map(Word, _rects(layout.phrases.boxes), texts, layout.scores.astype(float).round(3).tolist()))


def _region(part: Part, words: list[Word]) -> Region:
    xs, ys, grid = part.columns.cuts, part.rows.cuts, part.grid
    cuts = [(x, ys[0], x, ys[-1]) for x in xs[1:-1]] + [(xs[0], y, xs[-1], y) for y in ys[1:-1]]
    cells = [
        xs[grid.columns],
        ys[grid.rows],
        xs[grid.columns + grid.column_spans],
        ys[grid.rows + grid.row_spans],
    ]
    box = part.view.back(part.box)
    covered = (
        (np.array([words[index].box for index in part.members]) - box[[0, 1, 0, 1]])
        .round()
        .astype(int)
        .clip(0)
    )
    across, down = (
        (np.bincount(starts, minlength=ends.max() + 1) - np.bincount(ends)).cumsum()[:-1].tolist()
        for starts, ends in (covered.T[::2], covered.T[1::2])
    )
    return Region(
        _rects(box[None])[0],
        part.genuine,
        grid,
        _rects(part.view.back(np.array(cells).T)),
        _rects(part.view.back(np.array(cuts).reshape(-1, 4))),
        across,
        down,
    )
