"""The application, its front page and its saved examples."""

from __future__ import annotations

from flask import Blueprint, Flask, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from tablemill.core.errors import TablemillError
from tablemill.server import exports, review
from tablemill.server.guards import refuse_strangers, restrict
from tablemill.server.state import State, page, state

MOST_PARTS = 20_000  # of a form; so many that a large folder meets the limit on documents, which says why

routes = Blueprint("front", __name__)


def create_app(held: State) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STATE=held, MAX_CONTENT_LENGTH=held.max_upload, MAX_FORM_PARTS=MOST_PARTS)
    app.before_request(refuse_strangers)
    app.after_request(restrict)
    for kind in (HTTPException, TablemillError, OSError):
        app.register_error_handler(kind, _refusal)
    for blueprint in (routes, review.routes, exports.routes):
        app.register_blueprint(blueprint)
    return app


def _refusal(error: Exception) -> ResponseReturnValue:
    """The page's scripts take JSON, and show it beside what was asked. Only a link gets a page."""
    if isinstance(error, HTTPException):
        message, status = error.description, error.code or 500
    else:
        message, status = str(error), 400 if isinstance(error, TablemillError) else 500
    if status != 403 and "text/html" in request.headers.get("Accept", ""):
        return page("drop.html", error=message, host=request.host), status
    return {"error": message}, status


@routes.get("/")
def front() -> str:
    return page("drop.html", error="", host=request.host)


@routes.post("/examples/open")
def open_example() -> ResponseReturnValue:
    document = state().examples.document(request.form["name"])
    return review.opened([(document.name, document.read_bytes())])


@routes.post("/examples/delete")
def delete_example() -> ResponseReturnValue:
    state().examples.delete(request.form["name"])
    return redirect("/#examples", 303)
