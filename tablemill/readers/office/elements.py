"""What reading the XML of every format needs. Namespaces are ignored: Office's strict files have others."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from tablemill.readers.package import Element
from tablemill.readers.sheets.contents import is_shade

MAX_SPAN = 1000  # as in HTML. Word allows 63 columns, and PowerPoint 75

_COLOUR = re.compile(r"#?([0-9a-fA-F]{6})")
_COUNT = re.compile(r"[0-9]{1,9}")
_OPERATORS = {"sup": "^", "sub": "_", "den": "/"}


@lru_cache(maxsize=4096)
def local(tag: Any) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""  # an entity's tag is no string


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {local(name): value for name, value in element.items()}


def children(element: Element | None, *names: str) -> list[Element]:
    """With no names, all of them. lxml's own search by name costs more than this on a few children."""
    if element is None:
        return []
    return [each for each in element if (name := local(each.tag)) in names or (name and not names)]


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        for each in () if element is None else element:
            if local(each.tag) == name:
                element = each
                break
        else:
            return None
    return element


def first(element: Element | None, *names: str) -> Element | None:
    return next(iter(children(element, *names)), None)


def count(text: str | None, default: int = 0) -> int:
    """Word processors pass over a number that they cannot read, and show the rest."""
    return int(text) if text and _COUNT.fullmatch(text) else default


def span(text: str | None) -> int:
    return min(count(text) or 1, MAX_SPAN) if text else 1


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_shaded(colour: str | None) -> bool:
    match = _COLOUR.fullmatch(colour) if colour else None
    return match is not None and is_shade(*bytes.fromhex(match[1]))


def choose_alternatives(root: Element) -> None:
    """Office writes new features twice, the second time for older programs. Keep one."""
    for alternatives in list(root.iter("{*}AlternateContent")):
        options = children(alternatives, "Choice", "Fallback")
        with_text = (option for option in options if next(option.iter("{*}t"), None) is not None)
        alternatives[:] = [next(with_text, options[0])] if options else []
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")


def equation_text(element: Element) -> str:
    """On one line, with its operators: the 1 and 2 of a half must not become 12."""
    name = local(element.tag)
    if name == "t":
        return element.text or ""
    text = "".join([equation_text(part) for part in element if not local(part.tag).endswith("Pr")])
    if name in ("sup", "sub", "num", "den") and text:
        return _OPERATORS.get(name, " ") + (text if text.isalnum() else f"({text})")
    if name == "d":
        return "(" + ", ".join(map(equation_text, children(element, "e"))) + ")"
    if name == "nary":
        return attributes(child(element, "naryPr", "chr")).get("val", "∫") + text
    return f"√({text})" if name == "rad" else text + " " * (name in ("mr", "deg") and bool(text))
