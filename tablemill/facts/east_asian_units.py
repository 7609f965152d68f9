"""Scales and units in scripts that have no spaces between words: 单位：万元, （単位：百万円）."""

from __future__ import annotations

import re

from tablemill.facts.measures import Measure, Statement
from tablemill.facts.vocabulary import (
    EAST_ASIAN_UNITS,
)
from tablemill.text.locales import CURRENCY_NAMES, SCALES

_EAST_ASIAN_SCALES = "|".join(sorted((word for word in SCALES if word >= "\u3000"), key=len, reverse=True))
_EAST_ASIAN = re.compile(
    r"(?:^|[(（\[【:：/、,，]|[单単單]位|币种)\s*(?P<before>人民[币幣]|新[台臺]幣|港[币幣])?\s*"
    rf"(?P<scale>{_EAST_ASIAN_SCALES})? ?(?P<unit>{'|'.join(EAST_ASIAN_UNITS)})?"
    r"(?=$|(?<=[元円])/|[\s)）\]】、,，;；])"
)
_SIMPLIFIED = re.compile("[万亿单币额]")


def east_asian_statement(text: str) -> Statement | None:
    for found in _EAST_ASIAN.finditer(text):
        if written := found["before"] or found["unit"] or found["scale"]:
            money = CURRENCY_NAMES.get(
                written.replace("臺", "台").replace("港币", "港幣")
            ) or EAST_ASIAN_UNITS.get(written)
            if money == "元":
                money = "TWD" if "台" in text else "CNY" if _SIMPLIFIED.search(text) else money
            measure = Measure(SCALES.get(found["scale"]), money or found["unit"], bool(money))
            return Statement((measure,), len(text) - len(found[0]) < 6)
    return None
