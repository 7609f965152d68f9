"""A column that gives each row its unit."""

import pytest

import tablemill


def _values(cells):
    return {text: (cell.value, cell.value_unit) for text, cell in cells.items() if cell.number is not None}


@pytest.mark.parametrize("heading", ["Unit", "Einheit", ""])
def test_each_row_has_the_scale_and_unit_beside_it(facts, heading):
    cells = facts(f"""
        Item    | {heading}       | 2024  | Change (%)
        Fares   | £ million       | 412   | 4.4
        Costs   | "               | 300   |
        Freight | thousand tonnes | 88    |
        Riders  | '000            | 51    |
        Margin  | %               | 7.5   |
        Crew    | number          | 1,200 |
    """)
    assert _values(cells) == {
        "412": (412e6, "GBP"),
        "4.4": (4.4, "%"),
        "300": (300e6, "GBP"),
        "88": (88e3, "tonnes"),
        "51": (51e3, None),
        "7.5": (7.5, "%"),
        "1,200": (1200, None),
    }


def test_a_currency_is_that_of_the_amount(facts):
    cells = facts(
        "Payee | Order | Amount | Currency\nAlder | 1234 | 120.50 | EUR\nBirch | 1235 | 99.00 | USD"
    )
    assert [cell.value_unit for cell in cells.values() if cell.value] == [None, "EUR", None, "USD"]


def test_beside_prices_a_unit_is_that_of_the_quantity(facts):
    cells = facts("Item | Unit | Qty | Price\nRope | m | 12 | 4.50\nSand | kg | 100 | 0.20")
    assert _values(cells) == {"12": (12, "m"), "4.50": (4.5, None), "100": (100, "kg"), "0.20": (0.2, None)}


def test_an_unknown_unit_stays_as_printed_and_a_lone_m_gives_no_value(facts):
    cells = facts("Item | Unit | 2024\nPower | GWh | 51\nFumes | kt CO2e | 88\nRiders | m | 5.1")
    assert _values(cells) == {"51": (51, "GWh"), "88": (88, "kt CO2e"), "5.1": (None, None)}


def test_a_count_is_not_in_the_millions_of_its_table(facts):
    cells = facts("Results (£ million)\nItem | Unit | 2024\nFares | £ | 412\nVessels | number | 12")
    assert _values(cells) == {"412": (412e6, "GBP"), "12": (12, None)}


def test_wards_are_no_units(facts):
    cells = facts("Nurse | Unit | Shifts\nAlder | Surgery | 12\nBirch | Maternity | 14")
    assert _values(cells) == {"12": (12, None), "14": (14, None)}


@pytest.mark.parametrize(
    "text",
    [
        "geo,unit,TIME_PERIOD,OBS_VALUE\nBE,MIO_EUR,2021,507.5\nNL,MIO_EUR,2022,554.2",
        "Place,Unit,Scale,Year,Value\nNorth,Euro,millions,2021,507.5\nSouth,Euro,units,2022,554.2",
        "Title,Fares\nUnit,million euro\nSource,Survey\n\n\nPier,Fares,Fuel\nNorth,507.5,31\nSouth,96,12",
    ],
)
def test_a_statistical_export_gives_its_scale_beside_or_above_the_figures(text):
    cells = {cell.text: cell for cell in tablemill.extract(text.encode())[-1].cells()}
    assert (cells["507.5"].value, cells["507.5"].value_unit) == (507.5e6, "EUR")
    assert [cell.value for text, cell in cells.items() if text == "2021"] in ([], [2021])


def test_a_column_of_indicators_gives_their_scales():
    (table,) = tablemill.extract(
        b"Year,Metric,Value\n2021,Fares (\xc2\xa3m),412\n2021,Crew,90\n2022,Crew,95\n"
    )
    assert _values({cell.text: cell for cell in table.cells() if cell.role == "data"}) == {
        "412": (412e6, "GBP"),
        "90": (90, None),
        "95": (95, None),
    }
