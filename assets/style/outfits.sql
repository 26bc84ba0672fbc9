-- One row per distinct outfit photo and category that passed the garment check, with the reason
-- if the style map cannot use it. Copies are merged first, so none is in both training and test.
WITH links AS (
    SELECT DISTINCT duplicate_group, category, body_id
    FROM image_links JOIN images USING (image_id)
    WHERE garment_id IS NULL AND body_id IS NOT NULL AND category IS NOT NULL AND kind = 'photo'
),
wearers AS (
    SELECT duplicate_group, min(body_id) AS body_id, count(DISTINCT body_id) AS people FROM links GROUP BY ALL
)
SELECT
    best.image_id, best.source, best.origin, duplicate_group, links.category, body_id,
    shape_type, regions.region_row, measured.body_row,
    dense_rank() OVER (ORDER BY duplicate_group) AS group_number,
    CASE
        WHEN people > 1 THEN 'The photo was found under several names, so its wearer is unknown.'
        WHEN shape_type IS NULL THEN 'The wearer has no known bust, waist and hips.'
    END AS reason
FROM (SELECT DISTINCT duplicate_group, category FROM links) AS links
JOIN wearers USING (duplicate_group)
JOIN (FROM images WHERE is_canonical) AS best USING (duplicate_group)
LEFT JOIN shape_types USING (body_id)
LEFT JOIN measured USING (body_id)
JOIN regions ON regions.sha256 = duplicate_group AND regions.category = links.category
WHERE regions.status = 'ok'
ORDER BY regions.region_row
