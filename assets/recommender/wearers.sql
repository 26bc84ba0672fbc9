-- The bodies to group into types: in each category its wearers, and its customers too if it has few wearers.
WITH wearers AS (
    SELECT DISTINCT category, body_id FROM wears JOIN garment_features USING (garment_id) SEMI JOIN body_features USING (body_id)
),
members AS (
    FROM wearers
    UNION
    SELECT category, body_id FROM training_purchases
    WHERE category NOT IN (SELECT category FROM wearers GROUP BY category HAVING count(*) >= $least_wearers)
)
SELECT category, body_id, features, betas
FROM members
JOIN body_features USING (body_id)
JOIN bodies USING (body_id)
ORDER BY category, body_id
