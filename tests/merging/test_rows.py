from datetime import date

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from schemas.rows import DocumentRow, to_rows
from tablemill.labels import LabelModel
from tablemill.labels.label import Label
from tablemill.merging import Merge
from tablemill.merging.tables import Origin, source_tables

HEAD = "Date,Supplier,Purpose,Amount"
STATEMENT = "Date,Details,Paid out,Paid in,Balance"
MODEL = LabelModel(
    [
        *(Label("spend", "column", name.lower(), [name]) for name in HEAD.split(",")),
        Label("spend", "column", "nominal", ["Nominal"], "text"),
        *(Label("bank", "column", name.lower().replace(" ", "_"), [name]) for name in STATEMENT.split(",")),
        *(Label("income", "row", name.lower(), [name]) for name in ("Revenue", "Costs", "Profit")),
    ]
)


def merged(*lines):
    """The merged rows of one document, and the reason for each row that is left out."""
    tables = tablemill.extract("\n".join(lines).encode(), MODEL)
    output = to_rows([(DocumentRow("doc", "doc.csv"), [table for table in tables if table.table_type])])
    origins = {name: Origin("doc.csv", None, name) for name in output.tables["table_id"].to_pylist()}
    merge = Merge(lambda: source_tables(output.cells(), origins))
    reasons = [reason for batch in merge.account.left_out for reason in batch["reason"].to_pylist()]
    return pa.Table.from_batches(merge.batches(), merge.schema).to_pylist(), reasons


def columns(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


def left_out(*lines):
    """By their place among the lines."""
    rows, reasons = merged(HEAD, *lines)
    places = sorted(set(range(len(lines))) - {row["source_row"] - 1 for row in rows})
    return dict(zip(places, reasons, strict=True))


ASH = ["2025-05-01,Ash,Rent,512.40", "2025-05-02,Ash,Gas,71.15"]
ELM = ["2025-05-03,Elm,Rent,130.00", "2025-05-04,Elm,Gas,28.30"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            [*ASH, ",Ash Total,,583.55", *ELM, ",Elm,,158.30", ",,,741.85"],
            {2: "total", 5: "total", 6: "total"},
        ),
        ([*ELM[:1], *ASH, ",,,583.55", *ELM], {3: "total"}),
        ([",,,741.85", *ASH, *ELM, ",,Count:,4"], {0: "total", 5: "total"}),
        ([*ASH, *ELM, "2025-05-31,All payees,Any,741.85"], {4: "total"}),
        ([*ASH, *ELM, ",Total for May,,700.00"], {4: "total"}),
        ([*ASH, *ELM, ",Spent in May,,741.85"], {4: "total"}),
        (
            [*ASH, *ELM, ",Net,,741.85", ",VAT at 20%,,148.37", ",To pay,,890.22"],
            {4: "total", 5: "adjustment", 6: "total"},
        ),
        ([*ASH, ",Checked in June,,", *ELM], {2: "note"}),
    ],
)
def test_which_rows_are_no_records(lines, expected):
    assert left_out(*lines) == expected


@pytest.mark.parametrize(
    "lines",
    [
        [*ASH, ",Total Fuels Ltd,,90.00", *ELM],
        [*ASH, ",Yew Ltd,,583.55", *ELM],
        [*ASH, "2025-05-02,Net Solutions,Hosting,71.15", *ELM],
        [*ASH, ",,,64.00", *ELM, ",,,19.99"],
        [*ASH, *ELM, "2025-05-09,Total,Fuel,80.00"],
        [*ASH, *ELM, "2025-05-09,All Saints School,Grant,158.30"],
    ],
)
def test_payments_that_look_like_totals_are_kept(lines):
    assert left_out(*lines) == {}


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(-9, 9), min_size=2, max_size=9))
def test_a_suppliers_full_rows_are_always_records(amounts):
    assert left_out(*(f"2025-05-01,Total Gas,Rent,{amount}" for amount in amounts)) == {}


def test_a_column_declared_as_text_stays_text():
    rows, _ = merged(
        "Date,Supplier,Nominal,Amount", "2025-05-01,Ash,7200.10,5.50", "2025-05-02,Elm,7200.20,6.50"
    )
    assert columns(rows, "nominal", "amount") == [("7200.10", 5.5), ("7200.20", 6.5)]


def test_a_model_of_rows_gives_a_value_for_each_period():
    rows, reasons = merged(
        "€ million,2024,2023", "Revenue,90.5,80", "Costs,60,55", "Profit,30.5,25", "Staff,7,6"
    )
    assert columns(rows, "row", "period", "value", "value_unit", "is_total")[::3] == [
        ("revenue", "2024", 90_500_000, "EUR", False),
        ("costs", "2023", 55_000_000, "EUR", False),
    ]
    assert (len(rows), rows[-1]["is_total"], reasons) == (6, True, ["unnamed"])


PAYMENTS = [
    (date(2025, 3, 3), "Card Corner Shop", 12.5, None),
    (date(2025, 3, 3), "Transfer Savings", None, 40),
    (date(2025, 3, 4), "Rent", 60, None),
]


@pytest.mark.parametrize(
    "lines",
    [
        ["3 Mar 2025,Card,,,", ",Corner Shop,12.50,,", ",Transfer,,,", ",Savings,,40.00,127.50"],
        [
            "3 Mar 2025,Card,12.50,,87.50",
            ",Corner Shop,,,",
            "3 Mar 2025,Transfer,,40.00,127.50",
            ",Savings,,,",
        ],
    ],
    ids=["amount last", "amount first"],
)
def test_a_transaction_over_several_lines_is_one_row(lines):
    opening, closing = "1 Mar 2025,Balance brought forward,,,100.00", ",Closing balance,72.50,40.00,67.50"
    rows, reasons = merged(STATEMENT, opening, *lines, "4 Mar 2025,Rent,60.00,,67.50", closing)
    assert columns(rows, "date", "details", "paid_out", "paid_in") == PAYMENTS
    assert len(reasons) == 2


def test_a_date_holds_into_the_statements_next_table():
    first = ["3 Mar 2025,Shop,12.50,,87.50", "4 Mar 2025,Rent,60.00,,27.50"]
    second = [",Bus,2.00,,25.50", "5 Mar 2025,Wages,,90.00,115.50"]
    rows, _ = merged(STATEMENT, *first, "", "", "Page two", STATEMENT, *second)
    assert [row["date"].day for row in rows] == [3, 4, 4, 5]


def test_a_blank_date_in_a_list_of_payments_stays_blank():
    rows, _ = merged(HEAD, *ASH, ",Yew,Paint,9.00", *ELM)
    assert rows[2]["date"] is None


def test_the_numbers_of_notes_are_no_figures_of_named_rows():
    rows, _ = merged("£m,Note,2025,2024", "Revenue,3,412,377", "Costs,4,(95),(88)", "Profit,,317,289")
    assert columns(rows, "row", "period", "value")[:2] == [
        ("revenue", "2025", 412e6),
        ("revenue", "2024", 377e6),
    ]
    assert len(rows) == 6


def test_a_column_of_dashes_and_a_few_amounts_holds_values():
    spent = [f"2025-05-0{day},Shop,10.00,-,{100 - 10 * day}.00" for day in range(1, 9)]
    rows, reasons = merged(STATEMENT, *spent, "2025-05-09,Wage,-,55.00,75.00", ",Saldo am 31.05.2025,,75.00,")
    assert (rows[-1]["paid_in"], reasons) == (55, ["balance"])


def test_a_name_that_hints_at_a_total_is_a_payment_though_it_adds_up():
    assert left_out(*ASH, "2025-05-03,All Saints School,Grant,583.55") == {}


def test_what_follows_a_total_is_no_payment():
    rest = [",,Total,583.55", ",,Amount paid,200.00", ",,Average,291.78"]
    assert left_out(*ASH, *rest) == {2: "total", 3: "adjustment", 4: "total"}


def test_a_last_line_may_state_the_scale():
    rows, _ = merged(HEAD, *ASH, *ELM, "All amounts in thousands of pounds,,,")
    assert rows[-1]["amount"] == 28300
