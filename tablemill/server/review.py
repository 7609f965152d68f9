"""The routes of an upload's page. A change is answered with the parts of the page that it alters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from tablemill.server.changes import changed, with_drawn
from tablemill.server.cuts import shown_lines
from tablemill.server.rereading import read_again
from tablemill.server.saving import saved
from tablemill.server.state import File, page, sent_files, state
from tablemill.server.uploads import Upload
from tablemill.views.figure import figure_html
from tablemill.views.inspection import Card, shown_documents

MOST_FIGURES = 5000  # each is drawn only when it is scrolled to
TABLE = "/uploads/<key>/<int:document>/tables/<int:number>"

routes = Blueprint("review", __name__)


def opened(files: Iterable[File]) -> ResponseReturnValue:
    upload = Upload(list(map(state().desk, state().read(files, request.form, True))))
    address = f"/uploads/{state().uploads.add(upload)}"
    return (
        {"address": address}
        if request.accept_mimetypes.best == "application/json"
        else redirect(address, 303)
    )


@routes.post("/uploads")
def upload() -> ResponseReturnValue:
    return opened(sent_files())


@routes.get("/uploads/<key>")
def show(key: str) -> str:
    return page("upload.html", **_values(key))


@routes.get("/uploads/<key>/<int:document>/pages/<int:number>")
def figure(key: str, document: int, number: int) -> Response:
    extraction = state().uploads[key].desk(document).as_read
    if not 1 <= number <= (extraction.reading.page_count or 0):
        raise NotFound("the document has no such page")
    return _fragment(figure_html(state().child, extraction, number))


@routes.get(f"{TABLE}/rows/<int:block>")
def rows(key: str, document: int, number: int, block: int) -> Response:
    grid = Card(document, state().uploads[key].desk(document).found(number), is_served=True).grid
    if block >= len(grid.blocks):
        raise NotFound("the table has no such rows")
    return _fragment(grid.html(grid.blocks[block]))


@routes.get(f"{TABLE}/cuts")
def cuts(key: str, document: int, number: int) -> ResponseReturnValue:
    desk = state().uploads[key].desk(document)
    rulings = desk.rulings(desk.draft(number))
    texts = desk.texts(ruling.page for ruling in rulings)
    return {"parts": [{"page": each.page, "lines": shown_lines(texts[each.page], each)} for each in rulings]}


@routes.patch(TABLE)
def correct(key: str, document: int, number: int) -> Response:
    held = state().uploads[key]
    before = held.desk(document)
    held.change(document, after := changed(before, number, request.get_json()))
    grids = [[id(draft.grid) for draft in desk.drafts] for desk in (before, after)]
    return _fragment(_update(key, document, number if grids[0] == grids[1] else None))


@routes.post("/uploads/<key>/<int:document>/tables")
def draw(key: str, document: int) -> Response:
    held = state().uploads[key]
    held.change(document, with_drawn(held.desk(document), request.get_json()))
    return _fragment(_update(key, document))


@routes.post("/uploads/<key>/<int:document>")
def reread(key: str, document: int) -> Response:
    held = state().uploads[key]
    held.change(document, read_again(state(), held.desk(document), request.form.to_dict()))
    return _fragment(_update(key, document))


@routes.post("/uploads/<key>/<any(undo, redo):way>")
def step(key: str, way: str) -> Response:
    return _fragment(_update(key, state().uploads[key].step(way)))


@routes.post(f"{TABLE}/example")
def save(key: str, document: int, number: int) -> ResponseReturnValue:
    held = state().uploads[key]
    held.desks[document], path, count = saved(
        state().examples, held.desk(document), number, "rename" in request.args
    )
    return {"saved": str(path), "tables": count, "update": _update(key, document)}


def _values(key: str) -> dict[str, Any]:
    held = state().uploads[key]
    return {"key": key, "upload": held, "documents": shown_documents(held.extractions, MOST_FIGURES, True)}


def _update(key: str, document: int, number: int | None = None) -> str:
    """The whole document, or only one of its tables."""
    values = _values(key)
    shown = values["documents"][document]
    card = next((card for card in shown.genuine + shown.rejected if card.found.number == number), None)
    return page("update.html", place=document, card=card, **values)


def _fragment(html: str) -> Response:
    """Plain text to a browser that opens it by itself, as it has no page's policy around it."""
    return Response(html, mimetype="text/plain")
