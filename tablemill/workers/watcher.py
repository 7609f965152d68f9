"""The limits of a call to a child, and the thread in the parent that enforces them."""

from __future__ import annotations

import contextlib
import threading
from dataclasses import dataclass

import psutil

from tablemill.core.errors import DocumentError
from tablemill.core.limits import MAX_MEMORY_MIB, MAX_SECONDS, OCR_PAGE_SHARE

POLL_SECONDS = 0.05
# The limit is on CPU time, which a busy machine does not stretch. The clock catches a parser that sleeps.
CLOCK_FACTOR = 5


@dataclass(frozen=True, slots=True)
class Limits:
    """What one call may use."""

    seconds: float = MAX_SECONDS
    memory_mib: int = MAX_MEMORY_MIB

    def too_slow(self) -> DocumentError:
        return DocumentError("too_slow", f"it took more than {self.seconds:g} seconds")

    def too_large(self) -> DocumentError:
        return DocumentError("too_large", f"it needs more than {self.memory_mib:,} MiB of memory")


class Watcher:
    """While it is entered, it kills the process if that passes a limit, and `verdict` then says which."""

    def __init__(self, process: psutil.Process, limits: Limits) -> None:
        self.verdict: DocumentError | None = None
        self._process, self._limits = process, limits
        self._done = threading.Event()
        self._used = self._forgiven = 0.0  # seconds of the limit; one thread writes each
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Watcher:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def extend(self) -> None:
        """Allow for one page of OCR, as `Deadline.extend` does."""
        self._forgiven = min(self._forgiven + OCR_PAGE_SHARE * self._limits.seconds, self._used)

    def _watch(self) -> None:
        limits, process = self._limits, self._process
        # Polls are counted, since the clock runs on while a job is suspended or a laptop sleeps.
        polls = 0
        with contextlib.suppress(psutil.Error):  # it has ended by itself
            start = sum(process.cpu_times()[:2])
            while not self.verdict and not self._done.wait(POLL_SECONDS):
                polls += 1
                self._used = max(sum(process.cpu_times()[:2]) - start, polls * POLL_SECONDS / CLOCK_FACTOR)
                if self._used - self._forgiven > limits.seconds:
                    self.verdict = limits.too_slow()
                elif process.memory_info().rss > limits.memory_mib * 2**20:
                    self.verdict = limits.too_large()
            if self.verdict:
                process.kill()
