"""Files on http and https, read with timeouts and retries. A broken stream goes on where it broke."""

from __future__ import annotations

import random
import re
import time
import uuid
from collections.abc import Iterator

import requests
import urllib3

from tablemill.core.version import VERSION
from tablemill.storage.base import Entry, Missing, Refused, Storage, Unavailable
from tablemill.text.decoding import declared_charset

TIMEOUT_SECONDS = (15, 60)  # to connect, and between bytes
RETRY_PAUSES = (0.5, 1, 2, 4, 8, 16, 30)  # seconds; Common Crawl answers 503 for a while when it is busy
IMPATIENT_RETRIES = 3
MAX_RETRY_AFTER_SECONDS = 120
CHUNK_BYTES = 2**18

_PASSING_STATUSES = {403, 408, 425, 429}  # and every 5xx. Common Crawl limits the rate with 403.
_GONE_STATUSES = {404, 410}
_PASSING_ERRORS = (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError)


class _Busy(Exception):
    def __init__(self, response: requests.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        asked = response.headers.get("Retry-After", "")
        self.pause = min(int(asked), MAX_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0


class _Retries:
    def __init__(self, uri: str, patient: bool) -> None:
        self._uri, self._tries = uri, 0
        self._pauses = RETRY_PAUSES if patient else RETRY_PAUSES[:IMPATIENT_RETRIES]

    def wait(self, error: Exception) -> None:
        self._tries += 1
        if self._tries > len(self._pauses):
            cause = error if isinstance(error, _Busy) else type(error).__name__
            raise Unavailable(self._uri, f"{cause}, after {self._tries} tries") from None
        # The jitter keeps workers that failed together from coming back together.
        time.sleep(max(self._pauses[self._tries - 1] * random.uniform(0.5, 1), getattr(error, "pause", 0)))


class Web(Storage):
    """No error keeps the client's own, which would spell out the address with its secrets."""

    def __init__(self, patient: bool) -> None:
        self._patient = patient
        self._session = requests.Session()
        # Offsets count the bytes of the file itself, so the server must not compress it on the way.
        self._session.headers.update({"User-Agent": f"tablemill/{VERSION}", "Accept-Encoding": "identity"})

    def stat(self, uri: str) -> Entry:
        """By asking for one byte, since signed addresses and many servers refuse HEAD."""
        retries = _Retries(uri, self._patient)
        while True:
            try:
                with self._get(uri, 0, 1) as response:
                    if response.status_code == 206:
                        response.raw.read(1)  # so that the connection can be used again
                    # A server that does not say when a file changed may have changed it at any time.
                    version = _version(response) or uuid.uuid4().hex
                    charset = declared_charset(response.headers.get("Content-Type", ""))
                    return Entry(uri, _size(response), version, response.url, charset)
            except (_Busy, *_PASSING_ERRORS) as error:
                retries.wait(error)

    def stream(self, uri: str, start: int, end: int | None) -> Iterator[bytes]:
        retries = _Retries(uri, self._patient)
        first: tuple[int | None, str] | None = None
        while end is None or start < end:
            before = start
            try:
                with self._get(uri, start, end) as response:
                    if response.status_code == 416:
                        return
                    seen = _size(response), _version(response)
                    if first not in (None, seen):
                        raise Unavailable(uri, "it changed while it was being read")
                    for chunk in _body(response, start, end):
                        first = seen
                        start += len(chunk)
                        yield chunk
                return
            except (_Busy, *_PASSING_ERRORS) as error:
                retries = _Retries(uri, self._patient) if start > before else retries
                retries.wait(error)

    def _get(self, uri: str, start: int, end: int | None) -> requests.Response:
        headers = {"Range": f"bytes={start}-{end - 1 if end else ''}"} if start or end else {}
        try:
            response = self._session.get(uri, headers=headers, timeout=TIMEOUT_SECONDS, stream=True)
        except ValueError:
            raise Refused(uri, "not a valid address") from None
        except requests.TooManyRedirects:
            raise Refused(uri, "too many redirects") from None
        status = response.status_code
        if status < 300 or status == 416:
            return response
        response.close()
        if status >= 500 or status in _PASSING_STATUSES:
            raise _Busy(response)
        raise (Missing if status in _GONE_STATUSES else Refused)(uri, f"HTTP {status}")


def _body(response: requests.Response, start: int, end: int | None) -> Iterator[bytes]:
    """A server may ignore the range and send the whole file."""
    position = start if response.status_code == 206 else 0
    for chunk in response.raw.stream(CHUNK_BYTES, decode_content=False):
        if wanted := chunk[max(0, start - position) : None if end is None else end - position]:
            yield wanted
        position += len(chunk)
        if end is not None and position >= end:
            return


def _size(response: requests.Response) -> int | None:
    name = "Content-Length" if response.status_code == 200 else "Content-Range"
    size = re.search(r"(?:^|/)(\d+)$", response.headers.get(name, ""))
    return int(size[1]) if size else None


def _version(response: requests.Response) -> str:
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")
