"""The tables of offices: prose in drawn cells, statements, page breaks, context and doubts."""

from itertools import pairwise

import pytest
from reportlab.lib.utils import simpleSplit

DUTIES = [
    ("Role", "Duties"),
    (
        "Harbour master",
        "Decides whether a boat may sail.\nKeeps the log of arrivals, and sends it to the council monthly.",
    ),
    ("Deck hand", "Before sailing:\n• Check the lines\n• Count the passengers\n• Close the ramp"),
    ("Clerk", "Sells tickets and answers the telephone.\nOrders fuel when the tank is a quarter full."),
]


def _ruled(sheet, rows, xs=(72, 190, 430), top=100, borders="rules", underlined=False):
    """Cells wrap, and a line break begins a paragraph. Returns the y below the last row."""
    y = top
    for row in rows:
        bottom = y
        for left, right, text in zip(xs, xs[1:], row, strict=False):
            baseline = y + 12
            for paragraph in text.split("\n"):
                for line in simpleSplit(paragraph, "Helvetica", 10, right - left - 10):
                    sheet.text(left + 5, baseline, line)
                    if underlined and left > xs[0]:
                        sheet.line(
                            left + 5, baseline + 1, left + 5 + sheet.canvas.stringWidth(line), baseline + 1
                        )
                    baseline += 12
                baseline += 6
            bottom = max(bottom, baseline - 12)
        for left, right in pairwise(xs):
            if borders == "rules":
                sheet.canvas.rect(left, 792 - bottom, right - left, bottom - y)
        if borders == "levels":
            sheet.line(xs[0], y, xs[-1], y)
            sheet.line(xs[0], bottom, xs[-1], bottom)
        y = bottom
    return y


def _flat(rows):
    return tuple(tuple(" ".join(text.split()) for text in row) for row in rows)


@pytest.mark.parametrize("underlined", [False, True])
@pytest.mark.parametrize("borders", ["rules", "levels"])
def test_drawn_cells_hold_paragraphs_and_lists(sheet, borders, underlined):
    sheet.prose(_ruled(sheet, DUTIES, borders=borders, underlined=underlined) + 30)
    assert sheet.rows() == [_flat(DUTIES)]
    assert sheet.tables()[0].doubts == []


def test_figures_in_rows_between_two_rules_are_rows(sheet):
    bottom = sheet.table(style="bare")
    for y in (200, 218, bottom):
        sheet.line(72, y, 432, y)
    for x in (72, 192, 272, 352, 432):
        sheet.line(x, 200, x, bottom)
    assert sheet.rows() == [sheet.ROWS]


def test_tables_side_by_side_with_heads_centred_over_short_cells(sheet):
    tables = (
        (("Hut", "Beds"), ("Ridge", "8"), ("Tarn", "14"), ("Col", "6")),
        (("Path", "Hours"), ("East", "3"), ("North", "5"), ("Old", "2")),
    )
    for left, rows in zip((60, 310), tables, strict=True):
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                x, y = left + 112 * column, 100 + 17 * row
                sheet.canvas.rect(x, 792 - y - 17, 112, 17)
                if row:
                    sheet.text(x + 4, y + 12, text)
                else:
                    sheet.text(x + 56, y + 12, text, "Helvetica-Bold", align="centre")
    assert sheet.rows() == list(tables)


def test_a_head_of_ticks_above_the_rules(sheet):
    rows = [("", "Daily", "Weekly", "Monthly", "Never")]
    for index, name in enumerate(["Bilge pump", "Life jackets", "Radio", "Flares", "Anchor chain", "Horn"]):
        rows.append((name, *("X" * (column == index % 3) for column in range(4))))
    sheet.prose(120, repeats=1)
    sheet.table(rows[:1], top=182, style="bare", width=55)
    sheet.table(rows[1:], width=55, head=False)
    assert sheet.rows() == [tuple(rows)]


LEDGER_HEAD = ("Date", "Details", "Paid out", "Paid in", "Balance")


def _transactions(count):
    payees = ["CORNER BAKERY\nLEITH", "WATER BOARD", "FERRY TICKETS\nREF 20931", "BOOK SHOP\nOBAN", "RENT"]
    for index in range(count):
        amount, credit = f"{index * 37 % 90 + 4}.{index * 7 % 90 + 10}", index % 11 == 4
        date, balance = f"{index // 3 + 1:02} Mar 24" * (index % 3 == 0), f"1,{900 - index * 13}.20"
        yield date, payees[index % 5], amount * (not credit), amount * credit, balance * (index % 3 == 2)


def _statement(sheet, rows, y, amount_last):
    for row in rows:
        lines, font = row[1].split("\n"), "Helvetica-Bold" if row == LEDGER_HEAD else "Helvetica"
        sheet.text(60, y, row[0], font, 9)
        for index, line in enumerate(lines):
            sheet.text(130, y + 12 * index, line, font, 9)
        for x, text in zip((380, 460, 540), row[2:], strict=True):
            sheet.text(x, y + 12 * (len(lines) - 1) * amount_last, text, font, 9, "right")
        if row == LEDGER_HEAD:
            sheet.line(58, y + 3, 542, y + 3)
        y += 12 * len(lines) + 2


@pytest.mark.parametrize("amount_last", [False, True])
def test_a_transaction_is_a_row_and_no_value_spreads(sheet, amount_last):
    rows = (LEDGER_HEAD, *_transactions(18))
    _statement(sheet, rows, 150, amount_last)
    assert sheet.rows() == [_flat(rows)]


def test_a_statement_goes_on_under_a_letterhead_without_its_head(sheet):
    rows = (LEDGER_HEAD, *_transactions(39))
    for part in (rows[:25], rows[25:]):
        for line, text in enumerate(["Island Savings", "4 Quay Street", "Telephone 555 0100"]):
            sheet.text(60, 80 + 12 * line, text)
        _statement(sheet, part, 170, False)
        sheet.text(60, 705, "Please check this statement, and tell us of anything that you do not recognise.")
        sheet.canvas.showPage()
    assert sheet.rows() == [_flat(rows)]


REPAIRS = [
    ("Place", "Work", "Cost"),
    ("Slipway", "Scrape and paint", "900"),
    ("Pier", "New fenders", "2,150"),
]
XS = (72, 190, 380, 450)


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_row_split_by_a_page_break_is_one(sheet, repeated):
    _ruled(sheet, [*REPAIRS, ("Waiting room and", "Replace the heater and", "640")], XS, 660)
    sheet.canvas.showPage()
    rest = [("Shed", "Mend the door", "75"), ("Crane", "Yearly test", "310")]
    _ruled(sheet, [*REPAIRS[:repeated], ("ticket office", "both benches", ""), *rest], XS, 60)
    whole = ("Waiting room and ticket office", "Replace the heater and both benches", "640")
    assert sheet.rows() == [(*REPAIRS, whole, *REPAIRS[:repeated], *rest)]


def test_a_section_row_at_the_top_of_a_page_is_its_own_row(sheet):
    _ruled(sheet, REPAIRS, XS, 680)
    sheet.canvas.showPage()
    rest = [("Buildings", "", ""), ("Shed", "Mend the door", "75"), ("Office", "New lock", "31")]
    _ruled(sheet, rest, XS, 60)
    assert sheet.rows() == [(*REPAIRS, *rest)]


def test_a_merged_label_names_its_rows_on_the_next_page(sheet):
    pages = [
        (650, [("Side", ["Berth"]), ("North", ["A", "B"]), ("South", ["C", "D"])]),
        (60, [("Side", ["Berth"]), ("", ["E", "F"]), ("West", ["G"])]),
    ]
    for y, groups in pages:
        for label, berths in groups:
            rows = [(berth, "Boats" if berth == "Berth" else str(ord(berth))) for berth in berths]
            sheet.text(76, y + 13, label, "Helvetica-Bold" if label == "Side" else "Helvetica")
            sheet.canvas.rect(72, 792 - y - 18 * len(rows), 80, 18 * len(rows))
            y = sheet.table(rows, y, 152, head=label == "Side")
        sheet.canvas.showPage()
    assert [row[:2] for row in sheet.rows()[0][-3:]] == [("South", "E"), ("South", "F"), ("West", "G")]


def test_context_is_the_headings_and_the_whole_sentence_that_leads_in(sheet):
    sheet.text(72, 100, "Operations", "Helvetica-Bold", 15)
    sheet.text(72, 124, "Fuel", "Helvetica-Bold", 11)
    sheet.text(72, 140, "Fuel cost more than in the year before.")
    sheet.text(72, 160, "Traffic", "Helvetica-Bold", 11)
    sheet.text(72, 178, "The year was a busy one. Traffic on each of the routes")
    sheet.text(72, 190, "was as follows (in thousands):")
    sheet.table()
    lead = "Traffic on each of the routes was as follows (in thousands):"
    assert sheet.tables()[0].context == ["Operations", "Traffic", lead]


def test_a_line_of_units_is_context_and_no_title(sheet):
    sheet.text(250, 170, "Statement of traffic", "Helvetica-Bold", align="centre")
    sheet.text(250, 183, "(In thousands)", "Helvetica-Bold", align="centre")
    sheet.table()
    (table,) = sheet.tables()
    assert (table.title, table.context) == (
        "Statement of traffic",
        ["Statement of traffic", "(In thousands)"],
    )


def test_context_from_the_foot_of_the_page_before(sheet):
    sheet.text(72, sheet.prose(600) + 12, "Traffic was as follows (in thousands):")
    sheet.text(300, 760, "7")
    sheet.canvas.showPage()
    sheet.table(top=72)
    assert sheet.tables()[0].context == ["Traffic was as follows (in thousands):"]


def test_a_cell_has_the_box_of_its_text(sheet):
    sheet.table()
    boxes = {cell.text: cell.box for cell in sheet.tables()[0].cells()}
    assert boxes["North Quay"] == pytest.approx((76, 223, 127, 233), abs=1)


def test_a_statement_goes_on_past_a_letterhead_that_each_page_repeats(sheet):
    rows = tuple(_transactions(40))
    for number, part in enumerate((rows[:23], rows[23:]), 1):
        for line, text in enumerate(["Island Savings", "4 Quay Street", "Oban", "Telephone 555 0100"]):
            sheet.text(60, 90 + 12 * line, text)
        sheet.table([("Holder", "Account", "Sheet"), ("Oban Ferries", "40211873", str(number))], top=145)
        _statement(sheet, (LEDGER_HEAD, *part), 225, False)
        sheet.canvas.showPage()
    (statement,) = (table for table in sheet.rows() if table[0] == LEDGER_HEAD)
    assert tuple(row for row in statement if row != LEDGER_HEAD) == _flat(rows)


@pytest.mark.parametrize(
    ("opening", "font"),
    [
        ("Statement of charters", "Helvetica-Bold"),
        ("The boats that were chartered out were as follows:", "Helvetica"),
    ],
)
def test_a_table_with_the_same_head_is_new_where_it_is_introduced(sheet, opening, font):
    sheet.text(72, 610, "Statement of traffic", "Helvetica-Bold")
    sheet.table(top=620)
    sheet.canvas.showPage()
    sheet.text(72, 50, opening, font)
    sheet.table(top=62)
    assert sheet.rows() == [sheet.ROWS] * 2


def test_totals_under_an_empty_ruled_row_stay_in_their_table(sheet):
    totals = ("Total", "951", "31,503", "4,762")
    sheet.table((*sheet.ROWS, ("",) * 4, totals))
    assert sheet.rows() == [(*sheet.ROWS, totals)]


def test_statements_keep_their_centred_heads_and_are_parted_by_a_sentence(sheet):
    y = sheet.prose(80) + 10
    for lead in (
        "Fares by route are as follows (in thousands):",
        "Tolls by route are as follows (in thousands):",
    ):
        sheet.text(60, y, lead, "Times-Roman", 9)
        sheet.text(462, y + 15, "Year Ended December 31,", "Times-Bold", 7, "centre")
        for column, year in enumerate(("2022", "2023", "2024")):
            sheet.text(375 + 87 * column, y + 27, year, "Times-Bold", 7, "centre")
            sheet.line(336 + 87 * column, y + 30, 415 + 87 * column, y + 30)
            sheet.text(336 + 87 * column, y + 41, "$", "Times-Roman", 9)
        for row, (label, *figures) in enumerate(sheet.ROWS[1:]):
            sheet.text(40, y + 41 + 13 * row, label, "Times-Roman", 9)
            for column, figure in enumerate(figures):
                sheet.text(413 + 87 * column, y + 41 + 13 * row, figure, "Times-Roman", 9, "right")
        y += 102
    firsts = [next(cell for cell in table.cells() if cell.role == "data") for table in sheet.tables()]
    assert [(cell.value, cell.period) for cell in firsts] == [(412_000, "2022-01-01/2022-12-31")] * 2


@pytest.mark.parametrize("count", [7, 13])
def test_the_only_figure_of_a_ruled_column_keeps_to_its_row(sheet, count):
    rows = (LEDGER_HEAD, *_transactions(count))
    _statement(sheet, rows, 150, False)
    for x in (56, 125, 310, 390, 470):
        sheet.line(x, 140, x, 156 + 20 * count)
    assert sheet.rows() == [_flat(rows)]


ITEMS = (
    ("Item", "Qty", "Price", "Amount"),
    ("Mooring rope", "2", "41.50", "83.00"),
    ("Fender", "4", "19.25", "77.00"),
)
TOTALS = {"Subtotal": "160.00", "VAT 20%": "32.00", "Total due": "192.00"}


@pytest.mark.parametrize("notes", [False, True])
@pytest.mark.parametrize("gap", [20, 300])
@pytest.mark.parametrize("style", ["grid", "open"])
@pytest.mark.parametrize("count", [2, 3])
def test_an_invoice_has_its_totals_and_not_the_notes_beside_them(sheet, count, style, gap, notes):
    y = sheet.table(ITEMS[:count], style=style, stub=220) + gap
    for line, (label, amount) in enumerate(TOTALS.items()):
        sheet.text(440, y + 18 * line, label, align="right")
        sheet.text(528, y + 18 * line, amount, align="right")
    for line, text in enumerate(
        ["Notes", "Please pay within thirty days,", "and quote this number."] * notes
    ):
        sheet.text(76, y - 2 + 12 * line, text)
    amounts = {rows: text for (rows, columns), text in sheet.data().items() if columns == ("Amount",)}
    assert amounts == {(row[0],): row[-1] for row in [*ITEMS[1:count], *TOTALS.items()]}


def test_a_last_row_with_total_among_its_cells_keeps_them_all(sheet):
    rows = (
        ("Pier", "Year", "Sailings"),
        ("North", "2024", "412"),
        ("South", "2025", "388"),
        ("Both", "Total", "800"),
    )
    sheet.table(rows, style="open")
    assert sheet.rows() == [rows]


PIERS = ("North Quay", "Castle Point", "Long Sands", "Outer Light", "Mill Bay", "Old Slip")


def _wide_table(sheet, further):
    """Its second page has these columns, and no stub."""
    sheet.text(72, 190, "Table 4. Fares, in thousands of euros", "Helvetica-Bold")
    rows = [("Pier", "Spring", "Summer")] + [
        (pier, str(40 + at), str(90 - at)) for at, pier in enumerate(PIERS)
    ]
    sheet.table(rows, style="open")
    sheet.canvas.showPage()
    sheet.table(further, style="open", stub=60)
    return [cell for cell in sheet.tables()[1].cells() if cell.role == "data"]


def test_further_columns_on_the_next_page_have_the_labels_and_scale_of_their_rows(sheet):
    figures = [(str(at * 37 % 90 + 5), str(20 + at)) for at in range(6)]
    cells = _wide_table(sheet, [("Autumn", "Winter"), *figures])
    assert [(cell.row_labels, cell.column_labels, cell.value) for cell in cells] == [
        ((pier,), (season,), int(text) * 1000)
        for pier, row in zip(PIERS, figures, strict=True)
        for season, text in zip(("Autumn", "Winter"), row, strict=True)
    ]


def test_a_table_of_years_on_the_next_page_keeps_its_own_labels(sheet):
    cells = _wide_table(sheet, [("Year", "Boats"), *[(str(2019 + at), str(at * 7 % 5)) for at in range(6)]])
    assert [cell.row_labels for cell in cells] == [(str(2019 + at),) for at in range(6)]


@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 9"])
def test_a_page_number_above_the_margin_does_not_part_a_table(sheet, number):
    rows = [("Ferry", "Master"), *[(pier, f"Captain of {pier}") for pier in PIERS]]
    sheet.text(300, sheet.table(rows[:5], top=560, width=200) + 40, number.format(7))
    sheet.canvas.showPage()
    sheet.table(rows[5:], top=80, width=200, head=False)
    assert sheet.rows() == [tuple(rows)]


def test_a_figure_keeps_its_column_where_a_shaded_row_lacks_some_rules(sheet):
    rows = [("Pier", "Boats", "Crew", "Total")] + [(pier, "12", "30", "42") for pier in PIERS]
    rows[3] = (PIERS[2], "", "", "(6)")
    sheet.table(rows, style="bare")
    for row in range(len(rows)):
        for x in (192, 432) if row == 3 else (192, 272, 352, 432):
            sheet.line(x, 200 + 18 * row, x, 218 + 18 * row)
    assert sheet.data()[(PIERS[2],), ("Total",)] == "(6)"


def test_a_line_of_units_under_a_table_is_its_note(sheet):
    sheet.text(72, sheet.table() + 18, "All figures in thousands.")
    assert sheet.tables()[0].notes == ["All figures in thousands."]
