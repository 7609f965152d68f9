"""All that decides a figure's scale and unit: its own look, its labels and its table."""

from __future__ import annotations

import re
from typing import NamedTuple

from tablemill.core.table import Form
from tablemill.facts.unit_lines import Layers

SMALL, LARGE, YEAR = range(3)  # the sizes of figures


class Labels(NamedTuple):
    """What one label path says."""

    layers: Layers
    kind: str | None
    is_count: bool  # of shares or the like, whatever scale it has
    is_inherited: bool  # the kind is that of a section or a heading above
    words: frozenset[str]  # those that some statement of the table is about


class Whole(NamedTuple):
    """What is known of the table as a whole."""

    layers: Layers
    usual_decimals: int
    has_cents: bool  # some figures have two decimals or more, and most do not
    currency: str | None  # the one that is printed in it, if only one is
    has_money: bool
    has_millions: bool  # some figure is of a million or more, as it stands
    column_words: frozenset[str]
    lacks_scale: bool  # it states none, in a document whose tables mostly do


class Figure(NamedTuple):
    """All that decides a figure's scale and unit. A table has few that differ."""

    form: Form
    sign: Form  # that of a row above
    row: Labels
    column: Labels
    lines: Layers
    size: int
    is_summed: bool  # it is a part or the total of a sum that holds
    line_digits: int  # of the largest figure of its row or column, where that counts shares
    odd_lines: int  # ROW and COLUMN, where that line is printed unlike the rest


def stems(text: str) -> list[str]:
    return [word[:5].removesuffix("s") for word in re.findall(r"[^\W\d]{3,}", text.casefold())]
