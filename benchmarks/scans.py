"""Trials of OCR.

    python -m benchmarks.scans speed PYTHON FILE...   CPU time a page, beside img2table with Tesseract
    python -m benchmarks.scans mutations              2,000 damaged image files, in one run of the job
    python -m benchmarks.scans long [SCAN]            a TIFF of 200 pages, within the job's default limits

PYTHON is that of an environment with img2table, whose build of OpenCV cannot stand beside ours. It needs the
program `tesseract`.
"""

import io
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
from PIL import Image

from benchmarks.scale.measure import fresh_run
from schemas.arrow import CELLS
from schemas.rows import DocumentRow, to_rows
from tablemill.labels import LabelModel
from tablemill.readers import ReadOptions, Source, read
from tablemill.tables import build_all
from tests.scans.files import mutated, saved, scanned, table_image, tiny_files

MUTATIONS, PAGES = 2000, 200

# It prints the CPU time of each file, Tesseract's included.
PEER = """
import contextlib, os, sys
from img2table.document import PDF, Image
from img2table.ocr import TesseractOCR

ocr = TesseractOCR(n_threads=1)
for name in sys.argv[1:]:
    started = sum(os.times()[:4])
    document = (PDF if name.endswith(".pdf") else Image)(name, detect_rotation=True)
    with contextlib.suppress(TypeError):  # it fails on a few pages, after most of its work
        document.extract_tables(ocr=ocr, borderless_tables=True)
    print(sum(os.times()[:4]) - started)
"""


def speed(scratch, python, *names):
    """Each side first reads a small image, untimed, to load its code."""
    (warm_up := scratch / "first.png").write_bytes(saved(table_image()))
    _, *ours = (_to_parquet(Path(name).read_bytes()) for name in (warm_up, *names))
    one_thread = dict.fromkeys(("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
    printed = subprocess.check_output([python, "-c", PEER, warm_up, *names], env=os.environ | one_thread)
    theirs = sum(map(float, printed.split()[-len(names) :]))
    seconds, pages = map(sum, zip(*ours, strict=True))
    print(
        f"{pages} pages; CPU seconds a page: tablemill {seconds / pages:.2f}, img2table {theirs / pages:.2f};"
        f" ours over theirs {seconds / theirs:.2f}"
    )


def _to_parquet(data):
    started = time.process_time()
    reading = read(Source(data), ReadOptions())
    rows = to_rows([(DocumentRow("id", "uri"), tables) for tables in build_all([reading], LabelModel())])
    with pq.ParquetWriter(io.BytesIO(), CELLS, compression="zstd") as writer:
        for cells in rows.cells():
            writer.write(cells)
    return time.process_time() - started, reading.page_count


def mutations(scratch):
    (inputs := scratch / "in").mkdir()
    sound = tiny_files()
    for seed in range(MUTATIONS):
        (inputs / str(seed)).write_bytes(mutated(random.Random(seed).choice(sound), seed))
    cost = fresh_run(inputs, "--workers", 1, output=scratch / "out", sample_seconds=0.5)
    rows = pq.read_table(scratch / "out/documents").to_pylist()
    outcomes = Counter(f"{row['status']} {(row['reason'] or '').partition(':')[0]}".strip() for row in rows)
    print(f"{len(rows)} rows, {dict(outcomes)}; slowest {max(row['seconds'] for row in rows):.1f} s; {cost}")
    ours = [
        (row["uri"], row["reason"])
        for row in rows
        if any(cause in (row["reason"] or "") for cause in ("crashed", "too_slow", "internal"))
    ]
    assert len(rows) == MUTATIONS and not ours, ours[:10]


def long(scratch, name=None):
    page = Image.open(name) if name else scanned(table_image(), 1)
    others = [page] * (PAGES - 1)
    page.save(scratch / "long.tif", save_all=True, append_images=others, compression="tiff_lzw")
    cost = fresh_run(scratch / "long.tif", "--workers", 1, output=scratch / "out", sample_seconds=0.5)
    (row,) = pq.read_table(scratch / "out/documents").to_pylist()
    pages = set(pq.read_table(scratch / "out/cells", columns=["page"])["page"].to_pylist())
    print(f"{row['status']}: cells from {len(pages)} of {row['page_count']} pages; {cost}")
    assert row["status"] == "ok" and len(pages) == PAGES, row["reason"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        {each.__name__: each for each in (speed, mutations, long)}[sys.argv[1]](Path(folder), *sys.argv[2:])
