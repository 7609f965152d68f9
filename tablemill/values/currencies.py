"""The signs and codes of currencies, and what each says about the way that figures are written."""

from __future__ import annotations

import re

from tablemill.text.locales import CURRENCY_CODES, CURRENCY_SIGNS

# To the ISO 4217 code, or to itself where several countries share the sign.
SIGNS = CURRENCY_SIGNS | {
    **{"$": "$", "¥": "¥", "￥": "¥", "元": "元", "圓": "元", "Rs": "Rs", "kr": "kr", "¢": "¢", "￠": "¢"},
    **{"US$": "USD", "$US": "USD", "U$S": "USD", "C$": "CAD", "AU$": "AUD", "S$": "SGD", "RMB": "CNY"},
    **{
        "￡": "GBP",
        "￦": "KRW",
        "원": "KRW",
        "円": "JPY",
        "Rp": "IDR",
        "RM": "MYR",
        "zł": "PLN",
        "Kč": "CZK",
    },
    **{"Ft": "HUF", "руб": "RUB", "₽": "RUB", "₺": "TRY", "TL": "TRY", "₴": "UAH", "грн": "UAH", "฿": "THB"},
    **{"₦": "NGN", "lei": "RON"},
}
_WORDS = sorted({*CURRENCY_CODES, *(sign for sign in SIGNS if sign[0].isalpha() and sign[-1].isalpha())})
CURRENCY = (
    r"(?:\$US|U\$S|[A-Z]{0,3}[$¥]|[£¢\u20a0-\u20c0\uffe0\uffe1\uffe5\uffe6฿]|(?:Rs|Rp|kr|руб|грн)\."
    rf"|{'|'.join(_WORDS)})"
)
_IN_TEXT = re.compile(rf"(?<![A-Za-zА-я]){CURRENCY}(?![A-Za-zА-я])")

# The decimal mark wherever the currency is at home. Euros have both; most dollars have the point.
DECIMAL_MARKS = {
    **dict.fromkeys("$ USD GBP ¥ JPY CNY 元 INR Rs CHF AUD NZD HKD SGD MXN KRW MYR THB PHP".split(), "."),
    **dict.fromkeys("IDR BRL TRY VND CLP COP ARS kr SEK NOK DKK PLN CZK HUF RUB".split(), ","),
}
WITH_DAY_FIRST = frozenset("GBP EUR INR Rs CHF AUD NZD BRL IDR RUB TRY PLN CZK DKK NOK".split())


def currency_of(written: str) -> str:
    """The code for a sign or code that matches CURRENCY, or the sign where it settles nothing."""
    return SIGNS.get(written.rstrip("."), written)


def currency_in(text: str) -> str | None:
    found = _IN_TEXT.search(text)
    return currency_of(found[0]) if found else None
