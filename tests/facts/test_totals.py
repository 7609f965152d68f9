import pytest

import tablemill


def totals(table):
    return [cell.text for cell in table.cells() if cell.is_total]


def test_rows_and_columns_that_add_up_others_are_totals(document):
    (table,) = document("""
        Area | Men | Women | Persons
        North | 4,123 | 3,771 | 7,894
        South | 952 | 887 | 1,839
        Country | 5,075 | 4,658 | 9,733
    """)
    assert (totals(table), table.doubts) == (["7,894", "1,839", "5,075", "4,658", "9,733"], [])


def test_a_result_may_add_some_rows_and_take_off_others(document):
    (table,) = document("""
        Item | 2024 | 2023
        Sales | 9,413 | 8,577
        Costs | 5,031 | 4,609
        Interest received | 212 | 187
        Net income | 4,594 | 4,155
        Total assets | 61,200 | 58,900
    """)
    assert (totals(table), table.doubts) == (["4,594", "4,155"], [])


@pytest.mark.parametrize(
    ("last_rows", "is_doubted"),
    [
        ("East | 61 | 70\nTotal | 568 | 585", True),
        ("East | 61 | 70\nTotal | 668 | 635", True),
        ("East | 61 | 70\nTotal | 569 | 535", False),
        ("East | 61 | (D)\nTotal | 568 | 585", False),
        ("East | 61 | 70\nTotal | 568 | 178", False),
    ],
    ids=["one column", "both", "rounding", "withheld", "average"],
)
def test_a_total_that_does_not_add_up_is_a_doubt(document, last_rows, is_doubted):
    (table,) = document(f"Area | Ours | Theirs\nNorth | 412 | 377\nSouth | 95 | 88\n{last_rows}")
    assert table.doubts == ["total: it is not the sum of its parts (row 5)"] * is_doubted
    assert len(totals(table)) == 2


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_a_running_balance_that_breaks_is_a_doubt(document, step):
    def doubts(bus):
        rows = [
            "2025-03-01 | Wages | | 100.00 | 100.00",
            "2025-03-02 | Shop | 12.50 | | 87.50",
            f"2025-03-03 | Bus | {bus} | | 85.50",
            "2025-03-04 | Gift | | 40.00 | 125.50",
            "2025-03-05 | Rent | 60.00 | | 65.50",
        ]
        return document("\n".join(["Date | Details | Out | In | Balance", *rows[::step]]))[0].doubts

    assert doubts("2.00") == []
    assert doubts("20.00") == [
        "balance: it does not follow from the last balance and the amounts since (row 4)"
    ]


def test_parts_and_totals_in_two_columns_under_one_heading_add_up(facts):
    cells = facts("""
        Item               | £       | £
        Stocks             | 4,100   |
        Debtors            | 21,050  |
        Creditors          | (9,450) |
        Net current assets |         | 15,700
        Boats              |         | 52,300
    """)
    assert [text for text, cell in cells.items() if cell.is_total] == ["15,700"]


def test_total_beside_a_quantity_is_the_amount_of_the_item(facts):
    cells = facts(
        "Item | Qty | Price | Total\nRope | 2 | 41.50 | 83.00\nFender | 4 | 19.25 | 77.00\nTotal | | | 160.00"
    )
    assert [text for text, cell in cells.items() if cell.is_total] == ["160.00"]


def test_the_first_term_of_a_difference_is_no_total(facts):
    cells = facts(
        "Port | Exports | Imports | Balance\nNorth | 12,143 | 9,071 | 3,072\nSouth | 8,019 | 6,552 | 1,467"
    )
    assert not cells["12,143"].is_total


def _totals_of_csv(text):
    (table,) = tablemill.extract(text.encode())
    return [cell.text for cell in table.cells() if cell.is_total and cell.column_labels == ("Value",)]


def test_a_total_may_be_named_in_a_column_of_data():
    rows = "Hull,Total,2021,3501\nHull,Men,2021,1700\nHull,Women,2021,1801\n"
    rows += "Cork,Total,2021,5120\nCork,Men,2021,2500\nCork,Women,2021,2620\n"
    assert _totals_of_csv(f"Port,Sex,Year,Value\n{rows}") == ["3501", "5120"]


def test_a_firm_called_total_is_none():
    rows = "Hull,Tern,350\nCork,Skua,212\nLeith,Total,804\nOban,Gull,97\n"
    assert _totals_of_csv(f"Port,Firm,Value\n{rows}") == []
