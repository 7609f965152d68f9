"""Tables as files and frames for other programs."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from tablemill.core.errors import TablemillError


def check_not_input(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """`inputs` may hold URLs, and None for an option that was not given."""
    if output.is_file() and any(path and os.path.isfile(path) and output.samefile(path) for path in inputs):
        raise TablemillError(f"{output} is also an input, and would be overwritten")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` if all goes well, and otherwise leaves it as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device must stay what it is
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()  # and so must a link
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        # The new file is private until it has the mode of the old, so nobody can open it in between.
        is_new = not path.exists()
        with open(staged, "wb", opener=partial(os.open, mode=0o666 if is_new else 0o600)) as file:
            if not is_new:
                _take_access(path, staged)
            yield file
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def _take_access(old: Path, new: Path) -> None:
    """The group too, as the same mode would otherwise let other people in."""
    group = old.stat().st_gid
    if new.stat().st_gid != group:
        try:
            shutil.chown(new, group=group)
        except OSError:
            new.chmod(old.stat().st_mode & 0o707)
            return
    shutil.copymode(old, new)
