"""As much of Dataflow and BigQuery as can be tried without them."""

import logging
import os
import subprocess
import sys

from benchmarks.scale.measure import fresh_run
from schemas import bigquery
from schemas.arrow import SCHEMAS
from tests.job import stand_ins
from tests.job.helpers import ROOT, SAMPLES, content


def package(scratch):
    """Submit to a mock of Dataflow, then install what was staged in a clean environment and run it there."""
    logging.getLogger("gcp_storage_emulator").setLevel(logging.CRITICAL)
    with stand_ins.cloud_storage() as cloud, stand_ins.dataflow() as service:
        cloud.bucket.blob("in/page.html").upload_from_filename(SAMPLES / "enrolment.html")
        rehearsal = stand_ins.run_dataflow(cloud, service, scratch, "--dry-run")
        print(rehearsal.stdout, end="")
        assert rehearsal.returncode == 0 and not service.jobs and len(list(cloud.bucket.list_blobs())) == 1
        service.state = "JOB_STATE_FAILED"
        failed = stand_ins.run_dataflow(cloud, service, scratch)
        print(f"{failed.stdout}When the mock then fails the job: {failed.stderr.splitlines()[-1]}")
        assert failed.returncode == 1 and len(service.jobs) == 1
        staged = {
            file.name: file
            for file in stand_ins.download(cloud.bucket, "temp", scratch / "staged").rglob("*")
        }

    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    programs = scratch / "clean" / "bin"
    for command in (
        [sys.executable, "-m", "venv", programs.parent],
        [programs / "pip", "install", "--quiet", "--requirement", staged["requirements.txt"]],
        [programs / "pip", "install", "--quiet", staged["workflow.tar.gz"]],
        [programs / "tablemill", "run", SAMPLES, "--output", scratch / "there"],
    ):
        subprocess.run(command, cwd=programs.parents[1] / "staged", env=clean, check=True)
    fresh_run(SAMPLES, output=scratch / "here")
    assert content(scratch / "there") == content(scratch / "here")
    print("The staged package gives the same rows as this checkout.")


def sql(scratch):
    """Put every statement that we ship through the GoogleSQL analyser."""
    from zetasql.api import Analyzer, CatalogBuilder, TableBuilder
    from zetasql.types import AnalyzerOptions, LanguageOptions, ZetaSQLBuiltinFunctionOptions

    language = LanguageOptions.maximum_features()
    options = AnalyzerOptions(language_options=language)

    def analyser(tables):
        catalog = CatalogBuilder("all").with_builtin_functions(
            ZetaSQLBuiltinFunctionOptions(language_options=language)
        )
        for name, columns in tables.items():
            table = TableBuilder(name)
            for column in columns:
                table.add_column(column.name, column.type)
            catalog.add_table(table.build())
        return Analyzer(options, catalog.build())

    tables = {}
    for name in SCHEMAS:
        columns = analyser({}).analyze_statement(bigquery.create_table("p.d", name)).column_definition_list
        tables |= dict.fromkeys([name, f"p.d.{name}", f"staged_{name}"], columns)
    view = analyser(tables).analyze_statement(bigquery.create_view("p.d"))
    full = analyser(tables | {bigquery.VIEW: [output.column for output in view.output_column_list]})
    held = {name: schema.names for name, schema in SCHEMAS.items()}
    statements = bigquery.replace_run("p.d", {name: f"staged_{name}" for name in SCHEMAS}, held)
    statements.append(bigquery.delete_nothing("p.d"))
    queries = [file.read_text() for file in (ROOT / "schemas" / "queries").glob("*.sql")]
    for statement in statements + queries:
        full.analyze_statement(statement.replace("@run_id", "'id'"))
    print(f"Passed: {len(SCHEMAS)} tables, the view, {len(statements)} load steps, {len(queries)} queries.")
