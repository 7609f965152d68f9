"""Marked examples: a document, and a JSON file that says what its tables' data cells and labels are."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tablemill.core.errors import TablemillError
from tablemill.core.layouts import Corrections
from tablemill.core.table import Cell, LabelPath, Paths, Role, Table
from tablemill.labels.label import PATH_SIGN
from tablemill.labels.wording import spelling_key

FORMAT_VERSION = 2  # which added places and corrections; an example with none is written as version 1
LOCATORS = ("source_index", "sheet", "page")


class MarkedCell(NamedTuple):
    text: str
    row_labels: LabelPath
    column_labels: LabelPath


@dataclass(slots=True)
class MarkedTable:
    data_cells: list[MarkedCell]
    table_type: str = ""
    locator: dict[str, int | str] = field(default_factory=dict)  # keys from LOCATORS
    section_labels: list[str] = field(default_factory=list)
    stub_headings: list[str] = field(default_factory=list)
    canonical_names: dict[str, dict[str, str]] = field(
        default_factory=dict
    )  # "row" or "column", label or path, name
    # Tells it from a like table with the same locator: its first data cell's address, or that cell's middle.
    place: str | tuple[float, float] | None = None
    corrections: Corrections = field(default_factory=Corrections)


class Example(NamedTuple):
    document: Path
    tables: list[MarkedTable]


def marks_of(document: Path) -> Path | None:
    name = f"{document.name}.json"
    places = (document.with_name(name), document.absolute().parent.parent / "gold" / name)
    return next((place for place in places if place.is_file()), None)


def find_examples(path: Path) -> list[Example]:
    """The example that is a document or its JSON file, or all those in a folder."""
    if path.is_dir():
        found = [(document, marks_of(document)) for document in sorted(path.rglob("*")) if document.is_file()]
    elif path.suffix.lower() == ".json":
        beside, sibling = path.with_suffix(""), path.absolute().parent.parent / "input" / path.stem
        found = [(sibling if sibling.is_file() and not beside.is_file() else beside, path)]
    else:
        found = [(path, marks_of(path))]
    examples = [
        Example(document, parse_marks(marks.read_bytes(), str(marks))) for document, marks in found if marks
    ]
    if not examples:
        raise TablemillError(
            f"{path} has no marked example: each needs NAME.EXT.json beside it or in ../gold/"
        )
    return examples


def parse_marks(data: bytes, name: str) -> list[MarkedTable]:
    try:
        stored = json.loads(data)
        if stored.get("version", 1) > FORMAT_VERSION:
            raise TablemillError(
                f"{name} has format version {stored['version']}: upgrade tablemill to read it"
            )
        return [_marked_table(table) for table in stored["tables"]]
    except KeyError as error:
        raise TablemillError(f"{name} is not a marked example: it has no {error}") from error
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise TablemillError(f"{name} is not a marked example: {error}") from error


def _marked_table(stored: dict[str, Any]) -> MarkedTable:
    locator, names = stored.get("locator", {}), stored.get("canonical_names", {})
    place = stored.get("place")
    if not locator.keys() <= set(LOCATORS) or not names.keys() <= {"row", "column"}:
        raise ValueError(f"a locator has {', '.join(LOCATORS)}, and canonical_names has row and column")
    return MarkedTable(
        data_cells=[
            MarkedCell(str(cell["text"]), _texts(cell["row_labels"]), _texts(cell["column_labels"]))
            for cell in stored["data_cells"]
        ],
        table_type=str(stored.get("table_type") or ""),
        locator=locator,
        section_labels=list(_texts(stored.get("section_labels", []))),
        stub_headings=list(_texts(stored.get("stub_headings", []))),
        canonical_names={
            axis: {label: name for label, name in held.items() if label and _texts([name])}
            for axis, held in names.items()
        },
        place=place if place is None or isinstance(place, str) else (float(place[0]), float(place[1])),
        corrections=Corrections.from_json(stored.get("corrections", {})),
    )


def _texts(stored: object) -> tuple[str, ...]:
    if not isinstance(stored, list) or not all(isinstance(text, str) for text in stored):
        raise ValueError(f"expected a list of texts, and found {stored!r:.40}")
    return tuple(filter(None, stored))


def locate(table: Table) -> dict[str, int | str]:
    grid = table.grid
    places = zip(LOCATORS, (grid.source_index, grid.sheet, int(grid.pages[0]) or None), strict=True)
    return {key: place for key, place in places if place is not None}


def mark(table: Table) -> MarkedTable:
    """What was extracted, as an example to correct or to learn from."""
    cells = list(table.cells())
    names = {
        axis: _names(paths) if table.table_type else {}
        for axis, paths in (("row", table.row_paths), ("column", table.column_paths))
    }
    with_role = {role: [cell for cell in cells if cell.role == role.name.lower()] for role in Role}
    return MarkedTable(
        data_cells=[
            MarkedCell(cell.text, cell.row_labels, cell.column_labels) for cell in with_role[Role.DATA]
        ],
        table_type=table.table_type or "",
        locator=locate(table),
        section_labels=list(dict.fromkeys(cell.text for cell in with_role[Role.SECTION])),
        stub_headings=list(
            dict.fromkeys(label for cell in with_role[Role.ROW_LABEL] for label in cell.column_labels)
        ),
        canonical_names=names,
        place=next(map(_place, with_role[Role.DATA]), None),
    )


def _place(cell: Cell) -> str | tuple[float, float] | None:
    if box := cell.box:
        return round((box.left + box.right) / 2, 1), round((box.top + box.bottom) / 2, 1)
    return cell.address


def _names(paths: Paths) -> dict[str, str]:
    """By label; or by its path, where the label has another name or none in another place."""
    placed = {
        path[: level + 1]: name
        for path, names in zip(paths.labels, paths.canonical, strict=True)
        for level, name in enumerate(names)
    }
    choices = Counter(key for key, _ in {(spelling_key(path[-1]), name) for path, name in placed.items()})
    return {
        PATH_SIGN.join(path) if choices[spelling_key(path[-1])] > 1 else path[-1]: name
        for path, name in placed.items()
        if name
    }


def marks_to_json(tables: list[MarkedTable]) -> str:
    version = FORMAT_VERSION if any(table.place or table.corrections for table in tables) else 1
    stored = {"version": version, "tables": list(map(_stored, tables))}
    return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"


def _stored(table: MarkedTable) -> dict[str, Any]:
    stored = {**asdict(table), "data_cells": [cell._asdict() for cell in table.data_cells]}
    unused = [name for name in ("place", "corrections") if not getattr(table, name)]
    return {name: value for name, value in stored.items() if name not in unused}
