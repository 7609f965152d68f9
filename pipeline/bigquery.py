"""Loading a finished run into BigQuery, in place of whatever the same run loaded before."""

from __future__ import annotations

import contextlib
import os
import tempfile
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import IO, Any

import pyarrow.parquet as pq
from google.api_core.exceptions import GoogleAPIError, NotFound
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError
from google.cloud import bigquery

from schemas import bigquery as sql
from schemas.arrow import SCHEMAS
from tablemill.core.errors import TablemillError
from tablemill.storage import is_local
from transforms.folder import OutputFolder

STAGING_LIFE = timedelta(days=1)  # in case the load is killed before it drops its staging tables


def load(folder: OutputFolder, metrics: dict[str, Any], dataset: str, location: str | None) -> dict[str, int]:
    """Returns the rows loaded into each table. A load that fails leaves the tables as they were."""
    expected = {
        "documents": metrics["documents"]["total"],
        "tables": metrics["tables"]["kept"],
        "cells": metrics["cells"],
    }
    staged = {table: f"{dataset}.loading_{table}_{uuid.uuid4().hex}" for table in SCHEMAS}
    with _explained_faults(), contextlib.ExitStack() as cleanup:
        client = _client(dataset.rpartition(".")[0])
        wanted = bigquery.Dataset(dataset)
        wanted.location = location
        location = _existing_or_new(client, wanted).location
        creation = [sql.create_table(dataset, table) for table in SCHEMAS]
        # The DML changes nothing. It fails at once, before any upload, in a project without billing.
        client.query(";\n".join([*creation, sql.delete_nothing(dataset)]), location=location).result()
        client.query(
            ";\n".join([*_upgrades(client, dataset), sql.create_view(dataset)]), location=location
        ).result()
        for table, staging in staged.items():
            cleanup.callback(client.delete_table, staging, not_found_ok=True)
            count = _stage(client, folder, table, staging, location)
            if count != expected[table]:
                raise TablemillError(
                    f"{folder.path(table)} has {count:,} rows where metrics.json counts {expected[table]:,}: "
                    "run the job again to repair it"
                )
        columns = {table: _columns(client, staging) for table, staging in staged.items()}
        run_id = bigquery.ScalarQueryParameter("run_id", "STRING", metrics["run_id"])
        settings = bigquery.QueryJobConfig(query_parameters=[run_id])
        client.query(
            ";\n".join(sql.replace_run(dataset, staged, columns)), settings, location=location
        ).result()
    return expected


def _client(project: str) -> bigquery.Client:
    emulated = "BIGQUERY_EMULATOR_HOST" in os.environ
    return bigquery.Client(project, AnonymousCredentials() if emulated else None)


def _existing_or_new(client: bigquery.Client, dataset: bigquery.Dataset) -> bigquery.Dataset:
    """Asks first, since one may be allowed to write to a dataset and not to create one."""
    try:
        return client.get_dataset(dataset.reference)
    except NotFound:
        return client.create_dataset(dataset, exists_ok=True)


def _upgrades(client: bigquery.Client, dataset: str) -> Iterator[str]:
    """Statements that add the columns which the tables of an earlier release lack."""
    for table, schema in SCHEMAS.items():
        held = _columns(client, f"{dataset}.{table}")
        if lacking := [field for field in schema if field.name not in held]:
            yield sql.add_columns(dataset, table, lacking)


def _columns(client: bigquery.Client, table: str) -> list[str]:
    return [field.name for field in client.get_table(table).schema]


def _stage(client: bigquery.Client, folder: OutputFolder, table: str, staging: str, location: str) -> int:
    holder = bigquery.Table(staging)
    holder.expires = datetime.now(UTC) + STAGING_LIFE
    client.create_table(holder)
    parquet = bigquery.ParquetOptions()
    parquet.enable_list_inference = True  # or each list would arrive wrapped in two records
    settings = bigquery.LoadJobConfig(source_format="PARQUET", write_disposition="WRITE_TRUNCATE")
    settings.parquet_options = parquet
    if is_local(folder.uri):
        with _as_one_file(folder, table) as file:
            job = client.load_table_from_file(
                file, staging, rewind=True, location=location, job_config=settings
            )
    else:
        files = folder.path(f"{table}/*.parquet")
        job = client.load_table_from_uri(files, staging, location=location, job_config=settings)
    job.result()
    return job.output_rows or 0


@contextlib.contextmanager
def _as_one_file(folder: OutputFolder, table: str) -> Iterator[IO[bytes]]:
    """An upload is a load job of its own, and a table may have only 1,500 of those a day."""
    names = sorted(
        name for name in folder.names() if name.startswith(f"{table}/") and name.endswith(".parquet")
    )
    with tempfile.TemporaryFile() as file:
        writer = None
        for name in names:
            try:
                with pq.ParquetFile(folder.path(name)) as part:
                    # With the files' own columns, of which an earlier release wrote fewer.
                    writer = writer or pq.ParquetWriter(file, part.schema_arrow, compression="zstd")
                    for group in range(part.num_row_groups):
                        writer.write_table(part.read_row_group(group))
            except ValueError as error:
                raise TablemillError(f"{folder.path(name)} is not as the job wrote it") from error
        (writer or pq.ParquetWriter(file, SCHEMAS[table])).close()
        yield file


@contextlib.contextmanager
def _explained_faults() -> Iterator[None]:
    try:
        yield
    except DefaultCredentialsError as error:
        raise TablemillError(
            "BigQuery needs credentials: run `gcloud auth application-default login`"
        ) from error
    except (GoogleAPIError, GoogleAuthError) as error:
        if "billing has not been enabled" in str(error).lower() or "billingNotEnabled" in str(error):
            raise TablemillError(
                "`load` needs a project with billing, since BigQuery's free sandbox cannot replace rows. "
                "docs/scale.md shows how to load the Parquet without it"
            ) from error
        raise TablemillError(f"BigQuery: {' '.join(str(error).split())}") from error
