"""What a page's annotations show: the entries of a form, typed text, links and marks that cover text."""

from __future__ import annotations

from typing import NamedTuple

from tablemill.readers.pages.page import Field, Link, Rect
from tablemill.readers.pages.sources.frame import Frame
from tablemill.readers.pages.text.characters import TICKED, UNKNOWN, UNTICKED

NOT_SHOWN = 2 | 32  # an annotation's flags Hidden and NoView
PASSWORD, PUSH_BUTTON, COMBO_BOX = 1 << 13, 1 << 16, 1 << 17  # a field's flags


class Annotation(NamedTuple):
    subtype: str
    rect: Rect
    value: str = ""  # a field's value or chosen option, typed text, or a link's address
    field_type: str = ""  # Btn, Tx, Ch or Sig; "" where the field's form is lost
    field_flags: int = 0
    state: str = ""
    appearance: str | None = None  # the text that it draws, where it has been read
    in_layer: bool = False  # one that may be off

    @property
    def is_formatted(self) -> bool:
        """Whether it may show its value in other words, as `7.5%` for 0.075."""
        is_list = self.field_type == "Ch" and not self.field_flags & COMBO_BOX  # it draws every option
        return self.subtype == "Widget" and bool(self.value) and not self._is_button and not is_list

    @property
    def _is_button(self) -> bool:
        return self.field_type == "Btn" or (not self.field_type and bool(self.state))

    @property
    def text(self) -> str:
        """What a reader sees in it."""
        if self.subtype != "Widget":
            return self.value if self.subtype == "FreeText" else ""
        if self._is_button:
            is_box = self.state and not self.field_flags & PUSH_BUTTON
            return (UNTICKED if self.state == "Off" else TICKED) if is_box else ""
        if self.field_type == "Tx" and self.field_flags & PASSWORD:
            return ""
        drawn = self.appearance
        if drawn is None or chr(UNKNOWN) in drawn or not "".join(drawn.split()).isprintable():
            return "" if self.value == "Off" and not self.field_type else self.value
        return self.value if "".join(drawn.split()) == "".join(self.value.split()) else drawn


def fields_of(annotations: list[Annotation], frame: Frame) -> list[Field]:
    """Those that are marked for redaction are left out, as the page's own text is."""
    marks = [each.rect for each in annotations if each.subtype == "Redact"]
    return [
        Field(frame.box(each.rect), text)
        for each in annotations
        if (text := each.text).strip() and not any(_holds_middle(mark, each.rect) for mark in marks)
    ]


def _holds_middle(outer: Rect, inner: Rect) -> bool:
    return all(outer[axis] <= (inner[axis] + inner[axis + 2]) / 2 <= outer[axis + 2] for axis in (0, 1))


def links_of(annotations: list[Annotation], frame: Frame) -> list[Link]:
    return [
        Link(frame.box(each.rect), each.value)
        for each in annotations
        if each.subtype == "Link" and each.value
    ]
