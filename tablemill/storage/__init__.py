"""Files on a disk, in Cloud Storage or on the web, behind one interface."""

from __future__ import annotations

import os
from functools import cache

from tablemill.core.errors import TablemillError
from tablemill.storage.base import Entry, Missing, Storage, Unavailable

__all__ = ["Entry", "Missing", "Storage", "Unavailable", "absolute", "is_local", "storage"]


def is_local(uri: str) -> bool:
    return "://" not in uri


def absolute(location: str) -> str:
    """The one spelling of a place, from which ids are made. Every other function here expects it."""
    location = location.removeprefix("file://")
    if is_local(location):
        return os.path.abspath(location)
    if (scheme := location.partition("://")[0]) not in ("gs", "http", "https"):
        raise TablemillError(f"{scheme}:// is not supported: give a path, or a gs:// or http(s):// address")
    return location.rstrip("/") if location.startswith("gs://") else location


def storage(uri: str) -> Storage:
    return _for_scheme("" if is_local(uri) else uri.partition("://")[0])


@cache
def _for_scheme(scheme: str) -> Storage:
    """Imported on first use, so that a local run loads no cloud library and looks for no credentials."""
    if not scheme:
        from tablemill.storage.disk import Disk

        return Disk()
    if scheme == "gs":
        from tablemill.storage.gcs import CloudStorage

        return CloudStorage()
    from tablemill.storage.web import Web

    return Web()
