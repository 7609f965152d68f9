"""Whole files: tables over pages, options and hints, damage, and the picture of a page."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader

import tablemill
from tablemill.core.errors import DocumentError
from tablemill.readers import ReadOptions, Source, read
from tablemill.readers.pages.picture import page_image, page_pictures

HEAD = ("Berth", "Arrivals", "Tonnes")
BODY = tuple((f"Berth {n}", str(n * 37 % 500), f"{n * 7919 % 90_000:,}") for n in range(1, 46))


def _long_table(sheet, style, repeat_head):
    for number, rows in enumerate([(HEAD, *BODY[:34]), (HEAD,) * repeat_head + BODY[34:]], 1):
        sheet.text(72, 40, "Port statistics", size=8)
        sheet.table(rows, top=80, style=style, head=rows[0] == HEAD)
        sheet.text(306, 760, str(number), size=8)
        sheet.canvas.showPage()


def _three_pages(sheet):
    for number in (1, 2, 3):
        sheet.text(72, 190, f"Table {number}. Traffic")
        sheet.table()
        sheet.canvas.showPage()
    return sheet.pdf()


@pytest.mark.parametrize("style", ["grid", "bare"])
@pytest.mark.parametrize("repeat_head", [True, False])
def test_a_table_over_two_pages_is_one(sheet, style, repeat_head):
    _long_table(sheet, style, repeat_head)
    assert sheet.data() == {((row[0],), (HEAD[c],)): row[c] for row in BODY for c in (1, 2)}
    assert {c.text: c.page for c in sheet.tables()[0].cells()}.items() >= {
        "Berth 34": 1,
        "Berth 35": 2,
    }.items()


def test_a_heading_row_left_alone_at_the_foot_of_a_page(sheet):
    sheet.prose(80, repeats=16)
    sheet.table([HEAD], top=690)
    sheet.canvas.showPage()
    sheet.table(BODY[:5], top=72, head=False)
    assert sheet.rows() == [(HEAD, *BODY[:5])]


def test_a_new_caption_or_heading_row_begins_a_new_table(sheet):
    for caption, head in (
        ("Table 1. Spring", HEAD),
        ("Table 2. Autumn", HEAD),
        ("", ("Dock", "Cranes", "Staff")),
    ):
        sheet.text(72, 72, caption)
        sheet.table((head, *BODY[:34]), top=80)
        sheet.canvas.showPage()
    assert [table.title for table in sheet.tables()] == ["Table 1. Spring", "Table 2. Autumn", ""]


def test_chosen_pages(sheet):
    data = _three_pages(sheet)
    assert [table.title for table in sheet.tables(pages=(range(2, 3),))] == ["Table 2. Traffic"]
    assert read(Source(data), ReadOptions(pages=(range(7, 9),))).remarks == [
        ("no_pages", "the PDF ends at page 3")
    ]


def test_password(new_sheet, reader):
    sheet = new_sheet(encrypt="sesame")
    sheet.table()
    assert sheet.rows(password="sesame", pdf_reader=reader) == [sheet.ROWS]
    with pytest.raises(DocumentError, match="locked"):
        sheet.tables(pdf_reader=reader)


def test_an_area_hint_reads_just_that_area(sheet):
    sheet.table()
    sheet.table(top=400)
    assert sheet.rows(area=(60, 195, 275, 255)) == [tuple(row[:2] for row in sheet.ROWS[:3])]


def test_hints_of_the_first_and_last_row(sheet):
    _long_table(sheet, "bare", False)
    assert sheet.rows(first_row="berth 30", last_row="Berth 37") == [BODY[29:37]]
    assert read(Source(sheet.pdf()), ReadOptions(first_row="Zebra")).remarks[0].cause == "no_match"


def test_a_scanned_page_is_reported(sheet, reader):
    sheet.table()
    sheet.canvas.showPage()
    sheet.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 612, 792)
    sheet.canvas.showPage()
    sheet.canvas.showPage()  # a blank page is no loss
    reading = read(Source(sheet.pdf()), ReadOptions(pdf_reader=reader, ocr=False))
    assert (len(reading.grids), reading.page_count, reading.pages_without_text) == (1, 3, 1)
    assert reading.losses == [("no_text", "page 2: a scanned image; OCR is turned off")]


def _picture(sheet, top):
    sheet.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 72, 792 - top - 120, 360, 120)


@pytest.mark.parametrize("caption_at", [192, 336])
def test_a_table_in_a_picture_is_reported(sheet, reader, caption_at):
    sheet.prose(90)
    sheet.text(72, caption_at, "Table 1. Traffic")
    _picture(sheet, 200)
    sheet.text(72, 490, "Table 2. Fares")
    sheet.table(top=500)
    reading = read(Source(sheet.pdf()), ReadOptions(pdf_reader=reader, ocr=False))
    assert reading.losses == [("no_text", "page 1: a table in a picture; OCR is turned off")]
    assert ([grid.caption for grid in reading.grids], reading.pages_without_text) == (["Table 2. Fares"], 0)


@pytest.mark.parametrize(
    ("above", "at", "below"),
    [
        ("Table 1 shows the same traffic.", 192, ""),
        ("Table 1. The same traffic is drawn here.", None, ""),
        ("Table 1. Traffic", 192, "Figure 1. The harbour"),
    ],
)
def test_a_picture_near_a_mention_of_a_table_is_no_loss(sheet, above, at, below):
    next_line = sheet.prose(90)
    sheet.text(72, at or next_line, above, "Times-Roman", 11)
    _picture(sheet, (at or next_line) + 8)
    sheet.text(72, 336, below)
    assert read(Source(sheet.pdf()), ReadOptions()).losses == []


def test_a_picture_above_or_behind_a_table_is_no_loss(sheet):
    _picture(sheet, 200)
    sheet.text(72, 340, "Table 1. Traffic")
    _picture(sheet, 348)
    sheet.table(top=350)
    reading = read(Source(sheet.pdf()), ReadOptions())
    assert (len(reading.grids), reading.losses) == (1, [])


@pytest.mark.parametrize("codes", [b"<01020304050>", b"(!\"#$%&'*+;=)"])
def test_fonts_without_real_characters_are_reported(new_sheet, reader, codes):
    sheet = new_sheet(pageCompression=0)
    sheet.text(72, 100, "placeholder")
    data = sheet.pdf().replace(b"(placeholder)", codes)
    reading = read(Source(data), ReadOptions(pdf_reader=reader, ocr=False))
    assert reading.losses == [("no_text", "page 1: fonts that give no real characters; OCR is turned off")]


def test_the_time_limit_names_the_pages_not_read(sheet):
    reading = read(Source(_three_pages(sheet)), ReadOptions(seconds=0))
    assert reading.losses == [("too_slow", "pages 1-3: not read, as the time limit came first")]


def test_a_bad_page_costs_only_itself(sheet):
    data = _three_pages(sheet)
    first, second = data.split(b"/Kids [ ")[1].split(b" R ")[:2]
    reading = read(Source(data.replace(first + b" R " + second, first + b" R 0 0")), ReadOptions())
    assert [grid.caption for grid in reading.grids] == ["Table 1. Traffic", "Table 3. Traffic"]
    assert str(reading.losses[0]).startswith("corrupt: page 2")


def test_a_truncated_file_gives_its_whole_pages(sheet, reader):
    data = _three_pages(sheet)
    with pytest.warns(UserWarning, match="truncated"):
        tables = tablemill.extract(data[: data.rindex(b"endstream") - 40], pdf_reader=reader)
    assert [table.title for table in tables] == ["Table 1. Traffic", "Table 2. Traffic"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(0.01, 0.95))
def test_a_file_cut_anywhere_is_never_silently_short(new_sheet, share):
    data = _three_pages(new_sheet())
    try:
        reading = read(Source(data[: int(len(data) * share)]), ReadOptions())
    except DocumentError as error:
        assert error.cause == "corrupt"
    else:
        assert len(reading.grids) == 3 or reading.losses


def test_both_readers_see_the_same_page(sheet):
    sheet.prose(90)
    sheet.table(style="shaded")
    sheet.table(top=400)
    first, second = (
        next(page_pictures(sheet.pdf(), ReadOptions(pdf_reader=name))) for name in ("pdfium", "pdfminer")
    )
    assert [word.text for word in first.words] == [word.text for word in second.words]
    for ours, theirs in (
        ([w.box for w in first.words], [w.box for w in second.words]),
        (first.rules, second.rules),
        (first.fills, second.fills),
    ):
        assert ours
        assert [pytest.approx(box, abs=1) for box in ours] == theirs


def test_the_picture_of_a_page(sheet):
    sheet.prose(90)
    sheet.table()
    (picture,) = page_pictures(sheet.pdf(), ReadOptions())
    (region,) = picture.regions
    assert [cut[0] for cut in region.cuts[:3]] == pytest.approx([192, 272, 352], abs=1)
    assert (max(region.across), max(region.down), len(region.cells), len(picture.rules)) == (5, 4, 20, 11)
    assert {word.text for word in picture.words if word.score > 0.5} == {
        text for row in sheet.ROWS for text in row
    }
    image = Image.open(io.BytesIO(page_image(sheet.pdf(), 1, scale=2)))
    assert image.size == (1224, 1584)
    assert image.getpixel((150, 400)) < image.getpixel((150, 380)) == (255, 255, 255)
