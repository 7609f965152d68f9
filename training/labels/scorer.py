"""Rebuild the trees that match labels by meaning, and print their figures.

    python -m training.labels.scorer CORPUS

CORPUS has the sets statements, spend, train-hitab and labels-troy.
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from zlib import crc32

from tablemill.core.trees import Trees
from tablemill.labels.naming import spelt_matches
from tablemill.labels.scorer import FEATURES, SCORER_PATH, match_by_meaning, weigh
from training import trees
from training.labels.tasks import Task, invented, peers, real

FOLDS = 4
WEIGHTS = {"invented": 0.5, "peers": 0.4}  # each invented pair is drawn many times
# The way in which a feature may move the score, which keeps the trees sensible in unfamiliar fields.
RAISING = """nearness cosine cosine_in_section label_covered variant_covered variant_covered_in_section
    label_covered_by_name subject_covered variant_subject_covered first_word_covered lead_over_names
    lead_in_section section_covered_by_name lead_over_labels values_agree total_agrees in_order is_only_gap
    subjects_agree section_subject_agrees either_subject_agrees"""
LOWERING = """worst_added added_of_another_name added_negation worst_missing swaps_a_peer
    section_has_an_opposite swaps_a_word adds_a_conjunct drops_a_conjunct adds_other adds_total
    lacks_total nearest_other_name nearest_taken_name is_section
    holds_figures is_about_another_thing swaps_one_word"""

Example = tuple[Task, list[float], bool]


def tasks_of(corpus: Path) -> list[Task]:
    random = Random(0)
    return [
        *invented(random),
        *(task for name in ("statements", "spend") for task in real(corpus / name, random)),
        *(task for name in ("train-hitab", "labels-troy") for task in peers(corpus / name, random)),
    ]


def examples_of(tasks: list[Task]) -> list[Example]:
    return [
        (task, pair.features, task.names.labels[pair.name].canonical == task.truth[pair.entry])
        for task in tasks
        for pair in weigh(task.entries, spelt_matches(task.entries, task.names), task.names)
        if pair.entry in task.truth
    ]


def fit(examples: list[Example]) -> trees.Json:
    tasks, features, truth = zip(*examples, strict=True)
    signs = [(name in RAISING.split()) - (name in LOWERING.split()) for name in FEATURES]
    weights = [WEIGHTS.get(task.source, 1.0) for task in tasks]
    settings = {
        "monotone_constraints": signs,
        "learning_rate": 0.04,
        "lambda_l2": 10,
        "feature_fraction": 0.3,
        "bagging_fraction": 0.7,
        "bagging_freq": 1,
    }
    return trees.fit(FEATURES, features, truth, weights, trees=400, depth=4, **settings)


def tally(tasks: Iterable[Task], scorer: Trees | None = None) -> Counter[str]:
    """Counts of the names that were wanted, given and right; and of those given by meaning."""
    counts: Counter[str] = Counter()
    for task in tasks:
        spelt = spelt_matches(task.entries, task.names)
        meant = match_by_meaning(task.entries, spelt, task.names, scorer)
        for place, wanted in task.truth.items():
            match = spelt[place] or meant.get(place)
            is_right = bool(match and match[1].canonical == wanted)
            counts.update(labels=1, wanted=bool(wanted), given=bool(match), right=is_right)
            counts.update(meant=place in meant, meant_right=place in meant and is_right)
    return counts


def described(counts: Counter[str]) -> str:
    if not counts["wanted"]:
        return f"{counts['meant']} of {counts['labels']} wrongly named by meaning"
    right, given, wanted = counts["right"], counts["given"], counts["wanted"]
    by_spelling = 2 * (right - counts["meant_right"]) / (given - counts["meant"] + wanted)
    return (
        f"precision {right / given:.3f}, recall {right / wanted:.3f}, F1 {2 * right / (given + wanted):.3f}"
        f" (by spelling {by_spelling:.3f}; {counts['meant_right']} of {counts['meant']} others right)"
    )


def report(tasks: list[Task], examples: list[Example]) -> None:
    def fold_of(task: Task) -> int:
        return crc32(task.publisher.encode()) % FOLDS

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for fold in range(FOLDS):
        scorer = Trees.from_json(fit([example for example in examples if fold_of(example[0]) != fold]))
        for task in (task for task in tasks if fold_of(task) == fold):
            counts[task.source].update(tally([task], scorer))
    for source, held in counts.items():
        print(f"{source}, by publisher: {described(held)}")
    scorer = Trees.from_json(fit([e for e in examples if not e[0].source.startswith("statements")]))
    unseen = tally((task for task in tasks if task.source == "statements"), scorer)
    print(f"statements, having seen none: {described(unseen)}")


if __name__ == "__main__":
    tasks = tasks_of(Path(sys.argv[1]))
    examples = examples_of(tasks)
    report(tasks, examples)
    trees.save(fit(examples), SCORER_PATH)
