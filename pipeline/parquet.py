"""Reading back the Parquet files of a run."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from pyarrow import parquet

from tablemill.core.errors import TablemillError
from tablemill.storage import is_local, storage
from transforms.folder import OutputFolder, part


@contextmanager
def open_part(folder: OutputFolder, table: str, unit: str) -> Iterator[parquet.ParquetFile]:
    uri = folder.path(part(table, unit))
    try:
        with open(uri, "rb") if is_local(uri) else tempfile.TemporaryFile() as file:
            if not is_local(uri):  # Parquet is read by many seeks, and each would be a request
                file.writelines(storage(uri).stream(uri, 0, None))
            yield parquet.ParquetFile(file)
    except pa.ArrowInvalid as error:
        raise TablemillError(f"{uri} is not as the job wrote it: {error}") from error


def batches(file: parquet.ParquetFile, columns: list[str], rows: int = 2**16) -> Iterator[pa.RecordBatch]:
    """None crosses a row group. Those were bounded in bytes, and rows with long labels can be huge."""
    for group in range(file.num_row_groups):
        yield from file.iter_batches(rows, [group], columns, use_threads=False)
