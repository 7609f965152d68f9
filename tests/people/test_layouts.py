"""What a corrected layout does to later files."""

from pathlib import Path

import pytest

import tablemill
from tablemill.labels.learn import learn
from tests.pdf.conftest import Sheet
from tests.people.documents import (
    DOCKS,
    JUNE,
    MAY,
    NEW_CUT,
    change,
    numbered,
    save,
    statement,
    texts,
    two_tables,
    upload,
)
from tests.scans.files import saved, scanned, table_image

# It has words in every column, as a row has.
FOOTER = {72: "Harbour Mutual", 150: "PO", 175: "Box 9, Quay Street", 345: "Open daily", 430: "Page one"}


def taught(data):
    """Each table of a later file by row, read with what the saved examples teach."""
    return [
        [
            tuple(table.grid.texts[cell] for cell in dict.fromkeys(row) if cell >= 0)
            for row in table.grid.slots()
        ]
        for table in tablemill.extract(data, learn("marked").model)
    ]


def test_it_goes_on_over_pages_and_leaves_other_tables_alone(client):
    address = upload(client, statement(MAY, "May"), "may.pdf")
    change(client, address, NEW_CUT)
    save(client, address)
    (table,) = taught(statement(JUNE * 6, "Jun"))
    assert [row[1:3] for row in table if row[0] != "Date"] == JUNE * 6
    assert taught(two_tables()) == [list(Sheet.ROWS), list(DOCKS)]


def test_a_taught_table_keeps_the_scale_that_the_page_before_gives(client):
    sheet = Sheet()
    sheet.prose(660)
    sheet.text(72, 735, "The traffic on each route was as follows (in thousands):", "Times-Roman", 11)
    sheet.canvas.showPage()
    sheet.table(top=60)
    address = upload(client, sheet.pdf(), "port.pdf")
    change(client, address, {"cut": "remove", "axis": "column", "part": 0, "index": 4, "at": [0, 0]})
    save(client, address)
    (table,) = tablemill.extract(sheet.pdf(), learn("marked").model)
    assert [cell.value for cell in table.cells() if cell.role == "data"][:3] == [412_000, 18_250_000, 388_000]


def test_a_footer_just_below_it_is_left_out(client):
    address = upload(client, statement(MAY, "May"), "may.pdf")
    change(client, address, NEW_CUT)
    save(client, address)
    (table,) = taught(statement(JUNE, "Jun", footer=FOOTER))
    assert table[-1][1:3] == JUNE[-1]


def test_drawn_dropped_and_parted_tables_are_so_again(client):
    address = upload(client, two_tables(), "port.pdf")
    assert (
        client.post(address.removesuffix("/1"), json={"page": 1, "area": [66, 595, 200, 630]}).status_code
        == 200
    )
    change(client, numbered(address, 3), {"cut": "add", "axis": "column", "page": 1, "at": [116, 615]})
    change(client, numbered(address, 2), {"drop": True})
    change(client, address, {"part_at": 3})
    save(client, address)
    assert taught(two_tables(pageCompression=0)) == texts(client, address)
    assert [len(table) for table in texts(client, address)] == [3, 2, 2]


def test_a_table_with_a_sideways_head_keeps_its_rows_when_a_cut_moves(client):
    sheet = Sheet()
    sheet.table([("Route", "", "", ""), *Sheet.ROWS[1:]], top=300)
    sheet.canvas.rotate(90)
    for x in (235, 315, 395):
        sheet.canvas.setFont("Helvetica", 4)
        sheet.canvas.drawString(475, -x, "a b c d e")
        sheet.canvas.drawString(475, -x - 5, "a b c d e")
    address = upload(client, sheet.pdf(), "port.pdf")
    change(client, address, {"cut": "add", "axis": "column", "page": 1, "at": [170, 330]})
    assert texts(client, address)[0][1:] == list(Sheet.ROWS[1:])


def test_a_leaning_scan_is_cut_again_and_teaches_the_next(client):
    pytest.importorskip("rapidocr")
    first, second = (saved(scanned(table_image(rows), 1.5)) for rows in (Sheet.ROWS[:4], Sheet.ROWS))
    address = upload(client, first, "first.png")
    change(client, address, {"cut": "remove", "axis": "column", "part": 0, "index": 1, "at": [0, 0]})
    save(client, address)
    assert Path("marked/first.png").exists()
    (table,) = texts(client, upload(client, second, "second.png"))
    assert table == [(f"{row[0]} {row[1]}", *row[2:]) for row in Sheet.ROWS]
