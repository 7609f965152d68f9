import pickle

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.rows import DocumentRow, to_rows
from tablemill import DocumentError, PartialDocumentWarning, extract
from tablemill.core.columns import PackedTexts, Sparse, take
from tablemill.core.limits import MAX_CELL_CHARACTERS
from tablemill.labels import LabelModel
from tablemill.readers import ReadOptions, Source, read
from tablemill.tables import build_tables

REPORT = """Accounts of the harbour (in thousands of euros)

,,2024,2025
Income
  Berths,€,"1,200",(310)
  Fuel²,€,45.5,n/a
Total,€,"1,245.5",(310)

Source: the ledger

Date,Payee,Code,Sum,Share
3/4/2025,Müller,007,12.50,7%
13/4/2025,"Ash
 Ltd",012,-3,
14/4/2025,Elm,013,1,200.00,9%
15/4/2025,Oak,014,8,2%
"""


def output(data):
    reading = pickle.loads(pickle.dumps(read(Source(data), ReadOptions())))
    rows = pickle.loads(
        pickle.dumps(to_rows([(DocumentRow("id", "uri"), build_tables(reading, LabelModel()))]))
    )
    return rows.tables.to_pylist(), pa.Table.from_batches(rows.cells()).to_pylist()


def page_of(text):
    rows = ("<td>".join(["<tr>", *line.split(",")]) for line in text.splitlines())
    return f"<table border=1>{''.join(rows)}</table>"


@pytest.mark.parametrize(
    "text", [REPORT, page_of("Fish,2024,2025\nCod,$5,6<sup>a</sup>\nEel,7,8\nTotal,12,14")]
)
def test_compact_columns_give_the_same_output_as_plain_ones(text, monkeypatch):
    plain = output(text.encode())
    for name in ("core.grid.LARGE_CELLS", "core.columns.LARGE_CELLS", "structure.layout.LARGE_CELLS"):
        monkeypatch.setattr(f"tablemill.{name}", 0)
    monkeypatch.setattr("tablemill.core.columns.TEXTS_AT_ONCE", 5)
    monkeypatch.setattr("tablemill.core.columns.FEW_CELLS", 3)
    monkeypatch.setattr("schemas.rows.CHUNK_CELLS", 7)
    monkeypatch.setattr("schemas.rows.COMPRESSED_FROM_CELLS", 0)
    assert isinstance(read(Source(text.encode()), ReadOptions()).grids[0].texts, PackedTexts)
    assert output(text.encode()) == plain


@given(st.lists(st.text("aé😀 1", max_size=4), min_size=1), st.data())
def test_compact_columns_read_as_lists_do(texts, data):
    indexes = np.array(data.draw(st.lists(st.integers(0, len(texts) - 1), min_size=1)), int)
    part = data.draw(st.slices(len(texts)))
    for column in (
        PackedTexts.of(texts),
        Sparse(len(texts), "", (each for each in enumerate(texts) if each[1])),
    ):
        assert (list(column), column[part], column[-1]) == (texts, texts[part], texts[-1])
        assert (column.count(""), list(column.take(indexes))) == (texts.count(""), take(texts, indexes))


@pytest.mark.parametrize("written", [str, page_of])
def test_a_huge_cell_is_cut_and_counted_and_nothing_else_is_lost(written):
    rows = [f"Farm {n},{n}.5,{'x' * (MAX_CELL_CHARACTERS + 1) if n == 7 else 'flat'}" for n in range(40)]
    data = written("\n".join(["Farm,Acres,Outline", *rows])).encode()
    with pytest.warns(PartialDocumentWarning):
        (table,) = extract(data)
    lengths = sorted(len(cell.text) for cell in table.cells())
    assert (len(lengths), lengths[-1]) == (123, MAX_CELL_CHARACTERS)
    assert str(read(Source(data), ReadOptions()).losses[0]).endswith("(1)")
    assert "row 9" in table.doubts[0]


@pytest.mark.parametrize(
    ("limit", "written", "counted"),
    [
        ("sheets.delimited.MAX_CELLS", str, "cells"),
        ("MAX_ROWS", str, "rows"),
        ("html.MAX_PAGE_BYTES", page_of, "bytes of HTML"),
        ("html.nesting.MAX_ELEMENTS", page_of, "elements"),
    ],
)
def test_a_document_past_a_limit_is_refused_by_its_name(limit, written, counted, monkeypatch):
    monkeypatch.setattr(f"tablemill.readers.{limit}", 5000)
    with pytest.raises(DocumentError, match=f"too_large: it has more than 5,000 {counted}"):
        extract(written("Farm,Acres,Sheep\n" + "Hill,1,2\n" * 6000).encode())
