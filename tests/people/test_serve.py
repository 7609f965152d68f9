import io
import json
from pathlib import Path

import pytest
from lxml import html

from tests.pdf.conftest import Sheet
from tests.people.documents import cells, change, upload

NORTH = (
    b"North,Spring count,Form 7\nSite,Pupils enrolled,Teaching staff\nHill Lane,410,31\nMill Road,288,22\n"
)
SOUTH = b"Site,Teaching staf,Enrolled pupils\nAsh Grove,19,264\nFen End,27,345\n"


def teach(client, address, *names):
    change(client, address, {"row": 0, "role": "title"}, {"row": 1, "role": "column_label"}, {"stub": 1})
    change(
        client, address, *({"row": 1, "column": column, "name": name} for column, name in enumerate(names))
    )
    change(client, address, {"table_type": "schools"})
    return client.post(f"{address}/example")


def test_a_corrected_table_teaches_the_server_and_the_commands(client, run):
    assert (
        teach(client, upload(client, NORTH), "school", "pupils", "teachers").json["saved"]
        == "marked/north.csv.json"
    )
    (marked,) = json.loads(Path("marked/north.csv.json").read_text())["tables"]
    assert marked["data_cells"][0] == {
        "text": "410",
        "row_labels": ["Hill Lane"],
        "column_labels": ["Pupils enrolled"],
    }

    served = cells(client, upload(client, SOUTH, "south.csv"))
    assert [(cell["canonical_column_label_1"], cell["number"]) for cell in served[:2]] == [
        ("teachers", 19),
        ("pupils", 264),
    ]
    Path("south.csv").write_bytes(SOUTH)
    assert run("learn", "marked", "-o", "model.json").exit_code == 0
    assert (
        json.loads(run("extract", "south.csv", "--model", "model.json", "--long", "-f", "json").stdout)[
            "cells"
        ]
        == served
    )
    assert "schools" in run("evaluate", "marked", "--model", "model.json").stdout


def test_corrections_reach_the_page_and_the_downloads_and_can_be_undone(client):
    address = upload(client, SOUTH)
    before = cells(client, address)
    card = change(client, address, {"stub": 2}, {"row": 0, "column": 2, "name": " pupils "})
    assert card.xpath("//td[text()='19']/@class") == ["row_label"]
    assert card.xpath("//td[text()='Enrolled pupils']/@data-name") == ["pupils"]
    assert [cell["row_label_2"] for cell in cells(client, address)] == ["19", "27"]
    assert 'data-name="pupils"' in client.get(address.removesuffix("/0/tables/1")).text
    after = cells(client, address)
    for way, expected in (("undo", before), ("redo", after)):
        statuses = [client.post(address.replace("0/tables/1", way)).status_code for _ in range(3)]
        assert statuses == [200, 200, 400] and cells(client, address) == expected


@pytest.mark.parametrize(
    "wrong",
    [
        {"row": 9, "role": "data"},
        {"row": 0, "role": "corner"},
        {"stub": 9},
        {"row": 1, "column": 1, "name": "x"},
        {"table_type": "x" * 999},
        [],
    ],
)
def test_a_wrong_change_is_refused_and_changes_nothing(client, wrong):
    address = upload(client, SOUTH)
    before = cells(client, address)
    assert client.patch(address, json=wrong).status_code == 400
    assert cells(client, address) == before


def test_saving_overwrites_only_the_same_table_of_the_same_document(client):
    Path("marked").mkdir()
    Path("marked/north.csv").write_text("someone else's")
    address = upload(client, NORTH, "../../north.csv")
    assert "give the table a type" in client.post(f"{address}/example").json["error"]
    for name in ("place", "school"):
        assert teach(client, address, name).json["saved"] == "marked/north-2.csv.json"
    assert Path("marked/north.csv").read_text() == "someone else's"
    (marked,) = json.loads(Path("marked/north-2.csv.json").read_text())["tables"]
    assert marked["canonical_names"]["column"]["Site"] == "school"

    first = upload(client, Path("annual-report.pdf").read_bytes(), "report.pdf")
    for address in (first, f"{first[:-1]}2", first):
        change(client, address, {"table_type": "ferries"})
        assert client.post(f"{address}/example").status_code == 200
    assert len(json.loads(Path("marked/report.pdf.json").read_text())["tables"]) == 2


def test_an_example_that_contradicts_another_is_saved_only_on_request(client):
    teach(client, upload(client, NORTH), "school", "pupils")
    address = upload(client, NORTH + b"Fen End,345,27\n", "more.csv")
    reply = teach(client, address, "school", "children")
    assert "two canonical names" in reply.json["error"]
    assert not list(Path("marked").glob("more*"))
    assert client.post(f"{address}/example?rename").status_code == 200
    assert '"Pupils enrolled": "children"' in Path("marked/north.csv.json").read_text()


def test_a_pdf_is_drawn_on_demand_and_read_again_with_a_hint(client):
    document = upload(client, Path("annual-report.pdf").read_bytes(), "report.pdf").removesuffix("/tables/1")
    (figure,) = html.fromstring(client.get(document.removesuffix("/0")).text).xpath("//figure/@data-waits")
    assert "data:image/png" in client.get(figure).text
    assert (
        client.get(f"{document}/pages/2").status_code == client.get(f"{document}/tables/9").status_code == 404
    )
    again = client.post(document, data={"area": "70,316,400,466"}).text
    assert again.count(">Maintenance<") == again.count("Gull Point<") == 1


def test_of_lines_that_begin_with_the_words_of_a_hint_the_closest_is_taken(client):
    sheet = Sheet()
    sheet.table(
        [("Route changes agreed this year", "Before", "After"), ("Ferry", "3", "4")], stub=200, top=100
    )
    sheet.prose(160)
    sheet.table(top=260)
    reply = client.post("/api/extract?first_row=Route&last_row=Castle&format=csv", data=sheet.pdf())
    assert [line.split(",")[0] for line in reply.text.splitlines()] == ["Route", "North Quay", "Castle Point"]


def test_the_api_answers_in_any_format_and_names_what_failed(client):
    assert client.post("/api/extract?format=csv", data=SOUTH).data == SOUTH.replace(b"\n", b"\r\n")
    files = [(io.BytesIO(SOUTH), "south.csv"), (io.BytesIO(b""), "nil.pdf")]
    reply = client.post("/api/extract", data={"file": files, "long": "true"})
    assert len(reply.json["cells"]) == 4
    assert json.loads(reply.headers["Tablemill-Warnings"])[0].startswith("nil.pdf: empty")
    assert client.post("/api/extract", data=b"<html><p>Words</p></html>").json["tables"] == []


@pytest.mark.parametrize(
    ("query", "data", "status"),
    [
        ("format=doc", SOUTH, 400),
        ("pages=x", SOUTH, 400),
        ("long=maybe", SOUTH, 400),
        ("", SOUTH * 20_000, 413),
        ("", b"http://127.0.0.1/report.pdf", 422),  # an address is only text
        ("format=csv", b"<html><p>Words</p></html>", 422),
    ],
    ids=["format", "pages", "flag", "size", "address", "no table"],
)
def test_the_api_refuses_with_a_reason(client, query, data, status):
    reply = client.post(f"/api/extract?{query}", data=data)
    assert reply.status_code == status and reply.json["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8765", "Origin": "http://127.0.0.1:8765", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example:8765"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8765", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/extract", data=SOUTH, headers=headers).status_code == status


def test_memory_is_bounded(client, monkeypatch):
    monkeypatch.setattr("tablemill.server.uploads.MOST_UPLOADS", 2)
    monkeypatch.setattr("tablemill.server.uploads.MOST_DOCUMENTS", 2)
    addresses = [upload(client, SOUTH) for _ in range(3)]
    assert [client.get(f"{address}?format=csv").status_code for address in addresses] == [404, 200, 200]
    assert client.post("/api/extract", data=Path("crawl.warc.gz").read_bytes()).status_code == 413


def test_a_small_document_cannot_ask_for_a_huge_reply(client):
    rows = "".join(f"<tr><td>Site {row}" + f"<td>{row}.5" * 9 for row in range(1200))
    page = f"<table><tr><td><th colspan=9>{'word ' * 100_000}<tr><th>Site{'<th>Year' * 9}{rows}</table>"
    reply = client.post("/api/extract", data=page.encode())
    assert reply.status_code in (413, 422) and "iB" in reply.json["error"]
