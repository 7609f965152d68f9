"""`tablemill learn`"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from tablemill.export import check_not_input, replacing
from tablemill.export.display import counted
from tablemill.labels.examples import marks_of
from tablemill.labels.learn import learn


@click.command("learn")
@click.argument("examples", metavar="EXAMPLE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="MODEL.json",
    type=click.Path(path_type=Path),
    help="The model to write.",
)
def command(examples: tuple[Path, ...], output: Path) -> None:
    """Learn a label model from definitions files and marked examples.

    An EXAMPLE is a CSV headed table_type,axis,canonical,variant, a document with its NAME.EXT.json,
    or a folder of such documents.
    """
    files = [file for path in examples for file in (path.rglob("*") if path.is_dir() else [path])]
    marked = [path for file in files if (marks := marks_of(file)) for path in (file, marks)]
    check_not_input(output, [*examples, *marked])
    model, merges, dropped = learn(examples)
    with replacing(output) as file:
        file.write(model.to_json().encode())
    for merge in merges:
        click.echo(f"{merge.table_type or 'Any table'}: merged {merge.spelling!r} into {merge.canonical!r}")
    for (table_type, axis), count in Counter(
        (label.table_type, label.axis) for label in model.labels
    ).items():
        click.echo(f"{table_type or 'Any table'}: {counted(count, f'{axis} name')}")
    if model.layouts:
        click.echo(counted(len(model.layouts), "corrected layout"))
    if dropped:
        click.echo(f"Left out {dropped} seen in only one table")
    click.echo(f"Wrote {output}")
