"""Definitions files: CSV with a row for each spelling of each canonical name."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from tablemill.core.errors import TablemillError
from tablemill.core.formats import SEPARATORS
from tablemill.labels.label import Label
from tablemill.labels.wording import spelling_key
from tablemill.text.decoding import decode

COLUMNS = ("table_type", "axis", "canonical", "variant")
OPTIONAL_COLUMN = "value_type"


def read_definitions(path: Path) -> list[Label]:
    """One Label a row. A row with no canonical name is skipped: it is a run's suggestion, left unanswered."""
    labels = []
    for line, row in _rows(path):
        table_type, axis, canonical, variant, value_type = row
        if canonical:
            try:
                variants = [variant or canonical]
                labels.append(
                    Label(table_type, axis.lower(), canonical, variants, value_type.lower() or None)
                )
            except ValueError as error:
                raise TablemillError(f"{path}, line {line}: {error}") from error
    return labels


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The header is known, so it shows both where the rows start and what separates their fields."""
    text = decode(path.read_bytes())
    wanted = [spelling_key(name) for name in (*COLUMNS, OPTIONAL_COLUMN)]
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            header = next(
                (keys for row in reader if set(keys := list(map(spelling_key, row))) >= set(wanted[:-1])),
                None,
            )
            if header is None:
                continue
            for row in reader:
                if any(separator in field and len(field.strip().splitlines()) > 1 for field in row):
                    raise csv.Error("a quote that is not closed takes in the rows up to here")
                fields = dict(zip(header, row, strict=False))
                if any(field.strip() for field in row[len(header) :]):
                    raise csv.Error(f"more fields than the header; quote any text that holds {separator!r}")
                if list(map(spelling_key, row)) != header:  # as where two files were joined
                    yield reader.line_num, [" ".join(fields.get(key, "").split()) for key in wanted]
        except csv.Error as error:
            raise TablemillError(f"{path}, line {reader.line_num}: {error}") from error
        return
    raise TablemillError(
        f"{path} is neither a definitions file (a CSV headed {','.join(COLUMNS)})"
        f" nor a marked example (a document with {path.name}.json beside it)"
    )
