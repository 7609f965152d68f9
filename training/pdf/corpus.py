"""Examples from real PDFs. Their truth gives each cell's text, row and column, but not its place."""

from __future__ import annotations

import json
import unicodedata
import zlib
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from tablemill.core.reading import ReadOptions
from tablemill.readers.pages.page import Page, View, bounds, centres, clusters, inside
from tablemill.readers.pages.sources.documents import opened
from tablemill.readers.pages.tables.layout import read_text
from tablemill.readers.pages.text.phrases import Phrases
from training.pdf.examples import MAX_PHRASES, UNKNOWN, Examples, Truth, add_examples
from training.pdf.scanning import scanned, without_shapes

Json = dict[str, Any]
OPENING_SIGNS, CLOSING_SIGNS = set("$£€(•◦▪■●·\uf0b7"), {")", ")%"}  # they join the text beside them
LEAST_ALIKE = 0.9  # between the characters in a box and in a table, or the page is left out
SCANS = 2  # of each page
LEAST_MATCHED = 0.7  # of a table's phrases, for any of its cells to be trusted


def document_examples(pdf: Path, gold: Path) -> tuple[Examples, Examples]:
    """From its pages as they are; and from the same pages scanned, and without their shapes."""
    plain, degraded, tables = Examples([], []), Examples([], []), json.loads(gold.read_bytes())["tables"]
    with opened(pdf.read_bytes(), ReadOptions()) as (document, _):
        for number in range(1, document.page_count + 1):
            page, seed = document.page(number), zlib.crc32(pdf.name.encode()) + number
            if truth := _truth(page, [table for table in tables if table["page"] == number]):
                rng = Random(seed)
                add_examples(rng, page, truth, plain)
                add_examples(rng, without_shapes(page), truth, degraded)
                for scan in range(SCANS):
                    add_examples(rng, scanned(page, np.random.default_rng([seed, scan])), truth, degraded)
    return plain, degraded


def _truth(page: Page, tables: list[Json]) -> Truth | None:
    """None unless every table can be found on the page."""
    phrases = read_text(page).phrases
    if phrases is None or not 2 < len(phrases) < MAX_PHRASES:
        return None
    view = View(int(np.bincount(phrases.turns).argmax()))
    phrases, owners = phrases.seen(view), np.full((len(phrases), 5), UNKNOWN)
    for index, table in enumerate(tables, 1):
        box = view.of(np.array(table["bbox"], float)) if table.get("bbox") else None
        members = _region_of(phrases, table["cells"], box)
        if not len(members):
            return None
        owners[members, 0] = index
        owners[members, 1:] = _cells_of(phrases.take(members), table["cells"])
    return Truth(phrases.boxes, owners, view)


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold())) or text.replace(
        " ", ""
    )


def _region_of(phrases: Phrases, cells: list[Json], given: np.ndarray | None) -> np.ndarray:
    """The phrases in the given box, or else in the one whose text is most like the table's."""
    wholes, texts = [_plain(cell["text"]) for cell in cells], list(map(_plain, phrases.texts))
    wanted = Counter("".join(filter(str.isalnum, "".join(wholes))))
    counts = np.array([[text.count(character) for character in wanted] for text in texts])
    lengths = np.array([sum(map(str.isalnum, text)) for text in texts])
    jumbled = {"".join(sorted(whole)) for whole in wholes}  # raised and lowered text may come in either order
    joined = "\n".join(wholes)
    counts[[text not in joined and "".join(sorted(text)) not in jumbled for text in texts]] = 0
    points = centres(phrases.boxes)
    signs = (lengths == 0) * np.array([1 if text in wholes else -1 for text in texts])

    def likeness(box: np.ndarray) -> float:
        held = inside(points, box)
        shared = np.minimum(counts[held].sum(axis=0), list(wanted.values())).sum()
        return 2 * shared / (lengths[held].sum() + wanted.total()) + 1e-4 * signs[held].sum()

    def grown(box: np.ndarray) -> np.ndarray:
        for side in (2, 0, 3, 1) * 2:
            places = np.unique(np.ceil(points[:, side % 2]) if side > 1 else np.floor(points[:, side % 2]))
            ranked = places if side > 1 else places[::-1]  # of equals, the smallest box
            box = max((np.where(np.arange(4) == side, place, box) for place in ranked), key=likeness)
        return box

    if given is not None and likeness(given) >= LEAST_ALIKE:
        return inside(points, given).nonzero()[0]
    seeds = [index for index, text in enumerate(texts) if text in wholes and texts.count(text) == 1 and text]
    starts = [bounds(phrases.boxes[seeds]), phrases.boxes[seeds[len(seeds) // 2]]] if seeds else []
    best = max(map(grown, starts), key=likeness, default=np.zeros(4))
    return (inside(points, best) & (likeness(best) >= LEAST_ALIKE)).nonzero()[0]


def _cells_of(phrases: Phrases, cells: list[Json]) -> np.ndarray:
    """Each phrase's first and last row and column, where its text and place leave one cell that it can be in.

    Phrases whose text is unique show where rows and columns lie, which in turn settles the others.
    """
    cells = [cell for cell in cells if cell["text"].strip() not in OPENING_SIGNS | CLOSING_SIGNS] or cells
    ranges = np.array(
        [(c["row"], c["col"], c["row"] + c["rowspan"] - 1, c["col"] + c["colspan"] - 1) for c in cells]
    )
    wholes, texts = [_plain(cell["text"]) for cell in cells], list(map(_plain, phrases.texts))
    options = [[index for index, whole in enumerate(wholes) if text in whole] for text in texts]
    places = centres(phrases.boxes)[:, ::-1]
    lines = clusters(places[:, 0], 0.3 * phrases.sizes)
    chosen = {}
    for index, (text, own) in enumerate(zip(texts, options, strict=True)):
        exact = [cell for cell in own if wholes[cell] == text]
        if texts.count(text) == 1 and (len(own) == 1 or len(exact) == 1):
            chosen[index] = (exact or own)[0]
    for _ in range(4):
        known = np.array(list(chosen), int)
        for index in (index for index in range(len(texts)) if index not in chosen):
            fits = _fitting(
                phrases.boxes, lines, index, known, ranges[[chosen[k] for k in known]], ranges[options[index]]
            )
            if fits.sum() == 1:
                chosen[index] = options[index][int(fits.argmax())]
    owners = _trusted(chosen, texts, wholes, ranges)
    order = np.lexsort((places[:, 1], lines)).tolist()
    for before, after in pairwise(order):
        if lines[before] == lines[after] and texts[before] in OPENING_SIGNS and texts[before] not in wholes:
            owners[before] = owners[after]
        elif lines[before] == lines[after] and texts[after] in CLOSING_SIGNS:
            owners[after] = owners[before]
    return owners if (owners[:, 0] != UNKNOWN).mean() >= LEAST_MATCHED else np.full_like(owners, UNKNOWN)


def _fitting(
    boxes: np.ndarray,
    lines: np.ndarray,
    index: int,
    known: np.ndarray,
    theirs: np.ndarray,
    options: np.ndarray,
) -> np.ndarray:
    """Which of a phrase's options keep the order of rows and columns that the known phrases have."""
    fits = np.ones(len(options), bool)
    beside, stacked = (
        lines[known] == lines[index],
        (boxes[known, 0] < boxes[index, 2]) & (boxes[known, 2] > boxes[index, 0]),
    )
    for axis, before, after in (
        (0, lines[known] <= lines[index], lines[known] >= lines[index]),
        (
            1,
            stacked | (beside & (boxes[known, 0] < boxes[index, 0])),
            stacked | (beside & (boxes[known, 0] > boxes[index, 0])),
        ),
    ):
        # A few known phrases may be wrong or overhang, so the least that disagree wins.
        clashes = (options[:, axis + 2, None] < theirs[before, axis]).sum(axis=1)
        clashes += (options[:, axis, None] > theirs[after, axis + 2]).sum(axis=1)
        fits &= clashes <= min(clashes.min(initial=2), 2)
    return fits


def _trusted(chosen: dict[int, int], texts: list[str], wholes: list[str], ranges: np.ndarray) -> np.ndarray:
    """Only cells whose phrases add up to their text."""
    members = defaultdict(list)
    for index, cell in chosen.items():
        members[cell].append(index)
    owners = np.full((len(texts), 4), UNKNOWN)
    for cell, indexes in members.items():
        if (
            abs(sum(len(texts[i]) for i in indexes if texts[i].isalnum()) - len(wholes[cell]))
            <= 1 + len(wholes[cell]) // 8
        ):
            owners[indexes] = ranges[cell]
    return owners
