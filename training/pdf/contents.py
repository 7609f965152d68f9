"""What generated tables say: tables of figures in many shapes, and those of forms."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

from tablemill.core.grid import BOLD, ITALIC
from training.pdf import wording


@dataclass
class Entry:
    top: int
    left: int
    text: str
    rows: int = 1
    columns: int = 1
    look: int = 0
    depth: int = 0
    section: bool = False

    @property
    def bottom(self) -> int:
        return self.top + self.rows - 1

    @property
    def right(self) -> int:
        return self.left + self.columns - 1


@dataclass
class Content:
    entries: list[Entry]
    head: int  # rows
    worded: list[bool]  # for each column: words, not figures
    groups: set[int]  # the rows that open a group
    kind: str = ""  # which decides the styles that it is likely to have
    unbroken: set[int] = field(default_factory=set)  # columns of words that never wrap
    on_last_line: set[int] = field(default_factory=set)  # columns whose text stands at the foot of its row


def made_up(rng: Random, most_columns: int, most_rows: int, long: bool) -> Content:
    case, wordy = wording.a_case(rng), rng.random() < 0.27
    stubs = rng.choices((1, 2, 3), (75, 21, 4))[0]
    count = rng.choice((1, 1, 2, 2, 3, 4) if wordy else (1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 8, 9, 12, 16, 22))
    count = max(1, min(count, most_columns - stubs))
    makers, worded = [wording.names(rng, case) for _ in range(stubs)], [True] * stubs
    shared = wording.values(rng) if rng.random() < 0.45 else None
    for _ in range(count):
        worded.append(rng.random() < (0.7 if wordy else 0.06))
        text = (wording.descriptions if wordy and rng.random() < 0.7 else wording.names)(rng, case)
        makers.append(text if worded[-1] else shared or wording.values(rng))
    entries = [] if rng.random() < (0.25 if count == 1 else 0.06) else made_up_head(rng, case, stubs, count)
    head = max((entry.bottom + 1 for entry in entries), default=0)
    length = min(
        most_rows, rng.choice((1, 2, 3, 4, 4, 5, 6, 7, 8, 10, 12, 14, 16, 22, 30, 45)), 12 if wordy else 99
    )
    length = min(most_rows, 3 * length) if long else length
    content = Content(entries, head, worded, set())
    _add_body(rng, content, makers, stubs, max(length, 1), case)
    if rng.random() < 0.12:  # the best results are in bold
        for entry in content.entries[len(entries) // 4 :: rng.randint(3, 11)]:
            entry.look |= BOLD * (entry.left > 0)
    if rng.random() < 0.04:
        _add_title(rng, content, case)
    return content


def questionnaire(rng: Random, most_columns: int, most_rows: int) -> Content:
    """A form's table: long labels, and cells that are mostly left blank or ticked."""
    count, case = max(1, min(rng.choice((1, 1, 2, 2, 3, 4, 4, 5, 6)), most_columns - 3)), wording.a_case(rng)
    entries = made_up_head(rng, case, 1, count) if rng.random() < (0.85 if count > 1 else 0.3) else []
    entries = [entry for entry in entries if entry.left or len(entries) % 4 == 0]
    head = max((entry.bottom + 1 for entry in entries), default=0)
    mark, blank, figure = rng.choice("XXx✓☒"), rng.choice(("", "", "", "☐")), wording.numbers(rng)
    ticks, filled, longest = rng.random() < 0.55, rng.choice((0.2, 0.6, 1, 1)), rng.choice((3, 4, 8, 20))
    likely, sections = [rng.random() ** 3 for _ in range(count)], rng.choice((0, 0, 0.12))
    for row in range(head, head + min(most_rows, rng.choice((1, 2, 3, 5, 8, 14, 22)))):
        if sections and (row == head or rng.random() < sections):
            span = 1 + count * (head % 2)
            entries.append(Entry(row, 0, wording.words(rng, 1, case), columns=span, look=BOLD, section=True))
            continue
        entries.append(
            Entry(row, 0, wording.label(rng, case, longest) + "?" * (longest == 20), depth=sections > 0)
        )
        chosen, answered = rng.choices(range(count), likely)[0], row == head or rng.random() < filled
        for column in range(count):
            text = (mark if column == chosen and answered else blank) if ticks else figure() * answered
            if text and (ticks or likely[column] > 0.02):
                entries.append(Entry(row, column + 1, text))
    return Content(entries, head, [True] + [False] * count, set())


def plain(rng: Random, most_columns: int, most_rows: int) -> Content:
    """A few rows of short words and figures, as people type to try a program."""
    case, head = wording.a_case(rng), int(rng.random() < 0.75)
    worded = [
        rng.random() < (0.4 if column else 0.7) for column in range(min(most_columns, rng.randint(2, 6)))
    ]
    words = (lambda: wording.words(rng, rng.choice((1, 1, 2)), case), lambda: wording.code(rng))
    makers = [rng.choice(words) if is_worded else wording.numbers(rng) for is_worded in worded]
    if len(worded) > 2 and not worded[0]:
        makers[0] = wording.counter(rng.choice((1, 1, 2019)))
    rows = range(min(most_rows, rng.randint(3, 10)))
    entries = [Entry(r, c, (words[0] if r < head else make)()) for r in rows for c, make in enumerate(makers)]
    return Content(entries, head, worded, set())


def headless(content: Content) -> Content:
    """The table as it goes on from an earlier page."""
    head = content.head
    entries = [replace(entry, top=entry.top - head) for entry in content.entries if entry.top >= head]
    return replace(content, entries=entries, head=0, groups={row - head for row in content.groups})


def _add_title(rng: Random, content: Content, case: str) -> None:
    for entry in content.entries:
        entry.top += 1
    content.entries.append(Entry(0, 0, wording.label(rng, case, 5), columns=len(content.worded)))
    content.head, content.groups = content.head + 1, {row + 1 for row in content.groups}


def made_up_head(rng: Random, case: str, stubs: int, count: int, stacked: bool = False) -> list[Entry]:
    """`stacked`: a few headings span columns, and the others stand beside them, a word to a line."""
    levels = 2 if stacked else rng.choices((1, 2, 3), (58, 35, 7))[0] if count > 1 else 1
    longest, year = rng.choice((1, 1, 2, 3, 5, 9)), iter(range(rng.randint(1990, 2015), 9999))
    leaves = (lambda: wording.label(rng, case, longest), lambda: str(next(year)), lambda: wording.code(rng))
    leaf = rng.choices((*leaves, lambda: wording.symbol(rng)), (72, 12, 12, 4))[0]
    tall, low = (
        stacked or rng.random() < 0.7,
        rng.random() < 0.6,
    )  # how a heading with no parent fills the head's rows
    entries: list[Entry] = []

    def add_leaf(level: int, column: int, text: str) -> None:
        if stacked and column >= stubs:
            text = wording.words(rng, 1 if level else rng.randint(1, 4), case).replace(" ", "\n")
        place = (
            Entry(level, column, text, levels - level)
            if tall
            else Entry(levels - 1 if low else level, column, text)
        )
        entries.append(place)

    def fill(level: int, start: int, end: int) -> None:
        regular = 0 if stacked else rng.choice((2, 2, 3, 4, end - start, 0))
        while start < end:
            width = (
                min(end - start, regular or rng.randint(1, 2 if stacked else 4)) if level < levels - 1 else 1
            )
            if width > 1 and (rng.random() < 0.85 or not any(e.columns > 1 for e in entries)):
                text = wording.label(rng, case, rng.choice((1, 3, 6))) if rng.random() < 0.8 else leaf()
                entries.append(Entry(level, start, text, columns=width))
                fill(level + 1, start, start + width)
                start += width
            else:
                add_leaf(level, start, leaf())
                start += 1

    for column in range(stubs):
        if rng.random() < 0.8:
            add_leaf(0, column, wording.label(rng, case, 3))
    fill(0, stubs, stubs + count)
    return entries


def _add_body(
    rng: Random, content: Content, makers: list[wording.Maker], stubs: int, length: int, case: str
) -> None:
    width, row = len(makers), content.head
    sections = length > 3 and rng.random() < 0.3
    blocks = rng.random() < 0.15  # rows that are only set apart in groups
    section_look, nested = rng.choice((0, BOLD, BOLD, ITALIC)), rng.random() < 0.65
    section_span, colon = rng.choice((1, 1, width)), rng.choice(("", "", ":"))
    holes, filler = (
        rng.choice((0, 0, 0, 0, 0.05, 0.2, 0.5)),
        rng.choice(("", "", "", "–", "-", "n/a", "...", "†")),
    )
    grouped = (
        [0] if rng.random() < (0.75 if stubs > 1 else 0.05) and width > 1 else []
    )  # columns with one entry for each group
    if (grouped or sections) and width > 3 and rng.random() < 0.25:
        grouped.append(rng.choice((1, width - 1)))
    merged, errors, triangle = rng.random() < 0.75, rng.random() < 0.03, rng.random() < 0.03
    shared_values = rng.choice((0,) * 20 + (0.05, 0.3))
    blank_rows = rng.choice((0,) * 15 + (0.3,))  # that have a label and no values
    regular, end = rng.choice((0, 0, 2, 3, 4)), row + length
    while row < end:
        size = (regular or rng.randint(1, 6)) if sections or grouped or blocks else length
        content.groups.add(row)
        if sections:
            text = wording.label(rng, case, 16 if section_span > 1 and colon else 6) + colon
            skip = stubs * (section_span > 1 and width > stubs + 1 and section_look == 0)
            content.entries.append(Entry(row, skip, text, 1, section_span - skip, section_look, section=True))
            row += 1
        content.entries += [Entry(row, c, makers[c](), size if merged else 1) for c in grouped]
        for step in range(size):
            blank = rng.random() < blank_rows
            for column in (c for c in range(width) if c not in grouped):
                missing = column >= stubs and (
                    blank or rng.random() < holes or (triangle and column > step + 1)
                )
                text = filler if missing else makers[column]()
                if errors and step % 2:
                    text = f"({text})" if column >= stubs and text else ""
                elif column >= stubs and column + 1 < width and rng.random() < shared_values:
                    content.entries.append(Entry(row, column, text, columns=width - column))
                    break
                depth = (sections and nested) + (nested and step > 0 and rng.random() < 0.1)
                content.entries.append(Entry(row, column, text, depth=depth * (column == 0)))
            row += 1
    if rng.random() < 0.2:
        look, span = rng.choice((0, BOLD)), rng.choice((1, stubs, stubs))
        content.groups.add(row)
        content.entries.append(Entry(row, 0, "Total", columns=span, look=look, depth=rng.choice((0, 0, 2))))
        content.entries += [
            Entry(row, c, makers[c](), look=look) for c in range(stubs, width) if not content.worded[c]
        ]
    content.entries = [entry for entry in content.entries if entry.text]
