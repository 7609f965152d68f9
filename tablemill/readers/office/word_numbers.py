"""The numbers that Word works out as it shows a document: those of list items, footnotes and endnotes."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tablemill.readers.office.elements import attributes, child, children, count, is_on, local
from tablemill.readers.office.text import bullet, spelt
from tablemill.readers.office.word_styles import Properties, Styles, properties, value_of
from tablemill.readers.package import Element

LEVELS = 9
MAX_PATTERN_LENGTH = 100  # Word allows fewer

_FORMATS = {"decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_PLACEHOLDER = re.compile(r"%([1-9])")
_NOTE_SIGNS = "*†‡§"


class Level(NamedTuple):
    start: int
    format: str
    pattern: str  # such as `%1.%2)`
    style: str  # the paragraph style that has this level
    is_legal: bool  # the levels above are shown in figures, however they show themselves
    restarts: bool
    indents: Properties


_UNSTATED = Level(1, "none", "", "", False, True, {})


class _List(NamedTuple):
    levels: list[Level]
    counts: dict[int, int]  # by level. Lists of one definition count on from each other
    restarted: set[int]  # levels that start again where this list is first used


class Item(NamedTuple):
    label: str
    indents: Properties


def list_items(body: Element, numbering: Element | None, styles: Styles) -> dict[Element, Item]:
    """The label of each paragraph that is in a list."""
    list_of, items = _lists(numbering), {}
    for holder in body.iter("{*}pPr"):
        own = properties(holder)
        found = styles.of_paragraph(own.get("pStyle")) | own
        if "numId" in found and (listed := list_of(found["numId"])):
            by_style = (n for n, level in enumerate(listed.levels) if level.style == own.get("pStyle"))
            depth = min(count(found.get("ilvl"), next(by_style, 0)), LEVELS - 1)
            if local(holder.getparent().tag) == "p":  # and not the record of a tracked change
                items[holder.getparent()] = Item(_next_label(listed, depth), listed.levels[depth].indents)
    return items


def _next_label(listed: _List, depth: int) -> str:
    levels, counts, restarted = listed
    if depth in restarted:
        restarted.remove(depth)
        counts.pop(depth, None)
    counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
    for other, level in enumerate(levels):
        if other < depth:
            counts.setdefault(other, level.start)
        elif other > depth and level.restarts:
            counts.pop(other, None)

    def number(placeholder: re.Match[str]) -> str:
        shown = int(placeholder[1]) - 1
        style = "1" if levels[depth].is_legal else _FORMATS.get(levels[shown].format, "1")
        return "" if levels[shown].format == "none" else spelt(counts.get(shown, levels[shown].start), style)

    pattern = levels[depth].pattern
    return bullet(pattern) if levels[depth].format == "bullet" else _PLACEHOLDER.sub(number, pattern)


def _lists(numbering: Element | None) -> Callable[[str], _List | None]:
    """By id. A list is read when it is first used, as most of a template's never are."""
    instances = {attributes(each).get("numId"): each for each in children(numbering, "num")}
    definitions = {attributes(each).get("abstractNumId"): each for each in children(numbering, "abstractNum")}
    shared = cache(lambda definition: (dict(map(_level, children(definition, "lvl"))), dict[int, int]()))

    @cache
    def list_of(name: str) -> _List | None:
        if (instance := instances.get(name)) is None:
            return None
        definition = definitions.get(_value(instance, "abstractNumId"))
        if style := _value(definition, "numStyleLink"):
            definition = next(
                (each for each in definitions.values() if _value(each, "styleLink") == style), None
            )
        levels, restarted = dict(shared(definition)[0]), set()
        for override in children(instance, "lvlOverride"):
            levels.update(map(_level, children(override, "lvl")))
            depth = count(attributes(override).get("ilvl"))
            if start := _value(override, "startOverride"):
                levels[depth] = levels.get(depth, _UNSTATED)._replace(start=count(start))
                restarted.add(depth)
        return _List(
            [levels.get(depth, _UNSTATED) for depth in range(LEVELS)], shared(definition)[1], restarted
        )

    return list_of


def _level(element: Element) -> tuple[int, Level]:
    stated = {local(each.tag): value_of(each) for each in children(element)}
    indents = {side: length for each in children(element, "pPr") for side, length in properties(each).items()}
    return count(attributes(element).get("ilvl")), Level(
        count(stated.get("start")),
        stated.get("numFmt", "decimal"),
        stated.get("lvlText", "")[:MAX_PATTERN_LENGTH],
        stated.get("pStyle", ""),
        is_on(stated.get("isLgl")),
        stated.get("lvlRestart") != "0",
        {side: indents[side] for side in ("left", "first") if side in indents},
    )


def note_marks(body: Element, kind: str) -> dict[Element, str]:
    """The mark of each reference to a "footnote" or an "endnote". One with a mark of its own has none."""
    settings = next(body.iter(f"{{*}}{kind}Pr"), None)
    style = _value(settings, "numFmt") or ("lowerRoman" if kind == "endnote" else "decimal")
    references = body.iter(f"{{*}}{kind}Reference")
    numbered = (each for each in references if not is_on(attributes(each).get("customMarkFollows")))
    return {
        reference: _NOTE_SIGNS[(number - 1) % 4] * min((number + 3) // 4, 4)
        if style == "chicago"
        else spelt(number, _FORMATS.get(style, "1"))
        for number, reference in enumerate(numbered, count(_value(settings, "numStart"), 1))
    }


def _value(element: Element | None, name: str) -> str:
    return attributes(child(element, name)).get("val", "")
