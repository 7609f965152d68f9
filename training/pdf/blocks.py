"""All that is not a table, and above all what looks like one.

Each function draws a block of the given width from the origin down, and returns its height.
"""

from __future__ import annotations

from random import Random

from tablemill.core.grid import BOLD, ITALIC
from tablemill.readers.pages.page import MATHS
from training.pdf import wording
from training.pdf.canvas import Canvas, Font
from training.pdf.figures import charts, diagram
from training.pdf.look import Look


def paragraph(look: Look, canvas: Canvas, width: float) -> float:
    rng = look.rng
    text = wording.prose(rng, rng.choice((6, 15, 30, 50, 90)), look.case)
    return look.text(canvas, 0, 0, width, text, hang=-look.font.size * rng.choice((0, 1.5)))


def lead_in(look: Look, canvas: Canvas, width: float) -> float:
    """The sentence that introduces a table."""
    rng = look.rng
    text = wording.prose(rng, rng.choice((5, 8, 12, 20, 35)), look.case)[:-1]
    text += rng.choice((":", ":", f" ({wording.words(rng, 2, 'lower')}):", "."))
    return look.text(canvas, 0, 0, width, text, hang=-look.font.size * rng.choice((0, 0, 1.5, 2.4, 3)))


def references(look: Look, canvas: Canvas, width: float) -> float:
    """A bibliography whose keys hang in a column of their own."""
    rng, y, font = look.rng, 0.0, look.font.but(scale=look.rng.choice((1, 0.85)))
    inset, gap = font.size * rng.uniform(4.5, 6), font.size * rng.choice((0, 0.3, 0.8))
    for _ in range(rng.randint(3, 14)):
        key = wording.word(rng)[:3].title() + str(rng.randint(10, 99))
        canvas.write(0, y + font.size, f"[{key}]", font)
        text = f"{wording.word(rng)[0].upper()}. {wording.prose(rng, rng.randint(10, 28))} 2016."
        y = look.text(canvas, inset, y, width - inset, text, font) + gap
    return y


def heading(look: Look, canvas: Canvas, width: float) -> float:
    rng, font = (
        look.rng,
        look.font.but(look.rng.choice((BOLD, BOLD, ITALIC, 0)), look.rng.choice((1, 1, 1.2, 1.5))),
    )
    inset = font.size * rng.choice((0, 0, 2.4, 3.5))
    if inset:
        canvas.write(0, font.size, rng.choice(("2.1", "3", "B4.", "IV.", "A")), font)
    text = wording.words(rng, rng.randint(1, 7), wording.a_case(rng))
    y = look.text(canvas, inset, 0, width - inset, text, font, "l" if inset else rng.choice("llc"))
    if rng.random() < 0.15:
        canvas.line(0, y + 2, width, y + 2)
    elif rng.random() < 0.1:
        canvas.shape(0, -2, width, y + 2)
    return y + 2


def listing(look: Look, canvas: Canvas, width: float) -> float:
    """Bullets, numbered clauses, references, footnotes or boxes to tick."""
    rng, y = look.rng, 0.0
    font = look.font.but(scale=rng.choice((1, 1, 0.85)))
    form = rng.choice(
        ("•", "•", "–", "{}.", "{}.", "({})", "[{}]", "{}", "2.{}", "{a})", "({a})", "☐", "o", "C{}", "^{}")
    )
    x, gap = font.size * rng.choice((0, 0, 1.5, 3)), font.size * rng.choice((0, 0, 0.4, 1))
    inset, longest = (
        font.width(form.format(20, a="m")) + font.size * rng.uniform(0.4, 2.2),
        rng.choice((3, 6, 12, 30, 50)),
    )
    for number in range(1, rng.choice((3, 4, 6, 9, 14))):
        marker = form.format(number, a=chr(96 + number)).replace("☐", rng.choice("☐☐☒"))
        canvas.write(x, y + font.size, marker, font)
        text = (
            wording.prose(rng, rng.randint(longest // 3, longest), look.case)
            if longest > 6
            else wording.label(rng, "sentence", longest)
        )
        y = look.text(canvas, x + inset, y, width - x - inset, text, font) + gap
    return y


def contents_page(look: Look, canvas: Canvas, width: float) -> float:
    rng, font, y = look.rng, look.font, 0.0
    page, roman = rng.choice((1, 1, 30, 200)), rng.choice((0, 0, 3, 7))
    dotted, form, gap = (
        rng.random() < 0.75,
        rng.choice(("{}", "1.{}", "", "Table {}.", "Chapter {}")),
        rng.choice((0, 0, 0.5)),
    )
    inset, chapters = font.width(form.format(20)) + font.size * bool(form), rng.choice((0, 0.4))
    for number in range(1, rng.randint(5, 25)):
        x = font.size * rng.choice((0, 0, 1.5))
        font = look.font.but(BOLD * (not x and rng.random() < chapters))
        y += font.size * bool(font.look)
        canvas.write(x, y + font.size, form.format(number), font)
        lines = font.wrap(wording.words(rng, rng.randint(2, 9), "title"), width - x - inset - 3 * font.size)
        for line in lines:
            canvas.write(x + inset, y + font.size, line, font)
            y += font.size * look.pitch
        base, page = y - font.size * (look.pitch - 1), page + rng.randint(0, 6)
        dots = int((width - x - inset - font.width(lines[-1]) - 2 * font.size) / font.width(". ")) * dotted
        canvas.write(0, base, " ".join("." * dots), font, "r", width - 1.5 * font.size)
        canvas.write(
            0, base, rng.choice(("iii", "vii", "xi")) if number < roman else str(page), font, "r", width
        )
        y += gap * font.size
    return y


def formulas(look: Look, canvas: Canvas, width: float) -> float:
    rng, em, y = look.rng, look.font.size, 0.0
    font = look.font.but(rng.choice((ITALIC, MATHS, ITALIC | MATHS, MATHS)))
    start, numbered = width * rng.uniform(0.05, 0.4), rng.random() < 0.5
    for _ in range(rng.choice((1, 1, 1, 2, 3, 4))):
        rows = rng.choice((1, 1, 2, 2, 3, 4))
        x, middle = start, y + (rows * 0.65 + 0.5) * em
        while x < width * rng.uniform(0.5, 0.8):
            text = f"{wording.formula(rng, rng.randint(1, 3))} {rng.choice('==+−')}"
            canvas.write(x, middle, text, font)
            x += font.width(text) + em * rng.uniform(0.2, 0.9)
            if rows > 1:
                x += _stack(rng, canvas, font, x, middle, rows) + em * rng.uniform(0.2, 0.6)
        if numbered:
            canvas.write(0, middle, f"({rng.randint(1, 30)})", look.font, "r", width)
        y += (rows * 1.3 + 0.3) * em
    return y


def _stack(rng: Random, canvas: Canvas, font: Font, x: float, middle: float, rows: int) -> float:
    """A fraction, a sum with its limits or a matrix, and its width."""
    em, matrix = font.size, rows > 2 or rng.random() < 0.2
    terms, columns = rng.choice((1, 1, 2, 3)), rng.randint(1, 4) if matrix else 1
    digits, fraction = matrix and rng.random() < 0.5, not matrix and rng.random() < 0.7
    cells = [
        [str(rng.randint(-2, 9)) if digits else wording.formula(rng, terms) for _ in range(columns)]
        for _ in range(rows)
    ]
    step = max(font.width(text) for row in cells for text in row) + em * matrix
    small = font if matrix or fraction else font.but(scale=0.7)
    for r, row in enumerate(cells):
        for c, text in enumerate(row):
            canvas.write(
                x + c * step,
                middle + (r - (rows - 1) / 2) * em * (1.2 if matrix else 1.4 if fraction else 2.2),
                text,
                small,
                "c",
                step,
            )
    if fraction:
        canvas.line(x, middle - 0.25 * em, x + step, middle - 0.25 * em)
    elif not matrix:
        canvas.write(x, middle - em * rng.random(), rng.choice("∑∫X"), font, "c", step)
    else:
        pieces = rng.choice(("[]", "()", "⎡⎤", "\ufffd\ufffd"))
        for r in range(rng.choice((1, rows))):
            canvas.write(x - em / 3, middle + (r - rows / 2) * em, pieces[0], font)
            canvas.write(x + columns * step, middle + (r - rows / 2) * em, pieces[1], font)
    return columns * step


def side_by_side(look: Look, canvas: Canvas, width: float) -> float:
    """Authors, addresses or panels of prose."""
    rng, count = look.rng, look.rng.randint(2, 3) if width > 300 else 2
    step, align, short, boxed, bottom = (
        width / count,
        rng.choice("lc"),
        rng.random() < 0.5,
        rng.random() < 0.25,
        0.0,
    )
    for column in range(count):
        title = look.font.but(rng.choice((0, BOLD)))
        y = look.text(canvas, column * step, 0, step - 15, wording.words(rng, 2, "title"), title, align)
        text = (
            "\n".join(wording.label(rng, "title", 4) for _ in range(rng.randint(1, 3)))
            if short
            else wording.prose(rng, rng.randint(20, 60))
        )
        bottom = max(
            bottom, look.text(canvas, column * step, y, step - 15, text, align=align if short else "")
        )
    if boxed:
        canvas.frame(-4, -4, width, bottom + 4)
    return bottom + 4


def boxed_prose(look: Look, canvas: Canvas, width: float) -> float:
    inner = Canvas(owner=canvas.owner)
    height = look.rng.choice((paragraph, listing, titles, program))(look, inner, width - 12) + 12
    canvas.paste(inner, 6, 5)
    kind = look.rng.random()
    if kind < 0.6:
        (canvas.frame if kind < 0.35 else canvas.shape)(0, 0, width, height)
    else:
        canvas.line(0, 0, width, 0)
        canvas.line(0, height, width, height)
    return height


def program(look: Look, canvas: Canvas, width: float) -> float:
    rng, font = look.rng, Font("Courier", look.font.size * look.rng.uniform(0.7, 0.95), space=0.6)
    count, numbered, depth = rng.choice((3, 6, 10, 14, 25)), rng.random() < 0.25, 0
    forms = rng.choice((
        ("{} = {}({});", "if ({} > {}) {{", "{} {} {}", "}}", "# {} {} {}", "{}      {}, {}"),
        ("<{}:{}>", "</{}>", '<{} name="{}"    type="{}"/>', '<{} {}="{}">', '          {}="0"/>'),
        ('"{}": "{}",', '"{}": {{', "}},", '"{}":    {},'),
    ))  # fmt: skip
    for line in range(1, count + 1):
        canvas.write(0, line * font.size * 1.2, str(line) * numbered, font)
        text = rng.choice(forms).format(wording.word(rng), wording.code(rng), wording.word(rng))
        depth, face = min(max(depth + rng.randint(-1, 1), 0), 3), font.but(BOLD * (rng.random() < 0.1))
        canvas.write(font.size * (2 + 2.4 * depth), line * font.size * 1.2, text, face)
    height = count * font.size * 1.2 + 4
    if rng.random() < 0.4:  # statements in line after their keywords
        for line in range(count + 1, count + 5):
            keyword = wording.word(rng)[:6].upper() * (rng.random() < 0.6)
            canvas.write(0, line * font.size * 1.2, keyword, font)
            canvas.write(6 * font.size, line * font.size * 1.2, wording.word(rng) + rng.choice(",;"), font)
        height += 4.8 * font.size
    for y in (0, height) * (rng.random() < 0.5):
        canvas.line(0, y, width, y)
    return height


def question(look: Look, canvas: Canvas, width: float) -> float:
    rng = look.rng
    return look.text(
        canvas,
        0,
        0,
        width,
        wording.prose(rng, rng.choice((5, 12, 25, 50))),
        look.font.but(rng.choice((0, BOLD))),
    )


def questions(look: Look, canvas: Canvas, width: float) -> float:
    """The parts of a form that are not tables: blanks to fill, and boxes before choices."""
    rng, font, y, kind = look.rng, look.font, 0.0, look.rng.random()
    step = font.size * (look.pitch + rng.choice((0, 0.3, 1)))
    for _ in range(rng.randint(1, 6)):
        text = wording.label(rng, "sentence", 5)
        if kind > 0.9:  # the blanks are in line
            canvas.write(0, y + font.size, wording.label(rng, "sentence", 9), font)
            canvas.line(0.7 * width, y + font.size + 2, 0.85 * width, y + font.size + 2)
        elif kind < 0.5:
            canvas.write(0, y + font.size, "X" * (rng.random() < 0.3), font, "c", 2.5 * font.size)
            canvas.frame(0, y if kind < 0.3 else y + step, 2.5 * font.size, y + step)
            canvas.write(3 * font.size, y + font.size, text, font)
        else:
            x = font.width(text) + font.size
            canvas.write(0, y + font.size, text + ":", font)
            canvas.write(
                x, y + font.size, rng.choice(("", wording.word(rng), "☐ Yes ☒ No", wording.code(rng))), font
            )
            if kind < 0.8:
                canvas.line(x, y + font.size + 2, width, y + font.size + 2)
        y += step
    return y


def furniture(look: Look, canvas: Canvas, width: float) -> float:
    """A running head or foot."""
    rng, font = look.rng, look.font.but(look.rng.choice((0, 0, ITALIC, BOLD)), look.rng.uniform(0.7, 1))
    lines, aligns = rng.choice((1, 1, 1, 1, 1, 1, 2, 2, 3)), rng.sample("lcr", rng.randint(1, 3))
    for line in range(1, lines + 1):
        for align in aligns if line == 1 else rng.sample(aligns, rng.randint(1, min(2, len(aligns)))):
            text = rng.choice(
                (str(rng.randint(1, 300)), f"Page {rng.randint(1, 9)} of 12", wording.label(rng, "title", 4))
            )
            canvas.write(0, line * font.size * 1.2, text, font, align, width)
    if rng.random() < 0.4:
        y = rng.choice((0, lines * font.size * 1.2 + 4))
        canvas.line(0, y, width, y)
    if rng.random() < 0.12:
        canvas.shape(0, -2, width, lines * font.size * 1.2 + 4)
    return lines * font.size * 1.2 + 4


def letterhead(look: Look, canvas: Canvas, width: float) -> float:
    """Addresses and contact details, on one side or both."""
    rng, bottom = look.rng, 0.0
    makers = (
        wording.names(rng, "title"),
        wording.payees(rng),
        wording.dates(rng),
        lambda: f"{wording.words(rng, 2)}{rng.choice(('', ':'))} {rng.getrandbits(24)}",
    )
    for x in rng.choice(((0,), (0.55,), (0, 0.55), (0, 0.55))):
        font, align = look.font.but(scale=rng.uniform(0.8, 1.1)), rng.choice("lr") if x else "l"
        y = rng.choice((0, 0, rng.uniform(0, 40)))
        if rng.random() < 0.5:
            title = font.but(BOLD, rng.choice((1, 1, 1.8)))
            y = look.text(canvas, x * width, y, 0.45 * width, wording.words(rng, 2, "title"), title, align)
        lines = [make().split("\n")[0] for make in rng.choices(makers, (6, 3, 1, 3), k=rng.randint(1, 6))]
        bottom = max(bottom, look.text(canvas, x * width, y, 0.45 * width, "\n".join(lines), font, align))
    return bottom


def titles(look: Look, canvas: Canvas, width: float) -> float:
    """The name of a statement, and its line of units."""
    rng, y, align = look.rng, 0.0, look.rng.choice("ccl")
    for _ in range(rng.randint(1, 3)):
        text = wording.words(rng, rng.randint(2, 6), rng.choice(("upper", "title")))
        y = look.text(canvas, 0, y, width, text, look.font.but(BOLD), align) + rng.choice((0, 0, 6))
    units = f"({wording.words(rng, rng.choice((2, 2, 6, 14)))})"
    return look.text(canvas, 0, y, width, units, look.font.but(rng.choice((0, BOLD, ITALIC))), align)


def panel(look: Look, canvas: Canvas, width: float) -> float:
    """Boxes of prose or lists one under another, with title bars. One column is no table."""
    rng, y, framed = look.rng, 0.0, look.rng.random() < 0.75
    for index in range(rng.choice((2, 2, 2, 4))):
        inner = Canvas(owner=canvas.owner)
        height = (rng.choice((paragraph, listing, question)) if index % 2 else heading)(
            look, inner, width - 12
        ) + 6
        canvas.paste(inner, 6, y + 2)
        if framed:
            canvas.frame(0, y, width, y + height)
        if not framed or (not index % 2 and rng.random() < 0.6):
            canvas.shape(0, y, width, y + height, lightness=0.6 + 0.3 * (index % 2))
        y += height
    return y


def clauses(look: Look, canvas: Canvas, width: float) -> float:
    """Numbered paragraphs with lists of their own, as contracts and council papers have."""
    rng, y, inset = look.rng, 0.0, look.font.size * look.rng.uniform(2.5, 4.5)
    chapter = rng.randint(1, 12)
    for number in range(1, rng.randint(2, 6)):
        canvas.write(0, y + look.font.size, f"{chapter}.{number}", look.font)
        for block in (question, listing)[: 1 + (rng.random() < 0.25)]:
            inner = Canvas(owner=canvas.owner)
            height = block(look, inner, width - inset)
            canvas.paste(inner, inset, y)
            y += height + look.font.size * 0.8
    return y


def signatures(look: Look, canvas: Canvas, width: float) -> float:
    rng, count, bottom = look.rng, look.rng.randint(2, 3), 0.0
    for x in (width * column / count for column in range(count)):
        canvas.line(x, 20, x + 0.8 * width / count, 20)
        text = "\n".join(wording.words(rng, rng.randint(1, 3), "title") for _ in range(rng.randint(1, 2)))
        bottom = max(bottom, look.text(canvas, x, 22, 0.8 * width / count, text, align="l"))
    return bottom


BLOCKS = {
    paragraph: 38, heading: 14, listing: 11, contents_page: 2, formulas: 8, charts: 12, diagram: 3,
    side_by_side: 2, boxed_prose: 2, program: 2, questions: 2, panel: 1, clauses: 1, references: 2,
}  # fmt: skip
OFFICE_BLOCKS = {
    paragraph: 30, heading: 20, listing: 16, clauses: 8, contents_page: 3, charts: 4, diagram: 3, panel: 4,
    side_by_side: 2, boxed_prose: 3, program: 5, questions: 2, signatures: 1, letterhead: 1,
    lead_in: 6,
}  # fmt: skip
