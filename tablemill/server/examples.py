"""The folder to which corrected tables are saved, and the model that is learnt from it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from tablemill.core.errors import TablemillError
from tablemill.core.table import Table
from tablemill.engine import load_model
from tablemill.export import replacing
from tablemill.export.display import counted
from tablemill.extraction import Extraction
from tablemill.labels import LabelModel
from tablemill.labels.examples import MarkedTable, find_examples, mark, marks_to_json
from tablemill.labels.learn import learn_from

LONGEST_STEM = 50  # characters, each of up to four bytes; a file's name may have 255


@dataclass(slots=True)
class Examples:
    folder: Path
    model_file: Path | None = None  # used in place of what the folder would teach
    _model: LabelModel = field(default_factory=LabelModel)
    _stamps: dict[Path, int] = field(default_factory=dict)

    def model(self) -> LabelModel:
        """Read or learnt again whenever its files have changed."""
        files = [self.model_file] if self.model_file else self._marks()
        stamps = {path: path.stat().st_mtime_ns for path in files}
        if stamps != self._stamps:
            if self.model_file or not files:
                self._model = load_model(self.model_file)
            else:
                self._model = learn_from(
                    [], [table for held in self._tables().values() for table in held]
                ).model
            self._stamps = stamps
        return self._model

    def describe(self) -> str:
        if self.model_file:
            return f"Labels are named by {self.model_file}."
        if marks := self._marks():
            return f"Labels are named by what {counted(len(marks), 'example')} in {self.folder} can teach."
        return f"Examples that you save go to {self.folder}, and name the labels of later uploads."

    def save(self, extraction: Extraction, table: Table) -> Path:
        """Adds to what is marked in the same document already. No other document is ever overwritten."""
        marked = mark(table)
        if not marked.table_type:
            raise TablemillError("give the table a type, so that others of its kind can be recognised")
        if not marked.data_cells:
            raise TablemillError("the table has no data cells")
        document, tables = self._place(extraction), self._tables()
        texts = set(table.grid.texts)
        tables[document] = [
            *(
                other
                for other in tables.get(document, [])
                if other.locator != marked.locator or not all(cell.text in texts for cell in other.data_cells)
            ),
            marked,
        ]
        learn_from(
            [], [one for held in tables.values() for one in held]
        )  # refuses a name that others contradict
        for path, data in (
            (document, extraction.source.data),
            (_marks_of(document), marks_to_json(tables[document]).encode(errors="replace")),
        ):
            with replacing(path) as file:
                file.write(data)
        self._stamps = {}  # two saves may fall within one tick of the file system's clock
        return document

    def _marks(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*.json") if path.with_suffix("").is_file())

    def _tables(self) -> dict[Path, list[MarkedTable]]:
        return dict(find_examples(self.folder)) if self._marks() else {}

    def _place(self, extraction: Extraction) -> Path:
        stem = (
            re.sub(r"[^\w-]+", "-", PurePosixPath(extraction.name).stem).strip("-")[:LONGEST_STEM]
            or "document"
        )
        for copy in count(1):
            path = self.folder / f"{stem}{f'-{copy}' * (copy > 1)}.{extraction.reading.format}"
            if path.is_file() and path.read_bytes() == extraction.source.data:
                break
            if not path.exists() and not _marks_of(path).exists():
                break
        return path


def _marks_of(document: Path) -> Path:
    return document.with_name(f"{document.name}.json")
