"""The simple rules of a page's own style sheets: types, classes and ids, alone or as descendants."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_WANTED = re.compile(r"display|visib|font|text-[ai]|padding|margin|background|vertical|white-s|clip|left")
_NAME = re.compile(r"[.#]?(?:[\w-]++|\\\S)++")
_SIMPLE_SELECTOR = re.compile(rf"(?:\s*+(?P<last>{_NAME.pattern}))+\s*")
# A page is read as a wide screen shows it.
WIDE_SCREEN = re.compile(r"@(?:layer|media(?!.*(?:max-|<|print\s*$|\bnot\b|prefers|portrait)))", re.I | re.S)

# Far more than real sheets give one name. It keeps the cascade linear.
MAX_RULES_PER_NAME = 200


class Rule(NamedTuple):
    """Names are spelt as in a selector: `td`, `.total`, `#prices`."""

    rank: tuple[int, int, int, int]  # specificity, then order
    subject: frozenset[str]
    ancestors: frozenset[str]
    declarations: str


class StyleSheet:
    """Few rules ever meet a table, so each is taken apart only when its last name is asked for."""

    def __init__(self, text: str) -> None:
        self._written: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
        self._rules: dict[str, list[Rule]] = {}
        outer_parts = []
        text = _COMMENT.sub("", text).replace("<!--", "").replace("-->", "")
        for order, (selectors, declarations) in enumerate(_blocks(text)):
            if _WANTED.search(declarations.lower()):
                for selector in selectors.split(","):
                    if simple := _SIMPLE_SELECTOR.fullmatch(selector):
                        self._written[_spelt(simple["last"])].append((selector, declarations, order))
                        outer_parts.append(selector[: simple.start("last")])
        self.outer_names = set(_names(" ".join(outer_parts)))  # those that may be an ancestor's
        self.ids = {name[1:] for name in (*self.outer_names, *self._written) if name[0] == "#"}

    def __bool__(self) -> bool:
        return bool(self._written)

    def declarations(self, names: set[str], ancestors: frozenset[str]) -> str:
        """All that applies to an element, weakest first."""
        rules = (rule for name in names if name in self._written for rule in self._rules_ending_in(name))
        matching = [rule for rule in rules if rule.subject <= names and rule.ancestors <= ancestors]
        return ";".join(rule.declarations for rule in sorted(matching, key=lambda rule: rule.rank))

    def _rules_ending_in(self, name: str) -> list[Rule]:
        if name not in self._rules:
            self._rules[name] = [_rule(*written) for written in self._written[name][-MAX_RULES_PER_NAME:]]
        return self._rules[name]


def _rule(selector: str, declarations: str, order: int) -> Rule:
    *outer, last = selector.split()
    ancestors, subject = _names(" ".join(outer)), _names(last)
    kinds = [name[0] for name in ancestors + subject]
    rank = kinds.count("#"), kinds.count("."), len(kinds), order
    return Rule(rank, frozenset(subject), frozenset(ancestors), declarations)


def _names(selector: str) -> list[str]:
    return [_spelt(name) for name in dict.fromkeys(_NAME.findall(selector))]


def _spelt(name: str) -> str:
    return name.replace("\\", "") if name[0] in ".#" else name.lower()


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
