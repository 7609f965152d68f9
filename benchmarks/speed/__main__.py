"""Time `tablemill run`, from bytes to Parquet, beside its peers: `python -m benchmarks.speed CORPUS`.

Times are CPU seconds, child processes included. Each way of working runs in a fresh process: on a few of a
set's documents to load its code, on those few again, and then on the whole set. The cost is the difference
between the last two, each at its best over the rounds, which leaves start-up out. Peak memory is that of all
its processes together, start-up included. Peers that are not installed are skipped.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.scale.measure import finish
from benchmarks.speed.ways import OURS, WAYS
from benchmarks.speed.workloads import WORKLOADS

FEW = 0.1  # the share of a set that stands for start-up; enough to load all that is loaded on first use
SLOW_PEERS = ("pymupdf4llm", "warcio + read_html, default")  # each takes a minute, and so gets one round
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NO_GCE_CHECK": "true"}


class Inputs(NamedTuple):
    few: Path
    all: Path
    units: int  # how many more are in all than in the few


class Timing(NamedTuple):
    few: float
    all: float
    peak_mb: int


def place(workload, files, copies, folder):
    few, whole = folder / "few", folder / "all"
    few.mkdir(parents=True), whole.mkdir()
    units = workload.place(files * copies, whole) - workload.place(files[:: round(1 / FEW)], few)
    return Inputs(few, whole, units)


def time_once(way, inputs, scratch):
    result, log = scratch / "seconds.json", scratch / "log"
    command = [sys.executable, "-m", "benchmarks.speed.ways", way, result, inputs.few, inputs.few, inputs.all]
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | _ONE_THREAD)
    try:
        cost = finish(process, sample_seconds=0.1)
    except AssertionError as error:
        raise click.ClickException(f"{way} failed ({error}):\n{log.read_text()[-2000:]}") from error
    return Timing(*json.loads(result.read_text())[1:], cost.peak_mb)


def measure(workload, corpus, rounds, copies, scratch):
    """For each way, its CPU milliseconds a unit, the units that this is taken over, and its peak memory."""
    files = sorted((corpus / workload.corpus_set / "input").iterdir())
    whole = place(workload, files, 1, scratch / "whole")
    inputs = {OURS: place(workload, files, copies, scratch / "copies") if copies > 1 else whole}
    for peer in workload.peers:
        if find_spec(WAYS[peer][0]):
            inputs[peer] = whole
        else:
            click.echo(f"  {peer} is not installed")
    timings = {way: [] for way in inputs}
    for turn in range(rounds):  # in turns, so that a busy spell of the machine falls on all alike
        for way in inputs:
            if not turn or way not in SLOW_PEERS:
                timings[way].append(time_once(way, inputs[way], scratch))
    return {way: _summary(timings[way], inputs[way].units) for way in inputs}


def _summary(timings, units):
    seconds = min(timing.all for timing in timings) - min(timing.few for timing in timings)
    peak = max(timing.peak_mb for timing in timings)
    return {"cpu_ms": round(1000 * seconds / units, 5), "units": units, "peak_mb": peak}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(WORKLOADS)), help="Time only this; repeatable.")
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1))
@click.option(
    "--copies",
    default=1,
    show_default=True,
    type=click.IntRange(1),
    help="Give tablemill each document this often. Steadier, but its caches have then seen the documents.",
)
@click.option("--json", "json_path", type=click.Path(path_type=Path), help="Also write the figures here.")
def main(corpus, only, rounds, copies, json_path):
    figures = {}
    for name in only or WORKLOADS:
        workload = WORKLOADS[name]
        click.echo(name)
        with tempfile.TemporaryDirectory() as scratch:
            figures[name] = found = measure(workload, corpus, rounds, copies, Path(scratch))
        for way, cost in found.items():
            click.echo(
                f"  {way:28}{cost['cpu_ms']:9.3f} CPU-ms a {workload.unit} over {cost['units']:5}"
                f"{cost['cpu_ms'] / found[OURS]['cpu_ms']:8.2f} x ours, peak {cost['peak_mb']:5,} MB"
            )
    if json_path:
        about = {"machine": platform.machine(), "python": platform.python_version(), "copies": copies}
        json_path.write_text(json.dumps(about | {"workloads": figures}, indent=1) + "\n")


if __name__ == "__main__":
    main()
