"""The routes of an upload's page. A change is answered with the parts of the page that it alters."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from tablemill.server.changes import changed, with_drawn
from tablemill.server.cuts import shown_lines
from tablemill.server.desk import Desk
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
    return _fragment(figure_html(state().child, extraction, number, ocr=False))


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
    return _change(key, document, lambda desk: changed(desk, number, request.get_json()))


@routes.post("/uploads/<key>/<int:document>/tables")
def draw(key: str, document: int) -> Response:
    return _change(key, document, lambda desk: with_drawn(desk, request.get_json()))


@routes.post("/uploads/<key>/<int:document>")
def reread(key: str, document: int) -> Response:
    return _change(key, document, lambda desk: read_again(state(), desk, request.form.to_dict()))


@routes.post("/uploads/<key>/<any(undo, redo):way>")
def step(key: str, way: str) -> Response:
    return _fragment(_update(key, *state().uploads[key].step(way)))


@routes.post(f"{TABLE}/example")
def save(key: str, document: int, number: int) -> ResponseReturnValue:
    held = state().uploads[key]
    before = held.desk(document)
    held.desks[document], path, count = saved(state().examples, before, number, "rename" in request.args)
    return {"saved": str(path), "tables": count, "update": _update(key, document, before)}


def _change(key: str, document: int, make: Callable[[Desk], Desk]) -> Response:
    held = state().uploads[key]
    before = held.desk(document)
    held.change(document, make(before))
    return _fragment(_update(key, document, before))


def _values(key: str) -> dict[str, Any]:
    held = state().uploads[key]
    return {"key": key, "upload": held, "documents": shown_documents(held.extractions, MOST_FIGURES, True)}


def _update(key: str, document: int, before: Desk) -> str:
    """Only the tables that have changed, if the document still has the same ones."""
    values, after = _values(key), state().uploads[key].desk(document)
    shown, cards = values["documents"][document], None
    old, new = ([draft.rejected for draft in desk.drafts] for desk in (before, after))
    if old == new and before.as_read is after.as_read and before.typed == after.typed:
        own = shown.genuine + shown.rejected
        cards = [
            card for card in own if after.draft(card.found.number) is not before.draft(card.found.number)
        ]
    return page("update.html", place=document, cards=cards, **values)


def _fragment(html: str) -> Response:
    """Plain text to a browser that opens it by itself, as it has no page's policy around it."""
    return Response(html, mimetype="text/plain")
