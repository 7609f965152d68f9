"""Whether the extra `ocr` is there. Asking imports none of it."""

from functools import cache
from importlib.util import find_spec

from tablemill.core.errors import MissingExtraError

NOT_INSTALLED = str(MissingExtraError("OCR", "ocr"))


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnx", "onnxruntime", "cv2", "PIL")))
