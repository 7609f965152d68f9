"""The folder to which corrected tables are saved, and the model that is learnt from it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from werkzeug.exceptions import Conflict, NotFound

from tablemill.core.errors import TablemillError
from tablemill.engine import load_model
from tablemill.export import replacing
from tablemill.export.display import counted
from tablemill.extraction import Extraction
from tablemill.labels import LabelModel
from tablemill.labels.examples import MarkedTable, marks_to_json, parse_marks
from tablemill.labels.learn import learn_from
from tablemill.labels.wording import spelling_key
from tablemill.server.desk import Desk
from tablemill.server.drafts import Draft
from tablemill.server.marks import marked, owners

LONGEST_STEM = 50  # characters, each of up to four bytes; a file's name may have 255


class Listed(NamedTuple):
    name: str  # its path in the folder
    tables: list[MarkedTable]
    fault: str = ""

    @property
    def summary(self) -> str:
        types = dict.fromkeys(table.table_type for table in self.tables if table.table_type)
        is_recut = any(table.corrections.templates for table in self.tables)
        return " · ".join([counted(len(self.tables), "table"), *types, *["corrected layout"] * is_recut])


@dataclass(slots=True)
class Examples:
    folder: Path
    model_file: Path | None = None  # used in place of what the folder would teach
    _model: LabelModel = field(default_factory=LabelModel)
    _stamps: dict[Path, int] | None = None

    def model(self) -> LabelModel:
        """Read or learnt again whenever its files have changed."""
        files = [self.model_file] if self.model_file else list(map(_marks_of, self._documents()))
        stamps = {path: path.stat().st_mtime_ns for path in files}
        if stamps != self._stamps:
            if self.model_file or not files:
                self._model = load_model(self.model_file)
            else:
                self._model = learn_from([], list(chain.from_iterable(self._tables().values()))).model
            self._stamps = stamps
        return self._model

    def describe(self) -> str:
        if self.model_file:
            return f"Labels are named by {self.model_file}."
        if documents := self._documents():
            return f"Files are read as the {counted(len(documents), 'example')} in {self.folder} showed."
        return f"Examples that you save go to {self.folder}, and teach how to read later files."

    def listed(self) -> list[Listed]:
        """Also those that cannot be read, so that they can be deleted."""
        examples = []
        for document in self._documents():
            name = document.relative_to(self.folder).as_posix()
            try:
                examples.append(Listed(name, _read(document)))
            except TablemillError as error:
                examples.append(Listed(name, [], str(error)))
        return examples

    def document(self, name: str) -> Path:
        for document in self._documents():
            if document.relative_to(self.folder).as_posix() == name:
                return document
        raise NotFound("there is no such example")

    def delete(self, name: str) -> None:
        document = self.document(name)
        _marks_of(document).unlink()
        document.unlink()

    def marks_for(self, extraction: Extraction) -> list[MarkedTable]:
        """What is saved of this very document, under whatever name."""
        return _read(document) if (document := self._holding(extraction)) else []

    def save(self, desk: Desk, drafts: list[Draft], rename: bool) -> Path:
        """Replaces the marks of these tables alone. With `rename`, their names overrule older ones."""
        document, saved = self._holding(desk.as_read) or self._new_place(desk.as_read), self._tables()
        given = None if self.model_file else _names_in(chain(*saved.values()))
        new = {draft: marked(desk, draft, given) for draft in drafts}
        fresh, old = list(new.values()), saved.get(document, [])
        own = [
            new.pop(owner, None) if owner and owner in drafts else one
            for one, owner in zip(old, owners(old, desk.drafts), strict=True)
        ]
        tables = {
            path: [one if one in fresh else _renamed(one, fresh, path, rename) for one in held]
            for path, held in (saved | {document: [*filter(None, own), *new.values()]}).items()
        }
        learn_from([], list(chain(*tables.values())))  # so that no fault is saved
        if document not in saved:
            with replacing(document) as file:
                file.write(desk.as_read.source.data)
        for path in (path for path, held in tables.items() if held != saved.get(path)):
            with replacing(_marks_of(path)) as file:
                file.write(marks_to_json(tables[path]).encode(errors="replace"))
        self._stamps = None  # two saves may fall within one tick of the file system's clock
        return _marks_of(document)

    def _documents(self) -> list[Path]:
        documents = (path.with_suffix("") for path in self.folder.rglob("*.json"))
        return sorted(filter(Path.is_file, documents))

    def _tables(self) -> dict[Path, list[MarkedTable]]:
        return {document: _read(document) for document in self._documents()}

    def _holding(self, extraction: Extraction) -> Path | None:
        data = extraction.source.data
        same = [
            path
            for path in self._documents()
            if path.stat().st_size == len(data) and path.read_bytes() == data
        ]
        return min(same, key=lambda path: path.name != PurePosixPath(extraction.name).name, default=None)

    def _new_place(self, extraction: Extraction) -> Path:
        name = PurePosixPath(extraction.name)
        stem = re.sub(r"[^\w-]+", "-", name.stem).strip("-")[:LONGEST_STEM] or "document"
        is_image = extraction.reading.format == "image" and re.fullmatch(r"\.\w{3,4}", name.suffix)
        suffix = name.suffix if is_image else f".{extraction.reading.format}"
        paths = (self.folder / f"{stem}{f'-{copy}' * (copy > 1)}{suffix}" for copy in count(1))
        return next(path for path in paths if not path.exists() and not _marks_of(path).exists())


def _marks_of(document: Path) -> Path:
    return document.with_name(f"{document.name}.json")


def _read(document: Path) -> list[MarkedTable]:
    return parse_marks(_marks_of(document).read_bytes(), str(_marks_of(document)))


def _names_in(tables: Iterable[MarkedTable]) -> set[str]:
    return {name for table in tables for names in table.canonical_names.values() for name in names.values()}


def _renamed(old: MarkedTable, new: list[MarkedTable], document: Path, may_rename: bool) -> MarkedTable:
    """With the names that newer examples of its type give to its labels."""
    newer = {
        (axis, spelling_key(label)): name
        for one in new
        if spelling_key(one.table_type) == spelling_key(old.table_type)
        for axis, names in one.canonical_names.items()
        for label, name in names.items()
    }
    renamed = {axis: dict(names) for axis, names in old.canonical_names.items()}
    for axis, names in renamed.items():
        for label, name in names.items():
            if (other := newer.get((axis, spelling_key(label)), name)).casefold() != name.casefold():
                if not may_rename:
                    raise Conflict(
                        f"{label!r} would have two canonical names: {document.name} calls it {name!r}"
                    )
                names[label] = other
    return replace(old, canonical_names=renamed)
