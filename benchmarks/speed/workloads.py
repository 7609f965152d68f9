"""What is timed, beside which peers."""

import gzip
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from samples.make import warc_record

PAGES_FOR_EACH_WITH_A_TABLE = 5  # as on the web today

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
    "pdf-journals": Workload("pdf-journals", "page", _link_pdfs, _PDF_PEERS),
    "workbooks": Workload(
        "labels-troy-xlsx", "workbook", _link, ("pandas.read_excel", "pandas.read_excel, calamine")
    ),
}
