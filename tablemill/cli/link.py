"""`tablemill link`: names against a register."""

from __future__ import annotations

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("names", type=FILE)
@click.option("--register", required=True, type=FILE, help="The names to link to.")
@click.option("--output", "-o", required=True, type=Path, help="A .csv, .xlsx or .parquet file.")
@click.option("--column", metavar="HEADING", help="The column of NAMES to read.  [default: the first]")
@click.option("--register-column", metavar="HEADING", help="Likewise for the register.")
@click.option("--aliases", type=FILE, help="Two columns: another name, and its name in the register.")
def command(
    names: Path,
    register: Path,
    output: Path,
    column: str | None,
    register_column: str | None,
    aliases: Path | None,
) -> None:
    """Link names as people typed them to a register.

    Writes name,match,score for each distinct name, with match empty where it is unsure. Each input is CSV,
    a workbook or Parquet, with a header row.

    \b
        tablemill link ledger.csv --column Supplier --register companies.csv --output links.csv
    """
    import pyarrow as pa

    from tablemill.export import check_not_input
    from tablemill.export.files import check_suffix, write_file
    from tablemill.linking import Linker
    from tablemill.linking.lists import read_aliases, read_names

    check_suffix(output)
    check_not_input(output, (names, register, aliases))
    wanted, entries = read_names(names, column), read_names(register, register_column)
    if not entries:
        raise click.ClickException(f"{register} has no names below its header")
    links = list(Linker(entries, read_aliases(aliases) if aliases else None).link(wanted))
    schema = pa.schema([("name", pa.string()), ("match", pa.string()), ("score", pa.float64())])
    write_file(output, schema, [pa.RecordBatch.from_pylist([link._asdict() for link in links], schema)])
    matched = sum(link.match is not None for link in links)
    click.echo(f"Linked {matched:,} of {len(links):,} distinct names; wrote {output}", err=True)
