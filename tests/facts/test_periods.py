from datetime import date

import pytest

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
