"""`tablemill load`"""

from __future__ import annotations

import re

import click

from schemas.bigquery import VIEW
from tablemill.core.errors import needs_extra
from tablemill.storage import absolute
from transforms.folder import OutputFolder

# Older project ids have a domain in front. The name goes into SQL, so nothing else is let through.
_DATASET = re.compile(r"(?:[a-z0-9.-]+:)?[a-z][a-z0-9-]*\.\w{1,1024}", re.ASCII)


@click.command()
@click.argument("run_dir")
@click.option("--dataset", required=True, metavar="PROJECT.DATASET", help="It is created if need be.")
@click.option(
    "--location", metavar="REGION", help="Where a new dataset is created, such as EU or us-central1."
)
def command(run_dir: str, dataset: str, location: str | None) -> None:
    """Load a finished run into BigQuery.

    The rows replace those that the same run loaded before, and other runs' rows stay. The project needs
    billing, since BigQuery's free sandbox cannot replace rows.

    \b
      tablemill load gs://bucket/tables --dataset my-project.web_tables
    """
    if not _DATASET.fullmatch(dataset):
        raise click.BadParameter("it must have the form PROJECT.DATASET", param_hint="--dataset")
    with needs_extra("`load`", "gcp"):
        from pipeline.bigquery import load  # the client is slow to import

    folder = OutputFolder(absolute(run_dir))
    metrics = folder.finished_metrics()

    for table, count in load(folder, metrics, dataset, location).items():
        click.echo(f"{count:>15,} rows in {dataset}.{table}")
    click.echo(f"Start with the view {dataset}.{VIEW}, where run_id = '{metrics['run_id']}'.")
