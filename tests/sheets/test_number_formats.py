from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.core.grid import POWER_SHIFT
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
        (5.0, ";;;", "", None),
        (45366.75, "ddd d mmmm yyyy h:mm AM/PM", "Fri 15 March 2024 6:00 PM", date(2024, 3, 15)),
        (45366.0, "[$-409]mmm\\-yy;@", "Mar-24", date(2024, 3, 15)),
        (59.0, "dd/mm/yyyy", "28/02/1900", date(1900, 2, 28)),
        (1.5, "[h]:mm:ss", "36:00:00", None),
        (0.0, '"**"', "**", None),
        (0.0, '#,##0;-#,##0;"(D)"', "(D)", None),
        (3.0, '[<5]"-";0', "-", None),
        (0.0, '#,##0;-#,##0;"–"', "–", 0),
        (123456.0, '0\\.0,"万"', "12.3万", 12.3456),
        (123456.0, '0"."0000"万元"', "12.3456万元", 12.3456),
        (250000000.0, '0!.00,,"亿"', "2.50亿", 2.5),
        (123456.0, '#"万"####', "12万3456", 123456),
        (1234.0, "#\\.##0", "1.234", 1234),
        (2.5, "0.0 g", "2.5 g", 2.5),
        (2.5, "G/標準", "2.5", 2.5),
        (45366.0, '[$-411]ggge"年"m"月"d"日"(aaa)', "令和6年3月15日(金)", date(2024, 3, 15)),
        (43585.0, "[$-ja-JP]gee-mm-dd", "H31-04-30", date(2019, 4, 30)),
        (43586.0, '[$-ja-JP-x-gannen]ggge"年"m"月"', "令和元年5月", date(2019, 5, 1)),
        (45366.0, "[$-404]e/m/d", "113/3/15", date(2024, 3, 15)),
        (45366.0, "d/m/bbbb", "15/3/2567", date(2024, 3, 15)),
        (45366.0, "[$-107041E]d mmm yy", "15 มี.ค. 67", date(2024, 3, 15)),
        (45366.0, "[$-th-TH,107]d/m/yyyy", "15/3/2567", date(2024, 3, 15)),
        (-3.0, "yyyy-mm-dd", "-3", None),
    ],
)
def test_text_and_value_under_a_format(value, code, text, stored):
    content = number_content(value, code, Look())
    assert (content.text, content.stored) == (text, stored)


@pytest.mark.parametrize(
    ("code", "power"), [("#,##0", 0), ("#,##0,", 3), ('$0.0,,"M"', 6), ('0\\.0,"万"', 4), ("0.0%", 0)]
)
def test_the_style_tells_the_power_of_ten_that_a_format_takes_off(code, power):
    assert number_content(12_500_000.0, code, Look()).style == power << POWER_SHIFT


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.floats(), st.text('0#?.,%;"\\_*[]<=/Ee+-$@ ymdhs1gebar!', max_size=12))
def test_no_format_or_value_is_an_error(value, code):
    assert isinstance(number_content(value, code, Look()).text, str)


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e11, 1e11))
def test_the_text_is_the_value_rounded(value):
    text = number_content(value, "#,##0.00", Look()).text
    assert float(text.replace(",", "")) == pytest.approx(value, abs=0.0051)
