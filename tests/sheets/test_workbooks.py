import io
import zipfile
from datetime import date

import openpyxl
import pytest
import xlsxwriter
import xlwt

import tablemill
from tablemill.core import limits
from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD
from tablemill.readers import ReadOptions, Source, read
from tablemill.readers.sheets import package

DAY = date(2024, 3, 15)


def xlsx(**options):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, options) as book:
        sheet, style = book.add_worksheet("Loans"), book.add_format
        sheet.merge_range("B1:C1", "Terms", style({"bold": True}))
        sheet.write_rich_string("A2", "Boiler", style({"font_script": 1}), "1", style({"indent": 1}))
        sheet.write("B2", DAY, style({"num_format": "d mmm yyyy"}))
        sheet.write_formula("C2", "=3/40", style({"num_format": "0.0%"}), 0.075)
        sheet.write_url("A3", "https://example.org/roof", style(), "Roof")
        sheet.write_formula("B3", "=#REF!", None, "#REF!")
        sheet.write("C3", 1234.5678, style({"num_format": "#,##0"}))
        sheet.set_row(2, options={"hidden": True})
        sheet.write_blank("XFD1048576", None, style({"bold": True}))
        workings = book.add_worksheet("Workings")
        workings.write_row("A1", ["Secret", 1])
        workings.hide()
    return data.getvalue()


def xls():
    book, style = xlwt.Workbook(), xlwt.easyxf
    sheet = book.add_sheet("Loans")
    sheet.write_merge(0, 0, 1, 2, "Terms", style("font: bold on"))
    raised = xlwt.easyfont("escapement superscript")
    sheet.write_rich_text(1, 0, ["Boiler", ("1", raised)], style("align: horz left, indent 1"))
    sheet.write(1, 1, DAY, style(num_format_str="d mmm yyyy"))
    sheet.write(1, 2, 0.075, style(num_format_str="0.0%"))
    sheet.write(2, 0, "Roof")
    sheet.row(2).set_cell_error(1, "#REF!")
    sheet.write(2, 2, 1234.5678, style(num_format_str="#,##0"))
    book.add_sheet("Workings").visibility = 1
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def ods(more_rows=""):
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    def style(name, properties):
        return f'<style:style style:name="{name}"><style:properties {properties}/></style:style>'

    names = ("office", "style", "table", "text", "fo")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        {style("bold", 'fo:font-weight="bold"')}{style("inset", 'fo:margin-left="0.32cm"')}
        {style("up", 'style:text-position="super 58%"')}{style("hidden", 'table:display="false"')}
        </office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Loans">
        <table:table-row><table:table-cell/>
        {cell("Terms", 'table:style-name="bold" table:number-columns-spanned="2"')}</table:table-row>
        <table:table-row>
        {cell('Boiler<text:span text:style-name="up">1</text:span>', 'table:style-name="inset"')}
        {cell("15 Mar 2024", 'office:date-value="2024-03-15"')}{cell("7.5%", 'office:value="0.075"')}
        </table:table-row>
        <table:table-row>
        {cell("Roof")}{cell("#REF!")}{cell("1,235", 'office:value="1234.5678"')}</table:table-row>
        <table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row>{more_rows}
        </table:table><table:table table:name="Workings" table:style-name="hidden"/>
        </office:spreadsheet></office:body></office:document-content>"""
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(*sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("make", [xlsx, lambda: xlsx(date_1904=True), xls, ods])
def test_every_format_gives_the_same_grid(make):
    reading = read(Source(make()), ReadOptions())
    (grid,) = reading.grids
    assert grid.texts == ["Terms", "Boiler", "15 Mar 2024", "7.5%", "Roof", "#REF!", "1,235"]
    assert grid.stored == [None, None, DAY, 7.5, None, None, 1234.5678]
    assert (grid.sheet, grid.row_count, grid.column_count) == ("Loans", 3, 3)
    assert (grid.column_spans[0], grid.styles[0] & BOLD, grid.marks[1]) == (2, BOLD, "1")
    assert grid.indents[1] > grid.indents[4] == 0
    assert (reading.remarks, reading.losses) == ([("hidden_sheets", "1 left out")], [])


def test_links_reach_the_table():
    (table,) = tablemill.extract(xlsx())
    assert {cell.text: cell.link for cell in table.cells() if cell.link} == {
        "Roof": "https://example.org/roof"
    }


def test_a_raised_power_is_no_footnote_mark():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet, raised = book.add_worksheet(), book.add_format({"font_script": 1})
        sheet.write_column("A1", ["Lake", "Tarn"])
        sheet.write_rich_string("B1", "Area, m", raised, "2")
        sheet.write_rich_string("B2", "10", raised, "6")
    (table,) = tablemill.extract(data.getvalue())
    assert table.grid.texts == ["Lake", "Area, m2", "Tarn", "10⁶"]


def test_a_formula_without_a_result_is_reported():
    with pytest.warns(UserWarning, match="1 formulas have no stored result"):
        tablemill.extract(saved([["Tree", "Count"], ["Ash", 1], ["Elm", "=B2+1"]]))


@pytest.mark.parametrize(
    ("sound", "damaged"), [(b"</sheetData>", b""), (b'<row r="2"', b'<row r="2000000000"')]
)
def test_a_damaged_sheet_costs_only_itself(sound, damaged):
    rows = [["Tree", "Count"], ["Ash", 1]]
    archive = zipfile.ZipFile(io.BytesIO(saved(rows, rows)))
    parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(sound, damaged)
    reading = read(Source(zipped(parts)), ReadOptions())
    assert len(reading.grids) == len(reading.losses) == 1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: xlsx()[:2000], "corrupt"),
        (lambda: xls()[:2000], "corrupt"),
        (
            lambda: zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>"}),
            "unsupported",
        ),
        (
            lambda: ods(
                '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
                'table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell></table:table-row>'
            ),
            "too_large",
        ),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(DocumentError) as error:
        tablemill.extract(make())
    assert error.value.cause == cause


@pytest.mark.parametrize(("module", "limit"), [(package, "MAX_UNPACKED_BYTES"), (limits, "MAX_SLOTS")])
def test_a_workbook_past_a_limit_is_refused_whole(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(DocumentError, match="too_large"):
        tablemill.extract(xlsx())


def test_a_percent_sign_that_is_only_a_literal_does_not_scale_an_ods_number():
    value = 'office:value-type="float" office:value="7"'
    cell = f"<table:table-cell {value}><text:p>7%</text:p></table:table-cell>"
    *_, table = tablemill.extract(ods(f"<table:table-row>{cell * 3}</table:table-row>"))
    assert list(table.cells())[-1].number == 7
