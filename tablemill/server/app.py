"""The routes. Requests come one at a time, as there is one child to parse in, so nothing here is locked."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, Flask, Response, current_app, redirect, request, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, UnprocessableEntity

from tablemill.core.errors import TablemillError
from tablemill.engine import Engine
from tablemill.export.display import printable
from tablemill.export.writers import FORMATS, MEDIA_TYPES, write
from tablemill.extraction import Extraction, Found
from tablemill.readers.typed_options import read_options
from tablemill.server.examples import Examples
from tablemill.server.guards import refuse_strangers, restrict
from tablemill.server.uploads import Upload, Uploads
from tablemill.views.figure import figure_html
from tablemill.views.inspection import Card, page_values
from tablemill.views.templates import render
from tablemill.workers.child import Child

MOST_FIGURES = 200  # each is drawn only when it is scrolled to
MOST_WARNINGS, LONGEST_WARNING = 10, 300  # clients limit the size of a header

routes = Blueprint("tablemill", __name__)


@dataclass(slots=True)
class State:
    child: Child
    examples: Examples
    max_upload: int  # bytes
    uploads: Uploads = field(default_factory=Uploads)
    ocr: bool = True


def create_app(state: State) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STATE=state, MAX_CONTENT_LENGTH=state.max_upload)
    app.before_request(refuse_strangers)
    app.after_request(restrict)
    for kind in (HTTPException, TablemillError, OSError):
        app.register_error_handler(kind, _refusal)
    app.register_blueprint(routes)
    return app


def _state() -> State:
    state: State = current_app.config["STATE"]
    return state


def _page(template: str, **values: Any) -> str:
    state = _state()
    return render(
        template, served=True, formats=FORMATS, examples=state.examples, max_upload=state.max_upload, **values
    )


def _refusal(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        message, status = error.description, error.code or 500
    else:
        message, status = str(error), 400 if isinstance(error, TablemillError) else 500
    if status != 403 and "text/html" in request.headers.get("Accept", ""):
        return _page("drop.html", error=message, host=request.host), status
    return {"error": message}, status


@routes.get("/")
def front() -> str:
    return _page("drop.html", error="", host=request.host)


@routes.post("/api/extract")
def extract() -> Response:
    """Keeps nothing."""
    is_form = request.mimetype == "multipart/form-data"
    asked = request.values if is_form else request.args
    format = _format(asked.get("format", "json"))
    files = _sent_files() if is_form else [(asked.get("name", "upload"), request.get_data())]
    extractions = _read(files, asked, _flag(asked, "keep_rejected")).extractions
    reasons = [f"{held.name}: {reason}" for held in extractions for reason in held.reasons]
    tables = [found for held in extractions for found in held.tables]
    if all(held.failure for held in extractions) or (not tables and format != "json"):
        raise UnprocessableEntity("; ".join(reasons[:MOST_WARNINGS]) or "no table was found")
    response = _export(tables, format, _flag(asked, "long"))
    if reasons:
        warnings = [reason[:LONGEST_WARNING] for reason in reasons[:MOST_WARNINGS]]
        response.headers["Tablemill-Warnings"] = json.dumps(warnings)
    return response


@routes.post("/uploads")
def upload() -> ResponseReturnValue:
    return redirect(f"/uploads/{_state().uploads.add(_read(_sent_files(), request.form, True))}", 303)


@routes.post("/uploads/<key>/<int:document>")
def read_again(key: str, document: int) -> ResponseReturnValue:
    """With other options, as a new upload, so that the corrections to the old one stay."""
    uploads = _state().uploads
    held = uploads[key].extraction(document)
    return redirect(
        f"/uploads/{uploads.add(_read([(held.name, held.source.data)], request.form, True))}", 303
    )


@routes.get("/uploads/<key>")
def show(key: str) -> str:
    def placeholder(document: int, page: int) -> Markup:
        address = f"/uploads/{key}/{document}/pages/{page}"
        return Markup('<figure class="card page" data-from="{}"></figure>').format(address)

    return _page(
        "upload.html", key=key, **page_values(_state().uploads[key].extractions, placeholder, MOST_FIGURES)
    )


@routes.get("/uploads/<key>/<int:document>/pages/<int:page>")
def figure(key: str, document: int, page: int) -> Response:
    extraction = _state().uploads[key].extraction(document)
    if not 1 <= page <= (extraction.reading.page_count or 0):
        raise NotFound("the document has no such page")
    return _fragment(figure_html(_state().child, extraction, page))


@routes.get("/uploads/<key>/tables")
def download_all(key: str) -> Response:
    return _download(
        [found for held in _state().uploads[key].extractions for found in held.genuine], "tables"
    )


@routes.get("/uploads/<key>/<int:document>/tables/<int:number>")
def download(key: str, document: int, number: int) -> Response:
    return _download([_state().uploads[key].found(document, number)], f"table-{number}")


@routes.patch("/uploads/<key>/<int:document>/tables/<int:number>")
def correct(key: str, document: int, number: int) -> Response:
    held = _state().uploads[key]
    held.change(document, number, request.get_json())
    return _fragment(_page("card.html", key=key, card=Card(document, held.found(document, number))))


@routes.post("/uploads/<key>/<int:document>/tables/<int:number>/example")
def save(key: str, document: int, number: int) -> ResponseReturnValue:
    held = _state().uploads[key]
    path = _state().examples.save(held.extraction(document), held.found(document, number).table)
    return {"saved": f"{path}.json"}


def _fragment(html: str) -> Response:
    """Plain text to a browser that opens it by itself, as it has no page's policy around it."""
    return Response(html, mimetype="text/plain")


def _sent_files() -> list[tuple[str, bytes]]:
    files = [(file.filename or "upload", file.read()) for _, file in request.files.items(multi=True)]
    if not files:
        raise BadRequest("the form holds no file")
    return files


def _read(files: Iterable[tuple[str, bytes]], asked: Mapping[str, str], keep_rejected: bool) -> Upload:
    state = _state()
    engine = Engine(state.examples.model(), read_options(asked, keep_rejected, state.ocr), state.child)

    def extractions() -> Iterator[Extraction]:
        for name, data in files:
            yield from engine.extract_file(io.BytesIO(data), name)

    return Upload.gather(extractions(), engine.model)


def _flag(asked: Mapping[str, str], name: str) -> bool:
    value = asked.get(name, "0").lower()
    if value not in ("0", "1", "false", "true"):
        raise BadRequest(f"{name} must be true or false")
    return value in ("1", "true")


def _format(name: str) -> str:
    if name not in FORMATS:
        raise BadRequest(f"the format must be one of {', '.join(FORMATS)}")
    return name


def _export(
    tables: Sequence[Found], format: str, long: bool, name: str | None = None, with_sources: bool = False
) -> Response:
    file = io.BytesIO()
    write(file, tables, format, long, with_sources=with_sources, byte_order_mark=bool(name))
    file.seek(0)
    return send_file(file, MEDIA_TYPES[format], as_attachment=bool(name), download_name=name)


def _download(tables: Sequence[Found], what: str) -> Response:
    if not tables:
        raise NotFound("the upload has no table")
    format, long = _format(request.args.get("format", "")), _flag(request.args, "long")
    stem = printable(PurePosixPath(tables[0].source).stem[:80])
    return _export(tables, format, long, f"{stem}-{what}{'-long' * long}.{format}", what == "tables")
