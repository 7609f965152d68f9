import io
import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from reportlab.pdfgen.canvas import Canvas

from tablemill import DocumentError, PartialDocumentWarning, extract
from tablemill.core.reading import ReadOptions, Source
from tablemill.readers import read
from tests.pdf.conftest import Sheet
from tests.scans import files
from tests.scans.files import ROWS, saved, scanned, table_image, texts

pytest.importorskip("rapidocr")


def only_table(data, **options):
    (table,) = extract(data, **options)
    assert table.grid.by_ocr
    return table


@pytest.mark.parametrize(
    ("format", "style", "degrees"),
    [
        ("PNG", "grid", 0),
        ("JPEG", "open", 2.5),
        ("WEBP", "shaded", -1),
        ("PDF", "plain", 91),
        ("TIFF", "grid", 178),
        ("PNG", "open", 270),
    ],
)
def test_a_scan_is_read_however_it_lies(format, style, degrees):
    image = scanned(table_image(style=style), degrees)
    table = only_table(saved(image, format, dpi=(150, 150)))
    assert texts(table) == ROWS
    cell = next(cell for cell in table.cells() if cell.text == "9,730")
    assert (cell.number, cell.row_labels, cell.column_labels) == (9730, ("Castle Point",), ("Passengers",))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_huge_year_above_a_table_overflows_no_measure():
    table = table_image()
    page = Image.new("L", (table.width, table.height + 320), 255)
    ImageDraw.Draw(page).text((30, 10), "2024", 0, ImageFont.load_default(190))
    page.paste(table, (0, 320))
    assert texts(only_table(saved(page, dpi=(150, 150)))) == ROWS


def test_a_box_is_where_the_leaning_page_shows_its_cell():
    image, mark = table_image(), Image.new("L", table_image().size, 255)
    ImageDraw.Draw(mark).point((40 * 150 / 72, 102 * 150 / 72), 0)  # in "Outer Light"
    y, x = np.nonzero(np.asarray(mark.rotate(6, expand=True, fillcolor=255, resample=2)) < 255)
    table = only_table(saved(scanned(image, 6), dpi=(150, 150)))
    left, top, right, bottom = next(cell.box for cell in table.cells() if cell.text == "Outer Light")[-4:]
    assert left < x[0] * 72 / 150 < right and top < y[0] * 72 / 150 < bottom


def test_signs_points_and_lone_digits_survive():
    rows = (
        ("Station", "Frosts", "Lowest", "Rain"),
        ("Aldby", "7", "-3.5", "<0.1"),
        ("Brayton", "0", "-12.0", "4.25"),
        ("Corfe", "4", "0.8", "(16)"),
    )
    assert texts(only_table(saved(scanned(table_image(rows), 0.7)))) == rows


def test_a_screenshot_has_no_rules_through_its_blurred_words():
    rows = (
        ("Commemorations", "Sailings"),
        ("Summer measurements", "412"),
        ("Consumer season", "388"),
        ROWS[3][:2],
    )
    assert texts(only_table(saved(table_image(rows, "open", dpi=60)))) == rows


def test_a_typewritten_number_keeps_its_point():
    rows = (
        ("Depth", "Share", "Count"),
        ("Upper", "0.85", "14"),
        ("Middle", "1.10", "31"),
        ("Lower", "0.50", "27"),
    )
    sheet = Sheet()
    for line, row in enumerate(rows):
        sheet.text(20, 30 + 18 * line, "{:<12}{:>8}{:>10}".format(*row), "Courier", 12)
    assert texts(only_table(saved(scanned(files.drawn(sheet), 0.5)))) == rows


def test_light_print_on_a_dark_screen():
    assert texts(only_table(saved(ImageOps.invert(table_image())))) == ROWS


def test_each_page_of_a_fax_is_read():
    other = (("Crop", "Tonnes"), ("Barley", "320"), ("Wheat", "845"), ("Oats", "76"))
    first, second = (
        table_image(rows, dpi=200).point(lambda v: 255 * (v > 160), "1") for rows in (ROWS, other)
    )
    data = saved(first, "TIFF", compression="group4", save_all=True, append_images=[second], dpi=(200, 200))
    assert [(texts(table), table.grid.pages[0]) for table in extract(data)] == [(ROWS, 1), (other, 2)]


def test_a_smudged_figure_has_a_doubt_and_no_number():
    image, smudge = table_image(), (596, 122, 612, 146)  # over the 3 of 9,730
    image.paste(image.crop(smudge).filter(ImageFilter.MinFilter(5)), smudge)
    table = only_table(saved(image))
    numbers = {(cell.row_index, cell.column_index): cell.number for cell in table.cells()}
    assert (numbers[1, 2], numbers[2, 2], numbers[3, 2]) == (18250, None, 2415)
    assert table.doubts == ["ocr: the text may be misread (row 3)"]


def test_a_total_that_does_not_add_up_is_doubted():
    table = only_table(saved(table_image((*ROWS, ("Total", "951", "31,508", "4,762")))))
    assert table.doubts == ["total: it is not the sum of its parts (row 6)"]


def test_a_caption_is_read_and_the_prose_is_not_needed():
    sheet = Sheet()
    y = sheet.prose(20, 20, 360, 1)
    sheet.text(20, y + 25, "Table 4. Ferry traffic by route in the summer", "Helvetica-Bold")
    sheet.prose(sheet.table(top=y + 35, left=20, style="open") + 40, 20, 360, 1)
    table = only_table(saved(scanned(files.drawn(sheet, height=310), -0.8)))
    assert (texts(table), table.title) == (ROWS, "Table 4. Ferry traffic by route in the summer")
    assert "".join([*table.grid.context, *table.grid.notes]).isascii()


def test_a_captioned_picture_among_text():
    sheet = Sheet()
    sheet.prose(72)
    sheet.text(72, 200, "Table 2. Ferry traffic", "Helvetica-Bold")
    files.place(sheet, table_image().crop((36, 36, 800, 236)), 72, 208, 367)
    sheet.table(top=500)
    pictured, printed = sheet.tables()
    assert (texts(pictured), pictured.title) == (ROWS, "Table 2. Ferry traffic")
    assert (pictured.grid.by_ocr, printed.grid.by_ocr) == (True, False)


def test_a_hidden_text_layer_is_believed():
    rows = tuple(tuple(text.replace("412", "999") for text in row) for row in ROWS)
    sheet = Sheet()
    page = Image.new("L", (1275, 1650), 255)
    page.paste(table_image())
    files.place(sheet, page, width=612)
    sheet.canvas._code.append("3 Tr")  # invisible
    sheet.table(rows, top=20, left=20, style="plain")
    assert texts(only_table(sheet.pdf())) == texts(only_table(sheet.pdf(), ocr=False)) == rows


def test_text_that_is_drawn_as_outlines():
    pixels = np.asarray(table_image(dpi=200)) < 128
    file = io.BytesIO()
    canvas = Canvas(file, (files.WIDTH, files.HEIGHT))
    canvas.transform(0.36, 0, 0, -0.36, 0, files.HEIGHT)
    for y, row in enumerate(pixels):
        for start, end in np.flatnonzero(np.diff(row, prepend=False, append=False)).reshape(-1, 2).tolist():
            canvas.ellipse(start - 0.2, y - 0.2, end + 0.2, y + 1.2, stroke=0, fill=1)
    canvas.save()
    assert not pypdfium2.PdfDocument(file.getvalue())[0].get_textpage().count_chars()
    assert texts(only_table(file.getvalue())) == ROWS


def logo():
    image = Image.new("RGBA", (240, 80))
    ImageDraw.Draw(image).ellipse((5, 5, 75, 75), "navy")
    ImageDraw.Draw(image).text((90, 20), "Ferries", "navy", font_size=36)
    return image


@pytest.mark.parametrize("image", [logo, files.photograph, lambda: Image.new("L", (1, 1))])
def test_a_picture_with_no_print_is_passed_over(image):
    reading = read(Source(saved(image())), ReadOptions())
    assert (reading.grids, reading.losses) == ([], [])
    assert reading.remarks == [("no_text", "page 1: a picture with no print to read")]


@pytest.mark.parametrize("side", [10_000, 100_000])
def test_a_huge_image_is_refused_by_its_header(side):
    data = saved(Image.new("L", (8, 8)))  # to decode so few pixels would say "corrupt"
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(DocumentError, match="too_large: the image has more than 80 million pixels"):
        extract(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_ocr_can_be_turned_off():
    with pytest.raises(DocumentError, match="an image; OCR is turned off"):
        extract(saved(table_image()), ocr=False)
    with pytest.warns(PartialDocumentWarning, match="a scanned image; OCR is turned off"):
        assert extract(saved(table_image(), "PDF"), ocr=False) == []


TINY = files.tiny_files()


@settings(max_examples=40)
@given(st.sampled_from(TINY), st.integers(0, 10**6))
def test_a_damaged_image_is_read_or_refused_with_a_cause(data, seed):
    try:
        causes = {loss.cause for loss in read(Source(files.mutated(data, seed)), ReadOptions()).losses}
    except DocumentError as error:
        causes = {error.cause}
    assert causes <= {"corrupt", "too_large", "unsupported"}
