-- Each size's range of the index, and beyond a whole range of sizes, the two ranges that are not made.
WITH advised AS (
    FROM ranges WHERE NOT isnan(from_index) AND from_index < to_index
),
ends AS (
    SELECT garment_id, min(from_index) AS low, max(to_index) AS high
    FROM ranges
    WHERE whole
    GROUP BY garment_id
    HAVING NOT bool_or(isnan(from_index))
)
SELECT garment_id, from_index, to_index, size, in_stock IS NOT FALSE AS available FROM advised
UNION ALL
SELECT garment_id, '-inf', low, NULL, false FROM ends
UNION ALL
SELECT garment_id, high, 'inf', NULL, false FROM ends
