"""Whose folder it is. A run never mixes with or deletes what is not its own, unless told to overwrite."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import filelock

from pipeline.job import Job
from schemas.arrow import SCHEMAS
from tablemill.core.errors import TablemillError
from tablemill.storage import is_local
from tablemill.storage.disk import narrow_mode
from tablemill.text.urls import without_secrets
from transforms.folder import CLAIM, LOCK, STAGING, SUCCESS, SUMMARIES, UNMATCHED_LABELS, OutputFolder, is_own

_ADVICE = "choose another --output, or pass --overwrite"


def check_folder(job: Job, overwrite: bool) -> str | None:
    """Raise if the job may not use its folder. Returns what the user should know of the earlier run there."""
    folder = job.folder
    if is_local(folder.uri) and os.path.exists(folder.uri) and not os.path.isdir(folder.uri):
        raise TablemillError(f"cannot write to {folder.uri}: it is a file, not a folder")
    if any(f"{name}/".startswith(f"{folder.uri}/") for name in job.sources.inputs):
        raise TablemillError(f"the output {folder.uri} holds the input: choose another --output")
    if overwrite:
        return None
    earlier = folder.read_json(CLAIM)
    if foreign := next((name for name in folder.names() if _is_foreign(name, earlier is not None)), None):
        raise TablemillError(f"{folder.uri} holds {foreign}, which is not from this job: {_ADVICE}")
    return _compare(job, earlier) if earlier else None


def claim_folder(job: Job, overwrite: bool) -> None:
    """Mark the folder as this job's, and as unfinished."""
    folder = job.folder
    folder.stage().close()  # so that a folder that cannot be written to fails before anything is deleted
    for name in (*SUMMARIES, UNMATCHED_LABELS) if is_local(folder.uri) else ():
        narrow_mode(folder.path(CLAIM), folder.path(name))
    for name in SUMMARIES:
        folder.delete(name)
    folder.delete_draft()
    if overwrite:
        for name in list(folder.names()):
            if (is_own(name) and name != CLAIM) or _is_among_the_parquet(name):
                folder.delete(name)
    folder.write_json(CLAIM, {"inputs": job.sources.names(), "model_file": job.model_uri, **job.recipe()})


@contextlib.contextmanager
def locked(folder: OutputFolder) -> Iterator[None]:
    """Keep a second run out of a local folder. The system drops the lock however this process ends."""
    if not is_local(folder.uri):
        yield
        return
    try:
        os.makedirs(os.path.dirname(folder.path(LOCK)), exist_ok=True)
        lock = filelock.FileLock(folder.path(LOCK), blocking=False).acquire()
    except filelock.Timeout:
        raise TablemillError(f"another run is writing to {folder.uri}") from None
    except OSError as error:
        raise TablemillError(f"cannot write to {folder.uri}: {error.strerror}") from error
    with lock:
        yield


def _is_among_the_parquet(name: str) -> bool:
    return name.endswith(".parquet") and os.path.dirname(name) in SCHEMAS


def _is_foreign(name: str, claimed: bool) -> bool:
    """In a folder that is ours, the user may keep other files where no reader takes them for rows."""
    if claimed:
        return _is_among_the_parquet(name) and not is_own(name)
    return not name.startswith((f"{STAGING}/", LOCK)) and os.path.basename(name) != ".DS_Store"


def _compare(job: Job, earlier: dict[str, Any]) -> str | None:
    uri = job.folder.uri
    first, *others = inputs = [without_secrets(name) for name in earlier["inputs"]]
    if set(inputs) != set(map(without_secrets, job.sources.names())):
        named = f"{first} and {len(others)} more" if others else first
        raise TablemillError(f"{uri} holds the results of other inputs ({named}): {_ADVICE}")
    changed = [name for name, value in job.recipe().items() if earlier[name] != value]
    if "model" in changed and earlier["model_file"] != job.model_uri:
        named = earlier["model_file"] or "none"
        raise TablemillError(f"{uri} holds the results of another model ({named}): {_ADVICE}")
    if changed:
        return f"The {' and the '.join(changed)} changed since the last run, so everything is read again."
    return None if job.folder.has(SUCCESS) else "Resuming an unfinished run."
