import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from tablemill.facts.period_words import when_in
from tablemill.facts.periods import iso_period
from tablemill.facts.units import statement_in

BODY = "North | 412 | 377\nSouth | 95 | 88\nEast | 61 | 70"


def measured(cells, *texts):
    return [(cells[text].value, cells[text].value_unit) for text in texts]


@pytest.mark.parametrize(
    ("line", "value", "unit"),
    [
        ("£'000", 412e3, "GBP"), ("$m", 412e6, "$"), ("(in millions of Canadian dollars)", 412e6, "CAD"),
        ("en milliers d'euros", 412e3, "EUR"), ("in Mio. €", 412e6, "EUR"), ("TEUR", 412e3, "EUR"),
        ("in 1 000 Euro", 412e3, "EUR"), ("miles de millones de euros", 412e9, "EUR"),
        ("R$ mil", 412e3, "BRL"),
        ("(x € 1.000)", 412e3, "EUR"), ("Euro/000", 412e3, "EUR"), ("1 000 ha", 412e3, "ha"),
        ("in thousands of bushels", 412e3, "bushels"),
        ("млн руб.", 412e6, "RUB"), ("w tys. zł", 412e3, "PLN"), ("单位：万元", 412e4, "CNY"),
        ("（単位：百万円）", 412e6, "JPY"), ("₹ in crore", 412e7, "INR"), ("(Rs. in lakhs)", 412e5, "Rs"),
        ("(thousand tonnes)", 412e3, "tonnes"), ("('000)", 412e3, None), ("USD (billions)", 412e9, "USD"),
    ],
)  # fmt: skip
def test_a_scale_is_read_wherever_it_stands(facts, line, value, unit):
    for drawing in (
        f"{line}\nArea | Ours | Theirs",
        f"{line} | Ours | Theirs",
        f"Area | Ours, {line} | Theirs",
    ):
        cells = facts(f"{drawing}\n{BODY}")
        assert (cells["412"].number, *measured(cells, "412")) == (412, (value, unit))


@pytest.mark.parametrize(
    "line",
    [
        "Births per thousand residents", "Rate per 1,000", "Towns of over 1 million", "Thousand Oaks",
        "千葉県",
        "Grants above £25,000",
        "The storm did millions of dollars of harm in the towns that are listed below",
    ],
)  # fmt: skip
def test_what_is_no_scale(facts, line):
    assert facts(f"{line}\nArea | Ours | Theirs\n{BODY}")["412"].value == 412
    assert facts(f"Area | {line} | Theirs\n{BODY}")["412"].value == 412


def test_exceptions_are_obeyed_and_rates_and_years_never_scaled(facts):
    cells = facts("""
        (In millions, except shares, which are in thousands, and per-share amounts)
        Item | This year | Last year
        Sales | $8,412 | $7,377
        Dividends ($0.40 per share) | 310 | 290
        Margin | 31.5% | 29.0%
        Tax | 655 | 540
        Earnings per share | $1.57 | $1.40
        Weighted average shares | 14,902 | 15,287
        Number of employees | 9,120 | 8,950
        Lease term (years) | 7 | 8
        Last bond due | 2041 | 2039
    """)
    assert measured(cells, "$8,412", "310", "31.5%", "655", "$1.57", "14,902", "9,120", "7", "2041") == [
        (8412e6, "$"), (310e6, "$"), (31.5, "%"), (655e6, "$"), (1.57, "$"), (14902e3, None), (None, None),
        (7, "years"), (2041, None),
    ]  # fmt: skip


def test_the_nearest_statement_wins(facts):
    cells = facts("""
        £ thousand
        Site | Cost | Budget (£m) | Staff | Area (ha) | Grant
        North | 412 | 4.1 | 12 | 3.5 | £1.2m
        South | 95 | 0.7 | 9 | 2.25 | £250k
    """)
    assert measured(cells, "412", "4.1", "12", "3.5", "£1.2m") == [
        (412e3, "GBP"), (4_100_000, "GBP"), (12, None), (3.5, "ha"), (1.2e6, "GBP"),
    ]  # fmt: skip


def test_a_scale_in_doubt_gives_no_value(facts, document):
    assert facts(f"Area | Revenue (m) | Height (m)\n{BODY}")["412"].value is None
    assert measured(facts(f"Area | Revenue (m) | Height (m)\n{BODY}"), "377") == [(377, "m")]
    scaled = f"(in millions)\nArea | Ours | Theirs\n{BODY}"
    *_, last = document(scaled, scaled, f"The rest were as follows:\nArea | Ours | Theirs\n{BODY}")
    assert {cell.value for cell in last.cells()} == {None}


def test_a_sign_on_the_first_row_holds_below(facts):
    cells = facts(
        "Area | Cost | Share\nNorth | $412 | 40.5%\nSouth | 95 | 12.0\nGrowth | 3.5% | 1.5\nEast | 61 | 7.5"
    )
    assert [cells[text].value_unit for text in ("95", "12.0", "61", "7.5")] == ["$", "%", "$", "%"]
    assert (
        facts("Item | Ours | Theirs\nHumidity | 45% | 50%\nVisitors | 3,200 | 900")["3,200"].value_unit
        is None
    )


def test_an_estimate_is_the_value(facts):
    cell = facts(
        "Group | Age | Weight (kg)\nTreated | 20.3 ± 6.0 | 71.5 ± 9.1\nControl | 21.0 ± 5.5 | 70 ± 8"
    )
    assert (cell["20.3 ± 6.0"].number, *measured(cell, "20.3 ± 6.0", "71.5 ± 9.1")) == (
        None,
        (20.3, None),
        (71.5, "kg"),
    )


def test_what_stands_among_scaled_amounts_and_is_none_of_them(facts):
    cells = facts("""
        £m | Note | This year | Last year
        Sales | 3 | 8,412 | 7,377
        $1,000, 3.5% bonds | 14 | 990 | 985
        Tax | | 655 | 540
        Interest covered | | 4.2 | 3.9
        Operating margin | | 31 | 29
        Mitarbeiter (Anzahl) | | 9,120 | 8,950
        Diluted | | 1.57 | 1.40
    """)
    values = [cells[text].value for text in ("3", "990", "4.2", "31", "9,120", "1.57")]
    assert values == [None, 990e6, None, None, 9120, 1.57]


def test_an_error_has_the_unit_of_the_figure_before_it(facts):
    cells = facts("""
        (Numbers in thousands)
        Area | Number | Margin of error | Percent | Margin of error
        North | 4,120 | 31 | 42.1 | 0.3
        South | 5,660 | 35 | 57.9 | 0.4
    """)
    assert measured(cells, "31", "0.3") == [(31e3, None), (0.3, "%")]


def test_an_amount_among_other_amounts_is_no_scale(facts):
    assert facts(f"Area | $500 | $1,000\n{BODY}")["377"].value == 377


def test_a_sentence_that_introduces_several_tables_scales_them_all(document):
    table = f"Area | Ours | Theirs\n{BODY}"
    tables = document(
        f"The following tables show what each of us sold (in millions):\n{table}",
        table,
        f"Our staff in each of those areas was as follows:\n{table}",
    )
    assert [next(cell.value for cell in each.cells() if cell.text == "412") for each in tables] == [
        412e6,
        412e6,
        None,
    ]


def test_a_sentence_for_several_tables_does_not_reach_an_unlike_one(document):
    first, other = document(
        f"The following tables show what each of us sold (in millions):\nArea | Ours | Theirs\n{BODY}",
        "Paper | Clause | Part\nLease | 3.1 | 4.2\nCharter | 10.2 | 7.5\nDeed | 2.4 | 1.6",
    )
    assert next(cell.value for cell in first.cells() if cell.text == "412") == 412e6
    assert next(cell.value for cell in other.cells() if cell.text == "3.1") in (3.1, None)


def test_a_continental_unit_line_shows_that_points_group_thousands(facts):
    rows = "Nord | 48.211 | 44.975\nSüd | 12.403 | 11.981"
    assert facts(f"in Tsd. € | Ist | Plan\n{rows}")["48.211"].value == 48211e3
    assert facts(f"€ million | Ist | Plan\n{rows}")["48.211"].value == 48.211e6


PIECES = "in millions of £ $ 000 ' ( ) , except per share 2024 25 / - Q3 June 31 ended months FY 万 %".split()


@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=14).map("".join))
@settings(derandomize=True, deadline=None, max_examples=500)
def test_any_label_gives_a_power_of_ten_and_an_iso_period_or_none(label):
    said, when = statement_in(label), when_in(label)
    assert not said or all(-1 <= (each.power or 0) <= 24 for each in said.measures)
    period = when and iso_period(when)
    assert not period or all(part[:4].isdecimal() for part in period.split("/"))


def test_a_column_of_too_many_shares_is_not_in_thousands(facts):
    rows = "Opening | {} | $8,475\nIssued | 1,390 | 51\nClosing | 9 | $8,526"
    table = "(in thousands)\nItem | Common shares | Equity\n" + rows
    assert [facts(table.format(first))["1,390"].value for first in ("123,491", "123,491,606")] == [
        1390e3,
        1390,
    ]


def test_an_exception_in_a_section_excepts_only_what_it_names(facts):
    cells = facts(
        "Item | Cost | Useful life\nMillions, except useful life | |\nRail | $837 | 42\nLand | 426 | 9"
    )
    assert (cells["426"].value, cells["42"].value) == (426e6, 42)


@pytest.mark.parametrize(
    "label", ["Compensation of employees", "Output at market prices", "Million Dollar Quartet"]
)
def test_a_word_in_passing_does_not_change_a_rows_scale(facts, label):
    assert facts(f"€ thousand | Ours | Theirs\n{label} | 655 | 540\n{BODY}")["655"].value == 655e3


def test_a_base_year_does_not_part_a_scale_from_its_currency(facts):
    cells = facts(f"Output, billions of chained (2017) dollars\nArea | Ours | Theirs\n{BODY}")
    assert measured(cells, "412") == [(412e9, "$")]


def test_a_scale_that_names_a_column_gives_it_no_other_columns_currency(facts):
    cells = facts(
        "Population in thousands\nArea | Population | Income\nNorth | 412 | $41,200\nSouth | 95 | $38,900"
    )
    assert measured(cells, "412", "$41,200") == [(412e3, None), (41200, "$")]


@pytest.mark.parametrize("line", ["Amounts in NOK 1,000", "(All figures in NOK 1 000)", "Beløp i NOK 1000"])
def test_a_thousand_may_be_written_out_after_the_currency(facts, line):
    cell = facts(f"{line}\nItem | 2024\nFares | 412\nFreight | 96")["412"]
    assert (cell.value, cell.value_unit) == (412_000, "NOK")


@pytest.mark.parametrize(("after", "values"), [("", [412e6]), ("{}", [412, 412e6])])
def test_a_line_of_units_under_a_table_is_its_own_unless_another_follows(after, values):
    table = "<table><tr><th>Item<th>2024<tr><td>Fares<td>412<tr><td>Freight<td>96</table>"
    tables = tablemill.extract(f"{table}<p>Figures in EUR millions.</p>\n{after.format(table)}".encode())
    assert [cell.value for each in tables for cell in each.cells() if cell.text == "412"] == values


def test_a_row_with_its_own_scale_does_not_take_the_currency_of_others(facts):
    cell = facts("Item | Value\nFare | $8.10\nRiders (000) | 51")["51"]
    assert (cell.value, cell.value_unit) == (51_000, None)


def test_standard_errors_in_brackets_are_not_negative(facts):
    cells = facts("""
        Term   | Model A | Model B
        Fare   | -0.085  | 0.071
               | (0.012) | (0.030)
        Income | 0.004   | 0.002
               | (0.003) | (0.005)
    """)
    assert [cell.value for cell in cells.values() if cell.value < 0] == [-0.085]
    assert cells["(0.012)"].number == 0.012
    assert facts("Term | Mean | SE\nFare | 4.1 | (0.2)\nIncome | (3.5) | (0.4)")["(0.4)"].value == 0.4


def test_a_subtotal_in_brackets_with_no_label_is_negative(facts):
    cells = facts("Item | 2024\nFares | 9.5\nCrew | (4.1)\nFuel | (2.2)\n | (6.3)")
    assert cells["(6.3)"].value == -6.3


def test_a_continental_line_of_units_outranks_the_language_of_the_page():
    page = "<html lang=en><table><tr><th>Item<th>TEUR<tr><td>Boats<td>1.204<tr><td>Ropes<td>351</table>"
    (table,) = tablemill.extract(page.encode())
    assert [cell.value for cell in table.cells() if cell.role == "data"] == [1_204_000, 351_000]


def test_this_year_in_french_accounts_is_no_count(facts):
    assert (
        facts("Chiffres clés (en K€)\nPoste | N | N-1\nVentes | 412 | 377\nAchats | 95 | 88")["412"].value
        == 412_000
    )


@pytest.mark.parametrize("label", ["Stores open", "Days sales outstanding", "Inventory turns", "Price, $/t"])
def test_counts_days_and_rates_are_not_thousands_of_dollars(facts, label):
    cells = facts(f"Summary ($ in thousands)\nItem | 2024\nSales | $41,204\nCosts | 30,118\n{label} | 44")
    assert cells["44"].value in (44, None)


def test_a_count_takes_no_currency_from_the_rows_above(facts):
    cells = facts("Item | 2024 | 2023\nFares | $1,200 | $1,100\nFuel | 300 | 250\nEmployees | 80 | 70")
    assert (cells["300"].value_unit, cells["80"].value_unit) == ("$", None)
    prices = facts("Fair value | 2024 | 2023\nBonds | $12.50 | $11.25\nWarrants | 30.75 | 25.10")
    assert prices["30.75"].value_unit == "$"


@pytest.mark.parametrize(
    ("heading", "value", "unit"),
    [
        ("fares_usd_millions", 412e6, "USD"), ("gdp_eur_bn", 412e9, "EUR"), ("sales_msek", 412e6, "SEK"),
        ("riders_000s", 412e3, None), ("fares_gbp", 412, "GBP"), ("cases_per_million", 412, None),
        ("height_m", 412, None), ("first_try", 412, None), ("EuroMillions", 412, None),
        ("FaresUSDMillions", 412e6, "USD"), ("RidersInThousands", 412e3, None),
    ],
)  # fmt: skip
def test_a_programs_name_for_a_column(facts, heading, value, unit):
    cell = facts(f"port | {heading}\nHull | 412\nCork | 377\nLeith | 95")["412"]
    assert (cell.value, cell.value_unit) == (value, unit)


@pytest.mark.parametrize(("after", "values"), [("<h2>Crew</h2>", [412e3, 412]), ("", [412, 412e3])])
def test_a_line_of_units_between_two_tables_speaks_of_the_one_that_it_leads_or_ends(after, values):
    table = "<table><tr><th>Port<th>{}<tr><td>Hull<td>412<tr><td>Cork<td>377<tr><td>Leith<td>95</table>"
    page = f"{table.format('Fares')}<p>All figures in thousands.</p>{after}{table.format('Riders')}"
    found = [
        cell.value for each in tablemill.extract(page.encode()) for cell in each.cells() if cell.text == "412"
    ]
    assert found == values
