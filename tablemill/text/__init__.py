"""What every layer needs of text: decoding, folding, footnote marks and locales."""
