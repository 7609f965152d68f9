"""`tablemill inspect`"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from tablemill.cli._reading import engine_for, reading_options, tell
from tablemill.export import check_not_input, replacing
from tablemill.export.display import counted
from tablemill.views.inspection import inspection_page


@click.command("inspect")
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="PAGE.html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write.",
)
@reading_options
def command(sources: tuple[str, ...], output: Path, **options: Any) -> None:
    """Write one self-contained page that shows what was found, and why.

    Cells are coloured by role and show their labels and values. Rejected tables show their scores,
    and PDF pages their regions, cuts and projections.

    \b
      tablemill inspect report.pdf --pages 12-14 --output page.html
    """
    check_not_input(output, [*sources, options["model"]])
    with engine_for(options, keep_rejected=True) as engine:
        assert engine.child
        extractions = [extraction for source in sources for extraction in engine.extract(source)]
        for extraction in extractions:
            tell(extraction)
        if all(extraction.failure for extraction in extractions):
            sys.exit(1)
        page = inspection_page(extractions, engine.child)
    with replacing(output) as file:
        file.write(page.encode())
    tables = [found for extraction in extractions for found in extraction.tables]
    rejected = sum(found.rejected for found in tables)
    click.echo(f"Wrote {output}: {counted(len(tables) - rejected, 'table')}, {rejected:,} rejected", err=True)
    sys.exit(any(extraction.failure for extraction in extractions))
