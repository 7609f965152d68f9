"""The web, Cloud Storage, Dataflow and BigQuery, each against a local stand-in."""

import gzip
import io
import shutil
import tarfile

import pytest

from schemas.arrow import SCHEMAS
from tablemill import LabelModel
from tablemill.storage import gcs, storage
from tests.job import stand_ins
from tests.job.helpers import (
    ROOT,
    SAMPLES,
    by_name,
    members,
    metrics,
    page,
    refusal,
    rows,
    run,
    tablemill,
)


def test_a_crawl_listing_is_read_through_503s_and_broken_connections(site, tmp_path, out):
    site.files = {"/seg/a.warc.gz": b"".join(members(range(30))), "/page": page(99)}
    site.busy, site.cut = {"/seg/a.warc.gz": 2}, 1000
    (tmp_path / "warc.paths.gz").write_bytes(gzip.compress(b"seg/a.warc.gz\npage\ngone\n"))
    run(tmp_path / "warc.paths.gz", "--base", site.url, output=out)
    assert metrics(out)["tables"]["kept"] == 31 and site.requests["/seg/a.warc.gz"] > 10
    found = by_name(out)
    assert (found["page"]["url"], found["gone"]["reason"]) == (f"{site.url}/page", "missing: HTTP 404")

    site.files["/gone"] = page(100)
    run(tmp_path / "warc.paths.gz", "--base", site.url, output=out)
    assert metrics(out)["tables"]["kept"] == 32 and metrics(out)["units"] == {"total": 2, "reused": 1}
    site.files.clear()
    assert "names no file" in refusal("run", tmp_path / "warc.paths.gz", "--base", site.url, "-o", out)


def test_a_page_is_read_in_the_charset_that_its_server_declares(site, out):
    site.files["/page"] = page(1).replace(b"Corfe", "Ош".encode("koi8-r"))
    run(f"{site.url}/page", output=out)
    assert "Ош" in {row["text"] for row in rows(out, "cells")}


def test_index_rows_fetch_single_records(site, tmp_path, out):
    records = members(range(3))
    site.files["/a.warc.gz"] = b"".join(records)
    (tmp_path / "rows.csv").write_text(f"a.warc.gz,{len(records[0])},{len(records[1])}\na.warc.gz,99999,10")
    run("--manifest", tmp_path / "rows.csv", "--base", site.url, output=out)
    found = {row["archive_offset"]: (row["url"], row["status"]) for row in rows(out, "documents")}
    assert found == {len(records[0]): ("http://site.example/1", "ok"), 99999: (None, "error")}


def test_a_server_that_ignores_ranges_gives_the_same_bytes(site):
    site.files["/a"], site.ranges = bytes(range(256)) * 4000, False
    with storage(site.url).open(f"{site.url}/a", 300_000, 400_000) as file:
        assert file.read() == site.files["/a"][300_000:700_000]


def test_an_outage_is_never_recorded_as_a_finished_document(site, tmp_path, out):
    site.files = {"/up.warc.gz": b"".join(members([1])), "/down": page(2)}
    site.busy["/down"] = 1000
    (tmp_path / "list").write_text("up.warc.gz\ndown")
    arguments = ("--manifest", tmp_path / "list", "--base", site.url)
    assert "HTTP 503" in refusal("run", *arguments, "-o", out)
    assert list(by_name(out)) == ["up.warc.gz"] and not (out / "_SUCCESS").exists()

    run(*arguments, "--skip-unavailable", output=out)
    assert by_name(out)["down"]["reason"].startswith("unavailable")
    site.busy.clear()
    run(*arguments, output=out)
    assert [row["status"] for row in rows(out, "documents")] == ["ok", "ok"]


def upload_samples(cloud):
    for file in SAMPLES.iterdir():
        cloud.bucket.blob(f"in/{file.name}").upload_from_filename(file)


def without_places(output):
    """The rows, less what depends on where the inputs lay."""
    dropped = dict.fromkeys(["doc_id", "table_id", "run_id", "uri", "seconds"])
    return {table: sorted(repr(row | dropped) for row in rows(output, table)) for table in SCHEMAS}


def test_cloud_storage_with_503s_gives_the_rows_of_a_local_run(cloud, samples_run, out, monkeypatch):
    upload_samples(cloud)
    cloud.bucket.blob("in2/neighbour.html").upload_from_string(page(1))
    cloud.bucket.blob("model.json").upload_from_string(LabelModel().to_json())
    monkeypatch.setattr(gcs, "CHUNK_BYTES", 1000)
    cloud.fail_every = 3
    arguments = ("gs://bucket/in/", "--model", "gs://bucket/model.json")
    run(*arguments, output="gs://bucket/out")
    assert "Reused" in run(*arguments, output="gs://bucket/out")
    cloud.fail_every = 0
    assert cloud.failure_count > 10
    assert without_places(stand_ins.download(cloud.bucket, "out", out)) == without_places(samples_run)
    assert "other inputs" in refusal("run", "gs://bucket/in/*.csv", "-o", "gs://bucket/out")


def test_an_object_that_fails_midway_leaves_the_older_rows_in_place(cloud, out):
    cloud.bucket.blob("in/a.html").upload_from_string(page(1))
    run("gs://bucket/in", output=out)
    cloud.bucket.blob("in/b.html").upload_from_string(page(2))
    cloud.down = lambda path: "b.html" in path
    assert "unavailable" in refusal("run", "gs://bucket/in", "-o", out)
    assert list(by_name(out)) == ["a.html"]


@pytest.fixture
def warehouse(monkeypatch):
    with stand_ins.bigquery() as server:
        monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", server.url)
        yield server


def load(output):
    result = tablemill("load", output, "--dataset", "project.web")
    assert result.exit_code == 0, result.output


def test_loading_twice_doubles_nothing_and_keeps_other_runs(warehouse, cloud, samples_run, tmp_path):
    warehouse.bucket = cloud.bucket
    run(SAMPLES / "enrolment.html", output="gs://bucket/out")
    for output in (samples_run, "gs://bucket/out", samples_run, "gs://bucket/out"):
        load(output)
    other = stand_ins.download(cloud.bucket, "out", tmp_path / "other")
    cells = rows(samples_run, "cells") + rows(other, "cells")
    counts = warehouse.database.sql("SELECT (SELECT count(*) FROM cells), (SELECT count(*) FROM data_cells)")
    assert counts.fetchall() == [(len(cells), sum(cell["role"] == "data" for cell in cells))]
    assert {name for (name,) in warehouse.database.sql("SHOW TABLES").fetchall()} == {*SCHEMAS, "data_cells"}


def test_a_run_that_has_lost_a_file_is_not_loaded(warehouse, samples_run, out):
    load(samples_run)
    shutil.copytree(samples_run, out)
    next((out / "cells").iterdir()).unlink()
    assert "run the job again" in refusal("load", out, "--dataset", "project.web")
    assert warehouse.database.sql("SELECT count(*) FROM cells").fetchall() == [(metrics(out)["cells"],)]


def test_every_shipped_query_finds_rows(warehouse, samples_run):
    load(samples_run)
    warehouse.database.execute("UPDATE cells SET table_type = 'known'")
    warehouse.database.execute(
        "INSERT INTO documents (status, reason) VALUES ('error', 'locked: by a password')"
    )
    queries = sorted((ROOT / "schemas" / "queries").glob("*.sql"))
    assert len(queries) > 4
    for query in queries:
        assert warehouse.database.sql(stand_ins.to_duckdb(query.read_text())).fetchall(), query.name


DATAFLOW = ("--runner=DataflowRunner", "--project=project", "--region=europe-west1", "--no_auth")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SAMPLES, "--temp_location=gs://bucket/temp"], "cannot reach"),
        (["gs://bucket/in"], "needs a temporary location"),
        (["gs://bucket/in", "--temp_location=gs://bucket/out/temp"], "would be mixed"),
        (["gs://bucket/in", "--temp_location=gs://bucket/temp"], "would not have tablemill"),
    ],
)
def test_dataflow_settings_are_checked_before_anything_is_written(cloud, arguments, message):
    upload_samples(cloud)
    assert message in refusal("run", *arguments, "-o", "gs://bucket/out", *DATAFLOW)
    assert not list(cloud.bucket.list_blobs(prefix="out"))


def test_run_dataflow_stages_the_package_and_submits(cloud, tmp_path):
    upload_samples(cloud)
    with stand_ins.dataflow() as service:
        done = stand_ins.run_dataflow(cloud, service, tmp_path, "--no-wait")
    assert done.returncode == 0 and "job-1" in done.stdout, done.stderr
    assert len(service.jobs) == 1
    staged = {blob.name.rpartition("/")[2]: blob for blob in cloud.bucket.list_blobs(prefix="temp")}
    assert {"pipeline.pb", "requirements.txt"} <= set(staged)
    with tarfile.open(fileobj=io.BytesIO(staged["workflow.tar.gz"].download_as_bytes())) as package:
        names = {name.partition("/")[2] for name in package.getnames()}
    for folder in ("tablemill", "schemas", "transforms", "pipeline"):
        files = [path for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts]
        assert {str(path.relative_to(ROOT)) for path in files} <= names


def test_a_project_without_billing_is_told_so_before_anything_is_uploaded(warehouse, samples_run):
    warehouse.billing = False
    assert "needs a project with billing" in refusal("load", samples_run, "--dataset", "project.web")
    assert not warehouse.jobs
