"""`tablemill merge`: a run's tables of one type as one table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.parquet import batches, open_part
from tablemill.core.errors import TablemillError
from tablemill.export import check_not_input
from tablemill.export.display import counted, printable
from tablemill.export.files import check_suffix, write_file
from tablemill.merging import DUPLICATE, LEFT_OUT_SCHEMA, MERGED_BEFORE, Account, Merge
from tablemill.merging.tables import CELL_COLUMNS, Origin, SourceTable, source_tables
from tablemill.storage import absolute
from transforms.folder import OutputFolder, unit_of

SHOWN_HEADINGS = 8
SHOWN_CHARACTERS = 90
SHOWN_LINES = 10
_LEFT_OUT = {
    "total": "Rows left out as totals",
    "adjustment": "Rows left out as a tax or charge on a total",
    "balance": "Rows left out as balances",
    "note": "Rows left out as notes",
    "unnamed": "Rows left out with no canonical name",
    MERGED_BEFORE: "Tables left out as the output of an earlier merge",
    DUPLICATE: "Tables left out as they repeat an earlier one",
}
_HIDDEN = re.compile(r"(?:^|; )hidden\w*: (.*?)(?=; \w+: |$)")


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
    merge = Merge(partial(_tables, folder, table_type), skip_duplicates)
    left_out = pa.Table.from_batches(merge.account.left_out, LEFT_OUT_SCHEMA)
    if output.is_file():
        earlier = left_out.filter(pc.equal(left_out["reason"], MERGED_BEFORE))["source"].to_pylist()
        check_not_input(output, (uri for uri in _input_files(folder) if uri not in earlier))
    write_file(output, merge.schema, merge.batches())
    listing = output.with_name(f"{output.stem}.left-out.csv")
    if len(left_out) or listing.exists():
        write_file(listing, LEFT_OUT_SCHEMA, merge.account.left_out)
    account = merge.account
    for line in (
        f"Merged {counted(account.rows, 'row')} from {counted(account.tables, 'table')} into {output}",
        *_rows_left_out(left_out, listing),
        *_cautions(account, skip_duplicates),
        *_never_reached(metrics),
        *_lacks_scales(folder),
    ):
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
        if origins := _origins(folder, unit, table_type):
            with open_part(folder, "cells", unit) as file:
                columns = [name for name in CELL_COLUMNS if name in file.schema_arrow.names]
                yield from source_tables(batches(file, columns), origins)


def _origins(folder: OutputFolder, unit: str, table_type: str) -> dict[str, Origin]:
    with open_part(folder, "tables", unit) as file:
        wanted = ("table_id", "doc_id", "sheet", "content_hash", "table_type", "doubts")
        tables = file.read([name for name in wanted if name in file.schema_arrow.names])
    tables = tables.filter(pc.equal(tables["table_type"], table_type))
    if not len(tables):
        return {}
    with open_part(folder, "documents", unit) as file:
        documents = file.read(["doc_id", "url", "uri", "reason"])
    documents = documents.take(pc.index_in(tables["doc_id"], documents["doc_id"]))
    return {
        table["table_id"]: Origin(
            document["url"] or document["uri"],
            table["sheet"],
            table["content_hash"],
            "; ".join(_HIDDEN.findall(document["reason"] or "")),
            tuple(table.get("doubts") or ()),
        )
        for table, document in zip(tables.to_pylist(), documents.to_pylist(), strict=True)
    }


def _listed(heading: str, count: int, lines: Iterable[str]) -> Iterator[str]:
    if count:
        yield f"{heading}: {count:,}"
        yield from (f"  {line}" for line in islice(lines, SHOWN_LINES))


def _rows_left_out(left_out: pa.Table, listing: Path) -> Iterator[str]:
    for reason, heading in _LEFT_OUT.items():
        texts = left_out.filter(pc.equal(left_out["reason"], reason))["text"]
        yield from _listed(heading, len(texts), (text.as_py()[:SHOWN_CHARACTERS] for text in texts))
    if len(left_out):
        yield f"Each is listed with its reason and source in {listing}"


def _cautions(account: Account, skip_duplicates: bool) -> Iterator[str]:
    hidden = (f"{address}: {detail}" for address, detail in account.with_hidden.items())
    yield from _listed("Documents with hidden rows or text, left out", len(account.with_hidden), hidden)
    doubts = (f"{origin.address}: {'; '.join(origin.doubts)}" for origin in account.with_doubts)
    yield from _listed("Tables merged in spite of doubts", len(account.with_doubts), doubts)
    if headings := sorted(account.unnamed_columns.items(), key=lambda item: (-item[1], item[0])):
        shown = ", ".join(f"{heading} ({count:,})" for heading, count in headings[:SHOWN_HEADINGS])
        more = f" and {len(headings) - SHOWN_HEADINGS:,} more" if len(headings) > SHOWN_HEADINGS else ""
        yield f"Columns left out with no canonical name: {shown}{more}"
    for name, count in account.unread.items():
        yield f"Figures under {name} that gave no value, and are kept as text beside it: {count:,}"
    if account.duplicates and not skip_duplicates:
        fate = "merged too; --skip-duplicates leaves them out"
        yield f"Tables that repeat an earlier one: {account.duplicates:,}, {fate}"


def _lacks_scales(folder: OutputFolder) -> Iterator[str]:
    for unit in _units(folder)[:1]:
        with open_part(folder, "cells", unit) as file:
            if "value" not in file.schema_arrow.names:
                yield 'An earlier release wrote this run, with no scales such as "in millions": run it again'


def _never_reached(metrics: dict[str, Any]) -> Iterator[str]:
    """What the run lost, which would otherwise be missing from every sum without a word."""
    if untyped := metrics["tables"]["kept"] - sum(held["tables"] for held in metrics["labels"].values()):
        yield f"Tables of no known type, left out: {untyped:,}; their table_type is null in the run's tables"
    documents = metrics["documents"]
    if empty := documents["total"] - documents["with_tables"]:
        yield f"Documents that gave no table: {empty:,}; each has its reason in the run's documents"
    if partial_count := documents["by_status"]["partial"]:
        yield f"Documents read only in part: {partial_count:,}; each has its reason in the run's documents"
