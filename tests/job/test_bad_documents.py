"""A bad document costs one row."""

import gzip
import os
import time

import pytest

from schemas import rows as rows_module
from tablemill import DocumentError, TablemillError, extract
from tablemill.workers.child import Child, Limits
from tests.job.helpers import FAULTY_READERS, SAMPLES, by_name, metrics, page, run, write_pages


def test_each_fault_of_a_parser_is_one_row_with_its_cause(tmp_path, out, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", FAULTY_READERS)
    folder = write_pages(tmp_path / "in", range(3))
    for word in ("SEGFAULT", "SPIN", "HOARD", "RAISE", "CHATTER"):
        (folder / word).write_bytes(page(0, word))
    (folder / "second reader.pdf").write_bytes(
        (SAMPLES / "annual-report.pdf").read_bytes() + b"%FELL PDFIUM\n"
    )
    run(folder, "--max-seconds", 3, "--max-memory", 700, output=out)
    found = by_name(out)
    assert {name: row["reason"] for name, row in found.items() if row["status"] != "ok"} == {
        "SEGFAULT": "crashed: its parser died (Segmentation fault)",
        "SPIN": "too_slow: it took more than 3 seconds",
        "HOARD": "too_large: it needs more than 700 MiB of memory",
        "RAISE": "crashed: a fault in tablemill, please report it (KeyError: 'a bug')",
    }
    assert [found[name]["table_count"] for name in ("0.html", "CHATTER", "second reader.pdf")] == [1, 1, 2]
    assert metrics(out)["documents"]["by_cause"] == {"crashed": 2, "too_large": 1, "too_slow": 1}


def test_unreadable_files_are_rows_with_their_causes(tmp_path, out):
    folder = write_pages(tmp_path / "in", [1])
    files = {
        "empty": b"",
        "unsupported": b"GIF89a" + bytes(range(256)),
        "corrupt": b"%PDF-1.7\nnothing more",
        "too_large": gzip.compress(b"<html>" + bytes(2**20)) * 257,
    }
    for cause, data in files.items():
        (folder / cause).write_bytes(data)
    printed = run(folder, output=out)
    found = by_name(out)
    assert [found[cause]["reason"].partition(":")[0] for cause in files] == list(files)
    assert [found[cause]["status"] for cause in files] == ["skipped", "skipped", "error", "error"]
    assert found["1.html"]["table_count"] == 1 and "1 corrupt" in printed


def test_a_child_that_sleeps_is_ended_and_replaced():
    child = Child(Limits(seconds=0.1))
    with pytest.raises(DocumentError, match="too_slow"):
        child.call(time.sleep, 100)
    assert child.call(len, "next") == 4
    child.close()


def test_a_child_that_is_killed_from_outside_gets_a_second_try(tmp_path):
    child = Child()
    once = f"test -e {tmp_path}/killed && exit 0; touch {tmp_path}/killed; kill -9 $PPID"
    assert child.call(os.system, once) == 0 and (tmp_path / "killed").exists()
    child.close()


def test_a_child_that_cannot_start_is_no_fault_of_a_document(monkeypatch):
    monkeypatch.setattr("sys.executable", "false")
    with pytest.raises(TablemillError) as raised:
        Child().call(len, "")
    assert not isinstance(raised.value, DocumentError)


def test_a_missing_library_is_no_fault_of_a_document():
    child = Child()
    with pytest.raises(TablemillError, match="not fully installed"):
        child.call(__import__, "no_such_library")
    child.close()


def test_cells_come_in_bounded_slices_and_endless_labels_are_refused(monkeypatch):
    documents = [(rows_module.DocumentRow(str(number), "uri"), extract(page(number))) for number in range(9)]
    (whole,) = rows_module.to_rows(documents).cells()
    monkeypatch.setattr(rows_module, "SLICE_BYTES", 2000)
    slices = list(rows_module.to_rows(documents).cells())
    assert max(map(len, slices)) <= 10
    assert [row for part in slices for row in part.to_pylist()] == whole.to_pylist()
    monkeypatch.setattr("tablemill.core.limits.MAX_EXPANDED_BYTES", 2000)
    with pytest.raises(DocumentError, match="too_large"):
        rows_module.to_rows(documents)
