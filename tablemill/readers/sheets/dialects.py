"""Delimited text to records. CleverCSV names the dialect, and the csv module splits the fields."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any

import clevercsv

from tablemill.core.formats import SEPARATORS
from tablemill.core.limits import MAX_DOCUMENT_BYTES
from tablemill.core.reading import Source
from tablemill.text.decoding import decode

SAMPLE_LINES = 25  # finding the dialect costs a microsecond a character
SAMPLE_CHARACTERS = 2**15
JUDGED_RECORDS = 200
MIN_ROW_SHARE = 0.5  # of records that have the commonest number of fields, or else hold numbers
MAX_CODE_SHARE = 0.5
MAX_SPACED_WORDS = 4  # between commas, more words than this are a clause

_LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r?\n|\r")  # careless writers on Windows double the \r
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\1*[\r\n]+', re.I)  # Excel's convention for a first line
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"\s*[-+(]?\W?\d[\d.,/: -]*\W?")
_STATEMENT = re.compile(r"\s[-+:]?=\s|\\[a-z]+\{|^\s*(?:import|from|return|def|#|//)\s")

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))  # real fields hold whole maps


def records_of(source: Source) -> Iterator[list[str]]:
    """The records of a file that is known to be a list, so that one column will do."""
    lines, dialect = lines_and_dialect(source)
    if dialect is None:
        # The header shows the separator. With none there, a comma further down is part of the text.
        header = next((line for line in lines if line.strip()), "")
        dialect = {"delimiter": max("\0" + SEPARATORS, key=header.count), "quotechar": '"'}
    return split_records(lines, dialect, [])


def lines_and_dialect(source: Source) -> tuple[list[str], dict[str, Any] | None]:
    """No dialect means that the text is not a table."""
    text = decode(source.data, source.charset).replace("\0", "").rstrip("\x1a")
    declared = _DECLARED_SEPARATOR.match(text)
    lines = _LINE.findall(text, declared.end() if declared else 0)
    for start in (0, len(lines) // 2) if len(lines) > 2 * SAMPLE_LINES else (0,):  # a preamble may be long
        if dialect := _dialect(
            lines[start : start + JUDGED_RECORDS], declared[1] if declared else SEPARATORS
        ):
            records = islice(filter(any, split_records(lines, dialect, [], start)), JUDGED_RECORDS)
            if _are_rows(list(records), dialect["delimiter"]):
                return lines, dialect
    return lines, None


def _dialect(lines: list[str], separators: str) -> dict[str, Any] | None:
    """Arguments for csv.reader."""
    quotes = accumulate(line.count('"') for line in lines)
    record_ends = (end for end, total in enumerate(quotes, 1) if end >= SAMPLE_LINES and not total % 2)
    sample = "".join(lines[: next(record_ends, None)])[:SAMPLE_CHARACTERS]
    if "," in separators and ";" in separators and _evenness(sample, ";") > _evenness(sample, ","):
        separators = separators.replace(",", "")  # decimal commas can pass for separators
    found = clevercsv.Detector().detect(sample, delimiters=list(separators))
    if found is None or not found.delimiter:
        return None
    return {
        "delimiter": found.delimiter,
        # A sample that happens to lack quotes says nothing about the rest.
        "quotechar": "'" if found.quotechar == "'" and '"' not in sample else '"',
        "escapechar": "\\" if found.escapechar == "\\" and '\\"' in sample else None,
        "skipinitialspace": f'{found.delimiter} "' in sample,
    }


def _evenness(sample: str, separator: str) -> int:
    """How many lines have the commonest number of this separator outside quotes, if any."""
    counts = Counter(
        line.count(separator) for line in _QUOTED.sub("", sample).splitlines() if separator in line
    )
    return max(counts.values(), default=0)


def _are_rows(records: list[list[str]], separator: str) -> bool:
    """Prose and code have commas too, but not the same number in most lines, nor numbers between them."""
    split = [record for record in records if len(record) - record.count("") > 1]
    if not split:
        return False
    width, regular = Counter(map(len, split)).most_common(1)[0]
    numeric = sum(any(map(_NUMBER.fullmatch, record)) for record in split)
    # Under a header, even rows with numbers are a table whatever their texts: "1) Rent", or a name cut short.
    is_even = regular == len(split) > 2 and numeric == regular - 1 and not _looks_like_code(split[0])
    if not is_even and sum(map(_looks_like_code, split)) > MAX_CODE_SHARE * len(split):
        return False
    if numeric > 1 and numeric >= MIN_ROW_SHARE * len(records):
        return True
    spaced = sum({field[0] for field in record[1:] if field} == {" "} for record in split)
    if separator in ",;" and spaced > len(split) / 2:  # punctuated as sentences are
        is_terse = all(len(field.split()) <= MAX_SPACED_WORDS for record in split for field in record)
        return is_terse and regular == len(records) > 2
    if sum(len(record) == width for record in records) >= MIN_ROW_SHARE * len(records):
        return True
    # A few rows among many titles and notes, or rows saved without their last empty fields.
    return width > 2 and len(split) > 1 and (regular == len(split) or len(split) == len(records))


def _looks_like_code(record: list[str]) -> bool:
    """A separator inside brackets leaves them unpaired in a field."""
    unpaired = any(field.count(a) != field.count(b) for field in record[:4] for a, b in ("()", "[]", "{}"))
    return unpaired or bool(_STATEMENT.search(record[0]))


def split_records(
    lines: list[str], dialect: dict[str, Any], unclosed: list[int], start: int = 0
) -> Iterator[list[str]]:
    """A record with faulty quotes is read from its first line alone, so that it cannot swallow others."""
    while start < len(lines):
        reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), strict=True, **dialect)
        done = 0
        try:
            for record in reader:
                done = reader.line_num
                yield record
            return
        except csv.Error:
            line = lines[start + done].rstrip("\r\n")
            start += done + 1
            is_open = line.count(dialect["quotechar"]) % 2
            unclosed += [start] * is_open
            yield next(
                csv.reader([line], quoting=csv.QUOTE_NONE if is_open else csv.QUOTE_MINIMAL, **dialect)
            )
