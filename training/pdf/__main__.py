"""Rebuild the PDF reader's two networks: python -m training.pdf CORPUS [--judge FOLDER]

Each learns from generated pages, then is tuned on those mixed with the corpus's real ones. With the folder of
the corpus's judge, it also prints figures for documents that the networks did not see.
"""

from __future__ import annotations

import argparse
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from unittest.mock import patch

import tablemill
from benchmarks.judging import Judge
from tablemill.readers.pages.model import network
from tablemill.readers.pages.model.network import Weights
from tablemill.readers.pages.tables import cuts, regions
from training.pdf import fit
from training.pdf.contents import real_grids
from training.pdf.corpus import document_examples
from training.pdf.examples import Examples, generated

PDF_SETS = ("pdf-icdar", "pdf-journals", "pdf-latex")
TABLE_SETS = ("web-wiki", "web-detect", "labels-authored", "labels-troy", "labels-hitab")
OUTPUTS = {"regions": regions.OUTPUTS, "cells": cuts.OUTPUTS}

PAGES = 13_000
STEPS, RATE = 8000, 5e-3
TUNING_STEPS, TUNING_RATE = 700, 8e-4
REAL_SHARE = 0.2
FOLDS = 3

Networks = Mapping[str, Weights]


def trained(made: Examples) -> Networks:
    return {
        name: fit.fit(fit.initial(count), [(getattr(made, name), 1)], STEPS, RATE)
        for name, count in OUTPUTS.items()
    }


def tuned(networks: Networks, made: Examples, real: Iterable[Examples]) -> Networks:
    real, result = list(real), {}
    for name, weights in networks.items():
        own = [example for document in real for example in getattr(document, name)]
        sets = [(getattr(made, name), 1 - REAL_SHARE), (own, REAL_SHARE)]
        result[name] = fit.fit(weights, sets, TUNING_STEPS, TUNING_RATE)
    return result


def fold_of(path: Path) -> int:
    """The pages of one article are separate files, and stay together."""
    return zlib.crc32(path.stem.partition("-p")[0].encode()) % FOLDS


def print_figures(judge: Judge, title: str, networks_for: Mapping[Path, Networks]) -> None:
    found: dict[Path, dict[str, list[tablemill.Table]]] = {}
    for path, networks in networks_for.items():
        with patch.object(network, "load", networks.__getitem__):
            found.setdefault(path.parents[1], {})[path.name] = tablemill.extract(path)
    for folder, tables in found.items():
        print(title, folder.name, judge.score(folder, tables), flush=True)


def cross_validate(judge: Judge, base: Networks, made: Examples, real: Mapping[Path, Examples]) -> None:
    print_figures(judge, "generated pages only:", dict.fromkeys(real, base))
    folds = [
        tuned(base, made, (e for path, e in real.items() if fold_of(path) != fold)) for fold in range(FOLDS)
    ]
    print_figures(judge, "cross-validated:", {path: folds[fold_of(path)] for path in real})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--judge", type=Path)
    arguments = parser.parse_args()
    made = generated(range(PAGES), list(real_grids([arguments.corpus / name for name in TABLE_SETS])))
    real = {
        path: document_examples(path, arguments.corpus / name / "gold" / f"{path.name}.json")
        for name in PDF_SETS
        for path in sorted((arguments.corpus / name / "input").iterdir())
    }
    base = trained(made)
    if arguments.judge:
        cross_validate(Judge(arguments.judge), base, made, real)
    for name, weights in tuned(base, made, real.values()).items():
        fit.save(weights, network.MODELS / f"{name}.npz")


if __name__ == "__main__":
    main()
