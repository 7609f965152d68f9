"""The output in BigQuery's terms: GoogleSQL made from the Arrow schemas."""

from __future__ import annotations

import json

import pyarrow as pa

from schemas.arrow import SCHEMAS, description

# run_id comes first, so that replacing or querying one run reads no other.
CLUSTERING = {
    "documents": ("run_id", "status", "doc_id"),
    "tables": ("run_id", "table_type", "table_id"),
    "cells": ("run_id", "table_type", "table_id"),
}
VIEW = "data_cells"

_SIMPLE_TYPES = {
    pa.string(): "STRING",
    pa.int64(): "INT64",
    pa.float64(): "FLOAT64",
    pa.bool_(): "BOOL",
    pa.date32(): "DATE",
    pa.timestamp("us", "UTC"): "TIMESTAMP",
}


def sql_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"ARRAY<{sql_type(kind.value_type)}>"
    if pa.types.is_struct(kind):
        return f"STRUCT<{', '.join(f'`{field.name}` {sql_type(field.type)}' for field in kind)}>"
    return _SIMPLE_TYPES[kind]


def create_table(dataset: str, table: str) -> str:
    schema = SCHEMAS[table]
    columns = ",\n".join(f"  {_definition(field)}" for field in schema)
    return (
        f"CREATE TABLE IF NOT EXISTS `{dataset}.{table}` (\n{columns}\n)\n"
        f"CLUSTER BY {', '.join(CLUSTERING[table])}\n{_described(schema)}"
    )


def add_columns(dataset: str, table: str, fields: list[pa.Field]) -> str:
    """One statement, since a table may be altered only five times in ten seconds."""
    additions = ",\n".join(f"  ADD COLUMN IF NOT EXISTS {_definition(field)}" for field in fields)
    return f"ALTER TABLE `{dataset}.{table}`\n{additions}"


def delete_nothing(dataset: str) -> str:
    return f"DELETE FROM `{dataset}.documents` WHERE FALSE"


def create_view(dataset: str) -> str:
    """The same document has the same ids in every run, so the joins need run_id too."""
    return f"""CREATE OR REPLACE VIEW `{dataset}.{VIEW}`
OPTIONS (description = "Each data cell with its labels, its table's title and its document's address.") AS
SELECT
  c.* EXCEPT (role),
  t.title, t.sheet, t.confidence, t.content_hash,
  d.url, d.uri, d.fetched_at, d.format
FROM `{dataset}.cells` AS c
JOIN `{dataset}.tables` AS t ON t.run_id = c.run_id AND t.table_id = c.table_id
JOIN `{dataset}.documents` AS d ON d.run_id = c.run_id AND d.doc_id = c.doc_id
WHERE c.role = 'data'"""


def replace_run(dataset: str, staged: dict[str, str], held: dict[str, list[str]]) -> list[str]:
    """One transaction that puts the rows of the `staged` tables in place of those of the run @run_id.

    `held` has the columns of each staged table.
    """
    statements = []
    for table, source in staged.items():
        columns = ", ".join(f"`{name}`" for name in SCHEMAS[table].names if name in held[table])
        statements += [
            f"DELETE FROM `{dataset}.{table}` WHERE run_id = @run_id",
            f"INSERT INTO `{dataset}.{table}` ({columns})\nSELECT {columns} FROM `{source}`",
        ]
    return ["BEGIN TRANSACTION", *statements, "COMMIT TRANSACTION"]


def _definition(field: pa.Field) -> str:
    return f"`{field.name}` {sql_type(field.type)} {_described(field)}"


def _described(of: pa.Schema | pa.Field) -> str:
    return f"OPTIONS (description = {json.dumps(description(of))})"
