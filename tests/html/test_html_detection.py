"""Which tables of a page are kept, and what is read from around them."""

import pytest

import tablemill
from tablemill.readers import ReadOptions, Source, read

PROSE = (
    "The committee met in the spring and agreed that the hall roof should be mended before the winter sets in"
)
LINK = "<a href=x>{}</a>".format
FIELD = "<input name=q>"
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
    ],
    ids=["small", "key-value", "numbers", "links", "prose", "order form", "ticks", "blank rows"],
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
