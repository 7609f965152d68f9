"""The child processes that the DoFns of one process share."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, ClassVar, TypeVar

from tablemill.workers.child import Child, Limits

T = TypeVar("T")


class Pool:
    """Gives each task to whichever child is free. Children start when first needed."""

    _shared: ClassVar[dict[tuple[int, Limits], Pool]] = {}
    _lock: ClassVar = threading.Lock()

    def __init__(self, size: int, limits: Limits) -> None:
        self._key = size, limits
        self._users = 0
        self._children = [Child(limits) for _ in range(size)]
        self._idle: LifoQueue[Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        self._threads = ThreadPoolExecutor(size)

    @classmethod
    def acquire(cls, size: int, limits: Limits) -> Pool:
        with cls._lock:
            if (size, limits) not in cls._shared:
                cls._shared[size, limits] = cls(size, limits)
            pool = cls._shared[size, limits]
            pool._users += 1
            return pool

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self.close()

    def close(self) -> None:
        """End the children now, whoever is using them."""
        self._shared.pop(self._key, None)
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.retire()

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        """Run `task(child, *arguments)`."""
        return self._threads.submit(self._run, task, arguments)

    def _run(self, task: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        child = self._idle.get()
        try:
            return task(child, *arguments)
        finally:
            self._idle.put(child)
