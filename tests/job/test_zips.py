"""Each member of a ZIP is a document, in the job, the commands and the library."""

import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablemill as library
from samples.make import warc_record
from tablemill.archives import Document, read_documents, zips
from tests.job.helpers import SAMPLES, page, rows, run, tablemill


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(data):
    return [item for item in read_documents(io.BytesIO(data), "a.zip") if isinstance(item, Document)]


def causes(data):
    return [item.failure and item.failure.cause for item in read(data)]


def test_members_are_named_by_their_paths_and_nothing_is_unpacked(tmp_path, out):
    files = {
        "2024/a.html": page(1),
        "../escape.html.gz": gzip.compress(page(2)),
        "inner.zip": zipped({"harvest.xlsx": (SAMPLES / "harvest.xlsx").read_bytes()}),
        "__MACOSX/._a.html": b"junk",
    }
    (archive := tmp_path / "in.zip").write_bytes(zipped(files))
    run(archive, output=out)
    found = {row["uri"].removeprefix(f"{archive}/"): row["status"] for row in rows(out, "documents")}
    assert found == dict.fromkeys(["2024/a.html", "../escape.html.gz", "inner.zip/harvest.xlsx"], "ok")
    assert {path.name for path in tmp_path.iterdir()} == {"in.zip", "out"}
    assert len(library.extract(archive)) == len(rows(out, "tables"))
    assert "in.zip/2024/a.html: table 1" in tablemill("extract", archive, "--list").output


def test_a_bad_or_locked_member_costs_only_itself():
    data = bytearray(zipped({name: page(n) for n, name in enumerate("abc")}, zipfile.ZIP_STORED))
    data[data.index(b"Aldby")] ^= 1
    data[data.rindex(b"PK\x01\x02") + 8] |= 1  # the last member's flag for encryption
    assert causes(bytes(data)) == ["corrupt", None, "locked"]
    with pytest.warns(library.PartialDocumentWarning, match="a: corrupt.*c: locked"):
        assert len(library.extract(bytes(data))) == 1


def test_bombs_are_refused(monkeypatch):
    nested = page(1)
    for _ in range(zips.MAX_DEPTH):
        assert causes(nested := zipped({"in": nested})) == [None]
    assert causes(zipped({"in": nested})) == ["too_large"]
    assert causes(zipped({"a": page(1)}, zipfile.ZIP_BZIP2)) == ["unsupported"]
    monkeypatch.setattr(zips, "MAX_DOCUMENT_BYTES", 2**20)
    assert causes(zipped(dict.fromkeys("abc", bytes(2**20)))) == ["too_large"]
    assert causes(zipped(dict.fromkeys("abc", gzip.compress(bytes(2**20)))))[-1] == "too_large"
    monkeypatch.setattr(zips, "MAX_MEMBERS", 1)
    assert causes(zipped({str(n): b"" for n in range(11)})) == ["too_large"]


def test_a_crawled_zip_gives_the_members_that_can_hold_a_table():
    body = zipped({"a.html": page(1), "b.bin": bytes(range(256))})
    (found,) = read(warc_record("http://a.example/d.zip", body, "200 OK\r\nContent-Type: application/zip"))
    assert (found.url, found.data) == ("http://a.example/d.zip/a.html", page(1))


@given(st.lists(st.tuples(st.integers(4, 10**4), st.integers(0, 255)), max_size=4), st.integers(0, 40))
def test_a_damaged_zip_gives_right_members_or_reasons(changes, cut):
    data = bytearray(zipped({"a.html": page(1), "b.html": page(2)}))
    for place, byte in changes:
        data[4 + place % (len(data) - 4)] = byte
    found = read(bytes(data[: len(data) - cut]))
    assert found and all(item.failure or item.data in (page(1), page(2), b"") for item in found)
