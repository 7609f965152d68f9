"""Which reader a document needs. Content decides: crawled URLs have no extension, and servers lie."""

from __future__ import annotations

import codecs
import re

READERS = {
    "html": "tablemill.readers.html",
    "image": "tablemill.readers.pages",
    "mhtml": "tablemill.readers.mhtml",
    "office": "tablemill.readers.office",
    "pdf": "tablemill.readers.pages",
    "sheets": "tablemill.readers.sheets",
}

HEAD_BYTES = 8192
ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
SEPARATORS = ",;\t|"
COMMENT_MARKS = ("#", "//", "%")

# PNG, JPEG, TIFF and BigTIFF in both byte orders, and WebP.
_IMAGE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP", re.S)
_PDF = re.compile(rb"%PDF-\d")
_PDF_HEADER_REACH = 1024  # viewers allow this much junk before the header

# A ZIP's first member is named at byte 30. That tells an office package from an archive of files.
_PACKAGE_PART = re.compile(
    rb"\[Content_Types]\.xml|_rels/|docProps/|xl/|customXml/|\[trash]/|META-INF/manifest\.xml"
    rb"|(?:word|ppt)/(?![^\0]{0,200}?\.(?:docx?|pptx?|pdf|xlsx?|csv|html?))"
    rb"|mimetype(?!application/(?!vnd\.oasis\.opendocument\.(?:spreadsheet|text|presentation)))"
    rb"|(?:content|styles|meta|settings)\.xml|Configurations2/|Thumbnails/"
)
_TEXT_OR_SLIDES = re.compile(rb"application/vnd\.oasis\.opendocument\.(?:text|presentation)")
_MAIN_PARTS = {b"xl/workbook": "sheets", b"word/document": "office", b"ppt/presentation": "office"}
_OLD_FORMATS = {"WordDocument": ("doc", "docx"), "PowerPoint Document": ("ppt", "pptx")}  # by their streams
_RTF_MAGIC = b"{\\rtf"
_WIDE_MARKS = (  # UTF-32 first, as its mark begins with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])
_MAX_CONTROL_SHARE = 0.02  # compressed bytes have 0.09, and text next to none

_HEADER_LINES = re.compile(rb"(?:[\w-]+:.*+\n(?:[ \t].*+\n)*+){2,}+")
_MIME_PAGE = re.compile(rb"^content-type:\s*(?:multipart/|text/html)", re.I | re.M)
_FIRST_TAG = re.compile(rb"(?:\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+)?([a-z][\w:.-]*)", re.I | re.S)
_XML_ROOTS = frozenset([b"svg", b"rss", b"feed", b"rdf:rdf", b"urlset", b"sitemapindex"])
_HTML_TAG = re.compile(
    rb"<(?:!doctype\s+html|html|head|body|table|div|p|br|h[1-6]|meta|title|script|a)[\s>/]", re.I
)
_PAGE_TAG = re.compile(rb"^\s*<(?:!doctype\s+html|html|head|body|table)[\s>]", re.I | re.M)
_CODE_START = re.compile(
    rb"""/[*/]|\{\s*["'}]|\[\s*[\[{\]]|\[\s*(?:"[^"]*"|[\d.-]+)\s*,|[;(!]+\s*function\b|["']use strict"""
    rb"|@(?:charset|import|media|font-face)\b|#!/|(?:var|let|const)\s+[\w$]+\s*[=,;]"
)
_COMMENT = re.compile(rb"(?:(?:#(?!!/)|//|%)[^\r\n]*+\s*+)*+")
_QUOTED = re.compile(rb'"[^"]*"')
_CODE_SIGN = re.compile(rb"\)\s*[{;]|[;}]\s*}|\{\s*[\r\n]|\{[\w-]+:|=>|==[= ]")
_BYTES_PER_CODE_SIGN = 300  # scripts and style sheets have one in every 100 bytes or so


def sniff(data: bytes) -> str | None:
    """A key of READERS, judged by the first HEAD_BYTES, or None for a document that can hold no table."""
    head = data[:HEAD_BYTES]
    if head.startswith(ZIP_MAGIC):
        return _package_family(data) if _PACKAGE_PART.match(head, 30) else None
    if _IMAGE.match(head):
        return "image"
    if head.startswith(OLE_MAGIC):
        return "sheets"
    if is_spreadsheet_xml(head):
        return "sheets"
    pdf = _PDF.search(head, 0, _PDF_HEADER_REACH)
    if pdf and (pdf.start() == 0 or b" obj" in head):  # a page may merely mention the header
        return "pdf"
    text = _narrowed(head).strip()
    if _HTML_TAG.match(text):
        return "html"
    if (headers := _HEADER_LINES.match(text)) and _MIME_PAGE.search(headers[0]):
        return "mhtml"
    if len(text) - len(text.translate(None, _CONTROLS)) > _MAX_CONTROL_SHARE * len(text) + 1:
        return None
    return _markup_family(text) if text.startswith(b"<") else _plain_family(text)


def _package_family(data: bytes) -> str:
    """The last name of a main part is in the ZIP's directory. Earlier ones may be an embedded file's."""
    if _TEXT_OR_SLIDES.search(data, 30, 128):
        return "office"
    return _MAIN_PARTS[max(_MAIN_PARTS, key=data.rfind)]


def why_unsupported(data: bytes) -> str:
    formats = [("rtf", "docx")] if data.startswith(_RTF_MAGIC) else []
    if data.startswith(OLE_MAGIC):
        formats = [names for stream, names in _OLD_FORMATS.items() if stream.encode("utf-16-le") in data]
    for old, new in formats:
        return f"an old .{old} file; save it as .{new}, or convert it with `soffice --convert-to {new} FILE`"
    return "not a web page, PDF, spreadsheet, CSV, Word or PowerPoint file"


def is_spreadsheet_xml(data: bytes) -> bool:
    """Whether it is a workbook in the XML of Excel 2003."""
    text = _narrowed(data[:HEAD_BYTES])
    first = _FIRST_TAG.match(text)
    return bool(first and first[1].endswith(b"Workbook") and b"com:office:spreadsheet" in text)


def _narrowed(head: bytes) -> bytes:
    """The bytes with each ASCII character as one byte, whatever the encoding."""
    for mark, encoding in _WIDE_MARKS:
        if head.startswith(mark):
            return head.decode(encoding, "ignore").encode()
    return head.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")


def _markup_family(text: bytes) -> str | None:
    first = _FIRST_TAG.match(text)
    if first is None:  # a comment that outlasts the head, or no tag at all
        return "html" if b"<!--" in text else _plain_family(text)
    root = first[1].lower()
    if root in _XML_ROOTS or root.endswith(b"workbook"):
        return None
    is_other_xml = text.startswith(b"<?xml") and not _HTML_TAG.search(text)
    return None if is_other_xml else "html"


def _plain_family(text: bytes) -> str | None:
    uncommented = _COMMENT.sub(b"", text, 1)
    if _CODE_START.match(uncommented) or text.startswith(_RTF_MAGIC):
        return None
    if len(text) - len(uncommented) > HEAD_BYTES // 2:
        return "sheets"  # little but comment so far, and the reader will tell if rows follow
    bare = _QUOTED.sub(b"", text)  # a field of CSV, or a string in a script, may hold markup
    if _PAGE_TAG.search(bare):  # after a server's warning, say
        return "html"
    if len(_CODE_SIGN.findall(bare)) * _BYTES_PER_CODE_SIGN > len(text) and b"{" in bare:
        return None
    lines = bare.splitlines()
    separated = max(sum(separator in line for line in lines) for separator in SEPARATORS.encode())
    if len(_HTML_TAG.findall(bare)) > 2 * separated or b"<td" in bare.lower():
        return "html"
    is_one_long_line = len(lines) == 1 and len(text) > HEAD_BYTES // 4
    return "sheets" if separated > 1 or (separated and is_one_long_line) else None
