"""What `discover` costs on a large run: python -m benchmarks.discover TABLES

The run is invented. Of its tables, 60% belong to 20,000 families of very unequal sizes, each with its labels
varied, and the rest are alone. A table has 3 to 8 columns and 4 to 20 rows,
and some words are far commoner than others.
"""

from __future__ import annotations

import resource
import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import parquet
from spellchecker import SpellChecker

from transforms.folder import part

FAMILIES, SHARE_IN_A_FAMILY = 20_000, 0.6
TABLES_OF_A_UNIT = 5000
SAMPLE = Path(__file__).parents[1] / "samples/documents/payments.csv"

Labels = tuple[list[str], list[str]]  # of the rows, and of the columns


class Inventor:
    def __init__(self) -> None:
        self.random = Random(0)
        common = SpellChecker().word_frequency.dictionary.most_common(60_000)[200:]
        self.words = [word for word, _ in common if word.isalpha()]
        self.ranks = list(accumulate(1 / rank for rank in range(10, len(self.words) + 10)))
        self.families = [self.fresh() for _ in range(FAMILIES)]

    def label(self) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.ranks, k=self.random.randint(1, 3)))

    def fresh(self) -> Labels:
        rows, columns = self.random.randint(4, 20), self.random.randint(3, 8)
        by_years = self.random.random() < 0.3
        headings = [str(2010 + n) if by_years else self.label() for n in range(columns)]
        return [self.label() for _ in range(rows)], headings

    def table(self) -> Labels:
        if self.random.random() > SHARE_IN_A_FAMILY:
            return self.fresh()
        rows, columns = self.families[int(FAMILIES ** self.random.random()) - 1]
        if columns[0].isdigit():
            return self.varied(rows), columns
        return [self.label() for _ in rows], self.varied(columns)

    def varied(self, labels: list[str]) -> list[str]:
        return [f"{self.label()} {text}" if self.random.random() < 0.15 else text for text in labels]


def write_unit(folder: Path, number: int, tables: list[Labels]) -> int:
    """Only the columns that `discover` reads, which Parquet stores apart from the others."""
    ids = pa.array([f"{number}-{n}" for n in range(len(tables))])
    heights, widths = (np.array([len(table[axis]) for table in tables]) for axis in (0, 1))
    sizes = heights * widths
    owner = np.repeat(np.arange(len(tables)), sizes)
    rows, columns = np.divmod(np.arange(len(owner)) - (sizes.cumsum() - sizes)[owner], widths[owner])
    cells = {"table_id": ids.take(owner), "role": pa.repeat("data", len(owner))}
    cells["text"] = pa.array(np.arange(len(owner)) * 7919 % 100_000).cast(pa.string())
    for side, (axis, counts, places) in enumerate((("row", heights, rows), ("column", widths, columns))):
        paths = pa.array([[text] for table in tables for text in table[side]])
        cells |= {
            f"{axis}_index": places,
            f"{axis}_labels": paths.take((counts.cumsum() - counts)[owner] + places),
        }
    urls = [f"https://site{n}.example/{number}" for n in range(len(tables))]
    parts = {
        "documents": {"doc_id": ids, "url": urls, "uri": urls},
        "tables": {"table_id": ids, "doc_id": ids, "title": [table[0][0] for table in tables]},
        "cells": cells,
    }
    for name, held in parts.items():
        parquet.write_table(pa.table(held), folder / part(name, f"{number:024x}"), compression="zstd")
    return len(owner)


def main(count: int) -> None:
    with TemporaryDirectory() as scratch:
        run, inventor = Path(scratch, "run"), Inventor()
        subprocess.run(["tablemill", "run", SAMPLE, "--output", run], check=True, capture_output=True)
        cells = sum(
            write_unit(run, number, [inventor.table() for _ in range(TABLES_OF_A_UNIT)])
            for number in range(count // TABLES_OF_A_UNIT)
        )
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(["tablemill", "discover", run, "--output", Path(scratch, "found.csv")], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{count:,} tables, {cells:,} cells: {seconds:.0f} CPU-s, peak {after.ru_maxrss // 1024:,} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]))
