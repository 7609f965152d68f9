"""`tablemill discover`"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import pyarrow.compute as pc

from pipeline.parquet import batches, open_part
from tablemill.core.errors import TablemillError
from tablemill.discovery import Discovery, Found, discover
from tablemill.discovery.profiles import CELL_COLUMNS, profiles
from tablemill.export.definitions import check_replaceable, write_definitions
from tablemill.export.display import counted, printable
from tablemill.storage import absolute
from transforms.folder import OutputFolder, unit_of

SHOWN_FAMILIES = 15
_HOST = r"^[A-Za-z]+://(?:www\.)?([^/?#]+).*$"


@click.command()
@click.argument("run_dir")
@click.option(
    "--output", "-o", required=True, metavar="DEFINITIONS.csv", type=Path, help="The file to write."
)
def command(run_dir: str, output: Path) -> None:
    """Find the families of tables in a run, and write definitions for them.

    It needs no examples. Rename and prune the rows in a spreadsheet, or give the file to `tablemill learn` as
    it stands. A file that has been edited is never replaced.

    \b
      tablemill discover out --output definitions.csv
    """
    folder = OutputFolder(absolute(run_dir))
    folder.finished_metrics()
    if output.suffix.lower() != ".csv":
        raise TablemillError(f"a definitions file is CSV: end the name of {output} in .csv")
    if absolute(str(output)).startswith(f"{folder.uri}/"):
        raise TablemillError(f"a file inside {run_dir} would stop the next run there: write it elsewhere")
    check_replaceable(output)
    found = discover(partial(_tables, folder, sorted(set(filter(None, map(unit_of, folder.names()))))))
    if not found.families:
        raise TablemillError(
            f"{run_dir} has {counted(found.tables, 'table')}, and no two are alike: nothing was written"
        )
    write_definitions(output, found.families)
    for line in _summary(found, output):
        click.echo(printable(line))


def _tables(folder: OutputFolder, units: list[str]) -> Iterator[Found]:
    for unit in units:
        with open_part(folder, "documents", unit) as file:
            documents = file.read(["doc_id", "url", "uri"])
        with open_part(folder, "tables", unit) as file:
            tables = file.read(["table_id", "doc_id", "title"])
        # A document with no web address is a site of its own.
        sites = pc.coalesce(pc.replace_substring_regex(documents["url"], _HOST, r"\1"), documents["uri"])
        sites = sites.take(pc.index_in(tables["doc_id"], documents["doc_id"]))
        about = zip(tables["title"].fill_null("").to_pylist(), sites.to_pylist(), strict=True)
        by_id = dict(zip(tables["table_id"].to_pylist(), about, strict=True))
        with open_part(folder, "cells", unit) as file:
            for profile in profiles(batches(file, list(CELL_COLUMNS))):
                yield Found(profile, *by_id[profile.table_id])


def _summary(found: Discovery, output: Path) -> Iterator[str]:
    yield f"{'Tables':>9} {'Sites':>7} {'Names':>6}  Family"
    for family in found.families[:SHOWN_FAMILIES]:
        yield f"{family.tables:9,} {family.sites:7,} {sum(map(len, family.names.values())):6,}  {family.name}"
    count, placed = len(found.families), sum(family.tables for family in found.families)
    families = "1 family" if count == 1 else f"{count:,} families"
    yield f"Wrote {families} to {output}, for {placed:,} of {counted(found.tables, 'table')}"
    if found.families_left_out:
        yield f"Smaller families left out: {found.families_left_out:,}"
