"""What `tablemill run` shows: progress on a terminal, and a summary at the end."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from tablemill.export.display import counted
from transforms.folder import REPORT
from transforms.progress import progress
from transforms.unit import Unit

REFRESH_SECONDS = 0.25


@contextlib.contextmanager
def progress_bar() -> Iterator[None]:
    """Shows nothing unless standard error is a terminal."""
    layout = "{percentage:3.0f}% |{bar:25}| {desc} [{elapsed}, {remaining} left]"
    done = threading.Event()

    def refresh(bar: tqdm) -> None:
        while not done.wait(REFRESH_SECONDS):
            now = progress()
            bar.total, bar.n = now.total_weight or 1, now.weight
            bar.set_description_str(f"{counted(now.documents, 'document')}, {counted(now.tables, 'table')}")

    with tqdm(total=1, desc="listing the inputs", bar_format=layout, leave=False, disable=None) as bar:
        thread = threading.Thread(target=refresh, args=[bar], daemon=True)
        if not bar.disable:
            thread.start()
        try:
            yield
        finally:
            done.set()
            if thread.is_alive():
                thread.join()


def summary(metrics: dict[str, Any], output: str, seconds: float) -> str:
    documents, tables, units, pages = (metrics[key] for key in ("documents", "tables", "units", "pages"))
    formats = {name: sum(statuses.values()) for name, statuses in documents["by_format"].items()}
    passed_over = sum(metrics["records_passed_over"].values())
    lines = {
        "Documents": f"{documents['total']:,} ({_listed(formats)})" if formats else "0",
        "Status": _listed(documents["by_status"]),
        "Causes": _listed(documents["by_cause"]),
        "Scans": pages["without_text"]
        and f"{counted(pages['without_text'], 'PDF page')} without text to read",
        "Archives": passed_over and f"{counted(passed_over, 'record')} passed over that can hold no table",
        "Tables": f"{tables['kept']:,} kept, {tables['rejected']:,} rejected",
        "Doubts": tables["doubted"] and f"{counted(tables['doubted'], 'table')} to check: see the report",
        "Cells": f"{metrics['cells']:,}",
        "Labels": _labels(metrics["labels"], metrics.get("unmatched_labels_file", "")),
        "Reused": units["reused"] and f"{units['reused']:,} of {counted(units['total'], 'work unit')}",
        "Output": f"{output} ({seconds:.1f} s)",
        "Report": f"{output.rstrip('/')}/{REPORT}",
    }
    return "\n".join(f"{name:<10} {text}" for name, text in lines.items() if text)


def plan_summary(units: Iterable[Unit]) -> str:
    unit_count = input_count = size = unsized = 0
    for unit in units:
        sizes = [item.size if item.length is None else item.length for item in unit.inputs()]
        unit_count += 1
        input_count += len(sizes)
        size += sum(filter(None, sizes))
        unsized += sizes.count(None)
    amount = f"{size / 2**20:,.1f} MiB" + (f", and {unsized:,} of unknown size" if unsized else "")
    inputs, units_planned = counted(input_count, "input"), counted(unit_count, "work unit")
    return f"Dry run: {inputs} ({amount}) in {units_planned}. Nothing was written."


def _labels(table_types: dict[str, dict[str, Any]], file: str) -> str:
    if not table_types:
        return ""
    kinds = table_types.values()
    warnings = {
        f"unmatched, listed in {file}": sum(len(kind["unmatched"]) for kind in kinds),
        "cells share all their canonical labels": sum(kind["colliding_cells"] for kind in kinds),
        "names in dispute": sum(len(kind["disputes"]) for kind in kinds),
    }
    known = f"{counted(sum(kind['tables'] for kind in kinds), 'table')} of a known type"
    return "; ".join([known, *(f"{count:,} {what}" for what, count in warnings.items() if count)])


def _listed(counts: dict[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    return ", ".join(f"{count:,} {name}" for name, count in ranked if count)
