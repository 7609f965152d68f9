"""Limits that hold for a document of any format. Each is well above what real files need."""

from tablemill.core.errors import DocumentError

MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_SLOTS = 20_000_000  # rows times columns, over all of a document's tables
# A label is repeated for every cell that it governs, so a small document can ask for a huge output.
MAX_EXPANDED_BYTES = 8 * 2**30

# These two hold where a document is read in a child process: see workers/child.py.
MAX_SECONDS = 120.0  # of CPU time
MAX_MEMORY_MIB = 1536  # with its parent, a worker then fits in 2 GB


def check_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise DocumentError("too_large", f"the document is over {MAX_DOCUMENT_BYTES // 2**20} MiB")


def check_expanded(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise DocumentError("too_large", f"its labelled cells take over {MAX_EXPANDED_BYTES // 2**30} GiB")


def check_slots(count: int) -> None:
    if count > MAX_SLOTS:
        raise DocumentError("too_large", f"its tables cover more than {MAX_SLOTS:,} cells")
