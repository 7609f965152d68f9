"""What a page shows that cannot be read without OCR."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from tablemill.readers.pages.page import HIDDEN, IMAGE, Floats, Indexes, Page, Rect, centres, inside, middle
from tablemill.readers.pages.tables.captions import picture_caption
from tablemill.readers.pages.text.characters import unreadable
from tablemill.readers.pages.text.keywords import label_of
from tablemill.readers.pages.text.phrases import OPENS_CAPTION, Phrases

SCAN_COVER = 0.5  # of the page under images
STAMP_GLYPHS = 100  # as much text as a scan may carry in a stamp or running head
OUTLINES = 200  # curves on a page with no text, for them to be its letters

SMALLEST_PICTURE = 10, 2  # ems across and down, for it to hold a table
MAX_PICTURES = 12  # looked at on one page
STRAY_PHRASES = 2  # a picture with more on it is their background


def why_unread(page: Page, codes: Indexes) -> str:
    """Why the page has no text to read, or ""."""
    if unreadable(codes):
        return "fonts that give no real characters"
    if len(codes) > STAMP_GLYPHS:
        return ""
    if _is_covered(page):
        return "a scanned image"
    if not len(codes) and (len(_images(page)) or len(page.shapes) > OUTLINES):
        return "pictures or outlines in place of text"
    return ""


def has_text_layer(page: Page) -> bool:
    """Whether it is a scan with the hidden text that some OCR program gave it."""
    hidden = page.glyphs.looks & HIDDEN
    if not np.count_nonzero(hidden):
        return False
    return bool(2 * np.count_nonzero(hidden[page.glyphs.runs]) > len(page.glyphs.runs)) and _is_covered(page)


def pictured_tables(page: Page, phrases: Phrases, captions: Collection[str]) -> list[Rect]:
    """The pictures that have a table's caption, other than the `captions` of the tables that were read."""
    if not np.count_nonzero(phrases.traits[OPENS_CAPTION]) or not len(images := _images(page)):
        return []
    em, page_box = middle(phrases.sizes), np.array([0, 0, page.width, page.height])
    images = images.clip(0, page_box[[2, 3, 2, 3]])
    large = images[(images[:, 2:] - images[:, :2] > np.multiply(SMALLEST_PICTURE, em)).all(axis=1)]
    return [
        tuple(box.tolist())
        for box in large[:MAX_PICTURES]
        if np.count_nonzero(inside(centres(phrases.boxes), box)) <= STRAY_PHRASES
        and label_of(picture_caption(phrases, box, em, page_box)) not in ("", *map(label_of, captions))
    ]


def _is_covered(page: Page) -> bool:
    images = _images(page)
    return bool((images[:, 2:] - images[:, :2]).prod(axis=1).sum() > SCAN_COVER * page.width * page.height)


def _images(page: Page) -> Floats:
    return page.shapes[page.shapes[:, 4] == IMAGE, :4]
