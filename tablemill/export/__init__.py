"""Tables as files and frames for other programs."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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
        with staged.open("wb") as file:
            yield file
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
