"""Which tables of a page are kept, and what is read from around them."""

import pytest

import tablemill
from tablemill.readers import ReadOptions, Source, read

PROSE = (
    "The committee met in the spring and agreed that the hall roof should be mended before the winter sets in"
)
LINK = "<a href=x>{}</a>".format
FIELD = "<input name=q>"
STOPS = list(enumerate(["Quay", "Mill Lane", "Hospital", "Station"]))
WEEKS = ";".join("|".join(str(7 * week + day + 1) for day in range(7)) for week in range(4))


def table(rows, first="td"):
    """Rows are separated by `;` and cells by `|`."""
    head, *body = (row.split("|") for row in rows.split(";"))
    lines = [f"<{first}>".join(["<tr>", *head]), *("<td>".join(["<tr>", *row]) for row in body)]
    return f"<table>{''.join(lines)}</table>"


SEEDS = table("Seed|Price|Packets;Bean|2.40|36;Beet|1.85|112", "th")


def reading(page):
    return read(Source(page.encode()), ReadOptions())


@pytest.mark.parametrize(
    "page",
    [
        table("Name|Age;Ann|31"),
        table("Colour|Red;Weight|2 kg"),
        table("1.5|2.5|3.5;4.5|5.5|6.5;7.5|8.5|9.5"),
        table(f"Name|Site;{LINK('Ann')}|{LINK('home')};{LINK('Bo')}|{LINK('blog')}", "th"),
        table(f"Term|Meaning;Roof|{PROSE};Hall|{PROSE}", "th"),
        table(f"Item|Price|Quantity;Bean|2.40|{FIELD};Pea|1.20|{FIELD}", "th"),
        table("Plan|Free|Pro;Sync|✓|✓;Share|✗|✓", "th"),
        table("|;" * 30 + "Seed|Price;Bean|2.40;Beet|1.85" + ";|" * 30),
        table(
            ";".join(f"{stop}|" + "|".join(f"{hour:02}:{at}5" for hour in range(6, 12)) for at, stop in STOPS)
        ),
    ],
    ids=["small", "key-value", "numbers", "links", "prose", "order form", "ticks", "blank rows", "timetable"],
)
def test_genuine_tables_are_kept(page):
    (found,) = tablemill.extract(page.encode())
    assert 0.5 <= found.grid.confidence < 1


@pytest.mark.parametrize(
    "page",
    [
        table(f"M|T|W|T|F|S|S;{WEEKS}", "th"),
        table(f"User|{FIELD};Password|{FIELD}"),
        table(f"{LINK('Home')}|{LINK('News')};{LINK('Shop')}|{LINK('About')}"),
        table(f"<h1>Hall</h1>|{LINK('Log in')};{LINK('Home')}<br>{LINK('News')}|<p>{PROSE}<p>{PROSE}"),
        table("•|Shut the gate;•|Keep dogs on a lead"),
        table(f"(a)|{PROSE};(b)|{PROSE}"),
    ],
    ids=["calendar", "form", "menu", "frame", "bullets", "clauses"],
)
def test_layout_is_rejected_with_a_reason(page):
    found = reading(page)
    assert (found.grids, found.rejected_count) == ([], 1)
    assert "layout" in found.remarks[0].detail


def test_data_inside_layout_keeps_its_position_among_all_tables():
    page = table(f"Hall|;{table(LINK('Home') + ';' + LINK('News'))}|{SEEDS}")
    assert [grid.source_index for grid in reading(page).grids] == [2]


def test_a_page_built_by_script_says_so():
    assert "script" in reading("<div id='root'></div><script src=app.js></script>").remarks[0].detail
    assert "script" not in reading("<p>Closed today<script src=app.js></script>").remarks[0].detail


def test_language():
    assert reading(f"<html lang=de_AT>{SEEDS}").language == "de-AT"
    assert reading(f"<meta http-equiv=Content-Language content='fr, en'>{SEEDS}").language == "fr"


@pytest.mark.parametrize(
    ("page", "title"),
    [
        (f"<h1>Shop</h1>{SEEDS}<h2>Seeds<table><tr><td><img src=a.gif></table></h2>{SEEDS}", "Seeds"),
        (f"<p><b>Seeds</b></p><?php one() ?><?php two() ?>{SEEDS}", "Seeds"),
        (f"<h1>Shop</h1><div>{SEEDS}<p><h2>Seeds</h2></div><div><p>{PROSE}</p>{SEEDS}</div>", "Seeds"),
        (f"<div><h1>Shop</h1><h2>Seeds</h2></div><div>{SEEDS}</div><p>{PROSE}</p>{SEEDS}", "Seeds"),
        (f"<h1>Shop</h1><h2>Seeds<sup>1</sup></h2><p>{PROSE}</p>{SEEDS}<h2>Tools</h2>", "Seeds"),
        (f"<h1>Shop</h1><p><b>Seeds</b></p><p>(in pounds)</p><div>{SEEDS}</div>", "Seeds"),
        (f"<h1>Shop</h1><p>Table 2. Seeds</p><br>{SEEDS}", "Table 2. Seeds"),
        (f"<h1>Shop</h1><p>Table 2 shows our seeds.</p>{SEEDS}", "Shop"),
        (f"<h1>Shop</h1><figure>{SEEDS}<figcaption>Seeds</figcaption></figure>", "Seeds"),
        ("<h1>Shop</h1>" + SEEDS.replace("<table>", "<table><caption>Seeds</caption>"), "Seeds"),
        ("<h1>Shop</h1><b>Seeds</b>" + SEEDS.replace("Bean", "<h3>Bean</h3>") + SEEDS, "Shop"),
    ],
)
def test_title(page, title):
    assert tablemill.extract(page.encode())[-1].title == title


def test_notes_end_where_the_page_goes_on():
    below = f"<p><sup>1</sup>Dried.</p><p>Source: our ledger.</p><p>{PROSE}</p><p>* Another matter.</p>"
    (found,) = tablemill.extract(f"<div>{SEEDS}</div>{below}".encode())
    assert found.notes == ["1 Dried.", "Source: our ledger."]


@pytest.mark.parametrize(
    ("page", "why"),
    [
        (table(f"M|T|W|T|F|S|S;{WEEKS}", "th"), "calendar"),
        (table(f"User|{FIELD};Password|{FIELD}"), "form"),
        (table(f"{LINK('Home')}|{LINK('News')};{LINK('Shop')}|{LINK('About')}"), "links"),
        (table("•|Shut the gate;•|Keep dogs on a lead"), "bullets"),
        (table("Home|News"), "one row"),
        (table("Home;News"), "two columns"),
    ],
)
def test_a_rejected_table_says_why(page, why):
    found = read(Source((SEEDS + page).encode()), ReadOptions(keep_rejected=True))
    assert why in found.rejected[0].rejection
    assert found.grids[0].rejection == ""


@pytest.mark.parametrize(
    ("body", "is_built"),
    [
        ("<noscript>Please enable JavaScript.</noscript><p>Seed shop", True),
        ("<h1>Seed shop</h1><div id=prices></div>", True),
        (f"<script>{'let a = b > 1;' * 500}</script><shop-front></shop-front>", True),
        ("<table><thead><tr><th>Seed<th>Price<tbody><tr><td colspan=2>Loading</table>", True),
        (f"<div id=banner></div>{f'<p>{PROSE}' * 3}", False),
    ],
)
def test_an_empty_page_with_a_script_is_told_from_one_with_no_table(body, is_built):
    (remark,) = reading(f"<title>Seeds</title><body>{body}<script src=app.js></script>").remarks
    assert ("built by script" in remark.detail) == is_built


def test_spacers_of_no_width_do_not_hide_a_table():
    rows = "|||;|2031||2030;Sales|4,210||3,655;Costs|1,305||940;Profit|2,905||2,715".replace(
        "|", "|\u200b|\u200b"
    )
    assert len(reading(table(rows)).grids) == 1


@pytest.mark.parametrize(
    ("above", "title", "context"),
    [
        ("<h1>Shop</h1><h2>Tools</h2><h3>Hoes</h3><h2>Seeds</h2>", "Seeds", ["Shop", "Seeds"]),
        (f"<h1>Shop</h1><h2>Tools</h2>{SEEDS}<h2>Seeds</h2>", "Seeds", ["Shop", "Seeds"]),
        (
            "<div><p><a href=#top>Top</a><p><b>Ashdale Ltd</b><p><b>Stock</b><p><b>(In thousands)</b></div>",
            "Stock",
            ["Ashdale Ltd", "Stock", "(In thousands)"],
        ),
        ("<b>Stock</b><br>in <i>pounds</i><br>", "Stock", ["Stock", "in pounds"]),
        (
            f"<p><b>Note 4. Stock</b><p>{PROSE}.<p>We sow. The table shows it (in tons). It is dry.</p>",
            "Note 4. Stock",
            ["Note 4. Stock", "The table shows it (in tons)."],
        ),
        (f"<p><b>Tools</b><p>(in millions)</p>{SEEDS}<p>Source: our ledger</p>", "", []),
    ],
)
def test_context(above, title, context):
    found = reading(above + SEEDS).grids[-1]
    assert (found.heading, found.context) == (title, context)


def test_the_next_tables_introduction_is_no_note():
    lead = "(b) Our stock at the end of the year was as follows:"
    first, second = reading(f"{SEEDS}<p>(a) Dried.</p><p>{lead}</p>{SEEDS}").grids
    assert (first.notes, second.context) == (["(a) Dried."], [lead])
    assert reading(f"{SEEDS}<p><b>Note 5: Debt</b></p>").grids[0].notes == []
