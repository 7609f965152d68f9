"""Pages that need OCR. Reading is most of its cost, so tables are found first and only they are read."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from tablemill.core.errors import Reason
from tablemill.core.grid import Box
from tablemill.readers.pages.page import (
    NO_GLYPHS,
    Drawable,
    Flags,
    Floats,
    Glyphs,
    Page,
    Rect,
    centres,
    inside,
    moved_bounds,
    touching,
    within,
)
from tablemill.readers.pages.sources.ocr.scan import Scan, Text
from tablemill.readers.pages.sources.ocr.straighten import Frame, straighten
from tablemill.readers.pages.sources.ocr.text_layer import straightened_page
from tablemill.readers.pages.tables.hints import Hints
from tablemill.readers.pages.tables.layout import UNSURE, Layout, Part, lay_out, read_text
from tablemill.readers.pages.tables.regions import may_hold_table
from tablemill.readers.pages.tables.unreadable import STAMP_GLYPHS
from tablemill.readers.pages.text.characters import unreadable

MAYBE_IN_TABLE = 0.3  # the network's belief in a line that it has not read
CAPTION_REACH, NOTE_REACH = 7, 4  # ems above and below a table, in which the openings of lines are read

ILLEGIBLE = Reason("ocr", "it has marks that could not be read")


def lay_out_scan(document: Drawable, page: Page, number: int, hints: Hints) -> Layout:
    """For a page with no usable text."""
    box = 0, 0, page.width, page.height
    # A title over a photograph is print too, but gives no cause to look further.
    garbled = unreadable(page.glyphs.codes)
    known = 0 if garbled else min(len(page.glyphs.codes), STAMP_GLYPHS)
    straight = straighten(partial(document.draw, number, box), box, known)
    if straight is None:
        layout = lay_out(replace(page, shapes=page.shapes[:0]), number, hints)
        return replace(layout, no_print=not layout.unread)
    blank = replace(page, glyphs=NO_GLYPHS, shapes=page.shapes[:0], fields=[])  # all of it is drawn
    return _lay_out_with([Scan(straight)], blank, number, hints)


def lay_out_pictures(document: Drawable, page: Page, number: int, boxes: list[Rect]) -> Layout:
    """For a page with text of its own, and pictures of tables in these boxes."""
    found = (straighten(partial(document.draw, number, box), box) for box in boxes)
    scans = [Scan(straight) for straight in found if straight]
    read = within(centres(page.shapes), np.array([scan.frame.box for scan in scans]).reshape(-1, 4)).any(
        axis=1
    )
    return _lay_out_with(scans, replace(page, shapes=page.shapes[~read]), number, None)


def lay_out_text_layer(document: Drawable, page: Page, number: int, hints: Hints) -> Layout:
    """For a scan that holds its text already."""
    box, layout = (0, 0, page.width, page.height), read_text(page)
    if layout.phrases is None or layout.unread:
        return lay_out_scan(document, page, number, hints)
    if not hints and not may_hold_table(layout.phrases, layout.drawing):
        return layout
    straight = straighten(partial(document.draw, number, box), box)
    layout = lay_out(straightened_page(page, straight) if straight else page, number, hints)
    for part in layout.parts:
        part.grid.by_ocr = True
    return _leaning(layout, [straight.frame] if straight else [])


def _lay_out_with(scans: list[Scan], page: Page, number: int, hints: Hints | None) -> Layout:
    if hints:  # they may name any line
        for scan in scans:
            scan.read(np.ones(len(scan.boxes), bool))
    while True:
        texts = [scan.text() for scan in scans]
        layout = lay_out(_with(page, scans, texts), number, hints)
        if not sum(scan.read(*_wanted(scan, layout)) for scan in scans):
            break
    for text in texts:
        for part in layout.parts:
            _mark(part, text)
    layout.read_all = partial(_read_all, scans, page)
    layout.unread = ""  # a drawing with no words is no loss
    return _leaning(layout, [scan.frame for scan in scans])


def _read_all(scans: list[Scan], page: Page) -> tuple[Page, Floats]:
    for scan in scans:
        scan.read(np.ones(len(scan.boxes), bool))
    texts = [scan.text() for scan in scans]
    return _with(page, scans, texts), np.concatenate([np.zeros((0, 2)), *(text.unsure for text in texts)])


def _with(page: Page, scans: list[Scan], texts: list[Text]) -> Page:
    glyphs = page.glyphs
    for text in texts:
        added = text.glyphs._replace(runs=text.glyphs.runs + len(glyphs.sizes))
        glyphs = Glyphs._make(map(np.concatenate, zip(glyphs, added, strict=True)))
    return replace(
        page, glyphs=glyphs, shapes=np.concatenate([page.shapes, *(scan.shapes for scan in scans)])
    )


def _wanted(scan: Scan, layout: Layout) -> tuple[Flags, Flags]:
    """Which lines to read whole, and which only far enough to know a caption or a note."""
    openings = np.zeros(len(scan.boxes), bool)
    texts = list(compress(layout.phrases.texts, layout.scores > MAYBE_IN_TABLE)) if layout.phrases else []
    for part in layout.parts:
        grid = part.grid
        texts += [*grid.texts, *grid.marks, grid.caption, grid.heading, *grid.context, *grid.notes]
        if part.genuine:
            reach = np.array([0, -CAPTION_REACH, 0, NOTE_REACH]) * part.em
            openings |= touching(part.view.of(scan.boxes), part.box + reach)
    return scan.unread_in("".join(texts)), openings


def _mark(part: Part, text: Text) -> None:
    """Say that a table with this text in it came by OCR, and doubt what may be misread or lost."""
    grid, box = part.grid, part.view.back(part.box)
    grid.by_ocr |= bool(inside(centres(text.glyphs.boxes), box).any())
    cells, lost = np.array(grid.cell_boxes, float).reshape(-1, 4), centres(text.illegible)
    beside = cells + part.em * np.array([-1, 0, 1, 0] if part.view.turn % 2 == 0 else [0, -1, 0, 1])
    for cell in np.flatnonzero(
        within(text.unsure, cells).any(axis=0) | within(lost, beside).any(axis=0)
    ).tolist():
        grid.cell_doubts[cell] = UNSURE
    if inside(lost, box).any():
        grid.doubts.append(ILLEGIBLE)


def _leaning(layout: Layout, frames: list[Frame]) -> Layout:
    """Move the tables' boxes from the straightened page to where the page shows them."""
    layout.as_shown = as_shown = partial(_as_shown, frames)
    for grid in (part.grid for part in layout.parts):
        grid.cell_boxes = [*moved_bounds(grid.cell_boxes, as_shown)]
        grid.boxes = [Box(box.page, *moved_bounds([box[1:]], as_shown)[0]) for box in grid.boxes]
    return layout


def _as_shown(frames: list[Frame], points: Floats) -> Floats:
    moved = points.astype(float)
    for frame in frames:
        own = inside(points, frame.box)
        moved[own] = frame.leaning(points[own])
    return moved
