import base64
import hashlib
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

import tablemill
from tablemill.core.table import Cell
from tablemill.views.grid import Window, preview_html
from tablemill.views.inspection import inspection_page


def test_inspect_shows_roles_paths_scores_and_pdf_pages(run):
    result = run("inspect", "annual-report.pdf", "enrolment.html", "-o", "page.html")
    assert result.exit_code == 0 and "3 tables, 1 rejected" in result.stderr
    tree = html.parse("page.html").getroot()
    (cell,) = tree.xpath("//td[text()='1,843']")
    stored = json.loads(cell.xpath("ancestor::tbody/tr/@data-paths")[0])
    _, *numbers = map(int, cell.get("data-at").split())
    paths = [[stored["labels"][label][0] for label in stored["paths"][number]] for number in numbers]
    assert paths == [["Undergraduates", "All other years"], ["Full-time", "Men"]]
    assert cell.get("data-value") == "1843"
    assert tree.xpath("//td[text()='Graduates']/@class") == ["section"]
    rejected = tree.xpath("//details[@class='rejected']")[0].text_content()
    assert re.search(r"Rejected: \w+ \w+", rejected) and "score" not in rejected
    assert base64.b64decode(tree.xpath("//image/@href")[0].partition(",")[2]).startswith(b"\x89PNG")
    for layer in ("cuts", "plots"):
        assert len(tree.xpath(f"//g[@class='genuine']/path[@class='{layer}'][@d != '']")) == 2
    # It loads nothing, and its policy lets its own script run.
    assert all(link.startswith(("#", "data:")) for link in tree.xpath("//@href | //@src"))
    digest = base64.b64encode(hashlib.sha256(tree.find(".//script").text.encode()).digest()).decode()
    assert f"script-src 'sha256-{digest}';" in tree.xpath("//meta[@http-equiv]/@content")[0]


def test_a_long_table_waits_in_templates_and_a_notebook_shows_its_start(read, child):
    data = "\n".join(["Site,Staff,Rooms", *(f"Site {row},{row}.5,{row % 9}" for row in range(2000))]).encode()
    tree = html.fromstring(inspection_page([read(data)], child))
    assert len(tree.xpath("//tr")) == 2002 and len(tree.xpath("//tbody/tr")) < 700
    shown = tablemill.extract(data)[0]._repr_html_()
    assert shown.count("<tr>") == 30 and "1,971 more rows not shown" in shown


@settings(max_examples=60)
@given(
    st.lists(st.tuples(*[st.integers(0, 5)] * 2, *[st.integers(1, 3)] * 2), max_size=14), st.integers(1, 8)
)
def test_a_browser_puts_every_cell_in_its_own_column(places, most_columns):
    taken, cells = set(), []
    for row, column, height, width in sorted(places):
        slots = {(row + down, column + across) for down in range(height) for across in range(width)}
        if taken.isdisjoint(slots):
            taken |= slots
            cells.append(
                Cell(None, row, column, height, width, "data", f"{row} {column}", *[None] * 5, *[()] * 4)
            )
    covered, placed = set(), []
    for row, line in enumerate(
        html.fromstring(preview_html(cells, Window(8, 8, 8, most_columns))).iter("tr")
    ):
        for cell in line:  # a browser takes the first free slot
            column = next(column for column in range(99) if (row, column) not in covered)
            height, width = int(cell.get("rowspan", 1)), int(cell.get("colspan", 1))
            covered |= {(row + down, column + across) for down in range(height) for across in range(width)}
            placed += [(cell.text, f"{row} {column}")] * bool(cell.text)
    assert placed == [(cell.text, cell.text) for cell in cells if cell.column_index < most_columns]
    assert len(covered) == 8 * most_columns
