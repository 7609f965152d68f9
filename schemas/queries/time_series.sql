-- One item over time, by document, with its scale applied. Change the word.
SELECT COALESCE(url, uri) AS source, row_labels, period, value_unit, value
FROM data_cells
WHERE value IS NOT NULL AND period IS NOT NULL
  AND LOWER(ARRAY_TO_STRING(row_labels, ' > ')) LIKE '%revenue%'
ORDER BY source, table_id, row_index, period
LIMIT 1000
