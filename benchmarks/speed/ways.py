"""Each way of getting a folder's tables, and the process that times one of them."""

import contextlib
import io
import json
import resource
import sys
import tempfile
import warnings
from pathlib import Path


def run(folder):
    """Without OCR, as the peers run. benchmarks/scans.py times that."""
    from tablemill.cli import main

    with tempfile.TemporaryDirectory() as output:
        main(["run", str(folder), "--output", output, "--workers", "1", "--no-ocr"], standalone_mode=False)
        assert json.loads(Path(output, "metrics.json").read_bytes())["cells"]


def read_html(folder):
    for file in folder.iterdir():
        _read_html(file.read_bytes())


def _read_html(page, flavor="lxml"):
    """With its default flavor, pandas parses a page without tables again, with the far slower html5lib."""
    import pandas

    with contextlib.suppress(ValueError, IndexError):  # no table, or one that it cannot read
        pandas.read_html(io.BytesIO(page), flavor=flavor)


def warcio(folder, flavor="lxml"):
    from warcio import ArchiveIterator

    for file in folder.iterdir():
        with file.open("rb") as stream:
            for record in ArchiveIterator(stream):
                _read_html(record.content_stream().read(), flavor)


def pdfplumber(folder):
    import pdfplumber

    for file in folder.iterdir():
        with pdfplumber.open(file) as document:
            for page in document.pages:
                page.extract_tables()
                page.close()


def pymupdf4llm(folder):
    import pymupdf4llm

    for file in folder.iterdir():
        pymupdf4llm.to_markdown(str(file), use_ocr=False)


def liteparse(folder):
    import liteparse

    parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
    for file in folder.iterdir():
        parser.parse(file)


def read_excel(folder, engine="openpyxl"):
    import pandas

    for file in folder.iterdir():
        pandas.read_excel(file, sheet_name=None, engine=engine)


def read_csv(folder):
    import pandas

    for file in folder.iterdir():
        pandas.read_csv(file)


OURS = "tablemill run"
# By name: the module that must be installed, and the work.
WAYS = {
    OURS: ("tablemill", run),
    "pandas.read_html": ("pandas", read_html),
    "warcio + pandas.read_html": ("warcio", warcio),
    "warcio + read_html, default": ("html5lib", lambda folder: warcio(folder, None)),
    "pdfplumber": ("pdfplumber", pdfplumber),
    "pymupdf4llm": ("pymupdf4llm", pymupdf4llm),
    "liteparse": ("liteparse", liteparse),
    "pandas.read_csv": ("pandas", read_csv),
    "pandas.read_excel": ("openpyxl", read_excel),
    "pandas.read_excel, calamine": ("python_calamine", lambda folder: read_excel(folder, "calamine")),
}


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main(way, result, *folders):
    """Write the CPU seconds that each folder takes, in turn, to the file `result`."""
    warnings.simplefilter("ignore")
    seconds = []
    for folder in folders:
        before = _cpu_seconds()
        WAYS[way][1](Path(folder))
        seconds.append(_cpu_seconds() - before)
    Path(result).write_text(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
