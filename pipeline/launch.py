"""Choosing a runner, checking its options, and running the job on it."""

from __future__ import annotations

import argparse
import logging
import math
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions
from apache_beam.runners.runner import create_runner

from pipeline.dag import build
from pipeline.dataflow import check_dataflow, describe_job, explained_faults
from pipeline.job import Job
from pipeline.runners import is_local_runner, runner_name
from tablemill.core.errors import TablemillError, needs_extra
from transforms.tables import CHILDREN_PER_THREAD

DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"  # Beam does not know its short name
DASK_PARTITIONS = 64


class Launch:
    """A job with its Beam options, checked but not yet started."""

    def __init__(self, job: Job, model_json: str, arguments: Sequence[str], dry_run: bool) -> None:
        self._runner = runner_name(arguments)
        if self._runner == "dask":
            arguments = ["--dask_partition_size=1", *arguments, f"--runner={DASK_RUNNER}"]
        if self._runner == "dataflow":
            with needs_extra("Dataflow", "gcp"):
                import_module("google.cloud.storage")
        if self._runner == "dataflow" and dry_run:
            arguments = [*arguments, "--dry_run=true"]
        self._options = PipelineOptions(list(arguments))
        try:
            if is_local_runner(self._runner):
                _set_up_locally(self._options, job.settings.children)
            runner = create_runner(self._options.view_as(StandardOptions).runner)
            _check_arguments(arguments)
            if self._runner == "dataflow":
                check_dataflow(job, self._options)
            self._pipeline = beam.Pipeline(runner, self._options)
        except (ValueError, ImportError, argparse.ArgumentError) as error:
            raise TablemillError(" ".join(str(error).split())) from error
        build(self._pipeline, job, model_json, DASK_PARTITIONS if self._runner == "dask" else 1)

    def rehearse(self) -> None:
        """For Dataflow, build the job request and the package. Beam then sends nothing."""
        if self._runner == "dataflow":
            with explained_faults():
                self._pipeline.run()

    def run(self, wait: bool, tell: Callable[[str], None]) -> bool:
        """Whether the job has finished. Only Dataflow can go on without us."""
        try:
            if self._runner != "dataflow":
                self._pipeline.run().wait_until_finish()
                return True
            with explained_faults():
                result: Any = self._pipeline.run()
                tell(describe_job(result, self._options))
                return wait and result.has_job and result.wait_until_finish() == "DONE"
        except (TablemillError, OSError, RuntimeError) as error:
            # Beam adds the step's name to an error, and wraps those that it cannot rebuild in a RuntimeError.
            message = re.sub(r"^\w+Error: | \[while running .*", "", str(error))
            if message.startswith("KeyboardInterrupt"):
                raise KeyboardInterrupt from error
            if isinstance(error, RuntimeError) and not message.startswith("[Errno"):
                raise
            raise TablemillError(message) from error


def _set_up_locally(options: PipelineOptions, children: int) -> None:
    """Beam stays in this process, and the children do the work: its own worker processes hang if one dies."""
    direct = options.view_as(DirectOptions)
    if (direct.direct_running_mode, direct.direct_num_workers) != ("in_memory", 1):
        raise TablemillError("use --workers in place of --direct_num_workers and --direct_running_mode")
    direct.direct_num_workers = math.ceil(children / CHILDREN_PER_THREAD)
    # DirectRunner would try to download a program, and then fall back on this.
    options.view_as(StandardOptions).runner = "FnApiRunner"
    logging.getLogger("apache_beam").setLevel(logging.CRITICAL)  # it logs each error before raising it


def _check_arguments(arguments: Sequence[str]) -> None:
    """Beam drops what it does not know, and with it a misspelt option or an input that came after a flag."""
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)  # which shows Beam's own parser
    (parser,) = parsers
    parser.allow_abbrev = parser.exit_on_error = False
    _, unknown = parser.parse_known_args(arguments)
    if unknown and unknown[0].startswith("-"):
        raise TablemillError(f"neither tablemill nor Beam has the option {unknown[0].partition('=')[0]}")
    if unknown:
        raise TablemillError(f"{unknown[0]} follows an option that takes no value: put the inputs first")
