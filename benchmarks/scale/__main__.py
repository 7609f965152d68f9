"""Trials of the job that are too slow for the tests: `python -m benchmarks.scale TRIAL`.

Each prints what it measured, and fails if the job lost or repeated a row. All servers are local stand-ins.
"""

import os
import tempfile
from pathlib import Path

import click

from benchmarks.scale import cloud, commands, cost, faults, growth, hostile, limits

TRIALS = {
    "overhead": cost.overhead,
    "commands": commands.commands,
    "snapshot": cost.snapshot,
    "kills": faults.kills,
    "dask": faults.dask,
    "hostile": hostile.hostile,
    "zip-mutations": hostile.zip_mutations,
    "large-csv": hostile.large_csv,
    "limits": limits.limits,
    "warcs": growth.warcs,
    "loose-files": growth.loose_files,
    "package": cloud.package,
    "sql": cloud.sql,
}


@click.command(help=__doc__ + "".join(f"\n\n{name}: {trial.__doc__}" for name, trial in TRIALS.items()))
@click.argument("trial", type=click.Choice(list(TRIALS)), metavar="TRIAL")
@click.argument("folders", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(trial, folders):
    os.environ["NO_GCE_CHECK"] = "true"
    with tempfile.TemporaryDirectory() as scratch:
        TRIALS[trial](Path(scratch), *folders)


if __name__ == "__main__":
    main()
