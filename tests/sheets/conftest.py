"""Writers for the workbook formats that no library at hand can write."""

import io
import struct
import zipfile
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPES = """<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
    <Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>
    </Types>"""


def _record(kind, body=b""):
    def seven_bits(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + seven_bits(number >> 7)

    return seven_bits(kind) + seven_bits(len(body)) + body


def _wide(text):
    data = text.encode("utf-16-le")
    return struct.pack("<I", len(data) // 2) + data


def _relations(*targets):
    inner = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{inner}</Relationships>'


def xlsb(rows, merges=(), top=0):
    """The records of [MS-XLSB] that a sheet needs. A tuple holds the serial number of a date."""
    sheet = _record(129) + _record(148, struct.pack("<4I", top, top + len(rows), 0, 9)) + _record(145)
    for row, values in enumerate(rows, top):
        sheet += _record(0, struct.pack("<IIH", row, 0, 300) + bytes(7))
        for column, value in enumerate(values):
            start = struct.pack("<II", column, isinstance(value, tuple))
            if isinstance(value, str):
                sheet += _record(6, start + _wide(value))
            elif value is not None:
                sheet += _record(
                    5, start + struct.pack("<d", *value if isinstance(value, tuple) else [value])
                )
    sheet += _record(146) + _record(177, struct.pack("<I", len(merges)))
    sheet += (
        b"".join(_record(176, struct.pack("<4I", *area)) for area in merges) + _record(178) + _record(130)
    )
    book = _record(131) + _record(153, bytes(12)) + _record(143)
    for state, name in enumerate(["Loans", "Workings"]):
        book += _record(156, struct.pack("<II", state, state + 1) + _wide(f"rId{state + 1}") + _wide(name))
    formats = b"".join(_record(47, struct.pack("<HH", 0, code) + bytes(12)) for code in (0, 14))
    sheets = [("worksheet", f"worksheets/sheet{number}.bin") for number in (1, 2)]
    parts = {
        "[Content_Types].xml": CONTENT_TYPES,
        "_rels/.rels": _relations(("officeDocument", "xl/workbook.bin")),
        "xl/workbook.bin": book + _record(144) + _record(157, bytes(26)) + _record(132),
        "xl/_rels/workbook.bin.rels": _relations(*sheets, ("styles", "styles.bin")),
        "xl/styles.bin": _record(278)
        + _record(617, struct.pack("<I", 2))
        + formats
        + _record(618)
        + _record(279),
        "xl/worksheets/sheet1.bin": sheet,
        "xl/worksheets/sheet2.bin": sheet,
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def xml_2003(rows, columns="", styles="", more_sheets=""):
    """A row is a list of values, or its own markup."""

    def cell(column, value):
        kind = "String" if isinstance(value, str) else "Number"
        return f'<Cell ss:Index="{column}"><Data ss:Type="{kind}">{escape(str(value))}</Data></Cell>'

    def line(row):
        return f"<Row>{''.join(cell(*each) for each in enumerate(row, 1) if each[1] is not None)}</Row>"

    body = "".join(row if isinstance(row, str) else line(row) for row in rows)
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    return f"""
        <?xml version="1.0"?><Workbook xmlns="{namespace}" xmlns:ss="{namespace}"><Styles>{styles}</Styles>
        <Worksheet ss:Name="Loans"><Table>{columns}{body}</Table></Worksheet>
        {more_sheets}</Workbook>""".encode()


@pytest.fixture(scope="session")
def writers():
    return SimpleNamespace(xlsb=xlsb, xml_2003=xml_2003)
