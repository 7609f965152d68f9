"""Passwords and signatures reach the server, and nothing else."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablemill as library
from samples.make import warc_record
from tablemill.archives import read_documents
from tablemill.text.urls import public
from tests.job.helpers import content, metrics, page, refusal, rows, run, tablemill

SIGNED = "X-Amz-Date=20250101&X-Amz-Credential=SECRET1&X-Amz-Signature=SECRET2"
LINKED = page(1).replace(b"Corfe", b"<a href='#notes'>Corfe</a>").replace(b"Aldby", b"<a href=b>Aldby</a>")


def with_password(site):
    return site.url.replace("://", "://reader:SECRET3@")


def test_a_run_stores_and_prints_none_and_resumes_under_a_new_signature(site, out):
    paths = [f"/a?year={year}&{SIGNED}" for year in (2023, 2024)]
    site.files = dict.fromkeys([*paths, *(path + "X" for path in paths)], LINKED)
    printed = run(*(with_password(site) + path for path in paths), output=out)
    stored = [path.read_bytes() for path in out.rglob("*.*") if path.suffix != ".parquet"]
    assert "SECRET" not in f"{printed} {content(out)} {stored}"
    documents = rows(out, "documents")
    assert {row["url"] for row in documents} == {f"{site.url}/a?year={year}" for year in (2023, 2024)}
    assert len({row["doc_id"] for row in documents}) == 2
    assert f"{site.url}/b" in {row["link"] for row in rows(out, "cells")}

    run(*(f"{with_password(site)}{path}X" for path in paths), output=out)
    assert metrics(out)["units"] == {"total": 1, "reused": 1}


def test_no_message_or_export_shows_one(site, out):
    site.files = {f"/a?{SIGNED}": LINKED}
    site.busy = {f"/busy?{SIGNED}": 100}
    found, gone, busy = (f"{with_password(site)}/{name}?{SIGNED}" for name in ("a", "gone", "busy"))
    said = [refusal("run", gone, "-o", out), refusal("run", busy, "-o", out)]
    said.append(refusal("run", found, "--model", gone, "-o", out))
    said.append(tablemill("extract", found, gone, busy, "--format", "json").output)
    with pytest.raises(library.DocumentError, match="HTTP 404") as raised:
        library.extract(gone)
    assert "Corfe" in said[-1] and "SECRET" not in f"{said} {raised.value}"


def test_a_crawled_address_loses_its_secrets():
    (document,) = read_documents(
        io.BytesIO(warc_record(f"http://u:p@a.example/?{SIGNED}", page(1))), "a.warc"
    )
    assert document.url == "http://a.example/"


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://u:p/ss@a.example/x", "https://a.example/x"),
        ("https://a.example:8080/@user?to=a@b.example", None),
        ("https://a.example/x?id=3&sv=2024&se=2026&sp=r&sig=abc%3D#top", "https://a.example/x?id=3#top"),
        ("https://a.example/x?Expires=1&Signature=abc&Key-Pair-Id=K", "https://a.example/x"),
        ("https://a.example/x?api_key=abc&Password=p&q=1", "https://a.example/x?q=1"),
        ("https://a.example/x?st=ohio&key=population&policy=tax", None),
        ("/files/what?token=1", None),
    ],
)
def test_only_secrets_go(address, shown):
    assert public(address) == (shown or address)


@given(st.sampled_from(["token", "sig", "key"]), st.lists(st.uuids(), min_size=2, max_size=2, unique=True))
def test_a_token_that_may_name_the_document_is_hidden_but_keeps_documents_apart(name, values):
    first, second = (public(f"https://a.example/get?{name}={value}") for value in values)
    assert first != second and str(values[0]) not in first and public(first) == first
