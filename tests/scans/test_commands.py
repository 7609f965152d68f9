import gzip
import subprocess
import sys
import time

import pytest

from samples.make import warc_record
from tablemill.core.errors import DocumentError
from tablemill.core.limits import Deadline
from tablemill.workers.child import Child, Limits
from tests.job.helpers import SAMPLES, by_name, metrics, page, rows, run, tablemill
from tests.job.test_installs import command
from tests.pdf.conftest import Sheet
from tests.scans.files import saved, table_image

pytest.importorskip("rapidocr")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/scan.png").write_bytes(saved(table_image()))
    (tmp_path / "in/page.html").write_bytes(page(1))
    return tmp_path / "in"


def test_a_rerun_with_the_extra_reads_only_what_was_left(folder, tmp_path):
    image = warc_record("http://site.example/scan.png", saved(table_image()))
    (folder / "crawl.warc.gz").write_bytes(
        gzip.compress(image + warc_record("http://site.example/", page(2)))
    )
    out, small_units = tmp_path / "out", ["--unit-size", 0.001]
    done = command(tmp_path, ["rapidocr"], "run", folder, "-o", out, "--workers", 1, *small_units)
    assert done.returncode == 0, done.stderr
    assert "pip install '.[ocr]'" in by_name(out)["scan.png"]["reason"]
    assert "Install the extra" in (out / "report.html").read_text(encoding="utf-8")

    run(folder, *small_units, output=out)
    assert metrics(out)["units"] == {"total": 3, "reused": 2}
    assert sorted(row["by_ocr"] for row in rows(out, "tables")) == [False, False, True]
    assert metrics(out)["records_passed_over"] == {"other_content": 1}


def test_no_ocr_leaves_a_scan_for_a_later_run(folder, tmp_path):
    run(folder, "--no-ocr", output=tmp_path / "out")
    assert by_name(tmp_path / "out")["scan.png"]["reason"] == "no_text: an image; OCR is turned off"
    run(folder, output=tmp_path / "out")
    assert by_name(tmp_path / "out")["scan.png"]["table_count"] == 1


@pytest.mark.parametrize(("name", "file"), [("extract", "out.csv"), ("inspect", "out.html")])
def test_a_command_reads_an_image_unless_told_not_to(folder, tmp_path, name, file):
    arguments = name, folder / "scan.png", "--output", tmp_path / file
    assert "OCR is turned off" in tablemill(*arguments, "--no-ocr").output
    assert tablemill(*arguments).exit_code == 0
    written = (tmp_path / file).read_text(encoding="utf-8")
    assert "Castle Point" in written and "cannot be drawn" not in written


def test_serve_takes_no_ocr(tmp_path):
    requests = pytest.importorskip("requests")
    start = [
        sys.executable,
        "-c",
        "from tablemill.cli import main; main()",
        "serve",
        "--port",
        "0",
        "--no-ocr",
    ]
    with subprocess.Popen([*start, "--examples", tmp_path], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            with requests.Session() as session:
                session.trust_env = False
                answer = session.post(f"{address}api/extract", saved(table_image()), timeout=60)
        finally:
            server.terminate()
    assert "OCR is turned off" in answer.json()["error"]


def in_fresh_process(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", f"import sys, tablemill\n{code}", *arguments],
        cwd=SAMPLES.parents[1],
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()


def test_a_pdf_with_text_loads_nothing_of_ocr(tmp_path):
    sheet = Sheet()
    sheet.table()
    (tmp_path / "a.pdf").write_bytes(sheet.pdf())
    loaded = in_fresh_process(
        "assert tablemill.extract(sys.argv[1]); print(*sys.modules)", tmp_path / "a.pdf"
    )
    assert not {"cv2", "onnxruntime", "rapidocr", "tablemill.readers.pages.scans"} & set(loaded)


def burn(pages, extended):
    """As much CPU time as so many pages of OCR would take, at a tenth of a second each."""
    deadline = Deadline(None)
    for page_number in range(pages):
        if page_number < extended:
            deadline.extend()
        end = time.process_time() + 0.1
        while time.process_time() < end:
            pass
    return pages


def test_pages_of_ocr_extend_the_time_limit_but_save_none_up():
    child = Child(Limits(seconds=60))
    try:
        child.call(burn, 0, 0)  # which loads this module
        child.limits = Limits(seconds=0.8)
        assert child.call(burn, 12, 12) == 12
        with pytest.raises(DocumentError, match="too_slow"):
            child.call(burn, 20, 8)
    finally:
        child.close()
