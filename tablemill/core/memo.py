"""A function's results, for loops in which the call of a cached function would be most of the cost."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Result = TypeVar("Result")


class Memo(dict[Key, Result]):
    """`memo[key]` is `function(key)`. Once it holds `size` results, it forgets them all."""

    __slots__ = ("_function", "_size")

    def __init__(self, function: Callable[[Key], Result], size: int = 2**16) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: Key) -> Result:
        if len(self) >= self._size:
            self.clear()
        self[key] = result = self._function(key)
        return result
