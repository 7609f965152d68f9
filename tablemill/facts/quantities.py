"""What kind of quantity a label names, which decides whether a table's scale applies to it."""

from __future__ import annotations

import re
from functools import lru_cache

from tablemill.facts.vocabulary import LONGEST_TEXT, TEXTS_REMEMBERED

PER_UNIT = "per unit"  # earnings per share
PRICE = "price"  # that of one share, or of a whole company
SHARES = "shares"
MAYBE_SHARES = "maybe shares"  # "Repurchase of shares" may be their number or their cost
COUNT = "count"
RATIO = "ratio"
MAYBE_RATIO = "maybe ratio"  # "Gross margin" may be money or a percentage
MONEY = "money"
REFERENCE = "reference"  # the number of a note or a page

# A row of totals may mention a rate: "Dividends ($0.24 per share)".
_ASIDE = re.compile(
    r"\((?:[^()]*\d|thous|mill|bill)[^()]*\)|"
    r",? ?\(?\bin \w+(?:ions|ands)\b\)?|(?:[,:;–—-]|\b(?:at|of))? ?[$£€] ?[\d.,]+.*"
)
_SHARES = r"(?:shares|options|warrants|rsus|stock units|aktien|actions|acciones|ações)"
_KINDS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (
            MONEY,
            r"^(?:\$|dollars?)(?: (?:change|variance|amount))?$"
            r"|^numerator|\b(?:income|earnings|loss)\)? (?:used )?(?:for|in) .*(?:per.share|eps)|^amount$",
        ),
        (
            SHARES,
            rf"^(?:total )?(?:number|no\.|anzahl|nombre|número)\b.*\b(?:{_SHARES}|units)|^denominator"
            r"|\(in shares\)|股数|株式数|\bdilutive\b|(?<!assuming )\bdilution\b"
            rf"|\bshares (?:used|outstanding)|\baverage\b(?:(?!price|value).)*\bshares\b|\bstock outstanding"
            rf"|^(?:(?:basic|diluted|common|ordinary|total) )*(?:{_SHARES}|units)(?: outstanding)?$",
        ),
        (
            PER_UNIT,
            r"\b(?:per[- ](?!cent|year|annum|month|quarter|day|week)\w|[ed]ps\b|je \w|pro (?:aktie|kopf)"
            r"|par (?:action|habitant)|por (?:acción|ação))|每股|株当たり|人均|주당"
            r"|(?:(?<![\w/])(?:t|kg|g|l)|[$£€])/[a-z]",
        ),
        (
            PRICE,
            r"^(?!.*\b(?:at|in) .*\bprices).*\bprices?\b|weighted.average.*fair value|grant.date fair value",
        ),
        (
            RATIO,
            r"\b(?:rates?|ratios?|yield|multiple|index|beta|volatility|quote|taux|age|term|life|duration|score)$"
            r"|^(?:median|mean|ratio|rate|return on|rank)\b|率$|\((?:times|x)\)$|\Bquote$|rendite$"
            r"|^days\b|\b(?:days|turns)$",
        ),
        (
            COUNT,
            r"^(?:total |average )?(?:number|no\.|count|anzahl|nombre|n[úu]mero|a?antal|qty|quantity)(?!\w)"
            r"|\((?:number|no\.|anzahl|nombre|n[úu]mero|ftes?)\)$"
            r"|^(?:effectifs?|headcount|mitarbeiter|beschäftigte|plantilla|dipendenti)(?: |$)"
            r"|^n$|^(?:total )?(?:stores|restaurants|branches)(?:$| open| operat| at )|人数|員数"
            r"|^(?:(?!(?:of|to|for|from|by|and|on) )\S+ ){0,2}"
            r"(?:employees|headcount|staff|mitarbeiter\w*|effectifs?|empleados|ftes?)$",
        ),
        (
            MAYBE_RATIO,
            r"(?:margin|marge|\b(?:growth|share|cover|gearing|leverage|density|ro(?:c?e|a|ic?)|ltv)"
            r"|(?:/ ?| to )(?:ebitda|equity|earnings|gdp)|增长|增速|比重|占比|構成比|前年比)$",
        ),
        (MAYBE_SHARES, rf"\b{_SHARES}\b"),
    )
]
_OF_SHARES = re.compile(rf"(?<!per )\b(?:{_SHARES}|share)\b")
_OF_MONEY = re.compile(r"\b(?:dollars?|income|earnings|sales|revenues?|values?|costs?|intrinsic|monetary)\b")
_NAMES_AN_ERROR = re.compile(
    r"\W*(?:margins? of error|moe|(?:standard|std\.?) (?:error|deviation|dev)s?|s\.?[ed]|±|\+/-"
    r"|(?:\d\d ?(?:%|percent) )?(?:c\.?i|confidence interval))(?:\W*| ?\(.*\))",
    re.I,
)
_NAMES_A_REFERENCE = re.compile(
    r"(?:not[ae]s?|not|noot|annexe|anhang|anm|erläuterung(?:en)?|ziffer|tz|toelichting|schedule|ref|pages?|seite"
    r"|附注|附註|注記|注释)\.?(?: no\.?|\(s\))?",
    re.I,
)
_BASIC_OR_DILUTED = re.compile(
    r"\W*(?:basic|diluted|assuming dilution|(?:un)?verwässert|dilué|de base)\b", re.I
)


def names_a_reference(heading: str) -> bool:
    return bool(_NAMES_A_REFERENCE.fullmatch(heading))


def is_basic_or_diluted(label: str) -> bool:
    """With nothing to say that they are shares, such rows are amounts per share."""
    return bool(_BASIC_OR_DILUTED.match(label))


def names_an_error(label: str) -> bool:
    """A standard error or the like, which has the unit and period of the figure before it."""
    return bool(_NAMES_AN_ERROR.fullmatch(label))


@lru_cache(maxsize=TEXTS_REMEMBERED)
def kind_of(label: str) -> str | None:
    text = _ASIDE.sub("", label[-LONGEST_TEXT:].casefold()).strip(" :.*")
    return next((kind for kind, pattern in _KINDS if pattern.search(text)), None)


@lru_cache(maxsize=TEXTS_REMEMBERED)
def kinds_meant(subject: str) -> frozenset[str]:
    """The kinds that the subject of a statement covers, as the "shares" of "shares in thousands" does."""
    kinds = set()
    if _OF_SHARES.search(subject):
        kinds |= {SHARES}
    if _OF_MONEY.search(subject):
        kinds |= {MONEY}
    if not kinds and kind_of(subject) in (PER_UNIT, PRICE):
        kinds |= {PER_UNIT}
    if re.search(r"\b(?:employees?|headcount|stores?|numbers?|counts?)\b", subject) and SHARES not in kinds:
        kinds |= {COUNT}
    return frozenset(kinds)
