"""WARC and ARC files as crawlers write them, and as disks and networks leave them."""

import gzip
import io
import itertools
import random
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from samples.make import warc_record
from tablemill import extract
from tablemill.archives import Document, PassedOver, read_documents
from tablemill.archives.responses import decode_body
from tests.job.helpers import members, metrics, page, rows, run


def read(data, start=0):
    return list(read_documents(io.BytesIO(data), "crawl.warc.gz", start))


def whole(found):
    return [item.data for item in found if isinstance(item, Document) and not item.failure and not item.loss]


def arc_record(url, body, content_type="text/html; charset=utf-8"):
    block = b"HTTP/1.0 200 OK\r\n\r\n" + body
    return f"{url} 192.0.2.1 20010203040506 {content_type} {len(block)}\n".encode() + block + b"\n"


PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(map(gzip.compress, records)),
    "whole": lambda records: gzip.compress(b"".join(records)),
    "with empty members": lambda records: b"".join(gzip.compress(b"") + gzip.compress(r) for r in records),
    "padded": lambda records: b"".join(gzip.compress(record) + bytes(100) for record in records),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("record", [warc_record, arc_record])
@given(sizes=st.lists(st.sampled_from([0, 1, 70_000, 140_000]), min_size=1, max_size=3))
def test_every_record_comes_once_with_an_identity_of_its_own(packing, record, sizes):
    bodies = [page(n, random.Random(n).randbytes(size // 2).hex()) for n, size in enumerate(sizes)]
    found = read(
        PACKINGS[packing]([record(f"http://a.example/{n} b", body) for n, body in enumerate(bodies)])
    )
    assert whole(found) == bodies and len(found) == len(bodies)
    assert [item.url for item in found] == [f"http://a.example/{n} b" for n in range(len(bodies))]
    assert len({(item.archive_offset, item.sequence) for item in found}) == len(bodies)


@pytest.mark.parametrize("packing", ["plain", "by record"])
def test_a_record_read_from_its_offset_is_the_same_document(packing):
    data = PACKINGS[packing]([warc_record(f"http://a.example/{n}", page(n)) for n in range(400)])
    for document in read(data)[::57]:
        assert read(data[document.archive_offset :], document.archive_offset)[0] == document


def chunked(body):
    parts = [body[start : start + 100] for start in range(0, len(body), 100)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize(
    ("headers", "encode"),
    [
        ("Transfer-Encoding: chunked", chunked),
        ("content-encoding: GZIP\r\nTransfer-Encoding: chunked", lambda body: chunked(gzip.compress(body))),
        ("Content-Encoding: br", brotli.compress),
        ("Content-Encoding: zstd", zstandard.compress),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("Content-Encoding: gzip\r\nTransfer-Encoding: chunked", bytes),  # decoded by the crawler
        ("Content-Encoding: br", bytes),
        ("Content-Encoding: deflate", bytes),
        ("Content-Encoding: utf-8", bytes),
        ("Content-Type: image/png", bytes),
        ("Content-Type: application/json", bytes),
    ],
)
@pytest.mark.parametrize("size", [0, 200_000])
def test_bodies_are_decoded_whatever_the_headers_claim(headers, encode, size):
    body = page(1, random.Random(0).randbytes(size).hex())
    assert whole(read(warc_record("http://a.example/", encode(body), f"200 OK\r\n{headers}"))) == [body]


def test_what_can_hold_no_table_is_only_counted():
    script = b"document.write('<table><tr><td>1</td></tr></table>')"
    records = [
        warc_record("http://a.example/", page(1)).replace(b"Type: response", b"Type: request"),
        warc_record("http://a.example/", page(1), "404 Not Found"),
        warc_record("http://a.example/", script, "200 OK\r\nContent-Type: text/javascript"),
        warc_record("http://a.example/", b"\xff\xd8\xff\xe0" + bytes(range(256)) * 2000),
    ]
    kinds = ["request", "http_error", "script_or_style", "other_content"]
    *passed_over, archive = read(b"".join(records))
    assert passed_over == list(map(PassedOver, kinds))
    assert archive.failure.cause == "unsupported"  # so that no input is without a row


def test_a_record_that_the_crawler_cut_is_partial():
    record = warc_record("http://a.example/", page(1)).replace(
        b"WARC-Date", b"WARC-Truncated: length\r\nWARC-Date"
    )
    (document,) = read(record)
    assert document.data == page(1) and document.loss.cause == "truncated"


def test_a_compressed_body_is_refused_at_the_size_limit(monkeypatch):
    for module in ("tablemill.core.limits", "tablemill.archives.documents"):
        monkeypatch.setattr(f"{module}.MAX_DOCUMENT_BYTES", 2**20)
    bomb = gzip.compress(page(1, " " * 2**22))
    records = [warc_record("http://a.example/", bomb, "200 OK\r\nContent-Encoding: gzip")]
    refused, after = read(b"".join([*records, warc_record("http://a.example/", page(2))]))
    assert refused.failure.cause == "too_large" and after.data == page(2)


RECORDS = members(range(6))
ARCHIVE = b"".join(RECORDS)
ENDS = [sum(map(len, RECORDS[: count + 1])) for count in range(6)]


@given(st.integers(100, len(ARCHIVE)))
def test_a_cut_archive_keeps_its_whole_records_and_reports_the_rest(cut):
    found = read(ARCHIVE[:cut])
    count = sum(end <= cut for end in ENDS)
    assert whole(found)[:count] == [page(n) for n in range(count)]
    assert any(item.failure or item.loss for item in found) == (cut not in ENDS)


@given(st.integers(0, len(ARCHIVE) - 1), st.integers(1, 255))
def test_a_damaged_byte_costs_at_most_its_own_record(place, flip):
    damaged = bytearray(ARCHIVE)
    damaged[place] ^= flip
    found = read(bytes(damaged))
    lost = {page(n) for n in range(6)} - set(whole(found))
    assert lost <= {page(sum(end <= place for end in ENDS))}
    assert len(whole(found)) == 6 - len(lost)
    assert any(item.failure or item.loss for item in found) == bool(lost)


def test_junk_between_plain_records_is_one_row():
    first, second = (warc_record("http://a.example/", page(n)) for n in (1, 2))
    found = read(first + b"junk\nmore junk" + second)
    assert whole(found) == [page(1), page(2)]
    assert [(item.archive_offset, item.failure.cause) for item in found if item.failure] == [
        (len(first), "corrupt")
    ]


@given(
    st.lists(
        st.sampled_from([*RECORDS[:2], gzip.decompress(RECORDS[0])[:300], b"WARC/1.0\r\n"]) | st.binary()
    )
)
def test_any_bytes_give_rows_with_distinct_identities(parts):
    found = [item for item in read(b"".join(parts)) if isinstance(item, Document)]
    assert found and len({(item.archive_offset, item.sequence) for item in found}) == len(found)


BIG = page(1, "x" * 6000)
CHUNKED = "200 OK\r\nTransfer-Encoding: chunked"


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK", BIG),
        (CHUNKED, b"%x\r\n%s\r\n" % (len(BIG), BIG)),
        (CHUNKED, b"%x;a=b\r\n%s" % (len(BIG), BIG)),
        ("200 OK\r\nContent-Encoding: gzip", gzip.compress(BIG) + b"\n<!-- cached -->"),
        ("200 OK\r\nContent-Encoding: gzip", gzip.compress(BIG[:100]) + gzip.compress(BIG[100:])),
    ],
    ids=["1xx heads", "no final chunk", "no end of chunk", "bytes after gzip", "two gzip members"],
)
def test_a_response_stored_loosely_is_whole(head, body):
    assert whole(read(warc_record("http://a.example/", body, head))) == [BIG]


@given(sizes=st.lists(st.integers(1, 900), min_size=1, max_size=6), kept=st.integers(1, 900))
def test_chunks_that_break_off_give_every_byte_before_the_break(sizes, kept):
    ends = list(itertools.accumulate(sizes, initial=0))
    body = b"".join(b"%x\r\n%s\r\n" % (b - a, BIG[a:b]) for a, b in itertools.pairwise(ends))
    body += b"ffff\r\n" + BIG[ends[-1] :][:kept]
    decoded = decode_body(body, ["chunked"], 10**6)
    assert decoded == (BIG[: ends[-1] + kept], False)


@pytest.mark.parametrize(
    ("charset", "body"),
    [
        ("windows-1251", page(1).replace(b"Corfe", "Пермь".encode("cp1251")) + b"<!--\x98-->"),
        ("utf-8", b"<!--\xff-->" + page(1).replace(b"Corfe", "Пермь".encode())),
        ("utf-8", page(1).decode().replace("Corfe", "Пермь").encode("utf-16")),
    ],
    ids=["a stray byte", "one in UTF-8", "a byte order mark"],
)
def test_text_survives_a_stray_byte_and_a_wrong_header(charset, body):
    record = warc_record("http://a.example/", body, f"200 OK\r\nContent-Type: text/html; charset={charset}")
    assert "Пермь" in extract(gzip.compress(record))[0].grid.texts


@pytest.mark.parametrize("packing", ["by record", "whole", "damaged"])
def test_a_large_archive_is_cut_into_ranges_that_give_the_same_rows(tmp_path, packing):
    chance = random.Random(0)
    pages = (page(n, chance.randbytes(2000).hex()) for n in range(150))
    records = [warc_record(f"http://site.example/{n}", data) for n, data in enumerate(pages)]
    packed = [gzip.compress(record) for record in records]
    # A crawl may hold another crawl, whose records are not its own.
    packed.insert(20, gzip.compress(warc_record("http://site.example/old.warc.gz", b"".join(packed)), 0))
    data = gzip.compress(b"".join(records)) if packing == "whole" else b"".join(packed)
    if packing == "damaged":
        data = data[:524_000] + bytes(3000) + data[527_000:]
    archive = tmp_path / "crawl.warc.gz"
    archive.write_bytes(data)
    run(archive, output=tmp_path / "uncut")
    run(archive, "--unit-size", 0.1, output=tmp_path / "cut")
    for table in ("documents", "tables", "cells"):
        cut, uncut = (
            sorted(row["doc_id"] for row in rows(tmp_path / way, table)) for way in ("cut", "uncut")
        )
        assert cut == uncut
    assert metrics(tmp_path / "cut")["tables"]["kept"] > 140
    assert (metrics(tmp_path / "cut")["units"]["total"] > 2) == (packing != "whole")
