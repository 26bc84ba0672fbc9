-- Format 1 kept only the latest stock of each size. It goes to the latest version, so that the first crawl
-- after the upgrade sees what has sold out since.
SELECT garments.*, if(valid_from = max(valid_from) OVER (PARTITION BY key), in_stock_now, NULL) AS sizes_in_stock
FROM garments LEFT JOIN (
    SELECT garment AS key, coalesce(list_sort(list(DISTINCT size) FILTER (in_stock)), []) AS in_stock_now
    FROM sizes WHERE in_stock IS NOT NULL GROUP BY garment
) USING (key)
ORDER BY key, valid_from
