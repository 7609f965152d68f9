import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from tablemill.core.grid import Grid, GridCell
from tablemill.core.reading import Reading
from tablemill.core.table import Role
from tablemill.structure import Correction
from tablemill.tables import build_all, build_tables, correct_table


def row_paths(cells):
    return list(dict.fromkeys(" > ".join(cell.row_labels) for cell in cells.values()))


def test_a_head_of_two_rows_needs_no_markup(data_of):
    cells = data_of("""
        {2x1}Ferry | {1x2}Summer | {1x2}Winter
        Cars | People | Cars | People
        Heron | 410 | 2,930 | 121 | 804
        Tern | 388 | 2,417 | 97 | 655
    """)
    assert len(cells) == 8
    assert (cells["804"].row_labels, cells["804"].column_labels) == (("Heron",), ("Winter", "People"))


@pytest.mark.parametrize("numbers", ["(1) | (2) | (3)", "1 | 2 | 3", "#1 | #2 | #3"])
def test_a_row_that_numbers_the_columns_is_neither_data_nor_in_a_path(data_of, numbers):
    cells = data_of(f"#Ferry | #Cars | #People\n{numbers}\nHeron | 410 | 2,930\nTern | 388 | 2,417")
    assert list(cells) == ["410", "2,930", "388", "2,417"]
    assert (cells["388"].row_labels, cells["388"].column_labels) == (("Tern",), ("Cars",))


def test_a_row_of_numbers_that_happens_to_count_up_is_data(data_of):
    assert "3" in data_of("#Day | #Cars | #Vans\n1 | 2 | 3\n2 | 8 | 5\n4 | 9 | 7")


def test_amounts_in_words_are_not_taken_for_a_stub(data_of):
    cells = data_of("""
        #Short lesson | #Long lesson | #Double lesson
        $1,428 per semester | $1,700 per semester | $1,870 per semester
        $504 per summer term | $600 per summer term | $660 per summer term
    """)
    assert cells["$504 per summer term"].column_labels == ("Short lesson",)


def test_a_page_number_above_a_repeated_head_is_no_section():
    head = "Ferry,Cars,People\n"
    text = f"{head}Heron,41,293\nTern,38,241\nPage 1 of 2,,\n{head}Gull,17,96\nSkua,22,105\n"
    (table,) = tablemill.extract(text.encode())
    assert [cell.row_labels for cell in table.cells() if cell.text == "96"] == [("Gull",)]
    assert table.notes == ["Page 1 of 2"]


def test_a_grid_survives_pickling():
    grid = Grid.from_cells(
        [GridCell(0, 0, "Ash", 2, indent=1.5), GridCell(1, 1, "7", page=3)], caption="Trees"
    )
    copy = pickle.loads(pickle.dumps(grid))
    assert repr(copy) == repr(grid)
    assert copy.rows.flags.writeable


@pytest.mark.parametrize("top", [",Summer,,,Winter,,", ",,Summer,,,Winter,"])
def test_a_heading_reaches_over_the_blanks_of_a_lost_merge(top):
    text = f"{top}\nFerry,Cars,Vans,People,Cars,Vans,People\nHeron,41,7,293,12,3,80\nTern,38,9,241,11,2,65\n"
    (table,) = tablemill.extract(text.encode())
    paths = [cell.column_labels for cell in table.cells() if cell.role == "data"][:6]
    assert paths == [(season, load) for season in ("Summer", "Winter") for load in ("Cars", "Vans", "People")]


def test_titles_and_notes_are_in_no_path(table_of):
    table = table_of("""
        #{1x3}Crossings by ferry
        #Ferry | #Cars | #People
        Heron | 410 | 2,930
        Tern | 388 | 2,417
        Source: harbour log | |
    """)
    roles = {cell.text: cell.role for cell in table.cells()}
    assert [roles[text] for text in ("Crossings by ferry", "Ferry", "Cars", "Heron")] == [
        "title",
        "corner",
        "column_label",
        "row_label",
    ]
    assert table.notes == ["Source: harbour log"]
    heron = next(cell for cell in table.cells() if cell.text == "Heron")
    assert heron.column_labels == ("Ferry",)


def test_a_title_row_is_the_title_when_there_is_no_caption():
    (table,) = tablemill.extract(b"Crossings by ferry,,\nFerry,Cars,People\nHeron,410,2930\nTern,388,2417\n")
    assert table.title == "Crossings by ferry"


HEAD = "#Item | #2030 | #2031\n"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        pytest.param(
            "#{1x3}Fruit; Apples; #{1x3}Grain; Oats", "Fruit > Apples; Grain > Oats", id="full-width sections"
        ),
        pytest.param(
            "Fruit!; Apples; Pears; Grain!; Oats",
            "Fruit > Apples; Fruit > Pears; Grain > Oats",
            id="plain sections",
        ),
        pytest.param(
            "Food; >Home; >>Bread; >Out; Rent",
            "Food; Food > Home; Food > Home > Bread; Food > Out; Rent",
            id="indents",
        ),
        pytest.param(
            "*North; Ash; Elm; *South; Oak",
            "North; North > Ash; North > Elm; South; South > Oak",
            id="bold parents",
        ),
        pytest.param("Fuel; - coal; - gas; Wind", "Fuel; Fuel > - coal; Fuel > - gas; Wind", id="bullets"),
        pytest.param(
            "Adults; .Men; ..Retired; Children",
            "Adults; Adults > .Men; Adults > .Men > ..Retired; Children",
            id="dots",
        ),
        pytest.param("Total; >Ash; >Elm", "Total; Ash; Elm", id="an opening total is no parent"),
        pytest.param(
            "Fruit!; Apples; Grain!; Oats; Total",
            "Fruit > Apples; Grain > Oats; Total",
            id="a closing total is no child",
        ),
        pytest.param(
            "Fruit!; Apples; Total fruit; Grain!; Oats; Total grain",
            "Fruit > Apples; Fruit > Total fruit; Grain > Oats; Grain > Total grain",
            id="a section keeps its own total",
        ),
        pytest.param(
            "*Fruit!; Apples; Plums!; Pears", "Fruit > Apples; Fruit > Pears", id="an empty row is no section"
        ),
        pytest.param(
            "Men!; Age!; Young; Town!; Ash; Women!; Age!; Old",
            "Men > Age > Young; Men > Town > Ash; Women > Age > Old",
            id="sections within sections",
        ),
        pytest.param(
            "Assets!; >Cash; >Stock; Net worth",
            "Assets > Cash; Assets > Stock; Net worth",
            id="an indent ends",
        ),
    ],
)
def test_row_hierarchy(data_of, labels, expected):
    """`!` marks a row without values."""
    rows = [
        label if "{" in label else f"{label[:-1]} | |" if label[-1] == "!" else f"{label} | {n}1.5 | {n}2.5"
        for n, label in enumerate(labels.split("; "), 1)
    ]
    assert row_paths(data_of(HEAD + "\n".join(rows))) == expected.split("; ")


def test_each_column_of_a_stub_groups_the_next(data_of):
    cells = data_of("""
        #Valley | #Farm | #Ewes | #Lambs
        Ashdale | High Fold | 310 | 455
        | Beck Side | 188 | 270
        Wendmoor | Long Acre | 420 | 612
        | Moss Gate | 75 | 102
    """)
    assert cells["270"].row_labels == ("Ashdale", "Beck Side")
    assert cells["75"].row_labels == ("Wendmoor", "Moss Gate")


def test_one_unit_line_is_a_column_label_and_several_are_sections(data_of):
    start = "| #Men | #Women | #All\n| #{1x3}percent\nYoung | 1.5 | 2.5 | 3.5\nOld | 4.5 | 5.5 | 6.5\n"
    assert data_of(start)["1.5"].column_labels == ("Men", "percent")
    cells = data_of(start + "| #{1x3}number\nYoung | 11 | 12 | 13")
    assert (cells["1.5"].row_labels, cells["1.5"].column_labels) == (("percent", "Young"), ("Men",))
    assert cells["11"].row_labels == ("number", "Young")


def test_a_repeated_head_is_not_data(data_of):
    head = "Ferry | Cars | People\n"
    assert list(data_of(f"{head}Heron | 1 | 2\nSwan | 3 | 4\n{head}Tern | 5 | 6")) == list("123456")


def test_a_later_head_labels_the_rows_below_it(data_of):
    cells = data_of("""
        #Boats | #Length | #Beam
        Heron | 31.5 | 8.1
        Tern | 28.0 | 7.4
        Swan | 24.5 | 6.9
        #Piers | #Depth | #Berths
        North | 5.5 | 12
    """)
    assert (cells["8.1"].row_labels, cells["8.1"].column_labels) == (("Boats", "Heron"), ("Beam",))
    assert (cells["12"].row_labels, cells["12"].column_labels) == (("Piers", "North"), ("Berths",))


@pytest.mark.parametrize(
    "drawing",
    [
        "#Hull | Steel\n#Crew | 11\n#Berths | 24\n#Port | Eastmere",
        "Hull: | Steel\nCrew: | 11\nBerths: | 24\nPort: | Eastmere",
        "*Hull | Steel | *Crew | 11\n*Berths | 24 | *Port | Eastmere",
    ],
)
def test_keys_and_values(data_of, drawing):
    found = {
        text: (cell.row_labels[0].rstrip(":"), cell.column_labels) for text, cell in data_of(drawing).items()
    }
    assert found == {
        "Steel": ("Hull", ()),
        "11": ("Crew", ()),
        "24": ("Berths", ()),
        "Eastmere": ("Port", ()),
    }


def test_a_bare_block_of_numbers_has_no_labels(data_of):
    cells = data_of("0.12 | 0.57 | 0.91\n0.33 | 0.48 | 0.76\n0.25 | 0.64 | 0.82\n0.19 | 0.51 | 0.73")
    assert len(cells) == 12
    assert not any(cell.row_labels or cell.column_labels for cell in cells.values())


def test_signs_in_cells_of_their_own_join_their_numbers(table_of):
    table = table_of("""
        | | #{1x2}2031 | | #{1x2}2030 |
        Sales | | $ | 4,210 | | $ | 3,655 |
        Costs | | | (1,305 | ) | | (940 | )
    """)
    data = [(cell.text, cell.number, *cell.column_labels) for cell in table.cells() if cell.role == "data"]
    assert data == [
        ("$4,210", 4210, "2031"),
        ("$3,655", 3655, "2030"),
        ("(1,305)", -1305, "2031"),
        ("(940)", -940, "2030"),
    ]
    assert table.grid.column_count == 3


def test_typed_footnote_marks_leave_the_text_but_squares_and_powers_stay():
    (table,) = tablemill.extract("Isle,Area km²,Count¹\nHolm²,12.9³,10⁶\nVarra,3.1,58\n".encode())
    assert [(cell.text, cell.marks) for cell in table.cells()][1:6] == [
        ("Area km²", None), ("Count", "¹"), ("Holm", "²"), ("12.9", "³"), ("10⁶", None),
    ]  # fmt: skip


def test_a_correction_overrules_what_was_found(table_of):
    table = table_of(HEAD + "Ash | Old | 1.5\nElm | |\nOak | New | 2.5")
    roles = [Role.COLUMN_LABEL, Role.DATA, Role.SECTION, Role.DATA]
    corrected = correct_table(table, tablemill.LabelModel(), Correction(roles, stub=2))
    assert [cell.row_labels for cell in corrected.cells() if cell.role == "data"] == [
        ("Ash", "Old"),
        ("Elm", "Oak", "New"),
    ]
    with pytest.raises(tablemill.TablemillError, match="does not fit"):
        correct_table(table, tablemill.LabelModel(), Correction(roles[1:], stub=2))


@st.composite
def grids(draw):
    texts = st.sampled_from(
        ["Total", "Ash", "Elm:", "- oak", ".ash", "2020", "1.5", "7", "-", "Source: log", "1/2/2020"]
    )
    width, taken, cells = draw(st.integers(1, 6)), set(), []
    for row in range(draw(st.integers(1, 9))):
        for column in range(width):
            height, span = draw(
                st.sampled_from([(0, 0), (1, 1), (1, 1), (1, 1), (2, 1), (1, 2), (1, width - column)])
            )
            covered = {(row + r, column + c) for r in range(height) for c in range(span)}
            if covered and not covered & taken:
                taken |= covered
                cells.append(
                    GridCell(
                        row,
                        column,
                        draw(texts),
                        height,
                        span,
                        draw(st.sampled_from([0, 1, 16])),
                        draw(st.integers(0, 2)),
                    )
                )
    return Grid.from_cells(cells or [GridCell(0, 0, "Ash")])


@given(grids())
@settings(derandomize=True, max_examples=300, deadline=None)
def test_any_grid_keeps_every_cell_and_takes_its_labels_from_them(grid):
    (table,) = build_tables(Reading("html", [grid]), tablemill.LabelModel())
    cells = list(table.cells())
    assert sorted(cell.text for cell in cells) == sorted(grid.texts)
    assert (table.grid.slots() >= 0).sum() == sum(cell.row_span * cell.column_span for cell in cells)
    labels = {cell.text for cell in cells if cell.role != "data"}
    for cell in cells:
        assert {*cell.row_labels, *cell.column_labels} <= labels
        assert len(cell.canonical_row_labels) == len(cell.row_labels)
        assert len(cell.canonical_column_labels) == len(cell.column_labels)


@given(st.lists(st.lists(grids(), max_size=2), min_size=2, max_size=4))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_documents_built_together_come_out_as_they_do_alone(documents):
    def cells(tables):
        return [list(table.cells()) for table in tables]

    readings, model = [Reading("html", held) for held in documents], tablemill.LabelModel()
    alone = [cells(build_tables(reading, model)) for reading in readings]
    assert list(map(cells, build_all(readings * 10, model))) == alone * 10


def test_the_same_labels_in_another_order_are_another_row():
    (table,) = tablemill.extract(
        b"From,To,Trips,Fare,Share\nRome,Rome,739,686,432\nRome,Oslo,604,292,679\n"
        b"Oslo,Rome,759,699,538\nOslo,Oslo,147,522,191\n"
    )
    assert next(cell.row_labels for cell in table.cells() if cell.text == "604") == ("Rome", "Oslo")


def test_columns_may_be_numbered_on_from_another_page(data_of):
    cells = data_of(
        "#Ferry | #Cars | #Vans | #Men\n | (99) | (100) | (101)\nHeron | 41 | 29 | 7\nTern | 38 | 24 | 6"
    )
    assert len(cells) == 6


def test_a_repeated_head_takes_the_new_date_above_it(data_of):
    block = " | {{1x2}}31 May {}\n | Cars | Vans\nHeron | {} | 29\nTern | 38 | 24\n"
    cells = data_of(block.format(2024, 41) + block.format(2025, 47))
    assert cells["47"].column_labels == ("31 May 2025", "Cars")


def test_a_step_of_a_scale_that_has_no_values_is_no_section(data_of):
    cells = data_of("#Rate | #For | #Against\n4.75 | |\n4.50 | 4 | 1\n4.25 | |\n4.00 | 9 | 2\n3.75 | 7 | 3")
    assert row_paths(cells) == ["4.50", "4.00", "3.75"]


def test_the_last_of_several_empty_rows_is_no_section(data_of):
    cells = data_of("#Item | #Now | #Before\nFees | |\nDues | |\nLoans | 41 | 29\nRents | 38 | 24")
    assert row_paths(cells) == ["Loans", "Rents"]


def test_lost_merges_of_two_levels_are_found_beside_a_lone_column():
    head = "Port,All,Of which,,,\n,,Cars,,Vans,\n,Number,Number,Share,Number,Share\n"
    (table,) = tablemill.extract(f"{head}North,50,41,82.0,9,18.0\nSouth,40,30,75.0,10,25.0\n".encode())
    assert [cell.column_labels for cell in table.cells() if cell.text == "18.0"] == [
        ("Of which", "Vans", "Share")
    ]


def test_lists_side_by_side_have_their_own_labels_and_totals(data_of):
    cells = data_of("""
        #Earnings | #Hours | #Amount  | #Deductions      | #Amount
        Basic pay | 160    | 2,480.00 | Income tax       | 334.20
        Overtime  | 6      | 139.50   | Insurance        | 133.72
        Total pay |        | 2,619.50 | Pension          | 108.78
                  |        |          | Total deductions | 576.70
    """)
    assert [(cell.row_labels, cell.is_total) for cell in cells.values() if "." in cell.text] == [
        ((label,), label.startswith("Total"))
        for label in "Basic pay,Income tax,Overtime,Insurance,Total pay,Pension,Total deductions".split(",")
    ]


def test_words_between_like_headings_are_not_always_a_stub(data_of):
    cells = data_of(
        "#Pupil | #Score | #Grade | #Score | #Grade\nAnn | 71 | Merit | 80 | Good\nBo | 50 | Pass | 40 | Fail"
    )
    assert cells["80"].row_labels == ("Ann",)


def test_a_pivot_table_names_each_group_once():
    text = "Coast,Pier,Fares\nEast,Quay,1204\n,Mill,2310\nEast Total,,3514\n"
    text += "West,Slip,950\n,Bay,1875\nWest Total,,2825"
    (table,) = tablemill.extract(text.encode())
    assert {cell.text: cell.row_labels for cell in table.cells()}["2310"] == ("East", "Mill")


def test_the_years_of_a_pivot_table_are_in_its_head():
    head = "Sum of Fares,Column Labels,,\nRow Labels,2023,2024,Grand Total\n"
    (table,) = tablemill.extract(
        f"{head}East,300,340,640\nWest,150,175,325\nGrand Total,450,515,965".encode()
    )
    assert {cell.text: cell.period for cell in table.cells()}["340"] == "2024"


def test_many_empty_items_under_bold_sections_are_no_sections(data_of):
    items = "Rent | |\nLeasing | |\nWages | 52 | 50\nPensions | |\nFuel | 80 | 75\nDues | |\nRope | 12 | 11"
    cells = data_of(f"#Item | #Now | #Before\n*Costs | |\nOil | 41 | 40\n{items}")
    assert [cell.row_labels for cell in cells.values()][::2] == [
        ("Costs", x) for x in ("Oil", "Wages", "Fuel", "Rope")
    ]
