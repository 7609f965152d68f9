import pytest

from tablemill import DocumentError, extract
from tests.office.files import (
    FRUIT,
    frame,
    odf,
    odf_cell,
    odf_row,
    odf_style,
    odf_table,
    odp,
    pptx,
    reading_of,
    rows_of,
    shape,
    slide_cell,
    slide_table,
    unzipped,
    zipped,
)


def text_frame(text, attributes):
    return frame(f"<draw:text-box><text:p>{text}</text:p></draw:text-box>", attributes)


POWERPOINT = pptx(
    shape("Welcome", role="title"),
    shape("Source: the growers", 900)
    + slide_table(FRUIT)
    + shape("(in tonnes)", 50)
    + shape("Fruit", 60, "title"),
    slide_table(FRUIT),
    slide_table(FRUIT) + shape("Page 4", role="sldNum"),
    hidden=[3],
)
IMPRESS = odp(
    text_frame("Welcome", 'presentation:class="title"'),
    text_frame("Source: the growers", 'svg:y="12cm"')
    + frame(odf_table(FRUIT), 'svg:y="4cm"')
    + text_frame("(in tonnes)", 'svg:y="20mm"')
    + text_frame("Fruit", 'presentation:class="title" svg:y="3cm"'),
    f'<draw:page draw:style-name="unseen">{frame(odf_table(FRUIT))}</draw:page>',
    text_frame("Page 4", 'presentation:class="page-number"') + frame(odf_table(FRUIT)),
    styles=odf_style("unseen", "drawing-page", 'presentation:visibility="hidden"'),
)


@pytest.mark.parametrize("data", [POWERPOINT, IMPRESS], ids=["pptx", "odp"])
def test_a_slide_is_a_page_with_its_own_title_and_notes(data):
    first, second = extract(data)
    assert (first.title, first.context, first.notes) == (
        "Fruit",
        ["Fruit", "(in tonnes)"],
        ["Source: the growers"],
    )
    assert (second.title, second.context) == ("", [])
    assert [{cell.page for cell in table.cells()} for table in (first, second)] == [{2}, {4}]
    reading = reading_of(data, pages=(range(3, 5),))
    assert (len(reading.grids), reading.page_count) == (1, 4)
    assert list(map(str, reading.remarks)) == ["hidden: hidden slides were left out (1)"]


def test_a_damaged_slide_costs_only_itself():
    reading = reading_of(zipped(unzipped(POWERPOINT) | {"ppt/slides/slide1.xml": "<p:sld"}))
    assert (len(reading.grids), reading.losses[0].detail[:10]) == (1, "on slide 4")


def test_text_on_a_slide():
    numbered = '<a:p><a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr><a:r><a:t>{}</a:t></a:r></a:p>'.format
    marked = '<a:p><a:r><a:t>12</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>1</a:t></a:r></a:p>'
    rows = [*FRUIT, [numbered("Beck") + numbered("Hill"), marked, "3"], [slide_cell("Mill", 'gridSpan="2"')]]
    rows[-1] += [slide_cell("unseen", 'hMerge="1"'), "4"]
    (grid,) = reading_of(pptx(slide_table(rows))).grids
    assert (rows_of(grid)[3:], grid.marks[10]) == (
        [["a) Beck b) Hill", "12", "3"], ["Mill", "Mill", "4"]],
        "1",
    )


STYLES = (
    odf_style("unseen", "text", 'text:display="none"')
    + odf_style("raised", "text", 'style:text-position="super 58%"')
    + '<text:list-style style:name="letters">'
    '<text:list-level-style-number text:level="1" style:num-format="A" style:num-suffix=")"/>'
    "</text:list-style>"
)
FORM = '<office:forms><form:checkbox form:id="box" form:current-state="checked"/></office:forms>'
ITEM = "<text:list-item><text:p>Beck</text:p></text:list-item>"
LIST = '<text:list text:style-name="letters" {}>' + ITEM + "</text:list>"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('<text:p><text:span text:style-name="unseen">999</text:span>25</text:p>', "25"),
        ("<text:p>2<office:annotation><text:p>Check</text:p></office:annotation>5</text:p>", "25"),
        ('<text:p>10<text:span text:style-name="raised">6</text:span></text:p>', "10⁶"),
        ("<text:p>a<text:s/>b<text:tab/>c<text:line-break/>d</text:p>", "a b c d"),
        ('<text:p><draw:control draw:control="box"/></text:p>', "☒"),
        (f"<text:p>{frame('<draw:image/><svg:desc>Sold out</svg:desc>')}</text:p>", "Sold out"),
        ('<text:section text:display="none"><text:p>999</text:p></text:section><text:p>25</text:p>', "25"),
        (LIST.format(""), "A) Beck"),
        (LIST.format('text:continue-numbering="true"'), "B) Beck"),
    ],
)
def test_an_opendocument_cell_gives_what_is_shown(content, text):
    (grid,) = reading_of(
        odf(FORM + LIST.format("") + odf_table([*FRUIT, ["Mill", "1", content]]), STYLES)
    ).grids
    assert grid.texts[-1] == text


def test_an_opendocument_table_has_its_head_caption_notes_and_levels():
    note = "<text:note><text:note-citation>3</text:note-citation><text:note-body><text:p>Net.</text:p>"
    styles = odf_style("Table", "paragraph") + odf_style("P1", "paragraph", parent="Table")
    styles += odf_style("item", "paragraph", 'fo:margin-left="0.5cm"')
    rows = [
        f"<table:table-header-rows>{odf_row(['Crop', 'North', 'South'])}</table:table-header-rows>",
        ["Fruit", "30", "41"],
        ['<text:p text:style-name="item">Pears</text:p>', odf_cell("7", 'table:number-columns-repeated="2"')],
        ["Nuts", "8", f"<text:p>10{note}</text:note-body></text:note></text:p>"],
    ]
    deleted = (
        f"<text:tracked-changes><text:deletion>{odf_table(FRUIT)}</text:deletion></text:tracked-changes>"
    )
    caption = '<text:h text:outline-level="1">Farms</text:h><text:p text:style-name="P1">Harvest</text:p>'
    (table,) = extract(odf(deleted + caption + odf_table(rows), styles))
    assert (table.title, table.context, table.notes) == ("Harvest", ["Farms"], ["3 Net."])
    cells = {(cell.row_labels, cell.column_labels): (cell.number, cell.marks) for cell in table.cells()}
    assert (cells[("Fruit", "Pears"), ("South",)], cells[("Nuts",), ("South",)]) == ((7, None), (10, "3"))


def test_an_equation_is_given_as_it_was_typed():
    equation = "<text:p>2" + frame('<draw:object xlink:href="./Object 1"/>') + "</text:p>"
    parts = unzipped(odf(odf_table([*FRUIT, ["Mill", "1", equation]])))
    parts["Object 1/content.xml"] = (
        "<math><semantics><annotation>{1} over {2}</annotation></semantics></math>"
    )
    reading = reading_of(zipped(parts))
    assert (reading.grids[0].texts[-1], reading.remarks) == ("2{1} over {2}", [])


def test_a_table_in_a_text_box_is_found():
    boxed = f"<text:p>{frame(f'<draw:text-box>{odf_table(FRUIT)}</draw:text-box>')}</text:p>"
    assert [rows_of(grid) for grid in reading_of(odf(boxed)).grids] == [FRUIT]


def test_an_encrypted_file_is_locked():
    parts = unzipped(odf("")) | {
        "content.xml": b"\x93\x07",
        "META-INF/manifest.xml": "<m><encryption-data/></m>",
    }
    with pytest.raises(DocumentError, match="locked"):
        reading_of(zipped(parts))
