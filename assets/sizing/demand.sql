-- One category's sizes: who needs each, and how much of the stock it is.
-- In a garment that has no size for her, a customer needs the size that she takes in most others.
WITH advised AS (
    SELECT body_id, size, count(*) AS garments, count(*) FILTER (available) AS in_stock
    FROM customers AS her JOIN sizes ON dressform_is_her_size(sizes, her)
    WHERE size IS NOT NULL
    GROUP BY body_id, size
),
totals AS (SELECT count(DISTINCT garment_id) AS sized, any_value(category) AS category FROM sizes),
needed AS (
    FROM advised
    UNION ALL
    SELECT body_id, coalesce(first(size ORDER BY garments DESC, size), 'not made'), sized - coalesce(sum(garments), 0), 0
    FROM totals, customers LEFT JOIN advised USING (body_id)
    GROUP BY body_id, sized
),
demand AS (
    SELECT size, sum(in_stock) / sum(garments) AS in_stock_share,
        sum(garments) / sum(sum(garments)) OVER () AS share
    FROM needed
    WHERE garments > 0
    GROUP BY size
),
stock AS (
    SELECT size, count(DISTINCT garment_id) / sum(count(DISTINCT garment_id)) OVER () AS share FROM sizes WHERE available GROUP BY size
),
-- A waist is about 18 cm less than the bust that goes with it, and hips 8 cm more.
middles AS (
    SELECT size, median(CASE
        WHEN bust_to < 999 THEN (bust_from + bust_to) / 2
        WHEN hips_to < 999 THEN (hips_from + hips_to) / 2 - 8
        ELSE (waist_from + waist_to) / 2 + 18
    END) AS bust_cm
    FROM sizes GROUP BY size
)
SELECT category, size, row_number() OVER (ORDER BY bust_cm, size) AS position, in_stock_share,
    coalesce(demand.share, 0) AS customer_share, coalesce(stock.share, 0) AS stock_share, customer_share - stock_share AS shortfall
FROM totals, demand FULL JOIN stock USING (size) LEFT JOIN middles USING (size)
WHERE EXISTS (FROM customers)
