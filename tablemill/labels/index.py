"""Look-ups into a model's labels, whose cost does not grow with the size of the model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import sqrt

from tablemill.labels.label import Label
from tablemill.labels.outlines import Outline, Outlines
from tablemill.labels.similarity import FIRM, Wording, own_words, similarity, synonyms, wording
from tablemill.labels.wording import same_word, spelling_key, words_of

Match = tuple[float, Label]

COSINE_OF_A_LABEL = 0.45  # Tengli, Yang and Ma's
# A common word is in thousands of variants. The shortest are nearest to it; the rest have rarer words too.
MOST_VARIANTS_A_WORD = 32
LONGEST_LABEL = 300  # characters
MOST_TYPES_TRIED = 4  # near matches are costly, so a table is compared closely with only so many types
SMALL_MODEL = 500  # labels


class Names:
    """The labels of one table type in one direction."""

    def __init__(self, labels: list[Label]) -> None:
        self.labels = labels
        self.matches = lru_cache(maxsize=2**12)(self._matches)
        self._known_like = lru_cache(maxsize=2**12)(self._find_known_like)

    @cached_property
    def _variants(self) -> dict[str, list[tuple[Wording, frozenset[str], Label]]]:
        """By each word and spelling key that leads to them."""
        found = defaultdict(list)
        for label in self.labels:
            variants = list(dict.fromkeys(map(wording, label.spellings)))
            own = frozenset(word for variant in variants for word in own_words(variant))
            for variant in variants:
                for word in {variant.key, variant.core_key, *variant.words}:
                    found[word].append((variant, own, label))
        return {
            word: sorted(held, key=lambda entry: len(entry[0].words))[:MOST_VARIANTS_A_WORD]
            for word, held in found.items()
        }

    @cached_property
    def _words_by_initial(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for label in self.labels:
            for word in {word for spelling in label.spellings for word in words_of(spelling)}:
                found[word[0]].add(word)
        return found

    def _find_known_like(self, word: str) -> list[str]:
        return [
            *synonyms(word),
            *(known for known in self._words_by_initial.get(word[0], ()) if same_word(word, known)),
        ]

    def _matches(self, text: str) -> list[Match]:
        """Every name that the text could take, the best first."""
        if len(text) > LONGEST_LABEL:
            return []
        label = wording(text)
        leads = {
            label.key,
            label.core_key,
            *(known for word in label.words for known in self._known_like(word)),
        }
        best: dict[Label, float] = {}
        for variant, own, name in {entry for lead in leads for entry in self._variants.get(lead, ())}:
            best[name] = max(best.get(name, 0.0), similarity(label, variant, own))
        found = [(round(score, 3), name) for name, score in best.items() if score > 0]
        return sorted(found, key=lambda match: (-match[0], match[1].canonical))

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
        for terms in dict.fromkeys(_terms(text) for label in self.labels for text in label.spellings):
            for term in terms:
                found[term].append(terms)
        return {term: sorted(held, key=len)[:MOST_VARIANTS_A_WORD] for term, held in found.items()}


class Index:
    def __init__(self, labels: list[Label], outlines: list[Outline]) -> None:
        self.labels = labels
        self.parents = Outlines(outlines).parents
        self._by_key: dict[tuple[str, str], list[Label]] = defaultdict(list)
        grouped = defaultdict(list)
        for label in labels:
            grouped[label.table_type, label.direction].append(label)
            for key in set(map(spelling_key, label.spellings)):
                self._by_key[label.direction, key].append(label)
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
            matches = (names.matches(text) for names in self._with_sections)
            axes = {found[0][1].axis for found in matches if found and found[0][0] >= FIRM}
        return axes.pop() if len(axes) == 1 else None

    @cached_property
    def _with_sections(self) -> list[Names]:
        typed = [names for (table_type, _), names in self.names.items() if table_type]
        return [names for names in typed if any(label.axis == "section" for label in names.labels)][
            :MOST_TYPES_TRIED
        ]

    def likely_types(self, labels: Iterable[tuple[str, str]], fewest: int) -> list[str]:
        """The types worth a close look, for labels given by direction and text.

        Of a large model, those are the few with most exact matches, and `fewest` at least.
        """
        if len(self.table_types) <= MOST_TYPES_TRIED and len(self.labels) <= SMALL_MODEL:
            return self.table_types
        hits = Counter(
            [label.table_type for direction, text in labels for label in self.exact(direction, text)]
        )
        ranked = sorted(
            (-count, table_type) for table_type, count in hits.items() if table_type and count >= fewest
        )
        return [table_type for _, table_type in ranked[:MOST_TYPES_TRIED]]

    def holds_labels(self, direction: str, texts: list[str]) -> bool:
        """Whether half of a line's cells, and two at least, resemble the labels of one table type."""
        if direction not in self.directions:
            return False
        cells = set(texts) - {""}
        types = ["", *self.likely_types(((direction, text) for text in cells), fewest=1)]
        candidates = (names for table_type in types if (names := self.names.get((table_type, direction))))
        return any(sum(map(names.resembles, cells)) >= max(2, len(cells) / 2) for names in candidates)


def _terms(text: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, words_of(text)))
