"""The library's front door."""

from __future__ import annotations

import warnings
from typing import Any

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.reading import ReadOptions
from tablemill.core.table import Cell, Table
from tablemill.engine import Engine, Location, load_model
from tablemill.labels import LabelModel
from tablemill.labels.learn import learn

__all__ = ["Cell", "LabelModel", "PartialDocumentWarning", "Table", "extract", "learn"]


class PartialDocumentWarning(UserWarning):
    """Part of a document could not be read, so tables may be missing."""


def extract(
    source: Location | bytes, model: LabelModel | Location | None = None, **options: Any
) -> list[Table]:
    """The genuine tables of a file, a gs:// or http(s) address, or bytes. It may be gzipped, or an archive.

    `model` is a label model or its file, and `options` are fields of ReadOptions, such as `password`.
    A source of which nothing can be read raises DocumentError; one read in part warns with
    PartialDocumentWarning.
    """
    tables: list[Table] = []
    failures: list[Reason | None] = []
    losses: list[tuple[str, Reason]] = []
    for extraction in Engine(load_model(model), ReadOptions(**options)).extract(source):
        tables += [found.table for found in extraction.genuine]
        failures.append(extraction.failure)
        lost = [extraction.failure] if extraction.failure else extraction.reading.losses
        losses += [(extraction.name, loss) for loss in lost]
    if all(failures):
        raise DocumentError(*losses[0][1])
    if losses:
        said = (f"{name}: {loss}" if len(failures) > 1 else str(loss) for name, loss in losses)
        warnings.warn("; ".join(said), PartialDocumentWarning, stacklevel=2)
    return tables
