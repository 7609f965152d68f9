"""The text that a reader sees in a PDF's cells."""

import itertools
import random
from pathlib import Path

import pytest
import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

import tablemill

TICKS = [("Route", "Cafe", "Lift"), ("North Quay", "", ""), ("Castle Point", "", ""), ("Long Sands", "", "")]


def test_text_drawn_out_of_order(sheet, reader):
    pieces, draw = [], sheet.text
    sheet.text = lambda *arguments, **settings: pieces.append((arguments, settings))
    sheet.table(style="open")
    random.Random(0).shuffle(pieces)
    for arguments, settings in pieces:
        draw(*arguments, **settings)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_overprinted_bold_is_read_once(sheet, reader):
    for shift in (0, 0.4):
        sheet.table(left=72 + shift, style="open")
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_watermarks_and_unseen_text_are_left_out(sheet, reader):
    sheet.table()
    canvas = sheet.canvas
    canvas.setFillGray(1)
    sheet.text(200, 231, "white")
    canvas.setFillGray(0.85)
    sheet.text(100, 270, "COPY", size=70)
    canvas.setFillGray(0)
    canvas.saveState()
    hidden = canvas.beginText(200, 543)
    hidden.setFont("Helvetica", 10)
    hidden.setTextRenderMode(3)
    hidden.textOut("hidden")
    canvas.drawText(hidden)
    canvas.restoreState()
    canvas.translate(150, 480)
    canvas.rotate(35)
    sheet.text(0, 792, "DRAFT", size=48)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_colourless_brackets_that_pad_a_figure_do_not_make_it_negative(sheet, reader):
    sheet.table([*sheet.ROWS[:4], ("Outer Light", "", "1,108", "12")])
    text = sheet.canvas.beginText(250, 507)
    for piece, grey in (("(", 1), ("54", 0), (")", 1)):
        text.setFillGray(grey)
        text.textOut(piece)
    sheet.canvas.drawText(text)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_white_text_on_a_dark_band_is_kept(sheet, reader):
    sheet.canvas.rect(72, 574, 360, 18, fill=1)
    sheet.canvas.setFillGray(1)
    sheet.table(sheet.ROWS[:1])
    sheet.canvas.setFillGray(0)
    sheet.table(sheet.ROWS[1:], top=218, head=False)
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_raised_marks_leave_the_text_but_powers_stay(sheet, reader):
    sheet.table(
        [("Deck", "Seats", "Berths"), ("Upper", "120", "4"), ("Area in m", "310", "8"), ("Lower", "95", "6")]
    )
    sheet.text(76 + pdfmetrics.stringWidth("Upper", "Helvetica", 10), 227.5, "a", size=6.5)
    sheet.text(76 + pdfmetrics.stringWidth("Area in m", "Helvetica", 10), 245.5, "2", size=6.5)
    sheet.text(268, 263.5, "1", size=6.5)
    (table,) = sheet.tables(pdf_reader=reader)
    cells = {cell.text: cell.marks for cell in table.cells()}
    assert (cells["Upper"], cells["Area in m²"], cells["95"]) == ("a", None, "1")


def test_ligatures_minus_signs_and_currency_set_apart(sheet, reader):
    pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    sheet.table(
        [("Item", "2025", "2026"), ("Sales", "9,100", "9,550"), ("", "", "40"), ("Tax", "12", "15")],
        style="open",
    )
    sheet.text(210, 231, "$")
    sheet.text(76, 249, "Proﬁt", "Vera")
    sheet.text(268, 249, "−75", "Vera", align="right")
    (table,) = sheet.tables(pdf_reader=reader)
    numbers = {(cell.row_labels, cell.text): cell.number for cell in table.cells()}
    assert numbers[("Profit",), "−75"] == -75
    assert numbers[("Sales",), "$9,100"] == 9100


def test_figures_on_two_lines_of_a_cell_are_not_one_number(sheet):
    rows = [
        ("Route", ["Berths"]),
        ("North Quay", ["12", "345"]),
        ("Castle Point", ["1 204"]),
        ("Long Sands", ["97"]),
        ("Outer Light", ["2 310"]),
    ]
    for index, (label, lines) in enumerate(rows):
        sheet.text(76, 213 + 30 * index, label)
        for step, line in enumerate(lines):
            sheet.text(200, 213 + 30 * index + 11 * step, line)
    sheet.canvas.grid([72, 192, 260], [592 - 30 * index for index in range(6)])
    numbers = {cell.text: cell.number for cell in sheet.tables()[0].cells()}
    assert (numbers["12 345"], numbers["1 204"]) == (None, 1204)


def test_japanese_wraps_without_a_space(sheet, reader):
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    rows = [(["港"], "便数"), (["北の桟橋から出る", "定期便"], "412"), (["城の岬"], "388")]
    for index, (lines, value) in enumerate(rows):
        for step, line in enumerate(lines):
            sheet.text(76, 213 + 30 * index + 12 * step, line, "HeiseiMin-W3")
        sheet.text(200, 213 + 30 * index, value, "HeiseiMin-W3")
    sheet.canvas.grid([72, 162, 250], [592, 562, 532, 502])
    assert sheet.rows(pdf_reader=reader) == [tuple(("".join(lines), value) for lines, value in rows)]


def test_a_right_to_left_table_begins_on_the_right(sheet, reader):
    """No font at hand has Hebrew, so a Latin font's ToUnicode map is changed to give it."""
    drawn = [("cba", "fed", "ihg"), ("12", "3.5", "cb ad"), ("40", "7.25", "ged"), ("9", "10", "hai")]
    sheet = type(sheet)(pageCompression=0)
    pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    for index, row in enumerate(drawn):
        for x, text in zip((148, 228, 348), row, strict=True):
            sheet.text(x, 213 + 18 * index, text, "Vera", align="right")
    sheet.canvas.grid([72, 152, 232, 352], [592 - 18 * index for index in range(5)])
    data = sheet.pdf()
    for latin, hebrew in zip("abcdefghi", "אבגדהוזחט", strict=True):
        data = data.replace(b"> <%04X>" % ord(latin), b"> <%04X>" % ord(hebrew))
    sheet.pdf = lambda: data
    assert sheet.rows(pdf_reader=reader)[0][:2] == (("זחט", "דהו", "אבג"), ("דא בג", "3.5", "12"))


def _ticked(sheet, reader):
    (rows,) = sheet.rows(pdf_reader=reader)
    return [row[1:] for row in rows[1:]]


def test_ticks_from_a_symbol_font(sheet, reader):
    sheet.table(TICKS)
    for row, column in ((1, 0), (2, 1), (3, 0)):
        sheet.text(250 + 80 * column, 213 + 18 * row, "✓", "ZapfDingbats")
    assert _ticked(sheet, reader) == [("✓", ""), ("", "✓"), ("✓", "")]


def test_drawn_boxes_ticks_and_crosses(sheet, reader):
    sheet.table(TICKS)
    canvas = sheet.canvas
    for y in (560, 542, 524):
        canvas.rect(250, y, 9, 9)
    canvas.lines([(250, 542, 259, 551), (250, 551, 259, 542)])
    tick = canvas.beginPath()
    tick.moveTo(330, 564)
    tick.lineTo(333, 560)
    tick.lineTo(339, 569)
    canvas.drawPath(tick)
    canvas.lines([(330, 524, 338, 532), (330, 532, 338, 524)])
    assert _ticked(sheet, reader) == [("☐", "✓"), ("☒", ""), ("☐", "✗")]


def test_filled_form_fields(sheet, reader):
    sheet.table(TICKS)
    form = sheet.canvas.acroForm
    for row, value in enumerate(["1,204", "", "36"]):
        form.textfield(value=value, x=195, y=558 - 18 * row, width=70, height=14, fontSize=9)
        form.checkbox(checked=row == 1, x=320, y=559 - 18 * row, size=11)
    sheet.canvas.showPage()
    assert _ticked(sheet, reader) == [("1,204", "☐"), ("", "☒"), ("36", "☐")]


def test_text_typed_onto_the_page(sheet, reader):
    sheet.table([*sheet.ROWS[:4], ("Outer Light", "", "1,108", "12")])
    sheet.canvas.freeTextAnnotation("54", "/Helv 10 Tf", (240, 504, 268, 518))
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def _last_label(sheet, reader, draw):
    """What is read of the label that `draw` puts at (76, 507) on the canvas."""
    sheet.table([*sheet.ROWS[:4], ("", "54", "1,108", "12")])
    sheet.canvas.setFont("Helvetica", 10)
    draw(sheet.canvas)
    (rows,) = sheet.rows(pdf_reader=reader)
    assert rows[:4] == sheet.ROWS[:4] and rows[4][1:] == ("54", "1,108", "12")
    return rows[4][0]


@pytest.mark.parametrize("spacing", [1.5, 3, 4.5])
def test_letter_spaced_text(sheet, reader, spacing):
    def draw(canvas):
        canvas.drawString(76, 507, "Outer Light", charSpace=spacing)

    assert _last_label(sheet, reader, draw) == "Outer Light"


def test_accents_drawn_apart_from_their_letters(sheet, reader):
    def draw(canvas):
        for x, text in ((76, "Ile d'H"), (104.2, "´"), (103.1, "erne")):
            canvas.drawString(x, 507, text)

    assert _last_label(sheet, reader, draw) == "Ile d'Hérne"


def test_an_underscore_drawn_as_a_rule(sheet, reader):
    def draw(canvas):
        canvas.drawString(98, 507, "outer")
        canvas.rect(121.3, 507, 3.2, 0.4, stroke=0, fill=1)
        canvas.drawString(124.7, 507, "light")

    assert _last_label(sheet, reader, draw) == "outer_light"


@pytest.mark.parametrize(("degrees", "grey"), [(30, 0.4), (30, 0.85), (0, 0.85)])
def test_a_tiled_watermark_in_the_size_of_the_text(sheet, reader, degrees, grey):
    sheet.canvas.saveState()
    sheet.canvas.setFillGray(grey)
    sheet.canvas.rotate(degrees)
    for x, y in itertools.product(range(0, 900, 70), range(-200, 800, 23)):
        sheet.text(x, y, "Staff copy", size=11)
    sheet.canvas.restoreState()
    sheet.table()
    assert sheet.rows(pdf_reader=reader) == [sheet.ROWS]


def test_a_figure_printed_over_the_end_of_a_long_label(sheet, reader):
    rows = [*sheet.ROWS[:4], ("Outer Light and the skerries beyond the bar", "54,000", "1,108", "12")]
    sheet.table(rows, style="open")
    assert sheet.rows(pdf_reader=reader) == [tuple(rows)]


SCRIPTS = {
    "hi": [("मार्ग", "स्थिति", "यात्री"), ("उत्तरी घाट", "नियमित सेवा", "412"), ("किला", "मरम्मत के लिए बंद", "38")],
    "th": [("เส้นทาง", "สถานะ", "ที่นั่ง"), ("ท่าน้ำเหนือ", "วิ่งทุกวัน", "412"), ("ป้อมเก่า", "ปิดซ่อม 2 วัน", "38")],
    "ar": [
        ("الخط", "الحالة", "الركاب"),
        ("الرصيف الشمالي", "ثلاث رحلات", "٤١٢"),
        ("القلعة", "مغلق للإصلاح", "٣٨"),
    ],
    "he": [
        ("קו", "מצב", "נוסעים"),
        ("הרציף הצפוני", "פעיל (14 הפלגות)", "412"),
        ("המצודה", "סירת Gull בלבד", "38"),
    ],
}


@pytest.mark.parametrize("language", SCRIPTS)
def test_scripts_that_join_stack_or_run_from_the_right(language):
    """A browser printed each file from a bordered HTML table of these rows, as nothing here shapes text."""
    (table,) = tablemill.extract(Path(__file__).parent / "printed" / f"{language}.pdf")
    assert list(table.grid.texts) == [text for row in SCRIPTS[language] for text in row]


@pytest.mark.parametrize("seed", range(4))
def test_each_piece_of_a_long_line_keeps_its_own_ink(sheet, seed):
    """Pieces of any length alternate between black and white, and the white ones are not read."""
    chance, shown = random.Random(seed), ""
    sheet.table([*sheet.ROWS[:4], ("", "54", "1,108", "12")], stub=300)
    text = sheet.canvas.beginText(76, 507)
    text.setFont("Helvetica", 10)
    for index in range(9):
        piece = "".join(chance.choices("ijlt", k=chance.choice([1, 2, 3, 5, 17])))
        text.setFillGray(index % 2)
        text.textOut(piece)
        shown += "" if index % 2 else piece
    sheet.canvas.drawText(text)
    assert "".join(text for row in sheet.rows()[0][4:] for text in row[:-3]).replace(" ", "") == shown
