-- One row for each customer whose proportions are known and each style that she bought.
-- Of several purchases, such as an exchange for another size, the latest one that she kept stands for all.
SELECT
    body_id, style_id, category,
    features[1:4] AS measurements, cup_inches,
    purchases.source || '/' || size AS size,
    coalesce(fit, max(fit) OVER same_style) AS fit,
    coalesce(rating, avg(rating) OVER same_style) AS rating,
    returned IS TRUE AS returned, return_reason, date, age, lower(stated_shape) AS stated_shape
FROM purchases
JOIN garment_features USING (garment_id)
JOIN body_features USING (body_id)
JOIN people USING (body_id)
WINDOW same_style AS (PARTITION BY body_id, style_id, category)
QUALIFY row_number() OVER (same_style ORDER BY returned IS TRUE, date DESC NULLS LAST, purchase_id) = 1
