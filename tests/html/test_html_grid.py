"""The grid that a browser draws, and pages that are damaged or hostile."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from tablemill.readers import ReadOptions, Source, read

HEAD = "<tr><th>Seed<th>Price<th>Packets"
ROW = "<tr><td>Bean<td>2.40<td>36"
TABLE = f"<table>{HEAD}{ROW * 3}</table>"


def reading(page):
    return read(Source(page.encode()), ReadOptions(keep_rejected=True))


def drawn(page):
    """The first table's slots as lines of text, whether or not it is genuine."""
    found = reading(page)
    grid = min(found.grids + found.rejected, key=lambda grid: grid.source_index or 0)
    return [" ".join(grid.texts[cell] if cell >= 0 else "." for cell in row) for row in grid.slots()]


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td rowspan=2>a<td colspan='2;'>b<tr><td>c<td>d", ["a b b", "a c d"]),
        ("<tr><td colspan=0>a<td colspan=-2 rowspan=x>b<tr><td>c<td>d", ["a b", "c d"]),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d<td>e", ["a b", "a c", "d e"]),
        ("<thead><tr><td rowspan=9>a<td>b<tbody><tr><td>c<td>d", ["a b", "c d"]),
        ("<tr><td colspan=100%>a<tr><td>b<td>c", ["a a", "b c"]),
        ("<tr><td>a<td rowspan=2>b<td>c<tr><td colspan=2>d<td>e", ["a b c", "d b e"]),
        ("<tfoot><tr><td>f<tbody><tr><td>b<thead><tr><td>h", ["h", "b", "f"]),
        ("<td>a<td><font>b<form><tr><td><div>c</td></td><td>d</form>", ["a b", "c d"]),
        ("<tr><td hidden>x<td>a<td>b<tr><td style='visibility:hidden'>x<td>c", ["a b", ". c"]),
        ("<tr><td>a<td>b<tr hidden><td>x<td>y<tr><td>c<td>d", ["a b", "c d"]),
        ("<tr><th>a<th>b<tbody style='display:none'><tr><td>c<td>d", ["a b", "c d"]),
    ],
)
def test_cells_stand_where_a_browser_puts_them(rows, lines):
    assert drawn(f"<table>{rows}</table>") == lines


@pytest.mark.parametrize(
    ("page", "last", "detail"),
    [
        (f"<table>{HEAD}{ROW * 3}<tr hidden><td>Kale", "Bean 2.40 36", "1 row was"),
        (
            f"<style>tr > :nth-child(2), .old {{display:none}}</style>{TABLE[:-8]}"
            + "<tr class=old><td>x" * 2,
            "Bean 36",
            "2 rows and 1 column were",
        ),
        (f"<table><col><col style='visibility:collapse' span=1>{HEAD}{ROW * 3}", "Bean 36", "1 column was"),
        (f"<table>{HEAD}{ROW * 3}<td hidden>7", "Bean 2.40 36", "1 cell was"),
    ],
)
def test_what_is_hidden_is_left_out_and_counted(page, last, detail):
    assert drawn(page)[-1].replace(" .", "") == last
    assert list(map(str, reading(page).remarks)) == [f"hidden: {detail} left out"]


@pytest.mark.parametrize(
    "page",
    [
        f"<table>{HEAD}</table><table>{ROW * 3}</table>",
        f"<div><table><thead>{HEAD}<th></table></div> <!-- body --> <div><div><table>{ROW * 3}</table>",
        f"<table><thead>{HEAD}</table><table><thead style='height:0'>{HEAD}<tbody>{ROW * 3}</table>",
        f"<table>{HEAD.replace('<th>', '<td>')}</table><div><table>{ROW * 3}</table>",
        f"<table>{HEAD}</table><table>{ROW * 2}</table><table><tfoot>{ROW}</table>",
    ],
)
def test_a_head_in_a_table_of_its_own_labels_the_body(page):
    (table,) = tablemill.extract(page.encode())
    data = [(*cell.column_labels, cell.text) for cell in table.cells() if cell.role == "data"]
    assert data == [("Price", "2.40"), ("Packets", "36")] * 3
    assert reading(page).rejected_count == 0


@pytest.mark.parametrize(
    "above", [f"<table>{HEAD}</table><p>Sold out</p>", f"<table>{HEAD}<th>Tax</table>", TABLE]
)
def test_other_tables_stay_apart(above):
    assert reading(f"{above}<table>{ROW * 3}</table>").grids[-1].texts[0] == "Bean"


def test_a_table_in_a_closed_tab_is_read():
    assert drawn(f"<div style='display:none'><details>{TABLE}") == drawn(TABLE)


def test_an_aria_table_is_read_like_any_other():
    def row(role, *texts):
        return "<div role=row>" + "".join(f"<span role={role}>{text}</span>" for text in texts) + "</div>"

    head, body = row("columnheader", "Seed", "Price", "Packets"), row("cell", "Bean", "2.40", "36") * 3
    (table,) = tablemill.extract(f"<div role=table>{head}<div role=rowgroup>{body}</div></div>".encode())
    assert list(table.cells()) == list(tablemill.extract(TABLE.encode())[0].cells())
    assert table.grid.source_index is None


def test_a_genuine_inner_table_is_not_repeated_in_the_outer():
    outer, inner = reading(f"<table>{HEAD}{ROW * 3}<tr><td>Mix<td>1.00<td>see{TABLE}</table>").grids
    assert (outer.texts[-1], outer.row_count, inner.source_index) == ("see", 5, 1)


def test_self_closed_elements_of_xhtml_swallow_nothing():
    assert drawn(f"<?xml version='1.0'?><html><title/><script src='a.js'/>{TABLE}</html>") == drawn(TABLE)


def test_a_page_cut_short_is_partial_and_gives_no_half_number():
    with pytest.warns(tablemill.PartialDocumentWarning, match="truncated"):
        (table,) = tablemill.extract(f"<html><table>{HEAD}{ROW * 3}<tr><td>Kale<td>12".encode())
    assert table.grid.texts[-1] == "Kale"


@pytest.mark.parametrize(
    ("word", "encoding", "meta", "served"),
    [
        ("港町①", "cp932", "shift_jis", None),
        ("Москва", "cp1251", "", "windows-1251"),
        ("Москва", "cp1251", "koi8-r", "windows-1251"),
        ("“Süd”", "cp1252", "iso-8859-1", "no-such-charset"),
        ("Süd", "utf-8", "iso-8859-1", None),
        ("Süd", "utf-8", "utf-16", None),
        ("Süd", "utf-16", "", None),
    ],
)
def test_charsets(word, encoding, meta, served):
    page = f"<html><meta charset='{meta}'>{TABLE.replace('Bean', word)}</html>".encode(encoding)
    assert read(Source(page, charset=served), ReadOptions()).grids[0].texts[3] == word


@pytest.mark.parametrize(
    "page",
    [
        "<div>" * 100_000 + TABLE,
        "<table><tr><td>" * 20_000,
        f"<table>{HEAD}{ROW * 5}<tr>" + "<td rowspan=0 colspan=1000>1" * 30 + ROW * 1000,
        "<div>" + "".join(f"<b id={n}>" for n in range(2000)) + "</div>" + "<p>x" * 2000 + TABLE,
    ],
    ids=["nested blocks", "nested tables", "spans", "reopened formatting"],
)
def test_bombs_are_refused(page):
    with pytest.raises(tablemill.DocumentError, match="too_large"):
        reading(page)


def test_large_and_untidy_pages_are_read_whole():
    assert len(reading(TABLE * 1000).grids) == 1000
    assert len(drawn(f"<table>{HEAD}" + "<tr><td><font>Bean<td><b>2.40<td>36" * 5000)) == 5001
    assert (
        drawn(f"<table>{HEAD}{ROW * 3}" + "<span>" * 3000 + "<tr><td>" + "<span>" * 3000 + "z")[-1] == "z . ."
    )


spans = st.tuples(st.integers(0, 4), st.integers(1, 3))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(spans, min_size=1, max_size=4), min_size=1, max_size=5))
def test_any_spans_keep_every_cell_in_order_without_overlap(rows):
    cells = [
        [f"<td rowspan={r} colspan={c}>{i}.{j}" for j, (r, c) in enumerate(row)] for i, row in enumerate(rows)
    ]
    found = reading("<table>" + "".join("<tr>" + "".join(row) for row in cells))
    (grid,) = found.grids + found.rejected
    assert grid.texts == [f"{i}.{j}" for i, row in enumerate(rows) for j in range(len(row))]
    assert grid.row_count == len(rows)
    assert (grid.column_spans > 0).all()
    assert (grid.slots() >= 0).sum() == (grid.row_spans * grid.column_spans).sum()
    assert (np.lexsort((grid.columns, grid.rows)) == np.arange(len(grid))).all()


soup = st.sampled_from([
    "<table>", "</table>", "<tr>", "<td>", "<th rowspan=0>", "<caption>", "<sup>", "</sup>", "<a href=//[>",
    "<select>", "<template>", "<p class style id>", "<img width>", "<!--", "-->", "<h2>", "<div role=table>",
    "<div role=row>", "<div role=cell>", "<style>", "</style>", "<svg>",
    "td", ".a", "{", "}", "@media", "\\", ",", ";",
    "padding:", "display:none", "1", "&nbsp;", "Note: x", "\0", "<td headers id>", "<figcaption>", "<script>",
])  # fmt: skip


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(soup, max_size=25), st.lists(soup, max_size=25))
def test_tag_soup_leaves_the_table_before_it_whole(css, after):
    found = reading(f"<style>{''.join(css).replace('<', '')}</style>{TABLE}{''.join(after)}")
    assert found.grids[0].texts[:3] == ["Seed", "Price", "Packets"]
    assert all(text == text.strip() != "" for grid in found.grids + found.rejected for text in grid.texts)
