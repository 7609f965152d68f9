"""The style of each element: its own markup, and the rules that the parser's selector engine matches."""

from __future__ import annotations

import re
from contextlib import suppress

from selectolax.lexbor import LexborNode, SelectolaxError

from tablemill.readers.html.css import ANY, StyleSheet
from tablemill.readers.html.styles import STYLES_REMEMBERED, Attributes, Style, css_of_classes, style_of

_STYLING = frozenset(("class", "style", "align", "bgcolor", "scope", "role", "hidden"))
# In the parser's own serialisation, which always quotes alike.
_TAG = re.compile(r"<([\w-]+)")
_CLASSES = re.compile(r' class="([^"]*)')
_ID = re.compile(r' id="([^"]*)')

_styles: dict[object, Style] = {}  # by a tag and what styles it; pages share them


class Cascade:
    """Matching every rule to a whole page would cost more than all the rest, so `match` takes a part."""

    def __init__(self, css: str = "") -> None:
        self._sheet = StyleSheet(css) if css else None
        self._declarations: dict[int, str] = {}  # by `mem_id`, weakest first
        self._matched: set[int] = set()
        self._outer_names: dict[int, frozenset[str]] = {}  # of an element and its ancestors

    def match(self, root: LexborNode) -> None:
        """Apply the sheet to an element and all within it."""
        if not self._sheet or root.mem_id in self._matched:
            return
        self._matched.add(root.mem_id)
        inner = _names_within(root)
        names = inner | self._names_around(root)
        found: dict[int, str] = {}
        for rule in sorted(rule for rule in self._sheet.rules_for(inner) if rule.names <= names):
            with suppress(SelectolaxError):  # a pseudo-element, or bad syntax, which a browser skips too
                for node in root.css(rule.selector):
                    found[node.mem_id] = f"{found.get(node.mem_id, '')};{rule.declarations}"
        self._declarations.update(found)

    def style(self, node: LexborNode, tag: str, attributes: Attributes) -> Style:
        """The caller gives the node's tag and attributes, which are slow to read twice."""
        key: object = tag
        css = self._declarations.get(node.mem_id, "") if self._declarations else ""
        if css or not _STYLING.isdisjoint(attributes):
            get = attributes.get  # written out, since this runs for most elements of a table
            key = (
                tag,
                css,
                get("class"),
                get("style"),
                get("align"),
                get("bgcolor"),
                get("scope"),
                get("role"),
                get("hidden", 0),
            )
        return _styles.get(key) or _remember(key, tag, css, attributes)

    def style_of(self, node: LexborNode) -> Style:
        return self.style(node, node.tag or "", node.attributes)

    def _names_around(self, node: LexborNode) -> frozenset[str]:
        path, parent = [], node.parent
        while parent is not None and parent.is_element_node and parent.mem_id not in self._outer_names:
            path.append(parent)
            parent = parent.parent
        names = self._outer_names.get(parent.mem_id if parent is not None else 0, frozenset())
        for ancestor in reversed(path):
            get = ancestor.attributes.get
            own = _spelt([ancestor.tag or ""], (get("class") or "").lower(), [(get("id") or "").lower()])
            names = self._outer_names[ancestor.mem_id] = names if own <= names else names | own
        return names


def _remember(key: object, tag: str, css: str, attributes: Attributes) -> Style:
    if len(_styles) >= STYLES_REMEMBERED:
        _styles.clear()
    own = [item for item in attributes.items() if item[0] in _STYLING and item[0] != "class"]
    _styles[key] = style = style_of(tag, css_of_classes(attributes.get("class") or ""), css, *own)
    return style


def _names_within(root: LexborNode) -> set[str]:
    markup = (root.html or "").lower()
    return _spelt([ANY, *_TAG.findall(markup)], " ".join(set(_CLASSES.findall(markup))), _ID.findall(markup))


def _spelt(tags: list[str], classes: str, ids: list[str]) -> set[str]:
    """As a selector spells them."""
    return {*tags, *[f".{name}" for name in classes.split()], *[f"#{name}" for name in ids]}
