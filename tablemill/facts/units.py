"""What a label or a line of text says about scale and unit: "£'000", "(in millions, except per share)"."""

from __future__ import annotations

import re
from functools import lru_cache

from tablemill.facts.east_asian_units import (
    east_asian_statement,
)
from tablemill.facts.measures import UNSURE, Measure, Statement
from tablemill.facts.unit_tokens import (
    Token,
    currency_among,
    power_at,
    tokens_in,
)
from tablemill.facts.vocabulary import (
    COUNTED_WORDS,
    CURRENCY_WORDS,
    EAST_ASIAN_UNITS,
    FILLERS,
    LEADS_TO_SCALE,
    LEADS_TO_UNIT,
    LONGEST_TEXT,
    MAKES_A_RATE,
    PERCENT_WORDS,
    TEXTS_REMEMBERED,
    UNIT_WORDS,
    UNITS_AFTER_A_SCALE,
    words_in,
)
from tablemill.text.locales import CURRENCY_CODES, SCALES
from tablemill.values.currencies import SIGNS
from tablemill.values.numbers import MEASURE
from tablemill.values.spelling import is_year

LONGEST_HEADING = 12  # words; a longer piece of text is prose, where "millions of dollars" is no scale
MOST_WORDS_OF_A_UNIT = 3
MOST_WORDS_OF_A_SUBJECT = 2  # "Wheat output in thousands of bushels"

_PIECES = re.compile(r"[()\[\]（）;:：|]|,(?!\d)|\s[-–—]\s|(?<=[a-z]{5})\.\s")
_EXCEPT = re.compile(
    r"\b(?:except(?:o|ing)?|other than|excluding|sauf|hors|außer|ausgenommen|exceto|salvo|eccetto|tranne"
    r"|behalve)\b([^)]*)",
    re.I,
)
_BASE_YEAR = re.compile(
    r"\b(?:[Cc]hained|[Cc]onstant) \(?\d{4}\)? "
)  # of "billions of chained (2017) dollars"
_AND = re.compile(r",(?! which)|;|\b(?:and|or|et|und|y|e)\b", re.I)
_MEASURE = re.compile(MEASURE)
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
        *(letter + code for letter in ("t", "k", "m", "mio", "mrd") for code in _CODES),
        *(code + letter for letter in ("m", "k", "bn", "mn") for code in _CODES),
    )
)


def may_state_units(text: str) -> bool:
    """Rules out nearly all texts quickly, and may be given many at once."""
    return not _TELLING_WORDS.isdisjoint(words_in(text)) or bool(_TELLING_SIGNS.search(text))


@lru_cache(maxsize=TEXTS_REMEMBERED)
def statement_in(text: str) -> Statement | None:
    text = text[-LONGEST_TEXT:]
    if not may_state_units(text):
        return None
    text = _BASE_YEAR.sub("", text)
    if not text.isascii() and (east_asian := east_asian_statement(text)):
        return east_asian
    head, exceptions = text, []
    if (found := _EXCEPT.search(text)) and any(each.power for each in _measures(text[: found.start()])[0]):
        head, exceptions = text[: found.start()] + text[found.end() :], _AND.split(found[1])
    measures, is_bare = _measures(head)
    for exception in exceptions:
        own, _ = _measures(exception.replace(",", " "))
        subject = " ".join(token.word for token in tokens_in(exception) if token.word not in FILLERS)
        if subject:
            measures.append(Measure(own[0].power or 0 if own else 0, subject=subject))
    return Statement(tuple(measures), is_bare) if measures else None


def _measures(text: str) -> tuple[list[Measure], bool]:
    measures, is_bare, earlier = [], True, ""
    pieces = _PIECES.split(text)
    for position, (piece, before) in enumerate(zip(pieces, ["", *_PIECES.findall(text)], strict=True)):
        tokens = tokens_in(piece)
        # "(earnings, shares in millions)" is said of both.
        earlier = earlier if before == "," and text[:1] == "(" else ""
        found = []
        is_amount = not position and len(pieces) > 1 and [t.word for t in tokens if not t.currency] == ["0"]
        for clause in () if is_amount else _clauses(tokens):  # "$1,000, due 2031"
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


def _clauses(tokens: list[Token]) -> list[list[Token]]:
    """Splits "income in millions and shares in thousands", and not "dollars and shares in millions"."""
    for at, token in enumerate(tokens):
        if token.word == "and" and all(any(t.power for t in part) for part in (tokens[:at], tokens[at:])):
            return [tokens[:at], *_clauses(tokens[at + 1 :])]
    return [tokens] if tokens else []


def _scaled(tokens: list[Token], is_set_apart: bool) -> Measure | None:
    powers = {at: power for at in range(len(tokens)) if (power := power_at(tokens, at))}
    if not powers:
        return None
    if any(tokens[at].power for at in powers):  # the B of "N.B. $ thousands" is then no billion
        powers = {at: power for at, power in powers.items() if len(tokens[at].word) > 1 or tokens[at].power}
    start = end = min(powers)
    while end + 1 in powers or (end + 2 in powers and tokens[end + 1].word in LEADS_TO_UNIT):
        end += 1  # "thousand million", "miles de millones"
    run = [powers[at] for at in range(start, end + 1) if at in powers]
    head, tail = tokens[:start], tokens[end + 1 :]
    if not tail and len(head) > 1 and (head[-2].currency, head[-1].word) == ("EUR", "/"):
        head = head[:-1]  # Italy writes "€/000", and means no rate
    lead = [token.word for token in head if not token.currency][-2:]
    # "25 million" is an amount, but "2024 million" and "2024/25 million" are years with a scale.
    is_quantity = head and head[-1].word == "0" and not any(is_year(token.text) for token in head[-3:])
    if is_quantity or MAKES_A_RATE.intersection(lead[-1:]) or MAKES_A_RATE.intersection(lead[:1]) & {"per"}:
        return None
    currency = currency_among(tail[:5]) or currency_among(head[-5:])
    unit = currency or _unit_after(tail)
    is_led = bool(LEADS_TO_SCALE.intersection(lead[-1:]))
    is_known = bool(
        currency or (UNITS_AFTER_A_SCALE | COUNTED_WORDS).intersection(token.word for token in tail[:3])
    )
    rest = [token for token in tail if token.word not in FILLERS and not token.currency]
    if len(tokens) > LONGEST_HEADING and not (is_led and (is_known or not rest)):
        return None
    if rest and not (is_set_apart or is_led) and tail[0].word in ("dollar", "pound"):
        return None  # "Million Dollar Baby"
    is_known |= not head and len(tail) == 2 and tail[0].word == "of"  # "Thousands of jobs"
    if rest and not is_known and not (is_set_apart or is_led):
        # "Million viewers" is a scale, and "Thousand Oaks" a town.
        return Measure(UNSURE) if not head and tail[0].text.islower() else None
    is_prose = sum(token.word not in FILLERS for token in head) > MOST_WORDS_OF_A_SUBJECT
    if rest and not is_known and is_led and not is_set_apart and tail[0].word in LEADS_TO_UNIT and is_prose:
        return Measure(UNSURE)  # "This can be found in millions of homes"
    subject = " ".join(t.word for t in head if t.word not in FILLERS and t.word != "0" and not t.currency)
    if currency and "and" in (token.word for token in (*head, *tail)):
        subject = " ".join([subject, *(token.word for token in rest), "dollars"]).strip()
    power = UNSURE if UNSURE in run or len(run) < len(powers) else sum(run)
    return Measure(power, unit, bool(currency), subject)


def _unit_after(tail: list[Token]) -> str | None:
    words = tail[1:] if tail and tail[0].word in LEADS_TO_UNIT else tail
    is_unit = 0 < len(words) <= MOST_WORDS_OF_A_UNIT and not any(
        t.word in FILLERS or t.word == "0" for t in words
    )
    return " ".join(token.text for token in words) if is_unit else None


def _unit_alone(tokens: list[Token], is_set_apart: bool) -> Measure | None:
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
    if currency := currency_among(own):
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
