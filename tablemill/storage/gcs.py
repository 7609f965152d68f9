"""Google Cloud Storage, through one client for each process."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from typing import IO

import requests
import urllib3
from google.api_core.exceptions import GoogleAPIError, NotFound, RequestRangeNotSatisfiable
from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError
from google.cloud.storage import Blob, Client
from google.cloud.storage.exceptions import DataCorruption
from google.cloud.storage.retry import DEFAULT_RETRY

from tablemill.core.errors import TablemillError
from tablemill.storage.base import Entry, Missing, Storage, Unavailable

CHUNK_BYTES = 16 * 2**20  # each is a request of its own, so a retry never fetches more than this again
# The client retries 408, 429, 5xx and broken connections. All our writes can safely be repeated.
RETRY = DEFAULT_RETRY.with_delay(initial=0.25, maximum=30).with_timeout(300)

_FAULTS = (
    GoogleAPIError,
    GoogleAuthError,
    DataCorruption,
    requests.RequestException,
    urllib3.exceptions.HTTPError,
)


class CloudStorage(Storage):
    def __init__(self) -> None:
        try:
            emulated = "STORAGE_EMULATOR_HOST" in os.environ
            self._client = Client.create_anonymous_client() if emulated else Client(project=None)
        except DefaultCredentialsError as error:
            raise TablemillError(
                "gs:// needs credentials: run `gcloud auth application-default login`"
            ) from error

    def stat(self, uri: str) -> Entry:
        blob = self._blob(uri)
        if not blob.name:
            raise Missing(uri, "not an object")
        with _faults(uri):
            blob.reload(retry=RETRY)
        return Entry(uri, blob.size, str(blob.generation))

    def stream(self, uri: str, start: int, end: int | None) -> Iterator[bytes]:
        blob = self._blob(uri)  # it notes the generation of its first chunk, and asks for the same after that
        while end is None or start < end:
            size = CHUNK_BYTES if end is None else min(CHUNK_BYTES, end - start)
            with _faults(uri):
                try:
                    chunk = blob.download_as_bytes(
                        start=start, end=start + size - 1, raw_download=True, retry=RETRY
                    )
                except RequestRangeNotSatisfiable:
                    return
            yield chunk
            if len(chunk) < size:
                return
            start += size

    def walk(self, folder: str, prefix: str = "", enter: Callable[[str], bool] = bool) -> Iterator[Entry]:
        root = self._blob(folder)
        fields = "items(name,size,generation),nextPageToken"
        prefix = f"{root.name}/{prefix}" if root.name else prefix
        with contextlib.suppress(Missing), _faults(folder):
            for blob in self._client.list_blobs(root.bucket, prefix=prefix, fields=fields, retry=RETRY):
                if not blob.name.endswith("/"):  # the console's stand-in for a folder
                    yield Entry(f"gs://{root.bucket.name}/{blob.name}", blob.size, str(blob.generation))

    def stage(self, folder: str) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def publish(self, staged: IO[bytes], uri: str) -> None:
        with staged, _faults(uri):
            self._blob(uri).upload_from_file(staged, rewind=True, size=staged.tell(), retry=RETRY)

    def delete(self, uri: str) -> None:
        with contextlib.suppress(Missing), _faults(uri):
            self._blob(uri).delete(retry=RETRY)

    def _blob(self, uri: str) -> Blob:
        bucket, _, name = uri.removeprefix("gs://").partition("/")
        try:
            return self._client.bucket(bucket).blob(name)
        except (ValueError, IndexError) as error:
            raise Missing(uri, "not the name of a bucket") from error


@contextlib.contextmanager
def _faults(uri: str) -> Iterator[None]:
    """A refusal is Unavailable too: it is about our credentials, and would hit every file alike."""
    try:
        yield
    except NotFound as error:
        raise Missing(uri, "no such bucket or object") from error
    except _FAULTS as error:
        raise Unavailable(uri, f"{' '.join(str(error).split())}") from error
