from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.readers.sheets.contents import Look
from tablemill.readers.sheets.number_formats import number_content

ACCOUNTING = '_-"£"* #,##0.00_-;\\-"£"* #,##0.00_-;_-"£"* "-"??_-;_-@_-'


@pytest.mark.parametrize(
    ("value", "code", "text", "stored"),
    [
        (0.1 + 0.2, "General", "0.3", 0.1 + 0.2),
        (123456789012.0, "General", "123456789012", 123456789012),
        (2.675, "0.00", "2.68", 2.675),
        (-0.001, "0.00", "0.00", -0.001),
        (0.075, "0.0%", "7.5%", 7.5),
        (7.0, "0\\%", "7%", 7),
        (-310.0, "#,##0.00;[Red](#,##0.00)", "(310.00)", -310),
        (-1234.5, ACCOUNTING, "-£1,234.50", -1234.5),
        (0.0, ACCOUNTING, "£-", 0),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €", 9.5),
        (1234567.0, '0.0,,"m"', "1.2m", 1.234567),
        (1234567.0, "#\\ ###\\ ##0", "1 234 567", 1234567),
        (1500.0, '[>=1000]#,##0,"k";0', "2k", 1.5),
        (417.0, "00000", "00417", None),
        (5551234.0, "000-0000", "555-1234", None),
        (99999.0, "0.00E+00", "1.00E+05", 99999),
        (2.75, "# ?/?", "2 3/4", 2.75),
        (5.0, ";;;", "", 5),
        (45366.75, "ddd d mmmm yyyy h:mm AM/PM", "Fri 15 March 2024 6:00 PM", date(2024, 3, 15)),
        (45366.0, "[$-409]mmm\\-yy;@", "Mar-24", date(2024, 3, 15)),
        (59.0, "dd/mm/yyyy", "28/02/1900", date(1900, 2, 28)),
        (1.5, "[h]:mm:ss", "36:00:00", None),
        (-3.0, "yyyy-mm-dd", "-3", None),
    ],
)
def test_text_and_value_under_a_format(value, code, text, stored):
    content = number_content(value, code, Look())
    assert (content.text, content.stored) == (text, stored)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.floats(), st.text('0#?.,%;"\\_*[]<=/Ee+-$@ ymdhs1', max_size=12))
def test_no_format_or_value_is_an_error(value, code):
    assert isinstance(number_content(value, code, Look()).text, str)


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e11, 1e11))
def test_the_text_is_the_value_rounded(value):
    text = number_content(value, "#,##0.00", Look()).text
    assert float(text.replace(",", "")) == pytest.approx(value, abs=0.0051)
