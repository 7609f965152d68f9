-- The spread of each figure that the label model has named, across publishers.
SELECT
  table_type,
  ARRAY_TO_STRING(canonical_row_labels, ' > ') AS row_name,
  ARRAY_TO_STRING(canonical_column_labels, ' > ') AS column_name,
  value_unit,
  COUNT(DISTINCT doc_id) AS document_count,
  MIN(value) AS lowest,
  AVG(value) AS mean,
  MAX(value) AS highest
FROM data_cells
WHERE table_type IS NOT NULL AND value IS NOT NULL
GROUP BY table_type, row_name, column_name, value_unit
ORDER BY document_count DESC, table_type, row_name, column_name
LIMIT 1000
