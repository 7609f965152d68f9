"""Find the tables in web pages, PDFs and spreadsheets, and give every data cell its labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.version import VERSION as __version__

if TYPE_CHECKING:
    from tablemill.api import Cell, LabelModel, PartialDocumentWarning, Table, extract, learn

__all__ = [
    "Cell", "DocumentError", "LabelModel", "PartialDocumentWarning", "Table", "TablemillError", "__version__",
    "extract", "learn",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Loads the library on first use, since `--help` and a child that only parses need little of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("tablemill.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
