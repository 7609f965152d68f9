"""A long-lived child process, so that a parser that crashes, hangs or eats memory costs one document."""

from __future__ import annotations

import contextlib
import fcntl
import gc
import logging
import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any, TypeVar

from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.formats import sniff
from tablemill.core.limits import MAX_MEMORY_MIB, MAX_SECONDS
from tablemill.core.reading import ReadOptions, Source

T = TypeVar("T")

SOFT_SHARE = 0.75  # of the time limit, after which a reader should stop and give what it has
# The limit is on CPU time, which a busy machine does not stretch. The clock catches a parser that sleeps.
CLOCK_FACTOR = 5
PIPE_BYTES = 2**20  # Linux's default of 64 KiB takes a context switch for every page or two
# A call makes many small objects and few cycles, so the collector's turn comes after it, when most have gone.
GARBAGE_THRESHOLD = 250_000
BLOAT_BYTES = 400 * 2**20  # a child that has grown by this much is replaced, as it would keep much of it

_OUT_OF_MEMORY = 12  # the child's exit status
_DIED = "its parser died ({})"
_ENDED_FROM_OUTSIDE = {_DIED.format(signal.strsignal(number)) for number in (signal.SIGKILL, signal.SIGTERM)}
_START = "import sys; sys.path[:] = sys.argv[3:]; from tablemill.workers.child import _serve; _serve()"
# Thread pools and Arrow's own allocator reserve memory that they never use, which the limit would count.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
# Otherwise glibc hands a page's tree back to the system, and the next page must fault it all in again.
_ENVIRONMENT |= {"MALLOC_TRIM_THRESHOLD_": str(32 * 2**20), "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20)}


@dataclass(frozen=True, slots=True)
class Limits:
    """What one call may use."""

    seconds: float = MAX_SECONDS
    memory_mib: int = MAX_MEMORY_MIB


class Child:
    """Calls functions in another process, one at a time, and starts a new process when one is lost."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline: IO[bytes] | None = None
        self._ready = False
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
            [sys.executable, "-c", _START, str(watched), str(self.limits.memory_mib), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[watched],
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # Ctrl-C is for the parent, which must not take it for a crash
        )
        os.close(watched)
        return self._process

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)`, for an importable function. A crash or a limit is a DocumentError."""
        try:
            return self._call(function, arguments)
        except DocumentError as error:
            if error.detail not in _ENDED_FROM_OUTSIDE:
                raise
        return self._call(function, arguments)  # that may have had nothing to do with the document

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        process = self.start()
        assert process.stdin and process.stdout
        try:
            self._ready = self._ready or pickle.load(process.stdout)
            pickle.dump((self.limits.seconds, function, arguments), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result, error, is_bloated = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise self._cause_of_death(process.wait()) from None
        except BaseException:
            self.close()  # half a message may be left in a pipe
            raise
        if is_bloated:
            self.close()
        if error:
            raise error
        return result

    def read(self, reader: Callable[[Source, ReadOptions], T], source: Source, options: ReadOptions) -> T:
        """Call `tablemill.readers.read`, or a wrapper of it. A PDF that crashes gets a second reader."""
        options = self.with_soft_limit(options)
        try:
            return self.call(reader, source, options)
        except DocumentError as error:
            if error.cause != "crashed" or options.pdf_reader == "pdfminer" or sniff(source.data) != "pdf":
                raise
        return self.call(reader, source, replace(options, pdf_reader="pdfminer"))

    def with_soft_limit(self, options: ReadOptions) -> ReadOptions:
        return replace(options, seconds=options.seconds or self.limits.seconds * SOFT_SHARE)

    def close(self) -> None:
        process, self._process, self._ready = self._process, None, False
        if process and self._lifeline:
            process.kill()
            with contextlib.suppress(BrokenPipeError), process:  # closes its pipes and waits for it
                self._lifeline.close()

    def retire(self) -> None:
        """Stop for good. Another thread may be in `call`, which then raises and blames no document."""
        self._retired = True
        if process := self._process:
            process.kill()
            process.wait()

    def _cause_of_death(self, status: int) -> TablemillError:
        started = self._ready
        self.close()
        if self._retired or not started:
            return TablemillError(f"the process that reads documents was lost (exit status {status})")
        if -status in (signal.SIGPROF, signal.SIGALRM):
            return DocumentError("too_slow", f"it took more than {self.limits.seconds:g} seconds")
        if status == _OUT_OF_MEMORY:
            return DocumentError("too_large", f"it needs more than {self.limits.memory_mib:,} MiB of memory")
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return DocumentError("crashed", _DIED.format(how))


def _serve() -> None:
    """The child's whole life."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    with contextlib.suppress(AttributeError, OSError):  # Linux only
        for pipe in (requests, replies):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    os.dup2(2, 1)  # so that a library's prints cannot corrupt a reply
    logging.disable()  # parsers log a line for each flaw of a file
    _confine(lifeline=int(sys.argv[1]), memory=int(sys.argv[2]) * 2**20)
    gc.set_threshold(GARBAGE_THRESHOLD)
    try:
        reply: Any = True
        bloated = _peak_memory() + BLOAT_BYTES
        while True:
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
            del reply
            gc.collect(0)
            reply = *_answer(*pickle.load(requests)), _peak_memory() > bloated
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _confine(lifeline: int, memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    # When the parent dies its end of this pipe closes, and SIGIO ends us even inside native code.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _answer(seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    # With no handler set, these signals end the process wherever it is.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * CLOCK_FACTOR)
    try:
        return function(*arguments), None
    except DocumentError as error:
        return None, DocumentError(error.cause, error.detail)  # without the frames that hold the document
    except (ModuleNotFoundError, FileNotFoundError) as error:  # no fault of the document's
        return None, TablemillError(f"tablemill is not fully installed: {error}")
    except RecursionError:
        return None, DocumentError("too_large", "it is nested too deeply")
    except MemoryError:
        raise
    except Exception as error:
        return None, DocumentError("crashed", f"{type(error).__name__}: {error}")
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
