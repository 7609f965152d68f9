"""All that differs between operating systems. Each part only adds to what psutil does everywhere."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from typing import IO, Any

IS_POSIX = os.name == "posix"
PIPE_BYTES = 2**20  # Linux's default of 64 KiB takes a context switch for every page or two

# The exit statuses of a process that somebody ended, such as a system short of memory.
ENDED_FROM_OUTSIDE = {-signal.SIGTERM, -getattr(signal, "SIGKILL", signal.SIGTERM)}


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_options(lifeline: int) -> dict[str, Any]:
    """For Popen. Ctrl-C is for the parent, which must not take it for a crash of the child."""
    return {"pass_fds": [lifeline], "start_new_session": True} if IS_POSIX else {}


def confine(parent: int, lifeline: int, memory: int, pipes: list[IO[bytes]]) -> None:
    """Called in the child, which then ends with its parent. `lifeline` is a pipe that the parent holds."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        import fcntl
        import resource
    except ImportError:
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
        return
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # When the parent dies its end of the pipe closes, and SIGIO ends us even inside native code.
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))  # sooner than the watcher could
        with contextlib.suppress(OSError):
            for pipe in pipes:
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    else:
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        psutil.Process(parent).wait()
    os._exit(0)
