"""Manifests: files that list the inputs, one on each line."""

from __future__ import annotations

import csv
import gzip
import io
import json
import posixpath
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from tablemill.archives.stream import GZIP_MAGIC
from tablemill.core.errors import TablemillError
from tablemill.storage import Missing, absolute, is_local, storage
from transforms.unit import Input

Header = tuple[str, list[str]]  # the separator and the column names

HEADER_REACH = 10  # lines
# Common Crawl's columnar index and its CDX server name the same three things differently.
_NAMES = {
    "file": ("warcfilename", "filename", "file", "path", "uri", "url"),
    "offset": ("warcrecordoffset", "offset"),
    "length": ("warcrecordlength", "length"),
}
_RANGE = re.compile(r'"?(.+?)"?([,;\t]) *"?(\d+)"?\2 *"?(\d+)"?')
_CDX_JSON = re.compile(r'(?:\S+ \d{14} )?(\{\s*".*\})')


def is_manifest(argument: str) -> bool:
    """Common Crawl's listings need no --manifest."""
    return argument.endswith((".paths", ".paths.gz"))


def read_manifest(uri: str, base: str | None) -> Iterator[Input]:
    """Relative entries are below `base`, or else beside the manifest."""
    lines = (
        (number, line)
        for number, line in enumerate(_lines(uri), 1)
        if line.strip(",;\t") and not line.startswith(("#", "```"))
    )
    header, opening = _find_header(list(islice(lines, HEADER_REACH)))
    for number, line in chain(opening, lines):
        try:
            item = _entry(line, header)
            item = item._replace(
                uri=_resolve(
                    item.uri, base or posixpath.dirname(uri if is_local(uri) else uri.partition("?")[0])
                )
            )
        except (ValueError, csv.Error, TablemillError) as error:
            raise TablemillError(f"{uri}, line {number}: {error}") from error
        yield item


def _lines(uri: str) -> Iterator[str]:
    try:
        with storage(uri).open(uri) as file:
            unpacked: Any = gzip.open(file) if file.peek().startswith(GZIP_MAGIC) else file  # noqa: SIM115
            utf16 = unpacked.peek(2).startswith((b"\xff\xfe", b"\xfe\xff"))  # as PowerShell's > writes
            text: IO[str] = io.TextIOWrapper(unpacked, "utf-16" if utf16 else "utf-8-sig", "surrogateescape")
            yield from map(str.strip, text)
    except Missing as error:
        raise TablemillError(f"cannot read the manifest {error}") from error
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
        raise TablemillError(f"the manifest {uri} is damaged: {error}") from error


def _find_header(opening: list[tuple[int, str]]) -> tuple[Header | None, list[tuple[int, str]]]:
    """The header, if there is one, and the lines after it. Only one of several columns may follow a title."""
    for place, (_, line) in enumerate(opening):
        separator = max(",;\t", key=line.count)
        names = list(map(_plain, line.split(separator)))
        if set(names) & set(_NAMES["file"]) and (place == 0 or len(names) > 1):
            return (separator, names), opening[place + 1 :]
    return None, opening


def _plain(name: str) -> str:
    return re.sub(r'[\s"_-]', "", name.lower())


def _entry(line: str, header: Header | None) -> Input:
    if "\0" in line:
        raise ValueError("a manifest is a text file, with a path or an address on each line")
    if header:
        separator, names = header
        return _from_fields(dict(zip(names, next(csv.reader([line], delimiter=separator)), strict=False)))
    if cdx := _CDX_JSON.fullmatch(line):
        return _from_fields({_plain(name): value for name, value in json.loads(cdx[1]).items()})
    if row := _RANGE.fullmatch(line):
        return _from_fields({"file": row[1], "offset": row[3], "length": row[4]})
    return Input(line.strip('"'))


def _from_fields(fields: dict[str, Any]) -> Input:
    file, offset, length = (
        next((str(fields[name]).strip() for name in names if name in fields), "") for names in _NAMES.values()
    )
    if not file:
        raise ValueError("it names no file")
    if not offset and not length:
        return Input(file)
    offset, length = offset.removesuffix(".0"), length.removesuffix(".0")  # as a data frame writes them
    if not (offset.isdecimal() and length.isdecimal() and 0 < int(length) < 2**62 - int(offset)):
        raise ValueError(f"offset {offset!r} and length {length!r} are not a range of bytes")
    return Input(file, int(offset), int(length))


def _resolve(entry: str, base: str) -> str:
    if not is_local(entry) or (entry.startswith("/") and is_local(base)):
        return absolute(entry)
    return absolute(f"{base.rstrip('/')}/{entry.lstrip('/')}")
