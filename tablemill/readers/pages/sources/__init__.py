"""Where pages come from: each source opens a document and gives its pages as `Page`."""
