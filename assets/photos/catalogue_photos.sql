-- The distinct photos of a garment alone. A wearer in any copy would leak the label, and rules it out.
SELECT duplicate_group AS sha256
FROM image_links JOIN images USING (image_id)
GROUP BY duplicate_group
HAVING bool_or(garment_id IS NOT NULL AND kind = 'photo') AND bool_and(body_id IS NULL)
ORDER BY sha256
