import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner
from pyarrow import csv, parquet

from tablemill.cli import main
from tablemill.merging.tables import Origin, source_tables

DEFINITIONS = """table_type,axis,canonical,variant
spend,column,date,Date
spend,column,supplier,Supplier
spend,column,purpose,Purpose
spend,column,amount,Amount
pupils,column,boys,Boys
pupils,column,girls,Girls
pupils,row,day,Day pupils
pupils,row,boarding,Boarders
pupils,row,all,Total
"""
PORT = """Date,Supplier,Purpose,Amount,Code
15/04/2025,Total Gas,Heating,"1,200.50",A
16/04/2025,Ash Ltd,Rent,#REF!,B
17/04/2025,Elm plc,Repairs,(200.00),C
,,Total,"1,000.50",
"""
FILES = {
    "port.csv": PORT,
    "port-again.csv": PORT,
    "park.html": """<table><tr><th>Supplier<th>Amount<th>Date<th>Purpose
        <tr><td rowspan=2>Oak Co<td>£30<td>1 May 2025<td>Paths<tr><td>£40<td>2 May 2025<td>Gates</table>""",
    "pivot.csv": "Supplier,Date,Purpose,Amount\nYew,,,30\n,1 May 2025,Rent,10\n,2 May 2025,Gas,20\n",
    "yard.html": """<table><tr><th>Date<th>Supplier<th>Amount<tr><td>2025-06-02<td>Fir<td>£1.5k
        <tr><td>2025-06-03<td>Box<td>£20<tr hidden><td>2025-06-04<td>Bay<td>£900</table>""",
    "ledger.csv": "date,supplier,amount,source,source_table,source_row\n2025-04-15,Ash,1.5,a.csv,a-0,1\n"
    "2025-04-16,Elm,2.5,a.csv,a-0,2\n",
    "races.csv": "Runner,Laps\nAmy,4\nBen,5\n",
    "north.csv": "Kind,Boys,Girls\nDay pupils,10,12\nBoarders,3,4\nVisitors,1,1\nTotal,14,17\n",
    "west.html": """<table><tr><th>2024<th>Boys<th>Girls<tr><td>Day pupils<td>31<td>32
        <tr><td>Boarders<td>1<td>2
        <tr><th>2025<th>Girls<th>Boys<tr><td>Day pupils<td>42<td>41<tr><td>Boarders<td>8<td>7</table>""",
    "south.csv": "Kind,Girls,Boys\nBoarders,6,5\nDay pupils,21,20\nTotal,27,25\n",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merge")
    (folder / "files").mkdir()
    for name, text in FILES.items():
        (folder / "files" / name).write_text(text, encoding="utf-8")
    (folder / "definitions.csv").write_text(DEFINITIONS)
    model = str(folder / "model.json")
    assert (
        CliRunner().invoke(main, ["learn", str(folder / "definitions.csv"), "--output", model]).exit_code == 0
    )
    arguments = ["run", folder / "files", "--model", model, "--output", folder / "out"]
    subprocess.run([sys.executable, "-c", "from tablemill.cli import main; main()", *arguments], check=True)
    return folder / "out"


def merge(run, output, *options):
    return CliRunner().invoke(main, ["merge", str(run), "--output", str(output), *options])


def rows(path, *columns):
    table = parquet.read_table(path)
    names = [Path(source).stem for source in table["source"].to_pylist()]
    return sorted(zip(names, *(table[column].to_pylist() for column in columns), strict=True))


def test_records_are_typed_and_totals_left_out(run, tmp_path):
    result = merge(run, tmp_path / "out.parquet", "--type", "spend")
    found = rows(
        tmp_path / "out.parquet", "date", "supplier", "amount", "amount_unit", "amount_text", "source_row"
    )
    assert [row for row in found if row[0] != "port-again"] == [
        ("park", date(2025, 5, 1), "Oak Co", 30, "GBP", None, 1),
        ("park", date(2025, 5, 2), "Oak Co", 40, "GBP", None, 2),
        ("pivot", date(2025, 5, 1), "Yew", 10, None, None, 2),
        ("pivot", date(2025, 5, 2), "Yew", 20, None, None, 3),
        ("port", date(2025, 4, 15), "Total Gas", 1200.5, None, None, 1),
        ("port", date(2025, 4, 16), "Ash Ltd", None, None, "#REF!", 2),
        ("port", date(2025, 4, 17), "Elm plc", -200, None, None, 3),
        ("yard", date(2025, 6, 2), "Fir", 1500, "GBP", None, 1),
        ("yard", date(2025, 6, 3), "Box", 20, "GBP", None, 2),
    ]
    for said in ("12 rows from 5 tables", "as totals: 3", "Code (2)", "earlier one: 1", "type, left out: 1"):
        assert said in result.output


def test_all_that_is_left_out_is_listed_with_its_reason(run, tmp_path):
    result = merge(run, tmp_path / "out.csv", "--type", "spend")
    listed = csv.read_csv(tmp_path / "out.left-out.csv").to_pylist()
    assert sorted((row["reason"], Path(row["source"]).stem, row["source_row"]) for row in listed) == [
        ("merged before", "ledger", None),
        ("total", "pivot", 1),
        ("total", "port", 4),
        ("total", "port-again", 4),
    ]
    assert "Documents with hidden rows or text, left out: 1" in result.output


def test_an_earlier_merge_among_the_inputs_may_be_replaced(run):
    earlier = run.parent / "files" / "ledger.csv"
    assert merge(run, earlier, "--type", "spend").exit_code == 0
    assert csv.read_csv(earlier).num_rows == 12


def test_duplicates_can_be_skipped(run, tmp_path):
    merge(run, tmp_path / "out.csv", "--type", "spend", "--skip-duplicates")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").count("Total Gas") == 1


def test_facts_line_up_by_canonical_row_and_column(run, tmp_path):
    result = merge(run, tmp_path / "out.parquet", "--type", "pupils")
    assert rows(tmp_path / "out.parquet", "row", "boys", "girls") == [
        ("north", "all", 14, 17),
        ("north", "boarding", 3, 4),
        ("north", "day", 10, 12),
        ("south", "all", 25, 27),
        ("south", "boarding", 5, 6),
        ("south", "day", 20, 21),
        ("west", "boarding", 1, 2),
        ("west", "boarding", 7, 8),
        ("west", "day", 31, 32),
        ("west", "day", 41, 42),
    ]
    assert "Visitors | 1 | 1" in result.output


def test_faults_name_their_cause(run, tmp_path):
    assert "it has spend, pupils" in merge(run, tmp_path / "out.csv", "--type", "spent").output
    assert "cannot tell the format" in merge(run, tmp_path / "out.doc", "--type", "spend").output
    assert "is not the output of" in merge(tmp_path, tmp_path / "out.csv", "--type", "spend").output
    assert "also an input" in merge(run, run.parent / "files" / "port.csv", "--type", "spend").output
    assert "write it elsewhere" in merge(run, run / "out.csv", "--type", "spend").output


@pytest.mark.parametrize("batch_size", [1, 7])
def test_a_table_may_run_over_batches(run, batch_size):
    cells = parquet.read_table(run / "cells")
    origins = dict.fromkeys(cells["table_id"].to_pylist(), Origin("", None, ""))
    assert list(source_tables(cells.to_batches(batch_size), origins)) == list(
        source_tables(cells.to_batches(), origins)
    )
