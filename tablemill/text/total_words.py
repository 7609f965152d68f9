"""The labels that announce a total. A word is never proof, as Total Gas is a supplier: see values/sums.py."""

from __future__ import annotations

import re

_TOTAL = (
    r"(?:grand |sub-? ?|sous-)?tota(?:ls?|le|li|al|lt|ux|les|is)\b|(?:ins)?gesamt|(?:zwischen)?summ[ae]\b"
    r"|sum\b|zusammen\b|i alt\b|yhteensä|razem\b|ogółem|celkem|toplam|jumlah\b|итого|всего"
)
_EAST_ASIAN = "(?:合 ?计|合 ?計|总计|總計|総計|小计|小計|합계|소계|総数)"
_SAYS_TOTAL = re.compile(rf"\W*(?:{_TOTAL}|{_EAST_ASIAN})", re.I)
_ENDS_IN_TOTAL = tuple(" total| totals| subtotal| gesamt| insgesamt|合计|合計|总计|小计|小計".split("|"))
_ENDS_IN_HINT = (*_ENDS_IN_TOTAL, ", net", " profit", "ergebnis", "利润", "利益")
_HINTS = re.compile(
    rf"\W*(?:{_TOTAL}|{_EAST_ASIAN})|"
    r"\W*(?:all(?! other)|overall|both|ensemble|alle|tous|todos|tutti|net+[oe]?s?|gross|brut+o?"
    r"|operating (?:income|loss|earnings)"
    r"|(?:income|earnings|loss)\b.* (?:before|from)|profit|amount (?:due|payable)|balance due|ebit\w*"
    r"|résultat|ergebnis|resultado|risultato|utile)\b",
    re.I,
)


def says_total(text: str) -> bool:
    return bool(_SAYS_TOTAL.match(text)) or text.lower().rstrip(" :").endswith(_ENDS_IN_TOTAL)


def says_only_total(text: str) -> bool:
    return bool(_SAYS_TOTAL.fullmatch(text.rstrip(" .:：")))


def hints_at_total(text: str) -> bool:
    """Also "All regions", "Net income" and "Gross profit", which are totals if they add up."""
    return bool(_HINTS.match(text)) or text.lower().rstrip(" :").endswith(_ENDS_IN_HINT)
