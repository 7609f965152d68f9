"""Rebuild the word vectors and word relations: python -m training.labels.lexicon WORDNET_FOLDER

The folder has WordNet 3.0's index.* and data.* files, as Debian's wordnet-base puts in /usr/share/wordnet.
Each word's vector is what all-MiniLM-L6-v2 gives for the word alone. It takes about five minutes.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spellchecker import SpellChecker

from tablemill.labels.lexicon import LEXICON_PATH

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 96
LENGTH = 24  # of a vector of whole numbers: each then takes about three bits
COMMON_SENSES = 3  # of each part of speech; rarer ones make synonyms of almost any two words
PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}

Sense = tuple[str, str]  # part of speech, and offset


class Synset(NamedTuple):
    words: list[str]
    proper: list[str]  # those written with a capital
    pointers: list[tuple[str, Sense, int, int]]  # symbol, target, and the words joined (from 1; 0 for all)


class Encoder:
    def __init__(self) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")).compile()
        self._session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))

    def encode(self, texts: list[str]) -> np.ndarray:
        tokens = [list(filter(None, self.tokenizer.encode(text).ids)) for text in texts]
        vectors = np.zeros((len(texts), 384), np.float32)
        for length in set(map(len, tokens)):
            alike = [i for i, ids in enumerate(tokens) if len(ids) == length]
            for batch in np.array_split(alike, len(alike) // 256 + 1):
                ids = np.array([tokens[i] for i in batch])
                given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
                vectors[batch] = self._session.run(None, given)[0].sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def reduced(vectors: np.ndarray) -> np.ndarray:
    """The principal components, as small whole numbers, whose sums and products are exact on any machine."""
    centred = vectors - vectors.mean(axis=0)
    _, axes = np.linalg.eigh(np.cov(centred.T))
    short = centred @ axes[:, -DIMENSIONS:]
    return np.round(LENGTH * short / np.linalg.norm(short, axis=1, keepdims=True)).astype(np.int8)


def read_wordnet(folder: Path) -> tuple[dict[str, list[Sense]], dict[Sense, Synset]]:
    senses, synsets = defaultdict(list), {}
    for part in dict.fromkeys(PARTS.values()):
        for fields in _records(folder / f"index.{part}"):
            senses[fields[0]] += [(part, offset) for offset in fields[-int(fields[2]) :][:COMMON_SENSES]]
        for fields in _records(folder / f"data.{part}"):
            end = 4 + 2 * int(fields[3], 16)
            pointers = [fields[i : i + 4] for i in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
            synsets[part, fields[0]] = Synset(
                [word.lower().partition("(")[0] for word in fields[4:end:2]],
                [word.lower() for word in fields[4:end:2] if word.istitle()],
                [(s, (PARTS[p], at), int(ends[:2], 16), int(ends[2:], 16)) for s, at, p, ends in pointers],
            )
    return senses, synsets


def _records(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def relations(words: list[str], senses: dict[str, list[Sense]], synsets: dict[Sense, Synset]) -> dict:
    """Three lists of numbers for each word, stored end to end with their lengths."""
    sense_numbers = {sense: number for number, sense in enumerate(synsets)}
    word_numbers = {word: number for number, word in enumerate(words)}
    found: dict[str, list[list[int]]] = {"senses": [], "kinds": [], "opposites": []}
    for word in words:
        own = senses.get(word, [])
        pointers = [
            (symbol, target, synsets[target].words[to - 1])
            for sense in own
            for symbol, target, source, to in synsets[sense].pointers
            if not source or synsets[sense].words[source - 1] == word
        ]
        derived = [target for symbol, target, _ in pointers if symbol in ("+", "\\")]
        kinds = [target for symbol, target, _ in pointers if symbol in ("@", "@i") and target[0] == "noun"]
        opposites = {other for symbol, _, other in pointers if symbol == "!"} & word_numbers.keys()
        found["senses"].append(sorted({sense_numbers[sense] for sense in own + derived}))
        found["kinds"].append(sorted({sense_numbers[sense] for sense in kinds}))
        found["opposites"].append(sorted(map(word_numbers.__getitem__, opposites)))
    arrays = {name: np.array([n for held in lists for n in held], np.int32) for name, lists in found.items()}
    return arrays | {
        f"{name}_counts": np.array(list(map(len, held)), np.uint8) for name, held in found.items()
    }


def save(words: list[str], vectors: np.ndarray, wordnet: tuple) -> None:
    spelt = np.frombuffer(" ".join(words).encode(), np.uint8)
    senses, synsets = wordnet
    proper = [word in senses and all(word in synsets[s].proper for s in senses[word]) for word in words]
    np.savez_compressed(
        LEXICON_PATH, words=spelt, proper=proper, vectors=reduced(vectors), **relations(words, *wordnet)
    )


if __name__ == "__main__":
    wordnet, encoder = read_wordnet(Path(sys.argv[1])), Encoder()
    in_use = wordnet[0].keys() & SpellChecker(language="en").word_frequency.dictionary.keys()
    words = sorted(filter(re.compile("[a-z]{2,}").fullmatch, in_use | set(encoder.tokenizer.get_vocab())))
    save(words, encoder.encode(words), wordnet)
