"""Write the locale facts that values need: python scripts/locales.py > tablemill/text/locales.json

They come from the Unicode CLDR, through Babel. Loading them at run time takes a fifth of a second.
"""

import json
from collections import defaultdict

from babel import Locale, localedata
from babel.dates import get_day_names, get_month_names

LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk hr hu ro ru uk bg el tr id ca".split()
WIDTHS = ("wide", "abbreviated")


def months() -> dict[str, int]:
    meanings = defaultdict(set, sept={9})
    for language in LANGUAGES:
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
    order = {"d": "day first", "M": "month first"}.get(locale.date_formats["short"].pattern[0])
    # Spanish differs by country, and so do English dates. English on a German site may follow either custom.
    is_open = identifier == "es" or (locale.language == "en" and mark == ",")
    return None if is_open else mark, None if identifier == "en" else order


def conventions() -> dict[str, tuple[str | None, str | None]]:
    """By language tag, less those that agree with the tag that they shorten to."""
    identifiers = set(localedata.locale_identifiers()) - {"root", "und"}
    found = {identifier.replace("_", "-").lower(): convention(identifier) for identifier in identifiers}
    return {tag: held for tag, held in found.items() if held != found.get(tag.rpartition("-")[0])}


if __name__ == "__main__":
    facts = {"source": "Unicode CLDR (Unicode-3.0 licence)", "months": months(), "weekdays": weekdays()}
    print(json.dumps({**facts, "conventions": conventions()}, sort_keys=True))
