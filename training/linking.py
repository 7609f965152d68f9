"""Rebuild the trees that score links, and print their figures, cross-validated by organisation.

python -m training.linking FOLDER

FOLDER has register.csv (`name`) and gold.csv (`name,match`, with no match for a body outside the register).
"""

from __future__ import annotations

import csv
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from tablemill.core.trees import Trees
from tablemill.linking import MIN_SCORE, MODEL_PATH, Link, Linker
from tablemill.linking.evidence import FEATURES, weigh
from tablemill.linking.register import Register
from tablemill.linking.words import parse
from training import trees

FOLDS = 5
THINNED_WEIGHT = 0.3
SMALL_REGISTERS = 50
PADDED_SIZES = (30_000, 400_000)
PADDED_WEIGHT = 0.5


class Example(NamedTuple):
    name: str
    features: list[float]
    is_right: bool
    weight: float


def fold_of(name: str, match: str) -> int:
    return crc32((match or name[:8]).encode()) % FOLDS


def examples_of(gold: dict[str, str], entries: list[str]) -> list[Example]:
    """Besides the register as it is, others teach what it cannot: one that lacks the name's entry, one so
    small that every word looks rare, and one so large that something always looks alike."""
    examples = list(_examples(gold, entries, 1))
    for fold in range(FOLDS):
        orphans = {name: match for name, match in gold.items() if match and fold_of(name, match) == fold}
        examples += _examples(orphans, [e for e in entries if fold_of(e, e) != fold], THINNED_WEIGHT)
    for start in range(SMALL_REGISTERS):
        few = entries[start::SMALL_REGISTERS]
        outsiders = list(gold)[start::SMALL_REGISTERS]
        asked = {name: match for name, match in gold.items() if match in few or name in outsiders}
        examples += _examples(asked, few, THINNED_WEIGHT)
    for size in PADDED_SIZES:
        examples += _examples(gold, entries + _invented(entries, size), PADDED_WEIGHT)
    return examples


def _examples(gold: dict[str, str], entries: list[str], weight: float) -> Iterator[Example]:
    register = Register(entries)
    for name, match in gold.items():
        for candidate in weigh(parse(name), register):
            yield Example(name, candidate.features, entries[candidate.entry] == match, weight)


def _invented(entries: list[str], count: int) -> list[str]:
    """Names from the register's own words, half of them led by a coined one."""
    chance = random.Random(0)
    words = [word for entry in entries for word in parse(entry).words]
    distinct = sorted(set(words))

    def lead() -> str:
        first, second = chance.choices(distinct, k=2)
        return first if chance.random() < 0.5 else first[:3] + second[-4:]

    return [" ".join([lead(), *chance.choices(words, k=chance.randint(1, 3)), "ltd"]) for _ in range(count)]


def fit(examples: list[Example]) -> trees.Json:
    _, features, truth, weights = zip(*examples, strict=True)
    settings = {"monotone_constraints": list(FEATURES.values()), "learning_rate": 0.06, "lambda_l2": 5}
    return trees.fit(list(FEATURES), features, truth, list(weights), trees=150, depth=4, **settings)


def cross_validate(gold: dict[str, str], entries: list[str], examples: list[Example]) -> list[Link]:
    links: list[Link] = []
    for fold in range(FOLDS):
        held = {name: match for name, match in gold.items() if fold_of(name, match) == fold}
        model = fit([example for example in examples if example.name not in held])
        links += Linker(entries, trees=Trees.from_json(model)).link(held, min_score=0)
    return links


def report(links: list[Link], gold: dict[str, str]) -> None:
    wanted = sum(bool(gold[link.name]) for link in links)
    for least in sorted({0.3, 0.5, MIN_SCORE, 0.7, 0.8, 0.9}):
        made = [link for link in links if link.match and link.score >= least]
        right = sum(link.match == gold[link.name] for link in made)
        print(f"score {least} or more: precision {right / len(made):.3f}, recall {right / wanted:.3f}")


def load(folder: Path) -> tuple[dict[str, str], list[str]]:
    gold, register = (
        list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))
        for name in ("gold.csv", "register.csv")
    )
    return {row["name"]: row["match"] for row in gold}, [row["name"] for row in register]


if __name__ == "__main__":
    gold, entries = load(Path(sys.argv[1]))
    examples = examples_of(gold, entries)
    report(cross_validate(gold, entries, examples), gold)
    trees.save(fit(examples), MODEL_PATH)
