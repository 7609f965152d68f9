"""Documents that come just under the stated limits, in the shapes that take the most memory."""

import random

from benchmarks.scale.measure import fresh_run
from tablemill.core.limits import (
    MAX_CELLS,
    MAX_DOCUMENT_BYTES,
    MAX_ELEMENTS,
    MAX_PAGE_BYTES,
    MAX_ROWS,
    MAX_WORKBOOK_CELLS,
)
from tablemill.readers.package import MAX_TREE_BYTES
from tests.job.helpers import metrics
from tests.office.files import docx, relations, zipped

CHANCE = random.Random(0)


def amounts(count, spelling="{}"):
    return "".join([spelling.format(CHANCE.randrange(10**7) / 100) for _ in range(count)])


def wide_csv():
    """Every cell has a currency and a period."""
    head = "Item" + "".join(f",{year}" for year in range(2000, 2019))
    return "\n".join(
        [head, *(f"Item {row}{amounts(19, ',${}')}" for row in range(MAX_CELLS // 20 - 1))]
    ).encode()


def tall_csv():
    """Sections make a node of every row."""
    rows = (
        f"Farm {row}{amounts(3, ',{}')}" if row % 50 else f"Parish {row},,," for row in range(MAX_ROWS - 1)
    )
    return "\n".join(["Farm,Wheat,Oats,Rye", *rows]).encode()


def long_csv():
    """One emoji makes Python hold the whole text at four bytes a character."""
    count = MAX_CELLS // 10 - 2
    words = "x" * (MAX_DOCUMENT_BYTES // MAX_CELLS - 8)
    rows = (",".join([f"{words}{row:07}"] * 10) for row in range(count))
    return "\n".join([",".join("ABCDEFGHIJ"), *rows, "😀"]).encode()


def page():
    count = MAX_ELEMENTS // 11 - 10
    rows = "".join(f"<tr><td>Farm {row}{amounts(9, '<td>{}')}" for row in range(count))
    picture = "A" * (MAX_PAGE_BYTES - len(rows) - 1000)
    return f'<html><img src="{picture}">😀<table><tr>{"<th>Crop" * 10}{rows}</table></html>'.encode()


def word():
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    count = MAX_TREE_BYTES // (10 * (len(cell) + 6) + 20)
    rows = "".join(f"<w:tr>{cell.format(f'Farm {row}')}{amounts(9, cell)}</w:tr>" for row in range(count))
    return docx(f"<w:tbl>{rows}</w:tbl>")


def workbook():
    row = '<row><c t="inlineStr"><is><t>Farm {}</t></is></c>{}</row>'.format
    rows = "".join(row(number, amounts(9, "<c><v>{}</v></c>")) for number in range(MAX_WORKBOOK_CELLS // 10))
    listed = '<sheets><sheet name="Farms" xmlns:r="urn:r" r:id="sheet.xml"/></sheets>'
    return zipped(
        {
            "xl/workbook.xml": f'<workbook xmlns="urn:x">{listed}</workbook>',
            "xl/_rels/workbook.xml.rels": relations(("worksheet", "sheet.xml")),
            "xl/sheet.xml": f'<worksheet xmlns="urn:x"><sheetData>{rows}</sheetData></worksheet>',
        }
    )


def limits(scratch):
    """The largest documents of each kind, which must be read under the default limits of memory and time."""
    failures = []
    for make in (wide_csv, tall_csv, long_csv, page, word, workbook):
        size = (scratch / "document").write_bytes(make())
        cost = fresh_run(scratch / "document", "--workers", 1, output=scratch / "out", sample_seconds=0.1)
        counted = metrics(scratch / "out")
        print(f"{make.__name__}: {size / 10**6:.0f} MB, {counted['cells']:,} cells; {cost}", flush=True)
        if not counted["cells"]:
            failures.append((make.__name__, counted["failure_examples"]))
    assert not failures, failures
