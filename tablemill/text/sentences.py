"""The prose above a table: the sentence that leads into it, and the lines that date it."""

from __future__ import annotations

import re

MAX_PARAGRAPH_LENGTH = 2000  # characters that are read, from the end
MAX_SENTENCE_LENGTH = 600  # of a longer one, the end is kept
DATED = re.compile(r"\b(?:19|20)\d\d\b|\d[-/.]\d\d?[-/.]\d\d|[A-Za-z]{3} \d\d?/\d\d")
_SENTENCE_END = re.compile(
    r" (?<=[\w)%”\"]{2}[.!?] )(?<!(?:Inc|Ltd|Mio|Mrd|Tsd| No)\. )(?=[A-ZÀ-Þ])|(?<=。)(?=.)"
)
_INTRODUCES = re.compile(r"[:：]$|\b(?:tables?|tableau|tabelle|tabla|following|follows|below)\b", re.I)
PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina):? \d+(?: ?(?:of|von|de|di|sur|/) ?\d+)?", re.I)


def leading_sentence(paragraph: str) -> str:
    """The last sentence that speaks of what follows, or else the last of all."""
    sentences = _SENTENCE_END.split(paragraph[-MAX_PARAGRAPH_LENGTH:])
    return next(filter(_INTRODUCES.search, reversed(sentences)), sentences[-1])[-MAX_SENTENCE_LENGTH:]
