"""pdfminer's objects as plain values."""

from __future__ import annotations

from typing import Any

from pdfminer.pdftypes import list_value, resolve1
from pdfminer.psparser import PSLiteral, literal_name
from pdfminer.utils import decode_text

from tablemill.readers.pages.page import Rect
from tablemill.readers.pages.sources.frame import ordered


def rect_of(corners: Any) -> Rect:
    return ordered(*(float(resolve1(value)) for value in list_value(corners)))


def text_of(value: Any) -> str:
    """A string or a name, and "" for anything else."""
    value = resolve1(value)
    if isinstance(value, PSLiteral):
        return literal_name(value)
    return decode_text(value) if isinstance(value, bytes) else ""


def lightness_of(colour: Any, space: str = "") -> float:
    values = colour if isinstance(colour, tuple | list) else [colour or 0]
    if not all(isinstance(value, int | float) for value in values):
        return 0.5  # a pattern
    if len(values) == 4:
        return (1 - sum(values[:3]) / 3) * (1 - values[3])
    mean = sum(values) / len(values)
    return 1 - mean if space in ("Separation", "DeviceN") else mean  # these count ink, not light


def shade_of(colour: Any, space: str = "") -> float:
    """Lightness as the eye weighs it, in which red and blue differ. NaN for a pattern."""
    values = list(colour) if isinstance(colour, tuple | list) else [colour or 0]
    if not all(isinstance(value, int | float) for value in values):
        return float("nan")
    if len(values) == 4:
        values = [(1 - ink) * (1 - values[3]) for ink in values[:3]]
    if len(values) != 3 or space == "DeviceN":
        return lightness_of(colour, space)
    return float(0.3 * values[0] + 0.59 * values[1] + 0.11 * values[2])
