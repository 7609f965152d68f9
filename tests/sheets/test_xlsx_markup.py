"""However a sheet's XML is spelt, it gives the same cells."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.core.errors import DocumentError
from tablemill.core.grid import SUMMED
from tablemill.readers import ReadOptions, Source, read
from tablemill.readers.sheets import xlsx_markup
from tests.office.files import relations, zipped

STYLES = '<styleSheet xmlns="urn:x"><cellXfs><xf/><xf numFmtId="4"/></cellXfs></styleSheet>'
NOISE = ["", "", "\r\n  ", '<!-- <row r="9"><c><v>9</v></c> -->', "<?note </sheetData> ?>"]


def cell(address, *children, **attributes):
    return "c", {"r": address, **attributes}, children


def element(tag, *children, **attributes):
    return tag, attributes, children


def inline(address, *children):
    return cell(address, element("is", *children), t="inlineStr")


RAISED = element("r", element("rPr", element("vertAlign", val="superscript")), element("t", "a"))
ROWS = [
    [
        inline("A1", element("t", "Café <row> & <c>?")),
        cell("B1", s="1"),
        cell("C1", element("v", "0"), t="s"),
    ],
    [inline("A2", element("r", element("t", "Ash")), RAISED), cell("C2", element("v", "1234.5"), s="1")],
    [
        cell("A3", element("f", 'IF(Old!A1<2,"")'), element("v", "x:y z"), t="str"),
        cell("C3", element("v", "2")),
    ],
    [cell("A4", element("v", "1"), t="b"), cell("C4", element("f", "SUM(C2:C3)"), element("v", "1236.5"))],
]
SHEET = element(
    "worksheet",
    element(
        "sheetData",
        *(element("row", *cells, r=str(row), spans="1:3") for row, cells in enumerate(ROWS, 1)),
        element("row", cell("A5", element("v", "7")), r="5", hidden="1"),
        element("row", r="6"),
    ),
    element("mergeCells", element("mergeCell", ref="A1:B1")),
    **{"xmlns": "urn:x", "xmlns:x": "urn:x", "xmlns:ns0": "urn:x"},
)


def spelt(node, chance):
    if isinstance(node, str):
        references = "".join(f"&#{ord(character)};" for character in node)
        return chance.choice([escape(node), escape(node), references, f"<![CDATA[{node}]]>"])
    tag, attributes, children = node
    start = tag = chance.choice(["", "", "x:", "ns0:"]) + tag
    for name in chance.sample(list(attributes), len(attributes)):
        start += chance.choice([' {}="{}"', ' {}="{}"', "\n{} = '{}' "]).format(name, attributes[name])
    if not children and chance.random() < 0.5:
        return f"<{start}/>"
    inner = "".join(
        spelt(child, chance) + ("" if isinstance(child, str) else chance.choice(NOISE)) for child in children
    )
    return f"<{start}>{inner}</{tag}{chance.choice(['', '', ' '])}>"


def reading_of(sheet):
    listed = '<sheets><sheet name="Trees" xmlns:r="urn:r" r:id="sheet.xml"/></sheets>'
    related = [("worksheet", "sheet.xml"), ("styles", "styles.xml"), ("sharedStrings", "strings.xml")]
    parts = {
        "xl/workbook.xml": f'<workbook xmlns="urn:x">{listed}</workbook>',
        "xl/_rels/workbook.xml.rels": relations(*related),
        "xl/styles.xml": STYLES,
        "xl/strings.xml": '<sst xmlns="urn:x"><si><t>Count</t></si></sst>',
        "xl/sheet.xml": sheet,
    }
    return read(Source(zipped(parts)), ReadOptions())


@settings(max_examples=150)
@given(
    st.randoms(use_true_random=True),
    st.sampled_from(["UTF-8", "UTF-16", "UTF-16BE", "ISO-8859-1"]),
    st.integers(1, 400),
)
def test_every_spelling_gives_the_same_cells(chance, encoding, piece):
    sheet = f'<?xml version="1.0" encoding="{encoding}"?>{spelt(SHEET, chance)}'
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xlsx_markup, "PIECE_CHARACTERS", piece)
        (grid,) = reading_of(sheet.encode(encoding)).grids
    assert grid.texts == ["Café <row> & <c>?", "Count", "Ash", "1,234.50", "x:y z", "2", "TRUE", "1236.5"]
    assert grid.sheet_rows.tolist() == [1, 1, 2, 2, 3, 3, 4, 4]
    assert grid.sheet_columns.tolist() == [1, 3] * 4
    assert (grid.column_spans[0], grid.marks[2], grid.styles[-1]) == (2, "a", SUMMED)


@pytest.mark.parametrize(
    "cells",
    [
        '<c r="A1"><v>1</v><c r="B1"><v>2</v></c>',
        '<c r="A1" s=1><v>1</v></c>',
        '<c r="A1"><v>1</c>',
        '<c r="A1"><v>1</v></c><!-- ',
    ],
)
def test_damaged_markup_is_refused(cells):
    with pytest.raises(DocumentError, match="corrupt"):
        reading_of(f'<worksheet xmlns="urn:x"><sheetData><row>{cells}</row></sheetData></worksheet>')
