"""What the tables of offices say: prose and lists, transactions, invoices, accounts and matrices of ticks."""

from __future__ import annotations

from random import Random

from tablemill.core.grid import BOLD, ITALIC
from training.pdf import wording
from training.pdf.contents import Content, Entry, made_up_head


def _content(rows: list[list[Entry]], head: int, worded: list[bool], kind: str, groups=()) -> Content:
    return Content([entry for row in rows for entry in row if entry.text], head, worded, set(groups), kind)


def _row(top: int, texts: list[str], look: int = 0) -> list[Entry]:
    return [Entry(top, left, text, look=look) for left, text in enumerate(texts)]


def prose(rng: Random, most_columns: int, most_rows: int) -> Content:
    """A table of a policy or manual: a short stub, then paragraphs, lists, links and a few figures."""
    case = wording.a_case(rng)
    count = max(2, min(rng.choice((2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7)), most_columns // 3))
    kinds = rng.choices("pnv", (5, 3, 2), k=count)
    kinds[0] = rng.choice("nnnnvp")
    kinds[rng.choice((count - 1, rng.randrange(1, count)))] = "p"
    make = {"p": wording.passages, "n": wording.names, "v": lambda rng, case: wording.values(rng)}
    makers = [make[kind](rng, case) for kind in kinds]
    rows: list[list[Entry]] = []
    if rng.random() < 0.07:
        rows.append([Entry(0, 0, wording.label(rng, case, 6), columns=count)])
    if rng.random() < 0.7:
        longest = rng.choice((1, 2, 4, 8))
        rows.append(_row(len(rows), [wording.label(rng, case, longest) for _ in makers]))
    head, stub_look = len(rows), rng.choice((0, 0, BOLD))
    holes = [rng.choice((0, 0, 0, 0.1, 0.6)) * (column > 0 and count > 2) for column in range(count)]
    sections, grouped = rng.choice((0, 0, 0, 0, 0.2)), rng.choice((0,) * 9 + (0.5, 0.5, 1))
    tall = rng.choice(([0], [0], [0, 1], [count - 1]))[: count - 1]
    above: list[Entry] = []
    for top in range(head, head + min(most_rows, rng.choice((1, 2, 3, 4, 6, 9, 14, 20)))):
        if rng.random() < sections:
            text = wording.label(rng, case, rng.choice((4, 4, 30)))
            rows.append([Entry(top, 0, text, columns=count, look=rng.choice((BOLD, 0)), section=True)])
            above = []
            continue
        row = _row(top, [make() * (rng.random() >= hole) for make, hole in zip(makers, holes, strict=True)])
        row[0].look = stub_look
        if top == head and rng.random() < 0.12:  # the end of a row that began on the page before
            for entry, kind in zip(row, kinds, strict=True):
                entry.text *= kind == "p"
        rows.append(row[:])
        if above and rng.random() < grouped:
            for column in tall:
                rows[-1].remove(row[column])
                row[column] = above[column]
                row[column].rows += 1
        above = row
    return _content(rows, head, [kind != "v" for kind in kinds], "prose")


def pairs(rng: Random, most_columns: int, most_rows: int) -> Content:
    """Keys and values, at times two pairs to a row."""
    case, colon, look = wording.a_case(rng), rng.choice(("", "", ":")), rng.choice((0, BOLD))
    across, figures = 1 + (most_columns > 12 and rng.random() < 0.25), rng.random() < 0.5
    mixed = (
        wording.values(rng),
        wording.dates(rng),
        wording.names(rng, case),
        wording.descriptions(rng, case),
    )
    makers = [wording.amounts(rng)] if figures else mixed
    head = int(rng.random() < 0.3)
    rows = [[Entry(0, 0, wording.label(rng, case, 3), columns=2 * across)]] * head
    for top in range(head, head + min(most_rows, rng.randint(3, 9))):
        for left in range(0, 2 * across, 2):
            key = Entry(top, left, wording.label(rng, case, 4) + colon, look=look)
            rows.append([key, Entry(top, left + 1, rng.choice(makers)())])
    return _content(rows, head, [True, not figures] * across, "pairs")


def _wrapped(make: wording.Maker) -> wording.Maker:
    return lambda: "\n".join(make().rsplit(" ", 1))


def _statement_columns(rng: Random, most_columns: int) -> list[str]:
    money = rng.choice((["out", "in"],) * 4 + (["in", "out"], ["amount"], ["amount"], ["amount", "side"]))
    extras = [name for name in ("valued", "type", "reference") if rng.random() < 0.3 and most_columns > 14]
    before = [name for name in extras if name != "reference" or rng.random() < 0.3]
    after = [name for name in extras if name not in before]
    return ["date", *before, "details", *after, *money, *["balance"] * (rng.random() < 0.8)]


def _statement_head(rng: Random, case: str, names: list[str]) -> list[list[Entry]]:
    rows = [_row(0, [wording.label(rng, case, rng.choice((1, 2, 3))) for _ in names])] * (rng.random() < 0.72)
    if rows and names[column := names.index("details") - 1] == "type" and rng.random() < 0.5:
        rows[0][column + 1].text = ""
        rows[0][column] = Entry(0, column, wording.words(rng, 4, case), columns=2)
    return rows


def transactions(rng: Random, most_columns: int, most_rows: int) -> Content:
    """A bank's statement. A transaction is one row, however many lines its details take."""
    names = _statement_columns(rng, most_columns)
    case, date, amount = wording.a_case(rng), wording.dates(rng), wording.amounts(rng)
    if rng.random() < 0.08:
        date = _wrapped(date)
    details, credits = wording.payees(rng), rng.choice((0.03, 0.1, 0.3, 0.5))
    types, sides = [wording.code(rng)[:3].strip() for _ in range(5)], rng.choice((("DR", "CR"), "SH", "-+"))
    same_day, date_once, balance_once = rng.choice((0.2, 0.5, 0.8)), rng.random() < 0.55, rng.random() < 0.4
    dated_sections, look = date_once and rng.random() < 0.25, rng.choice((0, BOLD, BOLD))
    rows = _statement_head(rng, case, names)
    head, groups, opens_day = len(rows), set(), True
    closing = wording.words(rng, 2, case) * (rng.random() < 0.7)

    def add(cells: dict[str, str], look: int = 0) -> None:
        rows.append(_row(len(rows), [cells.get(name, "") for name in names], look))

    def add_balance() -> None:
        label = wording.words(rng, rng.randint(2, 3), rng.choice(("upper", case)))
        add({"date": date() * (rng.random() < 0.5), "details": label, names[-1]: amount()}, look)

    if balanced := rng.random() < 0.7:
        add_balance()
    daily, titled = rng.choice((0,) * 7 + (1,)), rng.choice((0,) * 9 + (0.3,))
    typed, dated_balance = rng.choice((1, 1, 0.8)), rng.random() < 0.5
    for _ in range(min(most_rows, rng.choice((1, 3, 6, 12, 20, 30, 45)))):
        credit, closes_day = rng.random() < credits, rng.random() > same_day
        if opens_day:
            groups.add(len(rows))
            if dated_sections:
                add({"date": date()}, look)
            elif rng.random() < titled:
                text = wording.words(rng, rng.randint(1, 4), case)
                rows.append([Entry(len(rows), 0, text, columns=len(names), look=BOLD, section=True)])
        add({
            "date": date() * ((opens_day or not date_once) and not dated_sections), "valued": date(),
            "type": rng.choice(types) * (rng.random() < typed),
            "reference": str(rng.getrandbits(24)) * (rng.random() < 0.6),
            "details": details(), "in" if credit else "out": amount(), "amount": amount(),
            "side": sides[credit], "balance": amount() * (not daily and (closes_day or not balance_once)),
        })  # fmt: skip
        if daily and closes_day:  # the day's balance has a line of its own
            add({"date": date() * dated_balance, "details": closing, names[-1]: amount()}, look)
        opens_day = closes_day
    if balanced:
        add_balance()
    content = _content(
        rows,
        head,
        [name not in ("in", "out", "amount", "side", "balance") for name in names],
        "transactions",
        groups,
    )
    content.unbroken = {column for column, name in enumerate(names) if name != "details"}
    if rng.random() < 0.4:
        content.on_last_line = {column for column, worded in enumerate(content.worded) if not worded}
    return content


def invoice(rng: Random, most_columns: int, most_rows: int) -> Content:
    """Items, and under them the totals, whose labels stand beside the last column."""
    case, amount = wording.a_case(rng), wording.amounts(rng)
    item = rng.choice((wording.names(rng, case), wording.descriptions(rng, case), wording.payees(rng)))
    first = rng.choice(([], [], [wording.counter(1)], [lambda: wording.code(rng)], [wording.dates(rng)]))
    middle = [lambda: str(rng.randint(1, 30)), amount, lambda: f"{rng.choice((0, 5, 20))}%", amount]
    makers = [*first, item, *middle[: min(rng.choice((0, 2, 2, 2, 3, 4)), most_columns // 4)], amount]
    count, length = len(makers), min(most_rows, rng.choice((1, 1, 2, 3, 5, 8, 14)))
    rows = [_row(0, [wording.label(rng, case, 2) for _ in makers])]
    rows += [_row(top, [make() for make in makers]) for top in range(1, length + 1)]
    left = rng.choice((count - 2, count - 2, max(count - 3, 0), 0, len(first)))
    span, colon = rng.choice((1, count - 1 - left)), rng.choice(("", ":"))
    for top in range(length + 1, length + 1 + rng.choice((0, 1, 3, 3, 4))):
        label, look = wording.label(rng, case, 2) + colon, rng.choice((0, BOLD))
        rows.append([Entry(top, left, label, 1, span, look), Entry(top, count - 1, amount(), look=look)])
    return _content(rows, 1, [column <= len(first) for column in range(count)], "invoice", [length + 1])


def _periods(rng: Random, case: str, most_columns: int) -> tuple[list[list[Entry]], int, int]:
    """The head of a financial statement, its first column of figures, and how many columns it has."""
    periods, years = rng.choice(
        ((1, 2), (1, 2), (1, 3), (1, 3), (2, 2), (2, 3), (3, 2), (1, 5), (1, 7), (1, 8))
    )
    periods = periods if periods * years < most_columns - 5 else 1
    first = 1 + (rng.random() < 0.2)  # after a column of notes
    count, day = first + periods * years, rng.choice(("", "", "", "June 28,\n", "31 December\n", "Mar 31, "))
    rows = []
    if periods > 1 or rng.random() < 0.5:
        spans = range(first, count, years)
        dated = rng.choice((0, 0, 0, 2024))
        titles = (
            str(dated - left) if dated else wording.words(rng, rng.randint(1, 4), "title") for left in spans
        )
        rows.append([Entry(0, left, text, 1, years) for left, text in zip(spans, titles, strict=True)])
    unit, worded_head = rng.choice(("", "", "", "\n£000", "\n$m")), years > 3 or rng.random() < 0.15 * periods
    leaves = [
        wording.label(rng, "title", 5) if worded_head else f"{day}{2024 - column % years}{unit}"
        for column in range(count - first)
    ]
    corner = rng.choice(("", "", "", f"({wording.words(rng, rng.randint(2, 6), 'lower')})"))
    rows.append(_row(len(rows), [corner, "Note"][:first] + leaves))
    if len(rows) > 1 and rng.random() < 0.15:  # its title stands in the corner
        rows[0].append(Entry(0, 0, wording.words(rng, rng.randint(2, 5), "title"), look=BOLD))
    if years > 3 and rng.random() < 0.8:  # as a statement of equity has
        entries = made_up_head(rng, "title", first, count - first, stacked=True)
        rows = [[e for e in entries if e.top == top] for top in range(max(e.bottom for e in entries) + 1)]
    if not corner and rng.random() < 0.35:
        text = f"({wording.words(rng, rng.choice((2, 2, 6)))})"
        section = wording.words(rng, 3, case) * (rng.random() < 0.25)
        rows.append([Entry(len(rows), 0, section), Entry(len(rows), first, text, columns=count - first)])
    return rows, first, count


def accounts(rng: Random, most_columns: int, most_rows: int, body_rng: Random | None = None) -> Content:
    """A financial statement: periods over years, sections that end in totals, and labels that wrap.

    Statements that differ only in `body_rng` have the same head.
    """
    case = rng.choice(("sentence", "sentence", "title"))
    rows, first, count = _periods(rng, case, most_columns)
    rng = body_rng or rng
    figure = wording.amounts(rng, whole=rng.random() < 0.8)
    head, groups, longest = len(rows), set(), rng.choice((4, 7, 12, 20))
    look, depth, holes = rng.choice((0, 0, BOLD, BOLD, ITALIC)), rng.randint(0, 1), rng.choice((0, 0.05, 0.6))
    blank, end = rng.choice(("—", "—", "")), head + min(most_rows, rng.choice((1, 2, 3, 5, 8, 14, 25, 40)))

    dated, sections = rng.choice((0, 0, 0, 0.6)), rng.choice((0, 0.65, 0.65, 0.9))

    def add(label: str, depth: int, look: int = 0) -> None:
        figures = [blank if rng.random() < holes else figure() for _ in range(count - first)]
        note = str(rng.randint(1, 30)) * (rng.random() < 0.4)
        rows.append(_row(len(rows), [label, note][:first] + figures, look))
        rows[-1][0].depth = depth

    while len(rows) < end:
        groups.add(len(rows))
        if rng.random() < dated:  # a section of sections
            rows.append(
                [Entry(len(rows), 0, f"{wording.word(rng).title()} 31, 2024", look=BOLD, section=True)]
            )
        if titled := rng.random() < sections:
            text = wording.label(rng, case, longest) + rng.choice(("", ":", ":"))
            rows.append([Entry(len(rows), 0, text, look=look, section=True)])
        if count > 5 and not titled:
            add(f"{wording.words(rng, 3, case)} June 28, 2025", 0, look & BOLD)
        for _ in range(rng.randint(1, 7)):
            add(wording.label(rng, case, longest), depth * titled)
        if rng.random() < 0.6:
            add(f"Total {wording.label(rng, 'lower', 4)}" * (rng.random() < 0.85), 2 * depth, look & BOLD)
    content = _content(rows, head, [True] + [False] * (count - 1), "accounts", groups)
    content.on_last_line = set(range(1, count)) if rng.random() < 0.85 else set()
    return content


def ticks(rng: Random, most_columns: int, most_rows: int) -> Content:
    """A matrix with a mark or an empty box in each cell, whose sections may repeat the head."""
    case, count = wording.a_case(rng), max(2, min(rng.choice((2, 3, 4, 4, 4, 5, 8, 12)), most_columns - 4))
    mark, blank = rng.choice((("X", ""), ("x", ""), ("✓", ""), ("•", ""), ("☒", "☐"), ("☒", "☐"), ("●", "○")))
    unit, figures = wording.word(rng), rng.random() < 0.15
    heads = [
        f"{3 * c + 3} {unit}" if figures else wording.words(rng, rng.randint(1, 2), case)
        for c in range(count)
    ]
    likely, many = [rng.random() ** 3 for _ in heads], rng.choice((0, 0, 0.3))
    rows, groups = [_row(0, [wording.word(rng).title() * (rng.random() < 0.6), *heads])], set()
    answered = rng.choice((1, 1, 1, 0.4))
    sections, repeats, longest = rng.choice((0, 0.12)), rng.random() < 0.5, rng.choice((3, 4, 9))
    for top in range(1, 1 + min(most_rows, rng.choice((3, 6, 12, 20)))):
        if sections and (rng.random() < sections or (top == 1 and not repeats)):
            groups.add(top)
            rows.append(_row(top, [wording.words(rng, 1, case), *heads * repeats], BOLD))
        else:
            chosen = rng.choices(range(count), likely)[0] if rng.random() < answered else -1
            marks = [mark if column == chosen or rng.random() < many else blank for column in range(count)]
            rows.append(_row(top, [wording.label(rng, case, longest), *marks]))
    return _content(rows, 1, [True] + [False] * count, "ticks", groups)
