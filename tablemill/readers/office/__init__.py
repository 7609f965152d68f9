"""Word processors' documents and slides: DOCX, PPTX, ODT and ODP.

Each format only says what is shown, as HTML. The HTML reader then tells tables from layout, lifts footnote
marks and finds titles and notes, so that those are decided once.
"""

from __future__ import annotations

import email
from collections.abc import Iterator

from tablemill.core.errors import DocumentError, Reason
from tablemill.core.reading import Reading, ReadOptions, Source
from tablemill.readers import html
from tablemill.readers.mhtml import pages_in
from tablemill.readers.office.document import Document, Page
from tablemill.readers.package import Package


def read(source: Source, options: ReadOptions) -> Reading:
    document = _open(source.data)
    reading = Reading.joined(document.format, _readings(document, source.url, options))
    reading.page_count = document.page_count
    reading.language = document.language
    reading.losses += document.losses
    reading.remarks = document.remarks()
    if not reading.grids:
        found = f"only layout tables ({reading.rejected_count})" if reading.rejected_count else "it has none"
        reading.remarks.append(Reason("no_tables", found))
    return reading


def _open(data: bytes) -> Document:
    # Imported here, so that no format pays at the start for the code of another.
    package = Package(data, "document")
    if "content.xml" in package:
        from tablemill.readers.office.opendocument import open_opendocument

        return open_opendocument(package)
    path = package.related("", "officeDocument")
    if not path:
        raise DocumentError("corrupt", "the document does not name its main part")
    if path.lower().startswith("ppt/"):
        from tablemill.readers.office.powerpoint import open_presentation

        return open_presentation(package, path)
    from tablemill.readers.office.word import open_word

    return open_word(package, path)


def _readings(document: Document, url: str | None, options: ReadOptions) -> Iterator[Reading]:
    for page in document.pages:
        if not (page.number and options.pages) or any(page.number in part for part in options.pages):
            yield _read_page(page, document, url, options)
    for data in document.imported:
        is_mime = not data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") and b"MIME-Version" in data[:1024]
        for source in pages_in(email.message_from_bytes(data), url) if is_mime else [Source(data, url)]:
            yield html.read(source, options)


def _read_page(page: Page, document: Document, url: str | None, options: ReadOptions) -> Reading:
    tables = document.tables_in(page.html)
    declared = [position for position, table in enumerate(tables) if table.is_declared]
    reading = html.read(Source(page.html.encode("utf-8-sig"), url, "utf-8"), options, declared)
    for grid in reading.grids:
        grid.notes += tables[grid.source_index or 0].footnotes
        grid.pages[:] = page.number
    return reading
