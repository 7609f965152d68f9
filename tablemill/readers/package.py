"""The ZIP of XML parts that an office document is, and how damage to one is reported."""

from __future__ import annotations

import io
import math
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from lxml import etree

from tablemill.core.errors import DocumentError

MAX_UNPACKED_BYTES = 2**30  # a sheet of a million rows and twenty columns has about 700 MiB
MAX_TREE_BYTES = 2**26  # for a part that is parsed whole, which takes ten times its size in memory
MAX_WHOLE = 2**31  # no count or position in a sound file is larger

Element = Any  # lxml's stubs make each attribute and text `str | bytes | None`
_SAFE: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
_PARSER = etree.XMLParser(**_SAFE)  # lxml locks it, so threads may share it


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """For calls to a parser, which may raise anything on a damaged file.

    Keep our own code out of it, so that a bug of ours is not blamed on the file.
    """
    try:
        yield
    except (DocumentError, MemoryError, ImportError):
        raise
    except BaseException as error:
        # A library written in Rust reports an index out of range as a PanicException, which is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise DocumentError("corrupt", f"{what} is damaged ({error or type(error).__name__})") from error


def real(text: str | float) -> float:
    """A number that a file's markup states."""
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise DocumentError("corrupt", f"the markup has {text!r:.40} where a number belongs")


def whole(text: str | int) -> int:
    """A count or a position that a file's markup states."""
    try:
        if 0 <= (number := float(text)) < MAX_WHOLE:
            return int(number)
    except ValueError:
        pass
    raise DocumentError("corrupt", f"the markup has {text!r:.40} where a count belongs")


def parsed(markup: bytes | str, what: str) -> Element:
    with damage_reported(what):
        return etree.fromstring(markup, _PARSER)


def stream(file: IO[bytes], what: str, *tags: str) -> Iterator[Element]:
    """The elements with these tags, each as it ends. Each is freed when the next is asked for."""
    with damage_reported(what):  # what the caller raises does not enter a generator
        for _, element in etree.iterparse(file, tag=tags, **_SAFE):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


class Relation(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, data: bytes, noun: str = "workbook") -> None:
        with damage_reported("the file"):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Part names ignore case, and some writers use backslashes.
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._noun = noun
        self._unpacked = 0
        self._relations: dict[str, dict[str, Relation]] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        with self.open(name, MAX_TREE_BYTES) as part, damage_reported(name):
            return part.read()

    def tree(self, name: str) -> Element:
        return parsed(self.read(name), name)

    def relations(self, part: str) -> dict[str, Relation]:
        """By id, what a part of an Office Open XML package refers to. The package's own part is ""."""
        if part not in self._relations:
            folder, name = posixpath.split(part)
            path = posixpath.join(folder, "_rels", name + ".rels")
            found = {}
            for relation in self.tree(path).iterchildren("{*}Relationship") if path in self else ():
                target = relation.get("Target", "")
                if relation.get("TargetMode") != "External":
                    target = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
                found[relation.get("Id")] = Relation(relation.get("Type", "").rpartition("/")[2], target)
            self._relations[part] = found
        return self._relations[part]

    def related(self, part: str, kind: str) -> str:
        return next((each.target for each in self.relations(part).values() if each.kind == kind), "")

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        with self.open(name) as part:
            yield from stream(part, name, *tags)

    def check_limits(self) -> None:
        """For a package that a library is to unpack."""
        for name in self._parts:
            self.open(name).close()

    def open(self, name: str, limit: int | None = None) -> IO[bytes]:
        limit = limit or MAX_UNPACKED_BYTES
        if name not in self:
            raise DocumentError("corrupt", f"the {self._noun} lacks its part {name}")
        part = self._parts[name.lower()]
        if part.flag_bits & 1:
            raise DocumentError("locked", f"the {self._noun} is encrypted")
        self._unpacked += part.file_size  # zipfile never gives more than the declared size
        if part.file_size > limit or self._unpacked > MAX_UNPACKED_BYTES:
            raise DocumentError(
                "too_large", f"the {self._noun} unpacks to over {limit // 2**20:,} MiB at {name}"
            )
        with damage_reported(name):
            return self._zip.open(part)
