"""What the routes share. Nothing is locked: there is one child to parse in, so requests take turns."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from flask import current_app, request
from werkzeug.exceptions import BadRequest

from tablemill.engine import Engine
from tablemill.export.writers import FORMATS, LONG_FORMATS
from tablemill.extraction import Extraction
from tablemill.readers.typed_options import read_options
from tablemill.server.desk import Desk
from tablemill.server.examples import Examples
from tablemill.server.marks import reopened
from tablemill.server.uploads import Uploads, within_limits
from tablemill.views.templates import render
from tablemill.workers.child import Child

File = tuple[str, bytes]  # its name and content


@dataclass(slots=True)
class State:
    child: Child
    examples: Examples
    max_upload: int  # bytes
    ocr: bool = True
    uploads: Uploads = field(default_factory=Uploads)

    def read(
        self, files: Iterable[File], asked: Mapping[str, str], keep_rejected: bool
    ) -> Iterator[Extraction]:
        engine = Engine(self.examples.model(), read_options(asked, keep_rejected, self.ocr), self.child)
        return within_limits(
            each for name, data in files for each in engine.extract_file(io.BytesIO(data), name)
        )

    def desk(self, extraction: Extraction) -> Desk:
        """A document that is a saved example opens with its corrections."""
        desk = Desk.of(extraction, self.examples.model(), self.child)
        return desk if extraction.failure else reopened(desk, self.examples.marks_for(extraction))


def state() -> State:
    held: State = current_app.config["STATE"]
    return held


def page(template: str, **values: Any) -> str:
    shared = {"formats": FORMATS, "long_formats": LONG_FORMATS, "max_upload": state().max_upload}
    return render(template, served=True, examples=state().examples, **shared, **values)


def sent_files() -> list[File]:
    files = [(file.filename or "upload", file.read()) for _, file in request.files.items(multi=True)]
    if not files:
        raise BadRequest("the form holds no file")
    return files
