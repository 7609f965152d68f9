"""`tablemill evaluate`"""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import click

from tablemill.engine import load_model
from tablemill.evaluation import Comparison, Score, evaluate
from tablemill.labels.examples import find_examples


@click.command("evaluate")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model", metavar="FILE", help="A label model from `tablemill learn`.")
@click.option("--errors", is_flag=True, help="List each data cell that was missed or wrongly labelled.")
def command(folder: Path, model: str | None, errors: bool) -> None:
    """Score the extraction against the marked examples in FOLDER.

    A data cell is right only if all its labels are. The baseline takes the first row and column as labels.
    """
    by_type = defaultdict(list)
    for comparison in evaluate(find_examples(folder), load_model(model)):
        by_type[comparison.table_type or "(no type)"].append(comparison)
        if comparison.failure:
            click.echo(f"{comparison.document}: {comparison.failure}", err=True)
        if errors:
            _list_errors(comparison)
    rows = sorted(by_type.items())
    if len(rows) != 1:
        rows.append(("All", [comparison for held in by_type.values() for comparison in held]))
    width = max(len("Table type"), *(len(name) for name, _ in rows))
    click.echo(f"{'':{width}}  {'':15}  {'tablemill':^23}  {'baseline':^23}".rstrip())
    click.echo(f"{'Table type':{width}}  Tables    Cells" + "  Precision Recall     F1" * 2)
    for name, held in rows:
        ours, baseline = sum((c.score for c in held), Score()), sum((c.baseline for c in held), Score())
        figures = "".join(f"  {s.precision:9.3f} {s.recall:6.3f} {s.f1:6.3f}" for s in (ours, baseline))
        click.echo(f"{name:{width}}  {len(held):6} {ours.marked:8}{figures}")


def _list_errors(comparison: Comparison) -> None:
    if comparison.missed or comparison.extra:
        click.echo(comparison.document)
    for word, cells in (("missed", comparison.missed), ("extra", comparison.extra)):
        for text, rows, columns in cells:
            click.echo(f"  {word:6} {text!r}  rows {list(rows)}  columns {list(columns)}")
