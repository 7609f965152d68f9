"""What sums, repeats and marked examples say of the rows, where the look says nothing or misleads."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from tablemill.labels.learn import learn

HEAD = "#Item | #2030 | #2031\n"


def paths(table):
    found = {cell.row_index: " > ".join(cell.row_labels) for cell in table.cells() if cell.role == "data"}
    return list(found.values())


def drawn(rows):
    """`Label=figure`, with a second column that adds up as the first does."""
    pairs = (row.partition("=")[::2] for row in rows.split("; "))
    return HEAD + "\n".join(f"{label} | {n} | {n and 3 * int(n)}" for label, n in pairs)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(
            "Fruit=7431; Apples=4117; Pears=3314; Grain=2958; Oats=1207; Rye=1751",
            "Fruit; Fruit > Apples; Fruit > Pears; Grain; Grain > Oats; Grain > Rye",
            id="parts below their sum",
        ),
        pytest.param(
            "Valley=9142; Ash=4117; Elm=3314; Oak=1711",
            "Valley; Ash; Elm; Oak",
            id="a sum of the whole table",
        ),
        pytest.param(
            "Ash=51; Men=48; Women=55; Elm=63; Men=61; Women=66",
            "Ash; Ash > Men; Ash > Women; Elm; Elm > Men; Elm > Women",
            id="repeated labels",
        ),
        pytest.param(
            "Sales:; >Goods=4117; >Hire=3314; >>Total sales=7431; Costs:; >Goods=1207; >Hire=1751; "
            ">>Total costs=2958; >>>Gross margin=4473",
            "Sales: > Goods; Sales: > Hire; Sales: > Total sales; Costs: > Goods; Costs: > Hire; "
            "Costs: > Total costs; Gross margin",
            id="indented totals",
        ),
        pytest.param(
            "*Revenue=7431; Cost=2958; *Gross profit=4473; Wages=1207; Rent=1751; *Result=1515",
            "Revenue; Cost; Gross profit; Wages; Rent; Result",
            id="bold results",
        ),
        pytest.param(
            "*Costs; Wages=1207; Rent=1751; Total costs=2958; Interest=313; Tax=177",
            "Costs > Wages; Costs > Rent; Costs > Total costs; Interest; Tax",
            id="a total ends its section",
        ),
        pytest.param(
            "*Assets; Cash=1207; Stock=1751; Total current=2958; Land=4117; Total assets=7075; *Debt; Bank=9",
            "Assets > Cash; Assets > Stock; Assets > Total current; Assets > Land; Assets > Total assets; "
            "Debt > Bank",
            id="a subtotal does not",
        ),
        pytest.param(
            "*By sex=7431; Men=4117; Women=3314; *By age=7431; Young=1207; Old=6224",
            "By sex; By sex > Men; By sex > Women; By age; By age > Young; By age > Old",
            id="one total broken down twice",
        ),
        pytest.param(
            "Fuel=7431; >Coal=4117; >All other=3314; Wind=52",
            "Fuel; Fuel > Coal; Fuel > All other; Wind",
            id="a remainder is no result",
        ),
        pytest.param(
            "*First half; Goods=4117; Hire=3314; Total sales=7431; Staff=52; *Second half; Goods=9",
            "First half > Goods; First half > Hire; First half > Total sales; First half > Staff; "
            "Second half > Goods",
            id="a total of something else does not end it",
        ),
        pytest.param("Ash=41; Elm=38; *Total=95; Oak=12", "Ash; Elm; Total; Oak", id="a total by its word"),
        pytest.param(
            "*All; Sales=95; *Other; Tax=7; Boats; Sales=41; Rent=3",
            "All > Sales; Other > Tax; Other > Boats > Sales; Other > Boats > Rent",
            id="a block of known rows",
        ),
        pytest.param(
            "REVENUE; Hire=41; COSTS OF SALE; Staff; >Wages=12; >Tax=7",
            "REVENUE > Hire; COSTS OF SALE > Staff > Wages; COSTS OF SALE > Staff > Tax",
            id="capitals",
        ),
    ],
)
def test_hierarchy(table_of, rows, expected):
    assert paths(table_of(drawn(rows))) == expected.split("; ")


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.lists(st.integers(2, 5), min_size=2, max_size=5))
def test_groups_that_add_up_are_found_without_their_indents(chance, sizes):
    chance.seed(str(sizes))
    lines, expected = ["Place,Cars,Vans,People"], []
    for group, size in zip("ABCDE", sizes, strict=False):
        parts = [[chance.randint(1000, 9999) for _ in range(3)] for _ in range(size)]
        names = [f"Region {group}", *(f"Town {group}{letter}" for letter in "vwxyz"[:size])]
        rows = [map(sum, zip(*parts, strict=True)), *parts]
        lines += [",".join([name, *map(str, row)]) for name, row in zip(names, rows, strict=True)]
        expected += [names[0], *(f"{names[0]} > {name}" for name in names[1:])]
    assert paths(tablemill.extract("\n".join(lines).encode())[0]) == expected


ITEMS = "<tr><th>Item<th>Count<th>Price<th>Amount<tr><td>Rope<td>2<td>4.50<td>9.00"
ITEMS += "<tr><td>Oar<td>1<td>31.00<td>31.00"
TOTALS = [("Subtotal", "40.00"), ("VAT", "8.00"), ("Total", "48.00")]


@pytest.mark.parametrize(
    ("between", "row"),
    [
        ("", "<tr><td><td><td>{}<td>{}"),
        ("", "<tr><td colspan=3 align=right>{}<td>{}"),
        ("</table><div><table>", "<tr><th>{}<td>{}"),
    ],
)
def test_an_invoices_totals_are_rows_of_its_table(between, row):
    (table,) = tablemill.extract(f"<table>{ITEMS}{between}{''.join(row.format(*t) for t in TOTALS)}".encode())
    data = [
        (*cell.row_labels, cell.text, *cell.column_labels) for cell in table.cells() if cell.role == "data"
    ]
    assert data[-4:] == [("Oar", "31.00", "Amount"), *((*total, "Amount") for total in TOTALS)]


@pytest.mark.parametrize("keys", ["| (1) | (2) | (3)=(1)+(2)", "A | 1 | 2 | 3", "(a) | (b) | (c) | (d)"])
def test_column_keys_are_not_data(data_of, keys):
    cells = data_of(f"#Ferry | #Cars | #Vans | #All\n{keys}\nHeron | 41 | 29 | 70\nTern | 38 | 24 | 62")
    assert list(cells) == ["41", "29", "70", "38", "24", "62"]


def test_merges_that_a_csv_has_lost_still_label_their_cells():
    (table,) = tablemill.extract(
        b"Ferry,All,,Season,,,\n,,,Summer,,Winter,\n,Cars,Vans,Cars,Vans,Cars,Vans\n,number,,,,,\n"
        b"Heron,51,17,41,12,10,5\nTern,46,19,38,11,8,8\n,percent,,,,,\nHeron,52.6,47.2,51.9,52.2,55.6,38.5\n"
    )
    last = list(table.cells())[-1]
    assert (last.row_labels, last.column_labels) == (("percent", "Heron"), ("Season", "Winter", "Vans"))


@pytest.mark.parametrize("periods", [("2031", "2030"), ("March 2, 2031", "March 3, 2030")])
def test_periods_under_a_merged_heading_are_in_the_head(data_of, periods):
    top = "| *{1x2}Years ended\n(In millions) | *" + " | *".join(periods)
    cells = data_of(f"{top}\n*Assets | |\n*Cash | *$2,257 | *$2,274\nStock | 9,573 | 12,159")
    assert list(cells) == ["$2,257", "$2,274", "9,573", "12,159"]
    assert cells["12,159"].column_labels == ("Years ended", periods[1])


def test_a_unit_line_beside_a_label_is_no_value(data_of):
    cells = data_of("| #2031 | #2030\n*Debts: | {1x2}(In millions)\nTax | 3,081 | 2,188\nRent | 351 | 886")
    assert list(cells) == ["3,081", "2,188", "351", "886"]


def test_a_bold_row_of_figures_heads_a_chart_of_ticks(data_of):
    cells = data_of("*Job | *3 months | *6 months\nWipe | • | •\nDrain | | •\nOil | | ✓")
    assert cells["✓"].column_labels == ("6 months",)


def test_a_merged_label_groups_the_names_beside_it():
    rows = "".join(
        f"<tr><th rowspan=3>{age}<tr><td>Oboe<td>{n}1<td>{n}2<tr><td>Harp<td>{n}3<td>{n}4"
        for n, age in enumerate(("Young", "Old"), 1)
    )
    (table,) = tablemill.extract(f"<table><tr><th>Age<th>Class<th>Entries<th>Prizes{rows}".encode())
    assert paths(table) == ["Young > Oboe", "Young > Harp", "Old > Oboe", "Old > Harp"]


def test_a_marked_example_puts_right_the_same_table_from_another_publisher(tmp_path):
    taught = ["Fleet > Ferries", "Fleet > Ferries > Night boats", "Fleet > Tugs", "Berths", "Crew > Pilots"]
    cells = [{"text": "1", "row_labels": path.split(" > "), "column_labels": ["Count"]} for path in taught]
    (tmp_path / "a.csv").write_text("Item,Count\nFerries,1\nTugs,1\n")
    (tmp_path / "a.csv.json").write_text(
        json.dumps({"tables": [{"table_type": "port", "data_cells": cells}]})
    )
    other = (
        b"Item,Count,Spare\nFLEET,,\nFerries,8,\nNight boats,3,\nTugs,4,1\nBerths,11,\nCrew,,\nPilots,6,\n"
    )
    expected = [path.replace("Fleet", "FLEET") for path in taught]
    assert paths(tablemill.extract(other)[0]) != expected
    assert paths(tablemill.extract(other, learn([tmp_path]).model)[0]) == expected
