"""Documents to correct, and the requests that the page's scripts would send."""

import io
import json
from pathlib import Path

from lxml import html

from tests.pdf.conftest import Sheet

BUDGET = (
    b"Item,2023,2024\nReceipts,,\nTolls,100,110\nOther,5,6\nTotal,105,116\n"
    b"Outlays,,\nWages,70,75\nOther,20,21\nTotal,90,96\n"
)
NEXT_BUDGET = BUDGET.upper().replace(b"ITEM", b"Items").replace(b"TOLLS", b"Toll").replace(b"OTHER", b"Other")
DOCKS = (
    ("Dock", "Berths", "Cranes", "Sheds"),
    ("East Basin", "14", "6", "3"),
    ("West Basin", "9", "4", "2"),
    ("Old Pool", "5", "1", "7"),
    ("Fish Dock", "8", "2", "5"),
)
BETWEEN_CODE_AND_PAYEE = [171, 250]
NEW_CUT = {"cut": "add", "axis": "column", "page": 1, "at": BETWEEN_CODE_AND_PAYEE}
MAY = [("1041", "Alder Gas"), ("2210", "Birch Stores"), ("1041", "Cedar Water"), ("3377", "Elm Garage")]
JUNE = [("5120", "Fir Hotel"), *MAY[::-1], ("6008", "Oak Joinery"), ("2210", "Yew Bakery")]


def statement(payments, month, top=200, footer=None):
    """Its codes and payees are one space apart, as the words of one cell are. Later pages have no head."""
    sheet, y = Sheet(), top + 13
    sheet.prose(90)
    rows = [
        (f"{day % 18 + 10} {month} 2025", f"{code} {payee}", f"{day * 7 + 12}.50", f"{day * 3 + 20}.25")
        for day, (code, payee) in enumerate(payments)
    ]
    for index, row in enumerate([("Date", "Code Payee", "Net", "Tax"), *rows]):
        if y > 730:
            sheet.canvas.showPage()
            y = 80
        font = "Helvetica" if index else "Helvetica-Bold"
        sheet.text(72, y, row[0], font)
        sheet.text(147 if index else 144.5, y, row[1], font)
        sheet.text(380, y, row[2], font, align="right")
        sheet.text(460, y, row[3], font, align="right")
        y += 18
    for x, text in (footer or {}).items():
        sheet.text(x, y + 22, text, "Times-Roman", 8)
    return sheet.pdf()


def two_tables(**settings):
    """From y 200 to 290, and from 420 to 510. The short lines from y 600 are no table until one is drawn."""
    sheet = Sheet(**settings)
    sheet.prose(90)
    sheet.table()
    sheet.prose(330)
    sheet.table(DOCKS, top=420)
    sheet.prose(545, repeats=1)
    sheet.text(72, 610, "Lifeboats kept ready", "Times-Roman", 11)
    sheet.text(72, 623.5, "Rafts kept in store", "Times-Roman", 11)
    return sheet.pdf()


def upload(client, data, name="north.csv"):
    """The address of its first table."""
    reply = client.post("/uploads", data={"file": (io.BytesIO(data), name)})
    assert reply.status_code == 303
    return f"{reply.location}/0/tables/1"


def change(client, address, *changes):
    for one in changes:
        reply = client.patch(address, json=one)
        assert reply.status_code == 200, reply.text
    return html.fromstring(reply.text)


def cells(client, address):
    return client.get(f"{address}?format=json&long=1").json["cells"]


def stored(client, address):
    """All the tables of the upload, as its download has them."""
    return client.get(address.replace("0/tables/1", "tables?format=json")).json["tables"]


def texts(client, address):
    """The same by row, without the empty cells."""
    return [
        [
            tuple(cell["text"] for cell in table["cells"] if cell["row_index"] == row)
            for row in range(table["cells"][-1]["row_index"] + 1)
        ]
        for table in stored(client, address)
    ]


def numbered(address, number):
    return f"{address[:-1]}{number}"


def save(client, address):
    reply = client.post(f"{address}/example")
    assert reply.status_code == 200, reply.text
    return json.loads(Path(reply.json["saved"]).read_text())
