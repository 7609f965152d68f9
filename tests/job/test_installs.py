"""What works without an extra, and without the modules that only POSIX systems have."""

import multiprocessing
import os
import subprocess
import sys

import pytest

import tablemill as library
from tests.job.helpers import FAULTY_READERS, ROOT, SAMPLES, by_name, page, write_pages


def command(tmp_path, hidden, *arguments):
    """In fresh processes, none of which can import the `hidden` modules."""
    faulty = ROOT / "tests/job/faulty/sitecustomize.py"
    (tmp_path / "sitecustomize.py").write_text(
        f"import psutil, sys\nsys.modules.update(dict.fromkeys({hidden!r}))\n{faulty.read_text()}"
    )
    return subprocess.run(
        [sys.executable, "-c", "from tablemill.cli import main; main()", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{FAULTY_READERS}"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["extract", "gs://bucket/a.pdf"],
        ["run", "gs://bucket/in", "-o", "out"],
        ["load", "out", "--dataset", "a.b"],
    ],
)
def test_google_cloud_without_its_extra_says_what_to_install(tmp_path, arguments):
    done = command(tmp_path, ["google.cloud", "google.api_core"], *arguments)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "pip install '.[gcp]'" in line


def test_the_limits_hold_without_posix_modules_and_beam_is_quiet_without_its_extra(tmp_path, out):
    folder = write_pages(tmp_path / "in", [1])
    for word in ("SPIN", "HOARD"):
        (folder / word).write_bytes(page(0, word))
    options = ["--max-seconds", 3, "--max-memory", 500, "--workers", 1]
    done = command(tmp_path, ["resource", "apitools"], "run", folder, "-o", out, *options)
    assert (done.returncode, done.stderr) == (0, "")
    reasons = {name: (row["reason"] or "").partition(":")[0] for name, row in by_name(out).items()}
    assert reasons == {"1.html": "", "SPIN": "too_slow", "HOARD": "too_large"}


def test_the_library_works_in_a_spawned_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        (table,) = pool.apply(library.extract, [SAMPLES / "payments.csv"])
    assert list(table.cells()) == list(library.extract(SAMPLES / "payments.csv")[0].cells())
