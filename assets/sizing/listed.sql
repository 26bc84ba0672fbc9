-- One row for each size that a garment lists, with its chart as body girths in cm.
-- A garment chart is used only where there is no body chart, and has its ease taken off.
WITH cells AS (
    SELECT sizes.*, list_position(['bust', 'waist', 'hips'], dimension) AS girth,
        ease_cm[girth] - $stretch_cm * stretch + $loose_cm * loose AS ease,
        min(basis) FILTER (ease IS NOT NULL) OVER (PARTITION BY garment_id) AS chart_basis,
        ease IS NOT NULL AND basis = chart_basis AS is_used,
        if(is_used, min_cm - if(basis = 'body', 0, ease), NULL) AS low,
        if(is_used, max_cm - if(basis = 'body', 0, ease), NULL) AS high
    FROM garment_sizes AS sizes JOIN garments USING (garment_id)
)
SELECT garment_id, size, length, chart_basis,
    bool_or(in_stock) AS in_stock, min(sku) AS sku,
    -- Only a chart names this size. It may then be the sample that was measured, and not all that is sold.
    bool_and(dimension IS NOT NULL AND in_stock IS NULL AND sku IS NULL) AS is_chart_only,
    min(low) FILTER (girth = 1) AS bust_low, min(low) FILTER (girth = 2) AS waist_low, min(low) FILTER (girth = 3) AS hips_low,
    max(high) FILTER (girth = 1) AS bust_high, max(high) FILTER (girth = 2) AS waist_high, max(high) FILTER (girth = 3) AS hips_high
FROM cells
GROUP BY garment_id, size, length, chart_basis
ORDER BY garment_id, size, length
