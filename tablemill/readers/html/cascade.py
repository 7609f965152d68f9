"""The cascade: which look an element has, given where in the page it stands."""

from __future__ import annotations

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from tablemill.readers.html.css import StyleSheet
from tablemill.readers.html.styles import STYLES_REMEMBERED, Attributes, Style, css_of_classes, style_of

_STYLING = frozenset(("class", "style", "align", "bgcolor", "scope", "role", "hidden", "id"))


@dataclass(slots=True)
class Cascade:
    """A place in the page, as far as its style sheet can tell places apart.

    Elements with the same markup in the same context share one look, so the cascade runs once for them all.
    """

    sheet: StyleSheet
    ancestors: frozenset[str]
    known: dict[tuple, tuple[Style, Cascade]]  # by a tag, then the name and value of each styling attribute

    @classmethod
    def root(cls, css: str) -> Cascade:
        return cls(StyleSheet(css), frozenset(), {}) if css else _UNSTYLED

    def enter(self, tag: str, attributes: Attributes) -> tuple[Style, Cascade]:
        """The look of an element here, and the context of its children."""
        key: tuple = (tag,)
        for name in attributes:
            if name in _STYLING and (name != "id" or attributes[name] in self.sheet.ids):
                key += name, attributes[name]
        return self.known.get(key) or self._cascade(key)

    def enter_node(self, node: LexborNode) -> tuple[Style, Cascade]:
        return self.enter(node.tag or "", node.attributes)

    def of_nodes(self, nodes: list[LexborNode]) -> list[Cascade]:
        """The context in which each node stands, given that this one is the page's."""
        if not self.sheet.outer_names:
            return [self] * len(nodes)
        inside: dict[int, Cascade] = {}
        contexts = []
        for node in nodes:
            path, parent = [], node.parent
            while parent is not None and parent.is_element_node and parent.mem_id not in inside:
                path.append(parent)
                parent = parent.parent
            context = inside.get(parent.mem_id, self) if parent is not None else self
            for ancestor in reversed(path):
                get = ancestor.attributes.get
                names = _names(ancestor.tag or "", get("class"), get("id"))
                context = inside[ancestor.mem_id] = context._inside(names)
            contexts.append(context)
        return contexts

    def _cascade(self, key: tuple) -> tuple[Style, Cascade]:
        tag, own = key[0], dict(zip(key[1::2], key[2::2], strict=True))
        classes, own_id = own.pop("class", None), own.pop("id", None)
        css, inner = "", self
        if self.sheet:
            names = _names(tag, classes, own_id)
            css, inner = self.sheet.declarations(names, self.ancestors), self._inside(names)
        if len(self.known) >= STYLES_REMEMBERED:
            self.known.clear()
        self.known[key] = entry = style_of(tag, css_of_classes(classes or ""), css, *own.items()), inner
        return entry

    def _inside(self, names: set[str]) -> Cascade:
        added = (names & self.sheet.outer_names) - self.ancestors
        return Cascade(self.sheet, self.ancestors | added, {}) if added else self


_UNSTYLED = Cascade(StyleSheet(""), frozenset(), {})  # pages without a style sheet share their looks


def _names(tag: str, classes: str | None, own_id: str | None) -> set[str]:
    """As a selector spells them."""
    return {tag, f"#{own_id}", *[f".{name}" for name in (classes or "").split()]}
