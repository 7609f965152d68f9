"""From a page's glyphs to words, phrases and the text of a cell."""
