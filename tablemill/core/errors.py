"""The errors that users are meant to read."""

from __future__ import annotations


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

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}"
