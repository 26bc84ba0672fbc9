CREATE MACRO changes_since(since, source := NULL) AS TABLE
WITH wanted AS (SELECT source::VARCHAR AS shop)
SELECT
    garment_id, name, valid_from AS changed_at,
    CASE
        WHEN was_active IS NULL THEN 'new'
        WHEN was_active AND NOT active THEN 'gone'
        WHEN active AND NOT was_active THEN 'back'
        ELSE 'changed'
    END AS change,
    changed, old_price, price, currency, was_in_stock, in_stock,
    ARRAY(SELECT unnest(had_sizes) EXCEPT SELECT unnest(coalesce(sizes_in_stock, had_sizes)) ORDER BY 1) AS sold_out,
    ARRAY(SELECT unnest(sizes_in_stock) EXCEPT SELECT unnest(coalesce(had_sizes, sizes_in_stock)) ORDER BY 1) AS back_in_stock
FROM (
    SELECT *,
        lag(active) OVER by_time AS was_active,
        lag(price) OVER by_time AS old_price,
        lag(in_stock) OVER by_time AS was_in_stock,
        lag(sizes_in_stock) OVER by_time AS had_sizes
    FROM dressform_garment_history
    WHERE garment_id IN (
        SELECT ours.garment_id FROM dressform_womenswear() AS ours WHERE coalesce(ours.source = (SELECT shop FROM wanted), ours.is_served)
    )
    WINDOW by_time AS (PARTITION BY garment_id ORDER BY valid_from)
)
WHERE valid_from >= since::TIMESTAMPTZ
ORDER BY changed_at DESC, garment_id;
COMMENT ON MACRO TABLE changes_since IS
    'Gives garment_id, name, changed_at, change (new, changed, gone or back), changed, old_price, price, currency, was_in_stock, in_stock, and the lists of sizes sold_out and back_in_stock: everything that happened to a garment from a date or time on. A date starts at midnight in the connection''s time zone. Men''s and children''s garments are left out, and so are sources that are only trained on, unless source := names one.';
