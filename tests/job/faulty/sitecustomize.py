"""With this folder on PYTHONPATH, the readers misbehave when a document asks them to."""

import ctypes
import sys
import time

from tablemill.core import formats

REAL = dict(formats.READERS)
formats.READERS.update(html=__name__, pdf=__name__)


def read(source, options):
    if b"SEGFAULT" in source.data or (b"FELL PDFIUM" in source.data and options.pdf_reader == "pdfium"):
        ctypes.string_at(0)
    if b"SPIN" in source.data:
        sum(range(10**18))  # in C, holding the interpreter's lock
    if b"SLEEP" in source.data:
        time.sleep(10**6)
    if b"HOARD" in source.data:
        return [b"x" * 2**26 for _ in range(100)]
    if b"RAISE" in source.data:
        raise KeyError("a bug")
    if b"CHATTER" in source.data:
        print("noise on standard output", flush=True)
    name = REAL[formats.sniff(source.data)]
    __import__(name)
    return sys.modules[name].read(source, options)
