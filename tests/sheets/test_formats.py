import io
import json
import random
import zipfile

import pytest

from tablemill.core.formats import sniff

TABLE = "<table><tr><td>Ash</td><td>1</td></tr>\n<tr><td>Elm, wych</td><td>2,000</td></tr></table>"


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return data.getvalue()


@pytest.mark.parametrize(
    ("family", "data"),
    [
        ("html", TABLE.encode()),
        ("html", TABLE.encode("utf-16")),
        ("html", TABLE.encode("utf-16-be")),
        ("html", TABLE.encode("utf-8-sig")),
        ("html", f"<!-- {'licence, terms; ' * 2000} -->{TABLE}".encode()),
        ("html", f"Warning: headers sent, line 3\nNotice: a, b\n<html>{TABLE}".encode()),
        ("html", f"Our prices {TABLE}".encode()),
        ("html", b'<?xml version="1.0"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><body>'),
        ("html", b"<p>A file starts with %PDF-1.7</p>"),
        ("pdf", b"%PDF-1.4\n"),
        ("pdf", b"\r\n<b>Warning</b>\n%PDF-1.4\n1 0 obj"),
        ("sheets", b"a,b\n1,2\n"),
        ("sheets", "a\tb\r1\t2".encode("utf-16")),
        ("sheets", b'id,body\n1,"<p>Hello</p>\n<table><td>"\n2,"f(x) { return; }"\n'),
        ("sheets", b"[id],[name]\n1,Ash\n"),
        ("sheets", ",".join(f"column {n}" for n in range(2000)).encode() + b"\n1,2"),
        ("sheets", zipped("[Content_Types].xml", "xl/workbook.xml")),
        (None, zipped("accounts.xlsx")),
        ("image", b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(5000)),
        (None, b"GIF89a" + random.Random(0).randbytes(5000)),
        (None, json.dumps([{"a": 1, "b": TABLE}] * 9, indent=1).encode()),
        (None, b"[1, 2,\n3, 4]"),
        (None, b"function f(a, b) {\n  return '<table>' + a;\n}\nf(1, 2);\n"),
        (None, b"h1,h2{margin:0;color:red}\np,li{margin:1em;color:blue}\n"),
        (None, b'<?xml version="1.0"?><rss><channel><title>News</title>'),
        (None, b"<svg><title>Logo</title></svg>"),
        (None, b"User-agent: *\nDisallow: /private\n"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_content_decides_the_family(family, data):
    assert sniff(data) == family
