"""The one path: location, documents, Readings, Tables.

The library and the commands take it through `Engine`. The job takes the same steps a batch at a time.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from tablemill.archives import Document, read_documents
from tablemill.archives.stream import Seekable
from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.formats import sniff
from tablemill.core.limits import check_expanded
from tablemill.core.reading import ReadOptions
from tablemill.extraction import Extraction, Found
from tablemill.labels import LabelModel
from tablemill.readers.documents import read_document, source_of
from tablemill.storage import Missing, Unavailable, absolute, is_local, storage
from tablemill.tables import build_tables
from tablemill.text.urls import public

if TYPE_CHECKING:
    from tablemill.workers.child import Child

T = TypeVar("T")
Location = str | os.PathLike[str]

SOFT_SHARE = 0.75  # of a child's time limit, after which a reader should stop and give what it has


@dataclass(slots=True)
class Engine:
    """With a `child`, parsing is done there, so that a document which crashes or hangs costs only itself."""

    model: LabelModel = field(default_factory=LabelModel)
    options: ReadOptions = field(default_factory=ReadOptions)
    child: Child | None = None

    def __post_init__(self) -> None:
        self.options = replace(self.options, layouts=self.model.layouts)

    def extract(self, location: Location | bytes) -> Iterator[Extraction]:
        """One for each document in bytes, or at a path, an address or "-" (standard input)."""
        return self._extractions(documents_at(location))

    def extract_file(self, file: Seekable, name: str) -> Iterator[Extraction]:
        return self._extractions(item for item in read_documents(file, name) if isinstance(item, Document))

    def _extractions(self, documents: Iterable[Document]) -> Iterator[Extraction]:
        for document in documents:
            extraction = Extraction(document.url or document.uri, source_of(document), self.options)
            try:
                yield self._with_tables(extraction, document)
            except DocumentError as error:
                yield replace(extraction, failure=error.reason)

    def _with_tables(self, extraction: Extraction, document: Document) -> Extraction:
        if self.child and not document.failure:
            reading = read_in(self.child, read_document, document, self.options)
        else:
            reading = read_document(document, self.options)
        # Apart, so that what is not a table has no say in how the tables' numbers and dates are read.
        genuine = build_tables(reading, self.model)
        rejected = (
            build_tables(replace(reading, grids=reading.rejected), self.model) if reading.rejected else []
        )
        tables = [
            Found(extraction.name, number, table, number > len(genuine))
            for number, table in enumerate(genuine + rejected, 1)
        ]
        extraction = replace(extraction, reading=reading, tables=tables)
        if self.child:  # the library's caller need not write the labels out
            check_expanded(extraction.exported_characters)
        return extraction


def documents_at(location: Location | bytes) -> Iterator[Document]:
    """At least one. What cannot be opened is a Document with a `failure`."""
    name = "bytes" if isinstance(location, bytes) else "stdin" if location == "-" else os.fspath(location)
    try:
        file, url, charset = (
            (io.BytesIO(location), None, None) if isinstance(location, bytes) else _open(location)
        )
        with file:
            yield from (
                item for item in read_documents(file, name, 0, url, charset) if isinstance(item, Document)
            )
    except (Missing, Unavailable) as error:
        yield Document(name, failure=DocumentError(error.cause, error.detail))


def _open(location: Location) -> tuple[io.BufferedIOBase, str | None, str | None]:
    """The file, and for one on the web its final address and its charset."""
    if location == "-":
        return io.BytesIO(sys.stdin.buffer.read()), None, None
    uri = absolute(os.fspath(location))
    if is_local(uri) and os.path.isdir(uri):
        raise Missing(uri, "it is a folder: name its files, or give it to `tablemill run`")
    if is_local(uri) and os.path.exists(uri) and not os.path.isfile(uri):  # a pipe, which cannot seek
        with open(uri, "rb") as pipe:
            return io.BytesIO(pipe.read()), None, None
    place = storage(uri, patient=False)
    entry = place.stat(uri)
    return place.open(uri), entry.url, entry.charset


def load_model(model: LabelModel | Location | None) -> LabelModel:
    if model is None or isinstance(model, LabelModel):
        return LabelModel() if model is None else model
    uri = absolute(os.fspath(model))
    try:
        return LabelModel.from_json(storage(uri, patient=False).read(uri), public(os.fspath(model)))
    except Missing as error:
        raise TablemillError(f"cannot read the model {error}") from None


def read_in(
    child: Child, task: Callable[[Document, ReadOptions], T], document: Document, options: ReadOptions
) -> T:
    """Call `read_document`, or a wrapper of it, in the child. A PDF that crashes gets a second reader."""
    options = with_soft_limit(options, child)
    try:
        return child.call(task, document, options)
    except DocumentError as error:
        if not has_second_reader(error, document, options):
            raise
    return child.call(task, document, replace(options, pdf_reader="pdfminer"))


def has_second_reader(error: DocumentError, document: Document, options: ReadOptions) -> bool:
    return error.cause == "crashed" and options.pdf_reader != "pdfminer" and sniff(document.data) == "pdf"


def with_soft_limit(options: ReadOptions, child: Child) -> ReadOptions:
    return replace(options, seconds=options.seconds or child.limits.seconds * SOFT_SHARE)
