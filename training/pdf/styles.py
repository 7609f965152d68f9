"""A table's style, drawn at random: rules, padding, alignment and wrapping."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from tablemill.core.grid import BOLD, ITALIC
from training.pdf.contents import Content

RULINGS = {"grid": 26, "open": 32, "levels": 11, "none": 10, "head": 5, "columns": 10, "tiles": 4, "inner": 2}


@dataclass
class Style:
    """Lengths are in ems."""

    ruling: str
    pad: float  # on each side of a cell
    lead: float  # between rows
    pitch: float  # of the lines in a cell
    group_gap: float
    indent: float
    hang: float  # of a wrapped line
    aligns: list[str]
    head_align: str  # "" follows the column
    span_align: str
    section_align: str
    level: float  # where a short cell sits in its row: 0 at the top, 1 at the bottom
    head_level: float
    span_level: float
    head_look: int
    leaders: bool
    dollars: bool
    upwards: bool
    head_scale: float
    loose: bool  # each cell is placed its own way, as by hand in a spreadsheet
    hyphens: float  # the share of wrapped lines that end in one
    blank_lines: bool  # between the paragraphs of a cell


def a_style(rng: Random, content: Content, ruling: str) -> Style:
    ruling = ruling or rng.choices(list(RULINGS), list(RULINGS.values()))[0]
    figures, text = rng.choice("rrrccccld"), rng.choice("llllllccj")
    aligns = [
        (text if worded else figures) if rng.random() < 0.9 else rng.choice("lcr")
        for worded in content.worded
    ]
    if rng.random() < 0.7:
        aligns[0] = "l"
    tight = ruling in ("grid", "columns", "tiles")
    level = rng.choice((0, 0, 0, 0.5, 0.5, 1))
    return Style(
        ruling=ruling,
        pad=rng.choice((0.15, 0.3, 0.5, 0.6, 0.6, 1) if tight else (0.2, 0.3, 0.45, 0.6, 0.6, 0.6, 1, 1.5))
        * rng.uniform(0.85, 1.2),
        lead=rng.choice((0, 0, 0.1, 0.2, 0.3, 0.45, 0.7, 1.1)) * rng.uniform(0.8, 1.2) + 0.05 * tight,
        pitch=rng.uniform(1.05, 1.32) if rng.random() < 0.88 else rng.uniform(1.3, 1.9),
        group_gap=rng.choice((0, 0, 0, 0.3, 0.6, 1.2, 1.4)) * (ruling not in ("grid", "tiles")),
        indent=rng.uniform(0.4, 1.6),
        hang=rng.choice((0, 0, 0.5, 1)),
        aligns=aligns,
        head_align=rng.choice(("", "", "c")),
        span_align=rng.choice("cccccl"),
        section_align=rng.choice("lcc"),
        level=level,
        head_level=rng.choice((0, 0.5, 0.5, 1, 1)),
        span_level=rng.choice((0, 0.5, 0.5)),
        head_look=rng.choice((0, 0, BOLD, BOLD, BOLD, ITALIC)),
        leaders=not tight and rng.random() < 0.1,
        dollars=figures == "r" and rng.random() < 0.15,
        upwards=len(aligns) > 4 and rng.random() < 0.06,
        head_scale=rng.choice((1, 1, 1, 1, 0.85, 1.15)),
        loose=ruling in ("grid", "tiles") and rng.random() < 0.2,
        hyphens=rng.choice((0, 0, 0.1, 0.3)),
        blank_lines=rng.random() < 0.3 and ruling in ("grid", "levels"),
    )
