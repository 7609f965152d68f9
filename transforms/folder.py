"""An output folder: where each file goes, and which of them are the job's own."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from typing import IO, Any

from schemas.arrow import SCHEMAS
from tablemill.core import ocr
from tablemill.core.errors import TablemillError
from tablemill.storage import Missing, Storage, is_local, storage
from tablemill.storage.disk import narrow_mode

FORMAT_VERSION = 1

SUCCESS = "_SUCCESS"
METRICS = "metrics.json"
REPORT = "report.html"
UNMATCHED_LABELS = "unmatched_labels.csv"
SUMMARIES = (SUCCESS, METRICS, REPORT)

STATE = "_tablemill"
CLAIM = f"{STATE}/run.json"
LOCK = f"{STATE}/lock"
DRAFT = f"{STATE}/draft.json"
STAGING = f"{STATE}/staging"
_UNIT_FILE = re.compile(
    rf"(?:{STATE}/units/(\w+)\.json|(?:{'|'.join(SCHEMAS)})/part-([0-9a-f]{{24}})\.parquet)"
)


def part(table: str, unit: str) -> str:
    return f"{table}/part-{unit}.parquet"


def marker(unit: str) -> str:
    """Written after the unit's Parquet files. It holds the unit's metrics."""
    return f"{STATE}/units/{unit}.json"


def unit_of(name: str) -> str | None:
    match = _UNIT_FILE.fullmatch(name)
    return match and (match[1] or match[2])


def is_own(name: str) -> bool:
    return name in SUMMARIES or (name.startswith(f"{STATE}/") and name != LOCK) or unit_of(name) is not None


@dataclass(frozen=True)
class OutputFolder:
    """Names are relative to `uri`."""

    uri: str

    @property
    def _storage(self) -> Storage:
        return storage(self.uri)

    def path(self, name: str) -> str:
        return f"{self.uri}/{name}"

    def names(self) -> Iterator[str]:
        return (entry.uri[len(self.uri) + 1 :] for entry in self._storage.walk(self.uri))

    def has(self, name: str) -> bool:
        try:
            self._storage.stat(self.path(name))
        except Missing:
            return False
        return True

    def stage(self) -> IO[bytes]:
        return self._storage.stage(self.path(STAGING))

    def publish(self, staged: IO[bytes], name: str) -> None:
        """No more people may read it than may read the claim, so private results stay private."""
        if is_local(self.uri):
            narrow_mode(staged.name, self.path(CLAIM))
        self._storage.publish(staged, self.path(name))

    def write(self, name: str, data: bytes) -> None:
        staged = self.stage()
        staged.write(data)
        self.publish(staged, name)

    def delete(self, name: str) -> None:
        self._storage.delete(self.path(name))

    def write_json(self, name: str, content: dict[str, Any]) -> None:
        self.write(name, json.dumps({"version": FORMAT_VERSION, **content}, indent=1).encode() + b"\n")

    def read_json(self, name: str) -> dict[str, Any] | None:
        """None if the file is not there, or is not one that the job wrote."""
        try:
            content = json.loads(self._storage.read(self.path(name)))
            newer = content["version"] > FORMAT_VERSION
        except (Missing, ValueError, KeyError, TypeError):
            return None
        if newer:
            raise TablemillError(f"{self.uri} was written by a later release of tablemill")
        return content

    def write_draft(self, name: str, data: bytes) -> str:
        """Write a file that a person may edit. If one of theirs has its name, it gets the name returned."""
        self.delete_draft()
        stem, _, suffix = name.rpartition(".")
        names = (f"{stem}-{number}.{suffix}" if number > 1 else name for number in count(1))
        free = next(each for each in names if not self.has(each))
        self.write_json(DRAFT, {"name": free, "sha256": sha256(data).hexdigest()})
        self.write(free, data)
        return free

    def delete_draft(self) -> None:
        """Only if it is still as it was written."""
        if draft := self.read_json(DRAFT):
            with suppress(Missing):
                if sha256(self._storage.read(self.path(draft["name"]))).hexdigest() == draft["sha256"]:
                    self.delete(draft["name"])

    def finished_metrics(self) -> dict[str, Any]:
        """The content of metrics.json, for a command that must not read an unfinished run."""
        if self.has(SUCCESS) and (metrics := self.read_json(METRICS)):
            return metrics
        if self.has(CLAIM):
            raise TablemillError(
                f"the run in {self.uri} is unfinished: repeat its `tablemill run` to finish it"
            )
        raise TablemillError(f"{self.uri} is not the output of `tablemill run`")

    def finished_unit(self, unit: str) -> dict[str, Any] | None:
        """The marker of a unit that needs no more work."""
        content = self.read_json(marker(unit))
        if content and content["counts"].get("documents/left_for_ocr") and ocr.is_installed():
            return None
        whole = content and content["final"] and all(self.has(part(table, unit)) for table in SCHEMAS)
        return content if whole else None
