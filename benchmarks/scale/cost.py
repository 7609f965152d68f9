"""What the job adds to the library, and what a crawl would cost."""

import gzip
import subprocess
import sys

from benchmarks.scale.measure import finish, fresh_run
from benchmarks.speed.workloads import without_tables
from samples.make import warc_record
from tests.job.helpers import metrics

ROUNDS = 2
BATCH_SECONDS = 10  # of work in a timed run, so that start-up is the smaller part

_BARE_LOOP = """
import pathlib, sys, warnings, tablemill
warnings.simplefilter("ignore")
for file in pathlib.Path(sys.argv[1]).iterdir():
    try:
        tablemill.extract(file)
    except tablemill.DocumentError:
        pass
"""


def overhead(scratch, *folders):
    """On each of FOLDERS, the job's CPU beside a bare loop over the library, and two workers beside one."""
    for index, folder in enumerate(folders):
        files = sorted(folder.iterdir())
        small = _copies(scratch / f"small{index}", sorted(files, key=lambda file: file.stat().st_size)[:1], 1)
        once = _bare(_copies(scratch / f"once{index}", files, 1)).cpu - _bare(small).cpu
        large = _copies(scratch / f"large{index}", files, max(1, round(BATCH_SECONDS / once)))
        ways = {
            "bare": _bare,
            "one": lambda inputs: fresh_run(inputs, "--workers", 1, output=scratch / "out", sample_seconds=1),
            "two": lambda inputs: fresh_run(inputs, "--workers", 2, output=scratch / "out", sample_seconds=1),
        }
        rounds = [{name: (way(large), way(small)) for name, way in ways.items()} for _ in range(ROUNDS)]
        cpu, wall = ({name: _net(rounds, name, field) for name in ways} for field in ("cpu", "wall"))
        print(
            f"{folder}, start-up excluded: bare loop {cpu['bare']:.1f} CPU-s; "
            f"the job takes {cpu['one'] / cpu['bare']:.2f} times that with one worker and "
            f"{cpu['two'] / cpu['bare']:.2f} with two; two are {wall['one'] / wall['two']:.2f} times as fast"
        )


def _net(rounds, name, field):
    """The best time for the large input, less the best for the small one."""
    large, small = (min(getattr(costs[name][size], field) for costs in rounds) for size in (0, 1))
    return large - small


def _bare(folder):
    return finish(subprocess.Popen([sys.executable, "-c", _BARE_LOOP, folder], stderr=subprocess.DEVNULL), 1)


def _copies(folder, files, count):
    folder.mkdir()
    for copy in range(count):
        for file in files:
            (folder / f"{copy}-{file.name}").symlink_to(file)
    return folder


def snapshot(scratch, *folders):
    """The rates that docs/scale.md builds on, for the files of each of FOLDERS packed as a WARC file."""
    for folder in folders:
        documents = [file.read_bytes() for file in sorted(folder.iterdir())]
        print(f"{folder}: {_rates(scratch, documents)}")
        if any(b"</table>" in data for data in documents):
            plain = list(map(without_tables, documents))
            print(f"The same with no table elements: {_rates(scratch, plain)}")


def _rates(scratch, documents):
    records = (warc_record(f"https://site.example/{n}", data) for n, data in enumerate(documents))
    packed, archive = b"".join(map(gzip.compress, records)), scratch / "crawl.warc.gz"
    cpu = {}
    for copies in (11, 1):  # the sizes are those of one copy, as more would compress too well
        archive.write_bytes(packed * copies)
        cpu[copies] = fresh_run(archive, "--workers", 1, output=scratch / "out", sample_seconds=1).cpu
    counted, count = metrics(scratch / "out"), len(documents)
    parquet = {table: size // count for table, size in counted["output_bytes"].items()}
    return (
        f"a document is {counted['documents']['bytes'] / count / 1000:.0f} kB and "
        f"{counted['pages']['total'] / count:.1f} PDF pages, takes {(cpu[11] - cpu[1]) / count * 100:.2f} "
        f"CPU-ms, and gives {counted['cells'] / count:.0f} cells and these bytes of Parquet: {parquet}"
    )
