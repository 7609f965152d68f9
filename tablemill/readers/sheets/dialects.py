"""Whether a text is delimited, and how. CleverCSV names the dialect, and the records must look like rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, islice

import clevercsv

from tablemill.core.formats import COMMENT_MARKS, SEPARATORS
from tablemill.core.reading import Source
from tablemill.readers.sheets.records import (
    MAX_SPACED_WORDS,
    Dialect,
    blocks_of,
    is_spaced,
    lines_of,
    split_records,
)
from tablemill.text.decoding import decode

SAMPLE_LINES = 25  # finding the dialect costs a microsecond a character
SAMPLE_CHARACTERS = 2**15
SEARCHED_LINES = 5000  # for the rows below a long preamble
JUDGED_RECORDS = 200
MIN_RUN = 3  # a header and two rows, of one width
MIN_ROW_SHARE = 0.5  # of records that have the commonest number of fields, or else hold numbers
MAX_CODE_SHARE = 0.5  # of the records that would be rows
MAX_STATEMENT_SHARE = 0.05  # of the other lines

_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\1*[\r\n]+', re.I)  # Excel's convention for a first line
_FENCED = re.compile(r"```[ct]sv\r?\n(.*)\n```\s*", re.S)  # as copied from Markdown or a chat
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"\s*[-+(]?\W?\d[\d.,/: -]*\W?")
_PROGRAM_LINE = re.compile(r"^\s*(?:import|from|return|def|class|if|for) |\w\(|[{\[(]\s*$")
_STATEMENT = re.compile(r"\s[-+:]?=\s|\\[a-z]+\{|^\s*(?:import|from|return|def|#|//)\s")


def records_of(source: Source) -> Iterator[list[str]]:
    """The records of a file that is known to be a list, so that one column will do."""
    blocks, dialect = blocks_and_dialect(source)
    if dialect is None:
        # The header shows the separator. With none there, a comma further down is part of the text.
        header = next((line for line in lines_of(blocks) if line.strip()), "")
        dialect = Dialect(max("\0" + SEPARATORS, key=header.count))
    return split_records(lines_of(blocks), dialect, [])


def blocks_and_dialect(source: Source) -> tuple[list[str], Dialect | None]:
    """The text in blocks of whole lines. No dialect means that it is not a table."""
    text = decode(source.data, source.charset)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    declared = _DECLARED_SEPARATOR.match(text)
    blocks = blocks_of(text, declared.end() if declared else 0)
    separators = declared[1] if declared else SEPARATORS
    lines = list(islice(lines_of(blocks), SEARCHED_LINES))
    uncommented = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    for sample in _samples(uncommented if len(uncommented) > 1 else lines, separators):
        if dialect := _dialect(sample, separators):
            records = list(islice(filter(any, split_records(sample, dialect, [])), JUDGED_RECORDS))
            split = [record for record in records if len(record) - record.count("") > 1]
            if split:
                width = Counter(map(len, split)).most_common(1)[0][0]
                spaced = sum(is_spaced(record) for record in split if len(record) == width)
                dialect = dialect._replace(width=width, is_spaced=2 * spaced > len(split))
                if _are_rows(records, split, dialect):
                    return blocks, dialect
    return blocks, None


def _samples(lines: list[str], separators: str) -> Iterator[list[str]]:
    """Where the rows may begin: below a preamble, at the top, or else somewhere above the middle."""
    middle = len(lines) // 2 if len(lines) > 2 * SAMPLE_LINES else 0
    for start in dict.fromkeys([_first_run(lines, separators), 0, middle]):
        if not _holds_statements(lines[:start]):
            yield lines[start : start + JUDGED_RECORDS]


def _holds_statements(lines: list[str]) -> bool:
    """A program may have a few even lines in it, which do not make a table of it."""
    return sum(1 for line in lines if _PROGRAM_LINE.search(line)) > MAX_STATEMENT_SHARE * len(lines)


def _first_run(lines: list[str], separators: str) -> int:
    """The first of several lines in a row that have equally many of one separator, and are no sentences."""
    starts, counts, quotes = dict.fromkeys(separators, 0), dict.fromkeys(separators, 0), 0
    for number, line in enumerate(lines):
        bare = "" if quotes % 2 else _QUOTED.sub("", line)
        quotes += line.count('"')
        for separator in separators:
            count = bare.count(separator) * (bare.count(separator + " ") < bare.count(separator))
            if count != counts[separator]:
                starts[separator], counts[separator] = number, count
            elif count and number + 1 - starts[separator] == MIN_RUN:
                # A short preamble does no harm to the sample, and may hold the header.
                return starts[separator] if starts[separator] > MIN_RUN else 0
    return 0


def _dialect(lines: list[str], separators: str) -> Dialect | None:
    quotes = accumulate(line.count('"') for line in lines)
    record_ends = (end for end, total in enumerate(quotes, 1) if end >= SAMPLE_LINES and not total % 2)
    sample = "".join(lines[: next(record_ends, None)])[:SAMPLE_CHARACTERS]
    if "," in separators and ";" in separators and _evenness(sample, ";") > _evenness(sample, ","):
        separators = separators.replace(",", "")  # decimal commas can pass for separators
    found = clevercsv.Detector().detect(sample, delimiters=list(separators))
    if found is None or not found.delimiter:
        return None
    return Dialect(
        found.delimiter,
        # A sample that happens to lack quotes says nothing about the rest.
        quote="'" if found.quotechar == "'" and '"' not in sample else '"',
        escape="\\" if found.escapechar == "\\" and '\\"' in sample else None,
        skips_spaces=f'{found.delimiter} "' in sample,
    )


def _evenness(sample: str, separator: str) -> int:
    """How many lines have the commonest number of this separator outside quotes, if any."""
    counts = Counter(
        line.count(separator) for line in _QUOTED.sub("", sample).splitlines() if separator in line
    )
    return max(counts.values(), default=0)


def _are_rows(records: list[list[str]], split: list[list[str]], dialect: Dialect) -> bool:
    """Prose and code have commas too, but not the same number in most lines, nor numbers between them.

    `split` has the records with text in several fields.
    """
    regular = sum(len(record) == dialect.width for record in split)
    numeric = sum(any(map(_NUMBER.fullmatch, record)) for record in split)
    # Under a header, even rows with numbers are a table whatever their texts: "1) Rent", or a name cut short.
    is_even = regular == len(split) > 2 and numeric == regular - 1 and not _looks_like_code(split[0])
    if not is_even and sum(map(_looks_like_code, split)) > MAX_CODE_SHARE * len(split):
        return False
    if numeric > 1 and numeric >= MIN_ROW_SHARE * len(records):
        return True
    in_runs = sum(length for length in _run_lengths(records) if length >= MIN_RUN)
    is_plain = not any(map(is_spaced, split[:MIN_RUN])) and not _holds_statements(
        [each[0] for each in records]
    )
    if in_runs >= MIN_ROW_SHARE * len(split) and is_plain:
        return True  # several tables of other widths, or one among many notes
    if dialect.separator in ",;" and sum(map(is_spaced, split)) > len(split) / 2:  # as sentences are
        is_terse = all(len(field.split()) <= MAX_SPACED_WORDS for record in split for field in record)
        return is_terse and regular == len(records) > 2
    if sum(len(record) == dialect.width for record in records) >= MIN_ROW_SHARE * len(records):
        return True
    # A few rows among many titles and notes, or rows saved without their last empty fields.
    return dialect.width > 2 and len(split) > 1 and (regular == len(split) or len(split) == len(records))


def _run_lengths(records: list[list[str]]) -> Iterator[int]:
    """Of each run of records that have the same number of fields, and text in several."""
    widths = (len(record) * (len(record) - record.count("") > 1) for record in records)
    return (len(list(run)) for width, run in groupby(widths) if width)


def _looks_like_code(record: list[str]) -> bool:
    """A separator inside brackets leaves them unpaired in a field."""
    unpaired = any(field.count(a) != field.count(b) for field in record[:4] for a, b in ("()", "[]", "{}"))
    return unpaired or bool(_STATEMENT.search(record[0]))
