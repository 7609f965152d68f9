"""What each spreadsheet format gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.grid import Grid
from tablemill.core.limits import check_slots


@dataclass(slots=True)
class Workbook:
    format: str
    sheets: list[tuple[str | None, Callable[[], Grid]]] = field(default_factory=list)  # the visible ones
    hidden_count: int = 0
    losses: list[Reason] = field(default_factory=list)
    cell_count: int = 0

    def count_cells(self, more: int) -> None:
        self.cell_count += more
        check_slots(self.cell_count)


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """Parsers of damaged files raise errors of every kind, and none is the caller's to tell apart."""
    try:
        yield
    except (DocumentError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise DocumentError("corrupt", f"{what} is damaged ({error or type(error).__name__})") from error
