"""Rebuild the trees that find a table's head and stub.

python -m training.structure CORPUS             train on everything, and ship the trees
python -m training.structure CORPUS --judge DIR score each set by trees that never saw its documents
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.judging import Judge
from tablemill.core.reading import ReadOptions, Source
from tablemill.core.trees import Trees
from tablemill.labels import LabelModel
from tablemill.readers import read
from tablemill.structure.cuts import HEAD_TREES, STUB_TREES, Cutters, find_cuts
from tablemill.structure.features import FEATURES, STUB_FEATURES, head_features, stub_features
from tablemill.structure.layout import lay_out
from tablemill.structure.samples import Floats
from tablemill.tables import build_tables
from training import trees
from training.structure_examples import (
    Example,
    from_data_cells,
    from_headings,
    from_labels,
    from_markup,
)
from training.structure_variations import variations

SOURCES: dict[str, Callable[[Path], Iterable[Example]]] = {
    "train-hitab": from_data_cells,
    "train-imtqa": from_data_cells,
    "labels-hitab": from_data_cells,
    "labels-imtqa": from_data_cells,
    "labels-troy": from_data_cells,
    "labels-census": from_data_cells,
    "labels-authored": from_data_cells,
    "web-wiki": from_markup,
    "web-detect": from_labels,
    "spend": from_headings,
}
FOLDS = 5


class Question(NamedTuple):
    """The features of each cut that one table offers, and the right one."""

    is_stub: bool
    features: Floats
    answer: int
    weight: float
    fold: int


def fold_of(document: str) -> int:
    """By the name's stem, so that a table's twins in other formats share its fold.

    Pages named `site_page` or `source__site__page` go by their site.
    """
    parts = Path(document).stem.split("__")
    site = parts[-2] if len(parts) > 1 else parts[0]
    return crc32((site.partition("_")[0] if "-" in site.partition("_")[0] else site).encode()) % FOLDS


def questions(examples: Iterable[Example]) -> list[Question]:
    random = Random(0)
    asked = []
    for example in (varied for original in examples for varied in variations(original, random)):
        layout = lay_out(example.grid)
        about = example.weight, fold_of(example.document)
        (features,) = head_features([layout])
        if layout.top == 0 and example.head < len(features):
            asked.append(Question(False, features, example.head, *about))
            if example.stub is not None:
                (features,) = stub_features([layout], [example.head])
                asked.append(Question(True, features, example.stub, *about))
    return asked


def fit(names: tuple[str, ...], asked: list[Question]) -> trees.Json:
    return trees.fit(
        names,
        np.vstack([question.features for question in asked]),
        np.concatenate([np.arange(len(question.features)) == question.answer for question in asked]),
        np.concatenate([np.full(len(question.features), question.weight) for question in asked]),
        trees=120,
        depth=5,
        learning_rate=0.15,
        feature_fraction=0.4,
        lambda_l2=3,
        max_bin=31,
        min_sum_hessian_in_leaf=1,
    )


def train(asked: list[Question]) -> tuple[trees.Json, trees.Json]:
    return fit(FEATURES, [q for q in asked if not q.is_stub]), fit(
        STUB_FEATURES, [q for q in asked if q.is_stub]
    )


def cross_validate(
    corpus: Path, examples: dict[str, list[Example]], asked: list[Question], judge: Judge
) -> None:
    cutters = [
        Cutters(*map(Trees.from_json, train([q for q in asked if q.fold != fold]))) for fold in range(FOLDS)
    ]
    model = LabelModel()
    for folder in sorted(corpus.glob("labels-*")):
        found = {
            path.name: build_tables(
                read(Source(path.read_bytes()), ReadOptions()), model, cutters[fold_of(path.name)]
            )
            for path in sorted(folder.glob("input/*"))
        }
        print(f"  {folder.name:22}{json.dumps(judge.score(folder, found))}")
    for name in ("web-detect", "web-wiki"):
        cuts = [
            (e, find_cuts([lay_out(e.grid)], model, cutters[fold_of(e.document)])[0]) for e in examples[name]
        ]
        heads = np.mean([e.head == cut.body for e, cut in cuts])
        stubs = np.mean([e.stub == cut.stub for e, cut in cuts if e.stub is not None])
        print(f"  {name:22}{len(cuts)} tables, head right in {heads:.3f}, stub in {stubs:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--judge", type=Path)
    args = parser.parse_args()
    examples = {name: list(source(args.corpus / name)) for name, source in SOURCES.items()}
    asked = [question for held in examples.values() for question in questions(held)]
    if args.judge:
        cross_validate(args.corpus, examples, asked, Judge(args.judge))
    else:
        for model, path in zip(train(asked), (HEAD_TREES, STUB_TREES), strict=True):
            trees.save(model, path)


if __name__ == "__main__":
    main()
