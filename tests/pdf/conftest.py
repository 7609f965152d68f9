"""PDFs made on the spot with reportlab."""

import io

import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

import tablemill

PROSE = (
    "The ferry service ran on most days of the year, although winter gales kept the smaller boat in port "
    "for nearly three weeks. Passenger numbers rose in every season, and the council has agreed to look "
    "again at the timetable before the spring. "
)


class Sheet:
    """A canvas measured from the top left corner."""

    ROWS = (
        ("Route", "Sailings", "Passengers", "Vehicles"),
        ("North Quay", "412", "18,250", "3,104"),
        ("Castle Point", "388", "9,730", "1,266"),
        ("Long Sands", "97", "2,415", "380"),
        ("Outer Light", "54", "1,108", "12"),
    )

    def __init__(self, **settings):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, (612, 792), **settings)

    def text(self, x, y, text, font="Helvetica", size=10, align="left"):
        self.canvas.setFont(font, size)
        method = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, method)(x, 792 - y, text)

    def line(self, x0, y0, x1, y1):
        self.canvas.setLineWidth(0.5)
        self.canvas.line(x0, 792 - y0, x1, 792 - y1)

    def prose(self, y, x=72, width=460, repeats=2):
        for line in simpleSplit(PROSE * repeats, "Times-Roman", 11, width):
            self.text(x, y, line, "Times-Roman", 11)
            y += 13.5
        return y

    def table(self, rows=ROWS, top=200, left=72, style="grid", stub=120, width=80, head=True):
        """Rows are 18 points high. Returns the y below the last."""
        xs = [left] + [left + stub + width * column for column in range(len(rows[0]))]
        bottom = top + 18 * len(rows)
        for index, row in enumerate(rows):
            y, font = top + 18 * index, "Helvetica-Bold" if head and not index else "Helvetica"
            if style == "shaded" and index % 2 == 0:
                self.canvas.setFillGray(0.85)
                self.canvas.rect(left, 792 - y - 18, xs[-1] - left, 18, stroke=0, fill=1)
                self.canvas.setFillGray(0)
            if style == "grid" or (style == "open" and index < 2):
                self.line(left, y, xs[-1], y)
            self.text(left + 4, y + 13, row[0], font)
            for x, text in zip(xs[2:], row[1:], strict=True):
                self.text(x - 4, y + 13, text, font, align="right")
        if style in ("grid", "open"):
            self.line(left, bottom, xs[-1], bottom)
        for x in xs if style == "grid" else ():
            self.line(x, top, x, bottom)
        return bottom

    def pdf(self):
        if not self.file.tell():
            self.canvas.save()
        return self.file.getvalue()

    def write_by_hand(self, *objects, catalog="", page="", resources="", contents=()):
        """Write the file without reportlab, to give it entries that reportlab has no words for.

        `objects` are numbered from 10, and pages from 100. Each is its text, or a stream's entries and data.
        The pages are the `contents`, or else what has been drawn. Its fonts are Helvetica and the bold one.
        """
        contents = contents or [self.canvas.getCurrentPageContent()]
        pages = range(100, 100 + len(contents))
        fonts = "/F1 3 0 R /F2 4 0 R /Own 10 0 R"
        numbered = {
            1: f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
            2: f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{n} 0 R' for n in pages)}] >>",
            3: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
            4: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold /Encoding /WinAnsiEncoding >>",
            **dict(enumerate(objects, 10)),
        }
        for number, content in zip(pages, contents, strict=True):
            numbered[number + 100] = "", content
            numbered[number] = (
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {number + 100} 0 R {page}"
                f" /StructParents {number - 100} /Resources << /Font << {fonts} >> {resources} >> >>"
            )
        data, index = "%PDF-1.7\n", "xref\n0 1\n0000000000 65535 f \n"
        for number, body in sorted(numbered.items()):
            if not isinstance(body, str):
                body = f"<< {body[0]} /Length {len(body[1])} >>\nstream\n{body[1]}\nendstream"
            index += f"{number} 1\n{len(data):010} 00000 n \n"
            data += f"{number} 0 obj\n{body}\nendobj\n"
        trailer = f"trailer\n<< /Root 1 0 R /Size {max(numbered) + 1} >>\nstartxref\n{len(data)}\n%%EOF\n"
        self.file.write((data + index + trailer).encode("latin-1"))

    def tables(self, **options):
        return tablemill.extract(self.pdf(), **options)

    def rows(self, **options):
        """Each table's texts by row, with "" for an empty slot."""
        return [
            tuple(
                tuple(table.grid.texts[cell] if cell >= 0 else "" for cell in row)
                for row in table.grid.slots()
            )
            for table in self.tables(**options)
        ]

    def data(self, **options):
        """The only table's data, by row labels and column labels."""
        (table,) = self.tables(**options)
        return {(c.row_labels, c.column_labels): c.text for c in table.cells() if c.role == "data"}


@pytest.fixture
def sheet():
    return Sheet()


@pytest.fixture(scope="session")
def new_sheet():
    return Sheet


@pytest.fixture(params=["pdfium", "pdfminer"])
def reader(request):
    return request.param
