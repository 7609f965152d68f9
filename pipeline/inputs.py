"""The files that the arguments name, as a stream."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from pipeline.job import Sources
from pipeline.manifests import read_manifest
from tablemill.core.errors import TablemillError
from tablemill.storage import Entry, Missing, is_local, storage
from transforms.folder import OutputFolder
from transforms.unit import Input

ENTRIES_TRIED = 200  # of a manifest, before concluding that its base is wrong or its files are gone
_WILDCARD = re.compile(r"[*?[]")


def list_inputs(sources: Sources, output: OutputFolder) -> Iterator[Input]:
    for argument in sources.inputs:
        yield from _expand(argument, output)
    for manifest in sources.manifests:
        for item in read_manifest(manifest, sources.base):
            yield (
                _with_size(item) if is_local(item.uri) else item
            )  # remote ones are looked up in parallel later


def check_inputs(sources: Sources, output: OutputFolder) -> None:
    """Raise unless every argument names at least one file. It reads no more of a listing than it must."""
    for argument in sources.inputs:
        next(_expand(argument, output))
    for manifest in sources.manifests:
        problem = "it is empty"
        for item in islice(read_manifest(manifest, sources.base), ENTRIES_TRIED):
            try:
                storage(item.uri).stat(item.uri)
                break
            except Missing as error:
                problem = f"{error}. Is --base right?"
        else:
            raise TablemillError(f"the manifest {manifest} names no file that can be read: {problem}")


def _expand(argument: str, output: OutputFolder) -> Iterator[Input]:
    """A name that exists is taken as it stands, even if it looks like a pattern."""
    try:
        yield _input(storage(argument).stat(argument))
        return
    except Missing as error:
        problem = str(error)
    for root, pattern in _readings(argument):
        found = False
        for entry in _matching(root, pattern):
            if not entry.uri.startswith(f"{output.uri}/"):
                found = True
                yield _input(entry)
        if found:
            return
    if is_local(argument) and os.path.isdir(argument):
        problem = f"{argument}: the folder has no files"
    elif _WILDCARD.search(argument) and not argument.startswith("http"):
        problem = f"{argument}: no file matches"
    raise TablemillError(f"cannot read {problem}")


def _readings(argument: str) -> Iterator[tuple[str, list[str]]]:
    """The argument as a folder, then as a pattern below the folder in which its first wildcard stands."""
    yield argument, []
    if wildcard := _WILDCARD.search(argument):
        root = argument[: wildcard.start()].rpartition("/")[0]
        pattern = re.sub(r"\*\*(?=[^/])", "**/*", argument[len(root) + 1 :])
        yield root or "/", pattern.split("/")


def _matching(root: str, pattern: list[str]) -> Iterator[Entry]:
    def fits(uri: str, is_folder: bool) -> bool:
        return _matches(uri[len(root) :].lstrip("/").split("/"), pattern, is_folder)

    prefix = _WILDCARD.split(pattern[0])[0] if pattern else ""
    entries = storage(root).walk(root, prefix, lambda folder: fits(folder, True))
    return (entry for entry in entries if fits(entry.uri, False))


def _matches(parts: list[str], pattern: list[str], is_folder: bool) -> bool:
    """As in a shell: a matching folder brings its files, and hidden names match only when spelt out."""
    if not pattern:
        return not any(part.startswith(".") for part in parts)
    if not parts:
        return is_folder  # something in it may match
    visible = not parts[0].startswith(".") or pattern[0].startswith(".")
    if pattern[0] == "**":
        return _matches(parts, pattern[1:], is_folder) or (
            visible and _matches(parts[1:], pattern, is_folder)
        )
    return visible and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:], is_folder)


def _input(entry: Entry) -> Input:
    """A file on the web is looked up again by its reader, who needs more of the answer than a plan keeps."""
    return Input(entry.uri, size=entry.size, version=entry.version if entry.url is None else "")


def _with_size(item: Input) -> Input:
    try:
        entry = storage(item.uri).stat(item.uri)
    except Missing:
        return item._replace(size=0)
    return item._replace(size=entry.size, version=entry.version)
