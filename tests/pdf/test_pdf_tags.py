"""The tags of a tagged PDF, which are used where the page bears them out."""

from typing import NamedTuple

from tablemill.core.grid import HEADING


class Cell(NamedTuple):
    """A tagged cell. Each of its pieces is an x, a y and a text."""

    pieces: list
    kind: str = "TD"
    across: int = 1
    page: int = 0


def cells_of(rows, xs=(76, 200, 280, 360), top=213, page=0):
    return [
        [Cell([(x, top + 18 * index, text)], page=page) for x, text in zip(xs, row, strict=False)]
        for index, row in enumerate(rows)
    ]


def write_tagged(sheet, rows):
    """One tagged table, over what has been drawn on the sheet."""
    count = rows[-1][-1].page + 1
    contents, parents = [sheet.canvas.getCurrentPageContent()] * count, [[] for _ in range(count)]
    elements, table = [], []
    for row in rows:
        own = 12 + len(elements) + len(row)
        for cell in row:
            font = "F2" if cell.kind == "TH" else "F1"
            drawn = " ".join(
                f"BT /{font} 10 Tf {x} {792 - y} Td ({text}) Tj ET" for x, y, text in cell.pieces
            )
            mark = len(parents[cell.page])
            contents[cell.page] += f"\n/{cell.kind} << /MCID {mark} >> BDC {drawn} EMC"
            parents[cell.page].append(f"{12 + len(elements)} 0 R")
            place = f"/P {own} 0 R /Pg {100 + cell.page} 0 R /K {mark}"
            elements.append(f"<< /S /{cell.kind} {place} /A << /O /Table /ColSpan {cell.across} >> >>")
        kids = " ".join(f"{number} 0 R" for number in range(own - len(row), own))
        elements.append(f"<< /S /TR /P 11 0 R /K [{kids}] >>")
        table.append(f"{own} 0 R")
    numbers = " ".join(f"{page} [{' '.join(own)}]" for page, own in enumerate(parents))
    sheet.write_by_hand(
        f"<< /Type /StructTreeRoot /K 11 0 R /ParentTree << /Nums [{numbers}] >> >>",
        f"<< /S /Table /P 10 0 R /K [{' '.join(table)}] >>",
        *elements,
        catalog="/StructTreeRoot 10 0 R /MarkInfo << /Marked true >>",
        contents=contents,
    )


def test_tags_part_cells_that_almost_touch(sheet):
    rows = [("Boat", "Port", "Crew"), ("Gull", "north quay", "four"), ("Tern", "north quay", "nine")]
    rows += [("Skua", "north quay", "five"), ("Auk", "north quay", "two")]
    write_tagged(sheet, cells_of(rows, (76, 200, 251)))
    assert sheet.rows() == [tuple(rows)]


def test_tags_join_lines_that_look_like_rows(sheet):
    rows = cells_of([("Route", "Boat", "Master"), ("North Quay", "Gull", "Ames")])
    rows[1] = [
        Cell([*cell.pieces, (cell.pieces[0][0], 249, text)])
        for cell, text in zip(rows[1], ("Old Pier", "Tern", "Birk"), strict=True)
    ]
    rows += cells_of([("Long Sands", "Skua", "Cole"), ("Outer Light", "Auk", "Dunn")], top=267)
    write_tagged(sheet, rows)
    assert sheet.rows()[0][1] == ("North Quay Old Pier", "Gull Tern", "Ames Birk")


def test_tags_give_spans_and_headings(sheet):
    head = [Cell([(76, 195, "Service")], "TH"), Cell([(200, 195, "Summer")], "TH", across=3)]
    rows = cells_of(sheet.ROWS)
    write_tagged(sheet, [head, [cell._replace(kind="TH") for cell in rows[0]], *rows[1:]])
    assert sheet.data()[("Long Sands",), ("Summer", "Vehicles")] == "380"
    grid = sheet.tables()[0].grid
    assert set(grid.rows[grid.styles & HEADING > 0].tolist()) == {0, 1}


def test_a_tagged_span_does_not_cross_a_rule(sheet):
    sheet.canvas.grid([72, 196, 276, 356, 436], [592 - 18 * index for index in range(6)])
    sheet.canvas.grid([72, 196, 436], [610, 592])
    write_tagged(sheet, [[Cell([(296, 195, "Summer")], "TH", across=4)], *cells_of(sheet.ROWS)])
    assert sheet.rows()[0][0] == ("", "Summer", "Summer", "Summer")


def test_tags_that_put_several_figures_in_a_cell_are_not_believed(sheet):
    rows = cells_of(sheet.ROWS)
    rows[1:3] = [[Cell(a.pieces + b.pieces) for a, b in zip(*rows[1:3], strict=True)]]
    write_tagged(sheet, rows)
    assert sheet.rows() == [sheet.ROWS]
    assert any("tags" in str(doubt) for doubt in sheet.tables()[0].doubts)


def test_tags_that_only_lay_out_prose_make_no_table(sheet):
    words = "The ferry service ran on most days of the year, although"
    columns = [Cell([(x, 200 + 13 * line, words) for line in range(12)]) for x in (40, 320)]
    write_tagged(sheet, [columns])
    assert sheet.rows() == []


def test_tags_carry_a_table_over_a_page_that_it_does_not_fill(sheet):
    more = [(f"{name} West", *figures) for name, *figures in sheet.ROWS[1:]]
    write_tagged(sheet, cells_of(sheet.ROWS) + cells_of(more, page=1))
    assert sheet.rows() == [(*sheet.ROWS, *more)]


def test_a_cell_has_the_link_that_lies_on_it(sheet, reader):
    sheet.table()
    sheet.canvas.linkURL("https://ferries.example/north", (74, 558, 130, 572))
    sheet.canvas.linkURL("https://ferries.example/castle", (74, 540, 130, 554))
    sheet.canvas.linkURL("javascript:print()", (74, 522, 130, 536))
    (table,) = sheet.tables(pdf_reader=reader)
    assert {cell.text: cell.link for cell in table.cells() if cell.link} == {
        "North Quay": "https://ferries.example/north",
        "Castle Point": "https://ferries.example/castle",
    }
