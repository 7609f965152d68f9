"""The small words round a scale or unit, in lower case. Scales and currencies themselves come from CLDR."""

from __future__ import annotations

import re

from tablemill.text.locales import CURRENCY_NAMES

LONGEST_TEXT = 400  # characters that are read, from the end
TEXTS_REMEMBERED = 2**14

_ONLY_LETTERS = bytes(code if code > 127 or chr(code).isalpha() else ord(" ") for code in range(256))
_WORD = re.compile(r"[^\W\d]+")


def words_in(text: str) -> list[str]:
    """In lower case."""
    if text.isascii():  # four times as fast
        return text.lower().encode().translate(_ONLY_LETTERS).decode().split()
    return _WORD.findall(text.casefold())


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEADS_TO_SCALE = _words("in en em i w v в у dalam")
LEADS_TO_UNIT = _words("of de d di van")
# "Per thousand residents" and "over a million" are no scales.
MAKES_A_RATE = _words(
    "per pro par por pour je / на cada each every a one two three four five six seven eight nine ten hundred"
    " half several many few tens hundreds over under than the"
)
# They say nothing about what a scale applies to.
FILLERS = LEADS_TO_SCALE | LEADS_TO_UNIT | _words(
    "all amounts amount figures data values are is stated expressed shown presented reported reflected given"
    " rounded to nearest the and for which otherwise unless noted indicated where as information unaudited"
    " audited continued unit units note notes tabular us s current constant angaben beträge alle"
    " werte montants chiffres exprimés importes cifras expresados valores valori importi bedragen"
    " belopp beløb omitted x"
)  # fmt: skip
PERCENT_WORDS = _words(
    "% percent percentage percentages pct prozent pourcentage porcentaje percentuale procent"
)
UNIT_WORDS = _words(
    "tonnes tons tonne tonnen toneladas barrels bbl boe litres liters gallons hectares acres kg km"
    " miles metres meters kwh mwh gwh twh mw years months days hours minutes pence cents bps"
    " kt stück pcs"
)
UNITS_AFTER_A_SCALE = UNIT_WORDS | _words("t ha hl m2 m3 m² m³")
# After a scale these are units, as in "thousand persons". Alone they only name what is counted.
COUNTED_WORDS = _words("persons people personen personnes personas households shares units")
# Beside a currency, and in a heading only.
WEAK_SCALES = {
    "bil": 9,
    "bill": 9,
    "mi": 6,
    "bi": 9,
    "mia": 9,
    "bio": 12,
    "tis": 3,
    "тис": 3,
    "mii": 3,
    "bin": 3,
}
# Names that leave the country open stand for a sign.
CURRENCY_WORDS = {
    **{name: code for name, code in CURRENCY_NAMES.items() if " " not in name},
    **dict.fromkeys(_words("dollar dollars dólares dollari"), "$"),
    **dict.fromkeys(_words("rupee rupees rs"), "Rs"),
    **dict.fromkeys(_words("kronor kroner"), "kr"),
    **dict.fromkeys(_words("рублей рублях"), "RUB"),
    **{"sterling": "GBP", "yen": "JPY", "yuan": "CNY", "renminbi": "CNY", "reais": "BRL", "rupiah": "IDR"},
    **{"pesos": "pesos", "francs": "francs", "franken": "CHF", "złotych": "PLN"},
}
# To the currency, if it is one.
EAST_ASIAN_UNITS = {
    **{name: code for name, code in CURRENCY_NAMES.items() if name >= "\u3000"},
    **{"元": "元", "ドル": "$", "원": "KRW"},
    **dict.fromkeys("人次 人 股 株 吨 噸 トン 台 件 户 戶 戸 世帯 个 個 辆 公顷 亩 平方米 千瓦时 명".split()),
}
