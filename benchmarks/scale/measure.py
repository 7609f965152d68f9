"""Running the command as a user would, and what that costs."""

import contextlib
import os
import resource
import shutil
import subprocess
import time
from typing import NamedTuple

import psutil

MEMORY_CAP = 5 * 10**9


class Cost(NamedTuple):
    wall: float
    cpu: float  # children included
    peak_mb: int  # of all its processes together

    def __str__(self):
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU-s, peak {self.peak_mb:,} MB"


def start(*arguments, output, environment=None):
    command = ["tablemill", "run", *map(str, arguments), "--output", str(output)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | (environment or {}))


def fresh_run(*arguments, output, environment=None, sample_seconds=0.02):
    shutil.rmtree(output, ignore_errors=True)
    return finish(start(*arguments, output=output, environment=environment), sample_seconds)


def finish(process, sample_seconds=0.02):
    """Wait for a process that has just started. It is killed if it goes over the memory cap."""
    started, before, peak = time.monotonic(), _children_cpu(), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in family(process)))
        if peak > MEMORY_CAP:
            process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(sample_seconds)
    assert process.returncode == 0, f"exit status {process.returncode} with a peak of {peak:,} bytes"
    return Cost(time.monotonic() - started, _children_cpu() - before, peak // 10**6)


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
