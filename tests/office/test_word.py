import pytest

from tablemill import DocumentError, extract
from tablemill.core.formats import OLE_MAGIC
from tests.office.files import (
    FRUIT,
    cell,
    docx,
    paragraph,
    reading_of,
    row,
    rows_of,
    run,
    table,
    unzipped,
    zipped,
)

RAISED = '<w:vertAlign w:val="superscript"/>'


def style(name, inner="", kind="paragraph", called=""):
    return f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{called or name}"/>{inner}</w:style>'


def styled(name):
    return f'<w:pStyle w:val="{name}"/>'


def data_cells(data):
    (found,) = extract(data)
    return {each.text: (each.row_labels, each.column_labels) for each in found.cells() if each.role == "data"}


def last_cell(content, others=(), **parts):
    (found,) = extract(docx(table([*FRUIT, ["Beck", "1", content]]), others, **parts))
    return list(found.cells())[-1]


def test_merges_both_ways_and_a_row_that_starts_late():
    head = [
        row([cell("Orchard", '<w:vMerge w:val="restart"/>'), cell("Crates", '<w:gridSpan w:val="2"/>')]),
        row([cell("unseen", "<w:vMerge/>"), "Apples", "Pears"]),
    ]
    late = row(["77"], '<w:gridBefore w:val="2"/>')
    old_merge = row(["Beck", cell("5", '<w:hMerge w:val="restart"/>'), cell("", "<w:hMerge/>")])
    data = docx(table([*head, *FRUIT[1:], late, old_merge]))
    assert rows_of(reading_of(data).grids[0])[1:] == [*FRUIT, ["", "", "77"], ["Beck", "5", "5"]]
    assert data_cells(data)["310"] == (("Moss Gate",), ("Crates", "Pears"))


def test_a_cell_a_hair_to_the_left_of_its_heading_is_still_under_it():
    wide = '<w:gridSpan w:val="2"/>'
    rows = [["Orchard", cell("Apples", wide), "Pears"], *([a, b, cell(c, wide)] for a, b, c in FRUIT[1:])]
    assert data_cells(docx(table(rows, widths=[2000, 1000, 20, 1000])))["310"] == (("Moss Gate",), ("Pears",))


def test_rows_marked_to_repeat_are_the_head_unless_all_are():
    words = [["Colour", "Bloom"], ["Red", "Tulip"], ["Blue", "Iris"], ["White", "Lily"]]
    for marked in (1, 4):
        rows = [row(cells, "<w:tblHeader/>" * (n < marked)) for n, cells in enumerate(words)]
        assert {"Tulip", "Iris", "Lily"} <= set(found := data_cells(docx(table(rows))))
        assert marked > 1 or found["Iris"] == (("Blue",), ("Bloom",))


def test_tables_are_found_in_frames_text_boxes_and_content_controls_each_once():
    box = f"<w:txbxContent>{table(FRUIT)}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
    both += f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    control = "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    body = [
        table([[table(FRUIT) + paragraph("")]], ""),
        paragraph(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"),
        control(table([control(row(cells)) for cells in FRUIT])),
    ]
    reading = reading_of(docx(paragraph("More").join(body)))
    assert ([rows_of(grid) for grid in reading.grids], reading.rejected_count) == ([FRUIT] * 3, 1)


def test_a_table_that_only_arranges_text_is_rejected():
    prose = (
        "The growers met on Tuesday to talk about the frost, which came late this year and did much harm. "
        * 3
    )
    columns = table([[paragraph(prose) * 2, paragraph(prose) * 3]] * 2, "")
    reading = reading_of(docx(columns + paragraph("Aside") + table([["A boxed remark"]])))
    assert (reading.grids, str(reading.remarks[0])) == ([], "no_tables: only layout tables (2)")
    assert rows_of(reading_of(docx(table(FRUIT, ""))).grids[0]) == FRUIT


@pytest.mark.parametrize("is_below", [False, True])
def test_each_caption_goes_to_its_own_table(is_below):
    parts = [(paragraph(f"Harvest {year}", styled("c")), table(FRUIT)) for year in (2023, 2024)]
    body = "".join("".join(part[:: -1 if is_below else 1]) for part in parts)
    found = extract(docx(body, styles=style("c", called="caption")))
    assert [each.title for each in found] == ["Harvest 2023", "Harvest 2024"]


def test_headings_and_the_unit_line_are_context():
    styles = style("one", called="heading 1") + style("two", '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>')
    body = paragraph("Farms", styled("one")) + paragraph("Far above.") * 9 + paragraph("Fruit", styled("two"))
    body += paragraph("(in tonnes)") + paragraph("") + table(FRUIT) + paragraph("Source: the growers")
    (found,) = extract(docx(body, styles=styles))
    assert (found.context, found.notes) == (["Farms", "Fruit", "(in tonnes)"], ["Source: the growers"])


def test_footnotes_are_numbered_through_the_document_and_become_marks_and_notes():
    def reference(name):
        return f'<w:r><w:footnoteReference w:id="{name}"/></w:r>'

    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(f"About {n}.")}</w:footnote>' for n in (7, 8))
    body = paragraph(run("Earlier") + reference(8)) + table([*FRUIT, ["Beck", "1", run("10") + reference(7)]])
    (found,) = extract(docx(body, footnotes=notes))
    last = list(found.cells())[-1]
    assert (last.text, last.number, last.marks, found.notes) == ("10", 10, "2", ["2 About 7."])


def test_list_numbers_count_on_and_restart():
    level = (
        '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'.format
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{level(0, "decimal", "%1.")}'
    numbering += f"{level(1, 'lowerRoman', '%1(%2)')}</w:abstractNum>"
    instance = '<w:num w:numId="{}"><w:abstractNumId w:val="0"/>{}</w:num>'.format
    numbering += instance(1, "") + instance(
        2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    )

    def item(text, depth, number=1):
        return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>')

    items = [item("", 0), item("Ash", 1), item("Elm", 1), item("Oak", 0), item("Yew", 1), item("Box", 0, 2)]
    (grid,) = reading_of(
        docx(item("Before", 0) + table([[each, "5"] for each in items]), numbering=numbering)
    ).grids
    assert grid.texts[::2] == ["2.", "2(i) Ash", "2(ii) Elm", "3. Oak", "3(i) Yew", "9. Box"]


def field(instruction, result="", data=""):
    step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return (
        step("begin", f"<w:ffData>{data}</w:ffData>") + code + step("separate", "") + result + step("end", "")
    )


CHOICES = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/></w:ddList>'
HALF = "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>"


@pytest.mark.parametrize(
    ("content", "text", "number"),
    [
        (f"<w:del><w:r><w:delText>19</w:delText></w:r></w:del><w:ins>{run('25')}</w:ins>", "25", 25),
        (f"<w:moveFrom>{run('19')}</w:moveFrom>{run('2')}{run('5', '<w:b/>')}", "25", 25),
        (run("999", "<w:vanish/>") + run("25", '<w:vanish w:val="0"/>'), "25", 25),
        (run("19", "<w:strike/>") + run("25"), "25", 25),
        (field("=SUM(ABOVE)", run("450")), "450", 450),
        (
            field("FORMCHECKBOX", data='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
            "☒",
            None,
        ),
        (field("FORMCHECKBOX", data='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐", None),
        (field("FORMDROPDOWN", data=CHOICES), "No", None),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "✓", None),
        (run("P", '<w:rFonts w:ascii="Wingdings 2"/>'), "✓", None),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/><w:t>4</w:t></w:r>', "−4", -4),
        ("<w:r><w:noBreakHyphen/><w:t>4</w:t></w:r>", "-4", -4),
        ("<w:r><w:t>12</w:t><w:br/><w:t>345</w:t></w:r>", "12 345", None),
        (paragraph("12") + paragraph("345"), "12 345", None),
        (run("10") + run("6", RAISED), "10⁶", None),
        (run("12") + run("a", RAISED), "12", 12),
        (HALF, "1/2", None),
        (run("<td>none</table>&amp;", "<w:caps/>"), "<TD>NONE</TABLE>&AMP;", None),
    ],
)
def test_a_cell_gives_what_word_shows(content, text, number):
    assert (last_cell(content).text, last_cell(content).number) == (text, number)


def test_links():
    address = "https://fruit.example/pears"
    linked = f'<w:hyperlink r:id="{address}">{run("Comice")}</w:hyperlink>'
    assert last_cell(linked, [("hyperlink", address, "")]).link == address
    assert last_cell(field(f'HYPERLINK "{address}"', run("Comice"))).link == address


def test_deleted_and_hidden_rows_are_left_out_and_counted():
    rows = [*FRUIT, row(["Gone", "1", "2"], "<w:del/>"), row(["Unseen", "3", "4"], "<w:hidden/>")]
    reading = reading_of(docx(table(rows)))
    assert rows_of(reading.grids[0]) == FRUIT
    assert [remark.cause for remark in reading.remarks] == ["hidden", "tracked_changes"]


@pytest.mark.parametrize(
    ("parent", "item"),
    [("<w:rPr><w:b/></w:rPr>", ""), ("", '<w:pPr><w:ind w:left="280"/></w:pPr>')],
    ids=["bold", "indent"],
)
def test_bold_and_indent_come_through_styles(parent, item):
    styles = style("base", parent) + style("group", '<w:basedOn w:val="base"/>') + style("item", item)
    names = [("Fruit", "group", 30), ("Apples", "item", 12), ("Pears", "item", 17), ("Nuts", "group", 8)]
    rows = [["Crop", "Tonnes"], *([paragraph(text, styled(name)), str(n)] for text, name, n in names)]
    found = data_cells(docx(table(rows), styles=styles))
    assert (found["17"][0], found["8"][0]) == (("Fruit", "Pears"), ("Nuts",))


def test_a_table_style_sets_the_first_row_apart_only_if_the_table_lets_it():
    styles = style("t", '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>', "table")
    for look, emphasised in (('w:firstRow="1"', 3), ('w:val="0420"', 3), ('w:val="0400"', 0)):
        data = docx(table(FRUIT, f'<w:tblStyle w:val="t"/><w:tblLook {look}/>'), styles=styles)
        assert list(reading_of(data).grids[0].styles > 0) == [True] * emphasised + [False] * (9 - emphasised)


def test_the_language_of_the_text_settles_the_decimal_mark():
    rows = [["Sorte", "Preis"], ["Apfel", "1,659"], ["Birne", "1,729"]]
    styles = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="de-DE"/></w:rPr></w:rPrDefault></w:docDefaults>'
    )
    (found,) = extract(docx(table(rows), styles=styles))
    assert list(found.cells())[-1].number == 1.729


def test_a_strict_file_is_read_as_any_other():
    old, new = b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
    data = docx(table([[cell("Crates", '<w:gridSpan w:val="3"/>')], *FRUIT]))
    strict = zipped({name: part.replace(old, new) for name, part in unzipped(data).items()})
    assert rows_of(reading_of(strict).grids[0]) == [["Crates"] * 3, *FRUIT]


def test_an_imported_page_is_read_and_any_other_import_is_a_loss():
    page = "<table>" + "".join("<tr><td>" + "<td>".join(cells) for cells in FRUIT) + "</table>"
    others = [("aFChunk", "page.html", page), ("aFChunk", "letter.rtf", r"{\rtf1}")]
    reading = reading_of(docx('<w:altChunk r:id="page.html"/><w:altChunk r:id="letter.rtf"/>', others))
    assert (rows_of(reading.grids[0]), reading.losses[0].cause) == (FRUIT, "unsupported")


def compound_file(stream):
    """An OLE file of one empty stream: a header, the table of sectors, and the directory."""
    end, free = b"\xfe\xff\xff\xff", b"\xff" * 4
    header = OLE_MAGIC + bytes(16) + b"\x3e\0\3\0\xfe\xff\x09\0\6\0" + bytes(10) + b"\1\0\0\0" * 2 + bytes(4)
    header += b"\0\x10\0\0" + (end + bytes(4)) * 2 + bytes(4)

    def entry(name, kind, child):
        written = (name + "\0").encode("utf-16-le")
        fields = written.ljust(64, b"\0") + bytes([len(written), 0, kind, 1]) + free * 2 + child
        return (fields + bytes(36) + end).ljust(128, b"\0")

    directory = entry("Root Entry", 5, b"\1\0\0\0") + entry(stream, 2, free)
    return (
        header.ljust(512, b"\xff")
        + (b"\xfd\xff\xff\xff" + end).ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
    )


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (compound_file("WordDocument"), r"old \.doc file; save it as \.docx"),
        (compound_file("PowerPoint Document"), r"old \.ppt file; save it as \.pptx"),
        (b"{\\rtf1 a,b\\par\n1,2\\par\n3,4}", r"old \.rtf file; save it as \.docx"),
        (compound_file("EncryptedPackage"), "locked"),
    ],
    ids=["doc", "ppt", "rtf", "encrypted"],
)
def test_a_file_that_cannot_be_read_says_what_to_do(data, advice):
    with pytest.raises(DocumentError, match=advice):
        reading_of(data)
