"""An OpenDocument file's formatting as it comes through its styles, and the labels of its lists."""

from __future__ import annotations

from functools import lru_cache

from tablemill.readers.office.elements import attributes, child, children, count, first, is_on, local
from tablemill.readers.office.text import Look, bullet, points, spelt
from tablemill.readers.package import Element

Properties = dict[str, str]
MAX_STYLE_DEPTH = 20  # styles may be based on one another in a circle
LEVELS = 10
MAX_AFFIX_LENGTH = 40

_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}
_INDENTS: tuple[str, ...] = ("margin-left", "text-indent")
_LINES = ("border", "border-bottom")


class Styles:
    def __init__(self, content: Element, shared: Element | None) -> None:
        holders = [child(shared, "styles"), child(content, "automatic-styles")]
        self._elements: dict[tuple[str, str], Element] = {}
        for element in (each for holder in holders if holder is not None for each in holder):
            stated, name = attributes(element), local(element.tag)
            family = stated.get("family", name)
            self._elements[family, stated.get("name", stated.get("style-name", ""))] = element
        self.of = lru_cache(maxsize=None)(self._resolved)

    def _resolved(self, family: str, name: str | None) -> Properties:
        """With "names", the names of the style and of those that it is based on."""
        chain: list[Element] = []
        while name is not None and (family, name) in self._elements and len(chain) < MAX_STYLE_DEPTH:
            chain.insert(0, self._elements[family, name])
            name = attributes(chain[0]).get("parent-style-name")
        found: Properties = {}
        for style in chain:
            for part in style:
                own = attributes(part)
                if local(part.tag) in ("paragraph-properties", "text-properties"):
                    own.pop("background-color", None)  # it shades the text, and not the cell
                found |= own
        names = " ".join(attributes(style).get("name", "") for style in chain)
        return found | {"names": names} if chain else found

    def template(self, name: str | None) -> dict[str, str]:
        """The cell style that a table's template gives to each part, such as "first-row"."""
        element = self._elements.get(("table-template", name or ""))
        return {local(part.tag): attributes(part).get("style-name", "") for part in children(element)}

    def list_levels(self, name: str | None) -> dict[int, Properties]:
        levels = {}
        for level in children(self._elements.get(("list-style", name or ""))):
            stated = attributes(level) | attributes(next(level.iter("{*}list-level-label-alignment"), None))
            levels[count(stated.get("level"), 1) - 1] = stated
        return levels


def look_of(found: Properties, link: str) -> Look:
    position = found.get("text-position", "0").split(" ")[0]
    rise = 1 if position == "super" else -1 if position == "sub" else points(position.rstrip("%"))
    return Look(
        found.get("font-weight") in ("bold", "600", "700", "800", "900"),
        rise > 0,
        rise < 0,
        found.get("text-line-through-style", "none") != "none",
        found.get("text-transform") == "uppercase",
        link,
    )


def indent_of(found: Properties) -> float:
    return points(found.get("margin-left")) + points(found.get("text-indent"))


def alignment_of(found: Properties) -> str:
    return _ALIGNMENTS.get(found.get("text-align", ""), "")


def has_lines(found: Properties) -> bool:
    return any(found.get(side, "none") != "none" for side in _LINES)


def list_items(body: Element, styles: Styles) -> dict[Element, tuple[str, Properties]]:
    """The label and the indents of each paragraph that opens an item of a list."""
    items: dict[Element, tuple[str, Properties]] = {}
    earlier: dict[tuple[str, str | None], dict[int, int]] = {}  # the counts of lists, by id and by style
    levels_of = lru_cache(maxsize=None)(styles.list_levels)

    def walk(element: Element, depth: int, levels: dict[int, Properties], counts: dict[int, int]) -> None:
        for item in children(element, "list-item", "list-header"):
            opening = first(item, "p", "h", "list")
            if opening is not None and local(opening.tag) != "list" and local(item.tag) == "list-item":
                level = levels.get(depth, {})
                following = counts.get(depth, count(level.get("start-value"), 1) - 1) + 1
                counts[depth] = count(attributes(item).get("start-value"), following)
                for deeper in range(depth + 1, LEVELS):
                    counts.pop(deeper, None)
                indents = {side: level[side] for side in _INDENTS if side in level}
                items[opening] = _label(levels, depth, counts), indents
            for inner in children(item, "list"):
                walk(inner, min(depth + 1, LEVELS - 1), levels, counts)

    for element in body.iter("{*}list"):
        if local(element.getparent().tag) not in ("list-item", "list-header"):
            stated = attributes(element)
            style = stated.get("style-name")
            continued = ("style", style) if is_on(stated.get("continue-numbering")) else ("", "")
            counts = earlier.get(("id", stated.get("continue-list", "")), earlier.get(continued, {}))
            earlier["style", style] = earlier["id", stated.get("id")] = counts
            walk(element, 0, levels_of(style), counts)
    return items


def _label(levels: dict[int, Properties], depth: int, counts: dict[int, int]) -> str:
    level = levels.get(depth, {})
    if "num-format" not in level:
        return bullet(level.get("bullet-char", "•" * bool(level)))
    shown = range(max(depth + 1 - count(level.get("display-levels"), 1), 0), depth + 1)
    formats = {each: levels.get(each, {}).get("num-format") for each in shown}
    numbers = ".".join(spelt(counts.get(each, 1), style) for each, style in formats.items() if style)
    return (
        level.get("num-prefix", "")[:MAX_AFFIX_LENGTH]
        + numbers
        + level.get("num-suffix", "")[:MAX_AFFIX_LENGTH]
    )
