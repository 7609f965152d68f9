import csv
import os
import stat
from datetime import date

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from tablemill.core.errors import TablemillError
from tablemill.export import files, replacing

TEXTS = ["=1+1", "-2+cmd()", "-1,305.50", "{=A1}", "https://example.org", None]
BATCH = pa.record_batch(
    {"@text": TEXTS, "number": [-1.5] * 6, "day": [date(2024, 3, 15)] * 6, "path": [["Food", "At home"]] * 6}
)


def test_csv_disarms_formulas_but_not_numbers(tmp_path):
    files.write_file(tmp_path / "out.csv", BATCH.schema, [BATCH])
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row[0] for row in rows] == ["'@text", "'=1+1", "'-2+cmd()", *TEXTS[2:5], ""]
    assert rows[1][1:] == ["-1.5", "2024-03-15", "Food > At home"]


def test_xlsx_keeps_text_as_text_and_goes_on_to_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "XLSX_ROWS", 5)
    files.write_file(tmp_path / "out.xlsx", BATCH.schema, [BATCH])
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    rows = [row for sheet in book for row in sheet.iter_rows(min_row=2)]
    assert book.sheetnames == ["out", "out 2"]
    assert [(row[0].value, row[0].data_type) for row in rows[:5]] == [(text, "s") for text in TEXTS[:5]]
    assert (len(rows), rows[5][1].value, rows[5][2].value.date()) == (6, -1.5, date(2024, 3, 15))


def test_a_failure_leaves_the_earlier_file(tmp_path):
    def failing():
        yield BATCH
        raise TablemillError("no more")

    path = tmp_path / "out.parquet"
    files.write_file(path, BATCH.schema, [BATCH, BATCH])
    with pytest.raises(TablemillError):
        files.write_file(path, BATCH.schema, failing())
    assert parquet.read_table(path).to_pylist() == BATCH.to_pylist() * 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_sheet_name_is_cut_to_what_excel_counts(tmp_path):
    path = tmp_path / f"{'🌱' * 20}.xlsx"
    files.write_file(path, BATCH.schema, [BATCH])
    assert openpyxl.load_workbook(path).sheetnames == ["🌱" * 15]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_while_it_is_written_and_after(tmp_path, mode):
    (path := tmp_path / "out.csv").touch()
    path.chmod(mode)
    with replacing(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == mode
        file.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)
