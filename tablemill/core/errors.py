"""The errors that users are meant to read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

MAX_RANGES_NAMED = 8


class Reason(NamedTuple):
    """Why something was lost, left out or doubted. Metrics count by `cause`; `detail` is for a person."""

    cause: str
    detail: str

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}"


def named(noun: str, numbers: Iterable[int]) -> str:
    """Rising numbers as people write them: `pages 1-3, 7`."""
    runs = [
        [each for _, each in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ]
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MAX_RANGES_NAMED]]
    more = " and others" if len(runs) > MAX_RANGES_NAMED else ""
    return f"{noun}{'s' * (sum(map(len, runs)) > 1)} {', '.join(names)}{more}"


def left_out(hidden: Mapping[str, int]) -> Reason:
    """The remark on what a document hides, given a count for "row", "column" or "cell"."""
    counts = {noun: hidden[noun] for noun in ("row", "column", "cell") if hidden.get(noun)}
    named = " and ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items())
    return Reason("hidden", f"{named} {'were' if sum(counts.values()) > 1 else 'was'} left out")


class TablemillError(Exception):
    """A fault in what the user gave. Its message is one line that names the cause."""


class DocumentError(TablemillError):
    """One document cannot be read.

    `cause` is one of a few words that metrics count by (`empty`, `unsupported`, `corrupt`, `locked`,
    `too_large`, `too_slow`, `crashed`), and `detail` says the rest to a person.
    """

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    @property
    def reason(self) -> Reason:
        return Reason(self.cause, self.detail)

    def __str__(self) -> str:
        return str(self.reason)


class MissingExtraError(TablemillError):
    """A part of tablemill that is installed only on request is needed."""

    def __init__(self, what: str, extra: str) -> None:
        super().__init__(what, extra)

    def __str__(self) -> str:
        what, extra = self.args
        return f"{what} needs the extra `{extra}`: in tablemill's folder, run pip install '.[{extra}]'"


@contextmanager
def needs_extra(what: str, extra: str) -> Iterator[None]:
    """Around the imports of an extra's libraries."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(what, extra) from error


def explained(error: Exception) -> TablemillError:
    """What an exception that escaped a reader means. Readers report a document's own faults themselves."""
    if isinstance(error, DocumentError):
        return DocumentError(*error.reason)  # without the frames that hold the document
    if isinstance(error, MissingExtraError):
        return DocumentError("unsupported", str(error))
    if isinstance(error, TablemillError):
        return error
    if isinstance(error, ModuleNotFoundError | FileNotFoundError):
        return TablemillError(f"tablemill is not fully installed: {error}")
    if isinstance(error, RecursionError):
        return DocumentError("too_large", "it is nested too deeply")
    return DocumentError(
        "crashed", f"a fault in tablemill, please report it ({type(error).__name__}: {error})"
    )
