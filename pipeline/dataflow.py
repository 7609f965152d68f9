"""What is particular to Dataflow: mistakes that would show only once workers are paid for."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from apache_beam.options.pipeline_options import (
    GoogleCloudOptions,
    PipelineOptions,
    SetupOptions,
    WorkerOptions,
)

from pipeline.job import Job
from tablemill.core.errors import TablemillError
from tablemill.storage import is_local


def check_dataflow(job: Job, options: PipelineOptions) -> None:
    cloud, setup = options.view_as(GoogleCloudOptions), options.view_as(SetupOptions)
    sources = job.sources
    for place in (*sources.inputs, *sources.manifests, sources.base, job.folder.uri):
        if place and is_local(place):
            raise TablemillError(f"Dataflow's workers cannot reach {place}: use a gs:// address")
    # Given no place of its own, Beam would create a bucket.
    if not re.fullmatch(r"gs://[^/]+/.+", cloud.temp_location or ""):
        raise TablemillError("Dataflow needs a temporary location of the form gs://BUCKET/FOLDER")
    for scratch in filter(None, (cloud.temp_location, cloud.staging_location)):
        for place in (*sources.inputs, job.folder.uri):
            if f"{scratch}/".startswith(f"{place}/"):
                raise TablemillError(f"Dataflow's temporary files in {scratch} would be mixed with {place}")
    if not (setup.setup_file or setup.extra_packages or options.view_as(WorkerOptions).sdk_container_image):
        raise TablemillError("Dataflow's workers would not have tablemill: use run_dataflow.sh")


def describe_job(result: Any, options: PipelineOptions) -> str:
    cloud = options.view_as(GoogleCloudOptions)
    if not result.has_job:
        return f"Wrote the job to {cloud.template_location}."
    page = f"https://console.cloud.google.com/dataflow/jobs/{cloud.region}/{result.job_id()}"
    return f"Submitted. The job will finish without this command: {page}?project={cloud.project}"


@contextlib.contextmanager
def explained_faults() -> Iterator[None]:
    # Slow to import, and only Dataflow needs them.
    from apache_beam.runners.dataflow.dataflow_runner import DataflowRuntimeException
    from google.api_core.exceptions import GoogleAPIError

    try:
        yield
    except (DataflowRuntimeException, GoogleAPIError) as error:
        # A failed job's message is its state, and then a worker's traceback or "None".
        first, *rest = str(error.args[0] if error.args else error).strip().splitlines()
        cause = rest[-1] if rest and rest[-1] != "None" else ""
        raise TablemillError(f"{first} {cause}".strip().removesuffix(", Error:")) from error
