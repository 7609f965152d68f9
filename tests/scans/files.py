"""Scans made on the spot: a PDF is drawn, and its pixels are saved again. They are small, as OCR is slow."""

import io
import random

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader

from tests.pdf.conftest import Sheet

ROWS = Sheet.ROWS
WIDTH, HEIGHT = 400, 130  # points, from the sheet's top left corner


def drawn(sheet, dpi=150, height=HEIGHT):
    image = pypdfium2.PdfDocument(sheet.pdf())[0].render(dpi / 72).to_pil().convert("L")
    return image.crop((0, 0, WIDTH * dpi // 72, height * dpi // 72))


def table_image(rows=ROWS, style="grid", dpi=150):
    sheet = Sheet()
    sheet.table(rows, top=20, left=20, style=style)
    return drawn(sheet, dpi, 40 + 18 * len(rows))


def scanned(image, degrees=0.0):
    """Leaning, a little soft, and on grey paper with grain."""
    image = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) * 0.85 + 20
    return Image.fromarray((levels + np.random.default_rng(0).normal(0, 3, levels.shape)).astype(np.uint8))


def photograph():
    """Shades at every scale, as in a landscape."""
    chance = np.random.default_rng(0)
    layers = [
        np.asarray(Image.fromarray(chance.random((side, side), np.float32)).resize((600, 400))) / side**0.5
        for side in (4, 12, 40, 120)
    ]
    return Image.fromarray((255 * sum(layers) / sum(layers).max()).clip(0).astype(np.uint8))


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def place(sheet, image, left=0, top=0, width=WIDTH):
    height = width * image.height / image.width
    sheet.canvas.drawImage(ImageReader(image), left, 792 - top - height, width, height)


def texts(table):
    grid = table.grid
    return tuple(tuple(grid.texts[cell] if cell >= 0 else "" for cell in row) for row in grid.slots())


def tiny_files():
    """One of each kind of image file, with a table of six cells."""
    sheet = Sheet()
    sheet.table([("Port", "Ships"), ("Quay", "412"), ("Sands", "97")], top=4, left=4, stub=45, width=40)
    image = drawn(sheet, 100).crop((0, 0, 130, 86))
    pages = {"save_all": True, "append_images": [image], "dpi": (100, 100)}
    return [
        saved(image),
        saved(image.convert("P"), transparency=255),
        saved(image.convert("RGB"), "JPEG", dpi=(100, 100)),
        saved(image, "JPEG", progressive=True),
        saved(image.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"),
        saved(image, "TIFF", compression="tiff_lzw", **pages),
        saved(image, "TIFF"),
        saved(image, "WEBP"),
    ]


def mutated(data, seed):
    """Cut short, or with bytes changed, lost or added: above all at its ends, where it describes itself."""
    chance, data = random.Random(seed), bytearray(data)
    if chance.random() < 0.15:
        return bytes(data[: chance.randrange(1, len(data))])
    for _ in range(chance.randint(1, 4)):
        start = chance.choice(
            [chance.randrange(4, 200), -chance.randrange(5, 200), chance.randrange(len(data))]
        )
        new = chance.choice([b"\0", b"\xff\xff", chance.randbytes(1), chance.randbytes(4)])
        data[start : start + chance.choice([len(new)] * 4 + [0, 8])] = new
    return bytes(data)
