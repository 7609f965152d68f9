from html import escape

import pytest

import tablemill


@pytest.fixture(scope="session")
def document():
    """The tables of a web page. A drawing has `|` between cells, and its lines without one stand above it."""

    def row(line, tag):
        return "<tr>" + "".join(f"<{tag}>{escape(text.strip())}" for text in line.split("|"))

    def markup(drawing):
        lines = [line.strip() for line in drawing.strip("\n").splitlines() if line.strip()]
        head, *body = (line for line in lines if "|" in line)
        lead = "".join(f"<p>{escape(line)}</p>" for line in lines if "|" not in line)
        return f"{lead}<table border=1>{row(head, 'th')}{''.join(row(line, 'td') for line in body)}</table>"

    return lambda *drawings: tablemill.extract(
        f"<meta charset=utf-8>{''.join(map(markup, drawings))}".encode()
    )


@pytest.fixture(scope="session")
def facts(document):
    """One table's data cells, by their text."""

    def read(drawing):
        (table,) = document(drawing)
        return {cell.text: cell for cell in table.cells() if cell.role == "data"}

    return read
