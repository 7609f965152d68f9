"""What a spreadsheet program finds in the CSV and XLSX exports."""

import csv
import io
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter

import tablemill
from tablemill.export.writers import write
from tablemill.extraction import Found

COLUMNS = [
    ("Year", "0", [2023, 2024, 2025]),
    ("Zürich 東京", "#,##0.00;[Red]#,##0.00", [1200.125, -500, 300]),
    ("Share", "0%", [0.07125, -0.2, 0.5]),
    ("Dose", "0.0E+00", [-3.45e-6, 1.2e-5, 7e-7]),
    ("Sales", '$#,##0.0,,"M"', [12_345_678, 25_000_000, -37_500_000]),
    ("Homes", '0\\.0,"万"', [123_456, 20_000, 987_654]),
    ("Opened", "yyyy-mm-dd", [datetime(2024, 3, day) for day in (5, 15, 25)]),
    ("Remark", "@", ["=1+1", "@A1", "-2+3"]),
]


def workbook():
    with xlsxwriter.Workbook(data := io.BytesIO(), {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for column, (heading, code, values) in enumerate(COLUMNS):
            sheet.write(0, column, heading, book.add_format({"bold": True}))
            sheet.write_column(1, column, values, book.add_format({"num_format": code}))
    return data.getvalue()


def exported(document, format, **options):
    (table,) = tablemill.extract(document)
    write(file := io.BytesIO(), [Found("document", 1, table)], format, **options)
    return file.getvalue()


def csv_rows(document, **options):
    return list(csv.reader(io.StringIO(exported(document, "csv", **options).decode())))


def page(*rows, language="en"):
    head, *body = rows
    lines = ["<th>".join(["<tr>", *head]), *("<td>".join(["<tr>", *row]) for row in body)]
    return f'<html lang="{language}"><meta charset="utf-8"><table>{"".join(lines)}</table>'.encode()


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Each export as LibreOffice reads it, in English: by format, a sheet that it has saved again."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed: these tests need `soffice` on the PATH")
    folder = tmp_path_factory.mktemp("libreoffice")
    sheets = {}
    # For CSV: commas, double quotes, UTF-8, from line 1, English, and percentages and dates recognised.
    for format, options in (("xlsx", []), ("csv", ["--infilter=CSV:44,34,76,1,,1033,false,true"])):
        (path := folder / f"{format}.{format}").write_bytes(
            exported(workbook(), format, byte_order_mark=True)
        )
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", *options]
        command += ["--convert-to", "xlsx", "--outdir", folder / "saved", path]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        if not (saved := folder / "saved" / f"{format}.xlsx").exists() and format == "xlsx":
            pytest.skip("LibreOffice cannot open workbooks: install its Calc")
        sheets[format] = openpyxl.load_workbook(saved).active
    return sheets


def columns_of(sheet):
    return {heading: list(values) for heading, *values in zip(*sheet.values, strict=True)}


def test_libreoffice_finds_the_workbooks_own_values_in_xlsx(opened):
    assert columns_of(opened["xlsx"]) == {heading: values for heading, _, values in COLUMNS}


def test_libreoffice_finds_numbers_and_dates_in_csv(opened):
    found = columns_of(opened["csv"])
    assert list(found) == [heading for heading, _, _ in COLUMNS]
    for heading, _, values in [*COLUMNS[:4], COLUMNS[6]]:
        assert found[heading] == values
    assert found["Sales"][0] == "$12.345678M"


def test_libreoffice_runs_no_text(opened):
    assert not [cell for sheet in opened.values() for row in sheet for cell in row if cell.data_type == "f"]


def test_xlsx_shows_scaled_values_as_they_were():
    before, after = (tablemill.extract(data)[0] for data in (workbook(), exported(workbook(), "xlsx")))
    assert after.grid.texts[12:14] == before.grid.texts[12:14] == ["$12.3M", "12.3万"]


def test_a_percent_sign_on_the_first_row_holds_for_its_column_in_xlsx():
    document = page(["Region", "Growth"], ["North", "13%"], ["South", "(8)"], ["West", "29"])
    sheet = openpyxl.load_workbook(io.BytesIO(exported(document, "xlsx"))).active
    assert columns_of(sheet)["Growth"] == [0.13, -0.08, 0.29]


def test_csv_respells_only_what_a_spreadsheet_would_misread():
    english = page(["City", "A", "B"], ["Oslo", "−2.5%", "1,234.50"], ["Bern", "-3.4e-6", "-5 °C"])
    assert csv_rows(english)[1:] == [["Oslo", "-2.5%", "1,234.50"], ["Bern", "-3.4e-6", "'-5 °C"]]
    german = page(["Ort", "A", "B"], ["Ulm", "12.500,50", "007"], ["Hof", "3,25", "008"], language="de")
    assert csv_rows(german)[1:] == [["Ulm", "12500.5", "007"], ["Hof", "3.25", "008"]]


@pytest.mark.parametrize("format", ["csv", "xlsx", "md", "html"])
def test_a_repeated_head_is_written_once(format):
    head = "Tree,Height,Girth\n"
    document = f"{head}Ash,21,3\nElm,18,4\nOak,25,6\n{head}Yew,12,5\nFir,30,2\n".encode()
    data = exported(document, format, with_sources=True)
    text = (
        str(list(openpyxl.load_workbook(io.BytesIO(data)).active.values)) if format == "xlsx" else str(data)
    )
    assert [text.count(word) for word in ("Height", "Oak", "Yew", "from document, table 1")] == [1] * 4
