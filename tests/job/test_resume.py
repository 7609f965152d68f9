"""Resuming, refreshing, and keeping out of other people's folders."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pipeline.ownership import locked
from tablemill import LabelModel
from tests.job.helpers import (
    FAULTY_READERS,
    by_name,
    content,
    metrics,
    page,
    refusal,
    run,
    tablemill,
    write_pages,
)
from transforms.folder import OutputFolder

SMALL_UNITS = ("--unit-size", 0.15)


@pytest.fixture
def pages(tmp_path):
    return write_pages(tmp_path / "in", range(24))


def parquet_files(output):
    return {file: file.stat().st_mtime_ns for file in output.glob("*/*.parquet")}


def test_a_refresh_redoes_only_what_changed_and_equals_a_fresh_run(pages, out, tmp_path):
    run(pages, *SMALL_UNITS, output=out)
    before = parquet_files(out)
    assert "Reused" in run(pages, *SMALL_UNITS, output=out)
    assert parquet_files(out) == before

    (pages / "3.html").write_bytes(page(3000))
    (pages / "4.html").unlink()
    write_pages(pages, [99])
    run(pages, *SMALL_UNITS, output=out)
    run(pages, *SMALL_UNITS, output=tmp_path / "fresh")
    assert content(out) == content(tmp_path / "fresh")
    assert len(before.items() - parquet_files(out).items()) <= 3 * 4  # a removal may merge two units
    for key in ("documents", "tables", "cells", "inputs"):
        assert metrics(out)[key] == metrics(tmp_path / "fresh")[key]


def test_a_deleted_part_is_written_again(pages, out):
    run(pages, *SMALL_UNITS, output=out)
    whole = content(out)
    next((out / "cells").iterdir()).unlink()
    run(pages, *SMALL_UNITS, output=out)
    assert content(out) == whole
    assert metrics(out)["units"]["reused"] == metrics(out)["units"]["total"] - 1


def test_a_killed_run_leaves_no_child_and_resumes(pages, out, tmp_path):
    """The large page is a unit of its own and comes first. Then a parser hangs, and the kill finds it so."""
    (pages / "first.html").write_bytes(page(1, "padding " * 20_000))
    (pages / "stuck.html").write_bytes(page(2, "SPIN"))
    command = [
        "-c",
        "from tablemill.cli import main; main()",
        "run",
        pages,
        "-o",
        out,
        "--workers",
        1,
        *SMALL_UNITS,
    ]
    job = subprocess.Popen(
        [sys.executable, *map(str, command)], env=os.environ | {"PYTHONPATH": FAULTY_READERS}
    )
    try:
        deadline = time.monotonic() + 120
        while not any(out.glob("_tablemill/units/*")) and job.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        (child,) = psutil.Process(job.pid).children()
        busy_from = child.cpu_times().user
        while child.cpu_times().user < busy_from + 0.7 and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        job.send_signal(signal.SIGKILL)
        job.wait()
    for _ in range(100):
        if gone := _has_ended(child):
            break
        time.sleep(0.05)
    assert gone
    assert "unfinished" in refusal("load", out, "--dataset", "project.dataset")

    assert "Resuming" in run(pages, *SMALL_UNITS, output=out)
    run(pages, output=tmp_path / "fresh")
    assert content(out) == content(tmp_path / "fresh")
    assert metrics(out)["units"]["reused"] > 0
    assert not any(out.glob("_tablemill/staging/*"))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_full_disk_is_one_line_and_the_run_can_be_finished_later(pages, out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("pyarrow.parquet.ParquetWriter.write_table", full)
        assert "No space left" in refusal("run", pages, "--workers", 1, "-o", out)
    assert not parquet_files(out)
    run(pages, output=out)
    assert metrics(out)["documents"]["total"] == 24


def test_a_folder_belongs_to_its_inputs(pages, out, tmp_path):
    run(pages, output=out)
    before = parquet_files(out)
    other = write_pages(tmp_path / "other", [77])
    assert "other inputs" in refusal("run", other, "-o", out)
    with locked(OutputFolder(str(out))):
        assert "another run" in refusal("run", pages, "-o", out)
    shutil.rmtree(pages)
    pages.mkdir()
    assert "no files" in refusal("run", pages, "-o", out)
    assert parquet_files(out) == before and (out / "_SUCCESS").exists()

    run(other, "--overwrite", output=out)
    assert list(by_name(out)) == ["77.html"]


def test_foreign_files_are_neither_mixed_in_nor_deleted(pages, out):
    (out / "documents").mkdir(parents=True)
    (out / "documents" / "thesis.txt").write_text("mine")
    assert "thesis.txt" in refusal("run", pages, "-o", out)
    run(pages, "--overwrite", output=out)
    assert (out / "documents" / "thesis.txt").read_text() == "mine"
    (out / "cells" / "mine.parquet").write_text("mine")
    assert "mine.parquet" in refusal("run", pages, "-o", out)


def test_an_output_inside_the_input_is_not_read(pages):
    run(pages, output=pages / "out")
    run(pages, output=pages / "out")
    assert metrics(pages / "out")["documents"]["total"] == 24


def test_a_changed_model_or_option_redoes_the_work_and_another_model_is_refused(pages, out, tmp_path):
    model = tmp_path / "model.json"
    model.write_text(LabelModel().to_json())
    run(pages, "--model", model, output=out)
    first_id = metrics(out)["run_id"]
    (tmp_path / "names.csv").write_text("table_type,axis,canonical,variant\nvital,column,born,Births\n")
    assert tablemill("learn", tmp_path / "names.csv", "--output", model).exit_code == 0
    printed = run(pages, "--model", model, "--max-seconds", 50, output=out)
    assert "The model and the options changed" in printed
    assert metrics(out)["run_id"] != first_id and len(parquet_files(out)) == 3
    assert "another model" in refusal("run", pages, "-o", out)


def test_a_folder_from_a_later_release_is_refused(pages, out):
    (out / "_tablemill").mkdir(parents=True)
    (out / "_tablemill" / "run.json").write_text('{"version": 99}')
    assert "later release" in refusal("run", pages, "-o", out)
