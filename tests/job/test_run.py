"""`tablemill run` from end to end, on good input and on mistakes."""

import csv
import gzip
import hashlib
import os
import subprocess
import sys

import apache_beam as beam
import duckdb
import pyarrow.parquet as pq
import pytest
from apache_beam.testing.util import assert_that, equal_to

import tablemill as library
from samples.make import warc_record
from schemas.arrow import SCHEMAS, description
from tablemill.archives import Document
from tests.job.helpers import (
    ROOT,
    SAMPLES,
    by_name,
    content,
    members,
    metrics,
    page,
    refusal,
    rows,
    run,
    tablemill,
    write_pages,
)
from transforms.batch import Settings
from transforms.tables import ExtractTables


def test_duckdb_finds_a_cell_by_its_labels(samples_run):
    found = duckdb.sql(f"""
        SELECT number, title, format FROM '{samples_run}/cells/*.parquet'
        JOIN '{samples_run}/tables/*.parquet' USING (table_id, doc_id, run_id)
        JOIN '{samples_run}/documents/*.parquet' USING (doc_id, run_id)
        WHERE row_labels = ['Undergraduates', 'All other years'] AND column_labels = ['Full-time', 'Women']
    """)
    assert found.fetchall() == [(2017, "Enrolment, autumn 2025", "html")]


@pytest.mark.parametrize("name", ["enrolment.html", "annual-report.pdf", "harvest.xlsx", "payments.csv"])
def test_the_cells_are_those_of_the_library(samples_run, name):
    document = by_name(samples_run)[name]
    written = [
        library.Cell(
            *(
                tuple(value.values() if isinstance(value, dict) else value)
                if isinstance(value, list | dict)
                else value
                for value in map(row.get, library.Cell._fields)
            )
        )
        for row in rows(samples_run, "cells")
        if row["doc_id"] == document["doc_id"]
    ]
    assert written and written == [
        cell for table in library.extract(SAMPLES / name) for cell in table.cells()
    ]
    assert (document["status"], document["format"]) == ("ok", name.rpartition(".")[2])


def test_a_record_keeps_its_address_date_and_charset(samples_run):
    (record,) = [row for row in rows(samples_run, "documents") if "wetter" in (row["url"] or "")]
    assert (record["archive_offset"], record["fetched_at"].isoformat()) == (0, "2025-11-03T09:30:00+00:00")
    assert "Temperatur (°C)" in {row["text"] for row in rows(samples_run, "cells")}


def test_the_metrics_count_the_rows(samples_run):
    counted = metrics(samples_run)
    assert counted["documents"]["total"] == len(rows(samples_run, "documents")) == 7
    assert counted["tables"] == {
        "kept": len(rows(samples_run, "tables")),
        "rejected": 1,
        "doubted": 0,
        "by_ocr": 0,
    }
    assert counted["cells"] == len(rows(samples_run, "cells"))
    assert counted["records_passed_over"] == {"other_content": 1, "redirect": 1, "script_or_style": 1}
    assert set(counted["cpu_seconds"]) == {"read", "detect", "extract", "write"}
    slowest = max(rows(samples_run, "documents"), key=lambda row: row["seconds"])
    assert counted["slowest_documents"][0]["doc_id"] == slowest["doc_id"]


def test_a_run_without_tables_still_has_the_schemas(tmp_path, out):
    (tmp_path / "prose.html").write_text("<html><p>Nothing here.")
    run(tmp_path / "prose.html", output=out)
    for table, schema in SCHEMAS.items():
        (file,) = (out / table).glob("*.parquet")
        assert pq.read_schema(file).equals(schema)


def test_the_manual_describes_every_column():
    manual = (ROOT / "docs" / "output.md").read_text()
    for field in (field for schema in SCHEMAS.values() for field in schema):
        assert any(f"`{field.name}`" in line and description(field) in line for line in manual.splitlines())


def test_folders_globs_and_odd_names(tmp_path, out):
    folder = write_pages(tmp_path / "in [1]", [1])
    write_pages(folder / "deep" / "er", [2])
    write_pages(folder / ".git", [3])
    (folder / "4.html.gz").write_bytes(gzip.compress(page(4)))
    (folder / os.fsdecode(b"caf\xe9")).write_bytes(page(5))
    (folder / "loop").symlink_to(folder)
    (folder / "dangling").symlink_to("nowhere")
    write_pages(tmp_path / "more", [6])
    write_pages(tmp_path / "more" / "deep", [7])
    (tmp_path / "more" / "not matched.txt").write_bytes(page(8))
    run(folder, folder / "1.html", tmp_path / "more" / "**" / "*.html", output=out)
    found = by_name(out)
    assert len(rows(out, "documents")) == len(found)
    assert found.pop("dangling")["reason"].startswith("missing")
    assert {name: row["table_count"] for name, row in found.items()} == dict.fromkeys(
        ["1.html", "2.html", "4.html.gz", "caf\ufffd", "6.html", "7.html"], 1
    )


def test_several_workers_give_the_rows_of_one(tmp_path, out):
    folder = write_pages(tmp_path / "in", range(12))
    (folder / "crawl.warc.gz").write_bytes(b"".join(members(range(600))))
    run(folder, output=out)
    run(folder, "--workers", 5, "--unit-size", 0.2, output=tmp_path / "parallel")
    assert metrics(tmp_path / "parallel")["units"]["total"] > 2
    assert content(tmp_path / "parallel") == content(out)
    assert len(rows(out, "tables")) == 612


def test_the_model_names_labels_and_lists_those_that_it_missed(tmp_path, out):
    definitions = [("column", "born", "Births"), ("column", "died", "Deaths")]
    definitions += [("row", town.lower(), town) for town in ("Aldby", "Brayton", "Corfe")]
    lines = ["table_type,axis,canonical,variant", *("vital," + ",".join(row) for row in definitions)]
    (tmp_path / "names.csv").write_text("\n".join(lines))
    assert tablemill("learn", tmp_path / "names.csv", "--output", tmp_path / "model.json").exit_code == 0
    printed = run(write_pages(tmp_path / "in", [1]), "--model", tmp_path / "model.json", output=out)
    named = {(*row["canonical_row_labels"], *row["canonical_column_labels"]) for row in rows(out, "cells")}
    assert ("corfe", "died") in named
    assert metrics(out)["labels"]["vital"]["tables"] == 1
    with (out / "unmatched_labels.csv").open(encoding="utf-8-sig") as file:
        assert "Denholm" in [row["variant"] for row in csv.DictReader(file)]
    assert "unmatched_labels.csv" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "No such file"),
        (["empty"], "the folder has no files"),
        (["in/*.pdf"], "no file matches"),
        (["s3://bucket/key"], "s3:// is not supported"),
        (["in", "--model", "nowhere.json"], "cannot read the model"),
        (["in", "--model", "in/1.html"], "not a label model"),
        (["in", "--overwite"], "has the option --overwite"),
        (["in", "--streaming", "more"], "put the inputs first"),
        (["in", "--direct_running_mode=multi_processing"], "use --workers"),
        (["in", "--runner=Nonesuch"], "Nonesuch"),
        (["in", "--output", "in/1.html"], "it is a file"),
        (["in", "--output", "in/1.html/out"], "cannot write to"),
        (["in", "--output", "."], "holds the input"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_pages(tmp_path / "in", [1])
    (tmp_path / "empty").mkdir()
    assert message in refusal("run", "--output", "out", *arguments)
    assert not (tmp_path / "out").exists()


def test_a_dry_run_counts_and_writes_nothing(out):
    assert "5 inputs" in run(SAMPLES, "--dry-run", output=out)
    assert not out.exists()


def test_the_transform_works_in_another_pipeline():
    documents = [Document("a", page(1)), Document("b", b"%PDF-1.4 broken"), Document("c", page(2))]
    pipeline = beam.Pipeline("FnApiRunner")
    found = (
        pipeline | beam.Create(documents) | ExtractTables(settings=Settings(children=2)) | beam.Reshuffle()
    )
    statuses = found | "Statuses" >> beam.FlatMap(lambda rows: rows.documents["status"].to_pylist())
    sizes = found | "Cells" >> beam.FlatMap(lambda rows: map(len, rows.cells())) | beam.CombineGlobally(sum)
    assert_that(statuses, equal_to(["ok", "ok", "error"]), "statuses")
    assert_that(sizes, equal_to([30]), "cells")
    counters = pipeline.run().metrics().query()["counters"]
    counted = {counter.key.metric.name: counter.result for counter in counters}
    assert (counted["documents"], counted["documents_failed"], counted["cells"]) == (3, 1, 30)


def test_the_library_and_the_children_do_without_beam():
    check = "import sys, tablemill, transforms.extract; sys.exit('apache_beam' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_pages_without_tables_keep_their_rows_and_their_order(tmp_path, out):
    pages = [
        b"<html><title>None</title><p role=note>Prose.",
        page(1).upper(),
        b"<html><body><div id=root></div><script src=app.js></script>",
        page(2).replace(b"<table", b"<tAbLe"),
        page(3).decode().encode("utf-16"),
    ]
    records = (warc_record(f"http://site.example/{n}", data) for n, data in enumerate(pages))
    (tmp_path / "crawl.warc").write_bytes(b"".join(records))
    run(tmp_path / "crawl.warc", output=out)
    found = rows(out, "documents")
    assert [row["sha256"] for row in found] == [hashlib.sha256(data).hexdigest() for data in pages]
    assert [row["table_count"] for row in found] == [0, 1, 0, 1, 1]
    assert {(row["format"], row["status"], row["run_id"]) for row in found} == {
        ("html", "ok", metrics(out)["run_id"])
    }
    assert "no table element" in found[0]["reason"] and "built by script" in found[2]["reason"]
