"""A PNG, JPEG, TIFF or WebP file as a document whose pages each show one picture and hold no text."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageOps

from tablemill.core.errors import DocumentError
from tablemill.readers.pages.page import IMAGE, NO_GLYPHS, Page, Pixels, Rect

FORMATS = "PNG", "JPEG", "TIFF", "WEBP"
MAX_PIXELS = 80_000_000  # A3 at 600 dots an inch has 70 million
MAX_PAGES = 10_000
SCANNED_DPI = 100, 1200  # cameras and screens state 72 or 96, whatever the size of what they show
A4_AREA = 595 * 842  # points

_TOO_LARGE = f"the image has more than {MAX_PIXELS // 10**6} million pixels"


class ImageDocument:
    language = ""

    def __init__(self, data: bytes) -> None:
        with _damage_reported():
            self.file = Image.open(io.BytesIO(data), formats=FORMATS)  # which reads only the header
            self._check_size()
            self.page_count = self._count_pages() if self.file.format == "TIFF" else 1
        self._decoded: tuple[int, Image.Image, float] | None = None

    def page(self, number: int) -> Page:
        image, scale = self._decode(number)
        width, height = image.width / scale, image.height / scale
        return Page(width, height, NO_GLYPHS, np.array([[0, 0, width, height, IMAGE, 0]], np.float32), [])

    def draw(self, number: int, box: Rect, scale: float) -> Pixels:
        image, own_scale = self._decode(number)
        area = np.clip(np.multiply(box, own_scale), 0, image.size * 2)
        size = np.maximum(np.round((area[2:] - area[:2]) * scale / own_scale), 1).astype(int)
        # Sharper filters ring, and the recogniser then misreads more of a coarse image.
        return np.asarray(image.resize(size.tolist(), Image.Resampling.BILINEAR, area.tolist()))

    def close(self) -> None:
        self.file.close()

    def _count_pages(self) -> int:
        """A page whose description is damaged is the last, and fails when it is read."""
        for count in range(1, MAX_PAGES + 1):
            try:
                with _damage_reported():
                    try:
                        self.file.seek(count)
                    except EOFError:
                        return count
            except DocumentError:
                return count + 1
        raise DocumentError("too_large", f"the image has more than {MAX_PAGES:,} pages")

    def _check_size(self) -> None:
        if self.file.width * self.file.height > MAX_PIXELS:
            raise DocumentError("too_large", _TOO_LARGE)

    def _decode(self, number: int) -> tuple[Image.Image, float]:
        """The page in grey, as a viewer shows it, and its pixels to a point."""
        if self._decoded is None or self._decoded[0] != number:
            with _damage_reported():
                self.file.seek(number - 1)
                self._check_size()
                self.file.draft("L", None)  # a JPEG then decodes no colour
                across, down = map(float, self.file.info.get("dpi", (0, 0)))
                image = _grey(ImageOps.exif_transpose(self.file))
            if SCANNED_DPI[0] <= across <= SCANNED_DPI[1] and across / 3 < down <= across:
                # A fax has half as many rows to an inch as columns.
                image, scale = image.resize((image.width, round(image.height * across / down))), across / 72
            else:
                scale = max((image.width * image.height / A4_AREA) ** 0.5, 1)
            self._decoded = number, image, scale
        return self._decoded[1:]


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than eight bits, which `convert` would clip
        levels = np.asarray(image)
        return Image.fromarray((levels * np.float32(255 / max(levels.max(), 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = (image if image.mode == "RGBA" else image.convert("RGBA")).convert("LA").split()
    return Image.composite(grey, Image.new("L", image.size, 255), alpha)


@contextmanager
def _damage_reported() -> Iterator[None]:
    """Pillow's decoders raise errors of many kinds, and warn of every flaw in the metadata."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DocumentError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise DocumentError("too_large", _TOO_LARGE) from error
    except Exception as error:
        raise DocumentError("corrupt", "the image is damaged or cut short") from error
