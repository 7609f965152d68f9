"""What can be known and done about the runner before Beam is loaded."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tablemill.workers.pool import Pool
from transforms.batch import Settings
from transforms.extract import warm_up

EARLY_CHILDREN = 2  # more would only slow a small job's start


def runner_name(arguments: Sequence[str]) -> str:
    """In lower case and without "Runner", which Beam does not insist on either."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    names = [value for option, value in pairwise(words) if option == "--runner"]
    return names[-1].rpartition(".")[2].lower().removesuffix("runner") if names else "direct"


def is_local_runner(name: str) -> bool:
    return name in ("direct", "switchingdirect", "fnapi")


@contextlib.contextmanager
def local_children(settings: Settings) -> Iterator[None]:
    """Let the first children load while Beam does, and end them all however the run ends."""
    pool = Pool.acquire(settings.children, settings.limits)
    try:
        for _ in range(min(settings.children, EARLY_CHILDREN)):
            pool.submit(warm_up)
        yield
    finally:
        pool.close()
