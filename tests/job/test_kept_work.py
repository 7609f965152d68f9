"""What a rerun, or a runner that does not fuse the steps, must not lose."""

import os
import stat

import apache_beam as beam
import pytest

from pipeline import dag
from tests.job.helpers import ROOT, by_name, content, metrics, page, refusal, run, tablemill, write_pages
from transforms import read, write


@pytest.fixture
def listed(site, tmp_path, out):
    site.files = {"/a": page(1), "/b": page(2)}
    (tmp_path / "list").write_text("a\nb")
    run(*(arguments := ("--manifest", tmp_path / "list", "--base", site.url)), output=out)
    site.requests.clear()
    return arguments


def test_a_passing_403_is_waited_out(site, listed, out):
    site.status, site.busy = 403, {"/b": 2}
    assert "Reused" in run(*listed, output=out)


@pytest.mark.parametrize(("status", "options"), [(403, []), (403, ["--skip-unavailable"]), (401, [])])
def test_a_refusal_never_removes_finished_rows(site, listed, out, status, options):
    before = content(out)
    site.status, site.busy = status, {"/b": 1000}
    assert f"HTTP {status}" in refusal("run", *listed, *options, "-o", out)
    assert content(out) == before
    site.busy.clear()
    assert "Reused" in run(*listed, output=out)


def test_a_file_that_is_gone_loses_its_rows(site, listed, out):
    del site.files["/b"]
    run(*listed, output=out)
    assert (by_name(out)["b"]["reason"], metrics(out)["tables"]["kept"]) == ("missing: HTTP 404", 1)


def test_edits_to_the_unmatched_labels_stay_and_a_private_file_stays_private(tmp_path, out):
    survey = ROOT / "docs/examples/survey"
    assert not tablemill("learn", survey / "definitions.csv", "-o", tmp_path / "m").exit_code
    arguments = (survey / "reports", "--model", tmp_path / "m")
    run(*arguments, output=out)
    run(*arguments, output=out)
    (draft,) = out.glob("unmatched*")
    draft.write_text(edited := draft.read_text() + "factors,row,mine,Mine\n")
    os.chmod(out / "metrics.json", 0o600)
    for options in ([], [], ["--overwrite"]):
        run(*arguments, *options, output=out)
        assert draft.read_text() == edited and len(list(out.glob("unmatched*"))) == 2
    assert metrics(out)["unmatched_labels_file"] == "unmatched_labels-2.csv"
    assert stat.S_IMODE((out / "metrics.json").stat().st_mode) == 0o600


@pytest.mark.parametrize("order", [lambda step: step.number % 2, lambda step: -step.number])
def test_the_rows_are_the_same_if_batches_are_shuffled(tmp_path, out, monkeypatch, order):
    folder = write_pages(tmp_path / "in", range(12))
    monkeypatch.setattr(read, "BATCH_DOCUMENTS", 1)
    run(folder, "--unit-size", 0.2, output=tmp_path / "fused")

    def unfused(folder):
        reordered = beam.FlatMap(lambda batches: sorted(batches, key=lambda batch: order(batch.step)))
        return beam.combiners.ToList() | reordered | write.WriteParquet(folder)

    monkeypatch.setattr(dag, "WriteParquet", unfused)
    run(folder, "--unit-size", 0.2, output=out)
    assert content(out) == content(tmp_path / "fused")
    assert (
        metrics(out)["units"]["total"] > 1 and metrics(out)["cells"] == metrics(tmp_path / "fused")["cells"]
    )
