"""`tablemill merge`: a run's tables of one type as one table."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
import pyarrow.compute as pc

from pipeline.parquet import open_part
from tablemill.core.errors import TablemillError
from tablemill.export import check_not_input
from tablemill.export.display import counted, printable
from tablemill.export.files import check_suffix, write_file
from tablemill.merging import Account, Merge
from tablemill.merging.tables import CELL_COLUMNS, Origin, SourceTable, source_tables
from tablemill.storage import absolute
from transforms.folder import OutputFolder, unit_of

SHOWN_HEADINGS = 8
SHOWN_CHARACTERS = 90
_REASONS = {"total": "as totals", "note": "as notes", "unnamed": "with no canonical name"}


@click.command()
@click.argument("run_dir")
@click.option(
    "--type", "table_type", required=True, metavar="TABLE_TYPE", help="As the label model names it."
)
@click.option("--output", "-o", required=True, type=Path, help="A .csv, .xlsx or .parquet file.")
@click.option("--skip-duplicates", is_flag=True, help="Of tables with the very same cells, take the first.")
def command(run_dir: str, table_type: str, output: Path, skip_duplicates: bool) -> None:
    """Merge a run's tables of one type into one table.

    It has a column for each canonical name, typed values and each row's source.

    \b
      tablemill merge out --type spend --output ledger.csv
    """
    check_suffix(output)
    folder = OutputFolder(absolute(run_dir))
    metrics = folder.finished_metrics()
    types = list(metrics["labels"])
    if table_type not in types:
        hint = (
            f"it has {', '.join(types)}" if types else "give `tablemill run` a --model that defines the type"
        )
        raise TablemillError(f"{run_dir} has no table of type {table_type!r}: {hint}")
    if absolute(str(output)).startswith(f"{folder.uri}/"):
        raise TablemillError(f"a file inside {run_dir} would stop the next run there: write it elsewhere")
    if output.is_file():
        check_not_input(output, _input_files(folder))
    merge = Merge(partial(_tables, folder, table_type), skip_duplicates)
    write_file(output, merge.schema, merge.batches())
    for line in (*_summary(merge.account, output, skip_duplicates), *_never_reached(metrics)):
        click.echo(printable(line), err=True)


def _units(folder: OutputFolder) -> list[str]:
    return sorted(set(filter(None, map(unit_of, folder.names()))))


def _input_files(folder: OutputFolder) -> Iterator[str]:
    for unit in _units(folder):
        with open_part(folder, "documents", unit) as file:
            yield from file.read(["uri"])["uri"].unique().to_pylist()


def _tables(folder: OutputFolder, table_type: str) -> Iterator[SourceTable]:
    """A work unit's three files belong together, so no more than one unit's sources are held."""
    for unit in _units(folder):
        with open_part(folder, "tables", unit) as file:
            tables = file.read(["table_id", "doc_id", "sheet", "content_hash", "table_type"])
        tables = tables.filter(pc.equal(tables["table_type"], table_type))
        if not len(tables):
            continue
        with open_part(folder, "documents", unit) as file:
            documents = file.read(["doc_id", "url", "uri"])
        addresses = pc.coalesce(documents["url"], documents["uri"])
        addresses = addresses.take(pc.index_in(tables["doc_id"], documents["doc_id"])).to_pylist()
        origins = map(Origin, addresses, tables["sheet"].to_pylist(), tables["content_hash"].to_pylist())
        with open_part(folder, "cells", unit) as file:
            batches = file.iter_batches(columns=list(CELL_COLUMNS), use_threads=False)
            yield from source_tables(batches, dict(zip(tables["table_id"].to_pylist(), origins, strict=True)))


def _summary(account: Account, output: Path, skip_duplicates: bool) -> Iterator[str]:
    yield f"Merged {counted(account.rows, 'row')} from {counted(account.tables, 'table')} into {output}"
    for why, count in sorted(account.left_out.items()):
        yield f"Rows left out {_REASONS[why]}: {count:,}"
        yield from (f"  {text[:SHOWN_CHARACTERS]}" for text in account.examples[why])
    if headings := sorted(account.unnamed_columns.items(), key=lambda item: (-item[1], item[0])):
        shown = ", ".join(f"{heading} ({count:,})" for heading, count in headings[:SHOWN_HEADINGS])
        more = f" and {len(headings) - SHOWN_HEADINGS:,} more" if len(headings) > SHOWN_HEADINGS else ""
        yield f"Columns left out with no canonical name: {shown}{more}"
    for name, count in account.unread.items():
        yield f"Figures under {name} that gave no value, and are kept as text beside it: {count:,}"
    if account.duplicates:
        fate = "left out" if skip_duplicates else "merged too; --skip-duplicates leaves them out"
        yield f"Tables that repeat an earlier one: {account.duplicates:,}, {fate}"


def _never_reached(metrics: dict[str, Any]) -> Iterator[str]:
    """What the run lost, which would otherwise be missing from every sum without a word."""
    if untyped := metrics["tables"]["kept"] - sum(held["tables"] for held in metrics["labels"].values()):
        yield f"Tables of no known type, left out: {untyped:,}; their table_type is null in the run's tables"
    documents = metrics["documents"]
    if empty := documents["total"] - documents["with_tables"]:
        yield f"Documents that gave no table: {empty:,}; each has its reason in the run's documents"
    if partial_count := documents["by_status"]["partial"]:
        yield f"Documents read only in part: {partial_count:,}; each has its reason in the run's documents"
