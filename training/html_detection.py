"""Rebuild the detector of genuine web tables, and print its figures, cross-validated by site.

    python -m training.html_detection CORPUS_FOLDER

The labels are web-detect's and those of html_detection_labels.csv. Both are model-labelled, in one pass over
each table's first rows. Tables of the label sets are added as genuine, at a low weight, and those of
html_detection_layouts.html, which a model wrote, as kinds of layout that the corpus has few of.
"""

from __future__ import annotations

import csv
import hashlib
import html
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from tablemill.core.trees import Trees
from tablemill.readers.html import page
from tablemill.readers.html.detection import GENUINE, MODEL_PATH, candidates
from tablemill.readers.html.elements import find_tables
from tablemill.readers.html.features import FEATURES
from tablemill.text.decoding import decode
from training import trees

LABELS = Path(__file__).with_name("html_detection_labels.csv")
LAYOUTS = Path(__file__).with_name("html_detection_layouts.html")
BARE_SETS = ("train-hitab", "train-imtqa")
BARE_PAGES_PER_SET, BARE_WEIGHT = 600, 0.12
FOLDS, REPEATS = 10, 3

# The way in which a feature may move the score. With few examples, this keeps chance out of the trees.
RISING = (
    "number_share", "full_row_share", "full_rows", "rows", "plain_columns", "column_kind_likeness",
    "heading_share", "top_row_strong", "first_column_strong", "top_row_words", "value_numbers",
    "head_differs", "has_head", "usual_labels", "digit_share", "has_caption", "has_border", "named_as_data",
)  # fmt: skip
FALLING = (
    "link_share", "control_share", "nest_share", "linked_share", "sectioned_share", "first_column_bullets",
    "value_links", "counts_days", "named_as_layout", "max_length", "lines_per_cell", "inner_colons",
    "counts_lines",
)  # fmt: skip


class Example(NamedTuple):
    source: str  # which figure it counts towards
    site: str
    features: list[float] | None  # none for a table that is rejected for its shape
    genuine: bool
    where: str


def described(data: bytes) -> dict[int, list[float]]:
    tree = page.parse(decode(data, is_html=True))
    return candidates(find_tables(page.outline(tree, with_aria=False).tables))


def pages(corpus: Path) -> Iterator[tuple[str, str, str, bytes]]:
    """Each page's set, site, name and bytes."""
    for path in sorted(corpus.glob("web-detect/input/*")):
        yield "web-detect", path.name.split("__")[1], path.name, path.read_bytes()
    for path in sorted(corpus.glob("web-wiki/input/*")):
        yield "web-wiki", path.name, path.name, path.read_bytes()
    for path in sorted(corpus.glob("web-crawl/input/*")):
        with path.open("rb") as file, suppress(ArchiveLoadFailed):
            for record in ArchiveIterator(file, arc2warc=True):
                if record.rec_type == "response" and record.http_headers:
                    url = record.rec_headers["WARC-Target-URI"]
                    yield (
                        "web-crawl",
                        url.split("/")[2].removeprefix("www."),
                        url,
                        record.content_stream().read(),
                    )


def web_examples(corpus: Path) -> Iterator[Example]:
    added: dict[str, dict[int, bool]] = defaultdict(dict)
    for row in csv.DictReader(LABELS.read_text().splitlines()):
        added[row["page_sha256"]][int(row["table_index"])] = row["genuine"] == "1"
    for set_name, site, name, data in pages(corpus):
        own = added.pop(hashlib.sha256(data).hexdigest()[:12], {})
        labels = [(f"{set_name}, added labels", index, genuine) for index, genuine in own.items()]
        if set_name == "web-detect":
            gold = json.loads((corpus / set_name / "gold" / f"{name}.json").read_bytes())
            labels += [
                (set_name, t["index"], t["genuine"]) for t in gold["tables"] if t["genuine"] is not None
            ]
        features = described(data) if labels else {}
        for source, index, genuine in labels:
            yield Example(source, site, features.get(index), genuine, f"{name} {index}")


def bare_examples(corpus: Path) -> Iterator[Example]:
    """Genuine tables with no markup to tell by, and the same in other sizes and dress."""
    chance = random.Random(0)
    for set_name in BARE_SETS:
        for path in chance.sample(sorted(corpus.glob(f"{set_name}/input/*.html")), BARE_PAGES_PER_SET):
            rows = [[cell.text() for cell in row.iter()] for row in page.parse(path.read_text()).css("tr")]
            for features in described(redraw(rows, chance).encode()).values():
                yield Example("bare tables", path.name, features, True, path.name)


def redraw(rows: list[list[str]], chance: random.Random) -> str:
    dress = chance.choices(["plain", "body alone", "head", "links", "ranks"], [12, 1, 2, 2, 1])[0]
    cells = [[html.escape(text) for text in row] for row in rows]
    if dress == "body alone":
        cells = [row[1:] for row in cells[2:]]
    elif dress == "links":
        cells[1:] = [[f"<a href=x>{text}</a>" for text in row] for row in cells[1:]]
    elif dress == "ranks":
        cells = [[f"{rank}." if rank else "#", *row] for rank, row in enumerate(cells)]
    if chance.random() < 0.5:
        width = chance.randint(2, 4)
        cells = [row[:width] for row in cells[: chance.randint(2, 5)]]
    tags = ["<td>" if dress in ("plain", "body alone") else "<th>"] + ["<td>"] * len(cells)
    return "<table>" + "".join(f"<tr>{tag}{tag.join(row)}" for tag, row in zip(tags, cells, strict=False))


def written_examples() -> Iterator[Example]:
    for index, features in described(LAYOUTS.read_bytes()).items():
        yield Example("written layouts", f"layout {index}", features, False, f"{LAYOUTS.name} {index}")


def fit(examples: list[Example]) -> trees.Json:
    """A site with many tables, which are mostly alike, counts as the square root of their number."""
    usable = [example for example in examples if example.features]
    alike = Counter((example.site, example.genuine) for example in usable)
    source_weights = {"bare tables": BARE_WEIGHT, "web-wiki, added labels": 0.5}
    weights = [source_weights.get(e.source, 1) / alike[e.site, e.genuine] ** 0.5 for e in usable]
    return trees.fit(
        FEATURES,
        np.array([example.features for example in usable]),
        [example.genuine for example in usable],
        weights,
        trees=250,
        depth=4,
        learning_rate=0.13,
        min_data_in_leaf=8,
        feature_fraction=0.3,
        lambda_l2=1.0,
        extra_trees=True,
        monotone_constraints=[(name in RISING) - (name in FALLING) for name in FEATURES],
    )


def cross_validate(examples: list[Example], seed: int) -> np.ndarray:
    """Each example's probability, from a model that saw nothing of its site."""
    sites = sorted({example.site for example in examples})
    random.Random(seed).shuffle(sites)
    fold_of = {site: position % FOLDS for position, site in enumerate(sites)}
    scores = np.zeros(len(examples))
    for fold in range(FOLDS):
        model = Trees.from_json(fit([e for e in examples if fold_of[e.site] != fold]))
        held = [i for i, e in enumerate(examples) if fold_of[e.site] == fold and e.features]
        scores[held] = model.probability(np.array([examples[i].features for i in held]))
    return scores


def report(examples: list[Example], scores: np.ndarray) -> None:
    """`scores` has a row for each repeat of the cross-validation."""
    for source in sorted({example.source for example in examples if example.genuine}):
        chosen = [i for i, example in enumerate(examples) if example.source == source]
        truth, kept = np.array([examples[i].genuine for i in chosen]), scores[:, chosen] >= GENUINE
        right = (kept & truth).sum(axis=1)
        precision, recall = right / kept.sum(axis=1), right / truth.sum()
        f1 = 2 * precision * recall / (precision + recall)
        print(
            f"{source:26} {len(chosen):4} tables  precision {precision.mean():.3f}"
            f"  recall {recall.mean():.3f}  F1 {f1.mean():.3f} ({f1.min():.3f} to {f1.max():.3f})"
        )


def main(corpus: Path) -> None:
    examples = [*web_examples(corpus), *bare_examples(corpus), *written_examples()]
    report(examples, np.array([cross_validate(examples, seed) for seed in range(REPEATS)]))
    trees.save(fit(examples), MODEL_PATH)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
