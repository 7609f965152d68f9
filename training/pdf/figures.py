"""Charts and diagrams, whose labels line up as a table's do."""

from __future__ import annotations

import math
from itertools import pairwise
from random import Random

from tablemill.core.grid import BOLD
from tablemill.readers.pages.page import CURVE, IMAGE
from training.pdf import wording
from training.pdf.canvas import Canvas, Font
from training.pdf.look import Look


def charts(look: Look, canvas: Canvas, width: float) -> float:
    rng = look.rng
    across, down = rng.choice((1, 1, 2, 3)) if width > 300 else 1, rng.choice((1, 1, 2))
    font, height, seed = look.font.but(scale=rng.uniform(0.55, 1)), rng.uniform(90, 220), rng.random()
    for panel in range(across * down):
        part = Canvas(owner=canvas.owner)
        _chart(Random(seed), rng, part, font, width / across - 10, height - 10)
        canvas.paste(part, panel % across * width / across, panel // across * height)
    if rng.random() < 0.3:
        canvas.frame(-3, -5, width, down * height)
    return _figure_caption(look, canvas, down * height + 4, width)


def _figure_caption(look: Look, canvas: Canvas, y: float, width: float) -> float:
    rng, font = look.rng, look.font.but(scale=0.9)
    name = f"{rng.choice(('Figure', 'Fig.', 'Chart', 'Example'))} {rng.randint(1, 9)}."
    inset = font.width(name) + font.size * rng.choice((0.3, 0.3, 0.6, 2))
    canvas.write(0, y + font.size, name, font.but(BOLD, 0.9))
    y = look.text(
        canvas,
        inset * (hung := rng.random() < 0.3),
        y,
        width - inset * hung,
        wording.prose(rng, rng.randint(3, 30)),
        font,
        hang=-inset * (not hung),
    )
    if rng.random() < 0.2:
        y = look.text(
            canvas, 0, y + 3, width, f"https://{wording.word(rng)}.org/10.{rng.getrandbits(40)}", font
        )
    if rng.random() < 0.2:
        canvas.line(0, y + 3, width, y + 3)
    return y + 3


def _chart(style: Random, rng: Random, canvas: Canvas, font: Font, width: float, height: float) -> None:
    """Panels of one figure share their `style`."""
    em, kind = font.size, style.choice(("bars", "bars", "lines", "lines", "rows", "rows", "pie"))
    left, right, bottom = (
        em * (10 if kind == "rows" else 4),
        width - em * style.choice((0, 3, 9)),
        height - 5 * em,
    )
    figure, labelled, grid = wording.numbers(style), style.random() < 0.5, style.random() < 0.5
    ticks, count, unit = style.randint(4, 9), style.randint(3, 12), style.choice((1, 5, 10, 0.5, 200))
    names = wording.names(style, "title")
    if kind == "pie":
        canvas.shape(width / 2 - bottom / 2, 0, width / 2 + bottom / 2, bottom, CURVE)
        for angle in (rng.uniform(0, 6.3) for _ in range(count)):
            x, y = width / 2 + bottom * 0.6 * math.cos(angle), bottom * (0.55 + 0.5 * math.sin(angle))
            canvas.write(x, y, names()[:18].strip(), font, "c")
            canvas.write(x, y + 1.2 * em, figure(), font, "c")
    else:
        canvas.line(left, 0, left, bottom)
        canvas.line(left, bottom, right, bottom)
        if style.random() < 0.4:
            canvas.frame(left, 0, right, bottom)
        for tick in range(ticks + 1):
            x, y, text = left + (right - left) * tick / ticks, bottom * (1 - tick / ticks), f"{tick * unit:g}"
            if kind == "rows":
                canvas.write(x, bottom + 1.3 * em, text, font, "c")
                canvas.line(x, 0 if grid else bottom, x, bottom + 2)
            else:
                canvas.write(left - em / 2, y + em / 3, text, font, "r")
                canvas.write(right + em / 2, y + em / 3, f"{tick * 10}%" * (ticks % 3 == 0), font)
                canvas.line(left - 2, y, right if grid else left, y)
        _series(
            style, rng, canvas, font, kind, (left, right, bottom), count, names, figure if labelled else str
        )
    x, y, in_row = right + em if right < width - 8 * em else left, height - em, right >= width - 8 * em
    across, step = 3, width / 3.5
    if style.random() < 0.25:  # the legend is inside the plot
        x, y, in_row, across, step = width / 3, style.uniform(5 * em, height / 2), True, 2, 10 * em
    for entry in range(style.choice((0, 2, 3, 4, 6, 7))):
        at = (
            (x + entry % across * step, y - entry // across * 1.3 * em)
            if in_row
            else (x, em * (2 + 1.5 * entry))
        )
        canvas.shape(at[0], at[1] - 0.7 * em, at[0] + 0.7 * em, at[1], lightness=0.5)
        canvas.write(
            at[0] + 1.2 * em,
            at[1],
            wording.words(rng, rng.randint(1, 2)) if ticks % 3 else f"{figure()} mg/L",
            font,
        )


def _series(
    style: Random,
    rng: Random,
    canvas: Canvas,
    font: Font,
    kind: str,
    plot: tuple[float, float, float],
    count: int,
    names: wording.Maker,
    figure: wording.Maker,
) -> None:
    (left, right, bottom), em, stacks = plot, font.size, style.choice((1, 1, 2, 3, 4))
    count = max(2, min(count, int(bottom / em / 1.3))) if kind == "rows" else count
    step, full = (bottom if kind == "rows" else right - left) / count, stacks > 1 and style.random() < 0.5
    for item in range(count):
        sizes = [rng.uniform(0.2, 1) for _ in range(stacks)]
        ends = [sum(sizes[:i]) / (sum(sizes) if full else stacks) for i in range(stacks + 1)]
        low, high = step * (item + 0.2), step * (item + 0.8)
        if kind == "rows":
            canvas.write(left - em / 2, (low + high) / 2 + em / 3, names()[:20].strip(), font, "r")
        else:
            canvas.write(
                left + low,
                bottom + 1.3 * em,
                names()[: max(2, int(1.7 * step / em))].strip(),
                font,
                "c",
                high - low,
            )
        for start, end in pairwise(ends):
            if kind == "rows":
                box = left + start * (right - left), low, left + end * (right - left), high
                canvas.write(
                    (box[0] + box[2]) / 2 if stacks > 1 else box[2] + 2,
                    (low + high) / 2 + em / 3,
                    figure(),
                    font,
                    "c" if stacks > 1 else "l",
                )
            else:
                box = left + low, bottom * (1 - end), left + high, bottom * (1 - start)
                canvas.write(
                    box[0],
                    (box[1] + box[3]) / 2 if stacks > 1 else box[1] - 2,
                    figure(),
                    font,
                    "c",
                    high - low,
                )
            if kind == "lines":
                canvas.shape(box[0], box[1], box[0] + step, box[1] + rng.uniform(4, 20), CURVE)
            else:
                canvas.shape(*box, lightness=start * 0.9)
                if count % 2:
                    canvas.frame(*box)


def diagram(look: Look, canvas: Canvas, width: float) -> float:
    """Boxes joined by arrows, or labels over a picture."""
    rng, font = look.rng, look.font.but(scale=look.rng.uniform(0.6, 1))
    across, down, tall, boxed = rng.randint(2, 4), rng.randint(1, 4), rng.uniform(45, 80), rng.random() < 0.5
    step = width / across
    for place in range(across * down):
        x, y = place % across * step, place // across * tall
        if boxed and rng.random() < 0.8:
            canvas.frame(x, y, x + step * 0.8, y + tall * 0.75)
            canvas.shape(x + step * 0.8, y + tall / 3, x + step, y + tall / 3 + 5, CURVE)
            look.text(canvas, x + 2, y + 3, step * 0.8 - 4, wording.words(rng, rng.randint(1, 5)), font, "c")
        elif not boxed:
            canvas.shape(x, y, x + step * 0.9, y + tall * 0.7, rng.choice((IMAGE, CURVE)))
            loose = across % 2 * rng.random()
            canvas.write(
                x,
                y + tall * (0.9 - loose / 2),
                rng.choice((wording.code(rng), f"({chr(97 + place)}) {wording.word(rng)}")),
                font,
                "c",
                step * (1 - loose),
            )
    return _figure_caption(look, canvas, down * tall, width) if rng.random() < 0.6 else down * tall
