"""Where a gzipped WARC file can be cut, so that several workers can read it."""

from __future__ import annotations

import io

from tablemill.archives.records import Gap, read_records
from tablemill.archives.stream import GZIP_MAGIC, Damage, Unpacked

SEARCHED_BYTES = 8 * 2**20
# A record may hold another gzipped archive, which deflate stores as it is. But it does so in blocks of at
# most this size, so a longer run of sound records cannot be inside one.
STORED_BLOCK_BYTES = 2**16
MAX_TRIES = 500


def first_record(window: bytes) -> int | None:
    """The offset of the first record in these bytes from the middle of a file, if one is certain."""
    start = -1
    for _ in range(MAX_TRIES):
        if (start := window.find(GZIP_MAGIC, start + 1)) < 0:
            break
        if _begins_sound_records(window, start):
            return start
    return None


def _begins_sound_records(window: bytes, start: int) -> bool:
    stream = Unpacked(io.BytesIO(window[start:]))
    try:
        stream.peek(1)
        for record in read_records(stream):
            if isinstance(record, Gap) or stream.cut_short:
                return False
            if record.offset > STORED_BLOCK_BYTES:
                return True
            record.finish()
            if record.unread:
                return False
    except Damage:
        pass
    return False
