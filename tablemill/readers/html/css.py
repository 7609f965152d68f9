"""The rules of a page's own style sheets, and the properties and lengths in them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_WANTED = "display|visib|font|text-[ai]|padding|margin|background|vertical|white-s|clip|left|position"
_HIDING = re.compile(r"display|visib")
_SELECTOR = re.compile(r"(?:[^,(]++|\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\()++")  # one of a list
_BRACKETED = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)")
_NAME = re.compile(r"[.#:]?(?:[\w-]++|\\\S)++")
# A page is read as a wide screen shows it.
WIDE_SCREEN = re.compile(r"@(?:layer|media(?!.*(?:max-|<|print\s*$|\bnot\b|prefers|portrait)))", re.I | re.S)

ANY = "*"  # the key of a rule that names no tag, class or id
# Far more than real sheets give one name. It keeps the cascade linear.
MAX_RULES_PER_NAME = 200
# The selector engine backtracks, so that each further `div` of `div div div` multiplies its time.
MAX_REPEATS = 3


class Rule(NamedTuple):
    """Rules sort by strength. Names are spelt as in a selector, in lower case: `td`, `.total`, `#top`."""

    specificity: tuple[int, int, int]
    order: int
    selector: str
    names: frozenset[str]  # each is that of a matching element or of one of its ancestors
    declarations: str


class StyleSheet:
    """Few rules ever meet a table, so each is filed under one name, and analysed only when that is met."""

    def __init__(self, text: str) -> None:
        self._written: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
        self._rules: dict[str, list[Rule]] = {}
        text = _COMMENT.sub("", text).replace("<!--", "").replace("-->", "")
        # Nearly every sheet decorates its links, which matters only where it also strikes text out.
        is_wanted = re.compile(_WANTED + "|text-d" * ("line-through" in text)).search
        for order, (selectors, declarations) in enumerate(_blocks(text)):
            if is_wanted(declarations.lower()):
                for selector in _SELECTOR.findall(selectors) if "," in selectors else [selectors]:
                    self._written[_key(selector)].append((selector, declarations, order))

    def __bool__(self) -> bool:
        return bool(self._written)

    def rules_for(self, names: Iterable[str]) -> Iterator[Rule]:
        """The rules that could match an element with one of these names."""
        for name in self._written.keys() & names:
            if name not in self._rules:
                written = self._written[name][-MAX_RULES_PER_NAME:]
                self._rules[name] = [rule for each in written if (rule := _rule(*each))]
            yield from self._rules[name]


@lru_cache(maxsize=2**14)  # the pages of a site share their selectors, as do the users of a framework
def _key(selector: str) -> str:
    """The last name that the selector asks of the element itself."""
    subject = _outside_brackets(selector).replace(">", " ").replace("+", " ").replace("~", " ").split()[-1:]
    names = _names("".join(subject))
    return names[-1] if names else ANY


def _rule(selector: str, declarations: str, order: int) -> Rule | None:
    """None for one that would be slow to match. Counting siblings takes the square of their number."""
    plain = _outside_brackets(selector)
    if (":nth-" in selector or "~" in plain) and not _HIDING.search(declarations.lower()):
        return None
    if max(Counter(plain.replace(">", " ").split()).values(), default=0) > MAX_REPEATS:
        return None
    kinds = [name[0] for name in _NAME.findall(plain)]
    ids, classes = kinds.count("#"), kinds.count(".") + kinds.count(":")
    specificity = ids, classes + selector.count("["), len(kinds) - ids - classes
    names = _names(plain.replace("~", "+").rpartition("+")[2])
    return Rule(specificity, order, selector.strip(), frozenset(names), declarations)


def _outside_brackets(selector: str) -> str:
    """Brackets hold names that an element need not have, as in `:not(.shown)`."""
    if "(" in selector or "[" in selector:
        return _BRACKETED.sub(":", _BRACKETED.sub(":", selector))
    return selector


def _names(selector: str) -> list[str]:
    return [name.replace("\\", "") for name in _NAME.findall(selector.lower()) if name[0] != ":"]


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Selectors with their declarations, leaving out those for other media."""
    depth, skipped_from = 0, None
    for block in text.split("}"):
        *openings, declarations = block.split("{")
        for opening in openings:
            prelude = opening.rpartition(";")[2].strip()
            if skipped_from is None and prelude[:1] == "@" and not WIDE_SCREEN.match(prelude):
                skipped_from = depth
            depth += 1
        if openings and skipped_from is None:
            yield prelude, declarations
        depth = max(depth - 1, 0)
        if skipped_from == depth:
            skipped_from = None


def properties(declarations: str) -> dict[str, str]:
    """Each property's winning value, in the order in which they take effect."""
    found: dict[str, str] = {}
    for declaration in sorted(declarations.lower().split(";"), key=lambda text: "!" in text):
        name, _, value = declaration.partition(":")
        found.pop(name.strip(), None)
        found[name.strip()] = value.partition("!")[0].strip()
    return found


_LENGTH = re.compile(r"\s*(-?(?:\d{1,6}(?:\.\d*)?|\.\d+))\s*([a-z%]*)")
# At the default font size of 16 pixels. A percentage is taken of a column some 20 ems wide.
_EMS_PER_UNIT = {
    "": 1 / 16, "px": 1 / 16, "pt": 1 / 12, "em": 1, "rem": 1, "pc": 1, "ex": 0.5, "ch": 0.5,
    "in": 6, "cm": 2.36, "mm": 0.236, "%": 0.2,
}  # fmt: skip


def ems(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _EMS_PER_UNIT.get(match[2], 0) if match else 0.0
