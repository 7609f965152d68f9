"""A cell's text from its phrases: wrapped lines, footnote marks and right-to-left writing."""

from __future__ import annotations

import re
import unicodedata

from tablemill.readers.pages.text.phrases import LOWER_AGAIN, RAISE
from tablemill.text.marks import is_mark

_RAISED = re.compile(f" ?{RAISE}([^{LOWER_AGAIN}]*){LOWER_AGAIN}")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–abcdefghijk", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏ")
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]{2}")  # scripts that wrap without a space
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")  # ligatures and the like
_LETTER = "[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # of Hebrew and Arabic
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}+(?: {_LETTER}+)*")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z](?:[A-Za-z\d .,/:-]*[A-Za-z\d])?|\d+(?:[.,/:٫٬-]\d+)*%?")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_LOOSE_SIGN = re.compile(r"^([$€£¥]) (?=[(\d.−-])")  # set apart to stand in line with others
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff")) | {0xAD: "-"}


def joined(lines: list[str]) -> str:
    """Lines as drawn, in one string in the order of reading."""
    text = ""
    for line in lines:
        if not line.isascii() and _RIGHT_TO_LEFT.search(line):
            line = _in_reading_order(line)
        if text.endswith("\xad"):
            text = text[:-1] + line
        elif (text[-1:] in "-‐" and text[-2:-1].isalnum()) or _UNSPACED.match(text[-1:] + line[:1]):
            text += line
        else:
            text = f"{text} {line}" if text else line
    return text


def _in_reading_order(line: str) -> str:
    """A line with right-to-left letters, from the order in which it is seen."""
    if sum(map(len, _RIGHT_TO_LEFT.findall(line))) < sum(map(str.isalpha, line)) / 3:
        return _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], line)
    return _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], line)[::-1].translate(_MIRRORED)


def is_finished(text: str) -> bool:
    """Whether a line as drawn plainly needs no more work, as most do."""
    return text.isascii() and RAISE not in text and text[0] != "$"


def finished(text: str) -> tuple[str, str]:
    """The text that a reader sees, and its footnote marks."""
    marks = ""
    if text[1:2] == " ":
        text = _LOOSE_SIGN.sub(r"\1", text)
    if RAISE in text:
        text, marks = _without_marks(text)
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_INVISIBLE)
        text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
        text = " ".join(unicodedata.normalize("NFC", text).split())
    return text, marks


def _without_marks(text: str) -> tuple[str, str]:
    text = text.replace(LOWER_AGAIN + RAISE, "").replace(f"{LOWER_AGAIN} {RAISE}", " ")
    marks = []

    def lowered(match: re.Match[str]) -> str:
        raised, before, after = match[1].replace("∗", "*"), text[: match.start()], text[match.end() :]
        isotope = raised.isdigit() and after[:1].isalpha() and (after[0].isupper() or bool(before))
        if not isotope and is_mark(raised, before, after, False) and not any(map(str.isdigit, after)):
            marks.append(raised)
            return ""
        space = " " * match[0].startswith(" ")
        return space + (
            raised.translate(_SUPERSCRIPTS) if not raised.isalpha() or len(raised) == 1 else raised
        )

    plain = _RAISED.sub(lowered, text).replace(RAISE, "").replace(LOWER_AGAIN, "").strip()
    return (plain, ",".join(marks)) if plain else (",".join(marks), "")
