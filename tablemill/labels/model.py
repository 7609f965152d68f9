"""The label model and its file format."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tablemill.core.errors import TablemillError
from tablemill.labels.index import Index
from tablemill.labels.label import Label

FORMAT = "tablemill label model"
FORMAT_VERSION = 1
BUILT_IN = Path(__file__).with_name("built_in.json")
# In log-odds. A user's labels were written for these very tables, so they outweigh most cues.
DEFAULT_WEIGHT = 8.0


@dataclass
class LabelModel:
    labels: list[Label] = field(default_factory=list)
    weight: float = DEFAULT_WEIGHT  # how much a line of known labels counts in finding the head and the stub

    @cached_property
    def index(self) -> Index:
        return Index(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        return {"labels": self.labels, "weight": self.weight}  # the index holds caches, and is rebuilt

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
            return cls(labels, float(stored.get("weight", DEFAULT_WEIGHT)))
        except KeyError as error:
            raise TablemillError(f"{name} is not a label model: it has no {error}") from error
        except (ValueError, TypeError) as error:
            raise TablemillError(f"{name} is not a label model: {error}") from error

    def to_json(self) -> str:
        """One label a line, so that it is easy to search, correct and compare."""
        lines = ",\n".join(f"  {json.dumps(asdict(label), ensure_ascii=False)}" for label in self.labels)
        about = json.dumps({"format": FORMAT, "version": FORMAT_VERSION, "weight": self.weight})
        return f'{about[:-1]}, "labels": [\n{lines}\n]}}\n'

    @staticmethod
    @cache
    def built_in() -> LabelModel:
        return LabelModel.from_json(BUILT_IN.read_bytes())


def _label(entry: dict[str, Any], number: int) -> Label:
    try:
        return Label(**entry)
    except (TypeError, ValueError) as error:
        raise ValueError(f"label {number}: {str(error).removeprefix('Label.__init__() ')}") from error
