"""From the networks' votes to tables: regions, rows, columns, cells, captions and page breaks."""
