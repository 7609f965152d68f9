"""The runs that one paragraph of a Word document shows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from lxml import etree

from tablemill.readers.office.document import Document
from tablemill.readers.office.elements import (
    attributes,
    child,
    children,
    count,
    equation_text,
    first,
    is_on,
    local,
)
from tablemill.readers.office.text import (
    FOOTNOTE_MARK,
    PICTURE,
    UNDESCRIBED,
    UNKNOWN_SIGN,
    Run,
    in_font,
    plain_text,
)
from tablemill.readers.office.word_numbers import note_marks
from tablemill.readers.office.word_styles import Properties, Styles, look_of, properties
from tablemill.readers.package import Element, Package

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_WRAPPERS = [
    "{*}" + name for name in "sdt sdtContent customXml smartTag ins moveTo fldSimple dir bdo".split()
]
_CODE = re.compile(r"[0-9a-fA-F]{2}|[fF]0[0-9a-fA-F]{2}|[0-9a-cA-C][0-9a-fA-F]{3}")
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')


@dataclass(slots=True)
class Shown:
    runs: list[Run] = field(default_factory=list)
    text_boxes: list[Element] = field(default_factory=list)
    # For each field that is open: its instruction, and whether its result, which alone is shown, has begun.
    fields: list[tuple[str, bool]] = field(default_factory=list)


class TextReader:
    def __init__(
        self, package: Package, path: str, body: Element, styles: Styles, document: Document
    ) -> None:
        self._package, self._path, self._styles, self._document = package, path, styles, document
        self._marks = cache(lambda kind: note_marks(body, kind))
        self._notes = cache(self._notes_of)
        self._note_text = cache(self._read_note)
        self._is_in_note = False
        self.languages: Counter[str] = Counter()  # characters in each

    def add(self, shown: Shown, element: Element, inherited: Properties, link: str = "") -> None:
        """`element` is a paragraph, or something in one that holds runs."""
        for each in element:
            name = local(each.tag)
            if name == "r":
                self._add_run(shown, each, inherited, link)
            elif name == "hyperlink":
                relation = self._package.relations(self._path).get(attributes(each).get("id", ""))
                self.add(shown, each, inherited, relation.target if relation else "")
            elif name in ("oMath", "oMathPara"):
                shown.runs.append((equation_text(each), look_of(inherited, link)))

    def _add_run(self, shown: Shown, run: Element, inherited: Properties, link: str) -> None:
        found = inherited
        for each in run:
            name = local(each.tag)
            if name == "rPr":
                found = self._styles.of_run(inherited, properties(each))
            elif name in ("fldChar", "instrText"):
                text = _follow_field(shown.fields, each)
                shown.runs += (
                    [(text, look_of(found, link))] if text and not is_on(found.get("vanish")) else []
                )
            elif shown.fields and not all(has_result for _, has_result in shown.fields):
                continue
            elif is_on(found.get("vanish")):
                self._document.left_out["text"] += name == "t"
            elif text := each.text if name == "t" else _character(name, each):
                if shown.fields and (linked := _LINK_FIELD.match(shown.fields[-1][0])):
                    link = linked[1]
                self.languages[found.get("lang", "")] += len(text)
                shown.runs.append(
                    (in_font(text, found.get("font", "")) if name == "t" else text, look_of(found, link))
                )
            else:
                self._add_other(shown, name, each, found)

    def _add_other(self, shown: Shown, name: str, element: Element, found: Properties) -> None:
        if name in _NOTES and not self._is_in_note:
            mark = self._marks(_NOTES[name]).get(element, "")
            shown.runs += [(mark, FOOTNOTE_MARK)] if mark else []
            if note := self._note_text(_NOTES[name], attributes(element).get("id")):
                self._document.footnotes.append(f"{mark} {note}".lstrip())
        elif name == "ruby":
            for base in children(element, "rubyBase"):
                self.add(shown, base, found)
        elif name in ("drawing", "pict", "object"):
            boxes = list(element.iter("{*}txbxContent"))
            inner = {each for box in boxes for each in box.iterdescendants("{*}txbxContent")}
            shown.text_boxes += [box for box in boxes if box not in inner]
            if not boxes:
                about = attributes(next(element.iter("{*}docPr", "{*}shape"), None))
                shown.runs.append((about.get("descr") or about.get("alt") or UNDESCRIBED, PICTURE))

    def _notes_of(self, kind: str) -> dict[str | None, Element]:
        path = self._package.related(self._path, kind + "s")
        root = self._package.tree(path) if path in self._package else None
        return {attributes(note).get("id"): note for note in children(root, kind)}

    def _read_note(self, kind: str, name: str | None) -> str:
        note, shown, self._is_in_note = self._notes(kind).get(name), Shown(), True
        for paragraph in note.iter("{*}p") if note is not None else ():
            accept_changes(paragraph)
            self.add(shown, paragraph, self._styles.defaults)
            shown.runs.append((" ", FOOTNOTE_MARK))
        self._is_in_note = False
        return plain_text(shown.runs)


def accept_changes(root: Element) -> int:
    """Leave the tree as if all tracked changes were accepted, and without wrappers that show nothing.

    Gives the number of deletions.
    """
    deletions = list(root.iter("{*}del", "{*}moveFrom", "{*}cellDel"))
    marks = [each.getparent() for each in deletions]
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}sdtPr", "{*}sdtEndPr")
    etree.strip_tags(root, *_WRAPPERS)
    for holder in marks:
        name, owner = local(holder.tag), holder.getparent()
        if name == "rPr" and local(owner.tag) == "pPr":  # the mark that ends a paragraph
            owner = owner.getparent()
            name = "pPr" if owner is not None and child(owner, "r") is None else ""
        if name in ("trPr", "tcPr", "pPr") and owner is not root and owner.getparent() is not None:
            owner.getparent().remove(owner)
    return len(deletions)


def _character(name: str, element: Element) -> str:
    if name != "sym":
        return _CHARACTERS.get(name, "")
    stated = attributes(element)
    if not _CODE.fullmatch(stated.get("char", "")):
        return UNKNOWN_SIGN
    sign = in_font(chr(int(stated["char"], 16)), stated.get("font", ""))
    return sign if sign.isprintable() else UNKNOWN_SIGN


def _follow_field(fields: list[tuple[str, bool]], element: Element) -> str:
    """Gives what a check box or a drop-down list shows, as those have no result."""
    step = attributes(element).get("fldCharType")
    if step == "begin":
        fields.append(("", False))
        if (box := child(element, "ffData", "checkBox")) is not None:
            states = [attributes(each).get("val", "on") for each in children(box, "default", "checked")]
            return "☒" if states and is_on(states[-1]) else "☐"
        if (choices := child(element, "ffData", "ddList")) is not None:
            entries = [attributes(each).get("val", "") for each in children(choices, "listEntry")]
            chosen = first(choices, "result", "default")
            return "".join(entries[count(attributes(chosen).get("val")) :][:1])
    elif fields and step == "end":
        fields.pop()
    elif fields:
        fields[-1] = fields[-1][0] + (element.text or ""), fields[-1][1] or step == "separate"
    return ""
