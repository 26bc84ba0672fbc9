-- One run's split of the sizes that were taken. A case has a `scenario` if it is tested.
-- Wears: a fold of people is tested on a third of the styles, and neither is trained on. Only garments that list
-- several sizes are tested, since an unseen style has no wears to say what it comes in.
-- Purchases: a fold of customers is unseen. Of the others' purchases, a tenth tests returning customers.
WITH ranked AS (
    SELECT body_id, (row_number() OVER (ORDER BY stratum, md5(body_id || $salt)) - 1) % $folds AS fold
    FROM (
        -- Each fold gets its share of the smallest people and of the largest.
        SELECT body_id, ntile(5) OVER (ORDER BY list_sum(girths_cm), body_id) AS stratum
        FROM bodies
        WHERE body_id IN (SELECT body_id FROM taken WHERE is_purchase = $on_purchases)
    )
),
marked AS (
    SELECT taken.*, coalesce(fold = $fold, false) AS is_unseen, is_purchase = $on_purchases AND needs = 'this' AS is_case,
        md5_number_lower(concat_ws('/', style_id, $salt, $fold)) % 3 = 0 AND NOT $on_purchases AS is_unseen_style,
        md5_number_lower(concat_ws('/', body_id, style_id, $salt)) % 10 = 0 AND $on_purchases AND is_purchase AS is_later,
        NOT (is_unseen OR is_unseen_style OR is_later) AS is_training,
        body_id IN (SELECT body_id FROM bodies WHERE girths_cm IS NOT NULL) AS is_measured,
        garment_id IN (SELECT garment_id FROM listed GROUP BY garment_id HAVING count(*) > 1) AS has_range
    FROM taken JOIN garments USING (garment_id) LEFT JOIN ranked USING (body_id)
)
SELECT body_id, garment_id, size, needs, is_purchase, is_training,
    CASE
        WHEN NOT (is_case AND is_measured) THEN NULL
        WHEN NOT $on_purchases THEN if(is_unseen AND is_unseen_style AND has_range, 'size', NULL)
        WHEN is_unseen THEN 'size_new_customer'
        WHEN is_later AND bool_or(is_training) OVER (PARTITION BY body_id) THEN 'size_returning_customer'
    END AS scenario
FROM marked
ORDER BY ALL
