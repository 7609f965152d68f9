"""One uploaded document with its drafts. A change gives a new Desk, so that it can be undone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from werkzeug.exceptions import NotFound

from tablemill.core.errors import TablemillError
from tablemill.core.formats import sniff
from tablemill.core.grid import Box, Grid
from tablemill.core.layouts import Ruling
from tablemill.extraction import Extraction, Found
from tablemill.labels import LabelModel
from tablemill.readers.pages.corrected.cutting import joined_grid, outside, ruled_grid
from tablemill.readers.pages.corrected.page_text import PageText, page_texts
from tablemill.readers.pages.corrected.taught import place_among
from tablemill.readers.pages.corrected.tracing import traced
from tablemill.server.drafts import Draft
from tablemill.workers.child import Child

EVIDENCE_CELLS = 20_000  # of other tables, read again with a changed one; enough to show a document's customs
SAME_EDGE = 1.0  # points


@dataclass(frozen=True, eq=False)
class Desk:
    as_read: Extraction
    model: LabelModel
    child: Child
    drafts: tuple[Draft, ...]  # the genuine ones first
    typed: Mapping[str, str] = field(default_factory=dict)  # in the form that reads it again
    pages: dict[int, PageText] = field(default_factory=dict)  # read on demand, and shared by all its versions

    @classmethod
    def of(cls, extraction: Extraction, model: LabelModel, child: Child) -> Desk:
        grids = [grid for grid in (*extraction.reading.grids, *extraction.reading.rejected) if len(grid)]
        drafts = (
            Draft(grid, found.table, found.rejected)
            for grid, found in zip(grids, extraction.tables, strict=False)
        )
        return cls(extraction, model, child, tuple(drafts))

    @cached_property
    def extraction(self) -> Extraction:
        """As it stands now."""
        name, rejected = self.as_read.name, sum(draft.rejected for draft in self.drafts)
        tables = [
            Found(name, number, draft.table, draft.rejected) for number, draft in enumerate(self.drafts, 1)
        ]
        return replace(
            self.as_read, tables=tables, reading=replace(self.as_read.reading, rejected_count=rejected)
        )

    @property
    def has_pages(self) -> bool:
        """Even if it could not be read."""
        return sniff(self.as_read.source.data) in ("pdf", "image")

    def found(self, number: int) -> Found:
        self.draft(number)
        return self.extraction.tables[number - 1]

    def following(self, number: int) -> Draft | None:
        return next((draft for draft in self.drafts[number : number + 1] if not draft.rejected), None)

    def draft(self, number: int) -> Draft:
        if not 1 <= number <= len(self.drafts):
            raise NotFound("the document has no such table")
        return self.drafts[number - 1]

    def texts(self, numbers: Iterable[int]) -> Mapping[int, PageText]:
        if unread := sorted(set(numbers) - self.pages.keys()):
            if not 1 <= unread[0] <= unread[-1] <= (self.as_read.reading.page_count or 0):
                raise TablemillError("the document has no such page")
            read = self.child.call(page_texts, self.as_read.source.data, self.as_read.options, unread)
            self.pages.update(zip(unread, read, strict=True))
        return self.pages

    def rulings(self, draft: Draft) -> tuple[Ruling, ...]:
        return draft.rulings or self.trace(draft.grid)

    def trace(self, grid: Grid) -> tuple[Ruling, ...]:
        pages = dict.fromkeys(box.page for box in grid.boxes)
        texts = self.texts(pages)
        if rulings := tuple(filter(None, (traced(grid, texts[page]) for page in pages))):
            return rulings
        raise TablemillError("only a table on the page of a PDF or a scan has cuts")

    def recut(self, draft: Draft | None, rulings: Sequence[Ruling]) -> Draft:
        """While its top stays, it keeps the text above it, which may have come from the page before."""
        texts = self.texts(ruling.page for ruling in rulings)
        grid = joined_grid([ruled_grid(texts[ruling.page], ruling) for ruling in rulings])
        if not len(grid):
            raise TablemillError("there is no text within those edges")
        if draft is None:
            return Draft(grid, None, rulings=tuple(rulings), is_unsaved=True)
        old = draft.grid
        if old.boxes[0].page == grid.boxes[0].page and abs(old.boxes[0].top - grid.boxes[0].top) < SAME_EDGE:
            grid = replace(grid, caption=old.caption, heading=old.heading, context=old.context)
        grid = replace(grid, context=grid.context or old.context)
        return draft.reshaped(grid=grid, rulings=tuple(rulings))

    def replacing(self, old: Draft, new: Draft) -> Desk:
        return self._with([new if draft is old else draft for draft in self.drafts])

    def placing(self, new: Sequence[Draft], old: Sequence[Draft] = ()) -> Desk:
        """Tables that a person cut take their text from all others, so that none of it is counted twice."""
        boxes = [box for draft in new for box in draft.grid.boxes]
        drafts = []
        for draft in (draft for draft in self.drafts if draft not in old):
            rest = outside(draft.grid, boxes)
            if rest is draft.grid:
                drafts.append(draft)
            elif rest:
                drafts.append(self._reduced(draft, rest, boxes))
        for draft in new:
            drafts.insert(
                place_among([other.grid for other in drafts if not other.rejected], draft.grid), draft
            )
        return self._with(drafts)

    def _reduced(self, draft: Draft, rest: Grid, taken: list[Box]) -> Draft:
        """Its rulings follow, unless they would have to go around what was taken."""
        if draft.dropped or not draft.rulings:
            return replace(draft, grid=rest, built=None)
        recut = self.recut(draft, self.trace(rest))
        return recut if outside(recut.grid, taken) is recut.grid else draft.reshaped(grid=rest, rulings=())

    def _with(self, drafts: list[Draft]) -> Desk:
        def built(draft: Draft) -> Draft:
            others = [other.grid for other in drafts if other is not draft and not other.rejected]
            sizes = accumulate(map(len, others))
            evidence = [grid for grid, size in zip(others, sizes, strict=True) if size <= EVIDENCE_CELLS]
            return draft.build(replace(self.as_read.reading, grids=evidence), self.model)

        whole = [draft if draft.built else built(draft) for draft in drafts]
        return replace(self, drafts=tuple(sorted(whole, key=lambda draft: draft.rejected)))
