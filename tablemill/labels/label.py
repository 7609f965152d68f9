"""One canonical name, with its spellings."""

from __future__ import annotations

from dataclasses import dataclass

from tablemill.core.table import LabelPath
from tablemill.labels.wording import spelling_key, words_of

AXES = ("row", "column", "section")
VALUE_TYPES = ("number", "date", "text")
PATH_SIGN = " > "  # in a variant, between a parent and the label under it
LONGEST_LABEL = 300  # characters

_TYPES_IN_A_NAME = {
    "date": "date",
    **dict.fromkeys(("amount", "price", "cost", "quantity", "count"), "number"),
}
# What a column may not hold. Whole numbers suit any name, since codes and serial dates are written so.
_CONTRADICTS = {"date": ("text", "decimal"), "number": ("text", "date"), "text": ("date", "decimal")}


def split_path(variant: str) -> LabelPath:
    parts = tuple(variant.split(PATH_SIGN))
    return parts if all(map(str.strip, parts)) else (variant,)


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    table_type: str  # "" for a label of any table
    axis: str
    canonical: str
    variants: list[str]
    value_type: str | None = None  # what a column of this name holds

    def __post_init__(self) -> None:
        if self.axis not in AXES:
            raise ValueError(f"axis is {self.axis!r}, and must be row, column or section")
        if self.value_type not in (None, *VALUE_TYPES):
            raise ValueError(f"value_type is {self.value_type!r}, and must be number, date or text")
        texts = [self.table_type, self.canonical, *self.variants]
        if not isinstance(self.variants, list) or not all(isinstance(text, str) for text in texts):
            raise ValueError("table_type and canonical must be text, and variants a list of texts")
        if not self.canonical:
            raise ValueError("canonical is empty")

    @property
    def spellings(self) -> list[str]:
        """The name is one too, unless that would free a path's last label from its parent."""
        last = (split_path(text)[-1] for text in self.variants if PATH_SIGN in text)
        if any(spelling_key(text) == spelling_key(self.canonical) for text in last):
            return self.variants
        return [*self.variants, self.canonical]

    @property
    def last_labels(self) -> list[str]:
        """The spellings, without the parents of those that are paths."""
        return [split_path(text)[-1] for text in self.spellings]

    @property
    def expected(self) -> str:
        """The value type as stated, or else as the name's last word suggests."""
        return self.value_type or _TYPES_IN_A_NAME.get("".join(words_of(self.canonical)[-1:]), "")

    def suits(self, holds: str) -> int:
        """1 if a column holds what is expected, -1 if it contradicts that, and else 0."""
        expected = self.expected
        if holds in _CONTRADICTS.get(expected, ()):
            return -1
        return int(expected == ("number" if holds in ("integer", "decimal") else holds))

    @property
    def direction(self) -> str:
        """Sections stand in row paths."""
        return "column" if self.axis == "column" else "row"
