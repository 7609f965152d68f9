"""`tablemill extract`"""

from __future__ import annotations

import io
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from tablemill.cli._reading import engine_for, reading_options, tell
from tablemill.export import check_not_input, replacing
from tablemill.export.display import counted, facts, printable
from tablemill.export.terminal import table_lines
from tablemill.export.writers import FORMATS, write
from tablemill.extraction import Extraction, Found

ROWS_ON_A_TERMINAL = 60  # of each table, unless it was asked for by number
LINES_AT_ONCE = 1000


@click.command("extract")
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this .csv, .xlsx, .json, .xml, .parquet, .md or .html file.",
)
@click.option(
    "--format",
    "-f",
    type=click.Choice(FORMATS),
    metavar="FORMAT",
    help="One of those seven, for standard output or any FILE.",
)
@click.option("--long", is_flag=True, help="One row for each data cell, with its labels and value.")
@click.option("--list", "only_list", is_flag=True, help="Only list the tables, with their pages and sizes.")
@click.option(
    "--table", "-t", "numbers", type=click.IntRange(1), multiple=True, metavar="N",
    help="Only a document's Nth table. May be repeated.",
)  # fmt: skip
@click.option("--keep-rejected", is_flag=True, help="Also give what was judged not to be a table.")
@reading_options
def command(sources: tuple[str, ...], output: Path | None, numbers: tuple[int, ...], **options: Any) -> None:
    """Print the tables of files and URLs, or write them to a file.

    A SOURCE is a web page, PDF, workbook, CSV or WARC file, an http(s) URL, or - for standard input.
    The exit status is 1 if a SOURCE cannot be read, or if there is no table to write.

    \b
      tablemill extract report.pdf
      tablemill extract report.pdf --pages 12-14 --output tables.xlsx
      tablemill extract *.html --long --output cells.csv
    """
    output = None if output == Path("-") else output
    format = _format(output, options)
    if output:
        check_not_input(output, [*sources, options["model"]])
    failures: list[str] = []
    with engine_for(options, options["keep_rejected"]) as engine:
        extractions = chain.from_iterable(map(engine.extract, sources))
        tables = _chosen(extractions, numbers, failures)
        if format:
            _write(list(tables), output, format, options["long"])
        else:
            _print(tables, options["only_list"], in_full=bool(numbers))
    sys.exit(bool(failures))


def _format(output: Path | None, options: dict[str, Any]) -> str | None:
    """None for readable text."""
    format: str | None = options["format"] or (output.suffix.lower().removeprefix(".") if output else None)
    if output and format not in FORMATS:
        raise click.UsageError(f"End the name of {output} in .{', .'.join(FORMATS)}, or give --format.")
    if options["only_list"] and (format or options["long"]):
        raise click.UsageError("--list only prints, so it takes no --output, --format or --long.")
    if not output and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise click.UsageError(f"A terminal cannot show {format}: give --output.")
    return format or ("csv" if options["long"] else None)


def _chosen(
    extractions: Iterable[Extraction], numbers: tuple[int, ...], failures: list[str]
) -> Iterator[Found]:
    for extraction in extractions:
        yield from (found for found in extraction.tables if not numbers or found.number in numbers)
        lacking = max(numbers, default=0) > len(extraction.tables) > 0
        if extraction.failure or lacking:
            failures.append(extraction.name)
        tell(
            extraction,
            f"it has only {counted(len(extraction.tables), 'table')}" if lacking else _advice(extraction),
        )


def _advice(extraction: Extraction) -> str:
    reading, options = extraction.reading, extraction.options
    if extraction.failure and extraction.failure.cause == "locked" and extraction.is_pdf:
        return "give its password with --password"
    if reading.format not in ("", "pdf") and (
        options.pages or options.area or options.first_row or options.last_row
    ):
        return "--pages, --area, --first-row and --last-row apply only to PDFs, so all of it was read"
    if extraction.tables or extraction.failure:
        return ""
    if reading.rejected_count and not options.keep_rejected:
        return f"--keep-rejected shows {counted(reading.rejected_count, 'rejected candidate')}"
    if reading.format == "pdf" and all(
        reason.cause == "no_tables" for reason in reading.remarks + reading.losses
    ):
        return "point one out with --area, or with --first-row and --last-row"
    return ""


def _write(tables: list[Found], output: Path | None, format: str, long: bool) -> None:
    if not tables:
        raise click.ClickException("there is no table to write")
    if output:
        with replacing(output) as file:
            write(file, tables, format, long)
        click.echo(f"Wrote {counted(len(tables), 'table')} to {output}", err=True)
    elif sys.stdout.isatty():  # which would obey the control characters that a file keeps
        write(held := io.BytesIO(), tables, format, long)
        click.echo("\n".join(printable(line.decode()) for line in held.getvalue().splitlines()))
    else:
        write(sys.stdout.buffer, tables, format, long)


def _print(tables: Iterable[Found], only_list: bool, in_full: bool) -> None:
    on_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if on_terminal else None
    most_rows = ROWS_ON_A_TERMINAL if on_terminal and not in_full else None
    for position, (source, number, table, rejected) in enumerate(tables):
        verdict = [f"rejected, score {table.grid.confidence:.2f}"] * rejected
        about = printable(", ".join([f"{source}: table {number}", *facts(table), *verdict]))
        title = printable(table.title)
        if only_list:
            click.echo(f"{about}: {title}" if title else about)
            continue
        click.echo("\n" * bool(position) + click.style(about, fg="cyan"))
        if title:
            click.secho(title, bold=True)
        lines = table_lines(table, width, most_rows)
        while some := list(islice(lines, LINES_AT_ONCE)):
            click.echo("\n".join(some))
        if most_rows and table.grid.row_count > most_rows:
            click.secho(f"--table {number} prints all of it", dim=True)
