"""A table's style, drawn at random: rules, padding, alignment and wrapping."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from tablemill.core.grid import BOLD, ITALIC
from training.pdf.contents import Content

RULINGS = "grid", "open", "levels", "none", "head", "columns", "tiles", "inner", "stripes"
LIKELY_RULINGS = {  # for each kind of content
    "": (24, 34, 10, 9, 5, 10, 4, 2, 2),
    "prose": (56, 3, 16, 4, 3, 3, 9, 3, 3),
    "pairs": (40, 8, 18, 18, 0, 4, 6, 2, 4),
    "transactions": (12, 16, 18, 14, 14, 18, 0, 0, 8),
    "invoice": (25, 15, 20, 8, 12, 14, 2, 0, 4),
    "accounts": (4, 12, 10, 14, 30, 4, 0, 0, 26),
    "ticks": (60, 5, 10, 10, 3, 3, 3, 6, 0),
}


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
    paragraph_gap: float
    item_gap: float  # between the items of a list
    item_indent: float  # of their markers
    item_hang: float  # from a marker to its text
    underlines: float  # the share of paragraphs that are underlined or struck out
    bold_openings: float  # the share of cells of several paragraphs whose first is bold
    head_outside: bool  # the head stands above the rules
    stub_outside: bool  # and the stub beside them
    low_spans: bool  # a heading over several columns stands just above theirs, beside taller ones
    sign: str  # in a cell of its own after the figures of a group's first row
    sign_gap: float  # between the two
    totals_gap: float  # above an invoice's totals


def a_style(rng: Random, content: Content, ruling: str) -> Style:
    ruling = ruling or rng.choices(RULINGS, LIKELY_RULINGS[content.kind])[0]
    figures, text = rng.choice("rrrccccld"), rng.choice("llllllccj")
    if content.kind in ("transactions", "invoice", "accounts"):
        figures, text = rng.choice("rrrrrrrrrl"), "l"
    elif content.kind:
        figures, text = "c" if content.kind == "ticks" else rng.choice("llcr"), rng.choice("llllllllcjj")
    aligns = [
        (text if worded else figures) if rng.random() < (0.96 if content.kind else 0.9) else rng.choice("lcr")
        for worded in content.worded
    ]
    if rng.random() < 0.7:
        aligns[0] = "l"
    tight = ruling in ("grid", "columns", "tiles")
    level = rng.choice((0, 0, 0, 0.5, 0.5, 1))
    style = Style(
        ruling=ruling,
        pad=rng.choice((0.15, 0.3, 0.5, 0.6, 0.6, 1) if tight else (0.2, 0.3, 0.45, 0.6, 0.6, 0.6, 1, 1.5))
        * rng.uniform(0.85, 1.2),
        lead=rng.choice((0, 0, 0.1, 0.2, 0.3, 0.45, 0.7, 1.1)) * rng.uniform(0.8, 1.2) + 0.05 * tight,
        pitch=rng.uniform(1.05, 1.32) if rng.random() < 0.88 else rng.uniform(1.3, 1.9),
        group_gap=rng.choice((0, 0, 0, 0.3, 0.6, 1.2, 1.4)) * (ruling not in ("grid", "tiles")),
        indent=rng.uniform(0.4, 1.6),
        hang=rng.choice((0, 0, 0.5, 1)),
        aligns=aligns,
        head_align=rng.choice(("",) * 9 + ("c",) * 5 + ("l",)),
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
        paragraph_gap=rng.choice((0, 0, 0.3, 0.6, 1.2)),
        item_gap=rng.choice((0, 0, 0.3, 0.6)),
        item_indent=rng.choice((0, 0, 0.5, 1.6)),
        item_hang=rng.choice((0.3, 0.6, 1.2, 1.3)),
        underlines=rng.choice((0,) * 8 + (0.15, 0.6)) * (content.kind == "prose"),
        bold_openings=rng.choice((0, 0, 0, 0.3, 1)),
        head_outside=ruling == "grid" and rng.random() < (0.25 if content.kind == "ticks" else 0.03),
        stub_outside=ruling == "grid" and content.kind in ("", "ticks") and rng.random() < 0.09,
        low_spans=rng.random() < (0.7 if content.kind == "accounts" else 0.2),
        sign="%" * (content.kind == "accounts" and rng.random() < 0.2),
        sign_gap=rng.uniform(0, 0.9),
        totals_gap=rng.choice((0, 0, 1, 3, 5, 8)) * (content.kind == "invoice"),
    )
    _suit(rng, style, content)
    return style


def _suit(rng: Random, style: Style, content: Content) -> None:
    """Keep to what people do with this kind of content, and leave a reader some way to tell the rows."""
    if style.ruling not in ("grid", "levels", "tiles", "inner", "stripes"):
        if content.kind == "prose":
            style.lead, style.level = rng.uniform(0.4, 1.4), 0
        style.paragraph_gap = style.item_gap = style.paragraph_gap * (style.paragraph_gap < style.lead - 0.3)
    if content.kind in ("prose", "pairs", "transactions", "invoice"):
        style.hang, style.leaders, style.upwards, style.span_align = 0, False, False, rng.choice("llc")
    if content.kind == "prose":
        style.pad, style.dollars = max(style.pad, 0.3 if style.ruling == "grid" else 0.5), False
    elif content.kind == "transactions":
        style.level *= not content.on_last_line and rng.random() < 0.3
        style.paragraph_gap, style.pad, style.span_align = 0, max(style.pad, 0.35), "l"
        style.dollars = style.loose = False
        style.lead *= rng.random() < 0.8
    elif content.kind == "invoice":
        style.span_align = rng.choice("rrl")
    elif content.kind == "accounts":
        style.dollars, style.head_align = rng.random() < 0.65, rng.choice(("c", "c", ""))
        style.head_level, style.span_align, style.upwards = 1, "c", False
        style.group_gap, style.hang = rng.choice((0, 0, 0.6, 1.2, 1.5, 2.2)), rng.choice((0, 0.7, 1, 1))
        style.level *= not content.on_last_line
        style.pad = rng.choice((style.pad, style.pad, 0.15)) if style.dollars else style.pad
        style.dollars &= not style.sign
        style.head_scale = rng.choice((1, 1, 0.8, 0.9))
        if rng.random() < 0.35:  # printed from HTML, where wrapped lines are as far apart as rows
            style.pitch, style.lead = rng.uniform(1.2, 1.9), rng.choice((0, 0.1, 0.3))
