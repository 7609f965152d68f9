"""The addresses that a page's links lead to."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

_FOLDER = re.compile(r"(?:[^?#]*[^/?#])?/")


def base_url(tree: LexborHTMLParser, url: str | None) -> str:
    base = tree.head.css_first("base[href]") if tree.head else None
    return _join(url or "", (base.attributes["href"] or "").strip() if base else "")


def absolute_url(base: str, href: str) -> str | None:
    """None for a link that only runs a script. Joining is slow, so it is done once for each folder."""
    href = href.strip()
    if href == "#" or href[:11].lower() == "javascript:":
        return None
    start = href.rfind("/") + 1
    name = href[start:]
    folder = name[:1] != "." and _join_folder(base, href[:start])
    return folder + name if folder else _join(base, href)


@lru_cache(maxsize=1024)
def _join_folder(base: str, path: str) -> str | None:
    return _join(base, path) if _FOLDER.fullmatch(path) else None


@lru_cache(maxsize=1024)
def _join(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return href
