import io
import os
import re
import struct
import zipfile
from datetime import date
from random import Random

import openpyxl
import pytest
import xlrd
import xlsxwriter
import xlwt

import tablemill
from tablemill.core import limits
from tablemill.core.errors import DocumentError
from tablemill.core.grid import BOLD, POWER_SHIFT, SUMMED
from tablemill.linking.lists import read_names
from tablemill.readers import ReadOptions, Source, package, read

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
        (lambda: zipped({"[Content_Types].xml": "<Types/>", "visio/document.xml": "<d/>"}), "unsupported"),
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


def built(fill):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        fill(book.add_worksheet(), book.add_format)
    return data.getvalue()


def test_a_placeholder_for_a_result_is_no_number():
    def fill(sheet, style):
        sheet.write_row("A1", ["Tree", "Count", "Felled", "Double"])
        for row, tree in enumerate(["Ash", "Elm"], 1):
            sheet.write_row(row, 0, [tree, row])
            sheet.write_formula(row, 2, f"=B{row + 1}-1", None, row - 1)
            sheet.write_formula(row, 3, f"=B{row + 1}*2")

    reading = read(Source(built(fill)), ReadOptions())
    assert reading.grids[0].texts[4:] == ["Ash", "1", "0", "Elm", "2", "1"]
    assert [str(loss)[:22] for loss in reading.losses] == ["uncomputed: 2 formulas"]


EMPTY_RESULT = struct.pack("<QH", 0xFFFF000000000003, 0)  # and its flags, as xlwt writes them


@pytest.mark.parametrize(
    ("formula", "results", "shown", "lost"),
    [
        ("B2*2", [], [], 2),
        ("B2*2", [(0, 2), (0, 2)], [], 2),
        ("B2-1", [(0, 0), (0, 0)], ["0", "0"], 0),
        ("B2-1", [(0, 2), (7, 2)], ["0", "7"], 0),
        ('IF(B2>5;B2;"")', [], [], 0),
    ],
)
def test_an_xls_tells_placeholders_from_results(formula, results, shown, lost):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Trees")
    rows = [["Tree", "Count", "More"], ["Ash", 1, xlwt.Formula(formula)], ["Elm", 2, xlwt.Formula(formula)]]
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(file := io.BytesIO())
    data = file.getvalue()
    for result in results:
        data = data.replace(EMPTY_RESULT, struct.pack("<dH", *result), 1)
    reading = read(Source(data), ReadOptions())
    (grid,) = reading.grids
    assert [text for text, column in zip(grid.texts, grid.columns, strict=True) if column == 2][1:] == shown
    assert [str(loss)[:22] for loss in reading.losses] == ["uncomputed: 2 formulas"] * bool(lost)


HIDING = [["Tree", "Key", "Count"], ["Ash", 91, 1], ["Old", 92, 2], ["Older", 93, 3], ["Elm", 94, 4]]


def hiding_xlsx():
    def fill(sheet, style):
        for row, values in enumerate(HIDING):
            sheet.write_row(row, 0, values)
            sheet.set_row(row, options={"hidden": row in (2, 3)})
        sheet.set_column("B:B", options={"hidden": True})
        sheet.set_column("F:XFD", options={"hidden": True})

    return built(fill)


def hiding_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Trees")
    for row, values in enumerate(HIDING):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    sheet.row(2).hidden = sheet.row(3).hidden = sheet.col(1).hidden = True
    book.save(data := io.BytesIO())
    return data.getvalue()


def plain_ods(body, styles=""):
    names = {name: name for name in ("office", "style", "table", "text")} | {"number": "datastyle"}
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{to}:1.0"' for n, to in names.items()
    )
    content = f"""<office:document-content {spaces}>{styles}<office:spreadsheet>
        <table:table>{body}</table:table></office:spreadsheet></office:document-content>"""
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods_row(*cells, attributes=""):
    pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
    inner = "".join(
        f"<table:table-cell {own}><text:p>{text}</text:p></table:table-cell>" for text, own in pairs
    )
    return f"<table:table-row {attributes}>{inner}</table:table-row>"


def hiding_ods():
    states = ["visible", "visible", "collapse", "filter", "visible"]
    rows = (
        ods_row(*values, attributes=f'table:visibility="{state}"')
        for values, state in zip(HIDING, states, strict=True)
    )
    return plain_ods('<table:table-column/><table:table-column table:visibility="collapse"/>' + "".join(rows))


@pytest.mark.parametrize("make", [hiding_xlsx, hiding_xls, hiding_ods])
def test_hidden_rows_and_columns_are_left_out_and_counted(make):
    remarks = read(Source(make()), ReadOptions()).remarks
    assert list(map(str, remarks)) == ["hidden: 2 rows and 1 column were left out"]
    (table,) = tablemill.extract(make())
    assert [(cell.text, cell.address) for cell in table.cells()] == [
        ("Tree", "A1"), ("Count", "C1"), ("Ash", "A2"), ("1", "C2"), ("Elm", "A5"), ("4", "C5"),
    ]  # fmt: skip


def test_a_register_of_names_keeps_its_hidden_rows(tmp_path):
    (path := tmp_path / "register.xlsx").write_bytes(hiding_xlsx())
    assert read_names(path) == ["Ash", "Old", "Older", "Elm"]


def test_a_merged_heading_shows_though_its_first_column_is_hidden():
    def fill(sheet, style):
        sheet.merge_range("B1:D1", "Height")
        sheet.write_row("A2", ["Ash", 1, 2, 3])
        sheet.set_column("B:B", options={"hidden": True})

    (grid,) = read(Source(built(fill)), ReadOptions()).grids
    assert (grid.texts, grid.columns[0], grid.column_spans[0]) == (["Height", "Ash", "2", "3"], 1, 2)


@pytest.mark.parametrize(
    ("formula", "is_total"),
    [
        ("SUM(C2:C4)", True),
        ("SUM($A5:B5)", True),
        ("ROUND(SUBTOTAL(9,C2,C4),2)", True),
        ("SUBTOTAL(109,[Count])", True),
        ("SUBTOTAL(1,C2:C4)", False),  # a mean
        ("SUM(B$2:B5)", False),  # a running total
        ("SUM(C4,B5)", False),
        ("SUM(C4)", False),
        ("SUM(A5*B5)", False),
        ("SUM(C2:C4)/3", False),
        ("SUM(Other!C2:C4)", False),
    ],
)
def test_a_sum_of_its_own_row_or_column_marks_a_total(formula, is_total):
    def fill(sheet, style):
        for row, values in enumerate(HIDING):
            sheet.write_row(row, 0, values)
        sheet.write_formula("C5", formula, None, 6)

    (grid,) = read(Source(built(fill)), ReadOptions()).grids
    assert (grid.styles & SUMMED).tolist() == [0] * 14 + [SUMMED * is_total]


def test_formats_and_formulas_reach_the_facts():
    def fill(sheet, style):
        millions = style({"num_format": '$0.0,,"M"'})
        sheet.write_column("A1", ["Unit", "Mills", "Farms", "Group"])
        sheet.write_column("B1", ["Sales", 12_340_000, 2_000_000], millions)
        sheet.write_formula("B4", "SUM(B2:B3)", millions, 14_340_000)

    (table,) = tablemill.extract(built(fill))
    facts = [(cell.number, cell.value, cell.is_total) for cell in table.cells() if cell.role == "data"]
    assert facts == [(12.34, 12_340_000, False), (2, 2_000_000, False), (14.34, 14_340_000, True)]


def test_a_shared_formula_marks_every_cell_that_shares_it():
    archive = zipfile.ZipFile(io.BytesIO(saved([*HIDING[:3], ["All", "=X", "=Y"]])))
    parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"]
    sheet = sheet.replace(b"<f>X</f>", b'<f t="shared" si="0" ref="B4:C4">SUM(B2:B3)</f><v>183</v>')
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(b"<f>Y</f>", b'<f t="shared" si="0"/><v>3</v>')
    (grid,) = read(Source(zipped(parts)), ReadOptions()).grids
    assert grid.styles[-3:].tolist() == [0, SUMMED, SUMMED]


def test_ods_tells_sums_scales_and_suppressed_figures():
    styles = """<number:number-style style:name="N"><number:number number:display-factor="1000"/>
        </number:number-style><style:style style:name="k" style:data-style-name="N"/>"""
    total = 'table:style-name="k" office:value="12340" table:formula="of:=SUM([.B1:.B2])"'
    body = ods_row("Ash", ("(D)", 'office:value="0"')) + ods_row("Elm", "1") + ods_row("All", ("12", total))
    (grid,) = read(Source(plain_ods(body, styles)), ReadOptions()).grids
    assert (grid.stored[1], grid.stored[-1], grid.styles[-1]) == (None, 12.34, SUMMED | 3 << POWER_SHIFT)


def test_a_bug_of_ours_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setattr("tablemill.readers.sheets.xlsx.number_content", lambda *_: [][0])
    with pytest.raises(IndexError):
        read(Source(xlsx()), ReadOptions())


def test_an_xls_whose_sectors_are_listed_twice_is_read():
    data = bytearray(xls())
    root = 512 * (1 + struct.unpack_from("<I", data, 48)[0])
    struct.pack_into("<II", data, root + 116, 0, 512)  # its stream of small parts begins in the workbook's
    with pytest.raises(xlrd.compdoc.CompDocError):
        xlrd.open_workbook(file_contents=bytes(data), logfile=io.StringIO())
    assert read(Source(bytes(data)), ReadOptions()).grids[0].texts[0] == "Terms"


def mutated(data, random):
    """Inside a ZIP, as a checksum would catch any other change."""
    if data.startswith(b"PK") and random.random() < 0.9:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}
        (name,) = random.choices(list(parts), list(map(len, parts.values())))
        return zipped(parts | {name: mutated(parts[name], random)})
    values = [match.span(1) for match in re.finditer(rb'(?:="|>)([^"<>]+)["<]', data)]
    if values and random.random() < 0.6:
        start, end = random.choice(values)
        other = data[slice(*random.choice(values))]
        return data[:start] + random.choice([b"", b"-1", b"0", b"9" * 12, b"nan", b"x", other]) + data[end:]
    start, size = random.randrange(len(data)), random.choice([1, 1, 2, 4])
    return data[:start] + random.choice([random.randbytes(size), bytes(size), b""]) + data[start + size :]


@pytest.mark.parametrize("format", ["xlsx", "xls", "ods", "xlsb", "xml_2003"])
def test_a_mutated_workbook_is_read_or_refused_with_a_cause(writers, format):
    """Set MUTATIONS for a longer run."""
    makers = {"xlsx": xlsx, "xls": xls, "ods": ods}
    sound = makers[format]() if format in makers else getattr(writers, format)(HIDING)
    random, outcomes = Random(1), set()
    for _ in range(int(os.environ.get("MUTATIONS", 150))):
        try:
            outcomes.add(bool(read(Source(mutated(sound, random)), ReadOptions()).grids))
        except DocumentError as error:
            outcomes.add(error.cause)
    assert {True, "corrupt"} <= outcomes
