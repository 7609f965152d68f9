"""The arguments that `extract` and `inspect` share, and the reading that they ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import click

from tablemill.engine import Engine, load_model
from tablemill.export.display import printable
from tablemill.extraction import Extraction
from tablemill.readers.typed_options import read_options
from tablemill.workers.child import Child, Limits

# Far above a crawl's limits: someone who waits for one large file wants all of it, and can press Ctrl-C.
PATIENT = Limits(seconds=1800, memory_mib=8192)

model_option = click.option("--model", metavar="FILE", help="A label model from `tablemill learn`.")
locale_option = click.option(
    "--locale",
    metavar="TAG",
    help="Such as en-GB or de: how to read the dates and decimal marks that a document leaves open.",
)
no_ocr_option = click.option("--no-ocr", is_flag=True, help="Leave scans and images unread.")

_SHARED = (
    click.argument("sources", metavar="SOURCE...", nargs=-1, required=True),
    model_option,
    locale_option,
    no_ocr_option,
    click.option("--pages", metavar="LIST", help="PDF: read only these pages, such as 1-3,7,20-."),
    click.option(
        "--password", metavar="TEXT", envvar="TABLEMILL_PASSWORD", show_envvar=True, help="PDF: its password."
    ),
    click.option(
        "--area",
        metavar="L,T,R,B",
        help="PDF: the table's left, top, right and bottom, in points from the top left.",
    ),
    click.option("--first-row", metavar="WORDS", help="PDF: words in the table's first line."),
    click.option("--last-row", metavar="WORDS", help="PDF: words in the table's last line."),
    click.option(
        "--pdf-reader",
        type=click.Choice(["pdfium", "pdfminer"]),
        help="PDF: the first reader to try.  [default: pdfium]",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED):
        command = option(command)
    return command


@contextmanager
def engine_for(options: dict[str, Any], keep_rejected: bool) -> Iterator[Engine]:
    with closing(Child(PATIENT)) as child:
        child.start()
        read = read_options(options, keep_rejected, ocr=not options["no_ocr"])
        yield Engine(load_model(options["model"]), read, child)


def tell(extraction: Extraction, advice: str = "") -> None:
    """Say on standard error what was lost, or why nothing was found."""
    reasons = extraction.reasons or ["no table was found"] * (not extraction.genuine)
    if said := "; ".join([*reasons, *filter(None, [advice])]):
        click.echo(printable(f"{extraction.name}: {said}"), err=True)
