"""Fit a network with JAX, through the same `forward` that the reader runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tablemill.readers.pages.model.graph import FEATURES, GROUPS
from tablemill.readers.pages.model.network import MESSAGE, SUMMARY, Weights, forward
from training.pdf.examples import UNKNOWN, Example

STATE, HIDDEN, ROUNDS = 48, 48, 4
BATCH = 2048  # phrases
DROPOUT = 0.04  # of features, so that no single cue of the generated pages is trusted
SMALL_TABLE = 60  # phrases; those of larger examples weigh less, as they mostly repeat each other
WAITING = 100  # examples that a batch is filled from
INNER = "in", "mix", "update"

Sets = Sequence[tuple[Sequence[Example], float]]  # each with its share


def initial(outputs: int) -> Weights:
    rng = np.random.default_rng(0)
    context = STATE + 4 * MESSAGE + GROUPS * SUMMARY

    def noise(*shape: int, gain: float = 1.0) -> np.ndarray:
        return (rng.normal(size=shape) * gain / np.sqrt(shape[-2])).astype(np.float32)

    return {
        "in": noise(len(FEATURES), STATE),
        "in_bias": np.zeros(STATE, np.float32),
        "mix": noise(ROUNDS, context, HIDDEN),
        "mix_bias": np.zeros((ROUNDS, HIDDEN), np.float32),
        "update": noise(ROUNDS, HIDDEN, STATE, gain=0.4),
        "out": noise(STATE, outputs, gain=0.3),
        "out_bias": np.zeros(outputs, np.float32),
    }


def _packs(sets: Sets, rng: np.random.Generator) -> Iterator[list[Example]]:
    """Examples drawn from each set by its share. One that does not fit in a batch waits for the next."""
    shares = np.array([share for _, share in sets]) / sum(share for _, share in sets)
    waiting: list[Example] = []
    while True:
        for which in rng.choice(len(sets), WAITING - len(waiting), p=shares):
            waiting.append(sets[which][0][rng.integers(len(sets[which][0]))])
        pack, rest, room = [], [], BATCH - 1
        for example in waiting:
            fits = len(example.features) <= room
            (pack if fits else rest).append(example)
            room -= fits * len(example.features)
        waiting = rest
        yield pack


def _batches(sets: Sets, rng: np.random.Generator) -> Iterator[tuple]:
    """Examples laid side by side as one graph of a fixed size."""
    outputs = sets[0][0][0].answers.shape[1]
    for pack in _packs(sets, rng):
        features = np.zeros((BATCH, len(FEATURES)), np.float32)
        neighbours, groups = (
            np.full((BATCH, 4), -1, np.int32),
            np.full((BATCH, GROUPS), GROUPS * BATCH - 1, np.int32),
        )
        answers, weights = np.full((BATCH, outputs), UNKNOWN, np.int8), np.zeros((BATCH, 1), np.float32)
        at = 0
        for example in pack:
            size = len(example.features)
            here = slice(at, at + size)
            features[here], answers[here] = example.features, example.answers
            neighbours[here] = np.where(example.neighbours < 0, -1, example.neighbours + at)
            groups[here] = example.groups + at + np.arange(GROUPS) * BATCH
            weights[here] = min(1.0, (SMALL_TABLE / size) ** 0.5)
            at += size
        features *= (rng.integers(0, 256, features.shape, np.uint8) >= 256 * DROPOUT) / np.float32(
            1 - DROPOUT
        )
        yield features, neighbours, groups, answers, weights


def _loss(weights: Weights, features, neighbours, groups, answers, importance):
    sizes = jnp.zeros(GROUPS * BATCH).at[groups].add(1.0)[groups][:, :, None]

    def pool(state):
        sums = jnp.zeros((GROUPS * BATCH, SUMMARY)).at[groups].add(state[:, None, :])
        return (sums[groups] / sizes).reshape(BATCH, -1)

    log_odds = forward(weights, features, neighbours, pool, jnp)
    losses = optax.sigmoid_binary_cross_entropy(log_odds, answers.clip(0)) * (answers != UNKNOWN) * importance
    return losses.sum() / BATCH


def fit(start: Weights, sets: Sets, steps: int, rate: float) -> Weights:
    schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps, rate / 100)
    # Muon needs far fewer steps than Adam for the same loss. It leaves the biases and last layer to Adam.
    axes = optax.contrib.MuonDimensionNumbers
    matrices = {
        name: axes(values.ndim - 2, values.ndim - 1) if name in INNER else None
        for name, values in start.items()
    }
    muon = optax.contrib.muon(
        schedule, weight_decay=0.02, muon_weight_dimension_numbers=matrices, consistent_rms=0.2
    )
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), muon)

    @jax.jit
    def step(weights, state, batch):
        loss, slopes = jax.value_and_grad(_loss)(weights, *batch)
        changes, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, changes), state, loss

    weights, state, losses = dict(start), optimiser.init(dict(start)), []
    for done, batch in enumerate(islice(_batches(sets, np.random.default_rng(steps)), steps), 1):
        weights, state, loss = step(weights, state, batch)
        losses.append(float(loss))
        if done % (steps // 5) == 0:
            print(f"step {done} of {steps}: loss {np.mean(losses[-200:]):.4f}", flush=True)
    return {name: np.asarray(values) for name, values in weights.items()}


def save(weights: Weights, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    np.savez_compressed(
        path, features=FEATURES, **{name: values.astype(np.float16) for name, values in weights.items()}
    )
