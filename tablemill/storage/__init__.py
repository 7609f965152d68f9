"""Files on a disk, in Cloud Storage or on the web, behind one interface."""

from __future__ import annotations

import os
from functools import cache

from tablemill.core.errors import TablemillError, needs_extra
from tablemill.storage.base import Entry, Missing, Refused, Storage, StorageError, Unavailable

__all__ = [
    "Entry",
    "Missing",
    "Refused",
    "Storage",
    "StorageError",
    "Unavailable",
    "absolute",
    "is_local",
    "storage",
]


def is_local(uri: str) -> bool:
    return "://" not in uri


def absolute(location: str) -> str:
    """The one spelling of a place, from which ids are made. Every other function here expects it."""
    location = location.removeprefix("file://")
    if is_local(location):
        return os.path.abspath(location).replace(os.sep, "/")
    scheme, _, rest = location.partition("://")
    location = f"{scheme.lower()}://{rest}"
    if scheme.lower() not in ("gs", "http", "https"):
        raise TablemillError(f"{scheme}:// is not supported: give a path, or a gs:// or http(s):// address")
    return location.rstrip("/") if location.startswith("gs://") else location


def storage(uri: str, patient: bool = True) -> Storage:
    """Without `patient`, a web server gets seconds to recover and not a minute, since a person is waiting."""
    scheme = "" if is_local(uri) else uri.partition("://")[0]
    return _for_scheme(scheme, patient or not scheme.startswith("http"))


@cache
def _for_scheme(scheme: str, patient: bool) -> Storage:
    """Imported on first use, so that a local run loads no cloud library and looks for no credentials."""
    if not scheme:
        from tablemill.storage.disk import Disk

        return Disk()
    if scheme == "gs":
        with needs_extra("a gs:// address", "gcp"):
            from tablemill.storage.gcs import CloudStorage

        return CloudStorage()
    from tablemill.storage.web import Web

    return Web(patient)
