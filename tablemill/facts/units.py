"""What a label or a line of text says about scale and unit: "£'000", "(in millions, except per share)"."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tablemill.facts.vocabulary import (
    COUNTED_WORDS,
    CURRENCY_WORDS,
    EAST_ASIAN_UNITS,
    FILLERS,
    LEADS_TO_SCALE,
    LEADS_TO_UNIT,
    MAKES_A_RATE,
    PERCENT_WORDS,
    UNIT_WORDS,
    WEAK_SCALES,
    words_in,
)
from tablemill.text.locales import CURRENCY_CODES, CURRENCY_NAMES, SCALES
from tablemill.values.currencies import CURRENCY, SIGNS, currency_of
from tablemill.values.numbers import MEASURE, SCALE_LETTERS
from tablemill.values.spelling import is_year

UNSURE = -1  # as a power: there is a scale, or may be, and it cannot be told
LONGEST_TEXT = 400  # characters that are read, from the end
LONGEST_HEADING = 12  # words; a longer piece of text is prose, where "millions of dollars" is no scale
MOST_WORDS_OF_A_UNIT = 3
TEXTS_REMEMBERED = 2**14

_ZEROS = (
    r"(?:[x×] ?1[,. ]?|['’‘`] ?|(?<![\d,.])(?<!\d ))000(?:[,.' ]?000)*(?![,.]?\d)(?:['’]?s\b)?|[x×] ?10[³⁶⁹]"
)
_TOKEN = re.compile(
    rf"(?P<zeros>{_ZEROS})|(?P<number>1(?: 000)+|\d+(?:[.,]\d+)*)"
    r"|(?P<word>\$US\b|[A-Z]{0,3}[$¥]|U\.S\.|[^\W\d][\w\u0900-\u097f]*|[%‰£°\u20a0-\u20c0/])"
)
_PIECES = re.compile(r"[()\[\]（）;:：|]|,(?!\d)|\s[-–—]\s|(?<=[a-z]{5})\.\s")
_EXCEPT = re.compile(
    r"\b(?:except(?:o|ing)?|other than|excluding|sauf|hors|außer|ausgenommen|exceto|salvo|eccetto|tranne"
    r"|behalve)\b([^)]*)",
    re.I,
)
_AND = re.compile(r",(?! which)|;|\b(?:and|or|et|und|y|e)\b", re.I)
_CURRENCY, _MEASURE = re.compile(CURRENCY), re.compile(MEASURE)
_GLUED = re.compile(
    r"(?P<letter>[TkKMm]|Mio|Mrd)(?P<code>[A-Z]{3}|kr)|(?P<first>[A-Z]{3})(?P<last>m|k|bn|mn)"
)
_EAST_ASIAN_SCALES = "|".join(sorted((word for word in SCALES if word >= "\u3000"), key=len, reverse=True))
_EAST_ASIAN = re.compile(
    r"(?:^|[(（\[【:：/、,，]|[单単單]位|币种)\s*(?P<before>人民[币幣]|新[台臺]幣|港[币幣])?\s*"
    rf"(?P<scale>{_EAST_ASIAN_SCALES})? ?(?P<unit>{'|'.join(EAST_ASIAN_UNITS)})?(?=$|[\s)）\]】、,，;；])"
)
_WRITTEN_OUT = {"1000": 3, "1000000": 6}
_IDEOGRAPHS = "".join(word[-1] for word in (*SCALES, *EAST_ASIAN_UNITS) if word >= "\u3000")
_TELLING_SIGNS = re.compile(
    rf"[%$£¥\u20a0-\u20c0³⁶⁹\u0900-\u097f{_IDEOGRAPHS}]"
    rf"|000|[(\[,:;](?<!\d,) ?(?:in )?{MEASURE}(?:[)\]]|$)",
    re.M,
)
_CODES = [code.casefold() for code in (*CURRENCY_CODES, *SIGNS)]
_TELLING_WORDS = frozenset(
    (
        *(*SCALES, *CURRENCY_WORDS, *PERCENT_WORDS, *UNIT_WORDS, *_CODES, "cent", "mil", "cr"),
        *(name.rpartition(" ")[2] for name in CURRENCY_NAMES),
        *(letter + code for letter in ("t", "k", "m", "mio", "mrd") for code in _CODES),
        *(code + letter for letter in ("m", "k", "bn", "mn") for code in _CODES),
    )
)
_SIMPLIFIED = re.compile("[万亿单币额]")


class Measure(NamedTuple):
    """One scale or unit. With neither, it says that its subject is not scaled."""

    power: int | None = None
    unit: str | None = None
    is_money: bool = False
    subject: str = ""  # what it is said of: the "shares" of "shares in thousands"


class Statement(NamedTuple):
    measures: tuple[Measure, ...]
    is_bare: bool  # the text says nothing else


class _Token(NamedTuple):
    text: str
    word: str  # in lower case; "0" for a number
    power: int | None = None  # where it is a scale wherever it stands
    currency: str | None = None


def may_state_units(text: str) -> bool:
    """Rules out nearly all texts quickly, and may be given many at once."""
    return not _TELLING_WORDS.isdisjoint(words_in(text)) or bool(_TELLING_SIGNS.search(text))


@lru_cache(maxsize=TEXTS_REMEMBERED)
def statement_in(text: str) -> Statement | None:
    text = text[-LONGEST_TEXT:]
    if not may_state_units(text):
        return None
    if not text.isascii() and (east_asian := _east_asian(text)):
        return east_asian
    head, exceptions = text, []
    if (found := _EXCEPT.search(text)) and any(each.power for each in _measures(text[: found.start()])[0]):
        head, exceptions = text[: found.start()] + text[found.end() :], _AND.split(found[1])
    measures, is_bare = _measures(head)
    for exception in exceptions:
        own, _ = _measures(exception.replace(",", " "))
        subject = " ".join(token.word for token in _tokens(exception) if token.word not in FILLERS)
        if subject:
            measures.append(Measure(own[0].power or 0 if own else 0, subject=subject))
    return Statement(tuple(measures), is_bare) if measures else None


def _measures(text: str) -> tuple[list[Measure], bool]:
    measures, is_bare, earlier = [], True, ""
    pieces = _PIECES.split(text)
    for position, (piece, before) in enumerate(zip(pieces, ["", *_PIECES.findall(text)], strict=True)):
        tokens = _tokens(piece)
        # "(earnings, shares in millions)" is said of both.
        earlier = earlier if before == "," and text[:1] == "(" else ""
        found = []
        for clause in _clauses(tokens):
            if measure := _scaled(clause, position > 0) or _unit_alone(clause, position > 0):
                found.append(measure._replace(subject=f"{earlier} {measure.subject}".strip()))
        words = " ".join(token.word for token in tokens if token.word not in FILLERS)
        is_bare &= not words or (bool(found) and all(len(each.subject.split()) < 3 for each in found))
        earlier = "" if found else words
        measures += found
    return _joined(measures), is_bare


def _joined(measures: list[Measure]) -> list[Measure]:
    """In "USD (millions)", the scale and the unit are one measure."""
    scales, units = [m for m in measures if m.power and not m.unit], [m for m in measures if m.power is None]
    if len(scales) != 1 or len(units) != 1 or units[0].unit == "%" or units[0].subject or scales[0].subject:
        return measures
    joined = units[0]._replace(power=scales[0].power)
    return [joined, *(each for each in measures if each not in (scales[0], units[0]))]


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for zeros, number, word in _TOKEN.findall(text):
        folded = word.casefold()
        if zeros:
            power = "..³..⁶..⁹".find(zeros[-1]) + 1 or zeros.count("000") * 3
            tokens.append(_Token(zeros, "000", power))
        elif number:
            tokens.append(_Token(number, "0", _WRITTEN_OUT.get(re.sub(r"[ ,.]", "", number))))
        elif _CURRENCY.fullmatch(word):
            tokens.append(_Token(word, folded, currency=currency_of(word)))
        elif (glued := _GLUED.fullmatch(word)) and _CURRENCY.fullmatch(
            code := glued["code"] or glued["first"]
        ):
            letter = (glued["letter"] or glued["last"]).lower()  # TEUR, MSEK, USDm
            tokens += [_Token(letter, letter), _Token(code, code.lower(), currency=currency_of(code))]
        else:
            tokens.append(
                _Token(word, folded.replace(".", ""), SCALES.get(folded), CURRENCY_WORDS.get(folded))
            )
    return tokens


def _clauses(tokens: list[_Token]) -> list[list[_Token]]:
    """Splits "income in millions and shares in thousands", and not "dollars and shares in millions"."""
    for at, token in enumerate(tokens):
        if token.word == "and" and all(any(t.power for t in part) for part in (tokens[:at], tokens[at:])):
            return [tokens[:at], *_clauses(tokens[at + 1 :])]
    return [tokens] if tokens else []


def _power_at(tokens: list[_Token], at: int) -> int | None:
    """Some words are scales only in company: the m of "£m", or the 1,000 of "in 1,000"."""
    token = tokens[at]
    before = tokens[at - 1] if at else _Token("", "")
    after = tokens[at + 1] if at + 1 < len(tokens) else _Token("", "")
    is_by_money = bool(before.currency or after.currency)
    if token.word == "0":
        is_count = not at and (
            after.currency or after.word in UNIT_WORDS or after.word == "t" or len(tokens) == 1
        )
        is_money = at == 1 and len(tokens) == 2 and before.currency
        return token.power if before.word in ("in", "en", "em") or is_count or is_money else None
    if token.power:
        return token.power
    if token.word == "t":
        return 3 if after.currency else None
    if token.word in ("mil", "miles"):  # a thousand in Iberia, and a million or a distance in English
        is_iberian = before.word in ("en", "em") or after.word in ("de", "millones", "milhões")
        is_thousand = is_iberian or (token.word == "mil" and "BRL" in (before.currency, after.currency))
        return 3 if is_thousand else UNSURE if is_by_money and token.word == "mil" else None
    is_led = before.word in ("in", "en") and token.word == "cr"
    return (SCALE_LETTERS | WEAK_SCALES).get(token.word) if is_by_money or is_led else None


def _scaled(tokens: list[_Token], is_set_apart: bool) -> Measure | None:
    powers = {at: power for at in range(len(tokens)) if (power := _power_at(tokens, at))}
    if not powers:
        return None
    if any(tokens[at].power for at in powers):  # the B of "N.B. $ thousands" is then no billion
        powers = {at: power for at, power in powers.items() if len(tokens[at].word) > 1 or tokens[at].power}
    start = end = min(powers)
    while end + 1 in powers or (end + 2 in powers and tokens[end + 1].word in LEADS_TO_UNIT):
        end += 1  # "thousand million", "miles de millones"
    run = [powers[at] for at in range(start, end + 1) if at in powers]
    head, tail = tokens[:start], tokens[end + 1 :]
    lead = [token.word for token in head if not token.currency][-2:]
    # "25 million" is an amount, but "2024 million" and "2024/25 million" are years with a scale.
    is_quantity = head and head[-1].word == "0" and not any(is_year(token.text) for token in head[-3:])
    if is_quantity or MAKES_A_RATE.intersection(lead[-1:]) or MAKES_A_RATE.intersection(lead[:1]) & {"per"}:
        return None
    currency = _currency(tail[:5]) or _currency(head[-5:])
    unit = currency or _unit_after(tail)
    is_led = bool(LEADS_TO_SCALE.intersection(lead[-1:]))
    is_known = bool(currency or (UNIT_WORDS | COUNTED_WORDS).intersection(token.word for token in tail[:3]))
    rest = [token for token in tail if token.word not in FILLERS and not token.currency]
    if len(tokens) > LONGEST_HEADING and not (is_led and (is_known or not rest)):
        return None
    if rest and not is_known and not (is_set_apart or is_led):
        # "Million viewers" is a scale, and "Thousand Oaks" a town.
        return Measure(UNSURE) if not head and tail[0].text.islower() else None
    if rest and not is_known and is_led and not is_set_apart and tail[0].word in LEADS_TO_UNIT and head[:-1]:
        return None  # "found in millions of homes"
    subject = " ".join(t.word for t in head if t.word not in FILLERS and t.word != "0" and not t.currency)
    if currency and "and" in (token.word for token in (*head, *tail)):
        subject = " ".join([subject, *(token.word for token in rest), "dollars"]).strip()
    power = UNSURE if UNSURE in run or len(run) < len(powers) else sum(run)
    return Measure(power, unit, bool(currency), subject)


def _currency(tokens: list[_Token]) -> str | None:
    words = [token.word for token in tokens]
    for size in (4, 3, 2):
        for at in range(len(words) - size + 1):
            if code := CURRENCY_NAMES.get(" ".join(words[at : at + size])):
                return code
    found = [token.currency for token in tokens if token.currency]
    if "$" in found and "us" in words:
        return "USD"
    return max(found, key=len, default=None)  # a code says more than a sign


def _unit_after(tail: list[_Token]) -> str | None:
    words = tail[1:] if tail and tail[0].word in LEADS_TO_UNIT else tail
    is_unit = 0 < len(words) <= MOST_WORDS_OF_A_UNIT and not any(
        t.word in FILLERS or t.word == "0" for t in words
    )
    return " ".join(token.text for token in words) if is_unit else None


def _unit_alone(tokens: list[_Token], is_set_apart: bool) -> Measure | None:
    """A unit with no scale: "(kg)", "in euros", "£ Paid out", "% change"."""
    words = [token.word for token in tokens]
    if len(tokens) > LONGEST_HEADING:
        return None
    for at, word in enumerate(words):
        is_percent = word in PERCENT_WORDS or words[at : at + 2] == ["per", "cent"]
        if is_percent and "0" not in words[max(at - 1, 0) : at] and "points" not in words:
            is_edge = not at or at >= len(words) - 2 or "of" in words[at + 1 : at + 3]
            return Measure(unit="%", subject=" ".join(words[:at] + words[at + 1 :])) if is_edge else None
    led = next((at + 1 for at, word in enumerate(words) if word in ("in", "en", "em")), 0)
    own = [token for token in tokens[led:] if token.word not in FILLERS or token.currency]
    if not own:
        return None
    subject = " ".join(word for word in words[:led] if word not in FILLERS)
    if currency := _currency(own):
        is_signed = (
            own[0].currency and own[0].word not in CURRENCY_WORDS and "0" not in words[1:2] and len(words) < 5
        )
        is_alone = (
            len(own) <= MOST_WORDS_OF_A_UNIT and own[-1].currency and (led or is_set_apart or len(own) == 1)
        )
        is_last = own[-1].currency and own[-1].word not in CURRENCY_WORDS
        return Measure(None, currency, True, subject) if is_signed or is_alone or is_last else None
    written = (
        "".join(t.text if t.text in "/°" else f" {t.text}" for t in own)
        .replace("/ ", "/")
        .replace("° ", "°")
        .strip()
    )
    is_unit = written.casefold() in UNIT_WORDS or (is_set_apart and _MEASURE.fullmatch(written))
    return (
        Measure(unit=written, subject=subject)
        if is_unit and (is_set_apart or led or len(words) == 1)
        else None
    )


def _east_asian(text: str) -> Statement | None:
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
