"""Tengli, Yang and Ma's two experiments, on one publisher's tables of labels-troy.

    python -m benchmarks.paper CORPUS [--site SITE] [--plot FILE.png]

The head and stub trees are trained afresh without labels-troy, and no example is ever scored.
"""

from __future__ import annotations

import argparse
import json
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from tablemill import LabelModel
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.core.trees import Trees
from tablemill.evaluation import Score, baseline_cells, score
from tablemill.labels.examples import MarkedTable, find_examples, mark, marks_of
from tablemill.labels.learn import learn_from
from tablemill.readers import read
from tablemill.structure.cuts import Cutters
from tablemill.tables import build_tables
from training.structure import SOURCES, questions, train

DRAWS = 10
MOST_EXAMPLES = 10
SHARE_OF_LABELS_REMOVED = 0.2


class Document(NamedTuple):
    reading: Reading
    marked: MarkedTable


def documents_of(folder: Path, site: str) -> list[Document]:
    return [
        Document(read(Source(path.read_bytes()), ReadOptions()), replace(tables[0], table_type=site))
        for path, tables in find_examples(folder)
        if (marks := marks_of(path)) and json.loads(marks.read_bytes())["site"] == site
    ]


def scored(documents: list[Document], model: LabelModel, cutters: Cutters, baseline: bool = False) -> Score:
    total = Score()
    for reading, marked in documents:
        tables = build_tables(reading, model, cutters)
        cells = [cell for t in tables for cell in (baseline_cells(t) if baseline else mark(t).data_cells)]
        total += score(marked.data_cells, cells)
    return total


def learnt(examples: list[Document], random: Random, removed: float) -> LabelModel:
    model = learn_from([], [example.marked for example in examples], fewest_tables=1).model
    kept = [label for label in model.labels if random.random() >= removed]
    known = {text for label in kept for text in label.variants}
    outlines = [replace(o, paths=tuple(filter(known.issuperset, o.paths))) for o in model.outlines]
    return LabelModel(kept, outlines=outlines)


def plot(curve: list[float], baseline: float, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(range(len(curve)), curve, marker="o", label="Cues and learnt labels")
    axes.axhline(baseline, color="grey", linestyle="--", label="First row and column")
    axes.set(xlabel="Marked examples", ylabel="F1 by data cell", ylim=(0, 1), xticks=range(len(curve)))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--site", default="statcan.gc.ca")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    others = (source(args.corpus / name) for name, source in SOURCES.items() if name != "labels-troy")
    cutters = Cutters(*map(Trees.from_json, train([q for examples in others for q in questions(examples)])))
    documents = documents_of(args.corpus / "labels-troy", args.site)

    random = Random(0)
    draws = [random.sample(documents, len(documents)) for _ in range(DRAWS)]
    splits = [(draw[:MOST_EXAMPLES], draw[MOST_EXAMPLES:]) for draw in draws]
    methods = {
        "Baseline": [scored(rest, LabelModel(), cutters, baseline=True) for _, rest in splits],
        "Cues alone": [scored(rest, LabelModel(), cutters) for _, rest in splits],
        "Cues and learnt labels": [scored(rest, learnt(first, random, 0), cutters) for first, rest in splits],
    }
    print(f"{len(documents)} tables of {args.site}; means of {DRAWS} draws of {MOST_EXAMPLES} examples")
    for name, scores in methods.items():
        figures = (
            f"{key} {fmean(getattr(s, key) for s in scores):.3f}" for key in ("precision", "recall", "f1")
        )
        print(f"{name:24}", *figures)
    curve = [
        fmean(
            scored(rest, learnt(first[:count], random, SHARE_OF_LABELS_REMOVED), cutters).f1
            for first, rest in splits
        )
        for count in range(MOST_EXAMPLES + 1)
    ]
    print("F1 by number of examples:", *(f"{count}: {f1:.3f}" for count, f1 in enumerate(curve)))
    if args.plot:
        plot(curve, fmean(s.f1 for s in methods["Baseline"]), args.plot)


if __name__ == "__main__":
    main()
