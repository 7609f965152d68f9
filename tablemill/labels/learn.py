"""Learn a label model from definitions files and marked examples."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tablemill.core.errors import TablemillError
from tablemill.labels.definitions import read_definitions
from tablemill.labels.examples import MarkedTable, find_examples, marks_of
from tablemill.labels.label import Label, split_path
from tablemill.labels.model import LabelModel
from tablemill.labels.outlines import Outline
from tablemill.labels.wording import is_misspelling, spelling_key, words_of
from tablemill.values.spelling import DATE, FILLER, NUMBER, WORDS, spellings

MERGE_DISTANCE = 0.09  # edits over the shorter label's length, from Tengli, Yang and Ma
TABLES_THAT_SHOW_A_TAIL = 4  # with so many of one type, a label seen just once is that table's own
SHARE_THAT_TELLS_A_VALUE_TYPE = 0.9


class Merge(NamedTuple):
    table_type: str
    axis: str
    spelling: str
    canonical: str


class Learnt(NamedTuple):
    model: LabelModel
    merges: list[Merge]  # spellings that nobody named, and the names that they joined
    dropped: int  # labels too rare to keep


@dataclass(slots=True)
class _Name:
    axis: str
    canonical: str
    variants: dict[str, None] = field(default_factory=dict)
    tables: set[int] = field(default_factory=set)  # the examples that it stands in
    value_type: str | None = None
    values: Counter[str] = field(default_factory=Counter)
    is_given: bool = False


def learn(paths: str | PathLike[str] | Iterable[str | PathLike[str]]) -> Learnt:
    """`paths` are definitions files, marked documents, their JSON files, or folders of marked documents."""
    definitions, tables = [], []
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        if path.is_dir() or path.suffix.lower() == ".json" or marks_of(path):
            tables += [table for example in find_examples(path) for table in example.tables]
        else:
            definitions += read_definitions(path)
    learnt = learn_from(definitions, tables)
    if not (learnt.model.labels or learnt.model.layouts):
        raise TablemillError("what was given defines no canonical name, and marks no label to keep")
    return learnt


def learn_from(
    definitions: Sequence[Label], tables: Sequence[MarkedTable], fewest_tables: int | None = None
) -> Learnt:
    """A label that nobody named is kept if it stands in `fewest_tables`: by default one, or two of many."""
    groups: dict[tuple[str, str], _Group] = {}
    first_spelt: dict[str, str] = {}  # "Spend" and "spend" are one type: as two, they would tie

    def group(table_type: str, direction: str) -> _Group:
        table_type = first_spelt.setdefault(spelling_key(table_type), table_type)
        return groups.setdefault((table_type, direction), _Group(table_type, direction))

    for label in definitions:
        for variant in label.variants:
            name = group(label.table_type, label.direction).give(label.axis, label.canonical, variant)
            name.value_type = label.value_type or name.value_type
    for number, table in enumerate(tables):
        for direction, seen in _labels_of(table).items():
            group(table.table_type, direction).see(number, seen, table.canonical_names.get(direction, {}))

    table_counts = Counter(first_spelt[spelling_key(table.table_type)] for table in tables)
    labels, merges, dropped = [], [], 0
    for held in groups.values():
        merges += held.name_the_rest()
        fewest = fewest_tables or 1 + (table_counts[held.table_type] >= TABLES_THAT_SHOW_A_TAIL)
        kept = [name for name in held.names.values() if name.is_given or len(name.tables) >= fewest]
        labels += [
            Label(held.table_type, n.axis, n.canonical, list(n.variants), _value_type(n)) for n in kept
        ]
        dropped += len(held.names) - len(kept)
    names = {(label.table_type, label.axis, label.canonical) for label in labels}
    outlines = dict.fromkeys(_outline(table) for table in tables if _labels_of(table)["row"])
    layouts = dict.fromkeys(layout for table in tables for layout in table.corrections.templates)
    model = LabelModel(labels, outlines=list(outlines), layouts=tuple(layouts))
    return Learnt(model, [m for m in merges if (m.table_type, m.axis, m.canonical) in names], dropped)


def _outline(table: MarkedTable) -> Outline:
    rows = dict.fromkeys(cell.row_labels for cell in table.data_cells)
    paths = dict.fromkeys(path[:end] for path in rows for end in range(1, len(path) + 1))
    return Outline(table.table_type, tuple(paths))


def _labels_of(table: MarkedTable) -> dict[str, dict[str, _Name]]:
    cells = table.data_cells
    columns = {text: _Name("column", text) for text in table.stub_headings}
    columns |= {text: _Name("column", text) for cell in cells for text in cell.column_labels}
    kinds = {NUMBER: "number", DATE: "date", WORDS: "text"}
    for cell, spelling in zip(cells, spellings([cell.text for cell in cells]), strict=True):
        if cell.column_labels and spelling.kind != FILLER:
            columns[cell.column_labels[-1]].values[kinds.get(spelling.kind, "")] += 1
    leaves = {cell.row_labels[-1] for cell in cells if cell.row_labels}
    rows = {
        text: _Name("row" if text in leaves else "section", text)
        for cell in cells
        for text in cell.row_labels
    }
    rows |= {text: _Name("section", text) for text in table.section_labels}
    # In a table of records the first column holds values, which repeat or are figures, and not labels.
    repeats = len({cell[1:] for cell in cells}) < 0.9 * len(cells)
    if repeats or table.canonical_names.get("column", {}).keys() & set(table.stub_headings):
        rows = {}
    return {
        "column": columns,
        "row": {text: name for text, name in rows.items() if any(map(str.isalpha, text))},
    }


def _value_type(name: _Name) -> str | None:
    for kind, count in name.values.most_common(1):
        if kind and not name.value_type and count >= SHARE_THAT_TELLS_A_VALUE_TYPE * name.values.total():
            return kind
    return name.value_type


class _Group:
    """The names of one table type in one direction."""

    def __init__(self, table_type: str, direction: str) -> None:
        self.direction = direction
        self.table_type = table_type
        self.names: dict[str, _Name] = {}
        self._first_spelt: dict[str, str] = {}  # names that differ only in case are one
        self._by_key: dict[str, _Name] = {}
        self._seen: dict[str, _Name] = {}

    def give(self, axis: str, canonical: str, variant: str) -> _Name:
        canonical = self._first_spelt.setdefault(canonical.casefold(), canonical)
        name = self.names.setdefault(canonical, _Name(axis, canonical, is_given=True))
        other = self._by_key.setdefault(spelling_key(variant), name)
        if other is not name:
            raise TablemillError(
                f"the {axis} label {variant!r} of table type {self.table_type!r} has two canonical names:"
                f" {other.canonical!r} and {canonical!r}"
            )
        name.variants[variant] = None
        return name

    def see(self, table: int, labels: dict[str, _Name], given: dict[str, str]) -> None:
        placed = {split_path(text)[-1] for text in given.keys() - labels.keys()}
        for text, label in labels.items():
            if text in placed and text not in given:
                continue  # a name of its own would follow it to every other parent
            seen = self._seen.setdefault(text, _Name(label.axis, text))
            seen.tables.add(table)
            seen.values += label.values
        for text, canonical in given.items():
            label = labels.get(text) or labels.get(split_path(text)[-1], _Name(self.direction, text))
            self.give(label.axis, canonical, text)

    def name_the_rest(self) -> list[Merge]:
        """The commonest spelling of each label becomes its name."""
        merges = []
        by_initial = defaultdict(list)
        for given in self.names.values():
            self._by_key.setdefault(spelling_key(given.canonical), given)
        for key in self._by_key:
            by_initial[key[0]].append(key)
        for text, seen in sorted(self._seen.items(), key=lambda item: -len(item[1].tables)):
            key = spelling_key(text)
            name = self._by_key.get(key) or self._misspelt(seen, by_initial[key[0]])
            if name is None:
                name = self.names[text] = _Name(seen.axis, text)
            elif text not in name.variants:
                merges.append(Merge(self.table_type, name.axis, text, name.canonical))
            if key not in self._by_key:
                self._by_key[key] = name
                by_initial[key[0]].append(key)
            name.variants[text] = None
            name.tables |= seen.tables
            name.values += seen.values
        return merges

    def _misspelt(self, seen: _Name, keys: list[str]) -> _Name | None:
        key, words = spelling_key(seen.canonical), words_of(seen.canonical)
        near = process.extract(
            key, keys, scorer=Levenshtein.distance, score_cutoff=int(MERGE_DISTANCE * len(key))
        )
        for other, edits, _ in near:
            name = self._by_key[other]
            if edits < MERGE_DISTANCE * min(len(key), len(other)) and name.tables.isdisjoint(seen.tables):
                for known in map(words_of, name.variants):
                    pairs = zip(words, known, strict=False)
                    if len(words) == len(known) and all(a == b or is_misspelling(a, b) for a, b in pairs):
                        return name
        return None
