"""A statement of transactions: a date is printed once a day, and a transaction may run over several lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from tablemill.merging.tables import SourceTable
from tablemill.values.number_columns import names_a_balance

BALANCE = "balance"
SHARE_THAT_TELLS_A_COLUMN = 0.5  # of its cells
RAREST_HABIT = 0.2  # the share of amounts without a date, in a table that never repeats one

_SAYS_BALANCE = re.compile(
    r"\W*(?:(?:opening|closing|beginning|ending|starting|previous|new|start|end) balance"
    r"|(?:balance )?(?:(?:brought|carried) )?forward|balance [bc]/[fd]|[bc]/[fd]|übertrag"
    r"|(?:alter|neuer) (?:saldo|kontostand)|(?:anfangs|end|schluss)(?:saldo|bestand)"
    r"|(?:ancien|nouveau) solde|(?:balance|kontostand|saldo|solde)(?= (?:as|on|at|am|vom|au)\b)|saldovortrag)"
    r"(?: (?:as )?(?:on|at|of|am|vom|au)\b.*)?[\W\d]*",
    re.I,
)

Cells = dict[str, np.ndarray]  # for each canonical column, each row's cell or -1


@dataclass(slots=True)
class Statement:
    """Which of a table's canonical columns is which."""

    date: str
    amounts: list[str]
    balances: list[str]


@dataclass(slots=True)
class Transactions:
    rows: list[int]  # the line on which each has its amount
    cells: Cells
    balances: list[int] = field(default_factory=list)  # the lines that only state a balance
    notes: list[int] = field(default_factory=list)  # those that belong to no transaction


def as_statement(table: SourceTable, cells: Cells) -> Statement | None:
    """It has a balance, or columns for money in and out, or it prints each date once."""
    is_date, is_number = (np.append(table.has(name), False) for name in ("date", "number"))
    is_filled = np.append(~table.is_dash(), False)

    def holds(kind: np.ndarray) -> list[str]:
        shares = {name: kind[own].sum() / max(is_filled[own].sum(), 1) for name, own in cells.items()}
        return [name for name, share in shares.items() if share >= SHARE_THAT_TELLS_A_COLUMN]

    names = table.column_names()
    headed = {
        name for column, name in names.items() if names_a_balance(" ".join([name, *column.labels.printed]))
    }
    numbers = holds(is_number)
    dates = holds(is_date) or [name for name in cells if name == "date"]
    amounts, balances = [name for name in numbers if name not in headed], [n for n in numbers if n in headed]
    if not dates or not (amounts or balances):
        return None
    statement = Statement(dates[0], amounts, balances)
    if balances:
        return statement
    counts = np.sum([is_filled[cells[name]] for name in amounts], axis=0)
    has_amount, is_dated = counts > 0, cells[statement.date] >= 0
    days = table.array("date")[cells[statement.date][is_dated]]
    undated = (has_amount & ~is_dated).sum()
    is_habit = (
        undated > 1 and undated >= RAREST_HABIT * has_amount.sum() and not (days[1:] == days[:-1]).any()
    )
    runs_on = (is_dated & ~has_amount)[:-1] & (has_amount & ~is_dated)[1:]
    return statement if is_habit or runs_on.sum() > 1 or (len(amounts) > 1 and np.max(counts) == 1) else None


def transactions(table: SourceTable, cells: Cells, statement: Statement, last_date: int) -> Transactions:
    """`last_date` is the cell of the date in force at the top, or -1. Adds the joined texts to the table."""
    dates = cells[statement.date]
    is_date = np.append(table.has("date") | table.has_digits(), False)[dates]
    has_amount, has_balance = (
        np.any(
            [np.zeros(len(dates), bool), *(np.append(table.has_digits(), False)[cells[n]] for n in names)], 0
        )
        for names in (statement.amounts, statement.balances)
    )
    worded = [name for name in cells if name not in (*statement.amounts, *statement.balances)]
    texts = {name: table.texts(cells[name]) for name in worded}
    says_balance = np.zeros(len(dates), bool)
    for own in texts.values():
        said = set(filter(_SAYS_BALANCE.fullmatch, set(own)))
        says_balance |= np.fromiter(map(said.__contains__, own), bool, len(own))
    groups, rest = _groups(is_date, has_amount & ~says_balance, has_balance, says_balance)
    rows = [next(row for row in group if has_amount[row]) for group in groups]
    joined = {name: own[rows] for name, own in cells.items()}
    joined[statement.date] = np.append(last_date, dates)[
        np.maximum.accumulate(is_date * np.arange(1, len(dates) + 1))[rows]
    ]
    long = [(at, group) for at, group in enumerate(groups) if len(group) > 1]
    for name in cells.keys() - {statement.date}:
        _join(table, cells[name], texts.get(name), long, joined[name])
    is_balance = has_balance | says_balance
    return Transactions(
        rows, joined, [r for r in rest if is_balance[r]], [r for r in rest if not is_balance[r]]
    )


def _groups(
    is_dated: np.ndarray, has_amount: np.ndarray, has_balance: np.ndarray, says_balance: np.ndarray
) -> tuple[list[list[int]], list[int]]:
    """The lines of each transaction, of which one has the amount, and the lines of none."""
    is_text = ~is_dated & ~has_amount & ~says_balance
    # Where the amount is on the first line, text follows it. Where on the last, it follows a dated line.
    first = (
        (is_dated & has_amount)[:-1]
        & is_text[1:]
        & np.append(~has_amount[2:] | is_dated[2:], True)[: len(is_text) - 1]
    )
    last = (is_dated & ~has_amount & ~has_balance)[:-1] & ~is_dated[1:]
    is_amount_last = last.sum() > first.sum() or not (first.any() or (is_text[:-1] & is_dated[1:]).any())
    groups: list[list[int]] = []
    rest: list[int] = []
    waiting: list[int] = []
    for row, (dated, amount, balance, said) in enumerate(
        zip(is_dated.tolist(), has_amount.tolist(), has_balance.tolist(), says_balance.tolist(), strict=True)
    ):
        follows = bool(groups) and groups[-1][-1] == row - 1
        if dated or said:
            rest, waiting = rest + waiting if waiting else rest, []
        if amount:
            groups.append([*waiting, row])
            waiting = []
        elif said or (balance and (dated or not follows or has_balance[groups[-1]].any())):
            rest.append(row)
        elif follows and not dated and (balance or not is_amount_last):
            groups[-1].append(row)
        else:
            waiting.append(row)
    return groups, sorted(rest + waiting)


def _join(
    table: SourceTable,
    cells: np.ndarray,
    texts: list[str] | None,
    groups: list[tuple[int, list[int]]],
    into: np.ndarray,
) -> None:
    """Each group's one cell of this column, or a new cell with the text of its several."""
    places, joined = [], []
    for at, group in groups:
        filled = list({cells[row]: row for row in group if cells[row] >= 0}.values())
        if len(filled) > 1 and texts:
            places.append(at)
            joined.append(" ".join(texts[row] for row in filled))
        elif filled and into[at] < 0:
            into[at] = cells[filled[-1]]
    if joined:
        into[places] = table.add_cells({"text": pa.array(joined)})
