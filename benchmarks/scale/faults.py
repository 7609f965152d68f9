"""Machines that are taken away."""

import logging
import os
import random
import signal
import time

import psutil
from distributed import LocalCluster

from benchmarks.scale.measure import family, finish, fresh_run, start
from tests.job import stand_ins
from tests.job.helpers import SAMPLES, content, members, metrics, write_pages
from tests.office import files as office
from tests.scans.files import saved, table_image

SMALL_UNITS = ("--unit-size", 0.2)


def _crawl(folder):
    write_pages(folder, range(60))
    for number in range(10):
        (folder / f"{number}.warc.gz").write_bytes(b"".join(members(range(number * 400, number * 400 + 400))))
    for file in SAMPLES.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    word = office.docx(office.table([("Route", "Sailings"), ("North", "412"), ("South", "388")]))
    (folder / "routes.zip").write_bytes(office.zipped({"a.docx": word, "b/c.png": saved(table_image())}))
    return folder


def kills(scratch):
    """kill -9 at ten random moments of the work, each followed by a rerun."""
    inputs, chance = _crawl(scratch / "in"), random.Random(0)
    job = _at_work(inputs, scratch / "clean", 2)
    span = finish(job).wall
    expected = content(scratch / "clean")
    for attempt in range(10):
        output = scratch / f"out{attempt}"
        job = _at_work(inputs, output, 1 + attempt % 2)
        time.sleep(moment := chance.uniform(0, 0.85 * span))
        _, *children = family(job)
        job.kill()
        killed = job.wait() == -signal.SIGKILL
        left = [
            child for child in psutil.wait_procs(children, 1)[1] if child.status() != psutil.STATUS_ZOMBIE
        ]
        finish(start(inputs, *SMALL_UNITS, output=output))
        same, units = content(output) == expected, metrics(output)["units"]
        print(
            f"{'killed' if killed else 'had ended'} at {moment:.1f} s; "
            f"{len(left)} of {len(children)} children left; "
            f"{units['reused']} of {units['total']} units reused; same rows: {same}"
        )
        assert same and not left


def _at_work(inputs, output, workers):
    """Start the job, and wait until it has claimed its folder."""
    job = start(inputs, *SMALL_UNITS, "--workers", workers, output=output)
    while not (output / "_tablemill" / "run.json").exists() and job.poll() is None:
        time.sleep(0.01)
    return job


def dask(scratch):
    """On two Dask workers, one killed midway: from disk, then from a storage emulator that answers 503s."""
    logging.getLogger("gcp_storage_emulator").setLevel(logging.CRITICAL)
    inputs = _crawl(scratch / "in")
    fresh_run(inputs, output=scratch / "clean")
    _on_dask(inputs, scratch / "out", lambda: len(list(scratch.glob("out/_tablemill/units/*"))))
    _compare("disk", scratch / "out", scratch / "clean")

    with stand_ins.cloud_storage() as cloud:
        os.environ["STORAGE_EMULATOR_HOST"] = cloud.url
        for file in inputs.iterdir():
            cloud.bucket.blob(f"in/{file.name}").upload_from_filename(file)
        fresh_run("gs://bucket/in", output=scratch / "clean")
        cloud.fail_every = 7
        markers = "out/_tablemill/units/"
        _on_dask(
            "gs://bucket/in", "gs://bucket/out", lambda: len(list(cloud.bucket.list_blobs(prefix=markers)))
        )
        cloud.fail_every = 0
        stand_ins.download(cloud.bucket, "out", scratch / "copy")
        _compare(f"emulator, {cloud.failure_count} 503s", scratch / "copy", scratch / "clean")


def _on_dask(inputs, output, count_finished):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        address = f"--dask_client_address={cluster.scheduler_address}"
        job = start(inputs, *SMALL_UNITS, "--runner=DaskRunner", address, output=output)
        while (finished := count_finished()) < 5 and job.poll() is None:
            time.sleep(0.2)
        assert job.poll() is None, "the job ended before a worker could be killed"
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        print(f"killed a worker after {finished} units")
        assert job.wait() == 0


def _compare(name, output, clean):
    same, counted = content(output) == content(clean), metrics(output)
    print(f"{name}: {counted['units']['total']} units, {counted['cells']:,} cells; same rows: {same}")
    assert same and counted["cells"] == metrics(clean)["cells"]
