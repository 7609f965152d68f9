"""What the user asked for."""

from __future__ import annotations

from dataclasses import dataclass

from schemas.rows import stable_id
from tablemill.core.version import VERSION
from tablemill.text.urls import public
from transforms.batch import Settings
from transforms.folder import OutputFolder
from transforms.unit import UNIT_BYTES


@dataclass(frozen=True)
class Sources:
    """The INPUT arguments, made absolute and sorted."""

    inputs: tuple[str, ...]
    manifests: tuple[str, ...] = ()
    base: str | None = None  # of a manifest's relative entries

    def names(self) -> list[str]:
        """As they may be stored: without passwords and signatures."""
        suffix = f" --base {public(self.base)}" if self.base else ""
        manifests = {f"--manifest {public(manifest)}{suffix}" for manifest in self.manifests}
        return [*sorted(set(map(public, self.inputs))), *sorted(manifests)]


@dataclass(frozen=True)
class Job:
    sources: Sources
    folder: OutputFolder
    model_uri: str | None
    model_id: str  # of its content
    settings: Settings
    unit_bytes: int = UNIT_BYTES
    skip_unavailable: bool = False

    def recipe(self) -> dict[str, str]:
        """All that decides a unit's rows besides its inputs, under the names that messages use."""
        options, limits = self.settings.options, self.settings.limits
        return {
            "release": VERSION,
            "model": self.model_id,
            "options": f"{options.pdf_reader}, {limits.seconds:g} s, {limits.memory_mib} MiB"
            + (f", locale {options.locale}" if options.locale else "")
            + ("" if options.ocr else ", no OCR"),
        }

    def recipe_id(self) -> str:
        return stable_id(self.settings.run_id, *self.recipe().values())
