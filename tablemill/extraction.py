"""All that came of one document, failures included, for the commands that show it to a person."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tablemill.api import load_source
from tablemill.archives import Document, read_documents
from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.formats import sniff
from tablemill.core.limits import check_expanded
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.core.table import Table
from tablemill.labels import LabelModel
from tablemill.readers import read
from tablemill.tables import build_tables
from tablemill.workers.child import Child


class Found(NamedTuple):
    """A table, and where it came from."""

    source: str
    number: int  # in its document, from 1; rejected tables follow the genuine ones
    table: Table
    rejected: bool = False


@dataclass(slots=True)
class Extraction:
    name: str
    source: Source
    options: ReadOptions
    reading: Reading = field(default_factory=lambda: Reading(""))
    tables: list[Found] = field(default_factory=list)
    failure: str = ""  # why it could not be read at all

    @property
    def genuine(self) -> list[Found]:
        return [found for found in self.tables if not found.rejected]

    @property
    def exported_characters(self) -> int:
        return sum(_exported_characters(found.table) for found in self.tables)

    @property
    def is_pdf(self) -> bool:
        return sniff(self.source.data) == "pdf"

    @property
    def reasons(self) -> list[str]:
        """What went wrong or was left out, each worded `cause: detail`."""
        return [self.failure] if self.failure else list(map(str, self.reading.losses + self.reading.remarks))


@dataclass(slots=True)
class Extractor:
    """Parses in the child, so that a document which crashes or hangs its parser costs only itself."""

    child: Child
    model: LabelModel
    options: ReadOptions

    def locations(self, locations: Iterable[str]) -> Iterator[Extraction]:
        """Each is a path, an http(s) URL, or "-" for standard input."""
        for location in locations:
            try:
                yield from self._location(location)
            except (OSError, TablemillError) as error:
                why = error.strerror if isinstance(error, OSError) else None
                yield Extraction(location, Source(b""), self.options, failure=why or str(error))

    def _location(self, location: str) -> Iterator[Extraction]:
        if location.lower().startswith(("http://", "https://")):
            fetched = load_source(location)
            yield from self.file(io.BytesIO(fetched.data), location, fetched.url, fetched.charset)
        elif location == "-":
            yield from self.file(io.BytesIO(sys.stdin.buffer.read()), "stdin")
        elif Path(location).is_dir():
            raise TablemillError("it is a folder: name its files, or give it to `tablemill run`")
        else:
            with open(location, "rb") as file:
                yield from self.file(file if file.seekable() else io.BytesIO(file.read()), location)

    def file(
        self, file: io.BufferedIOBase, name: str, url: str | None = None, charset: str | None = None
    ) -> Iterator[Extraction]:
        """One for a document, gzipped or not, and one for each document of an archive."""
        empty = True
        for document in read_documents(file, name):
            if isinstance(document, Document):
                empty = False
                source = Source(document.data, document.url or url, document.charset or charset)
                address = document.url or document.uri
                try:
                    yield self._document(document, address, source)
                except DocumentError as error:
                    yield Extraction(address, source, self.options, failure=str(error))
        if empty:
            failure = "empty: the archive has no record that could hold a table"
            yield Extraction(name, Source(b""), self.options, failure=failure)

    def _document(self, document: Document, name: str, source: Source) -> Extraction:
        if document.failure:
            raise document.failure
        reading = self.child.read(read, source, self.options)
        reading.losses[:0] = filter(None, [document.loss])
        # Apart, so that what is not a table has no say in how the tables' numbers and dates are read.
        genuine = build_tables(reading, self.model)
        rejected = build_tables(replace(reading, grids=reading.rejected), self.model)
        tables = [
            Found(name, number, table, number > len(genuine))
            for number, table in enumerate(genuine + rejected, 1)
        ]
        extraction = Extraction(name, source, self.options, reading, tables)
        check_expanded(extraction.exported_characters)
        return extraction


def _exported_characters(table: Table) -> int:
    """With the title and labels beside every cell, and each text in every slot that it spans."""
    grid = table.grid
    lengths = np.fromiter(map(len, grid.texts), np.int64, len(grid)) * grid.row_spans * grid.column_spans
    for paths in (table.row_paths, table.column_paths):
        lengths += np.array([sum(map(len, path)) for path in paths.labels])[paths.of_cell]
    return int(lengths.sum()) + len(table.title) * len(grid)
