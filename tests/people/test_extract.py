import csv
import datetime
import gzip
import io
import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import click
import openpyxl
import pytest
from lxml import etree
from pyarrow import parquet
from reportlab.pdfgen.canvas import Canvas
from wcwidth import wcswidth

import tablemill
from tablemill.core.errors import TablemillError
from tablemill.export import replacing
from tablemill.export.terminal import table_lines
from tablemill.export.writers import write
from tablemill.readers.typed_options import read_options
from tests.job.helpers import FAULTY_READERS


@pytest.fixture
def export(read, samples):
    def export(format, *names, long=False):
        file = io.BytesIO()
        write(
            file,
            [found for name in names for found in read(Path(name).read_bytes(), name).genuine],
            format,
            long,
        )
        file.seek(0)
        return file

    return export


def rows_of(file):
    return list(csv.reader(io.TextIOWrapper(file, "utf-8", newline="")))


def test_it_reads_files_urls_archives_and_standard_input(run, samples):
    Path("payments.csv.gz").write_bytes(gzip.compress(Path("payments.csv").read_bytes()))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=samples)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/enrolment.html"
        sent = Path("harvest.xlsx").read_bytes()
        result = run("extract", url, "payments.csv.gz", "crawl.warc.gz", "-", "--list", input=sent)
        server.shutdown()
    assert result.exit_code == 0
    assert [line.partition(": table 1")[0] for line in result.stdout.splitlines()] == [
        url, "payments.csv.gz", "https://wetter.example/klima", "https://shop.example/kettle", "stdin",
    ]  # fmt: skip


def test_it_needs_no_heavy_library_to_write_csv(samples):
    script = (
        "import sys; from tablemill.cli import main\n"
        "try: main(['extract', 'enrolment.html', '-o', 'out.csv'])\n"
        "except SystemExit: print({'apache_beam', 'pyarrow', 'pandas', 'jinja2'} & set(sys.modules))"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(tablemill.__file__).parents[1])}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "set()\n"
    assert "Full-time,Full-time" in Path("out.csv").read_text()


def test_a_crash_or_a_bad_source_costs_only_itself(run, samples, monkeypatch):
    Path("brittle.html").write_text("<html><table><tr><td>SEGFAULT</table>")
    monkeypatch.setenv("PYTHONPATH", FAULTY_READERS)
    result = run("extract", "brittle.html", "absent.pdf", ".", "enrolment.html", "-o", "out.json")
    assert result.exit_code == 1
    for message in ("brittle.html: crashed", "absent.pdf: missing: No such file", "it is a folder"):
        assert message in result.stderr
    assert [table["source"] for table in json.loads(Path("out.json").read_text())["tables"]] == [
        "enrolment.html"
    ]


def test_it_says_why_it_found_nothing_and_leaves_the_output_alone(run):
    Path("menu.html").write_text('<table role="presentation"><tr><td><a href="/">Home</a><td>Welcome</table>')
    Path("app.html").write_text(
        '<html><body><div id="root"></div><script src="app.js"></script></body></html>'
    )
    for name, encrypt in (("locked.pdf", "secret"), ("prose.pdf", None)):
        canvas = Canvas(name, encrypt=encrypt)
        canvas.drawString(72, 700, "Nothing here but a sentence.")
        canvas.save()
    Path("out.csv").write_text("earlier")
    result = run("extract", "menu.html", "app.html", "locked.pdf", "prose.pdf", "-o", "out.csv")
    assert (result.exit_code, Path("out.csv").read_text()) == (1, "earlier")
    for message in ("only layout tables", "--keep-rejected", "built by script", "--password", "--first-row"):
        assert message in result.stderr
    kept = run("extract", "menu.html", "--keep-rejected").stdout
    assert "rejected, score 0." in kept and "Welcome" in kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o payments.csv", "would be overwritten"),
        ("-o out.txt", "End the name"),
        ("--list -o out.csv", "--list only prints"),
        ("--pages 3-1", "cannot read the pages"),
        ("--table 2", "only 1 table"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    before = Path("payments.csv").read_bytes()
    result = run("extract", "payments.csv", *arguments.split())
    assert result.exit_code and message in result.stderr
    assert Path("payments.csv").read_bytes() == before


def test_pages_and_areas_are_read_as_people_type_them():
    options = read_options({"pages": "1 - 3, 7,20-", "area": "10, 20,300.5,400"})
    assert [page for page in range(23) if any(page in pages for pages in options.pages)] == [
        1,
        2,
        3,
        7,
        20,
        21,
        22,
    ]
    assert options.area == (10, 20, 300.5, 400)
    for wrong in (
        {"pages": "0"},
        {"pages": "1,,2"},
        {"area": "1,2,3"},
        {"area": "9,0,1,5"},
        {"area": "0,0,inf,5"},
    ):
        with pytest.raises(TablemillError, match="cannot read"):
            read_options(wrong)


def test_an_output_that_is_a_link_or_a_pipe_stays_one(samples):
    Path("link").symlink_to("payments.csv")
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in ("link", "pipe"):
        with replacing(Path(name)) as file:
            file.write(b"new")
    assert Path("link").is_symlink() and Path("payments.csv").read_bytes() == os.read(reader, 9) == b"new"
    os.close(reader)


def test_xlsx_has_real_values_and_merged_headings(export):
    book = openpyxl.load_workbook(export("xlsx", "enrolment.html", "payments.csv", "harvest.xlsx"))
    enrolment, payments, harvest = book.worksheets
    assert enrolment["A1"].value == "Enrolment, autumn 2025"
    assert {"B2:C2", "D2:E2"} <= set(map(str, enrolment.merged_cells.ranges))
    assert (enrolment["B6"].value, enrolment["B6"].number_format) == (1843, "#,##0")
    assert enrolment["E6"].comment.text == "Footnote a"
    assert enrolment["A6"].alignment.indent == 1
    assert [cell.value for cell in payments[6]] == [
        datetime.datetime(2025, 3, 18), "Highways", "Northern Aggregates Ltd", "004471", -1040,
    ]  # fmt: skip
    assert payments["E6"].number_format == '"£"#,##0.00'
    share = next(cell for cell in harvest["D"] if isinstance(cell.value, float))
    assert (round(share.value, 3), share.number_format) == (0.035, "0.0%")


def test_xlsx_keeps_what_a_date_cell_would_lose(export):
    Path("log.csv").write_text("Event,When\nOpened,2024-03-15 10:30\nFounded,1871-05-02\nClosed,2024-03-16\n")
    values = [cell.value for cell in openpyxl.load_workbook(export("xlsx", "log.csv")).active["B"]]
    assert values[1:] == ["2024-03-15 10:30", "1871-05-02", datetime.datetime(2024, 3, 16)]


def test_csv_sets_several_tables_apart(export):
    rows = rows_of(export("csv", "enrolment.html", "payments.csv"))
    assert rows[:2] == [["Enrolment, autumn 2025"], ["", "Full-time", "Full-time", "Part-time", "Part-time"]]
    assert rows[3] == ["Undergraduates", "", "", "", ""]
    assert [row[0] for row in rows[9:11]] == [
        "a Includes 12 students on exchange abroad.",
        "Extracted from enrolment.html, table 1",
    ]
    assert rows[11] == [] and rows[12][0].startswith("Example District Council")
    assert rows[17][-1] == "-£1,040.00"


def test_the_long_form_is_the_same_in_every_format(export):
    names = ("enrolment.html", "payments.csv")
    records = json.load(export("json", *names, long=True))["cells"]
    assert len(records) == 16 + 24
    assert {"row_label_2": "All other years", "number": 133, "marks": "a"}.items() <= records[7].items()
    assert parquet.read_table(export("parquet", *names, long=True)).to_pylist() == records
    header, *rows = openpyxl.load_workbook(export("xlsx", *names, long=True)).active.values
    assert [dict(zip(header, row, strict=True)) for row in rows] == records
    header, *rows = rows_of(export("csv", *names, long=True))
    assert header == list(records[0])
    assert [(row[header.index("text")], row[header.index("number")]) for row in rows[-2:]] == [
        ("004526", ""),
        ("£592.10", "592.1"),
    ]


def test_json_and_parquet_hold_every_cell(export):
    (table,) = json.load(export("json", "payments.csv"))["tables"]
    rows = parquet.read_table(export("parquet", "payments.csv")).to_pylist()
    assert [cell["text"] for cell in table["cells"]] == [row["text"] for row in rows]
    assert {row["role"] for row in rows} >= {"corner", "column_label", "row_label", "data"}
    assert (table["cells"][-5]["date"], rows[-5]["date"]) == ("2025-03-31", datetime.date(2025, 3, 31))


def test_xml_is_the_papers(export):
    root = etree.parse(export("xml", "enrolment.html")).getroot()
    assert (root.tag, root.get("filename"), root[0].get("id")) == ("catlist", "enrolment.html", "1")
    element = root.find("Table/level3/element")
    assert element.text == "377"
    assert dict(element.attrib) == {
        "rowlabel0": "Graduates", "rowlabel1": "All other years",
        "columnlabel0": "Full-time", "columnlabel1": "Men",
    }  # fmt: skip


@pytest.mark.parametrize("width", [40, 80, 120])
def test_a_wide_table_fits_a_terminal_and_loses_no_value(width):
    lines = ["Place,Remark," + ",".join(f"Year {2000 + year}" for year in range(12))]
    for row, place in enumerate(["東京都の中心部と周辺の地域のすべて", "Zürich", "Lima"]):
        lines.append(
            f"{place},{'some words ' * 9}," + ",".join(str(1000 * row + 100 + year) for year in range(12))
        )
    (table,) = tablemill.extract("\n".join(lines).encode())
    shown = [click.unstyle(line) for line in table_lines(table, width)]
    assert max(map(wcswidth, shown)) <= width
    assert {cell.text for cell in table.cells() if cell.number} <= set(" ".join(shown).split())
