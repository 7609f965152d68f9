"""Runs the `sh` blocks of each tutorial, in one shell, in a scratch copy of docs/ and samples/.

A `text` block that comes straight after one holds lines that it must print, in that order.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
STEP = re.compile(r"^```(?:sh|bash)\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.M | re.S)
END_OF_STEP = "-- end of step --"
PAGES = [*sorted(ROOT.glob("docs/tutorial-*.md")), ROOT / "docs/extract.md", ROOT / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_tutorial_prints_what_it_shows(page, tmp_path):
    steps = STEP.findall(page.read_text(encoding="utf-8"))
    assert steps
    for folder in ("docs", "samples"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, tmp_path / folder)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    result = subprocess.run(
        [
            "bash",
            "-euo",
            "pipefail",
            "-c",
            "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in steps),
        ],
        cwd=tmp_path,
        env={**os.environ, "PATH": path, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )
    assert result.returncode == 0, result.stdout
    for (commands, shown), printed in zip(steps, result.stdout.split(END_OF_STEP), strict=False):
        remaining = (line.rstrip() for line in printed.splitlines())
        for line in shown.splitlines():
            assert line.rstrip() in remaining, f"{commands}did not print {line!r}, but:\n{printed}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
