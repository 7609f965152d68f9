import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill import DocumentError
from tablemill.labels import LabelModel
from tablemill.tables import build_tables
from tests.office import files
from tests.office.files import FRUIT, reading_of

TEXTS = st.text("aZ9 <>&\"'é表😀", max_size=6).map(lambda text: f"x{text}x")


@st.composite
def merged_tables(draw):
    """For each slot, the top, left, height, width and text of the cell that covers it."""
    height, width = draw(st.integers(3, 6)), draw(st.integers(2, 5))
    slots = {}
    for top in range(height):
        for left in range(width):
            if (top, left) not in slots:
                free = next((n for n in range(left, width) if (top, n) in slots), width) - left
                # Two whole rows keep the table's shape and its columns.
                down, across = (draw(st.integers(1, n if top > 1 else 1)) for n in (height - top, free))
                cell = top, left, down, across, draw(TEXTS)
                slots |= {(top + a, left + b): cell for a in range(down) for b in range(across)}
    return [[slots[top, left] for left in range(width)] for top in range(height)]


def as_docx(slots):
    def cell(row, top, left, down, across, text):
        merge = "<w:vMerge/>" if row > top else '<w:vMerge w:val="restart"/>' * (down > 1)
        return files.cell(text * (row == top), f'<w:gridSpan w:val="{across}"/>{merge}')

    return files.docx(
        files.table([[cell(n, *each) for each in dict.fromkeys(row)] for n, row in enumerate(slots)])
    )


def slot_by_slot(slots, first, covered):
    return [
        [first(*cell[2:]) if cell[:2] == (top, left) else covered for left, cell in enumerate(row)]
        for top, row in enumerate(slots)
    ]


def as_pptx(slots):
    def first(down, across, text):
        return files.slide_cell(text, f'rowSpan="{down}" gridSpan="{across}"')

    return files.pptx(files.slide_table(slot_by_slot(slots, first, files.slide_cell("", 'hMerge="1"'))))


def odf_table(slots):
    def first(down, across, text):
        return files.odf_cell(
            text, f'table:number-rows-spanned="{down}" table:number-columns-spanned="{across}"'
        )

    return files.odf_table(slot_by_slot(slots, first, "<table:covered-table-cell/>"))


WRITERS = {
    "docx": as_docx,
    "pptx": as_pptx,
    "odt": lambda slots: files.odf(odf_table(slots)),
    "odp": lambda slots: files.odp(files.frame(odf_table(slots))),
}


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=30)
@given(merged_tables())
def test_any_merges_and_texts_are_read_back(format, slots):
    reading = reading_of(WRITERS[format](slots))
    (grid,) = reading.grids
    written = sorted({(*cell[:4], " ".join(cell[4].split())) for row in slots for cell in row})
    found = zip(grid.rows, grid.columns, grid.row_spans, grid.column_spans, grid.texts, strict=True)
    assert (reading.format, list(found)) == (format, written)


@pytest.mark.parametrize("format", WRITERS)
def test_a_damaged_file_gives_tables_or_a_reason(format):
    slots = [[(top, left, 1, 1, text) for left, text in enumerate(row)] for top, row in enumerate(FRUIT)]
    data, read_count = WRITERS[format](slots), 0
    for seed in range(100):
        with contextlib.suppress(DocumentError):
            read_count += bool(build_tables(reading_of(files.mutated(data, seed)), LabelModel()))
    assert 20 < read_count < 100


def test_a_small_file_that_asks_for_a_huge_table_is_refused():
    wide = files.odf_row([files.odf_cell("1", 'table:number-columns-repeated="1000"')] * 30)
    tall = wide.replace("<table:table-row>", '<table:table-row table:number-rows-repeated="1000">')
    with pytest.raises(DocumentError, match="too_large"):
        reading_of(files.odf(files.odf_table([tall])))


def test_a_part_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("tablemill.readers.package.MAX_TREE_BYTES", 10_000)
    with pytest.raises(DocumentError, match="too_large"):
        reading_of(files.docx(files.table(FRUIT * 100)))


def test_an_embedded_workbook_does_not_make_a_workbook_of_a_document():
    parts = files.unzipped(files.docx(files.table(FRUIT)))
    assert (
        reading_of(files.zipped(parts | {"mimetype": files.zipped({"xl/workbook.xml": ""})})).format == "docx"
    )
