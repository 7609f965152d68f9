"""Text that is in a PDF though no reader sees it, and text that is seen as something else."""

import pytest

SECRET = "BT /F1 10 Tf 240 507 Td (999) Tj ET"  # in the empty cell
BOX = "236 503 30 14"
LAYERS = "/OCProperties << /OCGs [11 0 R 12 0 R] /D << %s >> >>"
FORM = "/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >>"


def cell_shown(sheet, reader, content="", *objects, **entries):
    """The text of a cell that has only this content."""
    rows = [*sheet.ROWS[:4], ("Outer Light", "", "1,108", "12")]
    sheet.table(rows)
    sheet.canvas.addLiteral(f"q {content} Q")
    sheet.write_by_hand(*objects, **entries)
    ((*others, (label, text, *figures)),) = sheet.rows(pdf_reader=reader)
    assert [*others, (label, "", *figures)] == rows
    return text


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (f"{SECRET} {BOX} re f", ""),
        (f"{SECRET} 1 g {BOX} re f", ""),
        (f"{BOX} re f {SECRET}", ""),
        (f"{SECRET} 14 w 236 510 m 266 510 l S", ""),
        (f"{SECRET} 236 503 m 266 503 l 268 510 l 266 517 l 236 517 l f", ""),
        (f"{SECRET} 30 0 0 14 236 503 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI", ""),
        (f"0 0 100 100 re W n {SECRET}", ""),
        (f"0 0 251 792 re W n {SECRET}", "99"),
        (f"7 Tr {SECRET}", ""),
        (f"/Clear gs {SECRET}", ""),
        (f"{SECRET} /Half gs 1 1 0 rg {BOX} re f", "999"),
        (f"{SECRET} /Multiply gs 1 1 0 rg {BOX} re f", "999"),
        (f"0.8 g {BOX} re f 0 g {SECRET}", "999"),
    ],
)
def test_only_text_that_leaves_a_mark_is_read(sheet, reader, content, shown):
    states = "/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.4 >> /Multiply << /BM /Multiply >> >>"
    assert cell_shown(sheet, reader, content, resources=states) == shown


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("0 0 m 612 0 l 612 792 l", ""),
        ("0 0 m 0 792 l 612 792 l", "999"),
        ("0 0 50 50 re 500 700 50 50 re", ""),
        (f"0 0 612 792 re {BOX} re", ""),
    ],
)
def test_a_clip_that_is_no_rectangle(sheet, path, shown):
    assert cell_shown(sheet, "pdfium", f"{path} W* n {SECRET}") == shown


@pytest.mark.parametrize(
    ("entries", "other", "shown"),
    [
        ("/OC 10 0 R", "", ""),
        ("/OC 12 0 R", "", "999"),
        ("", "<< /Subtype /Redact /Rect [230 501 270 519] >>", ""),
    ],
)
def test_typed_text_in_a_layer_or_marked_for_redaction(sheet, reader, entries, other, shown):
    typed = f"<< /Subtype /FreeText /Contents (999) /DA (/F1 9 Tf) /Rect [236 503 266 517] {entries} >>"
    catalog = "/OCProperties << /OCGs [10 0 R 12 0 R] /D << /OFF [10 0 R] >> >>"
    layers = ["<< /Type /OCG /Name (Draft) >>"] * 3
    assert cell_shown(sheet, reader, "", *layers, catalog=catalog, page=f"/Annots [{typed} {other}]") == shown


@pytest.mark.parametrize(
    ("content", "config", "shown"),
    [
        (f"/OC /Draft BDC {SECRET} EMC", "/OFF [11 0 R]", ""),
        (f"/OC /Draft BDC {SECRET} EMC", "/OFF [12 0 R]", "999"),
        (f"/OC /Draft BDC {SECRET} EMC", "/BaseState /OFF /ON [12 0 R]", ""),
        ("/Stamp Do", "/OFF [11 0 R]", ""),
        ("/Stamp Do", "/OFF [12 0 R]", "999"),
    ],
)
def test_text_in_a_layer_is_read_while_the_layer_is_on(sheet, reader, content, config, shown):
    objects = (f"{FORM} /OC 11 0 R", SECRET), "<< /Type /OCG /Name (Draft) >>", "<< /Type /OCG /Name (B) >>"
    resources = "/Properties << /Draft 11 0 R >> /XObject << /Stamp 10 0 R >>"
    assert cell_shown(sheet, reader, content, *objects, catalog=LAYERS % config, resources=resources) == shown


@pytest.mark.parametrize("entries", ["/Subtype /Redact", "/Subtype /Square /IC [0 0 0] /C [0 0 0]"])
def test_text_under_an_annotation_that_blacks_it_out(sheet, reader, entries):
    assert cell_shown(sheet, reader, SECRET, page=f"/Annots [<< /Rect [236 503 266 517] {entries} >>]") == ""


@pytest.mark.parametrize(
    ("entries", "drawn", "shown"),
    [
        ("/FT /Tx /V (0.125)", "12.5%", "12.5%"),
        ("/FT /Tx /V (8400) /AS /On", "$8,400", "$8,400"),
        ("/FT /Ch /Ff 131072 /V (b) /Opt [[(a) (Daily)] [(b) (Weekly)]]", None, "Weekly"),
        ("/FT /Tx /V (999) /F 32", "999", ""),
        ("/FT /Tx /V (999) /F 2", "999", ""),
        ("/FT /Tx /V (999) /Ff 8192", "***", ""),
    ],
)
def test_a_form_field_gives_what_it_shows(sheet, reader, entries, drawn, shown):
    look = "/AP << /N 11 0 R >>" if drawn else ""
    field = f"<< /Subtype /Widget /T (count) /Rect [200 503 268 517] /DA (/F1 9 Tf) {entries} {look} >>"
    picture = FORM.replace("612 792", "68 14"), f"BT /F1 9 Tf 2 3 Td ({drawn}) Tj ET"
    entries = {"catalog": "/AcroForm << /Fields [10 0 R] >>", "page": "/Annots [10 0 R]"}
    assert cell_shown(sheet, reader, "", field, picture, **entries) == shown


@pytest.mark.parametrize("code", ["0032", "0001", "0065", "F02D", "FFFD"])
def test_a_minus_sign_that_its_font_maps_to_another_character(sheet, reader, code):
    encoding = "/Encoding << /Differences [50 /minus] >> /ToUnicode 11 0 R"
    font = f"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman {encoding} >>"
    codes = "", f"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <32> <{code}> endbfchar"
    content = "BT /Own 10 Tf 240 507 Td (2) Tj /F1 10 Tf (0.42) Tj ET"
    assert cell_shown(sheet, reader, content, font, codes) == "−0.42"


@pytest.mark.parametrize(
    ("name", "code", "shown"), [("Wingdings3", 0x70, "▲"), ("Wingdings3", 0x71, "▼"), ("CMSY10", 0x14, "≤")]
)
def test_a_sign_from_a_font_with_codes_of_its_own(sheet, reader, name, code, shown):
    glyph = f"/FirstChar {code} /LastChar {code} /Widths [700] /Encoding << /Differences [{code} /A] >>"
    names = f"/BaseFont /{name} /FontDescriptor << /FontName /{name} /Flags 32 /FontBBox [0 -200 900 800] >>"
    font = f"<< /Type /Font /Subtype /Type1 {names} {glyph} /ToUnicode 11 0 R >>"
    pair = f"1 beginbfchar <{code:02X}> <{code:04X}> endbfchar"
    codes = "", f"1 begincodespacerange <00> <FF> endcodespacerange {pair}"
    content = f"BT /Own 10 Tf 240 507 Td <{code:02X}> Tj /F1 10 Tf (0.42) Tj ET"
    assert cell_shown(sheet, reader, content, font, codes) == f"{shown}0.42"


def test_boxes_are_in_points_whatever_the_unit_of_the_page(new_sheet, reader):
    boxes = []
    for unit in (1, 2.5):
        sheet = new_sheet()
        sheet.table()
        sheet.write_by_hand(page=f"/UserUnit {unit}")
        boxes.append(sheet.tables(pdf_reader=reader)[0].grid.boxes[0][1:])
    assert boxes[1] == pytest.approx([2.5 * side for side in boxes[0]], abs=0.3)
