"""The words of a statement of units, and which of them are scales or currencies."""

from __future__ import annotations

import re
from typing import NamedTuple

from tablemill.facts.measures import UNSURE
from tablemill.facts.vocabulary import (
    CURRENCY_WORDS,
    UNITS_AFTER_A_SCALE,
    WEAK_SCALES,
)
from tablemill.text.locales import CURRENCY_NAMES, SCALES
from tablemill.values.currencies import CURRENCY, currency_of
from tablemill.values.numbers import SCALE_LETTERS

_ZEROS = (
    r"(?:[x×] ?1[,. ]?|['’‘`] ?|(?<![\d,.])(?<!\d ))000(?:[,.' ]?000)*(?![,.]?\d)(?:['’]?s\b)?|[x×] ?10[³⁶⁹]"
)
_TOKEN = re.compile(
    rf"(?P<zeros>{_ZEROS})|(?P<number>1(?: 000)+|\d+(?:[.,]\d+)*)"
    r"|(?P<word>\$US\b|[A-Z]{0,3}[$¥]|U\.S\.|[^\W\d][\w\u0900-\u097f]*|[%‰£°\u20a0-\u20c0/])"
)
_CURRENCY = re.compile(CURRENCY)
_GLUED = re.compile(
    r"(?P<letter>[TkKMm]|Mio|Mrd)(?P<code>[A-Z]{3}|kr)|(?P<first>[A-Z]{3})(?P<last>m|k|bn|mn)"
)
_WRITTEN_OUT = {"1000": 3, "1000000": 6}


class Token(NamedTuple):
    text: str
    word: str  # in lower case; "0" for a number
    power: int | None = None  # where it is a scale wherever it stands
    currency: str | None = None


def tokens_in(text: str) -> list[Token]:
    tokens = []
    for zeros, number, word in _TOKEN.findall(text):
        folded = word.casefold()
        if zeros:
            power = "..³..⁶..⁹".find(zeros[-1]) + 1 or zeros.count("000") * 3
            tokens.append(Token(zeros, "000", power))
        elif number:
            tokens.append(Token(number, "0", _WRITTEN_OUT.get(re.sub(r"[ ,.]", "", number))))
        elif _CURRENCY.fullmatch(word):
            tokens.append(Token(word, folded, currency=currency_of(word)))
        elif (glued := _GLUED.fullmatch(word)) and _CURRENCY.fullmatch(
            code := glued["code"] or glued["first"]
        ):
            letter = (glued["letter"] or glued["last"]).lower()  # TEUR, MSEK, USDm
            tokens += [Token(letter, letter), Token(code, code.lower(), currency=currency_of(code))]
        else:
            tokens.append(
                Token(word, folded.replace(".", ""), SCALES.get(folded), CURRENCY_WORDS.get(folded))
            )
    return tokens


def power_at(tokens: list[Token], at: int) -> int | None:
    """Some words are scales only in company: the m of "£m", or the 1,000 of "in 1,000"."""
    token = tokens[at]
    before = tokens[at - 1] if at else Token("", "")
    after = tokens[at + 1] if at + 1 < len(tokens) else Token("", "")
    is_by_money = bool(before.currency or after.currency)
    if token.word == "0":
        is_count = not at and (after.currency or after.word in UNITS_AFTER_A_SCALE or len(tokens) == 1)
        is_led = at < 2 or tokens[at - 2].word in ("x", "in", "en", "em", "i")  # "Amounts in NOK 1,000"
        is_money = before.currency and is_led and [each.word for each in tokens[at + 1 :]] in ([], ["s"])
        return token.power if before.word in ("in", "en", "em") or is_count or is_money else None
    if token.power:
        return token.power
    if token.word == "t":
        return 3 if after.currency else None
    if token.word in ("mil", "miles"):  # a thousand in Iberia, and a million or a distance in English
        is_iberian = (
            before.word in ("en", "em")
            or after.word in ("de", "millones", "milhões")
            or (token.word == "miles" and is_by_money)
        )
        is_thousand = is_iberian or (token.word == "mil" and "BRL" in (before.currency, after.currency))
        return 3 if is_thousand else UNSURE if is_by_money and token.word == "mil" else None
    is_led = before.word in ("in", "en") and token.word == "cr"
    return (SCALE_LETTERS | WEAK_SCALES).get(token.word) if is_by_money or is_led else None


def currency_among(tokens: list[Token]) -> str | None:
    words = [token.word for token in tokens]
    for size in (4, 3, 2):
        for at in range(len(words) - size + 1):
            if code := CURRENCY_NAMES.get(" ".join(words[at : at + size])):
                return code
    found = [token.currency for token in tokens if token.currency]
    if "$" in found and "us" in words:
        return "USD"
    return max(found, key=len, default=None)  # a code says more than a sign
