"""The type and paragraph style of a generated page."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from training.pdf.canvas import Canvas, Font


@dataclass
class Look:
    """What is the same all over a page."""

    rng: Random
    font: Font
    pitch: float  # in ems
    align: str
    case: str = "sentence"  # of its prose

    def text(
        self,
        canvas: Canvas,
        x: float,
        y: float,
        width: float,
        text: str,
        font: Font | None = None,
        align: str = "",
        hang: float = 0,
    ) -> float:
        """Write a paragraph from y down, and return the y below it."""
        font, align = font or self.font, align or self.align
        lines = font.wrap(text, width - max(-hang, 0), max(hang, 0))
        for index, line in enumerate(lines):
            inset = max(hang, 0) if index else max(-hang, 0)
            ragged = align == "j" and index == len(lines) - 1
            canvas.write(x + inset, y + font.size, line, font, "l" if ragged else align, width - inset)
            if self.rng.random() < 0.01:
                canvas.line(
                    x + inset, y + font.size * 1.12, x + inset + font.width(line), y + font.size * 1.12
                )
            y += font.size * self.pitch
        return y
