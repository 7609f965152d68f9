"""`tablemill run`"""

from __future__ import annotations

import contextlib
import gc
import logging
import time
from typing import TYPE_CHECKING, Any

import click

from pipeline.display import plan_summary, progress_bar, summary
from pipeline.inputs import check_inputs, list_inputs
from pipeline.job import Job, Sources
from pipeline.manifests import is_manifest
from pipeline.ownership import check_folder, claim_folder, locked
from pipeline.planning import plan_units
from pipeline.runners import is_local_runner, local_children, runner_name
from schemas.rows import stable_id
from tablemill.cli._reading import locale_option, no_ocr_option
from tablemill.core.limits import MAX_MEMORY_MIB, MAX_SECONDS
from tablemill.core.reading import ReadOptions
from tablemill.engine import load_model
from tablemill.storage import absolute
from tablemill.text.locales import check_locale
from tablemill.text.urls import public
from tablemill.workers.child import Limits
from tablemill.workers.system import core_count
from transforms.batch import Settings
from transforms.folder import OutputFolder
from transforms.unit import UNIT_BYTES

if TYPE_CHECKING:
    from pipeline.launch import Launch


@click.command(context_settings={"ignore_unknown_options": True, "show_default": True})
@click.argument("arguments", nargs=-1, metavar="INPUT... [BEAM OPTIONS]")
@click.option(
    "--output", "-o", required=True, metavar="DIR", help="A folder or gs:// address for the results."
)
@click.option("--model", metavar="FILE", help="A label model from `tablemill learn`.")
@click.option(
    "--manifest", multiple=True, metavar="FILE", help="A list of paths, addresses or archive ranges."
)
@click.option("--base", metavar="URL", help="What a manifest's relative entries are relative to.")
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Local processes.  [default: every core]"
)
@click.option("--overwrite", is_flag=True, help="Delete the results that DIR holds, and start afresh.")
@click.option("--skip-unavailable", is_flag=True, help="Finish even if some inputs cannot be reached.")
@click.option(
    "--dry-run", "--dry_run", is_flag=True, help="Check everything and count the inputs, but write nothing."
)
@click.option("--no-wait", is_flag=True, help="Return as soon as Dataflow has the job.")
@locale_option
@no_ocr_option
@click.option(
    "--pdf-reader",
    type=click.Choice(["pdfium", "pdfminer"]),
    default="pdfium",
    help="The first reader to try on a PDF.",
)
@click.option(
    "--max-seconds",
    type=click.FloatRange(0.1, 10**6),
    default=MAX_SECONDS,
    metavar="N",
    help="The CPU time that one document may take.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(256, 2**30),
    default=MAX_MEMORY_MIB,
    metavar="MIB",
    help="The memory that one document may take.",
)
@click.option(
    "--unit-size",
    type=click.FloatRange(0, min_open=True),
    default=UNIT_BYTES // 2**20,
    metavar="MIB",
    help="How much input goes into one set of Parquet files.",
)
def command(arguments: tuple[str, ...], **options: Any) -> None:
    """Extract the tables of files, folders, globs and WARC, ARC or ZIP archives to Parquet.

    Run it again to resume, or to bring DIR up to date with its inputs. Other options go to Apache Beam.

    \b
      tablemill run reports/ 'crawl/*.warc.gz' --output out/
      tablemill run warc.paths.gz --base https://data.commoncrawl.org --output gs://bucket/tables
    """
    started = time.monotonic()
    inputs, beam_arguments = _split(arguments)
    model_json = load_model(options["model"]).to_json()
    local = is_local_runner(runner_name(beam_arguments))
    if options["workers"] and not local:
        raise click.UsageError("--workers is for local runs. Dataflow has --max_num_workers.")
    job = _job(inputs, model_json, (options["workers"] or core_count()) if local else 1, options)
    notice = check_folder(job, options["overwrite"])
    check_inputs(job.sources, job.folder)
    if notice:
        click.echo(notice, err=True)
    if options["dry_run"]:
        _launch(job, model_json, beam_arguments, dry_run=True).rehearse()
        click.echo(plan_summary(plan_units(list_inputs(job.sources, job.folder), job.unit_bytes)))
        return
    with contextlib.ExitStack() as stack:
        if local:
            stack.enter_context(local_children(job.settings))
        launch = _launch(job, model_json, beam_arguments, dry_run=False)
        stack.enter_context(locked(job.folder))
        claim_folder(job, options["overwrite"])
        if local:
            stack.enter_context(progress_bar())
        finished = launch.run(wait=not options["no_wait"], tell=click.echo)
    if finished:
        click.echo(summary(job.folder.finished_metrics(), options["output"], time.monotonic() - started))


def _launch(job: Job, model_json: str, beam_arguments: list[str], dry_run: bool) -> Launch:
    """Beam takes seconds to load, so it is loaded only once the simple mistakes have been ruled out."""
    gc.disable()  # loading makes many objects and no garbage
    logging.disable(logging.WARNING)  # without its extra `gcp`, Beam warns of clients that we do not use
    from pipeline.launch import Launch

    logging.disable(logging.NOTSET)
    gc.freeze()
    gc.enable()
    return Launch(job, model_json, beam_arguments, dry_run)


def _split(arguments: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The inputs, and Beam's options, which are written --name=value or --name value."""
    inputs: list[str] = []
    beam_arguments: list[str] = []
    for previous, argument in zip(("", *arguments), arguments, strict=False):
        is_beams = argument.startswith("-") or (previous.startswith("-") and "=" not in previous)
        (beam_arguments if is_beams else inputs).append(argument)
    return inputs, beam_arguments


def _job(inputs: list[str], model_json: str, children: int, options: dict[str, Any]) -> Job:
    manifests = {*options["manifest"], *filter(is_manifest, inputs)}
    sources = Sources(
        tuple(sorted({absolute(name) for name in inputs if not is_manifest(name)})),
        tuple(sorted(set(map(absolute, manifests)))),
        options["base"] and absolute(options["base"]).rstrip("/"),
    )
    if not sources.names() or "" in (*inputs, options["output"]):
        raise click.UsageError("Give at least one INPUT or --manifest, and no empty names.")
    model_id = stable_id(model_json)
    settings = Settings(
        stable_id(*sources.names(), model_id),
        ReadOptions(
            ocr=not options["no_ocr"],
            pdf_reader=options["pdf_reader"],
            locale=check_locale(options["locale"] or ""),
        ),
        Limits(options["max_seconds"], options["max_memory"]),
        children,
    )
    return Job(
        sources,
        OutputFolder(absolute(options["output"])),
        options["model"] and public(absolute(options["model"])),
        model_id,
        settings,
        int(options["unit_size"] * 2**20),
        options["skip_unavailable"],
    )
