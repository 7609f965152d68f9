"""What flows through the pipeline."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from tablemill.core.reading import ReadOptions
from tablemill.workers.child import Limits
from transforms.tally import Tally

T = TypeVar("T")

# A batch is large enough that a call to a child costs little beside it, and small enough to share out evenly.
BATCH_BYTES = 4 * 2**20
BATCH_DOCUMENTS = 256


@dataclass(frozen=True)
class Settings:
    """How documents are read. It travels inside the DoFns, since not every runner passes options on."""

    run_id: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    limits: Limits = field(default_factory=Limits)
    children: int = 1  # for each process that runs the DoFns


class Step(NamedTuple):
    """A batch's place in its work unit. The last batch of a unit is an empty one that has an `outcome`."""

    unit: str  # its fingerprint
    number: int
    weight: int = 0  # the share of the input that it stands for, for showing progress
    outcome: str = ""


# How a unit can end.
READ = "read"
REUSED = "reused"  # an earlier run finished it
PROVISIONAL = "provisional"  # unavailable inputs are recorded as errors, and the next run tries them again
ABANDONED = "abandoned"  # an input was unavailable, so nothing of it is kept


@dataclass(slots=True)
class Batch(Generic[T]):
    """Some documents, in the form that the last stage left them in."""

    content: T
    size_bytes: int
    step: Step | None = None
    tally: Tally = field(default_factory=Tally)
    # The label model as JSON. Batches share the one string, which the first step takes as a side input.
    model: str = ""
