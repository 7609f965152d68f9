"""A page's image, with what the reader saw drawn over it."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from markupsafe import Markup

from tablemill.archives import Document
from tablemill.core.errors import DocumentError
from tablemill.core.reading import ReadOptions
from tablemill.engine import read_in
from tablemill.extraction import Extraction
from tablemill.views.templates import render
from tablemill.workers.child import Child

if TYPE_CHECKING:
    from tablemill.readers.pages.picture import PagePicture

Rect = tuple[float, float, float, float]

PLOT_SIZE = 20  # points, from a projection's base to its peak
PLOT_GAP = 5  # between a plot and its region
MARGIN = 18  # around what is drawn
IMAGE_SCALE = 2  # pixels to a point
SCORE_STEPS = 4  # words are shaded in so many steps of belief


def figure_html(child: Child, extraction: Extraction, page: int, ocr: bool = True) -> Markup:
    """Its tables are outlined by the page's scripts, as a person may change them.

    Drawing a page runs the same native code as reading it, so that too is done in the child.
    Without `ocr` a scan is drawn at once, with nothing over it.
    """
    options = replace(extraction.options, ocr=ocr and extraction.options.ocr, pages=(range(page, page + 1),))
    try:
        document = Document(extraction.name, extraction.source.data)
        picture, image = read_in(child, _look, document, options)
    except DocumentError as error:
        return Markup('<p class="reason">Page {} cannot be drawn ({})</p>').format(page, str(error))
    words = [
        _boxes(word.box for word in picture.words if round(word.score * SCORE_STEPS) == step)
        for step in range(SCORE_STEPS + 1)
    ]
    regions = [
        {
            "genuine": region.genuine,
            "cuts": "".join(f"M{x:g} {y:g}L{to_x:g} {to_y:g}" for x, y, to_x, to_y in region.cuts),
            "plots": _plots(region.box, region.across, region.down),
        }
        for region in picture.regions
    ]
    return Markup(
        render(
            "figure.html",
            picture=picture,
            unread=picture.unread if ocr else "",
            image=Markup(base64.b64encode(image).decode()),
            words=words,
            rules=_boxes(picture.rules),
            regions=regions,
            view=_view(picture),
        )
    )


def _view(picture: PagePicture) -> str:
    """A page with tables loses its blank margins, so that it can be read beside them."""
    if not picture.regions:
        return f"0 0 {picture.width:g} {picture.height:g}"
    plots = PLOT_SIZE + PLOT_GAP
    boxes = [(*region.box[:2], region.box[2] + plots, region.box[3] + plots) for region in picture.regions]
    boxes += [
        word.box
        for word in picture.words
        if 0 < word.box[0] < picture.width and 0 < word.box[1] < picture.height
    ]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top = min(lefts) - MARGIN, min(tops) - MARGIN
    width = max(max(rights) + MARGIN - left, picture.width / 2)
    return f"{left:g} {top:g} {width:g} {max(bottoms) + MARGIN - top:g}"


def _look(document: Document, options: ReadOptions) -> tuple[PagePicture, bytes]:
    from tablemill.readers.pages.picture import page_image, page_pictures

    (picture,) = page_pictures(document.data, options)
    try:
        return picture, page_image(document.data, picture.number, options.password, IMAGE_SCALE)
    except DocumentError:  # the other reader can read a page that PDFium cannot draw
        return picture, b""


def _boxes(boxes: Iterable[Rect]) -> str:
    return "".join(f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}z" for left, top, right, bottom in boxes)


def _plots(box: Rect, across: Sequence[int], down: Sequence[int]) -> str:
    """How much text stands in each column of points, below the region, and in each row, on its right."""
    left, top, right, bottom = box
    return f"M{left:g} {bottom + PLOT_GAP:g}{_steps(across, 'v', 'h')}z" + (
        f"M{right + PLOT_GAP:g} {top:g}{_steps(down, 'h', 'v')}z"
    )


def _steps(counts: Sequence[int], rise: str, run: str) -> str:
    scale = PLOT_SIZE / max([1, *counts])
    path, level, since = [], 0, 0
    for position, count in enumerate([*counts, 0]):
        if count != level:
            path.append(f"{run}{position - since}{rise}{(count - level) * scale:.2f}")
            level, since = count, position
    return "".join(path)
