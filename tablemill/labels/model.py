"""The label model and its file format."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any

from tablemill.core.errors import TablemillError
from tablemill.core.layouts import Template
from tablemill.labels.index import Index
from tablemill.labels.label import PATH_SIGN, Label
from tablemill.labels.outlines import Outline

FORMAT = "tablemill label model"
FORMAT_VERSION = 2  # which added paths, outlines and layouts; a model with none is written as version 1
# In log-odds. A user's labels were written for these very tables, so they outweigh most cues.
DEFAULT_WEIGHT = 8.0


@dataclass
class LabelModel:
    labels: list[Label] = field(default_factory=list)
    weight: float = DEFAULT_WEIGHT  # how much a line of known labels counts in finding the head and the stub
    outlines: list[Outline] = field(default_factory=list)
    layouts: tuple[Template, ...] = ()

    @cached_property
    def index(self) -> Index:
        return Index(self.labels, self.outlines)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # not the caches

    @classmethod
    def from_json(cls, data: bytes | str, name: str = "the model") -> LabelModel:
        try:
            stored = json.loads(data)
            if not isinstance(stored, dict) or stored.get("format") != FORMAT:
                raise ValueError("make one with `tablemill learn`")
            if stored["version"] > FORMAT_VERSION:
                raise TablemillError(
                    f"{name} has format version {stored['version']}: upgrade tablemill to read it"
                )
            labels = [_label(entry, number) for number, entry in enumerate(stored["labels"], 1)]
            outlines = list(map(_outline, stored.get("outlines", [])))
            layouts = tuple(map(Template.from_json, stored.get("layouts", [])))
            return cls(labels, float(stored.get("weight", DEFAULT_WEIGHT)), outlines, layouts)
        except KeyError as error:
            raise TablemillError(f"{name} is not a label model: it has no {error}") from error
        except (ValueError, TypeError) as error:
            raise TablemillError(f"{name} is not a label model: {error}") from error

    def to_json(self) -> str:
        """One label a line, so that it is easy to search, correct and compare."""
        has_paths = any(PATH_SIGN in text for label in self.labels for text in label.variants)
        version = FORMAT_VERSION if has_paths or self.outlines or self.layouts else 1
        about = json.dumps({"format": FORMAT, "version": version, "weight": self.weight})
        outlines = f', "outlines": {_lines(self.outlines)}' if self.outlines else ""
        layouts = f', "layouts": {_lines(self.layouts)}' if self.layouts else ""
        return f'{about[:-1]}, "labels": {_lines(self.labels)}{outlines}{layouts}}}\n'


def _lines(entries: list[Label] | list[Outline] | tuple[Template, ...]) -> str:
    lines = ",\n".join(f"  {json.dumps(asdict(entry), ensure_ascii=False)}" for entry in entries)
    return f"[\n{lines}\n]"


def _outline(entry: dict[str, Any]) -> Outline:
    paths = entry["paths"]
    if not all(isinstance(path, list) and set(map(type, path)) == {str} for path in paths):
        raise ValueError("each of an outline's paths must be a list of texts")
    return Outline(entry["table_type"], tuple(map(tuple, paths)))


def _label(entry: dict[str, Any], number: int) -> Label:
    try:
        return Label(**entry)
    except (TypeError, ValueError) as error:
        raise ValueError(f"label {number}: {str(error).removeprefix('Label.__init__() ')}") from error
