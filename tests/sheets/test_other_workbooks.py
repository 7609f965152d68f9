"""XLSB and the XML of Excel 2003."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.core.grid import BOLD, SHADED, SUMMED
from tablemill.readers import ReadOptions, Source, read

DAY = date(2024, 3, 15)
STYLES = """
    <Style ss:ID="bold"><Font ss:Bold="1" ss:Color="#000000"/></Style>
    <Style ss:ID="head" ss:Parent="bold"><Interior ss:Color="#CCCCFF"/></Style>
    <Style ss:ID="share"><NumberFormat ss:Format="Percent"/></Style>
    <Style ss:ID="day"><NumberFormat ss:Format="d mmm yyyy"/></Style>"""
ROWS = [
    '<Row><Cell ss:Index="2" ss:MergeAcross="1" ss:StyleID="head"><Data ss:Type="String">Terms</Data></Cell>'
    '<Cell><Data ss:Type="String">Secret</Data></Cell></Row>',
    '<Row><Cell ss:HRef="https://example.org/"><ss:Data ss:Type="String" xmlns="http://www.w3.org/TR/REC-html40">'
    "Boiler<Sup>1</Sup></ss:Data></Cell>"
    '<Cell ss:StyleID="day"><Data ss:Type="DateTime">2024-03-15T00:00:00.000'
    '</Data></Cell><Cell><Data ss:Type="Number">0.075</Data></Cell></Row>',
    '<Row ss:Hidden="1"><Cell><Data ss:Type="String">Old</Data></Cell></Row>',
    '<Row><Cell ss:StyleID="bold"><Data ss:Type="String">All</Data></Cell><Cell ss:Formula="=R[-2]C"/>'
    '<Cell ss:Formula="=SUM(R[-2]C:R[-1]C)"><Data ss:Type="Number">0.075</Data></Cell></Row>',
]
COLUMNS = '<Column ss:Index="3" ss:StyleID="share"/><Column ss:Hidden="1"/>'
HIDDEN_SHEET = """<Worksheet ss:Name="Workings"><Table/><WorksheetOptions
    xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>"""


def test_the_xml_of_excel_2003_is_read_as_excel_shows_it(writers):
    reading = read(Source(writers.xml_2003(ROWS, COLUMNS, STYLES, HIDDEN_SHEET)), ReadOptions())
    (grid,) = reading.grids
    assert grid.texts == ["Terms", "Boiler", "15 Mar 2024", "7.50%", "All", "7.50%"]
    assert grid.stored == [None, None, DAY, 7.5, None, 7.5]
    assert grid.styles.tolist() == [BOLD | SHADED, 0, 0, 0, BOLD, SUMMED]
    assert (grid.column_spans[0], grid.marks[1], grid.links[1]) == (2, "1", "https://example.org/")
    assert [reason.cause for reason in reading.losses] == ["uncomputed"]
    assert list(map(str, reading.remarks)) == [
        "hidden_sheets: 1 left out",
        "hidden: 1 row and 1 column were left out",
    ]


def test_xlsb_gives_values_dates_and_merges(writers):
    rows = [[None, "Terms"], ["Boiler", (45366.0,), 0.075], ["Roof", (45366.75,), 1234.5]]
    reading = read(Source(writers.xlsb(rows, merges=[(4, 4, 1, 2)], top=4)), ReadOptions())
    (grid,) = reading.grids
    assert grid.texts == ["Terms", "Boiler", "2024-03-15", "0.075", "Roof", "2024-03-15 18:00:00", "1234.5"]
    assert grid.stored == [None, None, DAY, 0.075, None, DAY, 1234.5]
    assert (reading.format, grid.sheet, grid.column_spans[0], grid.sheet_rows[0]) == ("xlsb", "Loans", 2, 5)
    assert [reason.cause for reason in reading.remarks] == ["unformatted", "hidden_sheets"]


NAMES = st.text("abé東<&😀", min_size=1, max_size=6)
NUMBERS = st.floats(-1e12, 1e12)


@pytest.mark.parametrize("format", ["xlsb", "xml_2003"])
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(NAMES, NUMBERS, st.none() | NUMBERS), min_size=2, max_size=8))
def test_every_value_comes_back_in_its_place(writers, format, records):
    rows = [("Name", "Low", "High"), *records]
    (grid,) = read(Source(getattr(writers, format)(rows)), ReadOptions()).grids
    values = [
        text if stored is None else stored for text, stored in zip(grid.texts, grid.stored, strict=True)
    ]
    assert list(zip(grid.sheet_rows, grid.sheet_columns, values, strict=True)) == [
        (row, column, value)
        for row, cells in enumerate(rows, 1)
        for column, value in enumerate(cells, 1)
        if value is not None
    ]
