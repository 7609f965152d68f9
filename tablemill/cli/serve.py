"""`tablemill serve`"""

from __future__ import annotations

import logging
from pathlib import Path

import click

from tablemill.cli._reading import no_ocr_option
from tablemill.core.errors import needs_extra
from tablemill.core.limits import MAX_DOCUMENT_BYTES
from tablemill.workers.child import Child

LOOPBACK = "127.0.0.1"


@click.command("serve", context_settings={"show_default": True})
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="0 takes any free port."
)
@click.option(
    "--examples",
    type=click.Path(file_okay=False, path_type=Path),
    default="marked-examples",
    metavar="DIR",
    help="Where corrected tables are saved.",
)
@click.option(
    "--model",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A label model, in place of the one that is learnt from DIR.",
)
@click.option(
    "--max-upload",
    type=click.IntRange(1, MAX_DOCUMENT_BYTES // 2**20),
    default=100,
    metavar="MIB",
    help="The largest request to accept.",
)
@no_ocr_option
def command(port: int, examples: Path, model: Path | None, max_upload: int, no_ocr: bool) -> None:
    """Serve pages on this machine to see, download and correct tables, and an HTTP API.

    It listens on 127.0.0.1 only, and needs the `serve` extra.
    """
    with needs_extra("serve", "serve"):
        from waitress.server import create_server

        from tablemill.server.app import create_app
        from tablemill.server.examples import Examples
        from tablemill.server.state import State

    state = State(Child(), Examples(examples, model), max_upload * 2**20, ocr=not no_ocr)
    state.examples.model()  # so that a fault in it is reported now
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests are meant to wait their turn
    try:
        server = create_server(
            create_app(state), host=LOOPBACK, port=port, threads=1, max_request_body_size=state.max_upload
        )
    except OSError as error:
        raise click.ClickException(
            f"cannot listen on port {port} ({error.strerror}): choose another with --port"
        ) from error
    state.child.start()
    click.echo(f"Open http://{LOOPBACK}:{server.effective_port}/ and press Ctrl-C to stop.")  # type: ignore[union-attr]
    try:
        server.run()
    finally:
        state.child.retire()
