"""The members of a ZIP archive. Nothing is unpacked to disk under its own name."""

from __future__ import annotations

import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, NamedTuple

from tablemill.core.errors import DocumentError
from tablemill.core.limits import MAX_DOCUMENT_BYTES

MAX_ZIP_BYTES = 8 * 2**30
MAX_MEMBERS = 100_000
MAX_DEPTH = 3  # a ZIP in a ZIP in a ZIP
MAX_RATIO = 200  # padded CSV packs to about a fiftieth, and a bomb to a thousandth
IN_MEMORY_BYTES = 32 * 2**20

_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1  # a bit of a member's flags
# What zipfile raises on damaged bytes. A ValueError is a bad name or offset.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass(slots=True)
class Allowance:
    """What an archive may still unpack to, with the archives inside it."""

    size: int = 0
    members: int = MAX_MEMBERS
    depth: int = 0

    def spend(self, size: int, members: int = 0) -> None:
        if size > self.size:
            raise DocumentError("too_large", f"the ZIP unpacks to over {MAX_RATIO} times its size")
        if members > self.members:
            raise DocumentError("too_large", f"the ZIP has over {MAX_MEMBERS:,} members")
        self.size -= size
        self.members -= members


class Member(NamedTuple):
    name: str
    content: IO[bytes] | DocumentError  # open until the next member is asked for


def members(pieces: Iterable[memoryview], allowance: Allowance) -> Iterator[Member]:
    """Raises DocumentError, before any member, if the archive as a whole is refused."""
    if allowance.depth >= MAX_DEPTH:
        raise DocumentError("too_large", f"ZIP archives are nested more than {MAX_DEPTH} deep")
    # The directory is at the end, and a stream from the web or a gzip file cannot seek there.
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
        _copy(pieces, file)
        if not allowance.depth:
            allowance.size = max(2 * MAX_DOCUMENT_BYTES, MAX_RATIO * file.tell())
        try:
            archive = zipfile.ZipFile(file)
        except (*DAMAGE, OSError) as error:
            raise DocumentError("corrupt", "the ZIP is damaged or cut short") from error
        wanted = [info for info in archive.infolist() if _is_visible_file(info.filename)]
        if not wanted:
            raise DocumentError("empty", "the ZIP holds no file")
        allowance.spend(sum(min(info.file_size, MAX_DOCUMENT_BYTES) for info in wanted), len(wanted))
        allowance.depth += 1
        try:
            for info in wanted:
                yield Member(info.filename, _opened(archive, info, allowance))
        finally:
            allowance.depth -= 1


def _copy(pieces: Iterable[memoryview], file: IO[bytes]) -> None:
    """Counts the directory's entries on the way, since zipfile would load any number of them."""
    entries = 0
    for piece in pieces:
        file.write(piece)
        entries += piece.tobytes().count(_DIRECTORY_ENTRY)
        if file.tell() > MAX_ZIP_BYTES:
            raise DocumentError("too_large", f"the ZIP is over {MAX_ZIP_BYTES // 2**30} GiB")
        if entries > 10 * MAX_MEMBERS:  # stored workbooks bring entries of their own
            raise DocumentError("too_large", f"the ZIP has over {MAX_MEMBERS:,} members")


def _is_visible_file(name: str) -> bool:
    """Hidden names are left out, as in a folder."""
    parts = name.replace("\\", "/").split("/")
    return bool(parts[-1]) and not any(
        part == "__MACOSX" or (part.startswith(".") and part.strip(".")) for part in parts
    )


def _opened(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, allowance: Allowance
) -> IO[bytes] | DocumentError:
    if info.flag_bits & _ENCRYPTED:
        return DocumentError("locked", "it is encrypted in its ZIP: unpack the ZIP first")
    # zipfile sets no bound on what one block of the other methods inflates to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return DocumentError("unsupported", "its ZIP packs it by a rare method: unpack the ZIP first")
    try:
        allowance.spend(
            max(info.file_size - MAX_DOCUMENT_BYTES, 0)
        )  # an archive may be larger than a document
        return archive.open(info) if info.file_size else io.BytesIO()
    except DocumentError as error:
        return error
    except (*DAMAGE, OSError):
        return damaged_member()


def damaged_member() -> DocumentError:
    return DocumentError("corrupt", "it is damaged in its ZIP")
