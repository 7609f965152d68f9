"""Raised and lowered words, which belong on the line of the word that they touch."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tablemill.readers.pages.page import Flags, Floats, middle
from tablemill.readers.pages.text.words import WORD_GAP, Words

# In ems of the word that they touch.
SCRIPT_SIZE = 0.88  # they are smaller than this
SMALLEST_SCRIPT = 0.36  # and larger than this, unlike the text beside a drop capital
SCRIPT_SHIFT = 0.65
SCRIPT_GAP = 0.6
RAISED_FROM = 0.15

MAX_LOOSE_SCRIPTS = 100  # more small words than this are small print


def on_host_lines(words: Words) -> tuple[Floats, Floats, Flags]:
    """Baselines and sizes in which raised and lowered words take those of the word that they touch.

    Also which words are raised.
    """
    baselines, sizes = words.baselines.copy(), words.sizes.copy()
    raised = np.zeros(len(sizes), bool)
    larger = np.maximum(sizes[1:], sizes[:-1])
    gaps, shifts = abs(words.lefts[1:] - words.rights[:-1]), abs(baselines[1:] - baselines[:-1])
    near = (gaps < larger * SCRIPT_GAP) & (shifts < larger * SCRIPT_SHIFT)
    near &= np.minimum(sizes[1:], sizes[:-1]) > larger * SMALLEST_SCRIPT

    def attach(script: int, host: int) -> None:
        raised[script] = baselines[host] - baselines[script] > RAISED_FROM * sizes[host]
        baselines[script], sizes[script] = baselines[host], sizes[host]

    for host in (near & (sizes[1:] < SCRIPT_SIZE * sizes[:-1])).nonzero()[0].tolist():
        script = host + 1
        while script < len(sizes) and _continues_script(words, host, script):
            attach(script, host)
            script += 1
    for script in (near & (sizes[:-1] < SCRIPT_SIZE * sizes[1:])).nonzero()[0].tolist():
        attach(script, script + 1)
    for script, host in _scripts_drawn_apart(words, sizes == words.sizes):
        attach(script, host)
    return baselines, sizes, raised


def _scripts_drawn_apart(words: Words, free: Flags) -> Iterable[tuple[int, int]]:
    """Short small words that were drawn at another time than the word that they touch, and that word."""
    sizes = words.sizes
    small = (free & (words.lengths <= 3) & (sizes < 0.8 * middle(sizes))).nonzero()[0]
    if not 0 < len(small) <= MAX_LOOSE_SCRIPTS:
        return ()
    touching = abs(words.lefts[small, None] - words.rights) < WORD_GAP * sizes
    scripts, hosts = np.divmod(touching.ravel().nonzero()[0], len(sizes))
    scripts, ems = small[scripts], sizes[hosts]
    shifts = abs(words.baselines[scripts] - words.baselines[hosts])
    fits = (sizes[scripts] < SCRIPT_SIZE * ems) & (shifts < ems / 2)
    return zip(scripts[fits].tolist(), hosts[fits].tolist(), strict=True)


def _continues_script(words: Words, host: int, script: int) -> bool:
    em = words.sizes[host]
    return bool(
        words.sizes[script] < SCRIPT_SIZE * em
        and abs(words.baselines[script] - words.baselines[host]) < SCRIPT_SHIFT * em
        and words.lefts[host] < words.lefts[script] < words.rights[script - 1] + SCRIPT_GAP * em
    )
