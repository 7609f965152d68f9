"""ReadOptions from what a person types, on a command line or in a form."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Mapping

from tablemill.core.errors import TablemillError
from tablemill.core.reading import ReadOptions
from tablemill.text.locales import check_locale

_PAGES = re.compile(r"0*([1-9]\d{0,8})\s*(?:([-–])\s*(\d{0,9}))?")


def read_options(
    typed: Mapping[str, str | None], keep_rejected: bool = False, ocr: bool = True
) -> ReadOptions:
    """`typed` is keyed by the fields' names. What is empty or absent keeps its default."""
    pages, area, reader = typed.get("pages"), typed.get("area"), typed.get("pdf_reader") or "pdfium"
    if reader not in ("pdfium", "pdfminer"):
        raise TablemillError(f"the PDF reader must be pdfium or pdfminer, not {reader!r}")
    return ReadOptions(
        keep_rejected=keep_rejected,
        password=typed.get("password") or None,
        pages=tuple(map(_page_range, pages.split(","))) if pages else (),
        area=_area(area) if area else None,
        first_row=typed.get("first_row") or None,
        last_row=typed.get("last_row") or None,
        ocr=ocr,
        pdf_reader=reader,
        locale=check_locale(typed.get("locale") or ""),
    )


def _page_range(text: str) -> range:
    if match := _PAGES.fullmatch(text.strip()):
        first, dash, last = match.groups()
        if pages := range(int(first), int(last or first) + 1 if last or not dash else sys.maxsize):
            return pages
    raise TablemillError(f"cannot read the pages {text!r}: write them as 1-3,7,20-")


def _area(text: str) -> tuple[float, float, float, float]:
    try:
        left, top, right, bottom = edges = tuple(map(float, text.split(",")))
        if left < right and top < bottom and all(map(math.isfinite, edges)):
            return left, top, right, bottom
    except ValueError:
        pass
    raise TablemillError(
        f"cannot read the area {text!r}: write left,top,right,bottom in points, as 36,90,560,400"
    )
