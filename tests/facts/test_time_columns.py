"""Columns of data that give each row its period."""

import io
from datetime import date

import pytest
import xlsxwriter

import tablemill


@pytest.mark.parametrize(
    ("headings", "first", "second", "periods"),
    [
        ("Year", "2021", "2022", ["2021", "2022"]),
        ("Jahr", "2021/22", "2022/23", ["2021/2022", "2022/2023"]),
        ("Payment date", "03/04/2021", "25/04/2021", ["2021-04-03", "2021-04-25"]),
        ("Period", "03/04/2021", "25/04/2021", ["2021-04-03", "2021-04-25"]),
        ("Year | Month", "2021 | 12", "2022 | 1", ["2021-12", "2022-01"]),
        ("Quarter | Year", "Q4 | 2021", "Q1 | 2022", ["2021-10/2021-12", "2022-01/2022-03"]),
        ("Fiscal year | Month", "2021 | 12", "2022 | 1", ["2021", "2022"]),
        ("Year founded", "1921", "1922", ["2024", "2024"]),
        ("Due date", "2025-04-03", "2025-04-25", ["2024", "2024"]),
        ("Month", "1", "2", ["2024", "2024"]),
    ],
)
def test_a_rows_own_time_outranks_the_title(facts, headings, first, second, periods):
    cells = facts(f"""
        Report for 2024
        Port  | Tonnes | {headings}
        Hull  | 412    | {first}
        Leith | 377    | {second}
        Cork  | 95     | {second}
    """)
    assert [cells["412"].period, cells["377"].period] == periods


def test_rows_with_one_label_keep_their_own_years(facts):
    cells = facts("Port | Year | Tonnes\nHull | 2021 | 412\nHull | 2022 | 377\nCork | 2021 | 95")
    assert [cells[text].period for text in ("412", "377", "95")] == ["2021", "2022", "2021"]


def test_a_month_in_the_label_joins_the_year_beside_it(facts):
    cells = facts("Month | Year | Tonnes\nJanuary | 2021 | 412\nFebruary | 2022 | 377\nMarch | 2022 | 95")
    assert cells["377"].period == "2022-02"


def test_columns_with_years_of_their_own_keep_them(facts):
    cells = facts("Ship | Year | 2023 | 2024\nTern | 1998 | 412 | 377\nSkua | 2004 | 95 | 88")
    assert cells["88"].period == "2024"


def test_amounts_for_the_year_are_no_years(facts):
    cells = facts("Item | Month | Year\nFares | 170 | 2015\nFuel | 35 | 412\nDues | 9 | 95")
    assert cells["170"].period is None


def test_a_date_that_a_workbook_shows_as_a_month_is_that_month():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, month = book.add_worksheet(), book.add_format({"num_format": "mmm-yyyy"})
        sheet.write_row(0, 0, ["Port", "Tonnes", "Date"])
        for row, (port, tonnes) in enumerate([("Hull", 412), ("Cork", 377), ("Leith", 95)], 1):
            sheet.write_row(row, 0, [port, tonnes])
            sheet.write_datetime(row, 2, date(2024, row, 1), month)
    (table,) = tablemill.extract(file.getvalue())
    assert {cell.text: cell.period for cell in table.cells()}["377"] == "2024-02"
