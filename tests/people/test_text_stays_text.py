"""A document full of markup, formulas, quotes and control characters, through every export and view."""

import csv
import io
import json
import re
from html import escape
from pathlib import Path

import openpyxl
import pytest
from lxml import etree, html
from markdown_it import MarkdownIt
from pyarrow import parquet

from tablemill.export.writers import write

SCRIPT = "</template></td><script>alert(1)</script>"
QUOTES = '"a" \'b\' onx="c" & d]]>'
TEXTS = [SCRIPT, "=1+1", QUOTES, "@SUM(A1)", "<img src=x onerror=alert(1)>", "{{ 7*7 }}", "x\x1b[31my\x07z"]
NAME = '=<script>"x".html'


def page():
    head = "".join(f"<th>{escape(text)}" for text in ["Name", *TEXTS])
    links = "".join(
        f'<td><a href="javascript:alert(1)">{escape(text)}</a>' for text in ["Links", *reversed(TEXTS)]
    )
    body = [f"<td>{escape(text)}" + f"<td>{row}.5" * len(TEXTS) for row, text in enumerate(TEXTS)]
    rows = "<tr>".join([head, *body[:4], links, *body[4:]])
    return f"<table><caption>={escape(SCRIPT)}</caption><tr>{rows}</table>".encode()


@pytest.fixture(scope="module")
def found(read):
    (found,) = read(page(), NAME).genuine
    texts = found.table.grid.texts
    assert set(TEXTS[:-1]) <= set(texts)
    # A reader may drop control characters, but no writer can count on it.
    texts[:] = [TEXTS[-1] if "[31m" in text else text for text in texts]
    return found


def written(found, format, long):
    write(file := io.BytesIO(), [found], format, long)
    file.seek(0)
    return file


def check_page(text, scripts):
    tree = html.fromstring(text)
    assert len(tree.xpath("//script")) == scripts
    assert not tree.xpath("//img | //*[@onx] | //*[@onerror] | //a[contains(@href, 'javascript')]")
    assert set(TEXTS[:-1]) <= {cell.text for cell in tree.iter("td")}
    assert not re.search("[\x00-\x08\x1b]", text)


@pytest.mark.parametrize("long", [False, True])
def test_spreadsheets_get_no_formula(found, long):
    cells = [cell for row in openpyxl.load_workbook(written(found, "xlsx", long)).active for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert {*TEXTS[:-1], "x_x001B_[31my_x0007_z"} <= {cell.value for cell in cells}  # as XLSX spells controls
    fields = {
        field for row in csv.reader(io.StringIO(written(found, "csv", long).read().decode())) for field in row
    }
    assert not [field for field in fields if field.startswith(("=", "@"))]
    assert {SCRIPT, QUOTES, "'=1+1", TEXTS[-1]} <= fields


@pytest.mark.parametrize("long", [False, True])
def test_json_and_parquet_keep_every_character(found, long):
    stored = json.load(written(found, "json", long))
    assert set(TEXTS) <= {cell["text"] for cell in (stored if long else stored["tables"][0])["cells"]}
    assert set(TEXTS) <= set(parquet.read_table(written(found, "parquet", long))["text"].to_pylist())


def test_xml_the_terminal_and_notebooks_show_it(found):
    elements = list(etree.parse(written(found, "xml", False)).iter("element"))
    assert {*TEXTS[:-1], "x␛[31my␇z"} <= {element.text for element in elements}
    assert QUOTES in {element.get("columnlabel0") for element in elements}
    assert "x␛[31my␇z" in str(found.table) and "\x1b" not in str(found.table)
    check_page(found.table._repr_html_(), scripts=0)


def test_markdown_and_html_show_it(found):
    check_page(written(found, "html", False).read().decode(), scripts=0)
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(found.table.to_markdown())
    check_page(rendered, scripts=0)


def test_pages_show_it(run, client):
    Path(NAME).write_bytes(page())
    assert run("inspect", NAME, "-o", "page.html").exit_code == 0
    check_page(Path("page.html").read_text(), scripts=1)
    served = client.post("/uploads", data={"file": (io.BytesIO(page()), NAME)}, follow_redirects=True)
    check_page(served.text, scripts=1)
    check_page(
        client.patch(f"{served.request.path}/0/tables/1", json={"table_type": QUOTES + SCRIPT}).text,
        scripts=0,
    )
