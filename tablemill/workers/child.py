"""A long-lived child process, so that a parser that crashes, hangs or eats memory costs one document."""

from __future__ import annotations

import contextlib
import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import IO, Any, TypeVar

import psutil

from tablemill.core.errors import DocumentError, TablemillError, explained
from tablemill.core.limits import Deadline
from tablemill.workers import system
from tablemill.workers.watcher import Limits, Watcher

__all__ = ["Child", "Limits"]

T = TypeVar("T")

# A call makes many small objects and few cycles, so the collector's turn comes after it, when most have gone.
GARBAGE_THRESHOLD = 250_000
BLOAT_SHARE = 0.4  # of its memory limit; a child that keeps more after a call is replaced

_MORE_TIME = "more time"  # what the child may send before its reply
_OUT_OF_MEMORY = 12  # the child's exit status
_START = "import sys; sys.path[:] = sys.argv[4:]; from tablemill.workers.child import _serve; _serve()"
# Thread pools and Arrow's own allocator reserve memory that they never use, which the limit would count.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
# Otherwise glibc hands a page's tree back to the system, and the next page must fault it all in again.
_ENVIRONMENT |= {"MALLOC_TRIM_THRESHOLD_": str(32 * 2**20), "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20)}


class _EndedFromOutside(DocumentError):
    """Which may have had nothing to do with the document."""


class Child:
    """Calls functions in another process, one at a time, and starts a new process when one is lost."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline: IO[bytes] | None = None
        self._running: psutil.Process | None = (
            None  # once it is ready. On Windows `_process` only launches it.
        )
        self._retired = False

    def start(self) -> subprocess.Popen[bytes]:
        """Does not wait, so the child can load while the caller does something else."""
        if self._retired:
            raise TablemillError("the process that reads documents has been stopped")
        if self._process is not None and self._process.poll() is None:
            return self._process
        self.close()
        watched, held = os.pipe()
        self._lifeline = os.fdopen(held, "wb")
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-c",
                _START,
                *map(str, (os.getpid(), watched, self.limits.memory_mib)),
                *sys.path,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            **system.start_options(watched),
        )
        os.close(watched)
        return self._process

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)`, for an importable function. A crash or a limit is a DocumentError."""
        try:
            return self._call(function, arguments)
        except _EndedFromOutside:
            return self._call(function, arguments)

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        process, watcher = self.start(), None
        assert process.stdin and process.stdout
        try:
            self._running = self._running or psutil.Process(pickle.load(process.stdout))
            with Watcher(self._running, self.limits) as watcher:
                pickle.dump((function, arguments), process.stdin, pickle.HIGHEST_PROTOCOL)
                process.stdin.flush()
                while (reply := pickle.load(process.stdout)) == _MORE_TIME:
                    watcher.extend()
                result, error = reply
            if (
                watcher.verdict
                or self._running.memory_info().rss > BLOAT_SHARE * self.limits.memory_mib * 2**20
            ):
                self.close()
        except (EOFError, OSError, pickle.UnpicklingError, psutil.Error):
            raise self._cause_of_death(process.wait(), watcher) from None
        except BaseException:
            self.close()  # half a message may be left in a pipe
            raise
        if error:
            raise error
        return result

    def close(self) -> None:
        process, self._process, self._running = self._process, None, None
        if process and self._lifeline:
            process.kill()
            with contextlib.suppress(OSError), process:  # closes its pipes and waits for it
                self._lifeline.close()

    def retire(self) -> None:
        """Stop for good. Another thread may be in `call`, which then raises and blames no document."""
        self._retired = True
        if process := self._process:
            process.kill()
            process.wait()

    def _cause_of_death(self, status: int, watcher: Watcher | None) -> TablemillError:
        self.close()
        if self._retired or not watcher:
            return TablemillError(f"the process that reads documents was lost (exit status {status})")
        if watcher.verdict or status == _OUT_OF_MEMORY:
            return watcher.verdict or self.limits.too_large()
        kind = _EndedFromOutside if status in system.ENDED_FROM_OUTSIDE else DocumentError
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return kind("crashed", f"its parser died ({how})")


def _serve() -> None:
    """The child's whole life."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library's prints cannot corrupt a reply
    logging.disable()  # parsers log a line for each flaw of a file
    parent, lifeline, memory_mib = map(int, sys.argv[1:4])
    system.confine(parent, lifeline, memory_mib * 2**20, [requests, replies])
    gc.set_threshold(GARBAGE_THRESHOLD)

    def send(message: Any) -> None:
        pickle.dump(message, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()

    Deadline.on_extension = lambda: send(_MORE_TIME)
    try:
        reply: Any = os.getpid()
        while True:
            send(reply)
            del reply
            gc.collect(0)
            reply = _answer(*pickle.load(requests))
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    try:
        return function(*arguments), None
    except MemoryError:
        raise
    except Exception as error:
        return None, explained(error)
