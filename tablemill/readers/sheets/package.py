"""The ZIP of XML parts that XLSX and ODS both are."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tablemill.core.errors import DocumentError

MAX_UNPACKED_BYTES = 2**30  # a sheet of a million rows and twenty columns has about 700 MiB
MAX_TREE_BYTES = 2**26  # for a part that is parsed whole, which takes ten times its size in memory

Element = Any  # lxml's stubs make each attribute and text `str | bytes | None`
_SAFE: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Part names ignore case, and some writers use backslashes.
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def tree(self, name: str) -> Element:
        with self._open(name, MAX_TREE_BYTES) as part:
            return etree.fromstring(part.read(), etree.XMLParser(**_SAFE))

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these tags, each as it ends. Each is freed when the next is asked for."""
        with self._open(name, MAX_UNPACKED_BYTES) as part:
            for _, element in etree.iterparse(part, tag=tags, **_SAFE):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def _open(self, name: str, limit: int) -> Any:
        if name not in self:
            raise DocumentError("corrupt", f"the workbook lacks its part {name}")
        part = self._parts[name.lower()]
        if part.flag_bits & 1:
            raise DocumentError("locked", "the workbook is encrypted")
        self._unpacked += part.file_size  # zipfile never gives more than the declared size
        if part.file_size > limit or self._unpacked > MAX_UNPACKED_BYTES:
            raise DocumentError("too_large", f"the workbook unpacks to over {limit // 2**20:,} MiB at {name}")
        return self._zip.open(part)
