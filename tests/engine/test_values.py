from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill


@pytest.fixture(scope="session")
def column(table_of):
    """The cells of a column that holds the given texts."""

    def read(*texts, heading="Result", language=""):
        rows = "".join(
            f"#Case {'ABCDEFG'[n]} | seen | {text}\n" for n, text in enumerate((*texts, "unknown"))
        )
        table = table_of(f"#Name | #State | #{heading}\n{rows}", language=language)
        return [cell for cell in table.cells() if cell.column_index == 2][1:-1]

    return read


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1,882", 1882, None), ("1.882", 1.882, None), ("0,125", 0.125, None), (".5", 0.5, None),
        ("1.320,50", 1320.5, None), ("12 480,5", 12480.5, None), ("1'204'377.5", 1204377.5, None),
        ("12,34,567", 1234567, None), ("−4.5", -4.5, None), ("+7", 7, None), ("12.50-", -12.5, None),
        ("(310)", -310, None), ("$(1,305)", -1305, "$"), ("-£5.20", -5.2, "£"), ("(7.5%)", -7.5, "%"),
        ("7.5%", 7.5, "%"), ("9,99 €", 9.99, "€"), ("CHF 40", 40, "CHF"), ("$1.2 million", 1.2, "$ million"),
        ("12 kg", 12, "kg"), ("1.5e-3", 0.0015, None), ("4.1**", 4.1, None), ("１２", 12, None),
        ("0.30000000000000004", 0.30000000000000004, None), ("１，２３４．５０", 1234.5, None),
        ("۳۱٬۵۰۰", 31500, None), ("٧٫٢٥", 7.25, None), ("1,2 Mio. €", 1.2, "Mio. €"), ("£250k", 250, "£ k"),
    ],
)  # fmt: skip
def test_numbers(column, text, number, unit):
    (cell,) = column(text)
    assert (cell.text, cell.number, cell.unit, cell.date) == (text, number, unit, None)


@pytest.mark.parametrize(
    "text",
    [
        "00417", "555-0142", "1234567890123456", "12E3", "<0.01", "5-10", "2010-", "12 (3.4)",
        "4 Rope Walk", "192.168.100.200", "1.2.3", "+44 123 456 789", "12:30", "1,23,4", "(5", "(2019)",
        "NA", "inf", "1_000", "０１２",
    ],
)  # fmt: skip
def test_what_is_no_number(column, text):
    (cell,) = column(text)
    assert (cell.number, cell.unit) == (None, None)


@pytest.mark.parametrize(("content", "number"), [("12<br>345", None), ("<p>12 345</p>", 12345)])
def test_two_numbers_in_a_cell_are_not_one_with_a_space_for_thousands(page, content, number):
    (table,) = tablemill.extract(page("#Town | #People\nAsh | 950\nElm | ?").replace(b"?", content.encode()))
    last = list(table.cells())[-1]
    assert (last.text, last.number) == ("12 345", number)


def numbers(cells):
    return [cell.number for cell in cells]


def test_the_decimal_mark_is_settled_by_the_nearest_evidence(column, data_of, page):
    assert numbers(column("1,250", "5,5", language="en")) == [1.25, 5.5]
    assert data_of("#Town | #People | #Rate\nAsh | 4.812 | 5,5\nElm | 950 | 7,04")["4.812"].number == 4812
    first, _ = tablemill.extract(
        page("#Town | #People\nAsh | 4.812\nElm | 950", "#Town | #Rate\nAsh | 5,5\nElm | 7,04")
    )
    assert 4812 in numbers(first.cells())
    assert numbers(column("4.812", language="de-AT")) == [4812]
    assert numbers(column("4.812", "2.5", language="de")) == [4.812, 2.5]


def test_conflicting_evidence_gives_no_number(column, data_of):
    assert numbers(column("1,250", "1.204,5", "1,204.5")) == [None, 1204.5, 1204.5]
    assert numbers(column("1,250", language="es")) == [None]
    cells = data_of("#Town | #Rate | #Wards\nAsh | 5.5 | 1,2\nElm | 7.25 | 3\nOak | 6.1 | 4")
    assert cells["1,2"].number is None


def test_codes_are_known_by_their_column(column):
    assert numbers(column("02139", "90210", "7")) == [None, None, 7]
    assert numbers(column("48213", heading="Invoice No.")) == [None]
    assert numbers(column("48213", heading="Number of invoices")) == [48213]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15", "2024/3/15", "2024-03-15T10:30:00Z", "15/03/2024", "3/15/24", "15.03.2024 09:05",
        "15-Mar-24", "15 March 2024", "Friday, March 15th, 2024", "15. März 2024", "15 de marzo de 2024",
        "15 марта 2024 г.", "2024年3月15日", "Freitag, 15. März 2024",
    ],
)  # fmt: skip
def test_dates(column, text):
    (cell,) = column(text)
    assert (cell.date, cell.number) == (date(2024, 3, 15), None)


@pytest.mark.parametrize(
    "text",
    [
        "March 2024",
        "31/02/2024",
        "04/03/2024",
        "1.2.10",
        "15-Mar-50",
        "3 Mill 2024",
        "Before 3 May 2001",
        "Room 3 Mar 20",
    ],
)
def test_what_gives_no_date(column, text):
    assert column(text)[0].date is None


def test_day_and_month_are_settled_by_the_column_then_the_language(column):
    def first(*texts, language=""):
        return column("04/03/2024", *texts, language=language)[0].date

    assert (
        first("25/03/2024", language="en-US")
        == first(language="en-GB")
        == first(language="fr")
        == date(2024, 3, 4)
    )
    assert first("03/25/2024") == first(language="en-US") == date(2024, 4, 3)
    assert first("25/03/2024", "03/25/2024") is first(language="en") is first(language="x-odd!") is None
    assert first(language="und") is first(language="x-" * 5000) is None


def test_a_spreadsheets_day_numbers_are_dates_under_a_heading_that_says_so(column):
    cells = column("45366", "45367", heading="Payment date")
    assert [(cell.date, cell.number) for cell in cells] == [
        (date(2024, 3, 15), None),
        (date(2024, 3, 16), None),
    ]
    assert numbers(column("45366", heading="Spend to date")) == [45366]
    assert numbers(column("45366", "1998", heading="Date")) == [45366, 1998]


def dates(cells):
    return [cell.date and cell.date.isoformat() for cell in cells]


def csv_column(text, **options):
    (table,) = tablemill.extract(text.encode(), **options)
    return [cell for cell in table.cells() if cell.column_index == 1][1:]


def test_money_has_no_third_decimal_unless_it_may_be_a_price(column):
    assert numbers(column("48.250 €", "1.075 €", "640 €")) == [48250, 1075, 640]
    assert (
        numbers(column("Rp 35.000", language="en"))
        == numbers(column("35.000", heading="Rent (€)"))
        == [35000]
    )
    assert numbers(column("7.250", "310", heading="Seats")) == [7250, 310]
    assert numbers(column("$1,250", "$3.125", "$0.95")) == [1250, 3.125, 0.95]
    assert numbers(column("4.125", heading="Sales (€ million)")) == numbers(column("KWD 4.125")) == [4.125]
    assert numbers(column("1,749 €", language="de")) == numbers(column("$3.459")) == [None]


def test_semicolons_show_a_decimal_comma():
    assert numbers(csv_column("Ort;Kurs\nAsch;2,418\nUlm;3,905\nHof;1,112\n")) == [2.418, 3.905, 1.112]


def test_the_locale_is_the_last_evidence(page):
    open_text, settled = "Town,Result\nAsh,4.812\nElm,04/03/2024\n", "Oak,2.5\nYew,12/25/2024\n"
    number, day = csv_column(open_text, locale="de")
    assert (number.number, day.date) == (4812, date(2024, 3, 4))
    number, day, *_ = csv_column(open_text + settled, locale="de")
    assert (number.number, day.date) == (4.812, date(2024, 4, 3))
    (table,) = tablemill.extract(page("#Town | #People\nAsh | 4.812\nElm | 95", language="en"), locale="de")
    assert 4.812 in numbers(table.cells())
    with pytest.raises(tablemill.TablemillError, match="unknown locale 'German'"):
        csv_column(open_text, locale="German")


def test_the_column_tells_an_amount_from_a_year_a_range_or_a_code(column):
    assert numbers(column("(1995)", "750-", "320")) == [-1995, -750, 320]
    assert numbers(column("(1995)", "1996", "1997-")) == [None, 1996, None]
    assert numbers(column("100-499", "500-", "20")) == [None, None, 20]
    assert numbers(column("000071.20", "014300.00")) == [71.2, 14300]
    assert numbers(column("0410.10", "4100.20"))[0] is None
    assert numbers(column("△1,200", heading="利益（百万円）")) == [-1200]
    assert numbers(column("▲1,200")) == [None]


def test_credits_and_debits_are_signed(column):
    assert numbers(column("80.00 CR", "1,250.00 DR", "15.00Dr")) == [80, -1250, -15]
    assert numbers(column("80.00 CR", "12.00", "9.50", heading="Amount")) == [-80, 12, 9.5]
    assert numbers(column("80,00 H", "12,50 S", heading="Betrag")) == [80, -12.5]
    assert numbers(column("36.50 C")) == numbers(column("5.25 Cr", heading="Amount")) == [None]


def test_numbers_in_myriads(column):
    assert numbers(column("1億2,345万円", "3万5000", "1.5万")) == [123_450_000, 35_000, 1.5]


@pytest.mark.parametrize(
    "text",
    ["令和6年3月15日", "R6.3.15", "民國113年3月15日", "15/03/2567", "15 มี.ค. 2567", "2024年3月15日(金)"],
)
def test_dates_of_other_eras(column, text):
    assert dates(column(text)) == ["2024-03-15"]


def test_the_heading_says_what_short_figures_are(column):
    assert dates(column("21/04/09", heading="Paid (YY/MM/DD)")) == ["2021-04-09"]
    assert dates(column("21/04/09", heading="日付")) == ["2021-04-09"]
    assert dates(column("04/09/2021", heading="Paid (mm/dd/yyyy)", language="en-GB")) == ["2021-04-09"]
    assert dates(column("20-11-05", heading="Sort code")) == dates(column("1403/01/15")) == [None]
    assert dates(column("20-11-05", "30-12-11", "16-10-21", heading="Branch")) == [None] * 3
    assert dates(column("20-11-05", heading="Date")) == ["2005-11-20"]


def test_the_century_of_a_short_year(column):
    assert dates(column("2-May-48", "9-Jun-99", "1-Jul-12", heading="Date of birth")) == [
        "1948-05-02",
        "1999-06-09",
        None,
    ]
    assert dates(column("2-May-48", heading="Maturity")) == ["2048-05-02"]
    assert dates(column("2-May-48", "1-Jul-12")) == [None, "2012-07-01"]


def test_points_a_currency_or_the_title_settle_day_and_month(column):
    assert dates(column("04.03.2024")) == ["2024-03-04"]
    rows = "Item,Date,Cost\nPens,04/03/2024,{0}5.20\nInk,05/03/2024,{0}7.10\n"
    assert dates(csv_column(rows.format("£")))[0] == "2024-03-04"
    assert dates(csv_column(rows.format("$")))[0] is None
    assert dates(csv_column("Purchases to 04/30/2024\n" + rows.format("$")))[0] == "2024-04-03"


LOCALES = st.sampled_from(
    ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "pt_BR", "sv_SE", "ru_RU", "it_IT"]
)


@given(LOCALES, st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=4), st.integers(0, 4))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_numbers_written_for_a_locale_are_read_back(column, locale, units, places):
    values = [unit / 10**places for unit in units]
    texts = [format_decimal(value, "#,##0.####", locale) for value in values]
    assert numbers(column(*texts, language=locale)) == values


@given(LOCALES, st.dates(date(1960, 1, 1), date(2025, 12, 31)), st.sampled_from(["short", "medium", "long"]))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_dates_written_for_a_locale_are_read_back(column, locale, day, length):
    assert column(format_date(day, length, locale), language=locale)[0].date == day
