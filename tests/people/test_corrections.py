"""Correcting the tables of a PDF, and what a saved example keeps and teaches."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html

import tablemill
from tests.job.helpers import ROOT, rows
from tests.pdf.conftest import Sheet
from tests.people.documents import (
    BUDGET,
    DOCKS,
    JUNE,
    MAY,
    NEW_CUT,
    cells,
    change,
    numbered,
    save,
    statement,
    stored,
    texts,
    two_tables,
    upload,
)


def reopen(client, name):
    return client.post("/examples/open", data={"name": name}).location + "/0/tables/1"


def test_a_corrected_layout_puts_the_next_file_right_in_serve_and_in_a_run(client, run):
    Path("june.pdf").write_bytes(statement(JUNE, "Jun", top=260))
    assert "5120 Fir Hotel" in tablemill.extract("june.pdf")[0].grid.texts
    address = upload(client, statement(MAY, "May"), "may.pdf")
    change(client, address, NEW_CUT)
    assert save(client, address)["version"] == 2

    (served,) = texts(client, upload(client, Path("june.pdf").read_bytes(), "june.pdf"))
    assert [row[1:3] for row in served] == [("Code", "Payee"), *JUNE]
    assert run("learn", "marked", "-o", "model.json").exit_code == 0
    inputs = ["june.pdf", "annual-report.pdf"]
    assert run("run", *inputs, "--model", "model.json", "--workers", "1", "-o", "out").exit_code == 0
    payees = [row["text"] for row in rows("out", "cells") if row["column_labels"] == ["Payee"]]
    assert payees == [payee for _, payee in JUNE] and len(rows("out", "tables")) == 3


def test_a_column_cut_is_changed_on_every_page_of_its_table(client):
    sheet = Sheet()
    lines = [(f"Route {row}", f"{row + 100}", f"{row + 200}", f"{row + 300}") for row in range(45)]
    sheet.table([Sheet.ROWS[0], *lines[:35]], top=90)
    sheet.canvas.showPage()
    sheet.table([Sheet.ROWS[0], *lines[35:]], top=90)
    address = upload(client, sheet.pdf(), "long.pdf")
    change(client, address, {"cut": "remove", "axis": "column", "part": 1, "index": 4, "at": [0, 0]})
    assert [cell["text"] for cell in cells(client, address)] == [text for row in lines for text in row[1:3]]
    assert client.get(f"{address}?format=csv").text.count("Sailings") == 1


def test_tables_are_parted_joined_dropped_and_kept(client):
    address = upload(client, two_tables(), "port.pdf")
    routes, docks = list(Sheet.ROWS), list(DOCKS)
    change(client, address, {"part_at": 3})
    assert texts(client, address) == [routes[:3], routes[3:], docks]
    change(client, address, {"join": True})
    assert texts(client, address) == [routes, docks]
    change(client, address, {"drop": True})
    assert texts(client, address) == [docks]
    change(client, numbered(address, 2), {"drop": False})
    assert texts(client, address) == [routes, docks]


def test_a_typed_text_gets_its_value_and_outlasts_a_change_of_cuts(client):
    address = upload(client, two_tables(), "port.pdf")
    change(client, address, {"row": 2, "column": 3, "text": "1,999"}, {"row": 0, "column": 3, "text": "Cars"})
    change(client, address, {"cut": "remove", "axis": "column", "part": 0, "index": 2, "at": [0, 0]})
    by_labels = {(cell["row_label_1"], cell["column_label_1"]): cell for cell in cells(client, address)}
    assert by_labels["Castle Point", "Cars"]["value"] == 1999


POINTS = st.tuples(st.integers(40, 480), st.integers(170, 540)).map(list)
AXES, SMALL = st.sampled_from(["row", "column"]), st.integers(0, 5)
CHANGES = st.one_of(
    st.fixed_dictionaries({"cut": st.just("add"), "axis": AXES, "page": st.just(1), "at": POINTS}),
    st.fixed_dictionaries(
        {
            "cut": st.sampled_from(["move", "remove"]),
            "axis": AXES,
            "part": st.just(0),
            "index": SMALL,
            "at": POINTS,
        }
    ),
    st.fixed_dictionaries(
        {"row": SMALL, "column": SMALL, "span": st.sampled_from(["right", "down", "none"])}
    ),
    st.fixed_dictionaries({"row": SMALL, "column": SMALL, "text": st.sampled_from(["", "77", "Pier"])}),
    st.fixed_dictionaries(
        {"row": SMALL, "role": st.sampled_from(["title", "section", "column_label", "data"])}
    ),
    st.fixed_dictionaries({"part_at": SMALL}),
    st.fixed_dictionaries({"stub": SMALL}),
    st.sampled_from([{"join": True}, {"drop": True}, {"drop": False}]),
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 2), CHANGES), min_size=1, max_size=6))
def test_any_changes_are_made_or_refused_and_all_can_be_undone(client, changes):
    address = upload(client, two_tables(), "port.pdf")
    before, made = stored(client, address), 0
    for number, one in changes:
        status = client.patch(numbered(address, number), json=one).status_code
        assert status in (200, 400, 404)
        made += status == 200
    for _ in range(made):
        client.post(address.replace("0/tables/1", "undo"))
    assert stored(client, address) == before


def test_an_example_opens_with_its_corrections_and_saves_unchanged(client):
    address = upload(client, two_tables(), "port.pdf")
    change(client, address, {"part_at": 3}, {"row": 1, "column": 1, "text": "413"}, {"stub": 2})
    change(client, address, {"row": 0, "column": 2, "name": "people"}, {"table_type": "routes"})
    change(client, numbered(address, 3), {"drop": True})
    first = save(client, address)
    assert len(first["tables"]) == 3

    again = reopen(client, "port.pdf")
    assert texts(client, again) == texts(client, address) and cells(client, again) == cells(client, address)
    assert save(client, again) == first


def test_roles_and_names_come_back_in_a_document_without_pages(client):
    address = upload(client, BUDGET)
    change(client, address, {"row": 8, "role": "note"}, {"row": 1, "role": "title"}, {"stub": 2})
    change(client, address, {"row": 0, "column": 2, "name": "latest"}, {"table_type": "budget"})
    first = save(client, address)
    again = upload(client, BUDGET, "copy.csv")
    assert [cell | {"source": ""} for cell in cells(client, again)] == [
        cell | {"source": ""} for cell in cells(client, address)
    ]
    assert save(client, again) == first


@pytest.mark.parametrize("more", ["", "Pool,No,Yes\n"], ids=["the same", "with a row more"])
def test_saving_one_table_leaves_the_example_of_its_twin(client, more):
    table = "Service,Day,Evening\nLibrary,Yes,Yes\nGym,Yes,No\nCanteen,No,No\n"
    address = upload(
        client, f"Table 1. Colleges,,\n{table},,\n,,\nTable 2. Schools,,\n{table}{more}".encode()
    )
    for number, kind in ((1, "colleges"), (2, "schools"), (1, "institutes"), (2, "schools")):
        change(client, numbered(address, number), {"table_type": kind})
        saved = save(client, numbered(address, number))
    assert [table["table_type"] for table in saved["tables"]] == ["institutes", "schools"]


def test_an_example_of_version_1_opens_whole_and_can_be_deleted(client):
    shutil.copytree(ROOT / "tests/released/v1/examples", "marked")
    before = json.loads(Path("marked/ashdale.html.json").read_text())["tables"]
    assert (
        "intake · factors"
        in html.fromstring(client.get("/").text).get_element_by_id("examples").text_content()
    )
    address = reopen(client, "ashdale.html")
    assert cells(client, address)[0]["canonical_row_label_1"] == "applied"
    save(client, address)
    after = save(client, numbered(address, 2))
    assert after["version"] == 1
    assert [{key: table[key] for key in before[0]} for table in after["tables"]] == before

    assert client.post("/examples/delete", data={"name": "../payments.csv"}).status_code == 404
    client.post("/examples/delete", data={"name": "ashdale.html"})
    assert not list(Path("marked").iterdir()) and Path("payments.csv").exists()


def test_each_member_of_a_zip_is_a_document_to_correct_and_save(client):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("may/statement.pdf", statement(MAY, "May"))
        archive.writestr("may/budget.csv", BUDGET)
    address = upload(client, packed.getvalue(), "all.zip")
    change(client, address, NEW_CUT)
    assert [table[0][1] for table in texts(client, address)] == ["Code", "2023"]
    save(client, address)
    assert sorted(path.name for path in Path("marked").iterdir()) == ["statement.pdf", "statement.pdf.json"]


def test_a_head_that_lacks_a_column_is_joined_to_its_body(client):
    address = upload(client, two_tables(), "port.pdf")
    change(client, address, {"part_at": 1})
    change(client, address, {"cut": "remove", "axis": "column", "part": 0, "index": 2, "at": [0, 0]})
    change(client, address, {"join": True})
    assert texts(client, address)[0] == list(Sheet.ROWS)
