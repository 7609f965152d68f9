"""Made-up text. The networks see kinds of character and lengths, not words, so nonsense serves."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

_SHORT = "of the and in to a for by with or on at per is as not that from".split()
_ONSETS, _VOWELS = [*"bcdfghlmnprstvw", "st", "pr", "th", "", "", "nt"], [*"aeiouaei", "io", "er", "al", "in"]
_seeded = Random(0)
_WORDS = [
    "".join(
        _seeded.choice(_ONSETS) + _seeded.choice(_VOWELS)
        for _ in range(_seeded.choice((2, 2, 2, 3, 3, 4, 5)))
    )
    for _ in range(3000)
]
_UNITS = (
    "(%)",
    "(mg/L)",
    "(n = 24)",
    "($000)",
    "(years)",
    "%",
    "(mm)",
    "[m/s]",
    "(95% CI)",
    "(n)",
    "± SD",
    "↑",
    "2019",
)

CASELESS = "ideographs", "caseless"

Maker = Callable[[], str]


def word(rng: Random) -> str:
    return rng.choice(_WORDS)


def words(rng: Random, count: int, case: str = "sentence") -> str:
    chosen = [
        rng.choice(_SHORT) if 0 < i < count - 1 and rng.random() < 0.35 else word(rng) for i in range(count)
    ]
    if case == "title":
        return " ".join(w if w in _SHORT else w.capitalize() for w in chosen)
    if case == "ideographs":
        return " ".join("".join(chr(0x4E00 + ord(c)) for c in w[::2]) for w in chosen)
    text = " ".join(chosen)
    if case == "caseless":  # as Arabic, Hebrew and the scripts of India and Thailand are
        return text.translate({ord("a") + letter: 0x915 + letter for letter in range(26)})
    return {"sentence": text.capitalize(), "upper": text.upper()}.get(case, text)


def a_case(rng: Random) -> str:
    return rng.choices(
        ("sentence", "title", "lower", "upper", "ideographs", "caseless"), (47, 31, 6, 8, 4, 4)
    )[0]


def symbol(rng: Random) -> str:
    return rng.choice("xynkfRTEαβλσμΔ") + rng.choice(("", "", "~i", "^2", "~max", "(x)", "~0", "^−1"))


def formula(rng: Random, terms: int) -> str:
    parts = [
        rng.choice((symbol(rng), symbol(rng), str(rng.randint(0, 12)), f"({symbol(rng)})"))
        for _ in range(terms)
    ]
    return " ".join(f"{part} {rng.choice('=+−×+≤')}" for part in parts)[:-2]


def code(rng: Random) -> str:
    stem = word(rng)[: rng.randint(1, 5)].upper()
    return stem + rng.choice(
        ("", "", f"-{rng.randint(1, 99)}", str(rng.randint(1, 999)), f" {rng.randint(1, 20)}")
    )


def prose(rng: Random, count: int, case: str = "sentence") -> str:
    case = case if case in CASELESS else "sentence"
    sentences, busy = [], rng.choice((0, 0.05, 0.15, 0.3))
    while count > 0:
        parts = words(rng, min(count, rng.randint(5, 24)), case).split()
        count -= len(parts)
        for index in range(1, len(parts)):
            if rng.random() < busy:
                parts[index] = rng.choice(_ASIDES)(rng)
            elif rng.random() < 0.07:
                parts[index - 1] += ","
        sentences.append(" ".join(parts) + ".")
    return " ".join(sentences)


_ASIDES: tuple[Callable[[Random], str], ...] = (
    lambda rng: numbers(rng)(),
    lambda rng: word(rng).capitalize(),
    lambda rng: word(rng).capitalize(),
    lambda rng: f"({word(rng).capitalize()} et al., {rng.randint(1990, 2020)})",
    lambda rng: f"[{rng.randint(1, 60)}]",
    lambda rng: formula(rng, rng.randint(1, 4)),
    code,
)


def label(rng: Random, case: str, longest: int) -> str:
    text = words(rng, 1 + int(rng.random() ** 2 * longest), case)
    chance = rng.random()
    if chance < 0.12:
        return f"{text} {rng.choice(_UNITS)}"
    if chance < 0.16:
        return f"{text} ({words(rng, rng.randint(1, 3), rng.choice(('lower', 'upper', case)))})"
    if chance < 0.2:
        rest = rng.choice((code(rng), word(rng), word(rng).title()))
        return f"{text}{rng.choice((',', ' /', ' -', ' &', ':'))} {rest}"
    return text + rng.choice(("^a", "^1", "*")) * (chance < 0.23)


def numbers(rng: Random) -> Maker:
    """A column's way of writing plain numbers."""
    digits, decimals = rng.choice((1, 1, 2, 2, 2, 3, 3, 4, 5, 7)), rng.choice((0, 0, 0, 1, 1, 2, 2, 3, 4))
    spread, separator = rng.choice((0, 0.5, 1, 2)), rng.choice((",", ",", ",", "", "", " ", "."))
    negative, form = (
        rng.choice((0, 0, 0, 0.3)),
        rng.choice(("{}",) * 9 + ("{}%", "{}%", "${}", "{} %", "({})")),
    )
    minus = rng.choice(("-{}", "−{}", "({})", "− {}"))
    if digits > 3:
        decimals = rng.choice((0, 0, 0, 1, 2))

    def make() -> str:
        text = (
            f"{rng.uniform(0.1, 1) * 10 ** (digits - rng.random() * spread - (decimals > 2)):,.{decimals}f}"
        )
        text = text.translate({44: separator, 46: "," if separator == "." else "."})
        return form.format(minus.format(text) if rng.random() < negative else text)

    return make


def values(rng: Random) -> Maker:
    """A column's way of writing measurements, dates or marks."""
    a, b = numbers(rng), numbers(rng)
    forms = (
        "{} ± {}",
        "{} ± {}",
        "{}±{}",
        "{} ({})",
        "{} ({})",
        "{} ± {}^a",
        "{}–{}",
        "{} / {}",
        "[{}, {}]",
        "{} to {}",
        "{}\n({})",
    )
    form, unit = (
        rng.choice((*forms, "{} ({}, {})", "{} × 10^−3", "{} ± {} ab")),
        rng.choice(("kg", "ms", "M", "days", "mg/L")),
    )
    few = rng.choice(
        (
            ("Yes", "No"),
            ("✓", "✗"),
            ("✓", ""),
            ("X", "", ""),
            ("x", "", "", ""),
            ("+", "−", "++"),
            ("☒", "☐", "☐"),
            ("•", ""),
        )
    )
    kinds: list[Maker] = [
        a,
        lambda: form.format(a(), a() if "±" in form else b(), b()),
        lambda: a() + rng.choice(("", "", "*", "^**", "^a", " ***")),
        lambda: rng.choice(few),
        lambda: f"{a()} {unit}",
        lambda: rng.choice((a(), "<0.001", "< 0.05")),
        lambda: f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/{rng.randint(1990, 2030)}",
        lambda: f"{rng.randint(1, 28)} {word(rng)[:3].title()} {rng.randint(1990, 2030)}",
        lambda: code(rng),
        lambda: formula(rng, rng.randint(1, 2)),
    ]
    return rng.choices(kinds, (58, 16, 4, 8, 3, 2, 2, 2, 4, 1))[0]


def counter(start: int) -> Maker:
    return map(str, range(start, 10**6)).__next__


def names(rng: Random, case: str) -> Maker:
    """A column's way of naming things."""
    longest, start, step = (
        rng.choice((1, 2, 2, 3, 3, 5, 8, 12)),
        rng.choice((1, 1, 1990, 10)),
        rng.choice((1, 1, 5)),
    )
    counter = iter(range(start, 10**6, step))
    kinds: list[Maker] = [
        lambda: label(rng, case, longest),
        lambda: code(rng),
        lambda: str(next(counter)),
        lambda: (
            f"{(low := next(counter))}{rng.choice(('–', ' to '))}{low + 4} {'years' * (step > 1)}".strip()
        ),
        lambda: f"{word(rng).title()} et al. [{rng.randint(1, 50)}]",
        lambda: f"{next(counter)}. {label(rng, case, longest)}",
        lambda: symbol(rng),
    ]
    return rng.choices(kinds, (66, 12, 8, 4, 3, 4, 3))[0]


def descriptions(rng: Random, case: str) -> Maker:
    """A column's way of writing text that may need several lines."""
    longest, bullet = rng.choice((4, 6, 10, 16, 30, 45)), rng.choice(("•", "-", "•", ""))
    kinds: list[Maker] = [
        lambda: label(rng, case, longest),
        lambda: prose(rng, rng.randint(2, longest), case),
        lambda: ", ".join(
            words(rng, rng.randint(1, 2), case) for _ in range(rng.randint(1, longest // 3 + 1))
        ),
        lambda: "\n".join(
            f"{bullet}\t{label(rng, case, longest // 2)}".strip() for _ in range(rng.randint(1, 4))
        ),
    ]
    return rng.choices(kinds, (45, 30, 12, 13))[0]


def passages(rng: Random, case: str) -> Maker:
    """A column's way of writing several paragraphs, lists or links. A tab ends an item's marker."""
    longest, most = rng.choice((6, 12, 20, 35, 60)), rng.choice((1, 2, 3, 5))
    marker = rng.choice(("•", "•", "•", "-", "o", "{}.", "{a})", "({a})", "", "✓", "AB{}.1"))

    def items() -> str:
        length = rng.choice((2, 4, longest // 2))
        markers = (marker.format(n, a=chr(96 + n)) for n in range(1, rng.randint(2, 3 * most + 2)))
        return "\n".join(f"{each}\t{label(rng, case, length)}".strip() for each in markers)

    parts: list[Maker] = [
        lambda: prose(rng, rng.randint(3, longest), case),
        lambda: label(rng, case, 5) + rng.choice(("", ":")),
        items,
        lambda: f"www.{word(rng)}.org/{word(rng)}",
        rng.choice((dates(rng), values(rng), lambda: code(rng))),
    ]
    weights = rng.choice(
        ((1, 0, 0, 0, 0), (8, 1, 0, 0, 0), (5, 2, 3, 0, 0), (0, 0.1, 1, 0, 0), (3, 3, 1, 1, 1))
    )
    return lambda: "\n".join(make() for make in rng.choices(parts, weights, k=rng.randint(1, most)))


def dates(rng: Random) -> Maker:
    form = rng.choice((
        "{d:02}/{m:02}/{y}", "{d:02}.{m:02}.{y}", "{d:02}.{m:02}.", "{m:02}/{d:02}", "{y}-{m:02}-{d:02}",
        "{d:02} {name} {short}", "{d} {name} {y}", "{d} {name}", "{name} {d}",
        "{name} {d}, {y}", "{d:02}-{name}-{short}",
    ))  # fmt: skip
    month, year, name = rng.randint(1, 12), rng.randint(2010, 2030), word(rng)[:3].title()
    return lambda: form.format(d=rng.randint(1, 28), m=month, y=year, short=year % 100, name=name)


def amounts(rng: Random, whole: bool = False) -> Maker:
    """A column's way of writing money."""
    marks = dict(zip(b",.", rng.choice((",.", ",.", ",.", ",.", ".,", " ,", "'.")), strict=True))
    forms = ("{}",) * 8 + ("${}", "£{}", "{} €", "-{}", "{}-", "{} CR", "{} D", "EUR {}")
    usual, other = ("{}", "({})") if whole else (rng.choice(forms), rng.choice(forms))
    digits, share = rng.uniform(2, 7 if whole else 4.5), rng.choice((0, 0.2) if whole else (0, 0, 0, 0.2))

    def make() -> str:
        text = f"{10 ** (digits * rng.uniform(0.3, 1)):,.{0 if whole else 2}f}".translate(marks)
        return (other if rng.random() < share else usual).format(text)

    return make


def payees(rng: Random) -> Maker:
    """The details of a transaction: a name, and lines of references."""
    case, most = rng.choice(("upper", "upper", "title", "sentence")), rng.choice((1, 2, 2, 3, 5))
    pieces: list[Maker] = [
        lambda: str(rng.getrandbits(rng.choice((12, 20, 40)))),
        lambda: code(rng),
        dates(rng),
        lambda: f"{word(rng)[:3].upper()} {amounts(rng)()}",
        lambda: words(rng, rng.randint(1, 2), case),
    ]

    def line(first: bool) -> str:
        rest = [make() for make in rng.choices(pieces, (2, 2, 1, 0.5, 6), k=rng.randint(1 - first, 2))]
        return " ".join([words(rng, rng.randint(1, 3), case)] * first + rest)

    return lambda: "\n".join(line(not index) for index in range(rng.randint(1, most)))
