"""Find the tables in web pages, PDFs and spreadsheets, and give every data cell its labels."""

from tablemill.api import PartialDocumentWarning, extract
from tablemill.core.errors import DocumentError, TablemillError
from tablemill.core.table import Cell, Table
from tablemill.core.version import VERSION as __version__
from tablemill.labels import LabelModel
from tablemill.labels.learn import learn

__all__ = [
    "Cell", "DocumentError", "LabelModel", "PartialDocumentWarning", "Table", "TablemillError", "__version__",
    "extract", "learn",
]  # fmt: skip
