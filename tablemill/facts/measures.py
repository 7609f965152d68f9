"""What a text may say about scale and unit."""

from __future__ import annotations

from typing import NamedTuple

UNSURE = -1  # as a power: there is a scale, or may be, and it cannot be told


class Measure(NamedTuple):
    """One scale or unit. With neither, it says that its subject is not scaled."""

    power: int | None = None
    unit: str | None = None
    is_money: bool = False
    subject: str = ""  # what it is said of: the "shares" of "shares in thousands"


class Statement(NamedTuple):
    measures: tuple[Measure, ...]
    is_bare: bool  # the text says nothing else
