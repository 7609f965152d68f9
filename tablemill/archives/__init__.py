"""The documents in a file: the file itself, the records of a WARC or ARC archive, or a ZIP's members."""

from tablemill.archives.documents import Document, PassedOver, read_documents

__all__ = ["Document", "PassedOver", "read_documents"]
