"""Pixels to the glyphs and shapes of a Page. Its modules need the extra `ocr`; this one does not."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime", "cv2", "PIL")))
