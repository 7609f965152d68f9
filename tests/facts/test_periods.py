import io
from datetime import date

import pytest
import xlsxwriter

import tablemill

BODY = "North | 412 | 377\nSouth | 95 | 88\nEast | 61 | 70"


@pytest.mark.parametrize(
    ("label", "period"),
    [
        ("2025", "2025"), ("Sep 2025", "2025-09"), ("30 June 2025", "2025-06-30"),
        ("31.12.2023", "2023-12-31"),
        ("Q3 2025", "2025-07/2025-09"), ("2. Quartal 2023", "2023-04/2023-06"),
        ("H1 2024", "2024-01/2024-06"),
        ("Jan-Mar 2024", "2024-01/2024-03"), ("2024/25", "2024/2025"), ("FY24", "2024"), ("Q3 FY25", "2025"),
        ("Six months ended June 30, 2025", "2025-01-01/2025-06-30"), ("令和5年度", "2023"),
        ("2024年3月", "2024-03"),
        ("52 weeks ended 1 March 2025", "2024-03-03/2025-03-01"), ("Sales 2019-2023", "2019/2023"),
        ("1 April 2024 to 31 March 2025", "2024-04-01/2025-03-31"),
        ("1H24", "2024-01/2024-06"), ("4T23", "2023-10/2023-12"), ("9M 2024", "2024-01/2024-09"),
        ("Primo semestre 2023", "2023-01/2023-06"), ("III квартал 2023", "2023-07/2023-09"),
        ("01.01.-30.06.2024", "2024-01-01/2024-06-30"), ("2024年1—6月", "2024-01/2024-06"),
        ("2024年半年度", "2024-01/2024-06"), ("2024年3月期", "2023-04/2024-03"), ("Change from 2022", None),
        ("Index (2015=100)", None), ("Due 2031", None), ("2023 and 2022", None), ("March", None),
    ],
)  # fmt: skip
def test_a_columns_period(facts, label, period):
    assert facts(f"Area | {label} | Other\n{BODY}")["412"].period == period


def test_the_pieces_of_a_period_are_joined(facts):
    assert facts(f"Year ended 31 March | 2025 | 2024\n{BODY}")["377"].period == "2023-04-01/2024-03-31"
    assert facts(f"Sales in 2024\nArea | Q1 | Q2\n{BODY}")["377"].period == "2024-04/2024-06"
    assert facts("Month | 2023 | 2024\nJanuary | 412 | 377\nFebruary | 95 | 88")["88"].period == "2024-02"
    assert (
        facts(f"Stock at 30 June 2025 was as follows:\nArea | New | Used\n{BODY}")["88"].period
        == "2025-06-30"
    )


def test_a_year_in_a_name_or_beside_other_years_is_no_period(facts):
    assert (
        facts("Product | Sold | Kept\nPlanner 2000 | 412 | 377\n2031 Notes | 95 | 88")["412"].period is None
    )
    cells = facts("Report 2024\nArea | 2023 | 2024 | Change\nNorth | 412 | 377 | -35\nSouth | 95 | 88 | -7")
    assert (cells["412"].period, cells["-35"].period) == ("2023", None)


def test_a_fiscal_year_is_told_from_a_month_by_its_neighbours(facts):
    assert facts(f"Area | 2010-11 | 2011-12\n{BODY}")["377"].period == "2011/2012"
    assert facts(f"Area | 2011-11 | 2011-12\n{BODY}")["377"].period == "2011-12"


def test_rows_between_balances_are_of_the_time_between(facts):
    cells = facts("""
        Item | Capital | Reserves
        Balance at 31 December 2023 | 100 | 412
        Profit | 0 | 95
        Balance at 31 December 2024 | 100 | 507
    """)
    assert [cells[text].period for text in ("412", "95")] == ["2023-12-31", "2024-01-01/2024-12-31"]
    cells = facts("Item | 2024 | 2023\nCash at beginning of year | 412 | 377\nNet inflow | 95 | 35")
    assert [cells[text].period for text in ("412", "95")] == ["2023", "2024"]


@pytest.mark.parametrize("days", [("28 Dec", "3 Jan"), ("12/28", "01/03"), ("28.12.", "03.01.")])
def test_dates_without_a_year_take_it_from_the_stated_period(document, days):
    rows = f"Date | Details | Amount\n{days[0]} | Rent | 60.00\n{days[1]} | Bus | 2.50"
    (table,) = document(f"Statement for 15 December 2024 to 14 January 2025\n{rows}")
    assert [cell.date for cell in table.cells() if cell.date] == [date(2024, 12, 28), date(2025, 1, 3)]
    assert not any(cell.date for cell in document(rows)[0].cells())


def periods(cells, *texts):
    return [cells[text].period for text in texts]


@pytest.mark.parametrize(
    ("title", "label", "period"),
    [
        ("For the year ended 31 March 2025", "2024", "2023-04-01/2024-03-31"),
        ("vom 1. Januar bis 30. Juni 2025", "2024", "2024-01-01/2024-06-30"),
        ("For the 52 weeks ended 1 March 2025", "2024", "2024"),
        ("As at 30 June 2025", "2024", "2024"),
        ("Sales in 2025", "Prior year", "2024"),
        ("Sales in 2025", "Prior period", None),
    ],
)
def test_a_comparative_column_is_not_of_the_titles_period(facts, title, label, period):
    assert facts(f"{title}\nArea | 2025 | {label}\n{BODY}")["377"].period == period


def test_a_share_or_an_error_is_of_the_column_before_it(facts):
    cells = facts(
        "Area | 2024 | % of sales | 2023 | s.e. | Change\nA | 41 | 5 | 37 | 2 | 4\nB | 9 | 1 | 8 | 3 | 7"
    )
    assert periods(cells, "5", "2", "4") == ["2024", "2023", None]


def test_balances_are_known_by_their_recurring_wording(facts):
    cells = facts("""
        Item | Ships | Ports
        Goodwill, 31 May 2023 | 412 | 377
        Additions | 95 | 88
        Goodwill, 31 May 2024 | 507 | 465
        Of which pledged | 61 | 70
    """)
    assert periods(cells, "412", "95", "61") == ["2023-05-31", "2023-06-01/2024-05-31", "2024-05-31"]
    cells = facts(
        "Item | 31 May 2023 | Additions | 31 May 2024\nShips | 412 | 95 | 507\nPorts | 377 | 88 | 465"
    )
    assert periods(cells, "95") == ["2023-06-01/2024-05-31"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("2023 results | |", "2024 results | |"), ("31 December 2023 | |", "31 December 2024 | |")],
)
def test_sections_give_their_rows_a_year(facts, first, second):
    rows = "Sales | {} | 31\nCosts | {} | 17"
    cells = facts(f"Item | Ships | Ports\n{first}\n{rows.format(412, 95)}\n{second}\n{rows.format(377, 88)}")
    assert [period.rpartition("/")[2][:4] for period in periods(cells, "95", "88")] == ["2023", "2024"]


def test_a_year_in_a_row_yields_to_that_of_its_column(facts):
    cells = facts("Item | 2024 | 2023\nShares at 31 May 2024 and 2023 | 412 | 377\nRaised in 2019 | 95 | 88")
    assert periods(cells, "377", "88") == ["2023", "2023"]


def test_a_schedule_of_debts_is_of_the_day_on_which_it_was_drawn_up(facts):
    rows = "Year | Loans | Leases\n2026 | 412 | 377\n2027 | 95 | 88\n2028 | 61 | 70"
    assert periods(facts(f"Future payments at 30 June 2025 were:\n{rows}"), "95") == ["2025-06-30"]
    assert periods(facts(f"Forecast at 30 June 2025:\n{rows}"), "95") == ["2027"]


def test_an_unmarked_row_of_years_heads_the_rows_below(facts):
    cells = facts(
        "£m | 2024 | 2023\nSales | 412 | 377\nCosts | 95 | 88\n | 2022 | 2021\nSales | 61 | 70\nCosts | 7 | 9"
    )
    assert periods(cells, "88", "70") == ["2023", "2021"] and "2021" not in cells


def test_a_balance_at_new_year_is_that_which_closed_the_year_before(facts):
    rows = "Assets 1 January | 412 | 377\nReturn | 95 | 35\nAssets 31 December | 507 | 412"
    assert periods(facts(f"Item | 2024 | 2023\n{rows}"), "377", "35", "507") == ["2022", "2023", "2024"]


def test_opening_and_closing_balances_are_of_days(facts):
    rows = "Opening balance | 412 | 377\nAdded | 95 | 35\nClosing balance | 507 | 410"
    cells = facts(f"Six months ended 30 June | 2025 | 2024\n{rows}")
    assert periods(cells, "412", "95", "507") == ["2024-12-31", "2025-01-01/2025-06-30", "2025-06-30"]


def days_of(page):
    return [str(cell.date) for cell in tablemill.extract(page.encode())[0].cells() if cell.date]


def test_a_statements_period_may_stand_above_its_heading():
    rows = "<tr><th>Date<th>Details<th>Amount<tr><td>DEC28<td>Rent<td>60.00<tr><td>JAN03<td>Bus<td>2.50"
    page = f"<p>DEC 16/24 - JAN 15/25<p>A. Customer<h3>Activity</h3><table border=1>{rows}</table>"
    assert days_of(page) == ["2024-12-28", "2025-01-03"]


@pytest.mark.parametrize("first", ["2024,,\n{}\n2025,,", "16 Dec 2024,Opening balance,9.00\n{}"])
def test_a_year_or_a_whole_date_in_the_column_dates_those_below(first):
    rows = first.format("28 Dec,Rent,60.00")
    assert days_of(f"Date,Details,Amount\n{rows}\n3 Jan,Bus,2.50")[-2:] == ["2024-12-28", "2025-01-03"]


def test_a_range_in_the_title_gives_its_years_no_month(facts):
    assert periods(facts("Grants, 2007-11\nYear | Paid | Owed\n2007 | 412 | 377\n2007 | 95 | 88"), "412") == [
        "2007"
    ]


def test_the_month_of_a_forecast_is_not_its_period(facts):
    cells = facts("Outlook, March 2031\nCrop | 2031 | 2032 | 2033\nOats | 41 | 43 | 47\nRye | 12 | 15 | 19")
    assert [cells[text].period for text in ("41", "43")] == ["2031", "2032"]


def test_an_account_number_among_others_is_no_year(facts):
    cells = facts("Code | Balance\n1000 | 52.00\n2000 | 24.00\n4000 | 90.00")
    assert [cell.period for cell in cells.values()] == [None] * 3


@pytest.mark.parametrize(("head", "period"), [("In | Net | Out", "2025"), ("Ago | Set | Out", "2025-10")])
def test_a_short_foreign_month_is_one_only_among_others(facts, head, period):
    cells = facts(f"Cash in 2025:\nPier | {head}\nNorth | 100 | 25 | 80\nSouth | 120 | 31 | 90")
    assert cells["80"].period == period


def test_a_date_that_a_workbook_shows_as_a_month_is_that_month():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, month = book.add_worksheet(), book.add_format({"num_format": "mmm-yyyy"})
        sheet.write_row(0, 0, ["Month", "Fares"])
        for row in (1, 2, 3):
            sheet.write(row, 0, date(2024, row, 1), month)
            sheet.write(row, 1, 400 + row)
    (table,) = tablemill.extract(file.getvalue())
    assert [cell.period for cell in table.cells() if cell.role == "data"] == ["2024-01", "2024-02", "2024-03"]
