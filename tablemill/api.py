"""The library's front door."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any

from tablemill.core.errors import TablemillError
from tablemill.core.limits import MAX_DOCUMENT_BYTES
from tablemill.core.reading import ReadOptions, Source
from tablemill.core.table import Table
from tablemill.core.version import VERSION
from tablemill.labels import LabelModel
from tablemill.readers import read
from tablemill.tables import build_tables

Location = str | os.PathLike[str]

FETCH_TIMEOUT_SECONDS = 60


class PartialDocumentWarning(UserWarning):
    """Part of a document could not be read, so tables may be missing."""


def extract(
    source: Location | bytes, model: LabelModel | Location | None = None, **options: Any
) -> list[Table]:
    """The genuine tables of a file, an http(s) URL or a document's bytes.

    `model` is a label model or its file, and `options` are fields of ReadOptions, such as `password`.
    A document that cannot be read raises DocumentError; one read in part warns with PartialDocumentWarning.
    """
    labels = load_model(model)
    reading = read(load_source(source), ReadOptions(**options))
    if reading.losses:
        warnings.warn("; ".join(map(str, reading.losses)), PartialDocumentWarning, stacklevel=2)
    return build_tables(reading, labels)


def load_model(model: LabelModel | Location | None) -> LabelModel:
    if model is None:
        return LabelModel()
    return (
        model if isinstance(model, LabelModel) else LabelModel.from_json(Path(model).read_bytes(), str(model))
    )


def load_source(source: Location | bytes) -> Source:
    """Stops just past the size limit, which is enough for the reader to refuse it."""
    if isinstance(source, bytes):
        return Source(source)
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        return _fetch(source)
    with open(source, "rb") as file:
        return Source(file.read(MAX_DOCUMENT_BYTES + 1))


def _fetch(url: str) -> Source:
    import requests  # slow to import, and most calls need no network

    try:
        with requests.get(
            url, headers={"User-Agent": f"tablemill/{VERSION}"}, timeout=FETCH_TIMEOUT_SECONDS, stream=True
        ) as response:
            response.raise_for_status()
            data = bytearray()
            for chunk in response.iter_content(2**20):
                data += chunk
                if len(data) > MAX_DOCUMENT_BYTES:
                    break
    except requests.RequestException as error:
        raise TablemillError(f"cannot fetch {url}: {error}") from error
    # Without a declared charset, requests assumes Latin-1, which would overrule the page's own word.
    declared = "charset" in response.headers.get("Content-Type", "").lower()
    return Source(bytes(data), response.url, response.encoding if declared else None)
