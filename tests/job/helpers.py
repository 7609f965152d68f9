"""Inputs to run the job on, and ways to read what it wrote."""

import gzip
import json
from pathlib import Path

import pyarrow.parquet as pq
from click.testing import CliRunner

from samples.make import warc_record
from tablemill.cli import main

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples" / "documents"
FAULTY_READERS = f"{Path(__file__).parent / 'faulty'}:{ROOT}"


def page(number, extra=""):
    rows = "".join(
        f"<tr><th>{town}<td>{number}<td>{number + shift}"
        for shift, town in enumerate(["Aldby", "Brayton", "Corfe", "Denholm"])
    )
    return f"<html><p>{extra}</p><table><tr><th>Town<th>Births<th>Deaths{rows}</table>".encode()


def write_pages(folder, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{number}.html").write_bytes(page(number))
    return folder


def members(numbers):
    """A gzipped WARC file, record by record."""
    return [gzip.compress(warc_record(f"http://site.example/{n}", page(n)), mtime=0) for n in numbers]


def tablemill(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run(*arguments, output):
    """Run the job, which must succeed, and return what it printed."""
    result = tablemill("run", "--workers", 1, *arguments, "--output", output)
    assert result.exit_code == 0, result.output
    return result.output


def refusal(*arguments):
    """The one line with which a command fails."""
    result = tablemill(*arguments)
    assert result.exit_code == 1, result.output
    (line,) = [line for line in result.output.splitlines() if not line.startswith("Resuming")]
    return line


def rows(output, table):
    return [
        row
        for file in sorted(Path(output, table).glob("*.parquet"))
        for row in pq.read_table(file).to_pylist()
    ]


def by_name(output):
    return {Path(row["uri"]).name: row for row in rows(output, "documents")}


def content(output):
    """Every row, in a form that is equal for equal results."""
    return {
        table: sorted(repr(row | {"seconds": None}) for row in rows(output, table))
        for table in ("documents", "tables", "cells")
    }


def metrics(output):
    return json.loads(Path(output, "metrics.json").read_bytes())
