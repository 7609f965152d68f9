"""Documents that would sink a careless job. One worker reads them, under measure.py's memory cap."""

import hashlib
import io
import random
import zipfile
from collections import Counter
from pathlib import Path

from benchmarks.scale.measure import fresh_run
from tests.job.helpers import FAULTY_READERS, SAMPLES, metrics, page, rows

MUTATIONS = 2000


def hostile(scratch, *folders):
    """Crashes, hangs, bombs, 2,000 mutations of the samples, and any files in FOLDERS."""
    folder = scratch / "in"
    folder.mkdir()
    grid = "<tr><th>Town<th>Births" + "<tr><td {0}>Aldby<td {0}>12" * 3000
    files = {word.lower(): page(0, word) for word in ("SEGFAULT", "SPIN", "SLEEP", "HOARD")} | {
        "colspan": f"<table>{grid.format('colspan=999999999')}</table>".encode(),
        "rowspan": f"<table>{grid.format('rowspan=65534 colspan=1000')}</table>".encode(),
        "nested divs": b"<html>" + b"<div>" * 100_000 + page(1),
        "nested tables": b"<html>" + b"<table><tr><td>" * 100_000 + page(1),
        "long labels": page(1)
        .replace(b"Births", b"Births " * 200_000)
        .replace(b"</table>", b"<tr><th>A<td>1<td>2" * 20_000),
        "good": page(1),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    _zip_bomb(folder / "zip bomb.xlsx")
    (folder / "zip bomb.zip").write_bytes(_zipped(dict.fromkeys("abcd", bytes(200 * 2**20))))
    limit = ("--workers", 1, "--max-seconds", 10)
    cost = fresh_run(
        folder, *folders, *limit, output=scratch / "out", environment={"PYTHONPATH": FAULTY_READERS}
    )
    found = rows(scratch / "out", "documents")
    for row in sorted(found, key=lambda row: row["uri"]):
        name = row["uri"].rpartition("/")[2]
        print(f"{name:>28} {row['seconds']:6.2f} s {row['status']}", row["table_count"], row["reason"])
    print(cost)
    assert len(found) == len({row["uri"] for row in found}) == metrics(scratch / "out")["inputs"]["total"]
    _mutations(scratch)


def _zip_bomb(path):
    with (
        zipfile.ZipFile(SAMPLES / "harvest.xlsx") as sample,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bomb,
    ):
        for name in sample.namelist():
            start, end_tag, rest = sample.read(name).partition(b"</sheetData>")
            with bomb.open(name, "w", force_zip64=True) as member:
                member.write(start)
                for _ in range(4000 if end_tag else 0):
                    member.write(b"<row><c><v>1</v></c></row>" * 40_000)
                member.write(end_tag + rest)


def _zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def zip_mutations(scratch):
    """2,000 mutations of a ZIP. Each must give rows, and a member that is called whole must be whole."""
    folder, chance = scratch / "in", random.Random(0)
    folder.mkdir()
    sound = {file.name: file.read_bytes() for file in SAMPLES.iterdir() if file.suffix in (".csv", ".xlsx")}
    archive = _zipped(sound | {"inner.zip": _zipped({"page.html": page(1)})})
    for number in range(MUTATIONS):
        (folder / f"{number}.zip").write_bytes(_mutated(archive, chance))
    cost = fresh_run(folder, "--workers", 1, output=scratch / "out")
    found, counted = rows(scratch / "out", "documents"), metrics(scratch / "out")["documents"]
    print(f"{MUTATIONS:,} mutations: {cost}", counted)
    hashes = {hashlib.sha256(data).hexdigest() for data in [*sound.values(), page(1)]}
    assert all(row["sha256"] in hashes for row in found if row["status"] == "ok" and ".zip/" in row["uri"])
    assert len({row["uri"].partition(".zip")[0] for row in found}) == MUTATIONS
    assert "crashed" not in counted["by_cause"]


def _mutations(scratch):
    folder, chance = scratch / "mutations", random.Random(0)
    folder.mkdir()
    samples = sorted(SAMPLES.iterdir())
    for number in range(MUTATIONS):
        sample = samples[number % len(samples)]
        (folder / f"{number}-{sample.name}").write_bytes(_mutated(sample.read_bytes(), chance))
    cost = fresh_run(folder, "--workers", 1, output=scratch / "out")
    found = rows(scratch / "out", "documents")
    # A workbook whose first entry is damaged is read as the ZIP that it is.
    per_file = Counter(Path(row["uri"]).relative_to(folder).parts[0] for row in found)
    print(
        f"{MUTATIONS:,} mutations: {len(per_file):,} have rows; {cost}", metrics(scratch / "out")["documents"]
    )
    for reason, count in Counter(
        row["reason"] for row in found if "crashed" in (row["reason"] or "")
    ).items():
        print(f"{count:>5} {reason}")
    assert all(count == 1 for uri, count in per_file.items() if not uri.endswith((".gz", ".xlsx")))
    assert len(per_file) == MUTATIONS and len({row["doc_id"] for row in found}) == len(found)


def _mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 3, 10])):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([1, 1, 8, 200, 200, len(data)])
        data[start:end] = chance.choice([b"", chance.randbytes(min(end - start, 200)), data[start:end] * 2])
    return bytes(data)


def large_csv(scratch):
    """A CSV file of 500,000 rows and 10 columns."""
    chance = random.Random(0)
    with (scratch / "large.csv").open("w") as file:
        file.write("Invoice,Date,Supplier,Department,Item,Quantity,Price,Net,Tax,Total\n")
        for row in range(500_000):
            amounts = ",".join(f"{chance.uniform(1, 99_999):.2f}" for _ in range(4))
            names = "Supplier {} Ltd,Office {},Part {}".format(*map(chance.randrange, (20_000, 40, 10**6)))
            file.write(
                f"INV{row:07},2025-{row % 12 + 1:02}-{row % 28 + 1:02},{names},{row % 500},{amounts}\n"
            )
    for workers in (1, 2):
        cost = fresh_run(scratch / "large.csv", "--workers", workers, output=scratch / "out")
        counted = metrics(scratch / "out")
        print(f"{workers} workers: {counted['cells']:,} cells; {cost}; {counted['cpu_seconds']}")
        assert counted["cells"] == 5_000_010, counted["failure_examples"]
