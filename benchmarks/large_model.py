"""What a model of 50,000 labels costs the job: python -m benchmarks.large_model FOLDER_OF_DOCUMENTS

The labels are random phrases of the words in the documents' own labels, so that near matches abound.
"""

from __future__ import annotations

import sys
from pathlib import Path
from random import Random
from subprocess import run
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

import tablemill
from tablemill.core.reading import ReadOptions, Source
from tablemill.labels.label import Label
from tablemill.labels.wording import is_misspelling
from tablemill.readers import read
from tablemill.tables import build_tables

LABELS, LABELS_OF_A_TYPE = 50_000, 50
REPEATS = 3


def large_model(paths: list[Path]) -> tablemill.LabelModel:
    cells = (cell for path in paths for table in tablemill.extract(path) for cell in table.cells())
    words = [word for cell in cells if cell.role != "data" for word in cell.text.split() if word.isalpha()]
    random = Random(0)
    phrases: dict[str, None] = {}
    while len(phrases) < LABELS:
        phrases[" ".join(random.choices(words, k=random.randint(1, 4)))] = None
    return tablemill.LabelModel(
        [
            Label(f"type {n // LABELS_OF_A_TYPE}", random.choice(["row", "column"]), phrase, [phrase])
            for n, phrase in enumerate(random.sample(list(phrases), LABELS))
        ]
    )


def time_one_pass(folder: Path, model_file: str) -> None:
    """In a fresh process, so that no label is cached. The first tenth of the documents is the start-up."""
    start = process_time()
    model = tablemill.LabelModel.from_json(Path(model_file).read_bytes())
    sources = [Source(path.read_bytes()) for path in sorted(folder.iterdir())]
    is_misspelling("label", "lable")  # loads the dictionary, which a worker does once
    marks = []
    for part in (sources[: len(sources) // 10], sources[len(sources) // 10 :]):
        for source in part:
            build_tables(read(source, ReadOptions()), model)
        marks.append(process_time())
    print(marks[0] - start, marks[1] - marks[0])


def main(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        empty, large = Path(scratch, "empty.json"), Path(scratch, "large.json")
        empty.write_text(tablemill.LabelModel().to_json())
        large.write_text(large_model(sorted(folder.iterdir())).to_json(), "utf-8")
        commands = [[sys.executable, "-m", __spec__.name, folder, model] for model in (empty, large)]
        rounds = [
            [run(c, capture_output=True, check=True).stdout.split() for c in commands] for _ in range(REPEATS)
        ]
    (start, usual), (large_start, slowed) = np.array(rounds, float).min(axis=0)
    print(f"{slowed / usual:.2f} times the CPU with no model, and {large_start - start:.1f} s more to start")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        time_one_pass(Path(sys.argv[1]), sys.argv[2])
    else:
        main(Path(sys.argv[1]))
