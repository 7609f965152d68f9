-- Values by their labels, with where they came from. Change the two words.
SELECT COALESCE(url, uri) AS source, title, row_labels, column_labels, value, value_unit, period, is_total
FROM data_cells
WHERE value IS NOT NULL
  AND LOWER(ARRAY_TO_STRING(row_labels, ' > ')) LIKE '%first-year%'
  AND LOWER(ARRAY_TO_STRING(column_labels, ' > ')) LIKE '%women%'
ORDER BY source, table_id, row_index, column_index
LIMIT 1000
