"""Look-ups into a model's labels, whose cost does not grow with the size of the model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import sqrt

from tablemill.core.table import LabelPath
from tablemill.labels.label import LONGEST_LABEL, Label, split_path
from tablemill.labels.meaning import Meanings
from tablemill.labels.outlines import Outline, Outlines
from tablemill.labels.phrases import phrase
from tablemill.labels.rules import Name
from tablemill.labels.similarity import FIRM, Wording, content_words, core_of, similarity, wording
from tablemill.labels.wording import spelling_key, words_of

Match = tuple[float, Label]

COSINE_OF_A_LABEL = 0.45  # Tengli, Yang and Ma's
# A common word is in thousands of variants. The shortest are nearest to it; the rest have rarer words too.
MOST_VARIANTS_A_WORD = 32
MOST_TYPES_TRIED = 4  # near matches are costly, so a table is compared closely with only so many types


class Names:
    """The labels of one table type in one direction."""

    def __init__(self, labels: list[Label]) -> None:
        self.labels = labels
        self.numbers = {label: number for number, label in enumerate(labels)}
        self._spelt = lru_cache(maxsize=2**12)(self._find_spelt)

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings(self.labels)

    @cached_property
    def _variants(self) -> dict[str, list[tuple[Wording, list[Wording], Label]]]:
        """Each with the parents that it needs, by the spelling keys and initials that lead to it."""
        found = defaultdict(list)
        for label in self.labels:
            # The sign may be part of a label, as in "Age > 65".
            for path in dict.fromkeys(p for text in label.spellings for p in ((text,), split_path(text))):
                *parents, variant = map(wording, path)
                for lead in {lead for form in variant[:2] for lead in (form.key, form.initials)}:
                    found[lead].append((variant, parents, label))
        return found

    def matches(self, text: str, parents: LabelPath = ()) -> list[Match]:
        """Every name that the text is a spelling of, under those parents; the best first."""
        best: dict[Label, float] = {}
        for score, needed, label in self._spelt(text):
            if not needed or (score >= FIRM and _is_under(parents, needed)):
                # The longer path says more, so it outranks any spelling of a shorter one.
                best[label] = max(best.get(label, 0.0), len(needed) + score)
        return sorted(((s, label) for label, s in best.items()), key=lambda m: (-m[0], m[1].canonical))

    def _find_spelt(self, text: str) -> list[tuple[float, list[Wording], Label]]:
        if len(text) > LONGEST_LABEL:
            return []
        label = wording(text)
        leads = {lead for form in label if form.key for lead in (form.key, form.initials)}
        if label.core.words[-1:] == ("name",):
            leads.add("".join(label.core.words[:-1]))
        return [
            (score, parents, name)
            for lead in leads
            for variant, parents, name in self._variants.get(lead, ())
            if (score := similarity(label, variant))
            and (score > FIRM or not label.aside.key or not Name(name).contradicts(phrase(text)))
        ]

    def resembles(self, text: str) -> bool:
        """By the cosine between its vector of terms and a variant's."""
        terms = _terms(text[:LONGEST_LABEL])
        return any(
            len(terms & known) > COSINE_OF_A_LABEL * sqrt(len(terms) * len(known))
            for term in terms
            for known in self._term_vectors.get(term, ())
        )

    @cached_property
    def _term_vectors(self) -> dict[str, list[frozenset[str]]]:
        found = defaultdict(list)
        for terms in dict.fromkeys(_terms(text) for label in self.labels for text in label.last_labels):
            for term in terms:
                found[term].append(terms)
        return {term: sorted(held, key=len)[:MOST_VARIANTS_A_WORD] for term, held in found.items()}


def _is_under(parents: LabelPath, needed: list[Wording]) -> bool:
    """Other labels may stand between."""
    above = (wording(text[:LONGEST_LABEL]) for text in parents)
    return all(any(similarity(parent, wanted) >= FIRM for parent in above) for wanted in needed)


class Index:
    def __init__(self, labels: list[Label], outlines: Sequence[Outline] = ()) -> None:
        self.labels = labels
        self.parents = Outlines(outlines).parents
        self._by_key: dict[tuple[str, str], list[Label]] = defaultdict(list)
        self._by_sketch: dict[tuple[str, str], set[str]] = defaultdict(set)
        grouped = defaultdict(list)
        for label in labels:
            grouped[label.table_type, label.direction].append(label)
            texts = {*label.spellings, *label.last_labels}
            for key in set(map(spelling_key, texts)):
                self._by_key[label.direction, key].append(label)
            for text in texts if label.table_type else ():
                self._by_sketch[label.direction, _sketch(text)].add(label.table_type)
        self.names = {group: Names(held) for group, held in grouped.items()}
        self.table_types = sorted({table_type for table_type, _ in grouped} - {""})
        self.directions = {direction for _, direction in grouped}

    def exact(self, direction: str, text: str) -> list[Label]:
        """The labels, of any table type, that are spelt like this."""
        return self._by_key.get((direction, spelling_key(text)), []) if len(text) <= LONGEST_LABEL else []

    def axis_of(self, text: str) -> str | None:
        """Whether a row's label is known as a "section" or as a "row"."""
        axes = {label.axis for label in self.exact("row", text)}
        if not axes:
            matches = (self.names[t, "row"].matches(text) for t in self.likely_types([("row", text)]))
            axes = {found[0][1].axis for found in matches if found and found[0][0] >= FIRM}
        return axes.pop() if len(axes) == 1 else None

    def likely_types(self, labels: Iterable[tuple[str, str]]) -> dict[str, int]:
        """The few types worth a close look, for labels given by direction and text; and their near hits."""
        hits: Counter[str] = Counter()
        for direction, text in labels:
            if len(text) <= LONGEST_LABEL and (types := self._by_sketch.get((direction, _sketch(text)))):
                hits.update(types)
        return dict(sorted(hits.items(), key=lambda hit: (-hit[1], hit[0]))[:MOST_TYPES_TRIED])

    def holds_labels(self, direction: str, texts: list[str]) -> bool:
        """Whether half of a line's cells, and two at least, resemble the labels of one table type."""
        if direction not in self.directions:
            return False
        cells = set(texts) - {""}
        types = ["", *self.likely_types((direction, text) for text in cells)]
        candidates = (names for table_type in types if (names := self.names.get((table_type, direction))))
        return any(sum(map(names.resembles, cells)) >= max(2, len(cells) / 2) for names in candidates)


@lru_cache(maxsize=2**16)
def _sketch(text: str) -> str:
    """How its words begin, in any order: cheap, and the same for nearly all respellings."""
    return " ".join(sorted([word[:3] for word in content_words(core_of(text))])) or text


def _terms(text: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, words_of(text)))
