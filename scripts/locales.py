"""Write the locale facts that values need: python scripts/locales.py > tablemill/text/locales.json

They come from the Unicode CLDR, through Babel. Loading them at run time takes a fifth of a second.
"""

import json
import re
from collections import defaultdict
from datetime import date

from babel import Locale, localedata
from babel.core import get_global
from babel.dates import get_day_names, get_month_names
from babel.numbers import get_currency_name, get_currency_precision, get_territory_currencies

LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk hr hu ro ru uk bg el tr id ca".split()
WITH_OWN_SCALES = "en_IN pt_PT zh zh_Hant ja ko hi".split()
CURRENCY_LANGUAGES = "en de fr es pt it nl ru zh zh_Hant ja".split()
WIDTHS = ("wide", "abbreviated")
IN_USE_ON = date(2022, 1, 1)  # fixed, so that the file can be rebuilt

# CLDR has the words that follow a number ("2 mille"), and not the nouns of a heading ("en milliers").
SCALE_NOUNS = {
    3: "thousands thous ths tsd tausenden milliers millares milhares migliaia duizenden tusental tuhansia"
    " tysiącach tisících тысячах ribuan 千 仟",
    5: "lakhs lac lacs",
    6: "miljoenen milionach milionech миллионах jutaan mlns 百万 百萬 佰萬 백만",
    7: "crores 千万 千萬",
    9: "bn billions miliardach миллиардах mds mdrs 十亿 十億 십억",
    12: "trillions trn",
}
# They are also common words or units, or mean one thing here and another there.
NO_SCALES = set(
    "bin bill mill mia mie bio tri bil bln mil mille kcr lcr mila mii tis тис 京 만 조 천".split()
)


def months() -> dict[str, int]:
    meanings = defaultdict(set, sept={9})
    for language in (*LANGUAGES, "th"):
        for context in ("format", "stand-alone"):
            for width in WIDTHS:
                for number, name in get_month_names(width, context, language).items():
                    meanings[name.casefold().rstrip(".")].add(number)
    # "listopad" is October in Croatian and November in Polish.
    return {name: numbers.pop() for name, numbers in meanings.items() if len(numbers) == 1}


def weekdays() -> list[str]:
    names = (
        name for tag in LANGUAGES for width in WIDTHS for name in get_day_names(width, "format", tag).values()
    )
    return sorted({"tues", "thur", "thurs", *(name.casefold().rstrip(".") for name in names)})


def convention(identifier: str) -> tuple[str | None, str | None]:
    """The decimal mark and the order of day and month, each None where writers differ."""
    locale = Locale.parse(identifier)
    mark = "," if locale.number_symbols["latn"]["decimal"] == "," else "."
    orders = {"d": "day first", "M": "month first", "y": "year first"}
    order = orders.get(locale.date_formats["short"].pattern[0])
    # Spanish differs by country, and so do English dates. English on a German site may follow either custom.
    is_open = identifier == "es" or (locale.language == "en" and mark == ",")
    return None if is_open else mark, None if identifier == "en" else order


def conventions() -> dict[str, tuple[str | None, str | None]]:
    """By language tag, less those that agree with the tag that they shorten to."""
    identifiers = set(localedata.locale_identifiers()) - {"root", "und"}
    found = {identifier.replace("_", "-").lower(): convention(identifier) for identifier in identifiers}
    return {tag: held for tag, held in found.items() if held != found.get(tag.rpartition("-")[0])}


def scales() -> dict[str, int]:
    """Each word's power of ten. Where languages differ, as on "billion", English has it."""
    found = {word: power for power, words in SCALE_NOUNS.items() for word in words.split()}
    for language in (*LANGUAGES, *WITH_OWN_SCALES):
        for by_plural in Locale.parse(language).compact_decimal_formats.values():
            for patterns in by_plural.values():
                for magnitude, pattern in patterns.items():
                    written = pattern.pattern.split(";")[0]
                    word = re.sub(r"[0'.]", "", written).strip().casefold()
                    is_long_enough = len(word) > 2 or word >= "\u3000"
                    if is_long_enough and len(word.split()) == 1 and word not in NO_SCALES:
                        found.setdefault(word, len(magnitude) - written.count("0"))
    return found


def currencies() -> dict[str, object]:
    territories = get_global("territory_currencies")
    codes = sorted({code for each in territories for code in get_territory_currencies(each, IN_USE_ON)})
    english = Locale("en").currency_symbols
    signs = {english[code]: code for code in codes if not english.get(code, code)[-1].isalpha()}
    names = defaultdict(set)
    for language in CURRENCY_LANGUAGES:
        # Those with a sign in English or with a name of their own in the headings of accounts.
        for code in (*signs.values(), *"CHF SEK NOK DKK PLN CZK HUF RUB TRY ZAR SGD IDR".split()):
            for count in (1, 2, 5):
                words = re.findall(r"[^\W\d]+", get_currency_name(code, count, language).casefold())
                names[" ".join(words)].add(code)
    return {
        "codes": codes,
        "with_three_decimals": [code for code in codes if get_currency_precision(code) == 3],
        "signs": signs,
        "names": {name: held.pop() for name, held in names.items() if len(held) == 1},
    }


if __name__ == "__main__":
    facts = {
        "source": "Unicode CLDR (Unicode-3.0 licence)",
        "months": months(),
        "weekdays": weekdays(),
        "conventions": conventions(),
        "scales": scales(),
        "currencies": currencies(),
    }
    print(json.dumps(facts, sort_keys=True))
