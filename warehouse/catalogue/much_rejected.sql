-- The origin of a row is its table's label and its number, as in "wears.csv, row 7".
SELECT t.source, label, greatest(row_count, rejected) AS row_count, rejected, rejects
FROM input_tables AS t JOIN (
    SELECT source, regexp_extract(origin, '^(.*), row \d+$', 1) AS label, count(DISTINCT origin) AS rejected,
        list({source: source, value: value, reason: reason}) AS rejects
    FROM rejects GROUP BY 1, 2
) USING (source, label)
WHERE rejected > $share * row_count
ORDER BY t.source, label
