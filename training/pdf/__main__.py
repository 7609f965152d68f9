"""Rebuild the PDF reader's two networks: python -m training.pdf CORPUS [--leave-out NAMES]

Each learns from generated pages, then is tuned on those mixed with the corpus's real ones.
"""

from __future__ import annotations

import argparse
from collections.abc import Collection, Iterator
from pathlib import Path

from tablemill.readers.pages.model import network
from tablemill.readers.pages.model.network import Weights
from tablemill.readers.pages.tables import cuts, regions
from training.pdf import fit
from training.pdf.corpus import document_examples
from training.pdf.examples import Example, Examples, generated

PDF_SETS = ("pdf-icdar", "pdf-journals", "pdf-latex", "pdf-office")
OUTPUTS = {"regions": regions.OUTPUTS, "cells": cuts.OUTPUTS}

PAGES = 48_000
STEPS, RATE = {"regions": 24_000, "cells": 26_000}, 4e-3
TUNING_STEPS, TUNING_RATE = 1000, 8e-4
SHARES = 0.72, 0.2, 0.08  # in tuning: of generated pages, real ones, and real ones degraded


def real_examples(corpus: Path, left_out: Collection[str]) -> Iterator[tuple[Examples, Examples]]:
    for folder in (corpus / name for name in PDF_SETS):
        for path in sorted((folder / "input").iterdir()):
            if path.name not in left_out:
                yield document_examples(path, folder / "gold" / f"{path.name}.json")


def trained(name: str, made: list[Example]) -> Weights:
    return fit.fit(fit.initial(OUTPUTS[name]), [(made, 1)], STEPS[name], RATE)


def tuned(name: str, start: Weights, made: list[Example], real: list[tuple[Examples, Examples]]) -> Weights:
    plain, degraded = (
        [one for each in kind for one in getattr(each, name)] for kind in zip(*real, strict=True)
    )
    return fit.fit(start, list(zip((made, plain, degraded), SHARES, strict=True)), TUNING_STEPS, TUNING_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--leave-out", type=Path, help="a list of file names, one a line, to keep for testing"
    )
    arguments = parser.parse_args()
    left_out = arguments.leave_out.read_text().splitlines() if arguments.leave_out else []
    made, real = generated(range(PAGES)), list(real_examples(arguments.corpus, set(left_out)))
    for name, examples in made._asdict().items():
        fit.save(tuned(name, trained(name, examples), examples, real), network.MODELS / f"{name}.npz")


if __name__ == "__main__":
    main()
