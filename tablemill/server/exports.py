"""The routes that answer with tables in a file format: the HTTP API, and an upload's downloads."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from flask import Blueprint, Response, request, send_file
from werkzeug.exceptions import BadRequest, NotFound, UnprocessableEntity

from tablemill.export.display import printable
from tablemill.export.writers import FORMATS, MEDIA_TYPES, write
from tablemill.extraction import Found
from tablemill.server.state import sent_files, state

MOST_WARNINGS, LONGEST_WARNING = 10, 300  # clients limit the size of a header

routes = Blueprint("exports", __name__)


@routes.post("/api/extract")
def extract() -> Response:
    """Keeps nothing."""
    is_form = request.mimetype == "multipart/form-data"
    asked = request.values if is_form else request.args
    format = _format(asked.get("format", "json"))
    files = sent_files() if is_form else [(asked.get("name", "upload"), request.get_data())]
    extractions = list(state().read(files, asked, _flag(asked, "keep_rejected")))
    reasons = [f"{held.name}: {reason}" for held in extractions for reason in held.reasons]
    tables = [found for held in extractions for found in held.tables]
    if all(held.failure for held in extractions) or (not tables and format != "json"):
        raise UnprocessableEntity("; ".join(reasons[:MOST_WARNINGS]) or "no table was found")
    response = _export(tables, format, _flag(asked, "long"))
    if reasons:
        warnings = [reason[:LONGEST_WARNING] for reason in reasons[:MOST_WARNINGS]]
        response.headers["Tablemill-Warnings"] = json.dumps(warnings)
    return response


@routes.get("/uploads/<key>/tables")
def download_all(key: str) -> Response:
    return _download([found for held in state().uploads[key].extractions for found in held.genuine], "tables")


@routes.get("/uploads/<key>/<int:document>/tables/<int:number>")
def download(key: str, document: int, number: int) -> Response:
    return _download([state().uploads[key].desk(document).found(number)], f"table-{number}")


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
