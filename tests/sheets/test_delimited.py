import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill import DocumentError, extract
from tablemill.readers import ReadOptions, Source, read

ROWS = [["Part", "Note", "Price"], ["Hinge", 'Brass, 3" long', "1,50"], ["Clé", "a;b|c", "12,00"]]


def written(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows_read(data):
    (grid,) = read(Source(data), ReadOptions()).grids
    return [[grid.texts[cell] if cell >= 0 else "" for cell in row] for row in grid.slots()]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-8", "\r")])
def test_any_separator_encoding_and_line_end(separator, encoding, line_end):
    assert rows_read(written(ROWS, delimiter=separator, lineterminator=line_end).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nName;Place\nAsh;Leeds, West\nElm;York",
        "```csv\nName;Place\nAsh;Leeds, West\nElm;York\n```\n",
        'Name, Place\nAsh, "Leeds, West"\nElm, York\n',
        "'Name','Place'\n'Ash','Leeds, West'\n'Elm','York'\n",
        'Name,Place\nAsh,"Leeds,\r\n West"\nElm,York\n\x1a',
    ],
)
def test_other_habits_of_writers(text):
    assert rows_read(text.encode()) == [["Name", "Place"], ["Ash", "Leeds, West"], ["Elm", "York"]]


def test_the_colour_codes_of_a_terminal_do_not_change_the_encoding():
    rows = [["Region", "Count"], ["\x1b[32mNörth\x1b[0m", "1"], ["South", "2"]]
    assert rows_read(written(rows).encode()) == rows


def test_quotes_that_first_appear_late_still_count():
    rows = [["Name", "Count"], *[[f"Tree {n}", str(n)] for n in range(500)], ["Elm, wych", "7"]]
    assert rows_read(written(rows).encode()) == rows


def test_an_unclosed_quote_swallows_no_row_and_is_reported():
    data = b'Name,Count\nAsh,1\n"Elm,2\nOak,3\n"Yew, old",4\n'
    assert [row[1] for row in rows_read(data)] == ["Count", "1", "2", "3", "4"]
    assert "line 3" in read(Source(data), ReadOptions()).losses[0].detail


def test_a_row_with_a_stray_separator_is_reported():
    data = b"Name,Use,Sum\nAsh,Rent,4.50\nElm,Gas,1,200.00\nOak,Oil,3.00\n"
    assert "row 3 has more fields" in read(Source(data), ReadOptions()).losses[0].detail
    assert not read(Source(data.replace(b"1,200.00", b"200.00,")), ReadOptions()).losses


def test_unpaired_brackets_do_not_make_code_of_a_list():
    assert rows_read(b"Name,Use,Sum\nAsh (U,1) Rent,4.50\nElm,2) Gas,5.50\n")[2] == ["Elm", "2) Gas", "5.50"]


@pytest.mark.parametrize(
    "text",
    [
        "It rained, so we stayed at home all day.\nOn Tuesday, the sun came out and we left.\nThen home.",
        "import os, sys\nprint(os.name, sys.argv)\nx = max(1, 2)\n",
    ],
)
def test_prose_and_code_are_no_table(text):
    with pytest.raises(DocumentError, match="unsupported"):
        read(Source(text.encode()), ReadOptions())


def test_a_header_with_no_rows_gives_a_reason():
    reading = read(Source(b"Date,Supplier,Amount\n,,\nNil return,,\n"), ReadOptions())
    assert not reading.grids
    assert reading.remarks[0].cause == "no_table"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.text("ab ,;|\"'\né", max_size=8).map(lambda text: f"x{text}x"), min_size=3, max_size=9),
    st.sampled_from(",;\t|"),
)
def test_what_was_written_is_read_back(names, separator):
    rows = [["Id", "Name", "Count"], *[[str(n), name, "10"] for n, name in enumerate(names)]]
    folded = [[" ".join(field.split()) for field in row] for row in rows]
    assert rows_read(written(rows, delimiter=separator).encode()) == folded


def test_commas_in_names_and_numbers_do_not_split_a_semicolon_file():
    rows = "Ash GmbH, Bonn;14.03.2024;1200,50\nElm AG, Kiel;15.03.2024;80,25\nOak KG, Ulm;16.03.2024;9,10\n"
    (table,) = extract(f"Ausgaben, März\nFirma, Ort;Datum;Betrag\n{rows}".encode())
    assert [cell.number for cell in table.cells() if cell.number] == [1200.5, 80.25, 9.1]


def test_figures_on_two_lines_of_a_field_are_not_one_number():
    (table,) = extract(b'Name,Count\nAsh,"12\n345"\nElm,67 890\nOak,9\n')
    assert [cell.number for cell in table.cells() if cell.role == "data"] == [None, 67890, 9]


def test_a_code_written_as_a_formula_is_its_text():
    (table,) = extract(b'Part,Bin,Stock\nHinge,="007",12\nLatch,"=""012""",85\nBolt,="A""1",=1+1\n')
    data = [(cell.text, cell.number) for cell in table.cells() if cell.role == "data"]
    assert data == [("007", None), ("12", 12), ("012", None), ("85", 85), ('A"1', None), ("=1+1", None)]


GAUGES = [["Gauge", "Level", "Flow"], ["Weir", "59", "63"], ["Ford", "88", "7"], ["Mill", "19", "67"]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("count", [8, 400])
@pytest.mark.parametrize(
    "line",
    [
        "# Surveyed in {}",
        "# Surveyed in {}, by the county, with a staff",
        "// Surveyed in {}, and checked",
        "The river was surveyed again in {}, by two officers of the county, and found as before.",
    ],
)
def test_a_long_comment_is_kept_whole_and_is_no_part_of_the_table(line, count, separator):
    comment = [line.format(1600 + n) for n in range(count)]
    data = (
        "\n".join(comment) + "\n" + written(GAUGES, delimiter=separator) + "# The end, at last\n"
    ).encode()
    assert rows_read(data) == GAUGES
    (table,) = extract(data)
    assert [table.title, *table.notes] == [*comment, "# The end, at last"]


@pytest.mark.parametrize("corner", ["#", "# Gauge", "% of peak"])
def test_a_header_may_begin_with_a_comment_mark(corner):
    rows = [[corner, "Level", "Flow"], *GAUGES[1:], ["# of floods", "2", "3"]]
    assert rows_read(written(rows).encode()) == rows


def test_cells_know_their_place_in_the_sheet():
    (table,) = extract(b"Flows\n\n\n\n\n,Gauge,Level\n,Weir,59\n,Ford,88\n")
    assert {cell.text: cell.address for cell in table.cells()}["88"] == "C8"


def test_semicolons_suggest_a_decimal_comma():
    marks = [
        read(Source(written(GAUGES, delimiter=each).encode()), ReadOptions()).decimal_mark for each in ";,"
    ]
    assert marks == [",", ""]
