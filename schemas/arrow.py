"""The three output tables, declared once. BigQuery's schemas and docs/output.md are made from these."""

from __future__ import annotations

import pyarrow as pa

TEXT, COUNT, NUMBER = pa.string(), pa.int64(), pa.float64()
TEXTS = pa.list_(TEXT)
RECTANGLE = pa.struct([("left", NUMBER), ("top", NUMBER), ("right", NUMBER), ("bottom", NUMBER)])
BOX = pa.struct([("page", COUNT), *RECTANGLE])

_RUN_ID = ("run_id", TEXT, "The same for the same inputs and label model.")
_DOC_ID = ("doc_id", TEXT, "The document. The same in every run that reads it from the same place.")
_TABLE_ID = ("table_id", TEXT, "The table: its doc_id and its position among the document's tables.")
_TABLE_TYPE = ("table_type", TEXT, "The kind of table, where the label model knows it.")


def _schema(description: str, *columns: tuple[str, pa.DataType, str]) -> pa.Schema:
    fields = [pa.field(name, kind, metadata={"description": meaning}) for name, kind, meaning in columns]
    return pa.schema(fields, metadata={"description": description})


def description(of: pa.Schema | pa.Field) -> str:
    return of.metadata[b"description"].decode()


DOCUMENTS = _schema(
    "One row for each input file, and each archive record that could hold a table. Failures too.",
    _DOC_ID,
    ("uri", TEXT, "The file that was read."),
    ("archive_offset", COUNT, "Where in an archive the record, or its gzip member, begins."),
    ("url", TEXT, "The address from which it was fetched."),
    ("fetched_at", pa.timestamp("us", "UTC"), "When the crawler fetched it."),
    ("format", TEXT, "As told by the content: html, pdf, xlsx, csv and so on."),
    ("size_bytes", COUNT, "The size of the content, unpacked."),
    ("sha256", TEXT, "The hash of the content, unpacked."),
    ("status", TEXT, "ok, partial (some of it was lost), skipped (empty or unsupported) or error."),
    ("reason", TEXT, "What went wrong or was left out, worded 'cause: detail'."),
    ("page_count", COUNT, "The pages of a PDF."),
    ("pages_without_text", COUNT, "The pages of a PDF that have no text to read, such as scans."),
    ("table_count", COUNT, "The genuine tables that it holds."),
    ("seconds", NUMBER, "The CPU time spent on it."),
    _RUN_ID,
)

TABLES = _schema(
    "One row for each genuine table.",
    _TABLE_ID,
    _DOC_ID,
    (
        "source_index",
        COUNT,
        "In HTML, its position among all the table elements, layout and hidden ones too.",
    ),
    ("sheet", TEXT, "In a workbook, the name of its sheet."),
    ("first_page", COUNT, "In a PDF, the page on which it begins, from 1."),
    ("last_page", COUNT, "In a PDF, the page on which it ends."),
    ("boxes", pa.list_(BOX), "In a PDF, its place on each page, in points from the top left corner."),
    ("title", TEXT, "Its caption, its title row or the nearest heading."),
    ("notes", TEXTS, "Its footnotes and source lines."),
    ("row_count", COUNT, "Its rows, headings included."),
    ("column_count", COUNT, "Its columns, row labels included."),
    ("confidence", NUMBER, "From 0 to 1, how sure the reader is that it is a genuine table."),
    _TABLE_TYPE,
    ("content_hash", TEXT, "The same for tables with the same text in the same places."),
    ("context", TEXTS, "The headings above it, outermost first, and the line that leads into it."),
    ("doubts", TEXTS, "Reasons to check it, each worded 'cause: detail'. Rows are counted from 1."),
    ("by_ocr", pa.bool_(), "Whether its text was recognised in an image."),
    _RUN_ID,
)

CELLS = _schema(
    "One row for each non-empty cell, once however far it spans.",
    _TABLE_ID,
    _DOC_ID,
    _TABLE_TYPE,
    ("page", COUNT, "In a PDF, its page, from 1."),
    ("row_index", COUNT, "Its first row, from 0."),
    ("column_index", COUNT, "Its first column, from 0."),
    ("row_span", COUNT, "The rows that it covers."),
    ("column_span", COUNT, "The columns that it covers."),
    ("role", TEXT, "data, row_label, column_label, section, corner, title or note."),
    ("text", TEXT, "What a reader sees, without footnote marks."),
    ("marks", TEXT, "Its raised footnote marks, as printed."),
    ("number", NUMBER, "Its value as printed: 7.5 for 7.5%, -310 for (310). Null where in doubt."),
    ("unit", TEXT, "The currency, percent sign or unit printed with the number."),
    ("date", pa.date32(), "The date that it gives. Null where day and month are in doubt."),
    ("link", TEXT, "The address that it links to."),
    ("row_labels", TEXTS, "The labels of its row, outermost first."),
    ("column_labels", TEXTS, "The labels of its column, outermost first."),
    ("canonical_row_labels", TEXTS, "The model's name for each row label, or an empty string."),
    ("canonical_column_labels", TEXTS, "The model's name for each column label, or an empty string."),
    ("box", RECTANGLE, "In a PDF or an image, its place on its page, in points from the top left corner."),
    ("address", TEXT, "In a workbook or CSV file, its address in its sheet, such as B7."),
    (
        "value",
        NUMBER,
        "Its number times the scale that applies: 412000000 for 412 in millions. Null in doubt.",
    ),
    ("value_unit", TEXT, "What the value counts, with no scale: a currency's code or sign, %, or a unit."),
    ("period", TEXT, "When the value holds, in ISO 8601: 2025, 2025-06-30 or 2025-07/2025-09."),
    ("is_total", pa.bool_(), "It sums other cells of its table, so adding it would count them twice."),
    _RUN_ID,
)

SCHEMAS = {"documents": DOCUMENTS, "tables": TABLES, "cells": CELLS}
