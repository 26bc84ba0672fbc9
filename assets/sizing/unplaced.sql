-- The garments on offer that get no size advice, counted by source and reason.
WITH sized AS (SELECT garment_id FROM listed UNION SELECT garment_id FROM taken)
SELECT source, count(*) AS garments,
    list(DISTINCT brand ORDER BY brand) FILTER (brand IS NOT NULL) AS brands,
    mode(choices ORDER BY choices) AS choices,
    CASE
        WHEN sized.garment_id IS NULL THEN 'no sizes'
        WHEN systems.choices IS NOT NULL THEN 'ambiguous'
        WHEN size_system = 'own' THEN 'own codes that nobody wore'
        ELSE 'unreadable labels'
    END AS reason
FROM garments
JOIN systems USING (garment_id)
JOIN sources USING (source)
LEFT JOIN sized ON sized.garment_id = garments.garment_id
WHERE is_on_offer AND role = 'serve' AND garments.garment_id NOT IN (SELECT garment_id FROM served)
GROUP BY source, reason
ORDER BY source, reason
