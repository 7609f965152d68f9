"""Whether the library and each command take time in proportion to their input."""

import contextlib
import functools
import io
import random
import string
import subprocess
import sys

import requests
from reportlab.pdfgen.canvas import Canvas

import tablemill
from benchmarks.scale.measure import family, finish
from tablemill.labels.examples import mark, marks_to_json
from tests.job.helpers import ROOT
from tests.office import files as office

FEWEST = 4  # an input this small stands for start-up
ROUNDS = 2
DEFINITIONS = ROOT / "docs" / "examples" / "ledger" / "definitions.csv"
LIBRARY_CALL = "import sys, tablemill; assert tablemill.extract(sys.argv[1])"


def _word(chance):
    return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))).title()


def _table(rows, columns, seed=0):
    chance = random.Random(seed)
    lines = ["<tr><th>Town" + "".join(f"<th>{_word(chance)}" for _ in range(columns))]
    for _ in range(rows):
        lines.append(
            f"<tr><td>{_word(chance)}" + "".join(f"<td>{chance.random():.3f}" for _ in range(columns))
        )
    return f"<h2>Figures {seed}</h2><table>{''.join(lines)}</table>".encode()


def _chart(segments):
    """A table, and under it a drawing of short lines."""
    file, chance = io.BytesIO(), random.Random(0)
    canvas = Canvas(file)
    for row in range(6):
        for column, text in enumerate([_word(chance), *(str(chance.randrange(9999)) for _ in range(3))]):
            canvas.drawString(72 + 110 * column, 760 - 18 * row, text)
    for _ in range(segments):
        x, y = chance.uniform(72, 500), chance.uniform(72, 600)
        canvas.line(x, y, *chance.choice([(x + 9, y), (x, y + 9), (x + 5, y + 5)]))
    canvas.save()
    return file.getvalue()


def _ledger(rows):
    chance = random.Random(0)
    lines = (
        f"2025-03-{row % 28 + 1:02},{_word(chance)} Ltd,{_word(chance)},{chance.uniform(1, 9999):.2f}\n"
        for row in range(rows)
    )
    return ("Date,Supplier,Purpose,Amount\n" + "".join(lines)).encode()


def _word_file(rows):
    return office.docx(office.table([line.split(",") for line in _ledger(rows).decode().splitlines()]))


def _long_pdf(pages):
    """One table that runs over them all."""
    file, lines = io.BytesIO(), _ledger(40 * pages).decode().splitlines()
    canvas = Canvas(file)
    for page in range(pages):
        for row, line in enumerate([lines[0], *lines[1 + 40 * page :][:40]]):
            for column, text in enumerate(line.split(",")):
                canvas.drawString(72 + 120 * column, 780 - 18 * row, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


# By name: how to make one of a given size, and ten times the usual size.
DOCUMENTS = {
    "rows of HTML": (lambda size: _table(size, 4), 100_000),
    "rows of CSV": (_ledger, 100_000),
    "columns": (lambda size: _table(200, size), 1000),
    "tables on a page": (lambda size: b"".join(_table(5, 3, seed) for seed in range(size)), 5000),
    "segments in a PDF": (_chart, 50_000),
    "pages of a PDF": (_long_pdf, 500),
    "rows of DOCX": (_word_file, 20_000),
    "members of a ZIP": (
        lambda size: office.zipped({f"{n}.html": _table(5, 3, n) for n in range(size)}),
        400,
    ),
}


def commands(scratch):
    """The CPU and growth of the library and of each command, on inputs of up to ten times the usual size."""
    with _server(scratch) as upload:
        ways = {
            "library": lambda file: _cpu(sys.executable, "-c", LIBRARY_CALL, file),
            "extract": lambda file: _cpu("tablemill", "extract", file),
            "extract to JSON": lambda file: _cpu("tablemill", "extract", file, "-o", scratch / "out.json"),
            "extract to XLSX": lambda file: _cpu("tablemill", "extract", file, "-o", scratch / "out.xlsx"),
            "inspect": lambda file: _cpu("tablemill", "inspect", file, "-o", scratch / "out.html"),
            "serve": upload,
            "run": lambda file: _cpu(
                "tablemill", "run", file, "-o", scratch / "out", "--overwrite", "--workers", 1
            ),
        }
        for unit, (make, most) in DOCUMENTS.items():
            files = {size: _written(scratch / f"{size} {unit}", make(size)) for size in _sizes(most)}
            for name, way in ways.items():
                _report(name, unit, {size: functools.partial(way, file) for size, file in files.items()})
    for name, unit, prepare, most in (
        ("learn", "examples", _learn, 1000),
        ("evaluate", "examples", _evaluate, 1000),
        ("merge", "rows", _merge, 200_000),
        ("link", "names, and ten times as many entries", _link, 20_000),
    ):
        runs = {
            size: functools.partial(_cpu, "tablemill", name, *prepare(scratch, size)) for size in _sizes(most)
        }
        _report(name, unit, runs)


def _sizes(most):
    return FEWEST, most // 10, most


def _report(name, unit, runs):
    """Growth is the largest input's time over that of a tenth of it, both without start-up."""
    small, usual, large = (min(run() for _ in range(ROUNDS)) for run in runs.values())
    growth = (large - small) / max(usual - small, 0.01)
    print(f"{name:16}{small:5.2f} CPU-s to start,{large:6.2f} for {max(runs):,} {unit}; growth {growth:.0f}x")


def _cpu(*command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return finish(subprocess.Popen(list(map(str, command)), **quiet), sample_seconds=0.2).cpu


def _written(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


@contextlib.contextmanager
def _server(scratch):
    """Gives a function that uploads a file and fetches its page, and says what CPU that took."""
    command = ["tablemill", "serve", "--port", "0", "--examples", scratch / "saved"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[1]

        def used():
            return sum(sum(member.cpu_times()[:4]) for member in family(server))

        def upload(file):
            before = used()
            requests.post(f"{address}uploads", files={"file": file.read_bytes()}).raise_for_status()
            return used() - before

        try:
            yield upload
        finally:
            server.terminate()


def _examples(scratch, count):
    folder = scratch / f"{count} examples"
    for seed in range(0 if folder.exists() else count):
        marked = mark(tablemill.extract(_written(folder / f"{seed}.html", _table(20, 5, seed)))[0])
        marked.table_type = f"type {seed % 3}"
        _written(folder / f"{seed}.html.json", marks_to_json([marked]).encode())
    return folder


def _learn(scratch, count):
    return _examples(scratch, count), DEFINITIONS, "-o", scratch / "learnt.json"


def _evaluate(scratch, count):
    return (_examples(scratch, count),)


def _merge(scratch, rows):
    model, output = scratch / "model.json", scratch / f"run of {rows}"
    _cpu("tablemill", "learn", DEFINITIONS, "-o", model)
    _cpu("tablemill", "run", _written(scratch / "ledger.csv", _ledger(rows)), "--model", model, "-o", output)
    return output, "--type", "spend", "-o", scratch / "merged.csv"


def _link(scratch, count):
    chance = random.Random(0)
    entries = [f"{_word(chance)} {_word(chance)} Limited" for _ in range(10 * count)]
    misspelt = [entry[:3] + entry[4:] for entry in entries[::10]]
    names, register = (
        _written(scratch / f"{len(held)} {name}.csv", "\n".join(["name", *held]).encode())
        for name, held in (("names", misspelt), ("entries", entries))
    )
    return names, "--register", register, "-o", scratch / "links.csv"
