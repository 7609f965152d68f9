"""Finding tables on a page, and cutting them into cells."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

STYLES = ["grid", "open", "shaded", "bare"]


@pytest.mark.parametrize("style", STYLES)
def test_a_table_amid_prose_with_its_caption_and_note(sheet, style, reader):
    sheet.prose(90)
    sheet.text(72, 190, "Table 2. Ferry traffic by route", "Helvetica-Bold")
    bottom = sheet.table(style=style)
    sheet.text(72, bottom + 12, "Source: harbour office returns for the year.", size=8)
    sheet.prose(bottom + 45)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]
    (table,) = sheet.tables(pdf_reader=reader)
    assert table.title == "Table 2. Ferry traffic by route"
    assert table.notes == ["Source: harbour office returns for the year."]
    assert table.grid.boxes == [pytest.approx((1, 76, 205, 428, 287), abs=2)]


def test_tables_of_different_styles_on_one_page(sheet):
    y = 60
    for style in STYLES:
        y = sheet.table(top=sheet.prose(y, repeats=1) + 8, style=style) + 30
    assert sheet.rows() == [sheet.ROWS] * 4


def test_captions_below_stay_with_their_own_tables(sheet):
    for number, top in ((1, 100), (2, 240)):
        sheet.text(72, sheet.table(top=top) + 16, f"Table {number}. Traffic")
    assert [table.title for table in sheet.tables()] == ["Table 1. Traffic", "Table 2. Traffic"]


def test_like_tables_with_only_space_between_them(sheet):
    for top in (100, 230, 360):
        sheet.table(top=top)
    assert sheet.rows() == [sheet.ROWS] * 3


def test_a_row_of_totals_in_its_own_box_stays_with_its_table(sheet):
    totals = ("Total", "951", "31,503", "4,762")
    sheet.table([totals], top=sheet.table() + 16, head=False)
    assert sheet.rows() == [(*sheet.ROWS, totals)]


def test_a_form_of_sparse_ticks_with_question_numbers_in_its_margin(sheet):
    factors = ["Punctuality", "Clean cabins", "Price", "Food on board", "Shelter at the quay", "Parking"]
    rows = [("", "Essential", "Useful", "Minor", "Irrelevant")]
    rows += [
        (name, *("x" * (column == index % 2 * 2) for column in range(4)))
        for index, name in enumerate(factors)
    ]
    sheet.text(
        72,
        192,
        "How much does each of the following matter to you when you choose a crossing?",
        "Helvetica-Bold",
    )
    for y in (192, *range(213, 213 + 18 * len(rows), 18)):
        sheet.text(48, y, "Q4", "Helvetica-Bold")
    sheet.table(rows)
    assert sheet.rows() == [tuple(rows)]


@pytest.mark.parametrize("head", [True, False])
def test_a_small_plain_table_alone_at_the_top_of_a_page(sheet, head):
    rows = (
        ("No", "Boat", "Port"),
        ("1", "Tern", "Ayr"),
        ("2", "Skua", "Oban"),
        ("3", "Auk", "Wick"),
        ("4", "Gull", "Leith"),
    )[not head :]
    sheet.table(rows, top=50, style="bare", stub=60, width=190, head=False)
    assert sheet.rows() == [rows]


def test_a_table_in_one_column_of_prose(sheet):
    sheet.prose(80, width=220, repeats=7)
    top = sheet.prose(80, x=316, width=220) + 10
    rows = tuple(row[:3] for row in sheet.ROWS)
    sheet.prose(sheet.table(rows, top, 316, "open", stub=80, width=70) + 26, x=316, width=220)
    assert sheet.rows() == [rows]


def test_prose_lists_and_contents_are_not_tables(sheet):
    sheet.prose(80, width=220, repeats=3)
    y = sheet.prose(80, x=316, width=220, repeats=3) + 20
    for number, item in enumerate(
        ["Book a place early.", "Arrive an hour before sailing.", "Keep dogs on a lead."]
    ):
        sheet.text(90, y + 14 * number, f"{number + 1}.")
        sheet.text(110, y + 14 * number, item)
    sheet.canvas.showPage()
    for number, title in enumerate(
        ["Introduction", "The fleet", "Routes and fares", "Accounts", "Outlook"], 1
    ):
        sheet.text(72, 100 + 16 * number, str(number))
        sheet.text(92, 100 + 16 * number, title)
        sheet.text(520, 100 + 16 * number, ". " * 60, align="right")
        sheet.text(540, 100 + 16 * number, str(number * 7 - 4), align="right")
    assert sheet.rows() == []


def _typed(sheet, lines, font):
    top = sheet.prose(80) + 24
    for number, line in enumerate(lines):
        for x, text in zip((72, 150, 240), line, strict=True):
            sheet.text(x, top + 11 * number, text, font, 9)
    sheet.prose(top + 11 * len(lines) + 24)
    return top


@pytest.mark.parametrize(("font", "tables"), [("Courier", 0), ("Times-Roman", 1)])
def test_comments_in_a_typewriter_font_are_code(sheet, font, tables):
    fares = {"ADULT": 450, "CHILD": 225, "BICYCLE": 100, "CAR": 1800, "LORRY": 5200}
    _typed(sheet, [(name, f"= {pence}", f"# one {name.lower()}") for name, pence in fares.items()], font)
    assert len(sheet.rows()) == tables


def test_counts_in_a_typewriter_font_are_a_table(sheet):
    kinds = ("cars", "vans", "bikes", "dogs", "prams")
    rows = (
        ("", "2021", "2022"),
        *((f"# of {kind}", f"{n * 311}", f"{n * 47}") for n, kind in enumerate(kinds, 3)),
    )
    top = _typed(sheet, rows, "Courier")
    for y in (top - 9, top + 3, top + 59):
        sheet.line(70, y, 270, y)
    assert len(sheet.rows()) == 1


def test_lists_side_by_side_are_not_a_table(sheet):
    top = sheet.prose(80) + 40
    lists = (
        "Wear Coat Boots Gloves/Carry Tickets Lunch Map/Leave Drones Kites Stoves/Spot Seals Terns Gannets"
    )
    for column, (title, *items) in enumerate(map(str.split, lists.split("/"))):
        sheet.text(72 + 115 * column, top, title, "Helvetica-Bold", 11)
        for line, item in enumerate(items, 1):
            sheet.text(72 + 115 * column, top + 14.3 * line, "•", size=11)
            sheet.text(88.5 + 115 * column, top + 14.3 * line, item, size=11)
    sheet.prose(top + 80)
    assert sheet.rows() == []


def test_a_bar_chart_is_not_a_table(sheet):
    for step in range(6):
        sheet.text(95, 303 - 30 * step, str(20 * step), size=8, align="right")
        sheet.line(100, 300 - 30 * step, 400, 300 - 30 * step)
    sheet.line(100, 150, 100, 300)
    for index, value in enumerate([35, 62, 48, 90, 71]):
        sheet.canvas.rect(115 + 58 * index, 492, 30, 1.5 * value, stroke=0, fill=1)
        sheet.text(130 + 58 * index, 296 - 1.5 * value, str(value), size=8, align="centre")
        sheet.text(130 + 58 * index, 312, str(2020 + index), size=8, align="centre")
    assert sheet.rows() == []


def test_wrapped_cells_without_rules(sheet):
    rows = [
        (["Vessel"], ["Work needed"], ["Cost"]),
        (
            ["Kittiwake"],
            ["Strip and repaint the hull below the", "waterline and renew both anodes"],
            ["8,400"],
        ),
        (["Lady of the", "western isles"], ["New radar"], ["3,150"]),
        (
            ["Puffin"],
            ["Overhaul the main engine, replace the", "stern gland and test the steering", "gear"],
            ["21,900"],
        ),
    ]
    y = sheet.prose(80) + 20
    for index, row in enumerate(rows):
        for x, align, lines in zip((72, 170, 420), ("left", "left", "right"), row, strict=True):
            for step, line in enumerate(lines):
                sheet.text(x, y + 12 * step, line, "Helvetica" if index else "Helvetica-Bold", align=align)
        y += 12 * max(map(len, row)) + 6
    assert sheet.rows() == [tuple(tuple(map(" ".join, row)) for row in rows)]


@pytest.mark.parametrize("underlined", [True, False])
def test_headings_span_by_a_short_rule_or_by_centring(sheet, underlined):
    sheet.line(72, 180, 432, 180)
    for x, season in ((260, "Summer"), (380, "Winter")):
        sheet.text(x, 194, season, "Helvetica-Bold", align="centre")
        if underlined:
            sheet.line(x - 48, 199, x + 50, 199)
    rows = [("Route", "Adults", "Children", "Adults", "Children")]
    rows += [
        (name, *(str(n * k) for k in (11, 13, 17, 19))) for n, (name, *_) in enumerate(sheet.ROWS[1:], 90)
    ]
    sheet.line(72, 218, 432, 218)
    bottom = sheet.table(rows, style="bare", width=60)
    sheet.line(72, bottom, 432, bottom)
    data = sheet.data()
    assert data[("North Quay",), ("Summer", "Children")] == "1170"
    assert data[("North Quay",), ("Winter", "Adults")] == "1530"


def test_a_label_spans_rows_where_a_rule_is_missing(sheet):
    rows = [
        ("Coast", "Route", "Sailings"),
        ("", "Quay", "41"),
        ("", "Point", "38"),
        ("", "Sands", "9"),
        ("", "Light", "5"),
    ]
    sheet.table(rows, style="bare")
    for x in (72, 192, 272, 352):
        sheet.line(x, 200, x, 290)
    for step in range(6):
        sheet.line(192 if step in (2, 4) else 72, 200 + 18 * step, 352, 200 + 18 * step)
    sheet.text(76, 240, "North")
    sheet.text(76, 276, "South")
    assert [row[0] for row in sheet.rows()[0]] == ["Coast", "North", "North", "South", "South"]


def test_indents_and_dot_leaders(sheet):
    rows = [
        ("", "2025", "2026"),
        ("Income", "", ""),
        ("", "910", "955"),
        ("", "120", "101"),
        ("Costs", "", ""),
        ("", "640", "702"),
    ]
    sheet.table(rows, style="open", stub=160)
    for row, label in ((2, "Fares"), (3, "Grants"), (5, "Fuel")):
        sheet.text(88, 213 + 18 * row, f"{label} {'. ' * 22}")
    data = sheet.data()
    assert data[("Income", "Grants"), ("2026",)] == "101"
    assert data[("Costs", "Fuel"), ("2025",)] == "640"


def test_a_monospaced_table_with_typed_rules(sheet):
    lines = [f"{a:<14}|{b:>9} |{c:>11} |{d:>9}" for a, b, c, d in sheet.ROWS]
    for index, line in enumerate([lines[0], "-" * len(lines[0]), *lines[1:]]):
        sheet.text(72, 200 + 12 * index, line, "Courier")
    assert sheet.rows() == [sheet.ROWS]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_table_set_sideways(sheet, degrees, reader):
    sheet.text(72, 40, "Annual report of the ferry service")
    sheet.canvas.translate(306, 396)
    sheet.canvas.rotate(degrees)
    sheet.canvas.translate(-256, -500)
    sheet.table(style="open")
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_page(sheet, degrees, reader):
    sheet.canvas.setPageRotation(degrees)
    sheet.table(top=400)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


@pytest.mark.parametrize(("degrees", "style"), [(90, "grid"), (45, "open")])
def test_vertical_and_slanted_headings(sheet, degrees, style, reader):
    sheet.table(sheet.ROWS[1:], style="grid" if style == "grid" else "bare", width=40, head=False)
    sheet.text(76, 195, "Route")
    for y in (135, 200, 272):
        sheet.line(72, y, 312, y)
    for x in (72, 192, 232, 272, 312) if style == "grid" else ():
        sheet.line(x, 135, x, 200)
    for index, heading in enumerate(sheet.ROWS[0][1:]):
        sheet.canvas.saveState()
        sheet.canvas.translate(220 + 40 * index, 596)
        sheet.canvas.rotate(degrees)
        sheet.canvas.drawString(0, 0, heading)
        sheet.canvas.restoreState()
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.integers(2, 5).flatmap(
        lambda width: st.lists(
            st.tuples(*[st.integers(0, 99_999).map("{:,}".format)] * width), min_size=3, max_size=25
        )
    ),
    st.sampled_from(STYLES),
)
def test_any_block_of_labelled_numbers_is_read_back(new_sheet, numbers, style):
    rows = (
        ("Port", *(f"Week {n}" for n in range(len(numbers[0])))),
        *((f"Berth {chr(65 + n)}", *row) for n, row in enumerate(numbers)),
    )
    sheet = new_sheet()
    sheet.table(rows, sheet.prose(80) + 15, style=style, width=65)
    assert sheet.rows() == [rows]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 25), st.integers(0, 25), st.text("ab1 ", min_size=1, max_size=14)),
        max_size=60,
    ),
    st.lists(st.tuples(*[st.integers(0, 25)] * 3, st.booleans()), max_size=20),
)
def test_scattered_text_in_a_hinted_area_is_all_kept_once(new_sheet, texts, rules):
    sheet, written = new_sheet(), {(x // 5 * 90 + y % 3 * 4, y * 7): text for x, y, text in texts}
    for (x, y), text in written.items():
        sheet.text(50 + x, 100 + y, text)
    for a, b, c, level in rules:
        sheet.line(
            *(
                (20 * a, 100 + 7 * b, 20 * c, 100 + 7 * b)
                if level
                else (20 * a, 100 + 7 * b, 20 * a, 100 + 7 * c)
            )
        )
    sheet.canvas.showPage()
    grids = [table.grid for table in sheet.tables(area=(0, 0, 612, 792))]
    assert sorted("".join(text for grid in grids for text in grid.texts).replace(" ", "")) == sorted(
        "".join(written.values()).replace(" ", "")
    )
    assert all((grid.slots() >= 0).sum() == (grid.row_spans * grid.column_spans).sum() for grid in grids)


def test_a_flow_chart_with_its_caption_is_not_a_table(sheet):
    sheet.prose(80)
    levels = [["Ticket"], ["Valid today", "Out of date"], ["Board", "Wait", "Renew", "Refund"]]
    for level, names in enumerate(levels):
        for place, name in enumerate(names):
            x, y = 300 + (place - (len(names) - 1) / 2) * 248 / len(names), 180 + 26 * level
            sheet.text(x, y, name, size=9, align="centre")
            sheet.canvas.rect(x - 30, 786 - y, 60, 18)
            sheet.line(x, y - 12, x, y - 20)
    sheet.text(220, y + 36, "Figure 2. What to do with a ticket")
    sheet.prose(y + 80)
    assert sheet.tables() == []


def test_a_table_of_one_row_keeps_its_long_label(sheet):
    label, y = "Scheduled payments — leases of harbour equipment", sheet.prose(80, x=30, width=550) + 20
    sheet.text(370, y, "Year Ended", "Times-Bold", 8)
    sheet.text(30, y + 27, label, "Times-Roman")
    for column in range(5):
        x = 250 + 55 * column
        sheet.text(x + 12, y + 13, str(2025 + column), "Times-Bold", 8)
        sheet.line(x, y + 16, x + 50, y + 16)
        sheet.text(x + 48, y + 27, f"{218.3 / (column + 1):.1f}", "Times-Roman", align="right")
    sheet.prose(y + 50, x=30, width=550)
    assert [rows for rows, _ in sheet.data()] == [(label,)] * 5
