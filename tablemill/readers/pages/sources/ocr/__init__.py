"""Pixels to the glyphs and shapes of a Page. Its modules need the extra `ocr`."""
