"""Removing what earlier runs wrote. Only a definite "not there" may cost an input its finished rows."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from pipeline.parquet import open_part
from schemas.arrow import SCHEMAS
from tablemill.core.errors import TablemillError
from tablemill.storage import Refused, Unavailable
from transforms.folder import STAGING, OutputFolder, marker, part, unit_of
from transforms.tally import Tally

_UNREACHED = (Refused.cause, Unavailable.cause)

Place = tuple[str, int | None]  # a file, and the offset of a record if only that one is meant


def remove_superseded(folder: OutputFolder, units: Collection[str], tally: Tally) -> None:
    """Keep only these units, or raise if that would lose the rows of an input that could not be reached."""
    names = list(folder.names())
    older = {unit for name in names if (unit := unit_of(name)) and unit not in units}
    if older and any(tally.counts[f"inputs/{cause}"] for cause in _UNREACHED):
        _check_nothing_is_lost(folder, units, [unit for unit in older if part("documents", unit) in names])
    for name in names:
        if unit_of(name) in older or name.startswith(f"{STAGING}/"):
            folder.delete(name)


def _check_nothing_is_lost(folder: OutputFolder, units: Collection[str], older: list[str]) -> None:
    unreached = {
        (row["uri"], row["archive_offset"]): (unit, row["reason"])
        for unit in units
        for row in _documents(folder, unit)
        if row["status"] == "error" and row["reason"].startswith(_UNREACHED)
    }
    finished = (
        row for unit in older for row in _documents(folder, unit) if row["status"] in ("ok", "partial")
    )
    at_risk = {place for row in finished for place in _places(row) if place in unreached}
    if not at_risk:
        return
    for unit in {unreached[place][0] for place in at_risk}:  # or their other inputs would stand twice
        for name in (marker(unit), *(part(table, unit) for table in SCHEMAS)):
            folder.delete(name)
    first = min(at_risk, key=str)
    raise TablemillError(
        f"{first[0]} was read before but cannot be read now ({unreached[first][1]}), so its earlier rows are "
        "kept and the run is unfinished. Run again when it can be read, or take it out of the inputs."
    )


def _places(row: dict[str, Any]) -> Iterator[Place]:
    """The inputs that a document may have come from: its record, its file, or a ZIP around it."""
    uri = row["uri"]
    yield uri, row["archive_offset"]
    while uri:
        yield uri, None
        uri = uri.rpartition("/")[0]


def _documents(folder: OutputFolder, unit: str) -> list[dict[str, Any]]:
    with open_part(folder, "documents", unit) as file:
        return file.read(["uri", "archive_offset", "status", "reason"]).to_pylist()
