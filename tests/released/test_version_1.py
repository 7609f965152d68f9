"""What users stored with version 1 of each format opens whole. The files in v1/ were written by 0.1.1."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq

import tablemill as library
from tests.job import stand_ins
from tests.job.helpers import ROOT, metrics, rows, run, tablemill

V1 = Path(__file__).parent / "v1"
FILES = ROOT / "docs/examples/ledger/files"


def succeed(*arguments):
    result = tablemill(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def test_an_output_folder_merges(tmp_path):
    succeed("merge", V1 / "output", "--type", "spend", "--output", tmp_path / "ledger.parquet")
    amounts = pq.read_table(tmp_path / "ledger.parquet")["amount"].to_pylist()
    assert (len(amounts), sum(amounts)) == (10, 630970.75)


def test_an_output_folder_loads_and_its_dataset_gains_the_new_columns(tmp_path, monkeypatch):
    with stand_ins.bigquery() as warehouse:
        monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", warehouse.url)
        for table in ("documents", "tables", "cells"):
            warehouse.database.execute(
                f"CREATE TABLE {table} AS FROM '{V1}/output/{table}/*.parquet' LIMIT 0"
            )
        run(FILES, output=tmp_path / "new")
        for folder in (V1 / "output", tmp_path / "new"):
            succeed("load", folder, "--dataset", "project.web")
        counts = warehouse.database.sql(
            "SELECT count(*), count(address) FROM cells GROUP BY run_id ORDER BY 2"
        )
        (old, old_addresses), (new, new_addresses) = counts.fetchall()
    assert (old, old_addresses, new) == (58, 0, metrics(tmp_path / "new")["cells"]) and new_addresses


def test_an_output_folder_is_brought_up_to_date(tmp_path):
    out = shutil.copytree(V1 / "output", tmp_path / "out")
    claim = out / "_tablemill/run.json"
    here = {"inputs": [str(FILES)], "model_file": str(V1 / "model.json")}
    claim.write_text(json.dumps(json.loads(claim.read_text()) | here))
    assert "read again" in run(FILES, "--model", V1 / "model.json", output=out)
    assert [table["table_type"] for table in rows(out, "tables")] == ["spend"] * 3


def test_a_model_names_the_same_columns():
    def names(cells):
        return {(tuple(cell["column_labels"]), tuple(cell["canonical_column_labels"])) for cell in cells}

    tables = [table for file in FILES.iterdir() for table in library.extract(file, V1 / "model.json")]
    before = {pair for pair in names(rows(V1 / "output", "cells")) if any(pair[1])}
    assert len(before) > 8 and before <= names(cell._asdict() for table in tables for cell in table.cells())


def test_an_example_teaches_and_scores(tmp_path):
    succeed("learn", V1 / "examples", "--output", tmp_path / "model.json")
    tables = library.extract(V1 / "examples/ashdale.html", tmp_path / "model.json")
    assert [table.table_type for table in tables] == ["intake", "factors"]
    scores = succeed("evaluate", V1 / "examples", "--model", tmp_path / "model.json")
    assert scores.splitlines()[-1].split()[3:6] == ["1.000"] * 3
