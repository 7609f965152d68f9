"""A Document to its Reading. A child process that only reads loads this, and no layer above it."""

from __future__ import annotations

from tablemill.archives import Document
from tablemill.core.errors import DocumentError, explained
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers import read


def source_of(document: Document) -> Source:
    return Source(document.data, document.url, document.charset)


def read_document(document: Document, options: ReadOptions) -> Reading:
    """In this process. Raises DocumentError if it cannot be read at all."""
    if document.failure:
        raise document.failure
    try:
        reading = read(source_of(document), options)
    except MemoryError:
        raise
    except Exception as error:
        if document.loss and getattr(error, "cause", "") in ("corrupt", "empty", "unsupported"):
            raise DocumentError(*document.loss) from error  # which is why it cannot be read
        raise explained(error) from error
    if document.loss:
        reading.losses.insert(0, document.loss)
    return reading
