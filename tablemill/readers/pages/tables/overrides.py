"""The one rule that overrides the networks."""

from __future__ import annotations

import re

import numpy as np

from tablemill.readers.pages.page import Indexes
from tablemill.readers.pages.tables.cuts import Bands
from tablemill.readers.pages.text.phrases import Phrases

COMMENTED_SHARE = 0.3  # of a listing's rows
PITCH_SPREAD = 0.03  # in the width of a character, over the middle half of the phrases

_COMMENT = re.compile(r"(?<!\S)(?:#|//|--|/\*)\s+(?!of\b)[^\W\d]")  # "# of" begins a count


def is_code(rows: Bands, columns: Bands, phrases: Phrases, members: Indexes) -> bool:
    """Code in a typewriter's font, with a comment on many lines, stands in columns as a table does."""
    if np.count_nonzero(columns.ruled):
        return False
    texts, boxes = [phrases.texts[index] for index in members.tolist()], phrases.boxes_of(members)
    comments = len(_COMMENT.findall(" ".join(texts)))
    if comments < 2 or comments < COMMENTED_SHARE * len(rows.starts):
        return False
    pitches = (boxes[:, 2] - boxes[:, 0]) / list(map(len, texts))
    low, high = np.percentile(pitches, (25, 75))
    return bool(high - low < PITCH_SPREAD * high)
