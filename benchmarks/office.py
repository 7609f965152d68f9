"""Trials of the readers for DOCX, PPTX, ODT and ODP, on a folder of real files.

    python -m benchmarks.office mutations FOLDER   2,000 damaged files for each reader, in one run of the job
    python -m benchmarks.office printed FOLDER     each file against its PDF and its OpenDocument form
    python -m benchmarks.office speed FOLDER       against a python-docx loop over the same tables

All need LibreOffice's `soffice`, which makes the other forms of each file.
"""

import io
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import docx
import pyarrow.parquet as pq

from benchmarks.scale.measure import fresh_run
from schemas.arrow import CELLS
from schemas.rows import DocumentRow, to_rows
from tablemill import extract
from tablemill.labels import LabelModel
from tablemill.readers import ReadOptions, Source, read
from tablemill.tables import build_all
from tests.office.files import mutated

MUTATIONS = 2000
OPEN_FORMS = {".docx": "odt", ".pptx": "odp"}
CROPS = "Apples Pears Plums Cherries Barley Wheat Oats Rye Leeks Beans Hops Flax".split()


def report(seed, table_count):
    """An invented report with prose, captions, merged heads, bold groups and indented rows."""
    chance, document = random.Random(seed), docx.Document()
    for number in range(1, table_count + 1):
        document.add_heading(f"District {number}", 1)
        for _ in range(4):
            document.add_paragraph("The season was wet at first, and the growers then had a dry autumn. " * 4)
        document.add_paragraph(f"Table {number}. Harvest in tonnes", "Caption")
        years = chance.randint(2, 5)
        table = document.add_table(2, years + 1, chance.choice(["Table Grid", "Light List", "Light Grid"]))
        table.cell(0, 0).merge(table.cell(1, 0)).text = "Crop"
        table.cell(0, 1).merge(table.cell(0, years)).text = "Season"
        for year in range(years):
            table.cell(1, year + 1).text = str(2020 + year)
        for place, crop in enumerate(chance.sample(CROPS, chance.randint(6, 12))):
            name, *figures = table.add_row().cells
            name.paragraphs[0].add_run(crop).bold = place % 3 == 0
            name.paragraphs[0].paragraph_format.left_indent = docx.shared.Pt(12 * (place % 3 > 0))
            for cell in figures:
                cell.text = f"{chance.uniform(1, 9999):,.1f}"
        document.add_paragraph("Source: the growers")
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def convert(files, suffix, folder):
    command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless", "--convert-to"]
    subprocess.run([*command, suffix, "--outdir", folder / suffix, *files], check=True, capture_output=True)
    return [folder / suffix / f"{file.stem}.{suffix}" for file in files]


def with_tables(folder, suffix):
    return [file for file in sorted(folder.glob(f"*{suffix}")) if extract(file)]


def mutations(folder, scratch):
    sound = {suffix: with_tables(folder, suffix) for suffix in OPEN_FORMS}
    sound |= {f".{form}": convert(sound[suffix], form, scratch) for suffix, form in OPEN_FORMS.items()}
    for suffix, files in sound.items():
        inputs, output = scratch / f"damaged{suffix}", scratch / "out"
        inputs.mkdir()
        for seed in range(MUTATIONS):
            (inputs / f"{seed}{suffix}").write_bytes(
                mutated(random.Random(seed).choice(files).read_bytes(), seed)
            )
        cost = fresh_run(inputs, "--workers", 1, output=output, sample_seconds=0.5)
        rows = pq.read_table(output / "documents").to_pylist()
        failed = [row for row in rows if row["status"] in ("error", "skipped")]
        causes = Counter(row["reason"].partition(":")[0] for row in failed)
        print(f"{suffix}: {len(rows)} rows, {len(rows) - len(failed)} read, {dict(causes)}; {cost}")
        ours = [
            (row["uri"], row["reason"])
            for row in failed
            if row["reason"].startswith(("crash", "too_slow", "internal"))
        ]
        assert len(rows) == MUTATIONS and not ours, ours[:10]


def printed(folder, scratch):
    (made := scratch / "report.docx").write_bytes(report(0, 12))
    for suffix, form in OPEN_FORMS.items():
        files = with_tables(folder, suffix) + [made] * (suffix == ".docx")
        for other in ("pdf", form):
            for file, converted in zip(files, convert(files, other, scratch), strict=True):
                ours, theirs = _cells(file), _cells(converted)
                texts, their_texts = (
                    Counter(cell[0] for cell in cells.elements()) for cells in (ours, theirs)
                )
                print(
                    f"{file.name} as {other}: {ours.total()} and {theirs.total()} cells; the same text in"
                    f" {(texts & their_texts).total()}, and the same labels too in {(ours & theirs).total()}"
                )


def _cells(file):
    return Counter(
        (cell.text, cell.row_labels, cell.column_labels) for table in extract(file) for cell in table.cells()
    )


def speed(folder, scratch):
    workloads = {
        "real files": [file.read_bytes() for file in with_tables(folder, ".docx")] * 10,
        "reports of 20 tables": [report(seed, 20) for seed in range(3)] * 5,
    }
    for name, documents in workloads.items():
        seconds = {
            way.__name__: min(_timed(way, documents) for _ in range(3)) for way in (loop, grids, parquet)
        }
        ratios = {way: round(seconds["loop"] / each, 2) for way, each in seconds.items()}
        print(f"{name}: python-docx takes {seconds['loop']:.2f} s; times as fast: {json.dumps(ratios)}")


def loop(documents):
    for data in documents:
        [
            [cell.text for cell in row.cells]
            for table in docx.Document(io.BytesIO(data)).tables
            for row in table.rows
        ]


def grids(documents):
    """The same work as the loop's: from bytes to each cell's text and place."""
    return [read(Source(data), ReadOptions()) for data in documents]


def parquet(documents):
    rows = to_rows(
        [(DocumentRow("id", "uri"), tables) for tables in build_all(grids(documents), LabelModel())]
    )
    with pq.ParquetWriter(io.BytesIO(), CELLS, compression="zstd") as writer:
        for cells in rows.cells():
            writer.write(cells)


def _timed(way, documents):
    started = time.process_time()
    way(documents)
    return time.process_time() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {each.__name__: each for each in (mutations, printed, speed)}[sys.argv[1]](
            Path(sys.argv[2]), Path(scratch)
        )
