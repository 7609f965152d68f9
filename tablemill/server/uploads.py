"""Uploads, which are held in memory only, and only while there is room."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from werkzeug.exceptions import NotFound, RequestEntityTooLarge

from tablemill.core.errors import TablemillError
from tablemill.extraction import Extraction
from tablemill.server.desk import Desk

MOST_BYTES = 2**30  # of documents and their cells, over all uploads
CELL_BYTES = 200
MOST_DOCUMENTS = 500  # in one upload, counting those inside archives
MOST_UPLOADS = 100
MOST_STEPS = 100  # that can be undone


def within_limits(extractions: Iterable[Extraction]) -> Iterator[Extraction]:
    """Stops as soon as an archive unpacks to more than can be held."""
    size = 0
    for count, extraction in enumerate(extractions, 1):
        size += _size(extraction)
        if size > MOST_BYTES or count > MOST_DOCUMENTS:
            raise RequestEntityTooLarge(
                f"the upload holds over {MOST_DOCUMENTS} documents or {MOST_BYTES // 2**20:,} MiB of "
                "content and cells: give it to `tablemill run`"
            )
        yield extraction


def _size(extraction: Extraction) -> int:
    cells = sum(len(found.table.grid) for found in extraction.tables)
    return len(extraction.source.data) + CELL_BYTES * cells + extraction.exported_characters


@dataclass(slots=True)
class Upload:
    desks: list[Desk]
    size: int = field(init=False)
    # Each step is a document's place, and what it was before or after.
    done: deque[tuple[int, Desk]] = field(init=False)
    undone: deque[tuple[int, Desk]] = field(default_factory=deque)

    def __post_init__(self) -> None:
        self.size = sum(_size(desk.as_read) for desk in self.desks)
        # A step may hold a table's cells again, so a very large one gets fewer steps.
        largest = max((len(draft.grid) for desk in self.desks for draft in desk.drafts), default=1)
        self.done = deque(maxlen=min(MOST_STEPS, MOST_BYTES // (CELL_BYTES * largest)))

    @property
    def extractions(self) -> list[Extraction]:
        return [desk.extraction for desk in self.desks]

    def desk(self, document: int) -> Desk:
        if document >= len(self.desks):
            raise NotFound("the upload has no such document")
        return self.desks[document]

    def change(self, document: int, desk: Desk) -> None:
        self.done.append((document, self.desks[document]))
        self.undone.clear()
        self.desks[document] = desk

    def step(self, way: str) -> tuple[int, Desk]:
        """`way` is undo or redo. Gives the place of the document that it changes, and what that was."""
        source, target = (self.done, self.undone) if way == "undo" else (self.undone, self.done)
        if not source:
            raise TablemillError(f"there is nothing to {way}")
        document, desk = source.pop()
        target.append((document, self.desks[document]))
        self.desks[document] = desk
        return target[-1]


class Uploads:
    def __init__(self) -> None:
        self._held: dict[str, Upload] = {}  # the one used last comes last

    def add(self, upload: Upload) -> str:
        key = secrets.token_urlsafe(16)
        self._held[key] = upload
        while len(self._held) > MOST_UPLOADS or sum(held.size for held in self._held.values()) > MOST_BYTES:
            del self._held[next(iter(self._held))]
        return key

    def __getitem__(self, key: str) -> Upload:
        if key not in self._held:
            raise NotFound("the server no longer holds this upload: drop the file again")
        self._held[key] = self._held.pop(key)
        return self._held[key]
