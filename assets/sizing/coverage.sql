-- For each body, how many of one category's garments come in her size. `offered` may be a sample of them.
WITH totals AS (SELECT any_value(category) AS category, max(garments) AS garments, count(*) AS sampled FROM offered),
numbered AS MATERIALIZED (SELECT *, row_number() OVER () AS number FROM bodies),
counted AS (
    SELECT number, count(*) FILTER (available) AS in_stock, count(*) FILTER (NOT available) AS missing
    FROM numbered AS her JOIN sizes ON dressform_is_her_size(sizes, her)
    GROUP BY number
)
SELECT category, population_id, body_id, in_range, garments,
    round(coalesce(in_stock, 0) * garments / sampled)::BIGINT AS in_her_size,
    round(coalesce(missing, 0) * garments / sampled)::BIGINT AS unavailable
FROM totals, numbered LEFT JOIN counted USING (number)
