"""The job as a Beam pipeline. It is one line of steps, and only references to files are shuffled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from pipeline.finish import AddUp, finish
from pipeline.inputs import list_inputs
from pipeline.job import Job
from pipeline.planning import plan_units
from transforms.batch import Batch
from transforms.progress import progress
from transforms.read import ReadDocuments
from transforms.tables import ExtractBatches, label_model
from transforms.write import WriteParquet


def build(pipeline: beam.Pipeline, job: Job, model_json: str, partitions: int = 1) -> None:
    """`partitions` is for a runner that shuffles into only as many parts as it started with."""
    reader = ReadDocuments(job.folder, job.settings.run_id, job.recipe_id(), job.skip_unavailable)
    _ = (
        pipeline
        | "Start" >> beam.Create(range(partitions))
        | "PlanUnits" >> beam.FlatMap(_plan, job)
        | "ShareOut" >> beam.GroupByKey()  # as Reshuffle does, which the Dask runner leaves out
        | "DropKeys" >> beam.FlatMap(lambda group: group[1])
        | "ReadDocuments" >> beam.ParDo(reader, label_model(pipeline, model_json)).with_output_types(Batch)
        | "ExtractTables" >> ExtractBatches(job.settings)
        | "WriteParquet" >> WriteParquet(job.folder)
        | "AddUp" >> beam.CombineGlobally(AddUp()).without_defaults()
        | "Finish" >> beam.Map(finish, job)
    )


def _plan(partition: int, job: Any) -> Iterator[tuple[int, Any]]:
    if partition == 0:
        for number, unit in enumerate(plan_units(list_inputs(job.sources, job.folder), job.unit_bytes)):
            progress().total_weight += unit.weight
            yield number, unit
