"""What is timed, beside which peers."""

import csv
import gzip
import re
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

import pypdfium2
import xlsxwriter

from samples.make import warc_record

PAGES_FOR_EACH_WITH_A_TABLE = 5  # as on the web today
ROWS_FOR_EACH_FILE = 800  # 100,000 rows in all
CSV_ROWS_FOR_EACH_FILE = 4000  # 500,000

_TABLE_TAG = re.compile(rb"<(/?)(?:table|tbody|thead|tfoot|t[rdh])\b", re.I)


def _link(files, folder):
    for number, file in enumerate(files):
        (folder / f"{number}-{file.name}").symlink_to(file)
    return len(files)


def _link_pdfs(files, folder):
    _link(files, folder)
    return sum(len(pypdfium2.PdfDocument(file)) for file in files)


def without_tables(page):
    return _TABLE_TAG.sub(rb"<\1div", page)


def _pack_warc(files, folder):
    """Each page once as it is, and then with its table tags turned into `div`."""
    with open(folder / "crawl.warc.gz", "wb") as warc:
        for number, page in enumerate(map(Path.read_bytes, files)):
            pages = [page] + [without_tables(page)] * (PAGES_FOR_EACH_WITH_A_TABLE - 1)
            for copy, body in enumerate(pages):
                warc.write(gzip.compress(warc_record(f"https://site.example/{number}/{copy}", body), 6))
    return len(files) * PAGES_FOR_EACH_WITH_A_TABLE


def _write_ledger(files, folder):
    """One generated workbook of payments, whose length follows the number of files."""
    rows, random = ROWS_FOR_EACH_FILE * len(files), Random(len(files))
    with xlsxwriter.Workbook(folder / "payments.xlsx") as book:
        sheet = book.add_worksheet()
        for columns, code in (("A:A", "dd/mm/yyyy"), ("F:F", "#,##0.00")):
            sheet.set_column(columns, 12, book.add_format({"num_format": code}))
        sheet.write_row(0, 0, ["Date", "Department", "Supplier", "Reference", "Quantity", "Amount"])
        for row in range(1, rows + 1):
            day, department, supplier, quantity, pence = map(random.randrange, (900, 30, 5000, 500, 10**7))
            names = [f"Department {department}", f"Supplier {supplier} Ltd", f"INV-{row:06}"]
            sheet.write_row(row, 0, [45000 + day, *names, quantity, pence / 100])
    return rows


def _write_csv(files, folder):
    """The same with ten columns, as an export would spell them."""
    rows, random = CSV_ROWS_FOR_EACH_FILE * len(files), Random(len(files))
    with open(folder / "payments.csv", "w", newline="") as file:
        write = csv.writer(file).writerow
        write("Date Department Supplier Reference Purpose Quantity Price Amount Tax Region".split())
        for row in range(rows):
            day, department, supplier, quantity, pence = map(random.randrange, (900, 30, 5000, 500, 10**5))
            paid = f"{date(2023, 1, 1) + timedelta(day):%d/%m/%Y}"
            names = [f"Department {department}", f"Supplier {supplier} Ltd", f"INV-{row:06}"]
            purpose, tax = random.choice([("Paper, toner", "20%"), ("Rent", "0%"), ("Heating", "5%")])
            figures = [quantity, f"{pence / 100:.2f}", f"{quantity * pence / 100:,.2f}", tax]
            write([paid, *names, purpose, *figures, random.choice(["North", "South", "East"])])
    return rows


class Workload(NamedTuple):
    corpus_set: str
    unit: str
    place: Callable[[list[Path], Path], int]  # puts the files in a folder, and counts the units
    peers: tuple[str, ...]


_PDF_PEERS = ("pdfplumber", "pymupdf4llm", "liteparse")
WORKLOADS = {
    "web-detect": Workload("web-detect", "page", _link, ("pandas.read_html",)),
    "web-wiki": Workload("web-wiki", "page", _link, ("pandas.read_html",)),
    "warc": Workload(
        "web-detect", "page", _pack_warc, ("warcio + pandas.read_html", "warcio + read_html, default")
    ),
    "pdf-icdar": Workload("pdf-icdar", "page", _link_pdfs, _PDF_PEERS),
    "pdf-office": Workload("pdf-office", "page", _link_pdfs, _PDF_PEERS),
    "pdf-journals": Workload("pdf-journals", "page", _link_pdfs, _PDF_PEERS),
    "large-workbook": Workload(
        "labels-troy-xlsx", "row", _write_ledger, ("pandas.read_excel", "pandas.read_excel, calamine")
    ),
    "large-csv": Workload("labels-troy-xlsx", "row", _write_csv, ("pandas.read_csv",)),
    "workbooks": Workload(
        "labels-troy-xlsx", "workbook", _link, ("pandas.read_excel", "pandas.read_excel, calamine")
    ),
}
