"""Delimited text to records, once its dialect is known. The csv module splits the fields."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from tablemill.core.formats import COMMENT_MARKS
from tablemill.core.limits import MAX_DOCUMENT_BYTES

BLOCK_CHARACTERS = 2**16  # text is split a block at a time, so that its lines are never all in memory
MAX_RECORD_LINES = 100_000  # a quote that stays open for longer was never closed
MAX_SPACED_WORDS = 4  # between commas, more words than this are a clause

_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")  # careless writers on Windows double the \r

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))  # real fields hold whole maps


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    escape: str | None = None
    skips_spaces: bool = False  # as where a space stands between the separator and a quote
    width: int = 0  # the commonest number of fields
    is_spaced: bool = False  # rows have a space after each separator, as sentences do

    def reader(self, lines: Iterable[str], **options: Any) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.skips_spaces,
            **options,
        )


def blocks_of(text: str, start: int = 0) -> list[str]:
    """Whole lines, without the NUL characters and the end-of-file mark that old programs leave."""
    blocks = []
    while start < len(text):
        line_end = _LINE_END.search(text, start + BLOCK_CHARACTERS)
        end = line_end.end() if line_end else len(text)
        blocks.append(text[start:end].replace("\0", "").replace("\r\r\n", "\r\n"))
        start = end
    return [*blocks[:-1], *(last.rstrip("\x1a") for last in blocks[-1:])]


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)


def split_records(lines: Iterable[str], dialect: Dialect, unclosed: list[int]) -> Iterator[list[str]]:
    """A record with faulty quotes is read from its first line alone, so that it cannot swallow others.

    `unclosed` gets the numbers of the lines whose quote is never closed.
    """
    rest, done = iter(lines), 0
    pending: list[str] = []  # the lines of the record that is being read
    again: list[str] = []  # lines to be read once more, the last first

    def feed() -> Iterator[str]:
        for line in chain((again.pop() for _ in range(len(again))), rest):
            pending.append(line)
            yield line
            if len(pending) > MAX_RECORD_LINES:
                return

    while True:
        try:
            for record in dialect.reader(feed(), strict=True):
                done += len(pending)
                pending.clear()
                yield record
            return
        except csv.Error:
            line, done = pending[0].rstrip("\r\n"), done + 1
            again += pending[:0:-1]
            pending.clear()
            is_open = line.count(dialect.quote) % 2
            unclosed += [done] * is_open
            yield next(dialect.reader([line], quoting=csv.QUOTE_NONE if is_open else csv.QUOTE_MINIMAL))


def with_whole_comments(records: Iterator[list[str]], dialect: Dialect) -> Iterator[list[str]]:
    """Comments and sentences are not quoted, so their commas split them. Here each is one field again."""
    for record in records:
        is_whole = len(record) < 2 or not any(record[1:])
        if is_whole or not (is_comment(record, dialect) or _is_opening_sentence(record, dialect)):
            yield record
            if not is_whole:
                break
        else:
            yield [dialect.separator.join(record).rstrip(dialect.separator)]
    width = dialect.width
    for record in records:
        is_suspect = len(record) > 1 and (len(record) != width or record[0].startswith(COMMENT_MARKS))
        yield [dialect.separator.join(record)] if is_suspect and _is_remark(record, dialect) else record


def is_comment(record: list[str], dialect: Dialect) -> bool:
    """Above the rows. A header may begin with a comment mark too, as in `#,Name` and `# date,level`."""
    if not record[0].startswith(COMMENT_MARKS):
        return False
    is_heading = record[0] in COMMENT_MARKS or record[0].lower().startswith(("# of ", "% of "))
    return _is_punctuated(record, dialect) or (len(record) != dialect.width and not is_heading)


def _is_opening_sentence(record: list[str], dialect: Dialect) -> bool:
    is_wordy = ": " in record[0] or any(len(field.split()) > MAX_SPACED_WORDS for field in record)
    return _is_remark(record, dialect) or (is_wordy and _is_punctuated(record, dialect))


def _is_remark(record: list[str], dialect: Dialect) -> bool:
    if not _is_punctuated(record, dialect):
        return False
    is_wordy = any(len(field.split()) >= MAX_SPACED_WORDS for field in record)
    return record[0].startswith(COMMENT_MARKS) or (len(record) != dialect.width and is_wordy)


def _is_punctuated(record: list[str], dialect: Dialect) -> bool:
    return not dialect.is_spaced and is_spaced(record)


def is_spaced(record: list[str]) -> bool:
    return {field[0] for field in record[1:] if field} == {" "}
