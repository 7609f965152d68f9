"""What a reader sees in a cell."""

from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.core.grid import BOLD, CENTRED, FOOTER, HEADING, HEADS_COLUMN, HEADS_ROW, RIGHT, SHADED
from tablemill.readers import ReadOptions, Source, read

TABLE = """<table class=prices><tr><th>Seed<th>Price<th>Packets
<tr><td>Bean<td>2.40<td>36<tr><td>Beet<td>1.85<td>112<tr><td>Pea<td>3.10<td>9{}</table>"""


def grid_of(rows, css="", url=None):
    page = f"<style>{css}</style><div id=main>{TABLE.format(rows)}</div>"
    (grid,) = read(Source(page.encode(), url), ReadOptions()).grids
    return grid


def last_cell(content, css="", attributes="", url=None):
    grid = grid_of(f"<tr><td>Kale<td>0.95<td {attributes}>{content}", css, url)
    assert grid.columns[-1] == 2
    return grid.texts[-1], grid.marks[-1], int(grid.styles[-1]), grid.links[-1]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("North<br>Quay", "North Quay"),
        ("<p>Unit 7</p>Mill Yard", "Unit 7 Mill Yard"),
        ("<b>12</b>,<wbr>480", "12,480"),
        ("\n  Tanner&nbsp;Green\t", "Tanner Green"),
        ("Ost&shy;see\u200b", "Ostsee"),
        ("<span style='DISPLAY : none'>0003</span>3", "3"),
        ("<span hidden>x</span>3<span style='visibility:hidden'>0</span>", "3"),
        ("<span style='font-size:0'>9</span>3<span style='color:transparent'>0</span>", "3"),
        ("<div style='font-size:0'><span style='font-size:12px'>3</span></div>", "3"),
        ("101<sub>2</sub> of H<sub>2</sub>O", "101₂ of H2O"),
        ("<span class=sortkey>Marlock, E</span>Edith Marlock", "Edith Marlock"),
        ("<script>a = 1</script><style>b {}</style><!-- 4 -->5", "5"),
        ("12<span class=sr-only> packets</span>", "12"),
        ("<i class=tick></i><span class=sr-only>Yes</span>", "Yes"),
        ("<img alt=Yes>", "Yes"),
        ("<svg aria-label=No><path/></svg>", "No"),
        ("<img alt='Flag of Peru'> Peru", "Peru"),
        ("<span class='d-none d-md-inline'>Monday</span><span class=d-md-none>Mo</span>", "Monday"),
        ("<span style='text-decoration:line-through'>20</span>15", "15"),
        ("<del><b>$20</b></del> <ins>Free</ins>", "Free"),
        ("<s>20</s><s>15</s>", "20 15"),
        ("<s>20</s> €", "20 €"),
        ("<s>Kale</s> (withdrawn)", "Kale (withdrawn)"),
        ("<select><option>1<option selected>2</select>", "2"),
        ("<input type=hidden value=77><input value=4>", "4"),
        ("<table><tr><td>$<td>14</table>", "$ 14"),
    ],
)
def test_text(content, text):
    assert last_cell(content)[0] == text


@pytest.mark.parametrize(
    ("css", "text"),
    [
        (".key { display: none }", "B"),
        ("#main .prices span.key { DISPLAY: none !important } span.key { display: inline }", "B"),
        ("#other .key { display: none }", "AB"),
        (".key { display: none } td .key { display: inline }", "AB"),
        ("@media (max-width: 600px) { .key { display: none } }", "AB"),
        ("@media print { .key { display: none } } b { color: red }", "AB"),
        ("@import 'a.css'; @media screen and (min-width: 40em) { p, .key { display: none } }", "B"),
        ("/* .key { display: none } */ .key:hover { display: none }", "AB"),
        ("td, th { display: none }", "AB"),
        ("td > span.key { display: none }", "B"),
        ("tr > .key { display: none }", "AB"),
        ("td + td > [class^=k]:first-child { display: none }", "B"),
        (":is(th, td) span:not(.shown, .open) { display: none }", "B"),
        (".key::before, .key:unknown, .key) { display: none }", "AB"),
        ("td > .key { display: inline } .key { display: none }", "AB"),
        (".key { font-size: 0 }", "B"),
        ("span { font-size: 0 } .key { font-size: 9px }", "AB"),
        ("span { text-decoration: line-through } .key { text-decoration: none }", "AB"),
        (".key { text-decoration: line-through }", "B"),
    ],
)
def test_the_page_style_sheet_hides_text(css, text):
    assert last_cell("<span class=key>A</span>B", css)[0] == text


@pytest.mark.parametrize(
    ("content", "text", "marks"),
    [
        ("4,120<sup>2</sup>", "4,120", "2"),
        ("58<sup><a href=#a>[1]</a></sup><sup><a href=#b>[2]</a></sup>", "58", "[1][2]"),
        ("Food<sup>1,2</sup> and drink<sup>†</sup>", "Food and drink", "1,2†"),
        ("12.3<sup>ab</sup>", "12.3", "ab"),
        ("<sup>r</sup>88", "88", "r"),
        ("7<span style='vertical-align:super'>3</span>", "7", "3"),
        ("7<span style='font-size:5pt;position:relative;top:-3pt'>(3)</span>", "7", "(3)"),
        ("$<span style='font-size:12pt;position:relative;top:-2pt'>37</span>", "$37", ""),
        ("<sup>a</sup>", "a", ""),
        ("40 km<sup>2</sup>", "40 km2", ""),
        ("2 × 10<sup>6</sup>", "2 × 10⁶", ""),
        ("10<sup>-3</sup>", "10⁻³", ""),
        ("$19<sup>99</sup>", "$19⁹⁹", ""),
        ("21<sup>st</sup>", "21st", ""),
        ("<sup>1</sup>/<sub>2</sub>", "1/2", ""),
    ],
)
def test_raised_text(content, text, marks):
    assert last_cell(content)[:2] == (text, marks)


@pytest.mark.parametrize(
    ("attributes", "content", "style"),
    [
        ("", " <b>all</b> <strong>of it</strong><sup>1</sup>", BOLD),
        ("", "<b>part</b> of it", 0),
        ("style='font: italic 700 1em serif'", "<span style='font-weight:normal'>x</span>", 0),
        ("style='font: italic 700 1em serif'", "x", BOLD),
        ("align=right bgcolor=#eeeeee", "x", RIGHT | SHADED),
        ("bgcolor=#FFFFFF", "<p style='text-align:center'>x</p>", CENTRED),
        ("class=sum", "x", BOLD),
        ("scope=row", "x", HEADS_ROW),
    ],
)
def test_style(attributes, content, style):
    assert last_cell(content, ".sum { font-weight: bold }", attributes)[2] == style


def test_cells_inherit_from_their_row_and_group():
    grid = grid_of("<tfoot><tr style='font-weight:bold'><td>All<td>7.35<td>157<thead><tr><th>Stock")
    assert grid.styles[0] == HEADING | HEADS_COLUMN | BOLD
    assert grid.styles[-1] == FOOTER | BOLD


@pytest.mark.parametrize(
    "stubs",
    [
        ("<td>", "<td style='padding:0 0 0 12px'>", "<td style='padding-left:2em'>"),
        ("<td>", "<td><p style='margin-left:20pt;text-indent:-10pt'>", "<td><p style='text-indent:20pt'>"),
        ("<td>\n  ", "<td>&nbsp;&nbsp;", "<td>&emsp;<b>&emsp;"),
        ("<td>", "<td><blockquote>", "<td><blockquote><blockquote>"),
        ("<td>", "<td><img src=s.gif width=10>", "<td><img src=s.gif alt='' width=20>"),
        ("<td><p class=sub0>", "<td><p class=sub1>", "<td class='stub indent-2'>"),
        ("<td class=no-indent>", "<td class=indent>", "<td class=deep>"),
        ("<th id=a>", "<th id=b headers=a>", "<th id=c headers='a b'>"),
    ],
)
def test_depth(stubs):
    grid = grid_of("".join(f"<tr>{stub}Kale<td>1<td>2" for stub in stubs), ".deep { padding-left: 3em }")
    top, child, grandchild = grid.indents[grid.columns == 0][-3:]
    assert 0 == top < child < grandchild


def test_a_script_is_no_link():
    assert last_cell("<a href='javascript:go()'>x</a>")[3] is None


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["a", "b.html", "/", "//h/", "../", "./", "?q=1/2", "#n"]), min_size=1, max_size=4
    )
)
def test_links_resolve_against_the_page(parts):
    href, url = "".join(parts), "https://example.org/shop/seeds?page=2"
    assert last_cell(f"<a href='{href}'>x</a>", url=url)[3] == urljoin(url, href)


def test_a_heading_inside_one_table_does_not_name_the_next():
    page = TABLE.format("<tr><td><h3>Kale</h3><td>0.95<td>4") + TABLE.format("")
    assert [grid.heading for grid in read(Source(page.encode()), ReadOptions()).grids] == ["", ""]


def test_a_page_in_utf_16_is_read():
    (grid,) = read(Source(TABLE.format("").encode("utf-16")), ReadOptions()).grids
    assert grid.texts[:3] == ["Seed", "Price", "Packets"]
