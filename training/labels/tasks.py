"""What the scorer learns from: a type's names, a table's labels, and the right name for each."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import tablemill
from tablemill.core.table import Table
from tablemill.labels.contents import column_axis, row_axis
from tablemill.labels.definitions import read_definitions
from tablemill.labels.index import Names
from tablemill.labels.label import PATH_SIGN, Label, split_path
from tablemill.labels.learn import learn_from
from tablemill.labels.naming import column_entries, row_entries
from tablemill.labels.scorer import Entry
from tablemill.labels.wording import spelling_key
from tablemill.text.total_words import says_total

FIELDS = Path(__file__).with_name("fields.txt")
DRAWS_OF_A_FIELD, DRAWS_OF_A_TABLE = 24, 3
_HOLDS = {"#": "decimal", "@": "date", "~": "mixed", "": "text"}
_VALUE_TYPES = {"#": "number", "@": "date"}


class Task(NamedTuple):
    source: str
    publisher: str
    names: Names
    entries: list[Entry]
    truth: dict[int, str]  # by entry; "" for no name. An entry that is left out could go either way


def invented(random: Random, text: str = "", draws: int = DRAWS_OF_A_FIELD) -> Iterator[Task]:
    """Definitions of a spelling or two for most names, and a table that words some of them otherwise."""
    for kind, axis, body in re.findall(r"^\[(\w+) (\w+)\]\n([^[]*)", text or FIELDS.read_text("utf-8"), re.M):
        lines = [
            (name, sign, spellings.split(" | "))
            for name, sign, spellings in re.findall(r"^([\w-]+)([#@~]?): (.*)", body, re.M)
        ]
        for _ in range(draws):
            yield Task("invented", kind, *_drawn(kind, axis, lines, random))


def _drawn(
    kind: str, axis: str, lines: list[tuple[str, str, list[str]]], random: Random
) -> tuple[Names, list[Entry], dict[int, str]]:
    labels, rows = [], []
    has_value_types = random.random() < 0.5
    for name, sign, spellings in lines:
        if name == "-":
            for text in random.sample(spellings, random.randint(0, len(spellings) * 2 // 3)):
                rows.insert(random.randint(0, len(rows)), (text, sign, ""))
            continue
        variants = list(dict.fromkeys([spellings[0], *random.sample(spellings, random.randint(0, 2))]))
        if is_defined := random.random() < 0.9:
            value_type = _VALUE_TYPES.get(sign) if has_value_types else None
            labels.append(Label(kind, axis, name, variants, value_type))
        if random.random() < 0.8:
            rows.append(
                (random.choice(random.choice([variants, spellings, spellings])), sign, name * is_defined)
            )
    if random.random() < 0.5:
        random.shuffle(labels)
    entries = [
        Entry(path[-1], path[:-1], _HOLDS[sign] if axis == "column" else _row_holds(text), None)
        for text, sign, _ in rows
        for path in [split_path(text)]
    ]
    return Names(labels), entries, {place: name for place, (_, _, name) in enumerate(rows)}


def _row_holds(text: str) -> str:
    return "total" if says_total(split_path(text)[-1]) else "values"


def peers(folder: Path, random: Random) -> Iterator[Task]:
    """Two labels of one real table never mean the same, though they are often as alike as synonyms."""
    seen = set()
    for path in sorted(folder.glob("gold/*.json")):
        cells = [cell for table in json.loads(path.read_bytes())["tables"] for cell in table["data_cells"]]
        for axis in ("row", "column"):
            last = (cell[f"{axis}_labels"][-1] for cell in cells if cell[f"{axis}_labels"])
            texts = list({spelling_key(t): t for t in last if t.isascii() and t[:1].isalpha()}.values())[:30]
            if len(texts) < 4 or frozenset(texts) in seen:
                continue
            seen.add(frozenset(texts))
            yield from (_peers(path.name, axis, texts, random) for _ in range(DRAWS_OF_A_TABLE))


def _peers(publisher: str, axis: str, texts: list[str], random: Random) -> Task:
    """Some are only in the definitions, and as many others only in the table."""
    apart = random.sample(texts, 2 * max(1, len(texts) // 5))
    labels = [Label("t", axis, text, [text]) for text in texts if text not in apart[::2]]
    entries = [
        Entry(text, (), _row_holds(text) if axis == "row" else "decimal", None)
        for text in texts
        if text not in apart[1::2]
    ]
    truth = {place: "" for place, entry in enumerate(entries) if entry.text in apart}
    if random.random() < 0.5:
        random.shuffle(labels)
    return Task("peers", publisher, Names(labels), entries, truth)


class _Marked(NamedTuple):
    publisher: str
    table_type: str
    axis: str
    entries: list[Entry]
    truth: dict[int, str]


def real(folder: Path, random: Random) -> Iterator[Task]:
    """Each table under the set's own definitions, and under some made of other publishers' labels."""
    given = learn_from(read_definitions(folder / "definitions.csv"), []).model.index.names
    marked = []
    for path in sorted(folder.glob("gold/*.json")):
        gold, tables = json.loads(path.read_bytes()), tablemill.extract(folder / "input" / path.stem)
        publisher = gold.get("publisher", path.stem)
        if "columns" in gold:
            (group,) = given
            marked += _marked_columns(publisher, group[0], gold["columns"], tables, given[group])
        else:
            marked += _marked_rows(publisher, gold["rows"], tables)
    for table in marked:
        yield Task(
            folder.name, table.publisher, given[table.table_type, table.axis], table.entries, table.truth
        )
        others = [t for t in marked if t.table_type == table.table_type and t.publisher != table.publisher]
        for _ in range(DRAWS_OF_A_TABLE):
            labels = _defined_by(random.sample(others, random.randint(1, 4)), random)
            defined = {label.canonical for label in labels}
            truth = {place: name * (name in defined) for place, name in table.truth.items()}
            yield Task(f"{folder.name}, redrawn", table.publisher, Names(labels), table.entries, truth)


def _defined_by(tables: Iterable[_Marked], random: Random) -> list[Label]:
    variants = defaultdict(dict)
    for table in tables:
        texts = [entry.text for entry in table.entries]
        for place, name in sorted(table.truth.items()):
            text, parents = table.entries[place][:2]
            needs_parent = texts.count(text) > 1 or spelling_key(text) in ("total", "basic", "diluted")
            variants[name][PATH_SIGN.join([*parents[-1:] * needs_parent, text])] = None
    names = [name for name in variants if name and random.random() < 0.9]
    if random.random() < 0.5:
        random.shuffle(names)
    return [Label(table.table_type, table.axis, name, list(variants[name])) for name in names]


def _marked_rows(publisher: str, gold: list[dict], tables: list[Table]) -> Iterator[_Marked]:
    """A marked row is found again by its label and first figure."""
    marks = {(spelling_key(row["label"]), row["digits"]): row for row in gold}
    best: dict[str, _Marked] = {}
    for table in tables:
        found = defaultdict(dict)
        for cell in (cell for cell in table.cells() if cell.role == "data" and cell.row_labels):
            row = marks.get((spelling_key(cell.row_labels[-1]), re.sub(r"[^\d.]", "", cell.text)))
            if row and not row["open"]:
                found[row["table_type"]].setdefault(cell.row_labels, row["canonical"] or "")
        entries = row_entries(row_axis(table))
        paths = [(*entry.parents, entry.text) for entry in entries]
        for table_type, names in found.items():
            truth = {place: names[path] for place, path in enumerate(paths) if path in names}
            if table_type not in best or len(truth) > len(best[table_type].truth):
                best[table_type] = _Marked(publisher, table_type, "row", entries, truth)
    yield from best.values()


def _marked_columns(
    publisher: str, table_type: str, gold: list[dict], tables: list[Table], names: Names
) -> Iterator[_Marked]:
    marks = {spelling_key(column["header"]): column["column"] or "" for column in gold if column["filled"]}
    for table in tables[:1]:
        columns = column_axis(table)
        entries = list(column_entries(columns, names, table.grid.column_count).values())
        keys = [spelling_key(entry.text) for entry in entries]
        truth = {place: marks[key] for place, key in enumerate(keys) if key in marks}
        yield _Marked(publisher, table_type, "column", entries, truth)
