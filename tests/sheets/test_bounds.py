import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.core.grid import Grid, GridCell
from tablemill.readers import ReadOptions, Source, read
from tablemill.readers.sheets.bounds import find_tables

FRUIT = "Orchard,Apples,Pears\nLong Acre,820,140\nMoss Gate,455,310\n"
VANS = "Van,Trips,Miles\nBlue,61,2410\nGreen,48,1975\n"


def tables(text):
    return read(Source(text.encode()), ReadOptions()).grids


def corners(text):
    return [(grid.texts[0], grid.texts[-1]) for grid in tables(text)]


def test_stacked_tables_keep_their_own_titles_and_notes():
    first, second = tables(f"Harvest\n\n{FRUIT}\nSource: the farm's books\n\nDeliveries\n\n{VANS}")
    assert (first.caption, first.notes, first.texts[-1]) == ("Harvest", ["Source: the farm's books"], "310")
    assert (second.caption, second.notes, second.texts[0]) == ("Deliveries", [], "Van")


def test_a_header_alone_begins_a_table():
    assert corners(f"{FRUIT}\n{VANS}") == [("Orchard", "310"), ("Van", "1975")]
    assert corners(f"{FRUIT}\n,2023,2024\nRain,610,702\n") == [("Orchard", "310"), ("2023", "702")]


def test_the_header_with_its_columns_moved_begins_a_table_without_a_gap():
    moved = "Orchard,Pears,Apples\nBeck,12,34\n"
    assert corners(f"{FRUIT}{moved}{FRUIT}") == [("Orchard", "310"), ("Orchard", "34"), ("Orchard", "310")]
    assert corners(f"{FRUIT}{FRUIT}") == [("Orchard", "310")]


def test_spacer_rows_sections_repeated_headers_and_totals_stay_in_one_table():
    text = f"{FRUIT}\nSouth\nBeck,n/a,n/a\nHill,1,2\n\n{FRUIT}\n,Percent,Percent\nAll,60,40\n\n,,762\n"
    assert corners(text) == [("Orchard", "762")]


def test_a_record_with_no_plain_figures_does_not_begin_a_table():
    for record in ("Beck,6.50 CR,2.00 CR", "REDACTED,withheld,Redacted"):
        assert corners(f"{FRUIT}\n{record}\nHill,1,2\n") == [("Orchard", "2")]


def test_tables_side_by_side():
    text = "\n".join(f"{a},,{b}" for a, b in zip(FRUIT.splitlines(), VANS.splitlines(), strict=True))
    assert corners(text) == [("Orchard", "310"), ("Van", "1975")]


def test_spacer_columns_stay_in_one_table():
    assert len(tables(",,Rod,,,Net\n,,Salmon,Trout,,Salmon,Trout\nAsh,,2,8,,6,1\nWend,,4,1,,9,2\n")) == 1
    assert len(tables("Date,Payee,Sum,,Use,Code\n1/2/24,Ash Ltd,5,,Rent,7\n2/2/24,Elm plc,6,,Gas,8\n")) == 1


def test_named_values_above_the_header_are_notes():
    (grid,) = tables("Body,Port Trust\nMonth,April\nDate,Payee,Use,Sum\n1/2/24,Ash Ltd,Rent,5\n")
    assert (grid.texts[0], grid.notes) == ("Date", ["Body Port Trust", "Month April"])


def test_footnotes_with_their_marks_in_a_column_are_notes():
    (grid,) = tables(f"{FRUIT}\n1,Counted at the end of the season\n")
    assert grid.notes == ["1 Counted at the end of the season"]


@pytest.mark.parametrize(
    ("lower", "corner"),
    [
        ("Orchard,Apples,Plums\nBeck,12,34\n", "Orchard"),
        (VANS, "Van"),
        ("Deliveries\nvan,trips,miles,fuel\nBlue,61,2410,30\n", "Deliveries"),
        ("Deliveries\nVan,Trips\nBlue,61\n", "Deliveries"),
    ],
)
def test_another_header_begins_a_table_without_a_gap(lower, corner):
    reading = read(Source(f"{FRUIT}Hill,1,2\n{lower}".encode()), ReadOptions())
    assert [grid.texts[0] for grid in reading.grids] == ["Orchard", corner]
    assert (reading.grids[0].texts[-1], reading.losses) == ("2", [])


@pytest.mark.parametrize(
    "record", ["Beck,closed,pending", "Beck,Shut,Shut", "Beck,Absent,Unranked", "South\nBeck,n/a,none"]
)
def test_a_record_of_words_amid_figures_begins_no_table(record):
    assert corners(f"{FRUIT}{record}\nHill,1,2\n") == [("Orchard", "2")]


@pytest.mark.parametrize("gap", ["", "\n\n"])
def test_tables_of_text_with_other_widths_need_no_padding(gap):
    rooms = "Rooms\nRoom,Day,Night\nHall,Yes,Yes\nLoft,Yes,No\nBarn,No,No\n"
    meals = "Meals\nMeal,Vegan,Hot,Late\nSoup,Yes,Yes,No\nPie,No,Yes,No\nTart,No,No,Yes\n"
    assert corners(rooms + gap + meals) == [("Rooms", "No"), ("Meals", "Yes")]


@pytest.mark.parametrize(
    "sides",
    [
        ["Fuel,7", ",", ",", "Rent,9", ",", ","],
        ["Fuel,7", "Rent,9", "Post,", ",", ",4", ","],
        ["Late,Yes", "Post,No", ",", ",", ",", ","],
        ["Fuel,7", "Rent,9", "Fuel,1", "Post,2", "Rent,4", "Fuel,3"],
        [",", ",", "Fuel,7", "Rent,", ",", ","],
    ],
)
def test_an_empty_column_does_not_split_a_sparse_ledger(sides):
    rows = [
        f"Payee {name},{n}.50,,{side}" for n, (name, side) in enumerate(zip("ABCDEF", sides, strict=True))
    ]
    (grid,) = tables("\n".join(["Payee,Paid,,Use,Refund", *rows]))
    assert grid.texts[:4] == ["Payee", "Paid", "Use", "Refund"]


def test_names_and_dates_are_no_table_of_their_own():
    assert len(tables("Payee,Date,,Use,Sum\nAsh,1/2/24,,Rent,5\nElm,2/2/24,,Gas,6\n")) == 1


def test_a_wider_table_of_text_needs_no_title():
    text = "Name,Town\nAnn,Leeds\nBob,York\nVan,Depot,Driver\nBlue,North,Sam\nRed,South,Jo\n"
    assert corners(text) == [("Name", "York"), ("Van", "Jo")]


def test_a_named_value_with_commas_in_it_is_one_line():
    (grid,) = tables(f"Period: 1 May, 2025 to 9 May, 2025\n\n{FRUIT}")
    assert (grid.caption, grid.texts[0]) == ("Period: 1 May, 2025 to 9 May, 2025", "Orchard")


def test_the_lines_above_a_table_are_its_context():
    first, second = tables(f"Harvest\n\nIn tonnes\n\n{FRUIT}\nDeliveries\n\n{VANS}")
    assert (first.context, second.context) == (["Harvest", "In tonnes"], ["Deliveries"])


SHAPES = st.tuples(st.integers(2, 5), st.integers(2, 4), st.integers(0, 2), st.booleans())


@given(st.lists(SHAPES, min_size=1, max_size=4))
def test_stacked_tables_of_any_shape_come_back_one_by_one(shapes):
    lines, expected = [], []
    for name, (height, width, gap, is_titled) in zip("ABCD", shapes, strict=False):
        rows = [[f"Head {name}{letter}" for letter in "vwxyz"[: width + 1]]]
        rows += [
            [f"Row {name}{'x' * n}", *(f"{n}{column}.5" for column in range(width))] for n in range(height)
        ]
        lines += [""] * gap + [f"About {name}"] * is_titled + [",".join(row) for row in rows]
        expected.append([f"About {name}"] * is_titled + [text for row in rows for text in row])
    assert [grid.texts for grid in tables("\n".join(lines))] == expected


@settings(max_examples=300)
@given(st.dictionaries(st.tuples(st.integers(0, 11), st.integers(0, 6)), st.sampled_from("nwp"), max_size=50))
def test_every_cell_is_in_one_table_caption_or_note(kinds):
    kinds |= {
        (row, column): "n" if row > 14 and column else "w" for row in (14, 15, 16) for column in (0, 1, 2)
    }
    spelling = {"n": "{}", "w": "Name{}", "p": "Note: a long remark {}"}
    cells = [
        GridCell(*place, spelling[kinds[place]].format(100 + n)) for n, place in enumerate(sorted(kinds))
    ]
    found = find_tables(Grid.from_cells(cells))
    text = " ".join(part for grid in found for part in (*grid.texts, grid.caption, *grid.notes))
    assert [text.count(str(100 + n)) for n in range(len(cells))] == [1] * len(cells)
    assert any(cells[-1].text in grid.texts for grid in found)
