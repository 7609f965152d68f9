"""Words in the heading of a column that say what its figures are."""

from __future__ import annotations

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.I)


QUANTITY = _words("qty|quantity|volume|menge|quantité|qté|cantidad|quantidade|quantità|aantal|数量")
PRICE = _words(r"price|rate|cost|\w*preis|prix|precio|preço|prezzo|prijs|单价|単価")
AMOUNT = _words(
    r"amount|total|value|balance|debit|credit|net|gross|tax|\w*betrag|montant|importe?o?|金额|金額"
)
KEY = _words("year|jahr|année|año|time|period|id|no|nr|number|code|rank")
DIFFERENCE = _words(r"balance|change|variance|diff\w*|gd|increase|saldo|solde|écart|veränderung|±")
RESULT = _words("result|reading")  # of a test
